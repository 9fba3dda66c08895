//! `aloud inspect`: tells what happened in a recording, and draws it.

use std::path::{Path, PathBuf};

use aloud::replay::Inspection;

use crate::{
    Result, print,
    wav_out::{place, unwritable},
};

#[derive(clap::Args)]
pub struct Inspect {
    /// A recording, as ALOUD_RECORD=FILE makes of any program
    file: PathBuf,
    /// Draw a timeline of sources, the output level and a map from above
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
}

impl Inspect {
    pub fn run(self) -> Result {
        let is_input = |plot: &&Path| same_file::is_same_file(plot, &self.file).unwrap_or(false);
        if let Some(plot) = self.plot.as_deref().filter(|plot| plot.is_file()).filter(is_input) {
            return Err(unwritable(plot, "it is also an input; choose another name"));
        }
        let inspection = Inspection::of(&self.file)?;
        inspection.to_string().lines().for_each(print::say);
        if let Some(plot) = &self.plot {
            place(plot, &mut inspection.to_svg().as_bytes()).map_err(|it| unwritable(plot, it))?;
        }
        Ok(())
    }
}

//! Derives the built-in HRTF, by the same steps that load a user's SOFA file.
//!
//! ```sh
//! cargo run -p aloud-core --example derive_hrtf -- \
//!     /usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa crates/core/data/kemar.hrtf
//! ```

use std::error::Error;
use std::process::ExitCode;

use aloud_core::Hrtf;

fn derive() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [sofa, out] = &paths[..] else { return Err("usage: derive_hrtf IN.sofa OUT.hrtf".into()) };
    let bytes = Hrtf::load(sofa)?.to_bytes();
    Ok(std::fs::write(out, bytes).map_err(|error| format!("cannot write {out:?}: {error}"))?)
}

fn main() -> ExitCode {
    derive().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

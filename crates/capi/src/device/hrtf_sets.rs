//! The HRTF sets that a program can choose from. A file is only read once it is chosen.

use std::{fs, path::PathBuf, sync::OnceLock};

use aloud::Hrtf;

use crate::{config::config, error::warn};

/// The sets in the order that `ALC_HRTF_ID_SOFT` numbers them. The first is the default.
pub(crate) struct HrtfSets(Vec<Entry>);

struct Entry {
    name: String,
    file: PathBuf,
    /// None if the file was refused.
    set: OnceLock<Option<Hrtf>>,
}

impl From<Hrtf> for Entry {
    fn from(set: Hrtf) -> Self {
        Self { name: set.name().to_owned(), file: PathBuf::new(), set: Some(set).into() }
    }
}

impl Entry {
    fn load(&self) -> Option<Hrtf> {
        let refused = |cause: &_| warn(format_args!("ignoring an HRTF set: {cause}"));
        self.set.get_or_init(|| Hrtf::load(&self.file).inspect_err(refused).ok()).clone()
    }
}

fn files_in(folders: &[PathBuf]) -> impl Iterator<Item = Entry> {
    let files = folders.iter().flat_map(|folder| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
        files.sort();
        files
    });
    files.filter_map(|file| {
        let (name, extension) = (file.file_stem()?.to_string_lossy().into(), file.extension()?);
        let is_set = ["mhr", "sofa"].iter().any(|it| extension.eq_ignore_ascii_case(it));
        is_set.then(|| Entry { name, file, set: OnceLock::new() })
    })
}

impl HrtfSets {
    /// `forced` comes first, then `default-hrtf`, the user's sets, ours and those of the system.
    pub fn find(forced: Option<Hrtf>) -> Self {
        let (folders, mut sets) = (&config().hrtf_folders, Vec::<Entry>::new());
        let found = files_in(&folders.user).chain([Hrtf::built_in().into()]);
        let mut found: Vec<_> = found.chain(files_in(&folders.system)).collect();
        if let Some(name) = &config().default_hrtf {
            match found.iter().position(|it| it.name == *name) {
                Some(index) => found[..=index].rotate_right(1),
                None => warn(format_args!("ignoring default-hrtf = {name}: there is no such set")),
            }
        }
        for entry in forced.map(Entry::from).into_iter().chain(found) {
            if sets.iter().all(|it| it.name != entry.name) {
                sets.push(entry);
            }
        }
        Self(sets)
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|entry| &*entry.name).collect()
    }

    /// The set with that number, or failing that the first one that loads.
    pub fn choose(&self, id: Option<usize>) -> Option<Hrtf> {
        id.and_then(|id| self.0.get(id)).into_iter().chain(&self.0).find_map(Entry::load)
    }
}

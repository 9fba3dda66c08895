//! Where each system keeps OpenAL's settings and HRTF sets.

use std::{env, path::PathBuf};

use super::path_variable;

const FILE_NAME: &str = if cfg!(windows) { "alsoft.ini" } else { "alsoft.conf" };

/// The folders to look for HRTF sets in.
pub(crate) struct HrtfFolders {
    /// Those whose sets the user put there.
    pub user: Vec<PathBuf>,
    /// Those that packages fill.
    pub system: Vec<PathBuf>,
}

fn in_home(path: &str) -> Option<PathBuf> {
    Some(path_variable("HOME")?.join(path))
}

/// The folders that a variable lists, the most important first.
fn folders(variable: &str, default: &str) -> Vec<PathBuf> {
    let list = path_variable(variable).unwrap_or_else(|| default.into());
    env::split_paths(&list).filter(|folder| folder.is_absolute()).collect()
}

/// The files of settings, the most important last.
pub(super) fn config_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    if cfg!(windows) {
        files.extend(path_variable("APPDATA").map(|it| it.join(FILE_NAME)));
    } else {
        files.push("/etc/openal/alsoft.conf".into());
        files.extend(
            folders("XDG_CONFIG_DIRS", "/etc/xdg").iter().rev().map(|it| it.join(FILE_NAME)),
        );
        files.extend(in_home(".alsoftrc"));
        let own = path_variable("XDG_CONFIG_HOME").or_else(|| in_home(".config"));
        files.extend(own.map(|it| it.join(FILE_NAME)));
    }
    files.extend(env::current_exe().map(|program| program.with_file_name(FILE_NAME)));
    files.retain(|file| file.is_file());
    // This one was asked for, so it is worth a warning if it is missing.
    files.extend(path_variable("ALSOFT_CONF"));
    files
}

/// The folders that `hrtf-paths` lists. The usual ones follow if it is unset or ends with a comma.
pub(super) fn hrtf_folders(list: Option<&str>) -> HrtfFolders {
    let listed = list.unwrap_or_default().split(',').map(str::trim).filter(|it| !it.is_empty());
    let mut found = HrtfFolders { user: listed.map(PathBuf::from).collect(), system: Vec::new() };
    if list.is_none_or(|list| list.trim_end().ends_with(',')) {
        let own = if cfg!(windows) {
            path_variable("APPDATA")
        } else {
            let shared = folders("XDG_DATA_DIRS", "/usr/local/share:/usr/share");
            found.system.extend(shared.iter().map(|it| it.join("openal/hrtf")));
            path_variable("XDG_DATA_HOME").or_else(|| in_home(".local/share"))
        };
        found.user.extend(own.map(|it| it.join("openal/hrtf")));
    }
    found
}

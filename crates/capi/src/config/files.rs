//! Reads `alsoft.conf` files into one list of settings.

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use configparser::ini::Ini;

use crate::error::warn;

/// The settings that nothing has taken yet. Outside `[general]` a name is `section/key`.
pub(super) struct Settings(BTreeMap<String, Setting>);

struct Setting {
    value: String,
    file: PathBuf,
}

impl Settings {
    /// A later file overrides an earlier one.
    pub fn read(files: Vec<PathBuf>) -> Self {
        let mut settings = Self(BTreeMap::new());
        for file in files {
            if let Err(cause) = settings.add(&file) {
                warn(format_args!("ignoring {}: {cause}", file.display()));
            }
        }
        settings
    }

    fn add(&mut self, file: &Path) -> Result<(), Box<dyn Error>> {
        let text = encoding_rs::UTF_8.decode(&fs::read(file)?).0.into_owned();
        let mut parser = Ini::new();
        parser.set_default_section("general");
        for (section, keys) in parser.read(text)? {
            for (key, value) in keys {
                let name = if section == "general" { key } else { format!("{section}/{key}") };
                match value.as_deref().map(|value| value.trim_matches(['"', '\''])) {
                    None => {
                        warn(format_args!("ignoring {name} in {}: it has no =", file.display()))
                    }
                    // An empty value restores the default.
                    Some("") => drop(self.0.remove(&name)),
                    Some(value) => {
                        let variable = |name: &str| Some(env::var(name).unwrap_or_default());
                        let value = shellexpand::env_with_context_no_errors(value, variable).into();
                        self.0.insert(name, Setting { value, file: file.to_owned() });
                    }
                }
            }
        }
        Ok(())
    }

    pub fn take_text(&mut self, name: &str) -> Option<String> {
        self.0.remove(name).map(|setting| setting.value)
    }

    /// A value as `parse` reads it in lower case. One that it does not know is ignored.
    pub fn take<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let setting = self.0.remove(name)?;
        let parsed = parse(&setting.value.to_ascii_lowercase());
        if parsed.is_none() {
            setting.ignore(name, "aloud cannot use that value");
        }
        parsed
    }

    pub fn warn_of_the_rest(self) {
        for (name, setting) in self.0 {
            setting.ignore(&name, "aloud has no such setting");
        }
    }
}

impl Setting {
    fn ignore(&self, name: &str, cause: &str) {
        warn(format_args!("ignoring {name} = {} in {}: {cause}", self.value, self.file.display()));
    }
}

//! The `aloud` command as a user runs it, and real devices through a sound server of the tests' own.

mod demo;
mod files;
mod options;
#[cfg(target_os = "linux")]
mod real;
mod recordings;
mod safe_output;
mod tables;
mod test_dir;

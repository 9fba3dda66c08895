//! Lines for the user. A reader that has gone, as `head` does, is no reason to stop.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write, stderr, stdout},
    sync::OnceLock,
};

use crate::Result;

static FIRST_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Prints a line of results. If that fails, the work goes on and [`finish`] tells.
pub fn say(line: impl Display) {
    check(writeln!(stdout(), "{}", plain(line)));
}

/// Keeps the outcome of a write to standard output for [`finish`].
pub fn check(outcome: io::Result<()>) {
    if let Some(error) = outcome.err().filter(|it| it.kind() != ErrorKind::BrokenPipe) {
        let _ = FIRST_FAILURE.set(error);
    }
}

/// Fails if any results were lost.
pub fn finish() -> Result {
    check(stdout().flush());
    FIRST_FAILURE
        .get()
        .map_or(Ok(()), |it| Err(format!("cannot write to standard output: {it}").into()))
}

/// Prints an error or a warning.
pub fn note(line: impl Display) {
    let _ = writeln!(stderr(), "aloud: {}", plain(line));
}

/// The name of a file or device must not break the line or steer the terminal.
fn plain(line: impl Display) -> String {
    line.to_string().replace(char::is_control, " ")
}

//! Lines for the user. A reader that has gone, as `head` does, is no reason to stop.

use std::{
    fmt::Display,
    io::{Write, stderr, stdout},
};

/// Prints a line of results.
pub fn say(line: impl Display) {
    let _ = writeln!(stdout(), "{}", plain(line));
}

/// Prints an error or a warning.
pub fn note(line: impl Display) {
    let _ = writeln!(stderr(), "aloud: {}", plain(line));
}

/// The name of a file or device must not break the line or steer the terminal.
fn plain(line: impl Display) -> String {
    line.to_string().replace(char::is_control, " ")
}

//! `aloud devices`: lists the outputs and inputs.

use aloud::{Device, Input};

use crate::{Result, print::say};

pub fn run() -> Result {
    let (outputs, inputs) = (Device::outputs()?, Input::names()?);
    if outputs.is_empty() && inputs.is_empty() {
        say("No sound devices were found. `aloud play FILE --out F.wav` works without one.");
        return Ok(());
    }
    for (title, names) in [("Outputs:", outputs), ("Inputs:", inputs)] {
        say(title);
        match names.split_first() {
            Some((default, others)) => {
                say(format_args!("* {default}"));
                others.iter().for_each(|name| say(format_args!("  {name}")));
            }
            None => say("  (none)"),
        }
    }
    say("* marks the default.");
    Ok(())
}

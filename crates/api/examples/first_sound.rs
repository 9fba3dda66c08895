//! Plays a chime on the left, then on the right.

use std::f32::consts::TAU;

use aloud::{Device, Format};

fn main() -> aloud::Result<()> {
    let device = match Device::open_default() {
        Ok(device) => device,
        Err(error) => {
            println!("Nothing to play on: {error}.");
            println!("Set ALOUD_CAPTURE_FILE=chime.wav to get the sound as a file.");
            return Ok(());
        }
    };
    let context = device.create_context()?;

    // A game would call `device.load("chime.ogg")`. Only mono sounds have a position.
    let seconds = (0..48_000).map(|frame| frame as f32 / 48_000.0);
    let chime: Vec<_> = seconds.map(|t| 0.5 * (TAU * 660.0 * t).sin() * (-7.0 * t).exp()).collect();
    let chime = device.buffer(Format::mono(48_000), &chime)?;

    for (side, x) in [("left", -1.0), ("right", 1.0)] {
        println!("On the {side} of {}", device.output().name);
        context.source().buffer(&chime).position([x, 0.0, -0.5]).play()?.wait();
    }
    Ok(())
}

//! Tests a game's sound with no device and no waiting. Put the body of `main` in a `#[test]`.

use std::f32::consts::TAU;

use aloud::{Device, Format, Take};

/// Renders a car that passes from left to right, `block` frames at a time.
fn drive_past(block: usize) -> aloud::Result<Take> {
    let (device, mut capture) = Device::offline(Format::stereo(48_000));
    let context = device.create_context()?;
    let engine: Vec<_> = (0..120).map(|frame| 0.5 * (TAU * frame as f32 / 120.0).sin()).collect();
    let engine = device.buffer(Format::mono(48_000), &engine)?;
    let car = context.source().buffer(&engine).looping(true).velocity([30.0, 0.0, 0.0]).play()?;

    // Two seconds of a game that runs at 60 ticks a second, which is 800 frames a tick.
    let mut take = capture.render(0);
    for tick in -60..60 {
        car.set_position([tick as f32 / 2.0, 0.0, -3.0])?;
        for _ in 0..800 / block {
            take.append(&capture.render(block));
        }
    }
    Ok(take)
}

fn main() -> aloud::Result<()> {
    let take = drive_past(800)?;
    let (coming, going) = (take.slice(..24_000), take.slice(72_000..));
    assert!(coming.balance() < -0.5 && going.balance() > 0.5);
    println!("The car comes from the left and leaves on the right.");

    let [high, low] = [coming, going].map(|part| part.pitch().unwrap_or_default());
    assert!(high > 400.0 && low < 400.0);
    println!("Its 400 Hz are heard as {high:.0} Hz, then as {low:.0} Hz.");

    assert!(!take.has_clicks());
    assert!(take.samples() == drive_past(25)?.samples());
    println!("It never clicks, and has the same bits at another block size.");
    Ok(())
}

//! Streams the file that you name, or else a tune that is made while it plays.

use std::{env, f32::consts::TAU, thread, time::Duration};

use aloud::{Device, Format, Sound, Underrun, backend::NullBackend};

const FORMAT: Format = Format::mono(48_000);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Device::open_default().or_else(|error| {
        println!("Cannot play on {error}. Time will pass in silence.");
        Device::with_backend(NullBackend::paced(Format::default()))
    })?;
    let context = device.create_context()?;

    // A file is decoded a little ahead, on a thread of aloud's.
    if let Some(path) = env::args_os().nth(1) {
        context.source().stream(Sound::open(path)?).play()?.wait();
        return device.take_fault().map_or(Ok(()), |fault| Err(fault.into()));
    }

    // Sound of your own goes through a queue: three buffers here, refilled as they are played.
    // With `Underrun::Wait`, a late buffer is a gap and not the end.
    let source = context.source().underrun(Underrun::Wait).play()?;
    let mut spare = vec![device.create_buffer()?, device.create_buffer()?, device.create_buffer()?];
    for (count, hertz) in
        [262.0, 294.0, 330.0, 392.0, 440.0, 392.0, 330.0, 262.0].iter().enumerate()
    {
        let buffer = loop {
            spare.extend(source.unqueue(source.processed())?);
            match spare.pop() {
                Some(buffer) => break buffer,
                None => thread::sleep(Duration::from_millis(10)),
            }
        };
        buffer.fill(FORMAT, &note(*hertz))?;
        source.queue(&buffer)?;
        println!("Queued note {} at {:.2?}", count + 1, device.clock());
    }
    source.set_underrun(Underrun::Stop)?;
    source.wait();
    println!("Played out at {:.2?}", device.clock());
    Ok(())
}

/// A quarter of a second that swells and fades.
fn note(hertz: f32) -> Vec<f32> {
    let seconds = (0..FORMAT.rate / 4).map(|frame| frame as f32 / FORMAT.rate as f32);
    seconds.map(|t| 0.4 * (TAU * hertz * t).sin() * (TAU * 2.0 * t).sin()).collect()
}

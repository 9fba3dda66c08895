//! The smallest program that plays in a page: a hum on the right.

use aloud::{Device, Format};

fn main() -> aloud::Result<()> {
    let device = Device::open_default()?;
    let hum: Vec<f32> = (0..400).map(|n| n as f32 / 2_000.0 - 0.1).collect();
    let hum = device.buffer(Format::mono(48_000), &hum)?;
    let source = device.create_context()?.source().buffer(&hum).looping(true);
    // The page goes on after `main` returns, and dropping the last handle would close the device.
    std::mem::forget(source.position([3.0, 0.0, -2.0]).play()?);
    Ok(())
}

//! The resident memory that samples and sources take.

use aloud::{Device, Format, Source, limits::MAX_SOURCES};

fn resident() -> f64 {
    memory_stats::memory_stats().expect("the system reports memory").physical_mem as f64
}

fn main() {
    let (device, mut capture) = Device::offline(Format::stereo(48_000));
    let context = device.create_context().unwrap();
    device.set_max_sources(MAX_SOURCES).unwrap();
    let samples = vec![1_000i16; 1 << 24];

    let before = resident();
    let buffer = device.buffer(Format::mono(44_100), &samples).unwrap();
    println!("16-bit sample\t{:.2} bytes", (resident() - before) / samples.len() as f64);

    let before = resident();
    let report = |what| println!("{what}\t{:.0} bytes", (resident() - before) / MAX_SOURCES as f64);
    let source = |_| context.source().buffer(&buffer).gain(0.001).build().unwrap();
    let sources: Vec<Source> = (0..MAX_SOURCES).map(source).collect();
    capture.render(64);
    report("idle source");
    sources.iter().for_each(|source| source.play().unwrap());
    capture.render(64);
    report("playing source");
}

//! The cost of a 512-frame block through the whole runtime, by the Rust API.
//!
//! Throughput counts voice-frames, so 1 Gelem/s is 1 ns for each voice and frame.

mod common;

use aloud::{Device, Source};
use common::{BLOCK, playing};
use criterion::{Criterion, Throughput};

/// Measures `count` looping cubic voices, after `prepare` has had its way with them.
fn measure(criterion: &mut Criterion, name: &str, count: usize, prepare: fn(&Device, &[Source])) {
    let (device, mut capture, sources) = playing(count);
    prepare(&device, &sources);

    let mut block = [0.0; 2 * BLOCK];
    let mut group = criterion.benchmark_group("mixing");
    group.throughput(Throughput::Elements((count * BLOCK) as u64));
    group.bench_function(name, |bencher| bencher.iter(|| capture.render_into(&mut block)));
    group.finish();
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    measure(criterion, "256 cubic voices", 256, |_, _| {});
    measure(criterion, "256 inaudible voices", 256, |_, sources| {
        sources.iter().for_each(|source| source.set_gain(0.0).unwrap());
    });
    measure(criterion, "256 voices beside 9,744 idle sources", 10_000, |_, sources| {
        sources[256..].iter().for_each(|source| source.stop().unwrap());
    });
    measure(criterion, "10,000 voices on a budget of 256", 10_000, |device, _| {
        device.set_voice_budget(Some(256));
    });
    criterion.final_summary();
}

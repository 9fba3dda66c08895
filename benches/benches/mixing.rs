//! The cost of a 512-frame block through the whole runtime, by the Rust API.
//!
//! Throughput counts voice-frames, so 1 Gelem/s is 1 ns for each voice and frame.

mod common;

use aloud::{Device, Source};
use common::{BLOCK, playing};
use criterion::{Criterion, Throughput};

/// That of the listener's walk.
const RADIUS: f32 = 2.0;
/// Four units a second.
const PACE: f32 = 4.0 * BLOCK as f32 / 48_000.0;

/// Measures `count` looping cubic voices, after `prepare` has had its way with them.
fn measure(criterion: &mut Criterion, name: &str, count: usize, prepare: fn(&Device, &[Source])) {
    measure_walking(criterion, name, (count, 0.0), prepare);
}

/// The same with a listener who walks in a circle, `pace` units in each block.
fn measure_walking(
    criterion: &mut Criterion,
    name: &str,
    (count, pace): (usize, f32),
    prepare: fn(&Device, &[Source]),
) {
    let (device, mut capture, sources) = playing(count);
    let context = sources[0].context();
    prepare(&device, &sources);

    let mut block = [0.0; 2 * BLOCK];
    let mut group = criterion.benchmark_group("mixing");
    group.throughput(Throughput::Elements((count * BLOCK) as u64));
    let mut angle = 0.0_f32;
    let mut step = || {
        if pace > 0.0 {
            angle = (angle + pace / RADIUS) % std::f32::consts::TAU;
            let position = [RADIUS * angle.sin(), 0.0, RADIUS * angle.cos()];
            context.listener().set_position(position).unwrap();
        }
        capture.render_into(&mut block)
    };
    group.bench_function(name, |bencher| bencher.iter(&mut step));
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
    measure_walking(criterion, "256 voices, walking", (256, PACE), |_, _| {});
    let name = "10,000 voices on a budget of 256, walking";
    measure_walking(criterion, name, (10_000, PACE), |device, _| {
        device.set_voice_budget(Some(256))
    });
    criterion.final_summary();
}

//! The cost of a 512-frame block through the whole runtime, by the Rust API.
//!
//! Throughput counts voice-frames, so 1 Gelem/s is 1 ns for each voice and frame.

use aloud::{Buffer, Bus, Device, Format, Source};
use aloud_benches::{Voice, clips, voices};
use criterion::{Criterion, Throughput};

const BLOCK: usize = 512;

/// Measures `count` looping cubic voices, after `prepare` has had its way with them.
fn measure(criterion: &mut Criterion, name: &str, count: usize, prepare: fn(&Device, &[Source])) {
    let (device, mut capture) = Device::offline(Format::stereo(48_000));
    device.set_max_sources(count).unwrap();
    let context = device.create_context().unwrap();
    let buffers: Vec<Buffer> =
        clips().iter().map(|clip| device.buffer(Format::mono(44_100), clip).unwrap()).collect();
    let play = |voice: Voice| {
        let buffer = &buffers[voice.clip];
        let start = buffer.info().unwrap().duration().mul_f32(0.99 * voice.start);
        let source = context.source().buffer(buffer).looping(true).offset(start);
        source.pitch(voice.pitch).gain(voice.gain).position(voice.position).play().unwrap()
    };
    let sources: Vec<Source> = voices(count).into_iter().map(play).collect();
    prepare(&device, &sources);

    let mut block = [0.0; 2 * BLOCK];
    let mut group = criterion.benchmark_group("mixing");
    group.throughput(Throughput::Elements((count * BLOCK) as u64));
    group.bench_function(name, |bencher| bencher.iter(|| capture.render_into(&mut block)));
    group.finish();
}

/// Deals the sources out to eight buses in turn, so that no two neighbours share one.
fn spread_over_buses(device: &Device, sources: &[Source], prepare: fn(&Bus)) {
    let buses = [(); 8].map(|()| device.master().child("bus").unwrap());
    buses.iter().for_each(prepare);
    sources.iter().zip(buses.iter().cycle()).for_each(|(source, bus)| source.set_bus(bus).unwrap());
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    measure(criterion, "256 cubic voices", 256, |_, _| {});
    measure(criterion, "256 cubic voices on eight buses", 256, |device, sources| {
        spread_over_buses(device, sources, |bus| bus.set_gain(0.5).unwrap());
    });
    measure(criterion, "256 cubic voices on eight filtered buses", 256, |device, sources| {
        spread_over_buses(device, sources, |bus| bus.set_low_pass(Some(2_000.0)).unwrap());
    });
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

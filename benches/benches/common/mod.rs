//! The scene that the benchmarks of the Rust API start from.

use aloud::{Buffer, Capture, Device, Format, Source};
use aloud_benches::{Voice, clips, voices};

pub const BLOCK: usize = 512;

/// An offline stereo device on which `count` looping cubic voices play.
pub fn playing(count: usize) -> (Device, Capture, Vec<Source>) {
    let (device, capture) = Device::offline(Format::stereo(48_000));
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
    let sources = voices(count).into_iter().map(play).collect();
    (device, capture, sources)
}

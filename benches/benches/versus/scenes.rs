//! What is measured. Each scene differs from 256 cubic voices of 16-bit mono in the ways it names.

use crate::{calls, run::Run};

pub struct Scene {
    pub name: &'static str,
    pub work: Work,
    pub voices: usize,
    pub resampler: &'static str,
    pub data: Data,
    pub rate: i32,
    /// Scales pitches of 0.8 to 1.25. With none, every pitch is 1.
    pub pitch: Option<f32>,
    /// Cuts the sounds short.
    pub frames: usize,
    pub block: usize,
    /// Position, velocity and gain change 60 times a second.
    pub moving: bool,
    /// The sound comes in queued pieces.
    pub queued: bool,
    /// The pieces are unqueued and queued again, where otherwise the source loops.
    pub requeued: bool,
    pub hrtf: bool,
    /// Each voice has a low-pass filter and a send to one EAX reverb.
    pub reverb: bool,
}

pub enum Work {
    Mixing,
    /// A batch that returns how many calls it made, after a step that is not timed.
    Calls {
        before: fn(&mut Run),
        batch: fn(&mut Run) -> usize,
    },
}

#[derive(Clone, Copy)]
pub enum Data {
    Mono16,
    Stereo16,
    Mono8,
    Float,
}

const CUBIC: Scene = Scene {
    name: "cubic",
    work: Work::Mixing,
    voices: 256,
    resampler: "Cubic Spline",
    data: Data::Mono16,
    rate: 44_100,
    pitch: Some(1.0),
    frames: usize::MAX,
    block: 512,
    moving: false,
    queued: false,
    requeued: false,
    hrtf: false,
    reverb: false,
};

const fn calls(name: &'static str, voices: usize, batch: fn(&mut Run) -> usize) -> Scene {
    Scene { name, voices, work: Work::Calls { before: |_| {}, batch }, ..CUBIC }
}

pub const SCENES: &[Scene] = &[
    Scene { name: "copy", rate: 48_000, pitch: None, ..CUBIC },
    Scene { name: "linear", resampler: "Linear", ..CUBIC },
    CUBIC,
    Scene { name: "sinc24", resampler: "23rd order Sinc", ..CUBIC },
    Scene { name: "game", moving: true, ..CUBIC },
    Scene { name: "many", voices: 4_096, ..CUBIC },
    Scene { name: "hrtf", voices: 64, moving: true, hrtf: true, ..CUBIC },
    Scene { name: "reverb", voices: 64, reverb: true, ..CUBIC },
    Scene { name: "stereo", data: Data::Stereo16, ..CUBIC },
    Scene { name: "8-bit", data: Data::Mono8, ..CUBIC },
    Scene { name: "float", data: Data::Float, ..CUBIC },
    Scene { name: "pitch-2", pitch: Some(1.6), ..CUBIC },
    Scene { name: "pitch-4", pitch: Some(3.2), ..CUBIC },
    Scene { name: "sinc-pitch-4", pitch: Some(3.2), resampler: "23rd order Sinc", ..CUBIC },
    Scene { name: "11-khz", rate: 11_025, ..CUBIC },
    Scene { name: "loop-100", frames: 100, ..CUBIC },
    Scene { name: "queues", queued: true, ..CUBIC },
    Scene { name: "requeue", queued: true, requeued: true, ..CUBIC },
    Scene { name: "block-128", block: 128, ..CUBIC },
    calls("set", 256, calls::set),
    calls("set-get", 256, calls::set_get),
    calls("get", 256, calls::get),
    calls("play-stop", 256, calls::play_stop),
    Scene {
        name: "stream",
        work: Work::Calls { before: calls::drain, batch: calls::refill },
        voices: 64,
        rate: 48_000,
        pitch: None,
        queued: true,
        requeued: true,
        ..CUBIC
    },
    calls("gen-delete", 0, calls::gen_delete),
];

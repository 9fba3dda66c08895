//! What the behaviour tests share: an offline rig, test signals and comparisons.

use std::f64::consts::TAU;

use aloud::{Buffer, Capture, Context, Device, Format, Source, Take};

/// The rate of the rig and of its buffers.
pub const RATE: u32 = 48_000;
/// Frames in one measurement: whole cycles of any multiple of 10 Hz.
pub const WINDOW: usize = 4_800;
/// Frames in which any change has taken full effect.
pub const SETTLE: usize = 1_024;

/// An offline device with one context.
pub struct Rig {
    /// The device.
    pub device: Device,
    /// Its context.
    pub context: Context,
    /// Its output.
    pub capture: Capture,
}

impl Default for Rig {
    fn default() -> Self {
        Self::with_format(Format::stereo(RATE))
    }
}

impl Rig {
    /// A rig whose output is not stereo at [`RATE`].
    pub fn with_format(format: Format) -> Self {
        let (device, capture) = Device::offline(format);
        Self { context: device.create_context().unwrap(), device, capture }
    }

    /// A mono buffer at [`RATE`].
    pub fn buffer(&self, samples: &[f32]) -> Buffer {
        self.device.buffer(Format::mono(RATE), samples).unwrap()
    }

    /// A buffer with one [`WINDOW`] of a tone.
    pub fn note(&self, hz: f32) -> Buffer {
        self.buffer(&tone(hz, WINDOW))
    }

    /// Starts an endless tone one unit ahead.
    pub fn drone(&self, hz: f32) -> Source {
        let source = self.context.source().buffer(&self.note(hz));
        source.position([0.0, 0.0, -1.0]).looping(true).play().unwrap()
    }

    /// Renders the next frames.
    pub fn render(&mut self, frames: usize) -> Take {
        self.capture.render(frames)
    }

    /// Lets changes settle, then renders one [`WINDOW`].
    pub fn listen(&mut self) -> Take {
        self.render(SETTLE);
        self.render(WINDOW)
    }

    /// Renders `notes` windows, and gives each one's pitch to the nearest 100 Hz, or 0.
    pub fn melody(&mut self, notes: usize) -> Vec<u32> {
        let note = |_| self.render(WINDOW).slice(SETTLE..WINDOW - SETTLE).pitch().unwrap_or(0.0);
        (0..notes).map(note).map(|hz| (hz / 100.0).round() as u32 * 100).collect()
    }
}

/// A sine at a quarter of full scale, for playing at [`RATE`].
pub fn tone(hz: f32, frames: usize) -> Vec<f32> {
    let phase = |frame| TAU * f64::from(hz) * frame as f64 / f64::from(RATE);
    (0..frames).map(|frame| 0.25 * phase(frame).sin() as f32).collect()
}

/// The amplitude of one frequency in samples at [`RATE`] that hold whole cycles of it.
pub fn amplitude(samples: &[f32], hz: f32) -> f32 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (frame, &sample) in samples.iter().enumerate() {
        let (sin, cos) = (TAU * f64::from(hz) * frame as f64 / f64::from(RATE)).sin_cos();
        real += f64::from(sample) * cos;
        imaginary += f64::from(sample) * sin;
    }
    (2.0 * real.hypot(imaginary) / samples.len() as f64) as f32
}

/// Panics unless `got` is within 1% of `want`, or next to nothing away from it.
#[track_caller]
pub fn assert_near(got: f32, want: f32) {
    assert!((got - want).abs() <= 0.01 * want.abs() + 1e-5, "got {got}, want {want}");
}

/// The manual's examples are compiled, and where they need no device or file, run.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/effects.md")]
    struct Effects;
    #[doc = include_str!("../../docs/rust.md")]
    struct Rust;
    #[doc = include_str!("../../docs/testing.md")]
    struct Testing;
}

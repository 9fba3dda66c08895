//! Measures levels: those of a bus, and those of the output.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use super::submix::INTERVAL;
use crate::{
    Format,
    handoff::RenderCell,
    model::bus::{MeterCell, TapRing},
};

/// A level covers at least this long: a whole cycle of the lowest bass, and a frame of a game.
const WINDOW: Duration = Duration::from_millis(40);
/// The intervals in that at the highest rate.
const MOST_INTERVALS: usize = 30;
/// A peak below this (-100 dB) counts as silence.
const SILENT: f32 = 1e-5;

#[derive(Clone, Copy, Default)]
struct Level {
    peak: f32,
    /// Its rounding depends on the size of blocks, so the sound must not depend on it.
    sum_of_squares: f32,
}

#[derive(Default)]
pub(super) struct LevelMeter {
    /// The level of this interval so far, and those of the window, the latest first.
    level: Level,
    window: [Level; MOST_INTERVALS],
    /// The peak of the whole window.
    peak: f32,
}

impl LevelMeter {
    /// How many channels, from the first, tell how loud the sound is. Of a field, W alone does.
    pub fn measured_channels(format: Format) -> usize {
        format.layout.ambisonic_order().map_or(format.channels(), |_| 1)
    }

    pub fn add(&mut self, samples: &[f32]) {
        // Sizes sort as their bits do. That, and the lanes, let the compiler use vectors.
        let peak = samples.iter().fold(0, |peak, sample| sample.abs().to_bits().max(peak));
        let ((chunks, rest), mut lanes) = (samples.as_chunks::<16>(), [0.0; 16]);
        let mut add =
            |chunk: &[f32]| lanes.iter_mut().zip(chunk).for_each(|(sum, it)| *sum += it * it);
        chunks.iter().for_each(|chunk| add(chunk));
        add(rest);
        self.level.peak = self.level.peak.max(f32::from_bits(peak));
        self.level.sum_of_squares += lanes.iter().sum::<f32>();
    }

    /// Ends an interval, whose samples are heard at `gain`, and reports the window's level.
    pub fn end_interval(&mut self, format: Format, gain: f32, cell: &MeterCell) {
        let intervals = format.frames_in(WINDOW).div_ceil(INTERVAL) as usize;
        let window = &mut self.window[..intervals.clamp(1, MOST_INTERVALS)];
        let Level { peak, sum_of_squares } = std::mem::take(&mut self.level);
        window.rotate_right(1);
        window[0] = Level { peak: peak * gain, sum_of_squares: sum_of_squares * gain * gain };
        self.peak = window.iter().map(|level| level.peak).fold(0.0, f32::max);
        let sum: f32 = window.iter().map(|level| level.sum_of_squares).sum();
        let samples = window.len() * INTERVAL as usize * Self::measured_channels(format);
        cell.report(self.peak, (sum / samples as f32).sqrt());
    }

    /// Whether the window, and all since, is as good as silent.
    pub fn is_silent(&self) -> bool {
        self.peak.max(self.level.peak) < SILENT
    }
}

/// The meter and the tap on what the backend is given. They are no part of a scene, as the sound
/// does not depend on them.
#[doc(hidden)]
pub struct OutputMeter {
    pub cell: Arc<MeterCell>,
    pub tap: OnceLock<Arc<TapRing>>,
    /// With the frames of the interval so far.
    state: RenderCell<(LevelMeter, usize)>,
}

impl Default for OutputMeter {
    fn default() -> Self {
        let state = RenderCell::new(Default::default());
        Self { cell: Arc::default(), tap: OnceLock::new(), state }
    }
}

impl OutputMeter {
    /// Takes whole, interleaved frames.
    pub(crate) fn measure(&self, mut samples: &[f32], format: Format) {
        let Some(mut state) = self.state.borrow() else { return };
        let (meter, done) = &mut *state;
        let (channels, measured) = (format.channels(), LevelMeter::measured_channels(format));
        while !samples.is_empty() {
            let (room, part) = ((INTERVAL as usize - *done) * channels, samples);
            let (part, rest) = part.split_at(room.min(part.len()));
            let frames = part.chunks(channels).map(|frame| &frame[..measured]);
            match measured == channels {
                true => meter.add(part),
                false => frames.clone().for_each(|frame| meter.add(frame)),
            }
            if let Some(tap) = self.tap.get() {
                tap.write(frames.map(|frame| frame.iter().sum::<f32>() / measured as f32));
            }
            (samples, *done) = (rest, (*done + part.len() / channels) % INTERVAL as usize);
            if *done == 0 {
                meter.end_interval(format, 1.0, &self.cell);
            }
        }
    }
}

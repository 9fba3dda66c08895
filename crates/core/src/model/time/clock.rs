//! Clocks that count beats, and the moments that things can be set for.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::{BusId, Error, Result};

/// Identifies a clock within its device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClockId(#[doc(hidden)] pub u64);

/// When something is to happen. A [`Duration`] converts to that reading of the device's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Moment {
    /// A reading of the device's clock.
    Time(Duration),
    /// A beat of a clock, counted from 0. It need not be whole.
    Beat(ClockId, f64),
}

impl Moment {
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        match self {
            Self::Beat(_, beat) if !beat.is_finite() => {
                Err(Error::out_of_range("the beat", beat, "finite"))
            }
            _ => Ok(self),
        }
    }
}

impl From<Duration> for Moment {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

/// One clock of a context.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Clock {
    pub id: ClockId,
    /// In beats a minute.
    pub tempo: f64,
    pub beats_per_bar: u32,
    pub is_running: bool,
    /// The bus that it stops and slows with.
    pub bus: BusId,
    progress: Arc<ClockProgress>,
}

/// A change to a [`Clock`].
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum ClockSetting {
    Tempo(f64),
    Running(bool),
    Bus(BusId),
}

/// Only the renderer writes it. Beats are worked out from the last change of speed, and not summed
/// block by block, so they neither drift nor depend on the blocks. All but `frames` are `f64` bits.
#[derive(Debug, Default)]
struct ClockProgress {
    beats: AtomicU64,
    /// The beats at that change, the frames since, and the frames in a beat since.
    origin: AtomicU64,
    frames: AtomicU64,
    beat_frames: AtomicU64,
}

impl Clock {
    /// One that stands at beat 0.
    pub fn new(id: ClockId, tempo: f64, beats_per_bar: u32) -> Result<Self> {
        if beats_per_bar == 0 {
            return Err(Error::out_of_range("the number of beats in a bar", 0, "1 or more"));
        }
        let (bus, progress) = (BusId::MASTER, Arc::default());
        let mut clock = Self { id, tempo, beats_per_bar, is_running: false, bus, progress };
        clock.apply(ClockSetting::Tempo(tempo)).map(|()| clock)
    }

    pub fn apply(&mut self, setting: ClockSetting) -> Result<()> {
        match setting {
            ClockSetting::Tempo(tempo) if (1.0..=1_000.0).contains(&tempo) => self.tempo = tempo,
            ClockSetting::Tempo(tempo) => {
                return Err(Error::out_of_range("the tempo", tempo, "from 1 to 1000"));
            }
            ClockSetting::Running(is_running) => self.is_running = is_running,
            ClockSetting::Bus(bus) => self.bus = bus,
        }
        Ok(())
    }

    /// The beats that have been rendered.
    pub fn beats(&self) -> f64 {
        f64::from_bits(self.progress.beats.load(Relaxed))
    }

    /// How many whole beats have begun.
    pub(crate) fn beats_begun(&self) -> u64 {
        self.beats().ceil() as u64
    }

    /// The beats at the last change of speed and the frames since, if it now has this speed.
    fn course(&self, beat_frames: f64) -> (f64, u64) {
        let ClockProgress { origin, frames, .. } = &*self.progress;
        match self.progress.beat_frames.load(Relaxed) == beat_frames.to_bits() {
            true => (f64::from_bits(origin.load(Relaxed)), frames.load(Relaxed)),
            false => (self.beats(), 0),
        }
    }

    /// The frames to `beat`, with `beat_frames` in each.
    pub(crate) fn frames_until(&self, beat: f64, beat_frames: f64) -> i64 {
        let (origin, frames) = self.course(beat_frames);
        ((beat - origin) * beat_frames).round().clamp(-1e18, 1e18) as i64 - frames as i64
    }

    /// The beats that have been rendered, and the frames from `beat` to there at its latest speed.
    pub(crate) fn lateness(&self, beat: f64, rate: u32) -> (f64, u64) {
        let beat_frames = match f64::from_bits(self.progress.beat_frames.load(Relaxed)) {
            0.0 => 60.0 * f64::from(rate) / self.tempo,
            latest => latest,
        };
        let beats = self.beats();
        (beats, (((beats - beat) * beat_frames).round() as u64).min(1 << 37))
    }

    pub(crate) fn advance(&self, frames: usize, beat_frames: f64) {
        let (origin, before) = self.course(beat_frames);
        let (frames, progress) = (before + frames as u64, &self.progress);
        progress.origin.store(origin.to_bits(), Relaxed);
        progress.frames.store(frames, Relaxed);
        progress.beat_frames.store(beat_frames.to_bits(), Relaxed);
        progress.beats.store((origin + frames as f64 / beat_frames).to_bits(), Relaxed);
    }

    /// Counts afresh from `beats`.
    pub(crate) fn resume(&self, beats: f64) {
        self.progress.beats.store(beats.to_bits(), Relaxed);
        self.progress.beat_frames.store(0, Relaxed);
    }
}

impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.progress, &other.progress)
            && (self.tempo, self.is_running, self.bus) == (other.tempo, other.is_running, other.bus)
    }
}

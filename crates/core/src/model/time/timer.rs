//! A stretch of time that may wait for a moment, and how much of it has been rendered.

use std::{
    sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use super::{Clock, Moment};
use crate::Format;

/// The time of one tween or cue. Only the renderer moves it.
#[doc(hidden)]
#[derive(Debug)]
pub struct Timer {
    /// That of the call that made it.
    pub id: u64,
    pub start: Option<Moment>,
    pub duration: Duration,
    /// For a source's start on a beat: its clock as it was then, for the source's actor to read.
    pub(crate) clock: Option<Clock>,
    has_begun: AtomicBool,
    is_over: AtomicBool,
    /// The frames that have passed, and the rate that they were counted at.
    frames: AtomicU64,
    rate: AtomicU32,
    /// The same for the frames by which pauses of a bus have postponed its start.
    postponed: (AtomicU64, AtomicU32),
}

/// How far a [`Timer`] has got.
#[doc(hidden)]
#[derive(Clone, Copy, Default)]
pub struct TimerProgress {
    pub has_begun: bool,
    /// Those that have passed, or before it has begun those by which it is postponed.
    pub frames: u64,
}

impl Timer {
    pub fn new(id: u64, start: Option<Moment>, duration: Duration) -> Self {
        let (has_begun, (frames, rate, postponed)) = (start.is_none(), Default::default());
        let is_over = (has_begun && duration.is_zero()).into();
        Self {
            id,
            start,
            duration,
            clock: None,
            has_begun: has_begun.into(),
            is_over,
            frames,
            rate,
            postponed,
        }
    }

    #[inline]
    pub(crate) fn has_begun(&self) -> bool {
        self.has_begun.load(Relaxed)
    }

    #[inline]
    pub(crate) fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// Whether the renderer has acted on it, and so on none that it takes over from.
    pub(crate) fn has_run(&self) -> bool {
        self.rate.load(Relaxed) != 0
    }

    /// The moment that it still waits for.
    pub(crate) fn awaited(&self) -> Option<Moment> {
        self.start.filter(|_| !self.has_begun())
    }

    pub(crate) fn with_clock(self, clock: Option<Clock>) -> Self {
        Self { clock, ..self }
    }

    /// The frames of `format` since the beat that it still waits for.
    pub(crate) fn frames_late(&self, format: Format) -> Option<u64> {
        let Moment::Beat(_, beat) = self.awaited()? else { return None };
        Some(self.clock.as_ref()?.lateness(beat, format.rate).1)
    }

    /// The output as it was when the timer last moved.
    pub(crate) fn format(&self) -> Format {
        Format::mono(self.rate.load(Relaxed))
    }

    /// The frames that have passed and the frames in all, at the rate of `format`.
    pub(crate) fn span(&self, format: Format) -> (u64, u64) {
        let done = frames_at(format, &self.frames, &self.rate);
        let length = format.frames_in(self.duration).clamp(1, 1 << 56);
        (if self.is_over() { length } else { done.min(length - 1) }, length)
    }

    /// Begins it, if it has not begun, and lets `frames` pass.
    pub(crate) fn advance(&self, frames: u64, format: Format) {
        let (done, length) = self.span(format);
        let done = length.min(done.saturating_add(frames));
        self.frames.store(done, Relaxed);
        self.rate.store(format.rate, Relaxed);
        self.is_over.store(done == length || self.duration.is_zero(), Relaxed);
        self.has_begun.store(true, Relaxed);
    }

    /// The frames by which a start that goes by the device's clock is postponed.
    pub(crate) fn postponement(&self, format: Format) -> u64 {
        frames_at(format, &self.postponed.0, &self.postponed.1)
    }

    pub(crate) fn set_postponement(&self, frames: u64, format: Format) {
        self.postponed.0.store(frames.min(1 << 56), Relaxed);
        self.postponed.1.store(format.rate, Relaxed);
    }

    pub(crate) fn progress(&self, format: Format) -> TimerProgress {
        let has_begun = self.has_begun();
        let frames = if has_begun { self.span(format).0 } else { self.postponement(format) };
        TimerProgress { has_begun, frames }
    }

    pub(crate) fn resume(&self, progress: TimerProgress, format: Format) {
        if progress.has_begun {
            self.advance(progress.frames.saturating_sub(self.span(format).0), format);
        } else {
            self.set_postponement(progress.frames, format);
        }
    }
}

/// `frames` that were counted at `rate`, at the rate of `format`.
fn frames_at(format: Format, frames: &AtomicU64, rate: &AtomicU32) -> u64 {
    match (frames.load(Relaxed), rate.load(Relaxed)) {
        (frames, rate) if frames == 0 || rate == format.rate => frames,
        (frames, rate) => format.frames_in(Format::mono(rate).duration_of(frames)),
    }
}

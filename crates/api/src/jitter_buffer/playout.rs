//! The audio thread's half of a jitter buffer: when to wait, to conceal a gap and to catch up.
//!
//! It makes sound in short pieces whose lengths do not depend on how much is asked for, so the
//! result is the same at any block size. Nothing here allocates after `new`.

use std::{
    collections::VecDeque,
    sync::{Arc, atomic::Ordering::Acquire},
    time::Duration,
};

use aloud_core::Format;
use aloud_dsp::Predictor;

use super::Flags;

/// The frames that are played between two skips, for each frame skipped.
const SKIP_SPACING: usize = 4;
/// Sound that stays below this, 50 dB down, is skipped without such spacing.
const SILENCE: f32 = 0.003;
/// How many frames of a cross-fade are compared in the search for the best skip.
const COMPARED_FRAMES: usize = 80;

/// In frames.
struct Lengths {
    delay: usize,
    /// An ordinary piece.
    step: usize,
    fade: usize,
    /// The range of skips holds a whole number of periods of any voice above 67 Hz.
    shortest_skip: usize,
    longest_skip: usize,
    /// Lag is what stayed unplayed for this long, which must be more than a packet lasts.
    window: usize,
}

enum State {
    /// Silent, with packets in hand for this many frames.
    Waiting(usize),
    Playing(Run),
}

/// A stretch of sound with no gap. All is in frames.
struct Run {
    played: usize,
    /// The least that has waited in this window, and when the window ends.
    low_water: usize,
    window_end: usize,
    /// What is still to be skipped, and when the next skip may be.
    lag: usize,
    next_skip: usize,
}

pub(super) struct Playout {
    ring: rtrb::Consumer<f32>,
    flags: Arc<Flags>,
    channels: usize,
    lengths: Lengths,
    state: State,
    /// The latest piece, and how many of its samples were handed out.
    piece: Vec<f32>,
    given: usize,
    /// The latest samples of the run, from which a gap is concealed.
    history: VecDeque<f32>,
}

impl Playout {
    pub fn new(
        ring: rtrb::Consumer<f32>,
        flags: Arc<Flags>,
        format: Format,
        delay: Duration,
    ) -> Self {
        let [step, fade, shortest_skip, longest_skip, window] =
            [1, 5, 5, 15, 500].map(|ms| format.frames_in(Duration::from_millis(ms)) as usize);
        let (delay, channels) = (format.frames_in(delay) as usize, format.channels());
        Self {
            ring,
            flags,
            channels,
            lengths: Lengths { delay, step, fade, shortest_skip, longest_skip, window },
            state: State::Waiting(0),
            piece: Vec::with_capacity((longest_skip + fade) * channels),
            given: 0,
            history: VecDeque::with_capacity(Predictor::HISTORY * channels),
        }
    }

    /// Fills `out`, unless the sound has ended, and tells how many samples it wrote.
    pub fn read(&mut self, out: &mut [f32]) -> usize {
        let mut written = 0;
        while written < out.len() {
            if self.given == self.piece.len() {
                self.make_piece();
            }
            let count = (self.piece.len() - self.given).min(out.len() - written);
            if count == 0 {
                break;
            }
            out[written..][..count].copy_from_slice(&self.piece[self.given..][..count]);
            (written, self.given) = (written + count, self.given + count);
        }
        written
    }

    /// The piece stays empty at the end of the sound.
    fn make_piece(&mut self) {
        self.piece.clear();
        self.given = 0;
        // Read first, so that no packet can follow the count.
        let is_closed = self.flags.closed.load(Acquire);
        let has_overflowed = self.flags.overflowed.swap(false, Acquire);
        let mut waiting = self.ring.slots() / self.channels;
        if has_overflowed {
            self.discard(std::mem::take(&mut waiting));
        }
        let Lengths { delay, step, window, .. } = self.lengths;
        match self.state {
            State::Playing(_) if waiting == 0 => self.conceal(),
            State::Playing(_) => self.play(waiting),
            State::Waiting(_) if waiting == 0 && is_closed => {}
            State::Waiting(waited) if waiting == 0 || waited < delay => {
                self.state = State::Waiting(if waiting == 0 { 0 } else { waited + step });
                self.piece.resize(step * self.channels, 0.0);
            }
            State::Waiting(_) => {
                let (low_water, window_end) = (usize::MAX, window);
                let run = Run { played: 0, low_water, window_end, lag: 0, next_skip: 0 };
                self.state = State::Playing(run);
                self.play(waiting);
            }
        }
    }

    fn play(&mut self, waiting: usize) {
        let State::Playing(run) = &mut self.state else { return };
        let (Lengths { delay, step, fade, longest_skip, window, .. }, channels) =
            (&self.lengths, self.channels);
        run.low_water = run.low_water.min(waiting);
        if run.played >= run.window_end {
            run.lag = std::mem::replace(&mut run.low_water, waiting).saturating_sub(*delay);
            run.window_end = run.played + window;
        }
        let skips = run.lag >= *longest_skip
            && run.played >= run.next_skip
            && waiting >= delay + longest_skip + fade;
        let frames = if skips { longest_skip + fade } else { waiting.min(*step) };
        if let Ok(chunk) = self.ring.read_chunk(frames * channels) {
            let (first, second) = chunk.as_slices();
            self.piece.extend(first.iter().chain(second));
        }
        let mut skipped = 0;
        if skips {
            let is_silent = self.piece.iter().all(|sample| sample.abs() < SILENCE);
            skipped = splice(&mut self.piece, channels, &self.lengths);
            run.next_skip = run.played + if is_silent { 0 } else { SKIP_SPACING * skipped };
            (run.lag, run.low_water) = (run.lag - skipped, run.low_water.saturating_sub(skipped));
        }
        for (played, frame) in (run.played..*fade).zip(self.piece.chunks_exact_mut(channels)) {
            frame.iter_mut().for_each(|sample| *sample *= rise(played, *fade));
        }
        let frames = self.piece.len() / channels;
        run.played += frames;
        self.discard(frames + skipped);
        for &sample in &self.piece {
            if self.history.len() == Predictor::HISTORY * channels {
                self.history.pop_front();
            }
            self.history.push_back(sample);
        }
    }

    /// Ends a run with a fade-out of how it would probably have gone on.
    fn conceal(&mut self) {
        let (fade, channels) = (self.lengths.fade, self.channels);
        self.piece.resize(fade * channels, 0.0);
        for channel in 0..channels {
            let history = self.history.iter().skip(channel).step_by(channels).copied();
            for (frame, sample) in Predictor::after(history).take(fade).enumerate() {
                self.piece[frame * channels + channel] = sample * (1.0 - rise(frame, fade));
            }
        }
        self.history.clear();
        self.state = State::Waiting(0);
    }

    fn discard(&mut self, frames: usize) {
        if let Ok(chunk) = self.ring.read_chunk(frames * self.channels) {
            chunk.commit_all();
        }
    }
}

/// The gain of a frame in a smooth fade-in of `length` frames.
fn rise(frame: usize, length: usize) -> f32 {
    let share = (frame + 1) as f32 / length as f32;
    share * share * (3.0 - 2.0 * share)
}

/// Shortens `samples` to a cross-fade from their start to the later place that is most like it, as
/// in WSOLA, which keeps the pitch. Returns how many frames later that is.
fn splice(samples: &mut Vec<f32>, channels: usize, lengths: &Lengths) -> usize {
    let Lengths { fade, shortest_skip, longest_skip, .. } = *lengths;
    let difference = |skip: usize| -> f32 {
        let frames = (0..fade).step_by(fade.div_ceil(COMPARED_FRAMES));
        let places = frames.flat_map(|frame| frame * channels..(frame + 1) * channels);
        places.map(|at| samples[at] - samples[at + skip * channels]).map(|it| it * it).sum()
    };
    // Among equals, as in silence, the longest wins.
    let skips = (shortest_skip..=longest_skip).rev().map(|skip| (skip, difference(skip)));
    let skip = skips.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(longest_skip, |best| best.0);
    for at in 0..fade * channels {
        samples[at] += (samples[at + skip * channels] - samples[at]) * rise(at / channels, fade);
    }
    samples.truncate(fade * channels);
    skip
}

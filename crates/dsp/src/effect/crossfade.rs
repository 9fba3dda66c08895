//! Cross-fades between an effect's old and new settings.

use super::frames;

const FADE_SECONDS: f32 = 0.025;

/// Settings that change by fading. A change that arrives during a fade waits for its end.
#[derive(Debug)]
pub(super) struct Crossfade<T> {
    pub from: T,
    pub to: T,
    latest: T,
    waiting: bool,
    steps: usize,
    steps_left: usize,
}

impl<T: Clone + Default + PartialEq> Crossfade<T> {
    /// A fade that advances `stride` frames a step.
    pub fn new(rate: u32, stride: usize) -> Self {
        Self {
            from: T::default(),
            to: T::default(),
            latest: T::default(),
            waiting: false,
            steps: frames(FADE_SECONDS, rate).div_ceil(stride),
            steps_left: 0,
        }
    }

    pub fn set(&mut self, settings: T) {
        self.waiting = settings != self.to;
        self.latest = settings;
    }

    pub fn latest(&self) -> &T {
        &self.latest
    }

    /// Takes the latest settings at once.
    pub fn finish(&mut self) {
        self.to = self.latest.clone();
        (self.waiting, self.steps_left) = (false, 0);
    }

    /// Whether `to` holds until the next [`set`](Self::set), so that steps may be skipped.
    #[inline(always)]
    pub fn is_steady(&self) -> bool {
        !self.waiting && self.steps_left == 0
    }

    #[inline(always)]
    pub fn step(&mut self) {
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.waiting && self.steps_left == 0 {
            self.from = std::mem::replace(&mut self.to, self.latest.clone());
            (self.waiting, self.steps_left) = (false, self.steps);
        }
    }

    /// The weight of the old settings at the start of this step, and how far it falls in a step.
    #[inline(always)]
    pub fn old_weight(&self) -> Option<(f32, f32)> {
        self.old_weight_after(0)
    }

    /// The same for a `later` step of this fade.
    #[inline(always)]
    pub fn old_weight_after(&self, later: usize) -> Option<(f32, f32)> {
        let steps = self.steps as f32;
        (self.steps_left > later).then(|| ((self.steps_left - later) as f32 / steps, 1.0 / steps))
    }

    /// The steps that this fade has left, the present one included.
    pub fn steps_left(&self) -> usize {
        self.steps_left
    }

    /// The weight of the old settings in this step, eased at both ends.
    #[inline(always)]
    pub fn eased_weight(&self) -> Option<f32> {
        self.old_weight().map(|(weight, _)| weight * weight * (3.0 - 2.0 * weight))
    }

    /// What `render` makes of the settings, mixed from old and new during a fade.
    #[inline(always)]
    pub fn blend<const N: usize>(&self, render: impl Fn(&T) -> [f32; N]) -> [f32; N] {
        let mut mix = render(&self.to);
        if let Some(weight) = self.eased_weight() {
            for (new, old) in mix.iter_mut().zip(render(&self.from)) {
                *new = *new * (1.0 - weight) + old * weight;
            }
        }
        mix
    }
}

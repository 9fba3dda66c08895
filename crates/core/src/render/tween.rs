//! Fades under way. They advance only while their source plays.

use std::num::NonZeroU32;

use crate::{
    Format,
    model::source::{Fade, Faded, Fades},
};

/// A fading voice gets new gains and a new pitch about this often, in frames.
pub(super) const STEP: u64 = 64;

/// The frames to a voice's next update, if something that moves ends in `soonest`. Updates fall on
/// the very frame of that end, and are never so close that a gain change between them would click.
#[inline]
pub(super) fn next_step(soonest: Option<u64>) -> Option<NonZeroU32> {
    NonZeroU32::new(soonest.map(|left| if left < 2 * STEP { left } else { STEP })? as u32)
}

#[derive(Clone, Copy)]
struct Tween {
    fade: Fade,
    done: u64,
    frames: u64,
}

impl Tween {
    fn value(&self, later: u64) -> f32 {
        let Fade { from, to, .. } = self.fade;
        match self.done + later {
            at if at >= self.frames => to,
            at => {
                let share = at as f64 / self.frames as f64;
                (f64::from(from) + (f64::from(to) - f64::from(from)) * share) as f32
            }
        }
    }
}

/// One voice's fades, indexed by [`Faded`].
#[derive(Clone, Copy, Default)]
pub(super) struct Tweens([Option<Tween>; 3]);

impl Tweens {
    /// Starts the fades that are new, and tells whether there were any.
    pub fn follow(&mut self, fades: Option<&Fades>, format: Format) -> bool {
        let mut changed = false;
        for (tween, fade) in self.0.iter_mut().zip(fades.unwrap_or(&[None; 3])) {
            if tween.map(|it| it.fade.id) == fade.map(|it| it.id) {
                continue;
            }
            changed = true;
            *tween = fade.map(|fade| {
                let under_way = tween.filter(|it| it.fade.run == fade.run);
                let from = under_way.map_or(fade.from, |it| it.value(0));
                let frames = format.frames_in(fade.duration).max(1);
                Tween { fade: Fade { from, ..fade }, done: 0, frames }
            });
        }
        changed
    }

    /// Keeps each fade's length in time when the rate changes.
    pub fn change_rate(&mut self, old: Format, new: Format) {
        for tween in self.0.iter_mut().flatten() {
            tween.done = new.frames_in(old.duration_of(tween.done));
            tween.frames = new.frames_in(tween.fade.duration);
        }
    }

    pub fn advance(&mut self, frames: usize) {
        for tween in self.0.iter_mut().flatten() {
            tween.done = tween.frames.min(tween.done + frames as u64);
        }
    }

    /// The frames to the end of the fade that ends first, if anything is fading.
    pub fn frames_left(&self) -> Option<u64> {
        let left = self.0.iter().flatten().map(|it| it.frames.saturating_sub(it.done));
        left.filter(|&left| left > 0).min()
    }

    /// A faded value `later` frames from now.
    pub fn value(&self, faded: Faded, later: u32) -> Option<f32> {
        self.0[faded as usize].map(|tween| tween.value(later.into()))
    }

    /// The value at which each fade began, and the frames since.
    pub fn progress(&self) -> [Option<(f32, u64)>; 3] {
        self.0.map(|tween| tween.map(|it| (it.fade.from, it.done)))
    }

    pub fn resume(&mut self, progress: [Option<(f32, u64)>; 3]) {
        for (tween, progress) in self.0.iter_mut().zip(progress) {
            if let (Some(tween), Some((from, done))) = (tween, progress) {
                (tween.fade.from, tween.done) = (from, done.min(tween.frames));
            }
        }
    }

    pub fn faded_out(&self) -> bool {
        self.0[Faded::Out as usize].is_some_and(|it| it.done >= it.frames)
    }
}

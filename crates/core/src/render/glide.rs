//! Fades under way. They advance only while their source plays.

use crate::{
    Format,
    source::{Fade, Faded, Fades},
};

/// A fading voice gets new gains and a new pitch about this often, in frames.
const STRIDE: u64 = 64;

#[derive(Clone, Copy)]
struct Glide {
    fade: Fade,
    done: u64,
    frames: u64,
}

impl Glide {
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
pub(super) struct Glides([Option<Glide>; 3]);

impl Glides {
    /// Takes up new orders, and tells whether there were any.
    pub fn follow(&mut self, fades: Option<&Fades>, format: Format) -> bool {
        let mut changed = false;
        for (glide, fade) in self.0.iter_mut().zip(fades.unwrap_or(&[None; 3])) {
            if glide.map(|it| it.fade.id) == fade.map(|it| it.id) {
                continue;
            }
            changed = true;
            *glide = fade.map(|fade| {
                let under_way = glide.filter(|it| it.fade.run == fade.run);
                let from = under_way.map_or(fade.from, |it| it.value(0));
                let frames = format.frames_in(fade.duration).max(1);
                Glide { fade: Fade { from, ..fade }, done: 0, frames }
            });
        }
        changed
    }

    /// Keeps each fade's length in time when the rate changes.
    pub fn change_rate(&mut self, old: Format, new: Format) {
        for glide in self.0.iter_mut().flatten() {
            glide.done = new.frames_in(old.duration_of(glide.done));
            glide.frames = new.frames_in(glide.fade.duration);
        }
    }

    pub fn advance(&mut self, frames: usize) {
        for glide in self.0.iter_mut().flatten() {
            glide.done = glide.frames.min(glide.done + frames as u64);
        }
    }

    /// The frames to the next update, or 0 if nothing is fading. Updates fall on the very frame
    /// on which a fade ends, and are never so close that a gain change between them would click.
    pub fn stride(&self) -> u32 {
        let left = self.0.iter().flatten().map(|it| it.frames.saturating_sub(it.done));
        let soonest = left.filter(|&left| left > 0).min().unwrap_or(0);
        (if soonest < 2 * STRIDE { soonest } else { STRIDE }) as u32
    }

    /// A faded value `later` frames from now.
    pub fn value(&self, faded: Faded, later: u32) -> Option<f32> {
        self.0[faded as usize].map(|glide| glide.value(later.into()))
    }

    /// The value at which each fade began, and the frames since.
    pub fn progress(&self) -> [Option<(f32, u64)>; 3] {
        self.0.map(|glide| glide.map(|it| (it.fade.from, it.done)))
    }

    pub fn resume(&mut self, progress: [Option<(f32, u64)>; 3]) {
        for (glide, progress) in self.0.iter_mut().zip(progress) {
            if let (Some(glide), Some((from, done))) = (glide, progress) {
                (glide.fade.from, glide.done) = (from, done.min(glide.frames));
            }
        }
    }

    pub fn faded_out(&self) -> bool {
        self.0[Faded::Out as usize].is_some_and(|it| it.done >= it.frames)
    }
}

//! Echo: two taps on a delay line, the second of which feeds back.

use super::delay::Delay;
use super::fade::Fade;
use super::{CENTRE_GAIN, Processor, frames};
use crate::Isa;
use crate::biquad::Svf;
use crate::shelf_filter::treble;

const LONGEST_SECONDS: f32 = 0.207 + 0.404;

/// Distinct repeats that alternate between two sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Echo {
    /// Seconds from the sound to the first echo: 0 to 0.207.
    pub delay: f32,
    /// Seconds from the first echo to the second: 0 to 0.404.
    pub lr_delay: f32,
    /// The share of treble that each round loses: 0 to 0.99.
    pub damping: f32,
    /// The gain of each round, from 0 (two echoes only) to 1 (endless).
    pub feedback: f32,
    /// Where the first echo is, from -1 (right) to 1 (left). The second is opposite.
    pub spread: f32,
}

impl Default for Echo {
    fn default() -> Self {
        Self { delay: 0.1, lr_delay: 0.1, damping: 0.5, feedback: 0.5, spread: -1.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Taps {
    delays: [usize; 2],
    /// The first tap's gains to left and right; the second has them swapped.
    pan: [f32; 2],
    feedback: f32,
}

/// Applies an [`Echo`].
#[derive(Debug)]
pub struct EchoProcessor {
    rate: u32,
    taps: Fade<Taps>,
    line: Delay,
    damping: Svf,
}

impl Processor for EchoProcessor {
    type Settings = Echo;

    fn new(rate: u32) -> Self {
        let line = Delay::new(frames(LONGEST_SECONDS, rate));
        Self { rate, taps: Fade::new(rate, 1), line, damping: Svf::default() }
    }

    fn update(&mut self, echo: &Echo) {
        let first = frames(echo.delay, self.rate).max(1);
        let centre = 0.5 + (CENTRE_GAIN - 0.5) * (1.0 - echo.spread * echo.spread).sqrt();
        self.taps.set(Taps {
            delays: [first, first + frames(echo.lr_delay, self.rate)],
            pan: [centre + 0.5 * echo.spread, centre - 0.5 * echo.spread],
            feedback: echo.feedback,
        });
        self.damping.glide(treble(5000.0, (1.0 - echo.damping).max(0.0625), self.rate), self.rate);
    }

    fn rest(&mut self) {
        self.taps.rest();
        self.line.clear();
        self.damping.rest();
    }

    fn memory(&self) -> usize {
        frames(LONGEST_SECONDS, self.rate)
    }

    fn process(&mut self, _: Isa, [left, right]: [&mut [f32]; 2], _: [&mut [f32]; 2]) {
        for (left, right) in left.iter_mut().zip(right) {
            let input = (*left + *right) * (0.5 / CENTRE_GAIN);
            self.taps.step();
            let again;
            [*left, *right, again] = self.taps.blend(|&Taps { delays, pan, feedback }| {
                let (first, second) = (self.line.get(delays[0]), self.line.get(delays[1]));
                let left = first * pan[0] + second * pan[1];
                [left, first * pan[1] + second * pan[0], second * feedback]
            });
            self.line.push(input + self.damping.tick(again));
        }
    }
}

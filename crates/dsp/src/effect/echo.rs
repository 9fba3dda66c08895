//! Echo: two taps on a delay line, the second of which feeds back.

use super::crossfade::Crossfade;
use super::delay::Delay;
use super::{CENTRE_GAIN, OutOfMemory, Processor, Signal, frames, sanitize};
use crate::Isa;
use crate::biquad::Svf;
use crate::shelf_filter::high_shelf;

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
    /// Each tap's gains to the first, second and last plane. Nothing comes from above or below.
    pans: [[f32; 3]; 2],
    feedback: f32,
}

impl Taps {
    /// The three planes' output, then what is fed back.
    #[inline(always)]
    fn read(&self, line: &Delay<f32>) -> [f32; 4] {
        let (first, second) = (line.get(self.delays[0]), line.get(self.delays[1]));
        let mix = |plane: usize| first * self.pans[0][plane] + second * self.pans[1][plane];
        [mix(0), mix(1), mix(2), second * self.feedback]
    }
}

/// Applies an [`Echo`] to the W plane of a field.
#[derive(Debug)]
pub struct EchoProcessor {
    rate: u32,
    version_1: bool,
    taps: Crossfade<Taps>,
    line: Delay<f32>,
    damping: Svf,
    /// Clearing the line takes as long as several blocks, so one that is new is spared it.
    has_run: bool,
}

impl Processor for EchoProcessor {
    type Settings = Echo;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        Ok(Self {
            rate,
            version_1: signal == Signal::Version1,
            taps: Crossfade::new(rate, 1),
            line: Delay::new(frames(LONGEST_SECONDS, rate))?,
            damping: Svf::default(),
            has_run: false,
        })
    }

    fn update(&mut self, echo: &Echo) {
        let first = frames(echo.delay, self.rate).max(1);
        let ahead = (1.0 - echo.spread * echo.spread).sqrt();
        let pan = |left: f32| {
            if self.version_1 {
                let centre = 0.5 + (CENTRE_GAIN - 0.5) * ahead;
                return [centre + 0.5 * left, centre - 0.5 * left, 0.0];
            }
            [1.0, left, ahead]
        };
        self.taps.set(Taps {
            delays: [first, first + frames(echo.lr_delay, self.rate)],
            pans: [pan(echo.spread), pan(-echo.spread)],
            feedback: echo.feedback,
        });
        self.damping
            .ramp_to(high_shelf(5000.0, (1.0 - echo.damping).max(0.0625), self.rate), self.rate);
    }

    fn reset(&mut self) {
        self.taps.finish();
        if std::mem::take(&mut self.has_run) {
            self.line.clear();
        }
        self.damping.reset();
    }

    fn longest_silence(&self) -> usize {
        frames(LONGEST_SECONDS, self.rate)
    }

    fn process(&mut self, _: Isa, planes: &mut [&mut [f32]]) {
        let [w, y, _, x] = planes else { return };
        self.has_run = true;
        let frames = w.iter_mut().zip(y.iter_mut()).zip(x.iter_mut());
        let version_1 = self.version_1;
        let mono = |w: f32, y: f32| if version_1 { (w + y) * (0.5 / CENTRE_GAIN) } else { w };
        if let Some(step) = self.damping.steady_step().filter(|_| self.taps.is_steady()) {
            // Copies, which can stay in registers.
            let (taps, mut damping) = (self.taps.to.clone(), self.damping.clone());
            for ((w, y), x) in frames {
                let (input, returned) = (mono(*w, *y), taps.read(&self.line));
                [*w, *y, *x, _] = returned;
                self.line.push(sanitize(input + damping.tick_with(&step, returned[3])));
            }
            self.damping = damping;
            return;
        }
        for ((w, y), x) in frames {
            self.taps.step();
            let (input, returned) = (mono(*w, *y), self.taps.blend(|taps| taps.read(&self.line)));
            [*w, *y, *x, _] = returned;
            self.line.push(sanitize(input + self.damping.tick(returned[3])));
        }
    }
}

//! Where vectors of frames go. A sink pulls them from its source, so the two fuse into one loop.

use fearless_simd::{f32x4, prelude::*};

use crate::isa::dispatch;
use crate::{Isa, Ramp, fused::Fused};

/// The vectors in a [`Frames::run`].
pub(crate) const RUN: usize = 4;

/// A source of frames, a vector at a time.
pub(crate) trait Frames<S: Simd> {
    /// What its frames count in. It is a power of two, so it can be folded into a gain.
    const UNIT: f32 = 1.0;

    /// The next frames. A sink asks only while it has room for at least one.
    fn next(&mut self) -> S::f32s;

    /// The next [`RUN`] vectors at once, from a source so cheap that its bounds checks would show.
    #[inline(always)]
    fn run(&mut self) -> Option<[S::f32s; RUN]> {
        None
    }

    /// The same as [`Frames::next`], when the sink has room for less than a vector.
    #[inline(always)]
    fn last(&mut self) -> S::f32s {
        self.next()
    }
}

/// An output with room for a fixed number of frames.
pub(crate) trait Sink {
    fn len(&self) -> usize;

    fn take<S: Simd, F: Frames<S>>(&mut self, simd: S, frames: F);

    fn take_slice(&mut self, isa: Isa, frames: &[f32]);
}

/// Replaces what the output holds.
pub(crate) struct Overwrite<'a>(pub &'a mut [f32]);

impl Sink for Overwrite<'_> {
    fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn take<S: Simd, F: Frames<S>>(&mut self, _: S, mut frames: F) {
        let mut vectors = self.0.chunks_exact_mut(S::f32s::LEN);
        for vector in &mut vectors {
            (frames.next() * F::UNIT).store_slice(vector);
        }
        let tail = vectors.into_remainder();
        if !tail.is_empty() {
            tail.copy_from_slice(&(frames.last() * F::UNIT).as_slice()[..tail.len()]);
        }
    }

    fn take_slice(&mut self, _: Isa, frames: &[f32]) {
        self.0.copy_from_slice(&frames[..self.0.len()]);
    }
}

/// Adds to `N` outputs of one length, each at its own gain.
pub(crate) struct Add<'a, const N: usize> {
    pub gains: [Ramp; N],
    pub remaining: u32,
    pub out: [&'a mut [f32]; N],
}

impl<const N: usize> Sink for Add<'_, N> {
    fn len(&self) -> usize {
        self.out[0].len()
    }

    #[inline(always)]
    fn take<S: Simd, F: Frames<S>>(&mut self, simd: S, mut frames: F) {
        let (len, lanes) = (self.len(), S::f32s::LEN);
        let mut out = self.out.each_mut().map(|out| &mut out[..len]);
        let mut ramps =
            RampGains::new(simd, self.gains.map(|it| it.scaled(F::UNIT)), self.remaining);
        let vectors = len / lanes;
        let ramping = vectors.min((self.remaining as usize).div_ceil(lanes));
        for vector in 0..ramping {
            add(simd, frames.next(), ramps.next(), &mut out, vector);
        }
        let gains = ramps.next();
        let mut done = ramping;
        while done + RUN <= vectors
            && let Some(run) = frames.run()
        {
            for (out, gain) in out.iter_mut().zip(gains) {
                let out = &mut out[done * lanes..][..RUN * lanes];
                for (vector, frames) in run.iter().enumerate() {
                    add(simd, *frames, [gain], &mut [&mut *out], vector);
                }
            }
            done += RUN;
        }
        for vector in done..vectors {
            add(simd, frames.next(), gains, &mut out, vector);
        }
        if len % lanes > 0 {
            add_tails(simd, frames.last(), gains, &mut self.out);
        }
    }

    fn take_slice(&mut self, isa: Isa, frames: &[f32]) {
        let frames = &frames[..self.len()];
        if let Some(level) = isa.level() {
            return dispatch!(level, simd => self.take(simd, Slice { simd, frames }));
        }
        for (out, gain) in self.out.iter_mut().zip(self.gains) {
            for (frame, (out, sample)) in out.iter_mut().zip(frames).enumerate() {
                *out = sample.fma(gain.at(self.remaining, frame), *out);
            }
        }
    }
}

#[inline(always)]
fn add<S: Simd, const N: usize>(
    simd: S,
    frames: S::f32s,
    gains: [S::f32s; N],
    out: &mut [&mut [f32]; N],
    vector: usize,
) {
    for channel in 0..N {
        let out = &mut out[channel][vector * S::f32s::LEN..(vector + 1) * S::f32s::LEN];
        frames.mul_add(gains[channel], S::f32s::from_slice(simd, out)).store_slice(out);
    }
}

/// Adds the frames that follow the last whole vector. It is rare, so every loop shares one copy.
#[inline(never)]
pub(crate) fn add_tails<S: Simd, const N: usize>(
    simd: S,
    frames: S::f32s,
    gains: [S::f32s; N],
    out: &mut [&mut [f32]; N],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            for (out, gain) in out.iter_mut().zip(&gains) {
                let tail = out.chunks_exact_mut(S::f32s::LEN).into_remainder();
                let (fours, singles) = tail.as_chunks_mut::<4>();
                for (at, four) in (0..).step_by(4).zip(&mut *fours) {
                    let frames = f32x4::from_slice(simd, &frames.as_slice()[at..at + 4]);
                    let gain = f32x4::from_slice(simd, &gain.as_slice()[at..at + 4]);
                    *four = frames.mul_add(gain, *four).into();
                }
                // Single frames go through a vector too, so that they round the same way.
                for (at, single) in (4 * fours.len()..).zip(singles) {
                    *single = f32x4::splat(simd, frames[at]).mul_add(gain[at], *single)[0];
                }
            }
        },
    );
}

/// The gains of `N` ramps, a vector of frames at a time.
pub(super) struct RampGains<S: Simd, const N: usize> {
    simd: S,
    ramps: [Ramp; N],
    /// The frames still to go. Floats count whole numbers exactly.
    to_go: S::f32s,
}

impl<S: Simd, const N: usize> RampGains<S, N> {
    #[inline(always)]
    pub fn new(simd: S, ramps: [Ramp; N], remaining: u32) -> Self {
        let lane = S::f32s::from_fn(simd, |lane| lane as f32);
        Self { simd, ramps, to_go: S::f32s::splat(simd, remaining as f32) - lane }
    }

    #[inline(always)]
    pub fn next(&mut self) -> [S::f32s; N] {
        let mut gains = [self.to_go.max(0.0); N];
        for (gain, ramp) in gains.iter_mut().zip(self.ramps) {
            *gain = gain.mul_add(S::f32s::splat(self.simd, ramp.slope), ramp.target);
        }
        self.to_go -= S::f32s::LEN as f32;
        gains
    }
}

struct Slice<'a, S> {
    simd: S,
    frames: &'a [f32],
}

impl<S: Simd> Frames<S> for Slice<'_, S> {
    #[inline(always)]
    fn next(&mut self) -> S::f32s {
        let vector;
        (vector, self.frames) = self.frames.split_at(S::f32s::LEN);
        S::f32s::from_slice(self.simd, vector)
    }

    #[inline(always)]
    fn last(&mut self) -> S::f32s {
        let mut vector = S::f32s::splat(self.simd, 0.0);
        vector.as_mut_slice()[..self.frames.len()].copy_from_slice(self.frames);
        vector
    }
}

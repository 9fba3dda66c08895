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
    fn take<S: Simd, F: Frames<S>>(&mut self, simd: S, frames: F) {
        // With the width as a constant, the outputs are arrays of vectors and need no bounds checks.
        if const { S::f32s::LEN == 16 } {
            self.take_vectors::<S, F, 16>(simd, frames);
        } else if const { S::f32s::LEN == 8 } {
            self.take_vectors::<S, F, 8>(simd, frames);
        } else {
            self.take_vectors::<S, F, 4>(simd, frames);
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

impl<'a, const N: usize> Add<'a, N> {
    /// Takes out the first `M` outputs.
    #[inline(always)]
    pub fn first<const M: usize>(&mut self) -> Add<'a, M> {
        let gains = std::array::from_fn(|index| self.gains[index]);
        let out = std::array::from_fn(|index| std::mem::take(&mut self.out[index]));
        Add { gains, remaining: self.remaining, out }
    }

    #[inline(always)]
    fn take_vectors<S: Simd, F: Frames<S>, const LANES: usize>(&mut self, simd: S, mut frames: F) {
        let (len, vectors) = (self.len(), self.len() / LANES);
        let mut out: [&mut [[f32; LANES]]; N] = std::array::from_fn(|_| Default::default());
        let mut scaled = self.gains;
        for ((out, plane), gain) in out.iter_mut().zip(&mut self.out).zip(&mut scaled) {
            (*out, *gain) = (&mut plane.as_chunks_mut().0[..vectors], gain.scaled(F::UNIT));
        }
        let mut ramps = RampGains::new(simd, scaled, self.remaining);
        let mut done = vectors.min((self.remaining as usize).div_ceil(LANES));
        for vector in 0..done {
            let frames = frames.next();
            for (out, gain) in out.iter_mut().zip(ramps.next()) {
                add(simd, frames, gain, &mut out[vector]);
            }
        }
        let gains = ramps.next();
        while done + RUN <= vectors
            && let Some(run) = frames.run()
        {
            for (out, gain) in out.iter_mut().zip(gains) {
                for (out, frames) in out[done..][..RUN].iter_mut().zip(run) {
                    add(simd, frames, gain, out);
                }
            }
            done += RUN;
        }
        for vector in done..vectors {
            let frames = frames.next();
            for (out, gain) in out.iter_mut().zip(gains) {
                add(simd, frames, gain, &mut out[vector]);
            }
        }
        if len % LANES > 0 {
            add_tails(simd, frames.last(), gains, &mut self.out);
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, frames: S::f32s, gain: S::f32s, out: &mut [f32]) {
    frames.mul_add(gain, S::f32s::from_slice(simd, out)).store_slice(out);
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
    fn run(&mut self) -> Option<[S::f32s; RUN]> {
        let mut run = Self { frames: &self.frames[..RUN * S::f32s::LEN], ..*self };
        self.frames = &self.frames[RUN * S::f32s::LEN..];
        Some([run.next(), run.next(), run.next(), run.next()])
    }

    #[inline(always)]
    fn last(&mut self) -> S::f32s {
        let mut vector = S::f32s::splat(self.simd, 0.0);
        vector.as_mut_slice()[..self.frames.len()].copy_from_slice(self.frames);
        vector
    }
}

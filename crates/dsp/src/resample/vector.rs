//! The choice of a loop for each read, and the loops of the short resamplers.
//!
//! Choices are made outside `vectorize`, so that each loop is a small function of its own.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::cursor::{Cursor, FRAC_UNIT};
use super::gather::{Blocks, Gather, Rows, Sample, Shuffle};
use super::{FRAC_BITS, Input, ONE, Read, Resampler, reach, scalar, sinc};
use crate::mix::sink::{Add, Frames, Overwrite, RUN, Sink};
use crate::{BLOCK, Isa, Prefetch};

// These two are not generic, so that the loops are compiled here and not again by each caller.
pub(super) fn overwrite(isa: Isa, read: &Read, sink: &mut Overwrite) {
    choose(isa, read, sink);
}

pub(super) fn add(isa: Isa, read: &Read, sink: &mut Add<2>) {
    choose(isa, read, sink);
}

/// Runs the widest instruction set with the cheapest gather that fits the step.
#[inline(always)]
fn choose(isa: Isa, read: &Read, sink: &mut impl Sink) {
    let Some(level) = isa.level() else { return reference(isa, read, sink) };
    let taps = match read.resampler {
        Resampler::Nearest => 1,
        Resampler::Linear => 2,
        Resampler::Cubic => 4,
        Resampler::Sinc => ((read.step >> FRAC_BITS) as usize + 1).min(4),
    };
    macro_rules! attempt {
        ($simd:expr, $gather:expr, $($input:ident)|+) => {$(
            if let (Some(simd), Input::$input(samples)) = ($simd, read.input)
                && fits(simd, $gather, samples, read.step, taps)
            {
                return run(isa, simd, $gather, samples, read, sink);
            }
        )+};
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use super::gather::avx512::Window;
        attempt!(level.as_avx512(), Window::<32>, I16 | F32);
        attempt!(level.as_avx512(), Window::<64>, I16 | F32);
        attempt!(level.as_avx2(), Blocks, I16);
        attempt!(level.as_avx2(), Rows, I16 | F32);
        attempt!(level.as_sse2(), Rows, I16 | F32);
    }
    #[cfg(target_arch = "aarch64")]
    {
        attempt!(level.as_neon(), Blocks, I16);
        attempt!(level.as_neon(), Rows, I16 | F32);
    }
    #[cfg(target_arch = "wasm32")]
    {
        if cfg!(target_feature = "simd128") {
            attempt!(crate::isa::as_wasm(level), Blocks, I16);
        }
        attempt!(crate::isa::as_wasm(level), Rows, I16 | F32);
    }
    reference(isa, read, sink);
}

#[inline(never)]
fn reference(isa: Isa, read: &Read, sink: &mut impl Sink) {
    let frames = &mut [0.0; BLOCK][..sink.len()];
    scalar::resample(read, frames);
    sink.take_slice(isa, frames);
}

#[inline(always)]
fn fits<S: Simd, T, G: Gather<S, T>>(_: S, _: G, _: &[T], step: u64, taps: usize) -> bool {
    G::fits(step, taps)
}

#[inline(always)]
fn run<S: Shuffle, T: Sample, G: Gather<S, T>>(
    isa: Isa,
    simd: S,
    _: G,
    samples: &[T],
    read: &Read,
    sink: &mut impl Sink,
) {
    match read.resampler {
        _ if read.is_copy() => copy(simd, samples, read, sink),
        Resampler::Nearest => fit::<S, T, G, 1>(simd, samples, read, sink),
        Resampler::Linear => fit::<S, T, G, 2>(simd, samples, read, sink),
        Resampler::Cubic => fit::<S, T, G, 4>(simd, samples, read, sink),
        Resampler::Sinc => sinc::resample::<S, T, G>(isa, simd, samples, read, sink),
    }
}

#[inline(never)]
fn copy<S: Shuffle, T: Sample>(simd: S, samples: &[T], read: &Read, sink: &mut impl Sink) {
    simd.vectorize(
        #[inline(always)]
        move || sink.take(simd, Unchanged::new(simd, samples, read)),
    );
}

#[inline(never)]
fn fit<S: Simd, T: Sample, G: Gather<S, T>, const TAPS: usize>(
    simd: S,
    samples: &[T],
    read: &Read,
    sink: &mut impl Sink,
) {
    simd.vectorize(
        #[inline(always)]
        move || sink.take(simd, Curve::<S, T, G, TAPS>::new(simd, samples, read)),
    );
}

/// The samples as they are.
#[derive(Clone, Copy)]
pub(super) struct Unchanged<'a, S, T> {
    pub simd: S,
    pub samples: &'a [T],
    pub prefetch: Prefetch,
}

impl<'a, S, T> Unchanged<'a, S, T> {
    #[inline(always)]
    pub fn new(simd: S, samples: &'a [T], read: &Read) -> Self {
        let samples = &samples[reach(read.resampler, ONE).before..];
        Self { simd, samples, prefetch: read.prefetch }
    }
}

impl<S: Shuffle, T: Sample> Frames<S> for Unchanged<'_, S, T> {
    const UNIT: f32 = T::UNIT;

    #[inline(always)]
    fn next(&mut self) -> S::f32s {
        let frames = T::load(self.simd, self.samples);
        self.samples = &self.samples[S::f32s::LEN..];
        self.prefetch.advance(S::f32s::LEN);
        frames
    }

    #[inline(always)]
    fn run(&mut self) -> Option<[S::f32s; RUN]> {
        // A narrow vector is loaded with the next, for which the reach has slack.
        let mut run = Self { samples: &self.samples[..(RUN + 1) * S::f32s::LEN], ..*self };
        let vectors = [run.next(), run.next(), run.next(), run.next()];
        (self.samples, self.prefetch) = (&self.samples[RUN * S::f32s::LEN..], run.prefetch);
        Some(vectors)
    }
}

/// The polynomial through `TAPS` samples.
#[derive(Clone, Copy)]
pub(super) struct Curve<'a, S: Simd, T, G, const TAPS: usize> {
    simd: S,
    samples: &'a [T],
    cursor: Cursor<S>,
    gather: PhantomData<G>,
}

impl<'a, S: Simd, T, G: Gather<S, T>, const TAPS: usize> Curve<'a, S, T, G, TAPS> {
    #[inline(always)]
    pub fn new(simd: S, samples: &'a [T], read: &Read) -> Self {
        let cursor = Cursor::new(simd, read.frac, read, G::INDEXING);
        Self { simd, samples, cursor, gather: PhantomData }
    }
}

impl<S: Simd, T: Sample, G: Gather<S, T>, const TAPS: usize> Frames<S>
    for Curve<'_, S, T, G, TAPS>
{
    const UNIT: f32 = T::UNIT;

    #[inline(always)]
    fn next(&mut self) -> S::f32s {
        let Self { simd, samples, cursor, .. } = *self;
        self.cursor.advance();
        let t = cursor.offset();
        let frac = t.mul_add(FRAC_UNIT, 0.5);
        match TAPS {
            1 => G::taps(simd, samples, &cursor)[0],
            2 => {
                let [first, rise] = G::line(simd, samples, &cursor);
                rise.mul_add(frac, first)
            }
            _ => {
                let [b, first, second, third] = G::differences(simd, samples, &cursor);
                let sum = third.mul_add(t.mul_add(FRAC_UNIT / 3.0, 0.5), second);
                let sum = sum.mul_add(t.mul_add(FRAC_UNIT / 2.0, -0.25), first);
                sum.mul_add(frac, b)
            }
        }
    }
}

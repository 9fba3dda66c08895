//! Several voices in one pass over the bus.
//!
//! A cheap voice spends most of its time storing to the bus, and a group stores once for all its
//! voices. They are still added one after another, so the bits are those of
//! [`resample_mix`](super::resample_mix).

use fearless_simd::prelude::*;

use super::gather::{Blocks, Gather, Shuffle};
use super::vector::{Curve, Unchanged};
use super::{Input, Read, Resampler};
use crate::Isa;
use crate::mix::sink::{Frames, add_tails};

/// The voices in a group.
pub const GROUP: usize = 4;

/// A voice whose gains stand still.
#[derive(Clone, Copy, Debug)]
pub struct SteadyVoice<'a> {
    /// What it plays.
    pub read: Read<'a>,
    /// Its gain on each output: 0, or at least 1e-30 in size.
    pub gains: [f32; 2],
}

/// Adds `voices` to two outputs of one length.
///
/// It does nothing, and returns false, unless the voices suit one loop: 16-bit sounds that are all
/// copied, all linear or all cubic, at no great step.
pub fn resample_mix_group(isa: Isa, voices: &[SteadyVoice; GROUP], out: [&mut [f32]; 2]) -> bool {
    let mut samples: [&[i16]; GROUP] = Default::default();
    for (samples, voice) in samples.iter_mut().zip(voices) {
        let Input::I16(input) = voice.read.input else { return false };
        *samples = input;
    }
    let Some(level) = isa.level() else { return false };
    let mut group = Group { voices, samples, out };
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        if let Some(simd) = level.as_avx512() {
            return group.mix::<_, super::gather::avx512::Window<32>>(simd);
        }
        if let Some(simd) = level.as_avx2() {
            return group.mix::<_, Blocks>(simd);
        }
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(simd) = level.as_neon() {
        return group.mix::<_, Blocks>(simd);
    }
    #[cfg(target_arch = "wasm32")]
    if let Some(simd) = crate::isa::as_wasm(level).filter(|_| cfg!(target_feature = "simd128")) {
        return group.mix::<_, Blocks>(simd);
    }
    false
}

struct Group<'a> {
    voices: &'a [SteadyVoice<'a>; GROUP],
    samples: [&'a [i16]; GROUP],
    out: [&'a mut [f32]; 2],
}

impl<'a> Group<'a> {
    #[inline(always)]
    fn mix<S: Shuffle, G: Gather<S, i16>>(&mut self, simd: S) -> bool {
        let reads = || self.voices.iter().map(|voice| &voice.read);
        let all = |resampler, taps| {
            reads().all(|it| it.resampler == resampler && !it.is_copy() && G::fits(it.step, taps))
        };
        if reads().all(Read::is_copy) {
            self.passes::<S, _, GROUP>(
                simd,
                #[inline(always)]
                |samples, read| Unchanged::new(simd, samples, read),
            );
        } else if all(Resampler::Linear, 2) {
            self.curves::<S, G, 2>(simd);
        } else if all(Resampler::Cubic, 4) {
            self.curves::<S, G, 4>(simd);
        } else {
            return false;
        }
        true
    }

    /// The registers hold only two curves at once.
    #[inline(always)]
    fn curves<S: Simd, G: Gather<S, i16>, const TAPS: usize>(&mut self, simd: S) {
        self.passes::<S, _, 2>(
            simd,
            #[inline(always)]
            |samples, read| Curve::<S, i16, G, TAPS>::new(simd, samples, read),
        );
    }

    /// Adds the voices `N` at a time.
    #[inline(never)]
    fn passes<S: Simd, F: Frames<S> + Copy, const N: usize>(
        &mut self,
        simd: S,
        start: impl Fn(&'a [i16], &Read) -> F,
    ) {
        simd.vectorize(
            #[inline(always)]
            move || {
                for first in (0..GROUP).step_by(N) {
                    self.pass::<S, F, N>(simd, first, &start);
                }
            },
        );
    }

    #[inline(always)]
    fn pass<S: Simd, F: Frames<S> + Copy, const N: usize>(
        &mut self,
        simd: S,
        first: usize,
        start: &impl Fn(&'a [i16], &Read) -> F,
    ) {
        let (samples, voices) = (&self.samples[first..][..N], &self.voices[first..][..N]);
        let mut sources = [start(samples[0], &voices[0].read); N];
        let mut gains = [[S::f32s::splat(simd, 0.0); 2]; N];
        for voice in 0..N {
            sources[voice] = start(samples[voice], &voices[voice].read);
            for (gain, value) in gains[voice].iter_mut().zip(voices[voice].gains) {
                *gain = S::f32s::splat(simd, value * F::UNIT);
            }
        }
        let (len, lanes) = (self.out[0].len(), S::f32s::LEN);
        let [left, right] = &mut self.out;
        for (left, right) in left.chunks_exact_mut(lanes).zip(right.chunks_exact_mut(lanes)) {
            let mut sums = [S::f32s::from_slice(simd, left), S::f32s::from_slice(simd, right)];
            for voice in 0..N {
                let frames = sources[voice].next();
                for (sum, gain) in sums.iter_mut().zip(gains[voice]) {
                    *sum = frames.mul_add(gain, *sum);
                }
            }
            sums[0].store_slice(left);
            sums[1].store_slice(right);
        }
        if len % lanes > 0 {
            for voice in 0..N {
                add_tails(simd, sources[voice].next(), gains[voice], &mut self.out);
            }
        }
    }
}

//! Turning runs of four frames into lanes, and back: those of sixteen signals, or eight of one.

use fearless_simd::{f32x4, f32x8, f32x16, prelude::*};

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use crate::resample::Shuffle;

/// One vector for each of four frames, with a signal in each lane.
#[inline(always)]
pub(crate) fn load_frames<S: Simd>(simd: S, signals: [&[f32; 4]; 16]) -> [f32x16<S>; 4] {
    let mut rows = [f32x16::splat(simd, 0.0); 4];
    for (index, row) in rows.iter_mut().enumerate() {
        let low = f32x4::load_array_ref(simd, signals[index])
            .combine(f32x4::load_array_ref(simd, signals[index + 4]));
        let high = f32x4::load_array_ref(simd, signals[index + 8])
            .combine(f32x4::load_array_ref(simd, signals[index + 12]));
        *row = low.combine(high);
    }
    transpose_blocks(simd, rows)
}

/// The reverse of [`load_frames`].
#[inline(always)]
pub(crate) fn signals_of<S: Simd>(frames: [f32x16<S>; 4]) -> [f32x4<S>; 16] {
    let simd = frames[0].simd;
    let mut signals = [f32x4::splat(simd, 0.0); 16];
    for (index, row) in transpose_blocks(simd, frames).into_iter().enumerate() {
        let (low, high) = simd.split_f32x16(row);
        (signals[index], signals[index + 4]) = simd.split_f32x8(low);
        (signals[index + 8], signals[index + 12]) = simd.split_f32x8(high);
    }
    signals
}

/// One vector for each of the four frames of a segment, with a segment of `samples` in each lane.
#[inline(always)]
pub(crate) fn load_segments<S: Simd>(simd: S, samples: &[f32; 32]) -> [f32x8<S>; 4] {
    let (segments, mut rows) = (samples.as_chunks().0, [f32x8::splat(simd, 0.0); 4]);
    for (index, row) in rows.iter_mut().enumerate() {
        *row = f32x4::load_array_ref(simd, &segments[index])
            .combine(f32x4::load_array_ref(simd, &segments[index + 4]));
    }
    transpose_blocks(simd, rows)
}

/// The reverse of [`load_segments`].
#[inline(always)]
pub(crate) fn store_segments<S: Simd>(frames: [f32x8<S>; 4], samples: &mut [f32; 32]) {
    let (simd, segments) = (frames[0].simd, samples.as_chunks_mut().0);
    for (index, row) in transpose_blocks(simd, frames).into_iter().enumerate() {
        let (low, high) = simd.split_f32x8(row);
        low.store_array(&mut segments[index]);
        high.store_array(&mut segments[index + 4]);
    }
}

/// Transposes each square of four rows by four lanes.
#[inline(always)]
fn transpose_blocks<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    [a, b, c, d]: [V; 4],
) -> [V; 4] {
    let ([even_low, odd_low], [even_high, odd_high]) =
        (unzip_blocks(simd, a, b), unzip_blocks(simd, c, d));
    let ([a, c], [b, d]) =
        (unzip_blocks(simd, even_low, even_high), unzip_blocks(simd, odd_low, odd_high));
    [a, b, c, d]
}

/// In each block of four lanes, the even lanes of `a` then of `b`; and the odd lanes likewise.
#[inline(always)]
fn unzip_blocks<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, a: V, b: V) -> [V; 2] {
    let (a, b, mut even, mut odd) = (a.as_slice(), b.as_slice(), [0.0; 16], [0.0; 16]);
    // The level is a constant here, so only one of these is compiled.
    'unzip: {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(wide) = simd.level().as_avx512().filter(|_| V::LEN == 16) {
            break 'unzip unzip_with(wide, [a, b], [&mut even, &mut odd]);
        } else if let Some(wide) = simd.level().as_avx2() {
            break 'unzip unzip_with(wide, [a, b], [&mut even, &mut odd]);
        }
        for at in (0..V::LEN / 4).map(|block| 4 * block) {
            let block = f32x4::from_slice(simd, &a[at..at + 4]);
            let (evens, odds) = block.deinterleave(f32x4::from_slice(simd, &b[at..at + 4]));
            evens.store_slice(&mut even[at..at + 4]);
            odds.store_slice(&mut odd[at..at + 4]);
        }
        break 'unzip;
    }
    [V::from_slice(simd, &even[..V::LEN]), V::from_slice(simd, &odd[..V::LEN])]
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
fn unzip_with<S: Shuffle>(simd: S, [a, b]: [&[f32]; 2], [even, odd]: [&mut [f32; 16]; 2]) {
    let lanes = S::f32s::LEN;
    for at in (0..a.len() / lanes).map(|vector| vector * lanes) {
        let a = S::f32s::from_slice(simd, &a[at..at + lanes]);
        let [evens, odds] = simd.unzip_blocks(a, S::f32s::from_slice(simd, &b[at..at + lanes]));
        evens.store_slice(&mut even[at..at + lanes]);
        odds.store_slice(&mut odd[at..at + lanes]);
    }
}

//! A fast Fourier transform of real signals.
//!
//! Libraries choose their algorithm by the processor, and so differ in rounding. This one has the
//! same bits everywhere, and can be run a pass at a time.
//!
//! It takes 2N samples to N bins, of which bin `b` is at `b + ½` cycles. So no bin is at 0 Hz or
//! half the rate to need a rule of its own, and a product of spectra is still a convolution.
//! That costs one complex transform of N points, whose output is in *folded* order: the even bins
//! rising, then the conjugates of the odd bins falling.

mod complex;

use std::f32::consts::FRAC_1_SQRT_2;
use std::f64::consts::TAU;

use fearless_simd::{f32x8, prelude::*};

use crate::Isa;
use crate::biquad::level;
use crate::effect::{OutOfMemory, try_boxed};
use crate::isa::dispatch;
pub(crate) use complex::{Complex, Row, WIDTH};

/// The tables for one size.
///
/// Forward is [`pack`](Self::pack), then [`transform`](Self::transform). The inverse is `transform`
/// of the conjugate spectrum, then [`unpack`](Self::unpack), and multiplies by N.
#[derive(Debug)]
pub(crate) struct Fft {
    /// Lowers each sample's frequency by half a bin.
    half_bin: Box<[Row]>,
    /// The twiddle factors of the transform down the columns.
    column_twiddles: Box<[[f32; 2]]>,
    /// Those between it and the transform along the rows.
    row_twiddles: Box<[Row]>,
}

impl Fft {
    /// `bins` is a power of two, and at least 64.
    pub fn new(bins: usize) -> Result<Self, OutOfMemory> {
        let root = |step: usize, of: usize| {
            let (sin, cos) = libm::sincos(-TAU * step as f64 / of as f64);
            [cos as f32, sin as f32]
        };
        let row = |roots: [[f32; 2]; WIDTH]| {
            Ok(Row { re: roots.map(|[re, _]| re), im: roots.map(|[_, im]| im) })
        };
        let (rows, lanes) = (bins / WIDTH, std::array::from_fn(|lane| lane));
        Ok(Self {
            half_bin: try_boxed(rows, |at| {
                row(lanes.map(|lane| root(at * WIDTH + lane, 4 * bins)))
            })?,
            column_twiddles: try_boxed(rows, |at| Ok(root(at, rows)))?,
            row_twiddles: try_boxed(rows, |at| row(lanes.map(|lane| root(at * lane, bins))))?,
        })
    }

    /// The length of a spectrum.
    pub fn rows(&self) -> usize {
        self.half_bin.len()
    }

    /// How many passes make a transform. They cost about the same.
    pub fn passes(&self) -> usize {
        self.rows().ilog2().div_ceil(2) as usize + 1
    }

    /// Readies the two halves of a signal for the transform.
    pub fn pack(&self, isa: Isa, [first, second]: [&[f32]; 2], work: &mut [Row]) {
        let halves = first.as_chunks().0.iter().zip(second.as_chunks().0);
        dispatch!(level(isa), simd => {
            for ((row, turn), (&re, &im)) in work.iter_mut().zip(&self.half_bin).zip(halves) {
                *row = (Row { re, im }.load(simd).conjugate() * turn.load(simd)).to_row();
            }
        });
    }

    /// Leaves the first half of the signal in the real parts, and the second in the imaginary.
    pub fn unpack(&self, isa: Isa, rows: &mut [Row]) {
        dispatch!(level(isa), simd => {
            for (row, turn) in rows.iter_mut().zip(&self.half_bin) {
                *row = (row.load(simd) * turn.load(simd)).to_row();
            }
        });
    }

    /// Transforms `work`, which it spoils, into `output`.
    pub fn transform(&self, isa: Isa, work: &mut [Row], output: &mut [Row]) {
        (0..self.passes()).for_each(|pass| self.pass(isa, pass, work, output));
    }

    /// One pass of [`transform`](Self::transform). Only the last touches `output`.
    pub fn pass(&self, isa: Isa, pass: usize, work: &mut [Row], output: &mut [Row]) {
        dispatch!(level(isa), simd => match self.rows() >> (2 * pass) {
            0 | 1 => self.along_rows(simd, work, output),
            2 => radix_2(simd, work),
            span => self.radix_4(simd, span, work),
        });
    }

    /// Two stages of decimation in frequency down the columns, in place.
    #[inline(always)]
    fn radix_4<S: Simd>(&self, simd: S, span: usize, work: &mut [Row]) {
        let stride = self.rows() / span;
        for block in work.chunks_exact_mut(span) {
            let (low, high) = block.split_at_mut(span / 2);
            let ((a, b), (c, d)) = (low.split_at_mut(span / 4), high.split_at_mut(span / 4));
            for (index, (((a, b), c), d)) in a.iter_mut().zip(b).zip(c).zip(d).enumerate() {
                let mut bins = dft_4([a.load(simd), b.load(simd), c.load(simd), d.load(simd)]);
                if index > 0 {
                    for (power, bin) in bins.iter_mut().enumerate().skip(1) {
                        *bin = *bin
                            * Complex::splat(simd, self.column_twiddles[power * index * stride]);
                    }
                }
                // With the middle two swapped, the rows end up in bit-reversed order.
                (*a, *c) = (bins[0].to_row(), bins[1].to_row());
                (*b, *d) = (bins[2].to_row(), bins[3].to_row());
            }
        }
    }

    /// Transposes eight rows at a time, so that this too goes down the columns.
    #[inline(always)]
    fn along_rows<S: Simd>(&self, simd: S, work: &[Row], output: &mut [Row]) {
        let (groups, unused_bits) = (self.rows() / WIDTH, u32::BITS - self.rows().ilog2());
        for (group, twiddles) in self.row_twiddles.as_chunks::<WIDTH>().0.iter().enumerate() {
            let (mut re, mut im) =
                ([f32x8::splat(simd, 0.0); WIDTH], [f32x8::splat(simd, 0.0); WIDTH]);
            for (index, twiddle) in twiddles.iter().enumerate() {
                let from = ((group * WIDTH + index) as u32).reverse_bits() >> unused_bits;
                let row = work[from as usize].load(simd) * twiddle.load(simd);
                (re[index], im[index]) = (row.re, row.im);
            }
            transpose(&mut re);
            transpose(&mut im);
            let mut halves = [[Complex::splat(simd, [0.0; 2]); 4]; 2];
            for index in 0..WIDTH {
                halves[index % 2][index / 2] = Complex { re: re[index], im: im[index] };
            }
            let (even, mut odd) = (dft_4(halves[0]), dft_4(halves[1]));
            let eighth_turn = Complex::splat(simd, [FRAC_1_SQRT_2, -FRAC_1_SQRT_2]);
            odd[1] = odd[1] * eighth_turn;
            odd[2] = odd[2].times_minus_i();
            odd[3] = odd[3].times_minus_i() * eighth_turn;
            for index in 0..4 {
                output[group + index * groups] = (even[index] + odd[index]).to_row();
                output[group + (index + 4) * groups] = (even[index] - odd[index]).to_row();
            }
        }
    }
}

/// Puts a spectrum in order of frequency.
#[inline(always)]
pub(crate) fn unfold<S: Simd>(simd: S, folded: &[Row], ordered: &mut [Row]) {
    let ends = folded.iter().zip(folded.iter().rev());
    for (pair, (even, odd)) in ordered.as_chunks_mut().0.iter_mut().zip(ends) {
        let (low, high) = even.load(simd).interleave(odd.load(simd).reverse().conjugate());
        *pair = [low.to_row(), high.to_row()];
    }
}

/// Undoes [`unfold`] and takes the conjugate, which is what the inverse transform starts from.
#[inline(always)]
pub(crate) fn fold_conjugate<S: Simd>(simd: S, ordered: &[Row], folded: &mut [Row]) {
    for (index, [low, high]) in ordered.as_chunks().0.iter().enumerate() {
        let (even, odd) = low.load(simd).deinterleave(high.load(simd));
        folded[index] = even.conjugate().to_row();
        folded[ordered.len() - 1 - index] = odd.reverse().to_row();
    }
}

#[inline(always)]
fn radix_2<S: Simd>(simd: S, work: &mut [Row]) {
    for pair in work.as_chunks_mut::<2>().0 {
        let (a, b) = (pair[0].load(simd), pair[1].load(simd));
        *pair = [(a + b).to_row(), (a - b).to_row()];
    }
}

#[inline(always)]
fn dft_4<S: Simd>([a, b, c, d]: [Complex<S>; 4]) -> [Complex<S>; 4] {
    let (sums, differences) = ([a + c, b + d], [a - c, (b - d).times_minus_i()]);
    let [(e, f), (g, h)] = [(sums[0], sums[1]), (differences[0], differences[1])];
    [e + f, g + h, e - f, g - h]
}

#[inline(always)]
fn transpose<S: Simd>(rows: &mut [f32x8<S>; WIDTH]) {
    for _ in 0..3 {
        let before = *rows;
        for row in 0..WIDTH / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + WIDTH / 2]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_agrees_with_the_definition_and_comes_back() {
        for bins in [64, 128, 256, 512] {
            let (fft, isa) = (Fft::new(bins).unwrap(), Isa::best());
            let signal: Vec<f32> =
                (0..2 * bins).map(|n| (n * n % 61) as f32 / 30.0 - 1.0).collect();
            let [mut work, mut folded, mut ordered] =
                [(); 3].map(|()| vec![Row::default(); fft.rows()]);
            fft.pack(isa, [&signal[..bins], &signal[bins..]], &mut work);
            fft.transform(isa, &mut work, &mut folded);
            dispatch!(level(isa), simd => unfold(simd, &folded, &mut ordered));
            for bin in 0..bins {
                let row = ordered[bin / WIDTH];
                let mut error = [row.re, row.im].map(|part| f64::from(part[bin % WIDTH]));
                for (n, &sample) in signal.iter().enumerate() {
                    let angle = -TAU * (bin as f64 + 0.5) * n as f64 / signal.len() as f64;
                    error[0] -= f64::from(sample) * angle.cos();
                    error[1] -= f64::from(sample) * angle.sin();
                }
                assert!(error[0].hypot(error[1]) < 1e-4, "bin {bin} of {bins}: {error:?}");
            }
            dispatch!(level(isa), simd => fold_conjugate(simd, &ordered, &mut work));
            fft.transform(isa, &mut work, &mut folded);
            fft.unpack(isa, &mut folded);
            let back =
                folded.iter().flat_map(|row| row.re).chain(folded.iter().flat_map(|row| row.im));
            assert!(back.zip(&signal).all(|(back, was)| (back / bins as f32 - was).abs() < 1e-5));
        }
    }
}

//! The windowed sinc, cut into one polynomial for each sample of its length (a Farrow filter).
//! The compiler works the table out, so it is the same on every platform.

use std::f64::consts::PI;

/// The taps on each side of the centre.
pub(super) const HALF: usize = 12;

/// The frequency that is 6 dB down, as a part of the lower of the two rates.
const CUTOFF: f64 = 0.46;

/// The Kaiser window's shape, which puts the stop band 75 dB down from 0.56 of the rate.
const BETA: f64 = 7.4;

/// At `k + 0.5 + t` samples from its centre the kernel is the sum of `PIECES[k][d] * t^d`.
pub(super) const PIECES: [[f32; 5]; HALF] = pieces();

/// The same for steps above 1. Stretching folds the error of the fit onto even the lowest tones,
/// so it takes one more term to be as clean.
pub(super) const STRETCHED_PIECES: [[f32; 6]; HALF] = pieces();

const fn pieces<const TERMS: usize>() -> [[f32; TERMS]; HALF] {
    let mut pieces = [[0.0; TERMS]; HALF];
    let mut k = 0;
    while k < HALF {
        pieces[k] = piece(k);
        k += 1;
    }
    pieces
}

/// The polynomial that meets piece `k` at the Chebyshev nodes, by the Björck–Pereyra method.
const fn piece<const TERMS: usize>(k: usize) -> [f32; TERMS] {
    let (mut nodes, mut terms, mut i) = ([0.0; TERMS], [0.0; TERMS], 0);
    while i < TERMS {
        nodes[i] = sin(PI * (0.5 + (i as f64 + 0.5) / TERMS as f64)) / 2.0;
        terms[i] = tap(k, nodes[i]);
        let mut j = 0;
        while j < i {
            terms[i] = (terms[i] - terms[j]) / (nodes[i] - nodes[j]);
            j += 1;
        }
        i += 1;
    }
    // That is Newton's form. Multiply it out, from the innermost bracket.
    let mut piece = [0.0; TERMS];
    while i > 0 {
        i -= 1;
        let mut d = i;
        while d < TERMS {
            if d + 1 < TERMS {
                terms[d] -= nodes[i] * terms[d + 1];
            }
            piece[d] = terms[d] as f32;
            d += 1;
        }
    }
    piece
}

/// The kernel at `k + 0.5 + t`, scaled so that the taps sum to 1 at every `t`.
const fn tap(k: usize, t: f64) -> f64 {
    let (mut sum, mut other) = (0.0, 0);
    while other < HALF {
        sum += windowed_sinc(other as f64 + 0.5 + t) + windowed_sinc(other as f64 + 0.5 - t);
        other += 1;
    }
    windowed_sinc(k as f64 + 0.5 + t) / sum
}

const fn windowed_sinc(x: f64) -> f64 {
    let edge = x / HALF as f64;
    // The series of the Bessel function I0, which needs only the square of its argument.
    let quarter_square = BETA * BETA * (1.0 - edge * edge) / 4.0;
    let (mut window, mut term, mut n) = (1.0, 1.0, 1.0);
    while n < 24.0 {
        term *= quarter_square / (n * n);
        window += term;
        n += 1.0;
    }
    window * sin(2.0 * PI * CUTOFF * x) / x
}

/// The sine of a positive angle, by its series: no library's sine is `const`.
const fn sin(angle: f64) -> f64 {
    let x = (angle + PI) % (2.0 * PI) - PI;
    let (mut sum, mut term, mut n) = (x, x, 2.0);
    while n < 30.0 {
        term *= -x * x / (n * (n + 1.0));
        sum += term;
        n += 2.0;
    }
    sum
}

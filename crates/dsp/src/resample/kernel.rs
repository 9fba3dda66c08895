//! The windowed sinc, as two long filters and three short polynomials (a Farrow filter).
//! The compiler works the tables out, so they are the same on every platform.
//!
//! The kernel is a sum of narrow pulses, half a sample apart. Their heights are a windowed sinc,
//! so each gap between samples gets two: the long filters give their mean and their tilt. A pulse
//! reaches only into the next gap, so a gap's polynomial is made from three means and three tilts.

use std::f64::consts::PI;

/// The taps on each side of the centre.
pub(super) const HALF: usize = 12;

/// The same for the long filters. The pulses reach over the last tap.
pub(super) const LONG: usize = HALF - 1;

/// The frequency that is 6 dB down, as a part of the lower of the two rates.
const CUTOFF: f64 = 0.46;

/// The Kaiser window's shape, which puts the stop band 75 dB down from 0.57 of the rate.
const BETA: f64 = 7.0;

/// A pulse is a Kaiser window too: this is its shape, and how far it reaches on each side.
const PULSE_BETA: f64 = 11.0;
const PULSE_REACH: f64 = 1.25;

/// For the two samples `k + 0.5` from the middle of a gap, the weight of their sum in its mean,
/// and of the earlier less the later in its tilt.
pub(super) const FILTERS: [[f32; 2]; LONG] = filters();

/// How one power of the distance from the middle of a gap is weighted.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// By the gap's own mean if the power is even, and by its tilt if odd.
    pub own: f32,
    /// By the mean of the gap before. That of the gap after is negated if the power is odd.
    pub mean: f32,
    /// By the tilt of the gap before. That of the gap after is negated if the power is even.
    pub tilt: f32,
}

/// The polynomial, from its constant term up.
pub(super) const TERMS: [Term; 5] = terms();

/// The same for steps above 1. Stretching folds the error of the fit onto even the lowest tones,
/// so it takes one more term to be as clean.
pub(super) const STRETCHED_TERMS: [Term; 6] = terms();

const fn filters() -> [[f32; 2]; LONG] {
    let (mut heights, mut sum, mut k) = ([[0.0; 2]; LONG], 0.0, 0);
    while k < LONG {
        heights[k] = [height(k as f64 + 0.25), height(k as f64 + 0.75)];
        sum += 2.0 * (heights[k][0] + heights[k][1]);
        k += 1;
    }
    let mut filters = [[0.0; 2]; LONG];
    while k > 0 {
        k -= 1;
        let [near, far] = heights[k];
        filters[k] = [((far + near) / sum) as f32, ((far - near) / sum) as f32];
    }
    filters
}

/// The windowed sinc at `x`, with its high frequencies raised by as much as the pulse lowers them.
const fn height(x: f64) -> f64 {
    let (mut sum, mut band) = (0.0, 0);
    while band < BANDS.len() {
        let (speed, gain) = BANDS[band];
        sum += cos(speed * x) / gain;
        band += 1;
    }
    sum * kaiser(x / LONG as f64, BETA)
}

/// Even steps across the pass band: the radians a sample, and the pulse's gain there.
const BANDS: [(f64, f64); 64] = {
    let (mut bands, mut band) = ([(0.0, 0.0); 64], 0);
    while band < bands.len() {
        let speed = 2.0 * PI * CUTOFF * (band as f64 + 0.5) / bands.len() as f64;
        let (mut gain, mut at) = (0.0, 0.125);
        while at < PULSE_REACH {
            gain += kaiser(at / PULSE_REACH, PULSE_BETA) * cos(speed * at);
            at += 0.25;
        }
        bands[band] = (speed, gain);
        band += 1;
    }
    bands
};

const fn terms<const N: usize>() -> [Term; N] {
    let own = [fit::<N>(0.0, 1.0), fit::<N>(0.0, -1.0)];
    let (mean, tilt) = (fit::<N>(1.0, 1.0), fit::<N>(1.0, -1.0));
    let (mut terms, mut d) = ([Term { own: 0.0, mean: 0.0, tilt: 0.0 }; N], 0);
    while d < N {
        terms[d] = Term { own: own[d % 2][d], mean: mean[d], tilt: tilt[d] };
        d += 1;
    }
    terms
}

/// The polynomial that meets a gap's later pulse plus `sign` times its earlier one, `gaps` further
/// on, at the Chebyshev nodes. It uses the Björck–Pereyra method.
const fn fit<const N: usize>(gaps: f64, sign: f64) -> [f32; N] {
    let (mut nodes, mut terms, mut i) = ([0.0; N], [0.0; N], 0);
    while i < N {
        nodes[i] = cos(PI * (i as f64 + 0.5) / N as f64) / 2.0;
        terms[i] = pulse(gaps + nodes[i] - 0.25) + sign * pulse(gaps + nodes[i] + 0.25);
        let mut j = 0;
        while j < i {
            terms[i] = (terms[i] - terms[j]) / (nodes[i] - nodes[j]);
            j += 1;
        }
        i += 1;
    }
    // That is Newton's form. Multiply it out, from the innermost bracket.
    let mut piece = [0.0; N];
    while i > 0 {
        i -= 1;
        let mut d = i;
        while d < N {
            if d + 1 < N {
                terms[d] -= nodes[i] * terms[d + 1];
            }
            piece[d] = terms[d] as f32;
            d += 1;
        }
    }
    piece
}

/// The pulse at `x`, scaled so that a row of them sums to 1 everywhere.
const fn pulse(x: f64) -> f64 {
    let (mut sum, mut other) = (0.0, x % 0.5 - 2.0);
    while other < PULSE_REACH {
        sum += kaiser(other / PULSE_REACH, PULSE_BETA);
        other += 0.5;
    }
    kaiser(x / PULSE_REACH, PULSE_BETA) / sum
}

/// The window that ends at -1 and 1.
const fn kaiser(x: f64, beta: f64) -> f64 {
    if x.abs() >= 1.0 {
        return 0.0;
    }
    // The series of the Bessel function I0, which needs only the square of its argument.
    let quarter_square = beta * beta * (1.0 - x * x) / 4.0;
    let (mut window, mut term, mut n) = (1.0, 1.0, 1.0);
    while n < 24.0 {
        term *= quarter_square / (n * n);
        window += term;
        n += 1.0;
    }
    window
}

/// The cosine of a positive angle, by its series: no library's cosine is `const`.
const fn cos(angle: f64) -> f64 {
    let x = (angle + PI) % (2.0 * PI) - PI;
    let (mut sum, mut term, mut n) = (1.0, 1.0, 1.0);
    while n < 30.0 {
        term *= -x * x / (n * (n + 1.0));
        sum += term;
        n += 2.0;
    }
    sum
}

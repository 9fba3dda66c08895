//! Fourier transforms for filter design. They round alike on every processor, which a library
//! that picks its code at run time does not.

use std::f64::consts::TAU;

/// A real and an imaginary part.
pub type Complex = [f64; 2];

pub fn times([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

pub fn conjugate([re, im]: Complex) -> Complex {
    [re, -im]
}

pub fn polar(magnitude: f64, angle: f64) -> Complex {
    let (sin, cos) = libm::sincos(angle);
    [magnitude * cos, magnitude * sin]
}

/// Transforms of one size, a power of two.
pub struct Fourier {
    roots: Vec<Complex>,
}

impl Fourier {
    pub fn new(size: usize) -> Self {
        Self { roots: (0..size / 2).map(|n| polar(1.0, -TAU * n as f64 / size as f64)).collect() }
    }

    pub fn size(&self) -> usize {
        2 * self.roots.len()
    }

    /// The spectrum of real `samples`, padded with zeros.
    pub fn of_real(&self, samples: impl IntoIterator<Item = f64>) -> Vec<Complex> {
        self.forward(samples.into_iter().map(|sample| [sample, 0.0]))
    }

    fn forward(&self, values: impl Iterator<Item = Complex>) -> Vec<Complex> {
        let size = self.size();
        let mut bins = vec![[0.0; 2]; size];
        for (index, value) in values.take(size).enumerate() {
            bins[index.reverse_bits() >> (usize::BITS - size.ilog2())] = value;
        }
        for half in (0..size.ilog2()).map(|pass| 1 << pass) {
            let stride = size / (2 * half);
            for group in bins.chunks_exact_mut(2 * half) {
                let (evens, odds) = group.split_at_mut(half);
                for (n, (even, odd)) in evens.iter_mut().zip(odds).enumerate() {
                    let [re, im] = times(*odd, self.roots[n * stride]);
                    (*even, *odd) = ([even[0] + re, even[1] + im], [even[0] - re, even[1] - im]);
                }
            }
        }
        bins
    }

    /// The real signal whose spectrum, from 0 Hz to half the rate inclusive, is `bins`.
    pub fn inverse(&self, bins: &[Complex]) -> Vec<f64> {
        let mirror = bins[1..bins.len() - 1].iter().rev().copied();
        let signal = self.forward(bins.iter().copied().map(conjugate).chain(mirror));
        signal.iter().map(|[re, _]| re / self.size() as f64).collect()
    }

    /// The quickest-decaying response with these positive `gains`, from 0 Hz to half the rate
    /// inclusive. It comes from folding the cepstrum onto positive time.
    pub fn minimum_phase(&self, gains: &[f64]) -> Vec<f64> {
        let half = self.size() / 2;
        let logs: Vec<_> = gains.iter().map(|&gain| [libm::log(gain), 0.0]).collect();
        let cepstrum = self.inverse(&logs);
        let folded = (0..=half).map(|n| cepstrum[n] * if n % half == 0 { 1.0 } else { 2.0 });
        let phases = self.of_real(folded);
        let bins: Vec<_> =
            gains.iter().zip(phases).map(|(&g, [_, angle])| polar(g, angle)).collect();
        self.inverse(&bins)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minimum_phase_moves_the_energy_to_the_front() {
        let fourier = Fourier::new(64);
        let late = fourier.of_real([0.0, 0.0, -0.5, 1.0]);
        let gains: Vec<_> = late[..=32].iter().map(|[re, im]| re.hypot(*im)).collect();
        for (got, want) in fourier.minimum_phase(&gains).iter().zip([1.0, -0.5, 0.0, 0.0]) {
            assert!((got - want).abs() < 1e-6, "{got} is not {want}");
        }
    }
}

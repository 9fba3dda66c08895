//! Continues a sound for a few milliseconds by linear prediction, as codecs conceal a lost packet.

const ORDER: usize = 16;

/// An endless iterator of the samples that probably follow some others. It does not allocate.
pub struct Predictor {
    /// The weight of each sample in `recent`.
    weights: [f64; ORDER],
    /// The latest first.
    recent: [f64; ORDER],
    /// No prediction is louder than this.
    limit: f64,
}

impl Predictor {
    /// The most samples that it learns from.
    pub const HISTORY: usize = 256;

    /// Fits an all-pole filter to `history` by Burg's method, which always gives a stable one.
    pub fn after(history: impl Iterator<Item = f32>) -> Self {
        let (mut forward, mut recent) = ([0.0; Self::HISTORY], [0.0; ORDER]);
        let length = forward.iter_mut().zip(history).map(|(to, from)| *to = from.into()).count();
        recent.iter_mut().zip(forward[..length].iter().rev()).for_each(|(to, from)| *to = *from);
        let peak = forward.iter().fold(0.0, |peak, sample: &f64| sample.abs().max(peak));
        // The errors of predicting each sample from those before it, and from those after it.
        let (mut backward, mut weights) = (forward, [0.0; ORDER]);
        for order in 0..ORDER.min(length / 2) {
            let (mut product, mut energy) = (0.0, 0.0);
            for at in order + 1..length {
                // Without a taper, the frequency found for a tone depends on its phase at the ends.
                let parabola = (4 * (at - order) * (length - at)) as f64 / (length * length) as f64;
                let (taper, f, b) = (parabola * parabola, forward[at], backward[at - 1]);
                product += taper * f * b;
                energy += taper * (f * f + b * b);
            }
            // What is left is rounding noise, and fitting that would only magnify it.
            if energy <= 1e-9 * peak * peak {
                break;
            }
            let (reflection, before) = (2.0 * product / energy, weights);
            for lag in 0..order {
                weights[lag] -= reflection * before[order - 1 - lag];
            }
            weights[order] = reflection;
            for at in (order + 1..length).rev() {
                let (f, b) = (forward[at], backward[at - 1]);
                (forward[at], backward[at]) = (f - reflection * b, b - reflection * f);
            }
        }
        Self { weights, recent, limit: 1.5 * peak }
    }
}

impl Iterator for Predictor {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let sample: f64 = self.weights.iter().zip(&self.recent).map(|(a, b)| a * b).sum();
        self.recent.rotate_right(1);
        // A decay stops short of denormals.
        self.recent[0] = if sample.abs() < 1e-30 { 0.0 } else { sample };
        Some(self.recent[0].clamp(-self.limit, self.limit) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chord_goes_on_as_it_was() {
        let chord = |n: usize| 0.4 * (n as f32 * 0.17).sin() + 0.3 * (n as f32 * 0.41).cos();
        let predicted = Predictor::after((0..256).map(chord));
        assert!((256..384).zip(predicted).all(|(n, sample)| (sample - chord(n)).abs() < 0.02));
    }

    #[test]
    fn silence_and_a_constant_stay_as_they_are() {
        for (level, length) in [(0.0, 0), (0.0, 256), (0.5, 2), (0.5, 256)] {
            let predicted = Predictor::after(std::iter::repeat_n(level, length));
            assert!(predicted.take(1_000).all(|sample| sample == level));
        }
    }
}

//! How clean each resampler sounds, on every instruction set.

use std::f64::consts::TAU;

use aloud_dsp::{BLOCK, FRAC_BITS, Input, Isa, Read, Resampler, reach, resample};

const ONE: f64 = (1u64 << FRAC_BITS) as f64;
const CD_TO_48K: f64 = 44_100.0 / 48_000.0;

/// A full-scale cosine that was recorded at 44.1 kHz, as a resampler played it.
struct Take {
    frames: Vec<f32>,
    radians_per_frame: f64,
}

impl Take {
    fn new(isa: Isa, resampler: Resampler, hertz: f64, step: f64) -> Self {
        let step = (step * ONE) as u64;
        let reach = reach(resampler, step);
        let radians = TAU * hertz / 44_100.0;
        let mut frames = vec![0.0; 8 * BLOCK];
        let length = reach.before + ((frames.len() as u64 * step) >> FRAC_BITS) as usize + 1;
        let tone: Vec<f32> = (0..length + reach.after)
            .map(|index| (radians * (index as f64 - reach.before as f64)).cos() as f32)
            .collect();
        for (block, out) in frames.chunks_mut(BLOCK).enumerate() {
            let position = (block * BLOCK) as u64 * step;
            let input = Input::F32(&tone[(position >> FRAC_BITS) as usize..]);
            resample(
                isa,
                Read {
                    input,
                    resampler,
                    frac: position % (1 << FRAC_BITS),
                    step,
                    prefetch: Default::default(),
                },
                out,
            );
        }
        Self { frames, radians_per_frame: radians * step as f64 / ONE }
    }

    /// Each frame beside what it would be with no loss and no delay.
    fn beside_ideal(&self) -> impl Iterator<Item = (f64, f64)> {
        let ideal = (0..).map(|frame| (f64::from(frame) * self.radians_per_frame).cos());
        self.frames.iter().map(|&frame| f64::from(frame)).zip(ideal)
    }

    fn gain(&self) -> f64 {
        self.beside_ideal().map(|(got, ideal)| got * ideal).sum::<f64>()
            / self.beside_ideal().map(|(_, ideal)| ideal * ideal).sum::<f64>()
    }

    /// The level of all but `gain` times the ideal tone. A delay counts as error.
    fn decibels_beyond(&self, gain: f64) -> f64 {
        let error: f64 = self.beside_ideal().map(|(got, ideal)| (got - gain * ideal).powi(2)).sum();
        10.0 * (2.0 * error / self.frames.len() as f64).log10()
    }

    fn sinad(&self) -> f64 {
        20.0 * self.gain().log10() - self.decibels_beyond(self.gain())
    }
}

#[test]
fn tones_stay_clean_in_time_and_at_their_level() {
    for isa in Isa::available() {
        for (resampler, hertz, floor) in [
            (Resampler::Linear, 1_000.0, 60.0),
            (Resampler::Cubic, 1_000.0, 95.0),
            (Resampler::Sinc, 1_000.0, 75.0),
            (Resampler::Sinc, 10_000.0, 75.0),
        ] {
            let take = Take::new(isa, resampler, hertz, CD_TO_48K);
            let (sinad, gain) = (take.sinad(), take.gain());
            assert!(sinad >= floor, "{isa:?} {resampler:?} at {hertz} Hz: {sinad} dB");
            assert!((gain - 1.0).abs() < 0.002, "{isa:?} {resampler:?} at {hertz} Hz: {gain}");
        }
    }
}

#[test]
fn sinc_removes_an_18_khz_tone_at_pitch_one_and_a_half() {
    for isa in Isa::available() {
        let alias = Take::new(isa, Resampler::Sinc, 18_000.0, 1.5 * CD_TO_48K).decibels_beyond(0.0);
        assert!(alias < -65.0, "{isa:?}: {alias} dB");
    }
}

#[test]
fn sinc_keeps_what_fits_and_removes_the_rest_at_every_step() {
    for step in [1.001, 1.15, 1.5, 2.0, 2.7, 4.0, 9.3, 32.0] {
        // `part` is the pitch that the tone comes out at, as a part of the output rate.
        let play =
            |part: f64| Take::new(Isa::best(), Resampler::Sinc, 44_100.0 * part / step, step);
        for part in [0.02, 0.2] {
            let (sinad, gain) = (play(part).sinad(), play(part).gain());
            assert!(sinad > 75.0 && (gain - 1.0).abs() < 0.002, "{step}, {part}: {sinad}, {gain}");
        }
        for part in [0.57, 0.7, 0.95, 1.8, 7.1].into_iter().filter(|part| part / step < 0.5) {
            let alias = play(part).decibels_beyond(0.0);
            assert!(alias < -65.0, "step {step}, part {part}: {alias} dB");
        }
    }
}

#[test]
fn sinc_does_not_jump_as_the_step_glides_past_a_whole_number() {
    for whole in [1.0, 2.0, 3.0, 4.0] {
        // A tone on the filter's slope shows any change in its shape.
        let gain = |step| Take::new(Isa::best(), Resampler::Sinc, 19_000.0 / whole, step).gain();
        let (below, above) = (gain(whole - 1e-4), gain(whole + 1e-4));
        assert!(below < 0.95 && (below - above).abs() < 0.003, "{whole}: {below} and {above}");
    }
}

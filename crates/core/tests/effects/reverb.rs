//! Each setting of the reverbs, and the quality of the tail.

use aloud_core::effect::{EaxReverb, Reverb};

use crate::listen::*;

/// A tail alone, at full level, that treats all frequencies alike.
const TAIL: EaxReverb = EaxReverb {
    gain: 1.0,
    gain_hf: 1.0,
    reflections_gain: 0.0,
    late_reverb_gain: 1.0,
    decay_time: 1.0,
    decay_hf_ratio: 1.0,
    decay_hf_limit: false,
    ..EaxReverb::GENERIC
};
const EARLY: EaxReverb = EaxReverb { reflections_gain: 1.0, late_reverb_gain: 0.0, ..TAIL };

fn response(reverb: EaxReverb) -> [Vec<f32>; 2] {
    let seconds = reverb.decay_time * reverb.decay_hf_ratio.max(reverb.decay_lf_ratio) + 0.5;
    stereo(reverb, &click((seconds * RATE as f32) as usize))
}

/// Seconds per 60 dB, from the fall of the energy still to come between -5 and -30 dB.
fn decay_time(reverb: EaxReverb, hz: f64) -> f32 {
    let [left, right] =
        response(reverb).map(|side| band(&side, hz, if hz < 2000.0 { 4.0 } else { 8.0 }));
    let total = energy(&left) + energy(&right);
    let frames_below = |level: f32| {
        let mut sum = 0.0;
        let frames = left.iter().zip(&right).rev().position(|(left, right)| {
            sum += left * left + right * right;
            sum > total * 10_f32.powf(level / 10.0)
        });
        frames.unwrap() as f32
    };
    (frames_below(-5.0) - frames_below(-30.0)) / RATE as f32 * 60.0 / 25.0
}

/// The energy of the response in decibels, relative to that of the direct sound.
fn level(reverb: EaxReverb) -> f32 {
    decibels(energy(&response(reverb).concat()) / (2.0 * CENTRE * CENTRE))
}

/// The share of samples beyond their standard deviation, scaled to be 1 for Gaussian noise.
fn echo_density(samples: &[f32]) -> f32 {
    let deviation = (energy(samples) / samples.len() as f32).sqrt();
    let beyond = samples.iter().filter(|sample| sample.abs() > deviation).count();
    beyond as f32 / samples.len() as f32 / 0.3173
}

#[test]
fn the_tail_falls_by_60_db_in_the_decay_time() {
    for (seconds, density) in [(0.2, 1.0), (0.7, 1.0), (0.7, 0.0), (2.4, 1.0), (6.0, 0.5)] {
        let reverb = EaxReverb { decay_time: seconds, density, ..TAIL };
        assert_near(decay_time(reverb, 1000.0), seconds, 0.12 * seconds);
    }
}

#[test]
fn the_ratios_scale_the_decay_at_their_references_and_spare_the_middle() {
    for ratio in [0.3, 0.5, 1.8] {
        let high = EaxReverb { decay_time: 2.0, decay_hf_ratio: ratio, ..TAIL };
        let low = EaxReverb { decay_time: 2.0, decay_lf_ratio: ratio, ..TAIL };
        for (reverb, hz, want) in [
            (high, 5000.0, ratio),
            (high, 500.0, 1.0),
            (EaxReverb { hf_reference: 2000.0, ..high }, 2000.0, ratio),
            (low, 250.0, ratio),
            (low, 2000.0, 1.0),
            (EaxReverb { lf_reference: 800.0, ..low }, 800.0, ratio),
        ] {
            assert_near(decay_time(reverb, hz) / 2.0, want, 0.2 * want);
        }
    }
}

#[test]
fn the_treble_limit_follows_air_absorption() {
    // 0.98 a metre is 60 dB in 342 m, which sound covers in a second.
    let reverb = EaxReverb { decay_time: 2.0, air_absorption_gain_hf: 0.98, ..TAIL };
    assert_near(decay_time(reverb, 5000.0), 2.0, 0.2);
    assert_near(decay_time(EaxReverb { decay_hf_limit: true, ..reverb }, 5000.0), 1.0, 0.2);
}

#[test]
fn the_gains_alone_set_the_level() {
    for (decay_time, density, diffusion) in
        [(0.1, 1.0, 1.0), (1.5, 0.0, 1.0), (1.5, 1.0, 0.0), (6.0, 1.0, 1.0)]
    {
        assert_near(level(EaxReverb { decay_time, density, diffusion, ..TAIL }), 0.0, 0.7);
    }
    assert_near(level(EaxReverb { echo_depth: 1.0, ..TAIL }), 0.0, 0.7);
    assert_near(level(EaxReverb { gain: 0.5, late_reverb_gain: 0.5, ..TAIL }), -12.0, 0.7);
    assert_near(level(EaxReverb { reflections_gain: 0.5, ..EARLY }), -4.0, 0.7);
}

#[test]
fn the_band_gains_hold_at_their_references() {
    for plain in [TAIL, EARLY] {
        let shaped = EaxReverb { gain_lf: 0.5, gain_hf: 0.25, hf_reference: 8000.0, ..plain };
        for (hz, want) in [(250.0, -6.0), (1200.0, 0.0), (8000.0, -12.0)] {
            let strength = |reverb| energy(&band(&response(reverb).concat(), hz, 8.0));
            assert_near(decibels(strength(shaped) / strength(plain)), want, 0.7);
        }
    }
}

#[test]
fn reflections_and_tail_start_after_their_delays() {
    for (reverb, want) in [(EARLY, 0.05), (TAIL, 0.08)] {
        let [left, _] =
            response(EaxReverb { reflections_delay: 0.05, late_reverb_delay: 0.03, ..reverb });
        let threshold = peak(&left) / 10.0;
        let onset = left.iter().position(|sample| sample.abs() > threshold).unwrap();
        assert_near(onset as f32 / RATE as f32, want + 0.001, 0.0011);
    }
}

#[test]
fn the_pan_vectors_steer_at_constant_power() {
    for (pan, want) in [
        ([0.0, 0.0, 0.0], [0.25; 4]),
        ([1.0, 0.0, 0.0], [0.0, 0.5, 0.0, 0.5]),
        ([0.0, 0.0, 7.0], [0.5, 0.5, 0.0, 0.0]),
        ([-0.5, 0.0, 0.0], [0.375, 0.125, 0.375, 0.125]),
    ] {
        for reverb in [
            EaxReverb { late_reverb_pan: pan, ..TAIL },
            EaxReverb { reflections_pan: pan, ..EARLY },
        ] {
            let unsteered =
                EaxReverb { late_reverb_pan: [0.0; 3], reflections_pan: [0.0; 3], ..reverb };
            let total = energy(&surround(unsteered, &click(RATE)).concat());
            for (side, want) in surround(reverb, &click(RATE)).iter().zip(want) {
                assert_near(energy(side) / total, want, 0.05);
            }
        }
    }
}

#[test]
fn the_four_outputs_are_uncorrelated() {
    let output = surround(TAIL, &click(RATE));
    for (index, first) in output.iter().enumerate() {
        for second in &output[..index] {
            let shared: f32 = first.iter().zip(second).map(|(a, b)| a * b).sum();
            assert_near(shared / energy(first), 0.0, 0.1);
        }
    }
}

#[test]
fn the_tail_is_dense_from_its_start_unless_diffusion_is_low() {
    let ([dense, _], [grainy, _]) =
        (response(TAIL), response(EaxReverb { diffusion: 0.0, ..TAIL }));
    for start in [2000, 4000, 12_000] {
        assert!(echo_density(&dense[start..][..1000]) > 0.85);
    }
    assert!(echo_density(&grainy[2000..3000]) < 0.2);
}

#[test]
fn the_tail_repeats_itself_only_as_echo_depth_asks() {
    let swell = |echo_depth| {
        let [left, _] = response(EaxReverb { decay_time: 3.0, echo_time: 0.2, echo_depth, ..TAIL });
        let around = |seconds: f32| energy(&left[(seconds * RATE as f32) as usize..][..2400]);
        decibels(around(0.23) / around(0.16))
    };
    assert!(swell(0.0) < 0.0 && swell(0.5) > 2.0 && swell(1.0) > swell(0.5) + 2.0);
}

#[test]
fn lower_density_leaves_fewer_and_stronger_resonances() {
    // The mean square of the power spectrum, over the square of its mean.
    let peakiness = |density| {
        let [left, _] = response(EaxReverb { density, decay_time: 3.0, ..TAIL });
        let tail = &left[..RATE];
        let powers: Vec<f32> =
            (0..200).map(|step| amplitude(tail, 1000.0 + 4.0 * f64::from(step)).powi(2)).collect();
        energy(&powers) * powers.len() as f32 / powers.iter().sum::<f32>().powi(2)
    };
    // The ratio is 2 for noise, which is what a real room's tail resembles.
    assert!(peakiness(1.0) < 2.7, "{}", peakiness(1.0));
    assert!(peakiness(0.0) > peakiness(1.0));
}

#[test]
fn modulation_spreads_a_tone_by_its_own_rate() {
    let sidebands = |modulation_depth| {
        let reverb =
            EaxReverb { decay_time: 0.5, modulation_time: 0.125, modulation_depth, ..TAIL };
        let [left, _] = stereo(reverb, &sine(1000.0, 1.0, RATE));
        [8.0, 4.0].map(|hz| amplitude(&left, 1000.0 - hz) + amplitude(&left, 1000.0 + hz))
    };
    let ([still, _], [wavering, between]) = (sidebands(0.0), sidebands(1.0));
    assert!(still < 0.001 && wavering > 0.1 && between < 0.001, "{still} {wavering} {between}");
}

#[test]
fn the_plain_reverb_is_the_eax_reverb_with_the_rest_at_defaults() {
    let plain = stereo(Reverb::from(EaxReverb::ROOM), &click(9000));
    assert!(plain == stereo(EaxReverb { decay_lf_ratio: 1.0, ..EaxReverb::ROOM }, &click(9000)));
}

//! The pitch shifter and the frequency shifter.

use aloud_core::effect::*;
use aloud_dsp::{BLOCK, Isa};

use crate::listen::*;

/// The share of the last quarter second's energy that is not at `hz`, in decibels.
fn impurity(samples: &[f32], hz: f64) -> f32 {
    let mean = energy(&samples[samples.len() - RATE / 4..]) / (RATE / 4) as f32;
    decibels((1.0 - amplitude(samples, hz).powi(2) / 2.0 / mean).abs())
}

#[test]
fn a_tone_is_transposed_cleanly_by_semitones_and_cents() {
    for (coarse_tune, fine_tune) in [(12, 0), (-12, 0), (7, 0), (0, 50), (-5, -31), (0, 0)] {
        let ratio = (f64::from(100 * coarse_tune + fine_tune) / 1200.0).exp2();
        for want in [220.0, 1000.0, 7000.0] {
            let output =
                omni(PitchShifter { coarse_tune, fine_tune }, &sine(want / ratio, 1.0, RATE / 2));
            let what = format!("{want} Hz at {coarse_tune} and {fine_tune}");
            assert!(impurity(&output, want) < -30.0, "{} dB for {what}", impurity(&output, want));
            assert!(
                (0.88..1.01).contains(&(amplitude(&output, want) * ratio.max(1.0).sqrt() as f32)),
                "the level of {what}"
            );
        }
    }
}

#[test]
fn the_harmonics_of_a_low_voice_stay_apart() {
    let mut voice = vec![0.0; RATE / 2];
    for harmonic in 1..12 {
        let partial = sine(90.0 * f64::from(harmonic), 0.2 / harmonic as f32, RATE / 2);
        voice.iter_mut().zip(partial).for_each(|(sum, sample)| *sum += sample);
    }
    let output = omni(PitchShifter::default(), &voice);
    let power = |harmonic| amplitude(&output, 180.0 * f64::from(harmonic)).powi(2) / 2.0;
    let mean = energy(&output[RATE / 4..]) / (RATE / 4) as f32;
    assert_near((1..12).map(power).sum::<f32>() / mean, 1.0, 0.002);
}

#[test]
fn each_note_of_a_chord_is_transposed_and_stays_in_its_place() {
    let (low, high) = (sine(400.0, 0.5, RATE / 2), sine(1500.0, 0.5, RATE / 2));
    let input: Vec<Vec<f32>> = (0..4)
        .map(|at| low.iter().zip(&high).map(|(a, b)| a * RIGHT[at] + b * BEHIND[at]).collect())
        .collect();
    let mut runner = runner(PitchShifter::default(), RATE, Signal::Field);
    let output = run(&mut runner, Isa::best(), BLOCK, Signal::Field, &input);
    for (hz, direction) in [(800.0, RIGHT), (3000.0, BEHIND)] {
        let level = amplitude(&output[0], hz);
        assert!(level > 0.3);
        for (plane, gain) in output.iter().zip(direction) {
            assert_near(amplitude(plane, hz) / level, gain.abs(), 0.01);
        }
    }
}

#[test]
fn what_is_raised_past_half_the_rate_does_not_fold_back() {
    let output = omni(PitchShifter::default(), &sine(15_000.0, 1.0, RATE / 4));
    assert!(peak(&output[RATE / 8..]) < 0.001);
}

#[test]
fn with_no_shift_the_sound_is_only_a_window_late() {
    let noise = Random(1).noise(9000);
    let output = omni(PitchShifter { coarse_tune: 0, fine_tune: 0 }, &noise);
    assert!(output[2048..].iter().zip(&noise).all(|(got, want)| (got - want).abs() < 1e-4));
}

#[test]
fn a_frequency_shift_leaves_no_mirror_image_in_bass_or_treble() {
    use ShiftDirection::*;
    for (direction, shift) in [(Up, 20.0), (Down, -20.0), (Off, 0.0)] {
        let shifter = FrequencyShifter {
            frequency: 20.0,
            left_direction: direction,
            right_direction: direction,
        };
        for hz in [60.0, 1000.0, 20_000.0] {
            let output = omni(shifter, &sine(hz, 1.0, RATE));
            assert_near(amplitude(&output, hz + shift), 0.72, 0.01);
            assert!(
                shift == 0.0 || amplitude(&output, hz - shift) < 0.001,
                "{hz} Hz, {direction:?}"
            );
        }
    }
}

#[test]
fn each_side_is_shifted_its_own_way() {
    let (left_direction, right_direction) = (ShiftDirection::Down, ShiftDirection::Up);
    let shifter = FrequencyShifter { frequency: 300.0, left_direction, right_direction };
    let [left, right] = stereo(shifter, &sine(1000.0, 1.0, RATE / 2));
    assert!(amplitude(&left, 700.0) > 5.0 * amplitude(&left, 1300.0));
    assert!(amplitude(&right, 1300.0) > 5.0 * amplitude(&right, 700.0));
}

//! The auto-wah and the vocal morpher.

use aloud_core::effect::*;

use crate::listen::*;

/// The gain at `hz` while a steady offset holds the envelope at `level`.
fn wah_gain(wah: Autowah, level: f32, hz: f64) -> f32 {
    let input: Vec<f32> = sine(hz, 1e-4, RATE).iter().map(|sample| sample + level).collect();
    amplitude(&omni(wah, &input), hz) / 1e-4
}

#[test]
fn the_resonance_rises_with_the_level_and_is_as_high_as_asked() {
    let wah = Autowah::default();
    assert_near(wah_gain(wah, 0.1, 1124.0), 10.0, 0.2);
    assert_near(wah_gain(wah, 0.3, 3332.0), 10.0, 0.2);
    assert_near(wah_gain(wah, 0.3, 1124.0), 1.0, 0.1);
    assert_near(wah_gain(Autowah { resonance: 100.0, ..wah }, 0.3, 3332.0), 6.67, 0.2);
    assert_near(wah_gain(Autowah { resonance: 2.0, ..wah }, 0.3, 3332.0), 1.0, 0.02);
    assert_near(wah_gain(Autowah { peak_gain: 31_621.0, ..wah }, 0.3, 764.0), 10.0, 0.2);
}

#[test]
fn the_resonance_sweeps_by_the_attack_and_release_times() {
    // It passes 4,080 Hz at an envelope of 1/e: after 0.46 attack times, and after a release time.
    let wah = Autowah { attack_time: 0.5, release_time: 0.1, ..Autowah::default() };
    let mut input = sine(4080.0, 0.001, 4 * RATE);
    input[..3 * RATE].iter_mut().for_each(|sample| *sample += 1.0);
    let output = band(&omni(wah, &input), 4080.0, 20.0);
    for (start, want) in [(0, 0.23), (3 * RATE, 0.1)] {
        let after = &output[start + RATE / 20..][..RATE / 2];
        let loudest = after.iter().position(|sample| sample.abs() == peak(after)).unwrap();
        assert_near(0.05 + loudest as f32 / RATE as f32, want, 0.015);
    }
}

fn holding(phoneme: Phoneme, semitones: i32) -> VocalMorpher {
    VocalMorpher {
        phoneme_a: phoneme,
        phoneme_a_coarse_tuning: semitones,
        phoneme_b: phoneme,
        phoneme_b_coarse_tuning: semitones,
        ..VocalMorpher::default()
    }
}

#[test]
fn a_vowel_peaks_at_its_first_formant_which_tuning_moves() {
    for (phoneme, semitones, hz) in
        [(Phoneme::A, 0, 800.0), (Phoneme::A, 12, 1600.0), (Phoneme::I, 0, 272.0)]
    {
        let gain = |hz| amplitude(&omni(holding(phoneme, semitones), &sine(hz, 1.0, RATE / 2)), hz);
        assert_near(gain(hz), 5.1, 0.3);
        assert!(gain(hz / 2.0) < 1.1 && gain(16_000.0) < 0.3);
    }
}

#[test]
fn all_thirty_phonemes_sound_and_no_two_alike() {
    let mut heard: Vec<Vec<f32>> = Vec::new();
    for number in 0..30 {
        let mut morpher = Effect::from(VocalMorpher::default());
        [1, 3].into_iter().for_each(|id| morpher.set(id, Value::Int(number)).unwrap());
        let response = omni(morpher, &click(2000));
        assert!(energy(&response) > 0.05 && !heard.contains(&response), "phoneme {number}");
        heard.push(response);
    }
}

#[test]
fn the_oscillator_moves_between_the_phonemes_by_its_wave() {
    for (waveform, rate, want) in [
        (Morph::Sine, 2.0, [0.0, 0.5, 1.0]),
        (Morph::Triangle, 2.0, [0.5, 1.0, 0.5]),
        (Morph::Sawtooth, 2.0, [0.75, 0.5, 0.25]),
        (Morph::Sawtooth, 0.0, [0.5; 3]),
    ] {
        // The second phoneme passes next to nothing at the first one's peak.
        let (phoneme_b, phoneme_b_coarse_tuning) = (Phoneme::S, 24);
        let morpher = VocalMorpher {
            phoneme_b,
            phoneme_b_coarse_tuning,
            waveform,
            rate,
            ..holding(Phoneme::A, 0)
        };
        let output = omni(morpher, &sine(800.0, 1.0 / 5.2, RATE / 2));
        for (quarter, want) in want.into_iter().enumerate() {
            assert_near(peak(&output[(quarter + 1) * RATE / 8..][..60]), want, 0.06);
        }
    }
}

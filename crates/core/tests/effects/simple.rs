//! The effects other than reverb.

use aloud_core::effect::*;

use crate::listen::*;

#[test]
fn echoes_alternate_sides_after_their_delays_and_feed_back() {
    let echo = Echo { delay: 0.06, lr_delay: 0.03, damping: 0.0, feedback: 0.5, spread: -1.0 };
    let [left, right] = stereo(echo, &click(9000));
    for (side, frame, want) in
        [(&right, 2880, 1.0), (&left, 4320, 1.0), (&right, 7200, 0.5), (&left, 8640, 0.5)]
    {
        assert_near(side[frame], want, 1e-5);
    }
    assert_near(energy(&left) + energy(&right), 2.5, 1e-4);
}

#[test]
fn echo_damping_dulls_each_round() {
    let [_, right] =
        stereo(Echo { damping: 0.5, feedback: 1.0, ..Echo::default() }, &click(19_000));
    for (hz, want) in [(500.0, 0.0), (5000.0, -6.0)] {
        let band = band(&right, hz, 8.0);
        assert_near(decibels(energy(&band[14_000..]) / energy(&band[..14_000])), want, 0.3);
    }
}

#[test]
fn flanger_and_chorus_feed_back_through_the_delay() {
    for feedback in [0.6, -0.6] {
        let flanger = Flanger { delay: 0.003, depth: 0.0, feedback, ..Flanger::default() };
        for effect in [Effect::from(flanger), Chorus::from(flanger).into()] {
            let [left, _] = stereo(effect, &click(1000));
            assert!(peak(&left[..143]) == 0.0 && left[144] > 0.45);
            assert_near(left[288] / left[144], feedback, 0.001);
        }
    }
}

#[test]
fn a_chorus_makes_sidebands_at_its_rate() {
    for waveform in [Sweep::Sine, Sweep::Triangle] {
        let chorus =
            Chorus { waveform, rate: 8.0, depth: 0.05, feedback: 0.0, ..Chorus::default() };
        let [left, right] = stereo(chorus, &sine(1000.0, 1.0, RATE / 2));
        let around =
            |offsets: [f64; 3]| offsets.map(|hz| amplitude(&left, 1000.0 + hz)).iter().sum::<f32>();
        assert!(around([8.0, 24.0, 40.0]) > 0.1 && around([4.0, 20.0, 36.0]) < 0.001);
        assert_ne!(left, right);
        let [left, right] = stereo(Chorus { phase: 0, ..chorus }, &sine(1000.0, 1.0, RATE / 10));
        assert_eq!(left, right);
    }
}

#[test]
fn each_equalizer_band_acts_on_its_own_range() {
    let flat = Equalizer { mid1_center: 700.0, high_cutoff: 7000.0, ..Equalizer::default() };
    let bands = [
        (Equalizer { low_gain: 2.0, ..flat }, 48.0, 2.0),
        (Equalizer { mid1_gain: 0.4, ..flat }, 700.0, 0.4),
        (Equalizer { mid2_gain: 2.5, ..flat }, 3000.0, 2.5),
        (Equalizer { high_gain: 0.5, ..flat }, 18_000.0, 0.5),
    ];
    for (equalizer, own, gain) in bands {
        for (_, hz, _) in bands {
            let [left, _] = stereo(equalizer, &sine(hz, 1.0, RATE / 2));
            let want = if hz == own { gain } else { 1.0 };
            assert_near(amplitude(&left, hz) / CENTRE / want, 1.0, 0.07);
        }
    }
}

#[test]
fn more_edge_gives_more_harmonics() {
    let third = |edge| {
        let distortion =
            Distortion { edge, eq_center: 1500.0, eq_bandwidth: 3000.0, ..Distortion::default() };
        let [left, _] = stereo(distortion, &sine(500.0, 0.25, RATE / 2));
        amplitude(&left, 1500.0) / amplitude(&left, 500.0)
    };
    assert!(third(0.0) < 1e-4 && third(0.05) < 0.05 && third(0.9) > 0.3);
}

#[test]
fn in_a_slot_the_distortion_is_out_of_phase_with_the_direct_sound() {
    let input = sine(500.0, 0.1, RATE / 10);
    let output = omni(Distortion { eq_center: 500.0, ..Distortion::default() }, &input);
    let shared: f32 = input.iter().zip(&output).map(|(a, b)| a * b).sum();
    assert!(shared < -0.9 * (energy(&input) * energy(&output)).sqrt());
}

#[test]
fn distortion_keeps_aliases_down() {
    let [left, _] = stereo(Distortion::default(), &sine(5000.0, 1.0, RATE / 2));
    // The ninth harmonic would fold to here.
    assert!(amplitude(&left, 3000.0) < 0.001 * amplitude(&left, 5000.0));
}

#[test]
fn a_ring_modulator_gives_sums_and_differences_with_each_harmonic() {
    for (waveform, harmonics) in [
        (Carrier::Sine, [0.5, 0.0, 0.0]),
        (Carrier::Sawtooth, [0.32, 0.16, 0.106]),
        (Carrier::Square, [0.64, 0.0, 0.21]),
    ] {
        let ring = RingModulator { frequency: 300.0, highpass_cutoff: 0.0, waveform };
        let [left, _] = stereo(ring, &sine(2000.0, 1.0 / CENTRE, RATE / 2));
        assert!(amplitude(&left, 2000.0) < 0.005);
        for (offset, want) in [300.0, 600.0, 900.0].into_iter().zip(harmonics) {
            assert_near(amplitude(&left, 2000.0 - offset), want, 0.01);
            assert_near(amplitude(&left, 2000.0 + offset), want, 0.01);
        }
    }
}

#[test]
fn a_ring_modulator_at_zero_hertz_is_a_high_pass() {
    let ring = RingModulator { frequency: 0.0, ..RingModulator::default() };
    for (hz, want) in [(80.0, 0.01), (8000.0, 1.0)] {
        let [left, _] = stereo(ring, &sine(hz, 1.0 / CENTRE, RATE / 2));
        assert_near(amplitude(&left, hz), want, 0.02 * want);
    }
}

#[test]
fn the_compressor_narrows_the_range_only_when_enabled() {
    for (enabled, want) in [(false, 20.0), (true, 10.0)] {
        let level =
            |level| amplitude(&stereo(Compressor { enabled }, &sine(500.0, level, RATE))[0], 500.0);
        assert_near(level(1.0) / level(0.05), want, 0.1);
    }
}

#[test]
fn two_sources_that_cancel_in_w_are_still_clipped() {
    let distortion = Distortion { edge: 1.0, gain: 1.0, ..Distortion::default() };
    let [_, y, ..] = field(distortion, [0.0, 2.0, 0.0, 0.0], &sine(3000.0, 0.5, RATE / 10));
    assert!((0.5..5.0).contains(&peak(&y)), "{}", peak(&y));
}

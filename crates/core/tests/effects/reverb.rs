//! Each setting of the reverbs, and the quality of the tail.

use aloud_core::effect::{EaxReverb, Reverb, Signal};
use aloud_dsp::{BLOCK, Isa};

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

fn long_click(reverb: EaxReverb) -> Vec<f32> {
    let seconds = reverb.decay_time * reverb.decay_hf_ratio.max(reverb.decay_lf_ratio) + 0.5;
    click((seconds * RATE as f32) as usize)
}

fn response(reverb: EaxReverb) -> [Vec<f32>; 2] {
    stereo(reverb, &long_click(reverb))
}

/// Seconds per 60 dB, from the fall of the energy still to come between -5 and -30 dB.
fn decay_time(reverb: EaxReverb, hz: f64) -> f32 {
    let planes = field(reverb, AHEAD, &long_click(reverb)).map(|plane| band(&plane, hz, 8.0));
    let total = energy(&planes.concat());
    let frames_below = |level: f32| {
        let mut sum = 0.0;
        let frames = (0..planes[0].len()).rev().position(|frame| {
            sum += planes.iter().map(|plane| plane[frame] * plane[frame]).sum::<f32>();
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
fn the_pan_vectors_steer_and_leave_the_level_alone() {
    for (pan, want) in [
        ([0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]),
        ([1.0, 0.0, 0.0], RIGHT),
        ([0.0, 0.0, 7.0], AHEAD),
        ([0.0, 1.0, 0.0], [1.0, 0.0, 1.0, 0.0]),
        ([-0.5, 0.0, 0.0], [1.0, 0.5, 0.0, 0.0]),
    ] {
        let late = EaxReverb { late_reverb_pan: pan, ..TAIL };
        for (reverb, plain) in [(late, TAIL), (EaxReverb { reflections_pan: pan, ..EARLY }, EARLY)]
        {
            let output = field(reverb, BEHIND, &click(RATE));
            assert_direction(&output, want, 0.06);
            assert!(output[0] == omni(plain, &click(RATE)));
        }
    }
}

#[test]
fn a_side_signal_is_as_loud_as_the_middle_and_adds_to_it_in_power() {
    let level = |mid: f32, side: f32| {
        let input = [mid, side].map(|gain| [vec![gain], vec![0.0; RATE]].concat());
        let mut runner = runner(EaxReverb::ROOM, RATE, Signal::MidSide);
        energy(&run(&mut runner, Isa::best(), BLOCK, Signal::MidSide, &input).concat())
    };
    let plain = energy(&field(EaxReverb::ROOM, AHEAD, &click(RATE + 1)).concat());
    assert_eq!(level(1.0, 0.0), plain);
    for (mid, side) in [(0.0, 1.0), (0.6, 0.8), (0.6, -0.8)] {
        assert_near(decibels(level(mid, side) / plain), 0.0, 0.5);
    }
}

#[test]
fn the_tail_is_a_diffuse_field() {
    let output = field(TAIL, RIGHT, &click(RATE));
    for (index, first) in output.iter().enumerate().skip(1) {
        assert_near(energy(first) / energy(&output[0]), 1.0 / 3.0, 0.04);
        for second in &output[..index] {
            let shared: f32 = first.iter().zip(second).map(|(a, b)| a * b).sum();
            assert_near(shared / (energy(first) * energy(second)).sqrt(), 0.0, 0.1);
        }
    }
}

/// The level in decibels of each twentieth of a second of a tail in `first`, relative to its level
/// beforehand, while `room` gives the settings for each sixtieth.
fn tail_through(first: EaxReverb, room: impl Fn(usize) -> EaxReverb) -> Vec<f32> {
    let mut runner = runner(first, RATE, Signal::Field);
    let noise = band(&Random(8).noise(RATE / 2), 1000.0, 1.0);
    let [before, ..] = play(&mut runner, AHEAD, &[noise, vec![0.0; RATE / 5]].concat());
    let before = energy(&before[before.len() - RATE / 20..]);
    let mut tail = Vec::new();
    for frame in 0..30 {
        runner.update(&room(frame).into());
        tail.extend(&play(&mut runner, AHEAD, &[0.0; RATE / 60])[0]);
    }
    tail.chunks(RATE / 20).map(|part| decibels(energy(part) / before)).collect()
}

#[test]
fn a_tail_rings_on_unchanged_in_any_other_room() {
    for first in [EaxReverb::CATHEDRAL, EaxReverb::GENERIC] {
        let undisturbed = tail_through(first, |_| first);
        let muted = EaxReverb { gain: 0.0, ..first };
        let louder = EaxReverb { gain: 3.0 * first.gain, ..first };
        let delayed = EaxReverb { reflections_delay: 0.3, ..first };
        let others = [EaxReverb::CLOSET, EaxReverb::BATHROOM, EaxReverb::CAVE];
        for next in others.into_iter().chain([muted, louder, delayed]) {
            // The third room comes while both networks are in use.
            let rooms = |frame| if frame < 10 { next } else { EaxReverb::PIPE };
            for (got, want) in tail_through(first, rooms).iter().zip(&undisturbed) {
                assert_near(*got, *want, 0.5);
            }
        }
    }
}

#[test]
fn blending_two_rooms_neither_swells_nor_drains_the_tail() {
    let first = EaxReverb { decay_time: 6.0, late_reverb_gain: 0.5, ..TAIL };
    let blend = |frame| {
        let share = frame as f32 / 30.0;
        let (late_reverb_gain, density) = (0.5 + 3.0 * share, 1.0 - 0.4 * share);
        EaxReverb { decay_time: 6.0 - 2.0 * share, late_reverb_gain, density, ..first }
    };
    let levels = tail_through(first, blend);
    assert!(levels.iter().all(|&level| level < 1.5) && levels[9] > -10.0, "{levels:?}");
}

#[test]
fn the_late_gain_alone_acts_on_the_tail_at_once() {
    let halved = tail_through(TAIL, |_| EaxReverb { late_reverb_gain: 0.5, ..TAIL });
    assert_near(halved[2] - tail_through(TAIL, |_| TAIL)[2], -6.0, 0.1);
}

#[test]
fn new_sound_has_the_level_of_the_new_room() {
    let noise = Random(9).noise(RATE);
    let level = |runner: &mut _| decibels(energy(&play(runner, AHEAD, &noise)[0][RATE / 2..]));
    let first = EaxReverb { decay_time: 0.5, ..TAIL };
    for next in [EaxReverb { gain: 0.4, ..first }, EaxReverb::CLOSET] {
        let mut changed = runner(first, RATE, Signal::Field);
        level(&mut changed);
        changed.update(&next.into());
        assert_near(level(&mut changed), level(&mut runner(next, RATE, Signal::Field)), 0.1);
    }
}

#[test]
fn modulation_keeps_the_decay_time() {
    let reverb = EaxReverb { density: 0.0, modulation_depth: 1.0, modulation_time: 4.0, ..TAIL };
    assert_near(decay_time(reverb, 500.0), 1.0, 0.12);
}

#[test]
fn the_lowest_treble_ratio_damps_the_middle_too() {
    let reverb = EaxReverb { decay_time: 1.49, density: 0.36, decay_hf_ratio: 0.1, ..TAIL };
    assert_near(decay_time(reverb, 1000.0), 0.48, 0.1);
    assert_near(decay_time(reverb, 125.0), 1.49, 0.25);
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

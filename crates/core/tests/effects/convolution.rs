//! Convolution, against its definition.

use aloud_core::effect::*;
use aloud_dsp::Input;

use crate::listen::*;

fn convolver(settings: Convolution, channels: &[(Input, [f32; 4])], rate: usize) -> EffectRunner {
    let response = ImpulseResponse { channels, rate: rate as u32, is_field: channels.len() == 4 };
    EffectRunner::with_response(&settings.into(), RATE as u32, Signal::Field, Some(&response))
        .unwrap()
}

#[test]
fn every_tap_of_a_response_of_any_length_comes_on_its_own_frame() {
    let mut random = Random(1);
    // Each length is at the edge of a size of partition, or of a partition.
    for length in [1, 64, 65, 129, 960, 961, 1473, 8128, 8129, 12_225, 30_000] {
        let (ahead, right) = (random.noise(length), random.noise(length));
        let channels = [(Input::F32(&ahead), AHEAD), (Input::F32(&right), RIGHT)];
        let mut input = vec![0.0; length + 20_000];
        let pulses = [(5, 1.0), (6, -0.5), (700, 0.25), (4101, 0.5), (17_000, -1.0)];
        let mut want = vec![[0.0; 2]; input.len()];
        for (frame, height) in pulses {
            input[frame] = height;
            for (want, taps) in want[frame..].iter_mut().zip(ahead.iter().zip(&right)) {
                *want = [want[0] + height * taps.0, want[1] + height * taps.1];
            }
        }
        let [_, y, _, x] =
            play(&mut convolver(Convolution::default(), &channels, RATE), ASKEW, &input);
        for (frame, [ahead, right]) in want.into_iter().enumerate() {
            let error = (x[frame] - ahead).abs().max((y[frame] + right).abs());
            assert!(error < 2e-6, "{error} at frame {frame} of {length}");
        }
    }
}

#[test]
fn a_late_tap_is_waited_for_and_a_second_sound_starts_clean() {
    let mut taps = vec![0_i16; 40_001];
    taps[40_000] = 16_384;
    let mut runner = convolver(Convolution::default(), &[(Input::I16(&taps), AHEAD)], RATE);
    for _ in 0..2 {
        let [mut w, ..] = play(&mut runner, AHEAD, &click(2 * RATE));
        assert_near(std::mem::take(&mut w[40_000]), 0.5, 1e-6);
        assert!(peak(&w) < 1e-6);
    }
}

#[test]
fn a_response_at_another_rate_keeps_its_timing() {
    for rate in [24_000, 44_100, 96_000] {
        let mut taps = vec![0.0; rate / 10 + 1];
        taps[rate / 10] = 1.0;
        let mut runner = convolver(Convolution::default(), &[(Input::F32(&taps), AHEAD)], rate);
        let [w, ..] = play(&mut runner, AHEAD, &click(RATE / 4));
        assert_eq!(w[RATE / 10], peak(&w));
        assert_near(w.iter().sum(), RATE as f32 / rate as f32, 0.01);
    }
}

#[test]
fn an_ambisonic_response_turns_with_the_orientation() {
    // W and X, which is a sound ahead.
    let channels: Vec<_> = (0..4)
        .map(|at| {
            (Input::F32(&AHEAD[at..=at]), std::array::from_fn(|plane| f32::from(plane == at)))
        })
        .collect();
    for (forward, want) in [([0.0, 0.0, -1.0], AHEAD), ([2.0, 0.0, 0.0], RIGHT), ([0.0; 3], AHEAD)]
    {
        let mut runner =
            convolver(Convolution { forward, ..Convolution::default() }, &channels, RATE);
        assert_direction(&play(&mut runner, BEHIND, &click(10)), want, 1e-6);
    }
}

#[test]
fn with_no_response_it_is_silent() {
    let effect = Convolution::default().into();
    let mut runner = EffectRunner::new(&effect, RATE as u32, Signal::Field).unwrap();
    assert_eq!(peak(&play(&mut runner, AHEAD, &Random(1).noise(999)).concat()), 0.0);
}

//! What holds for all effects at any legal settings.

use aloud_core::effect::*;
use aloud_dsp::{BLOCK, Isa};

use crate::listen::*;

#[test]
fn output_has_the_same_bits_at_any_block_size_and_on_every_set() {
    for (effect, signal) in every_effect().flat_map(|it| [(it, Signal::Field), (it, speakers(6))]) {
        let render = |isa, block| {
            let mut random = Random(1);
            let mut runner = runner(effect, 8000, signal);
            let mut bits = Vec::new();
            // The long silence lets the effect go idle; the short stretches interrupt fades.
            let stretches = [(999, 45_001), (50, 3), (70, 0), (1500, 2001), (801, 9000)];
            for (index, (sound, silence)) in stretches.into_iter().enumerate() {
                let mut input: Vec<_> = (0..signal.planes())
                    .map(|_| [vec![0.0; 37], random.noise(sound), vec![0.0; silence]].concat())
                    .collect();
                if index < 3 {
                    input[2].fill(0.0);
                }
                let output = run(&mut runner, isa, block, signal, &input);
                bits.extend(output.iter().flatten().map(|sample| (sample + 0.0).to_bits()));
                runner.update(&scramble(effect, &mut random));
            }
            bits
        };
        let want = render(Isa::SCALAR, BLOCK);
        let sets = Isa::available().into_iter().filter(|isa| isa.name() != "baseline");
        for (isa, block) in sets.flat_map(|isa| [(isa, 100), (isa, 333)]).chain([(Isa::best(), 1)])
        {
            assert!(render(isa, block) == want, "{effect:?} on {} by {block}", isa.name());
        }
    }
}

#[test]
fn any_settings_and_input_give_finite_output_at_any_rate() {
    let mut random = Random(2);
    for effect in every_effect() {
        for (rate, signal) in [(8000, speakers(8)), (44_100, Signal::Field), (384_000, speakers(1))]
        {
            let mut runner = runner(effect, rate, signal);
            for _ in 0..24 {
                let effect = scramble(effect, &mut random);
                runner.update(&effect);
                let mut input: Vec<Vec<f32>> = (0..signal.planes())
                    .map(|_| random.noise(rate / 25).iter().map(|sample| sample * 2e9).collect())
                    .collect();
                input[0][5] = f32::NAN;
                let output = run(&mut runner, Isa::best(), BLOCK, signal, &input);
                assert!(output.iter().flatten().all(|sample| sample.abs() < 1e15), "{effect:?}");
            }
        }
    }
}

#[test]
fn no_reverb_grows() {
    let mut random = Random(3);
    for _ in 0..40 {
        let effect = scramble(EaxReverb::GENERIC.into(), &mut random);
        let input = [random.noise(2000), vec![0.0; 62_000]].concat();
        let output = play(&mut runner(effect, 8000, Signal::Field), AHEAD, &input);
        let stretch =
            |start: usize| output.iter().map(|side| energy(&side[start..][..16_000])).sum::<f32>();
        assert!(stretch(48_000) <= 0.5 * stretch(0), "{effect:?}");
    }
}

#[test]
fn tails_fade_out_without_denormals_then_cost_nothing_until_the_next_sound() {
    for effect in every_effect() {
        let mut runner = runner(effect, RATE, Signal::Field);
        for _ in 0..2 {
            let mut output = [[9.0; BLOCK]; 4];
            let mut planes = output.each_mut().map(|plane| &mut plane[..]);
            assert!(!runner.process(Isa::best(), &mut planes, false), "{effect:?}");
            let input = [Random(4).noise(1000), vec![0.0; 6 * RATE]].concat();
            let output = play(&mut runner, ASKEW, &input);
            assert!(!output.iter().flatten().any(|sample| sample.is_subnormal()), "{effect:?}");
            assert!(peak(&output[0]) > 0.001, "{effect:?}");
        }
    }
}

#[test]
fn every_effect_is_as_loud_wherever_its_source_is() {
    let noise = Random(6).noise(RATE / 4);
    for effect in every_effect() {
        let level = |direction| decibels(energy(&field(effect, direction, &noise).concat()));
        for direction in [RIGHT, BEHIND, ASKEW] {
            assert_near(level(direction), level(AHEAD), 0.3);
        }
    }
}

#[test]
fn an_effect_that_does_not_place_its_output_keeps_the_direction() {
    let noise = Random(6).noise(RATE / 4);
    for effect in every_effect().filter(|effect| !effect.is_omnidirectional()) {
        // The two sides of a chorus sweep out of step, which widens what lies between them.
        let in_step = Chorus { phase: 0, ..Chorus::default() }.into();
        let steady = if matches!(effect, Effect::Chorus(_)) { in_step } else { effect };
        for (effect, direction) in [(effect, RIGHT), (steady, BEHIND), (steady, ASKEW)] {
            assert_direction(&field(effect, direction, &noise), direction, 0.01);
        }
    }
}

#[test]
fn on_speakers_such_an_effect_keeps_each_channel_to_itself() {
    for effect in every_effect().filter(|effect| !effect.is_omnidirectional()) {
        for count in 1..=8 {
            let mut input = vec![vec![0.0; 3000]; count];
            input[count - 1] = Random(1).noise(3000);
            let mut runner = runner(effect, RATE, speakers(count));
            let output = run(&mut runner, Isa::best(), BLOCK, speakers(count), &input);
            let heard: Vec<_> = (0..count).filter(|&it| peak(&output[it]) > 0.0).collect();
            assert_eq!(heard, [count - 1], "{effect:?}");
        }
    }
}

#[test]
fn a_reverb_on_speakers_fills_all_but_the_subwoofer_at_one_level() {
    let level = |count: usize| {
        let mut input = vec![vec![0.0; RATE / 2]; count];
        input[0][0] = 1.0;
        let mut runner = runner(EaxReverb::GENERIC, RATE, speakers(count));
        let output = run(&mut runner, Isa::best(), BLOCK, speakers(count), &input);
        assert!(output.iter().enumerate().all(|(index, it)| (peak(it) > 0.0) == (index != 3)));
        decibels(energy(&output.concat()))
    };
    for count in [1, 2, 8] {
        assert_near(level(count), level(6), 2.5);
    }
}

#[test]
fn an_effect_stays_awake_through_its_longest_delay() {
    let late = EaxReverb {
        reflections_delay: 0.3,
        late_reverb_delay: 0.1,
        reflections_gain: 0.0,
        ..EaxReverb::GENERIC
    };
    let [left, _] = stereo(late, &click(RATE / 2));
    assert!(peak(&left[..RATE * 39 / 100]) == 0.0 && peak(&left) > 0.001);
}

#[test]
fn changing_settings_does_not_click() {
    // Fast sweeps, jagged carriers and hard clipping make treble even at steady settings, and
    // tones or sidebands near 400 Hz would leak into the measuring band.
    let smooth = |effect: Effect| match effect {
        Effect::RingModulator(ring) => {
            let waveform = Carrier::Sine;
            RingModulator { frequency: ring.frequency / 100.0, waveform, ..ring }.into()
        }
        Effect::Distortion(mut distortion) => {
            distortion.edge *= 0.1;
            distortion.into()
        }
        Effect::Chorus(chorus) => Chorus { rate: chorus.rate / 20.0, ..chorus }.into(),
        Effect::Flanger(flanger) => Flanger { rate: flanger.rate / 20.0, ..flanger }.into(),
        Effect::FrequencyShifter(shifter) => {
            FrequencyShifter { frequency: shifter.frequency / 200.0, ..shifter }.into()
        }
        Effect::PitchShifter(shifter) => {
            PitchShifter { coarse_tune: shifter.coarse_tune.min(7), ..shifter }.into()
        }
        Effect::Autowah(wah) => {
            let [attack_time, release_time] =
                [wah.attack_time, wah.release_time].map(|it| it.max(0.05));
            Autowah { attack_time, release_time, ..wah }.into()
        }
        Effect::Dialogue(Dialogue { gain }) => Dialogue { gain: gain / f32::MAX }.into(),
        Effect::LowFrequency(LowFrequency { gain }) => {
            LowFrequency { gain: gain / f32::MAX }.into()
        }
        other => other,
    };
    let mut random = Random(5);
    let mut input = sine(200.0, 0.3, 3 * RATE);
    for (n, sample) in input[..4800].iter_mut().enumerate() {
        *sample *= (n as f32 / 4800.0 * std::f32::consts::FRAC_PI_2).sin().powi(2);
    }
    for effect in every_effect() {
        let mut runner = runner(smooth(effect), RATE, Signal::Field);
        let mut left = Vec::new();
        for stretch in input.chunks(9001).flat_map(|long| long.chunks(8500)) {
            left.extend(&play(&mut runner, AHEAD, stretch)[0]);
            runner.update(&smooth(scramble(effect, &mut random)));
        }
        let burst = peak(&band(&left, 8000.0, 1.0)) / peak(&left);
        assert!(burst < 0.003, "bursts of {burst} from {effect:?}");
    }
}

//! What holds for all effects at any legal settings.

use aloud_core::effect::*;
use aloud_dsp::{BLOCK, Isa};

use crate::listen::*;

/// Random settings, half of them at an end of their range.
fn scramble(mut effect: Effect, random: &mut Random) -> Effect {
    for parameter in effect.parameters() {
        let share = (2.0 * random.next() - 0.5).clamp(0.0, 1.0);
        let value = match parameter.kind {
            Kind::Float { min, max } => Value::Float((min + (max - min) * share).min(max)),
            Kind::Int { min, max } => Value::Int(min + ((max - min) as f32 * share + 0.5) as i32),
            Kind::Vector => Value::Vector([share * f32::MAX, random.next(), random.next() - 0.5]),
        };
        effect.set(parameter.id, value).unwrap();
    }
    effect
}

#[test]
fn output_has_the_same_bits_at_any_block_size_and_on_every_set() {
    for effect in every_effect() {
        let render = |isa, block| {
            let mut random = Random(1);
            let mut runner = EffectRunner::new(&effect, 8000);
            let mut bits = Vec::new();
            // The long silence lets the effect fall asleep; the short stretches interrupt fades.
            for (sound, silence) in [(999, 45_001), (50, 3), (70, 0), (1500, 2001), (801, 9000)] {
                let sides = [(); 2]
                    .map(|()| [vec![0.0; 37], random.noise(sound), vec![0.0; silence]].concat());
                let output = run(&mut runner, isa, block, [&sides[0], &sides[1]]);
                bits.extend(output.iter().flatten().map(|sample| sample.to_bits()));
                runner.update(&scramble(effect, &mut random));
            }
            bits
        };
        let want = render(Isa::SCALAR, BLOCK);
        for isa in Isa::available().into_iter().filter(|isa| isa.name() != "baseline") {
            for block in [1, 100, 333] {
                assert!(render(isa, block) == want, "{effect:?} on {} by {block}", isa.name());
            }
        }
    }
}

#[test]
fn any_settings_and_input_give_finite_output_at_any_rate() {
    let mut random = Random(2);
    for effect in every_effect() {
        for rate in [8000, 44_100, 384_000] {
            let mut runner = EffectRunner::new(&effect, rate);
            for _ in 0..24 {
                let effect = scramble(effect, &mut random);
                runner.update(&effect);
                let mut input: Vec<f32> =
                    random.noise(rate as usize / 25).iter().map(|sample| sample * 2e9).collect();
                input[5] = f32::NAN;
                let output = run(&mut runner, Isa::best(), BLOCK, [&input, &input]);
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
        let mut runner = EffectRunner::new(&effect, 8000);
        let output = run(&mut runner, Isa::best(), BLOCK, [&input, &input]);
        let stretch =
            |start: usize| output.iter().map(|side| energy(&side[start..][..16_000])).sum::<f32>();
        assert!(stretch(48_000) <= 0.5 * stretch(0), "{effect:?}");
    }
}

#[test]
fn tails_fade_out_without_denormals_then_cost_nothing_until_the_next_sound() {
    for effect in every_effect() {
        let mut runner = EffectRunner::new(&effect, RATE as u32);
        for _ in 0..2 {
            let mut output = [[9.0; BLOCK]; 4];
            assert!(!runner.process(
                Isa::best(),
                None,
                output.each_mut().map(|side| &mut side[..])
            ));
            assert_eq!(output, [[9.0; BLOCK]; 4]);
            let input = [Random(4).noise(1000), vec![0.0; 6 * RATE]].concat();
            let output = run(&mut runner, Isa::best(), BLOCK, [&input, &input]);
            assert!(!output.iter().flatten().any(|sample| sample.is_subnormal()), "{effect:?}");
            assert!(peak(&output[0]) > 0.001, "{effect:?}");
        }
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
    // sidebands above 400 Hz would leak into the measuring band.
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
        other => other,
    };
    let mut random = Random(5);
    let mut input = sine(200.0, 0.3, 3 * RATE);
    for (n, sample) in input[..4800].iter_mut().enumerate() {
        *sample *= (n as f32 / 4800.0 * std::f32::consts::FRAC_PI_2).sin().powi(2);
    }
    for effect in every_effect() {
        let mut runner = EffectRunner::new(&smooth(effect), RATE as u32);
        let mut left = Vec::new();
        for stretch in input.chunks(9001).flat_map(|long| long.chunks(8500)) {
            left.extend(&run(&mut runner, Isa::best(), BLOCK, [stretch, stretch])[0]);
            runner.update(&smooth(scramble(effect, &mut random)));
        }
        let burst = peak(&band(&left, 8000.0, 1.0)) / peak(&left);
        assert!(burst < 0.003, "bursts of {burst} from {effect:?}");
    }
}

//! Faults that OpenAL Soft has, each with the rest of its kind.

use aloud::{
    BufferId, Filter, Format, SourceState,
    effect::{Chorus, Compressor, Effect, Flanger},
    raw::Offset,
};
use aloud_tests::*;

#[test]
fn a_source_that_faces_exactly_away_or_towards_has_the_gain_of_that_side() {
    let mut rig = Rig::mono();
    let source = rig.context.source().buffer(&rig.buffer(&[1.0])).rolloff_factor(0.0);
    let source = source.cone(60.0, 120.0, 0.1).build().unwrap();
    let grid = (0..13 * 13 * 3).map(|n| [n % 13 - 6, n / 13 % 13 - 6, n / 169].map(|it| it as f32));
    for position in grid.filter(|&it| it != [0.0; 3]).chain([[1e-30; 3], [f32::MAX; 3]]) {
        for (sign, gain) in [(1.0, 0.1), (-1.0, 1.0)] {
            source.set_position(position).unwrap();
            source.set_direction(position.map(|it| it * sign)).unwrap();
            source.play().unwrap();
            assert_near(rig.render(2).samples()[0], gain);
        }
    }
}

#[test]
fn a_skewed_scaled_or_useless_up_vector_changes_neither_level_nor_pan() {
    let mut rig = Rig::default();
    let source = rig.drone(500.0);
    source.set_position([1.0, 0.5, -2.0]).unwrap();
    let upright = [rig.gain(), rig.listen().balance()];
    for length in [1.0, 1e-40, f32::MAX] {
        for up in [[0.0, 1.0, -1.0], [0.0, 0.01, 1.0], [0.0, 0.0, -1.0], [0.0; 3]] {
            let (forward, up) = ([0.0, 0.0, -length], up.map(|it: f32| it * length));
            rig.context.listener().set_orientation(forward, up).unwrap();
            assert_all_near([rig.gain(), rig.listen().balance()], upright);
        }
    }
}

#[test]
fn samples_that_are_not_finite_are_silence_however_they_come_in() {
    let (mut rig, format) = (Rig::mono(), Format::mono(RATE));
    let samples = [0.5, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.25];
    let made = rig.device.create_buffer().unwrap();
    made.fill_with(format, move |out| out.iter_mut().zip(samples).map(|(a, b)| *a = b).count())
        .unwrap();
    let doubles = rig.device.buffer(format, &[0.5, f64::NAN, f64::MAX, f64::MIN, 0.25]).unwrap();
    for buffer in [rig.buffer(&samples), doubles, made] {
        rig.context.source().buffer(&buffer).play().unwrap();
        assert_samples(&rig.render(6), &[0.5, 0.0, 0.0, 0.0, 0.25, 0.0]);
    }
}

#[test]
fn no_offset_upsets_a_queue_that_holds_buffer_zero() {
    let units = [Offset::Frames, Offset::Seconds, Offset::Bytes];
    let values = [-1.0, -0.5, 0.0, 99.9, 100.0, 1e18, -1e18, f64::MAX, f64::MIN, f64::NAN];
    for (offset, looping) in
        units.iter().flat_map(|unit| values.map(unit)).zip([false, true].repeat(15))
    {
        let mut rig = Rig::mono();
        let (source, buffer) = (rig.context.source().looping(looping), rig.buffer(&[0.5; 100]));
        let (source, engine, context) =
            (source.build().unwrap(), rig.device.engine(), rig.context.id());
        engine.queue(context, source.id(), &[BufferId(0), buffer.id(), BufferId(0)]).unwrap();
        source.play().unwrap();
        if let Err(error) = engine.seek(context, source.id(), offset) {
            assert_eq!(error.kind(), aloud::ErrorKind::InvalidValue, "{offset:?}");
        }
        let peak = rig.render(RATE as usize + 200).peak(aloud::Channel::Centre);
        assert!(peak < 0.6, "{offset:?}");
        assert_eq!(source.state() == SourceState::Playing, looping, "{offset:?}");
    }
}

#[test]
fn no_speed_or_pitch_hangs_the_mixer_or_leaves_a_mark() {
    without_hanging(|| {
        let mut rig = Rig::mono();
        let source = rig.context.source().buffer(&rig.buffer(&tone(1_000.0, 48))).looping(true);
        let source = source.position([0.0, 0.0, -1.0]).play().unwrap();
        let (context, listener) = (rig.context.clone(), rig.context.listener());
        let set = |[sound, own, listeners, factor]: [f32; 4]| {
            context.set_speed_of_sound(sound.abs().max(f32::MIN_POSITIVE)).unwrap();
            source.set_velocity([own; 3]).and(listener.set_velocity([listeners; 3])).unwrap();
            context.set_doppler_factor(factor.abs()).and(source.set_pitch(factor.abs())).unwrap();
        };
        for case in 0..256 {
            set([0, 2, 4, 6].map(|shift| [0.0, 1.0, f32::MAX, f32::MIN][case >> shift & 3]));
            assert!(rig.render(64).level() < 0.3 && source.offset_frames() < 48);
        }
        set([343.3, 0.0, 0.0, 1.0]);
        assert_all_near([rig.gain(), rig.listen().pitch().unwrap()], [1.0, 1_000.0]);
    });
}

fn through(effect: Effect, samples: &[f32]) -> aloud::Take {
    let mut rig = Rig::mono();
    let slot = rig.context.create_effect_slot(effect).unwrap();
    let source = rig.context.source().buffer(&rig.buffer(samples)).send(&slot);
    source.filter(Filter::NONE.with_gain(0.0)).play().unwrap();
    rig.render(2 * WINDOW)
}

#[test]
fn no_effect_is_silent() {
    let effects: Vec<_> = (0..=0x8000).filter_map(Effect::of_type).collect();
    assert_eq!(effects.len(), 13);
    for effect in effects.into_iter().chain([Compressor { enabled: false }.into()]) {
        assert!(through(effect, &tone(1_000.0, WINDOW)).level() > 1e-3, "{effect:?}");
    }
}

#[test]
fn the_feedback_of_chorus_and_flanger_passes_through_the_delay() {
    let (depth, feedback, delay) = (0.0, 0.5, 0.004);
    let chorus = Chorus { depth, feedback, delay, ..Chorus::default() };
    let flanger = Flanger { depth, feedback, delay, ..Flanger::default() };
    for effect in [chorus.into(), flanger.into()] {
        let take = through(effect, &[0.5]);
        let repeat = |n: usize| take.samples()[192 * n - 96..][..192].iter().sum::<f32>();
        assert!(repeat(1) > 0.1);
        assert_all_near([repeat(2) / repeat(1), repeat(3) / repeat(1)], [0.5, 0.25]);
    }
}

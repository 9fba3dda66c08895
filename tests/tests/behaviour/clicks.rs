//! No change is heard as a click, and no attack is blunted.

use std::time::Duration;

use aloud::{
    AttenuationTable, Channel, DistanceModel, EffectSlot, Filter, Format, Hrtf, Insert, Routing,
    Source,
    effect::{Echo, Equalizer},
};
use aloud_tests::{RATE, Rig, assert_near, tone};

type Change = fn(&Rig, &Source, &EffectSlot);

/// The largest second difference, which a 50 Hz tone all but lacks, as a share of the peak.
fn roughness(samples: &[f32]) -> f32 {
    let bend = |run: &[f32]| (run[0] - 2.0 * run[1] + run[2]).abs();
    samples.windows(3).map(bend).fold(0.0, f32::max) / 0.25
}

#[test]
fn no_change_to_a_playing_source_clicks() {
    let changes: &[(&str, Change)] = &[
        ("gain", |_, it, _| it.set_gain(0.0).unwrap()),
        ("gain back", |_, it, _| it.set_gain(1.0).unwrap()),
        ("position", |_, it, _| it.set_position([1.0, 0.0, 0.0]).unwrap()),
        ("position across", |_, it, _| it.set_position([-1.0, 0.0, 0.0]).unwrap()),
        ("pause", |_, it, _| it.pause().unwrap()),
        ("resume", |_, it, _| it.play().unwrap()),
        ("seek", |_, it, _| it.seek_frame(720).unwrap()),
        ("pitch", |_, it, _| it.set_pitch(1.1).unwrap()),
        ("filter", |_, it, _| it.set_filter(Filter::high_pass(0.1)).unwrap()),
        ("no filter", |_, it, _| it.set_filter(Filter::NONE).unwrap()),
        ("send", |_, it, slot| it.set_send(0, slot, Filter::NONE).unwrap()),
        ("slot gain", |_, _, slot| slot.set_gain(0.5).unwrap()),
        ("slot target", |rig, _, slot| {
            let target = rig.context.create_effect_slot(Equalizer::default()).unwrap();
            slot.set_target(Some(&target)).unwrap();
        }),
        ("bus", |rig, it, slot| {
            let bus = rig.device.master().child("bus").unwrap();
            bus.set_gain(0.5).and(it.set_bus(&bus)).and(slot.set_bus(&bus)).unwrap();
        }),
        ("bus gain", |_, it, _| it.bus().set_gain(1.0).unwrap()),
        ("bus filter", |_, it, _| it.bus().set_low_pass(Some(500.0)).unwrap()),
        ("bus cutoff", |_, it, _| it.bus().set_low_pass(Some(60.0)).unwrap()),
        ("no bus filter", |_, it, _| it.bus().set_low_pass(None).unwrap()),
        ("bus effect", |_, it, _| {
            it.bus().set_effects(&[Insert::new(Equalizer::default())]).unwrap();
        }),
        ("bus effect's gain", |_, it, _| {
            it.bus().set_effects(&[Insert::new(Equalizer::default()).with_wet(0.5)]).unwrap();
        }),
        ("no bus effect", |_, it, _| it.bus().set_effects(&[]).unwrap()),
        ("bus pause", |_, it, _| it.bus().pause().unwrap()),
        ("bus resume", |_, it, _| it.bus().resume().unwrap()),
        ("UHJ", |rig, _, _| rig.device.set_uhj(true)),
        ("HRTF with an effect", |rig, _, _| rig.device.set_hrtf(Some(Hrtf::built_in()))),
        ("no slot target", |_, _, slot| slot.set_target(None).unwrap()),
        ("radius", |_, it, _| it.set_radius(5.0).unwrap()),
        ("no UHJ", |rig, _, _| rig.device.set_uhj(false)),
        ("no HRTF", |rig, _, _| rig.device.set_hrtf(None)),
        ("balance", |_, it, _| it.set_balance_enabled(true).unwrap()),
        ("no balance", |_, it, _| it.set_balance_enabled(false).unwrap()),
        ("effect type", |_, _, slot| slot.set_effect(Echo::default()).unwrap()),
        ("no send", |_, it, _| it.clear_send(0).unwrap()),
        ("HRTF", |rig, _, _| rig.device.set_hrtf(Some(Hrtf::built_in()))),
        ("bypass", |_, it, _| it.set_routing(Routing::Direct).unwrap()),
        ("budget", |rig, _, _| rig.device.set_voice_budget(Some(0))),
        ("no budget", |rig, _, _| rig.device.set_voice_budget(None)),
        ("table", |rig, _, _| {
            rig.context
                .set_attenuation_table(Some(&AttenuationTable::new(&[0.1]).unwrap()))
                .unwrap();
            rig.context.set_distance_model(DistanceModel::Table).unwrap();
        }),
        ("new table", |rig, _, _| {
            rig.context
                .set_attenuation_table(Some(&AttenuationTable::new(&[1.0]).unwrap()))
                .unwrap();
        }),
        ("fade", |_, it, _| it.fade_gain(0.8, Duration::from_millis(10)).unwrap()),
        ("stop", |_, it, _| it.stop().unwrap()),
    ];
    let mut rig = Rig::default();
    let source = rig.drone(50.0);
    let slot = rig.context.create_effect_slot(Equalizer::default()).unwrap();
    let mut before = rig.render(960 + 240);
    for (name, change) in changes {
        change(&rig, &source, &slot);
        let after = rig.render(1_440);
        before.append(&after);
        for channel in [Channel::Left, Channel::Right] {
            let roughness = roughness(&before.channel(channel));
            assert!(roughness < 0.02, "{name}: the wave bends by {roughness}");
        }
        before = after;
    }
}

#[test]
fn a_sound_starts_at_its_full_level() {
    let mut rig = Rig::default();
    let step = rig.buffer(&[0.5; 100]);
    rig.context.source().buffer(&step).position([1.0, 0.0, 0.0]).play().unwrap();
    assert_eq!(rig.render(100).channel(Channel::Right), [0.5; 100]);
}

#[test]
fn a_start_within_a_sound_is_faded_in() {
    let mut rig = Rig::default();
    let source = rig.context.source().buffer(&rig.buffer(&[0.5; 4_800])).pan(1.0);
    source.offset(Duration::from_millis(10)).play().unwrap();
    let right = rig.render(512).channel(Channel::Right);
    assert!(right[0].abs() < 0.01);
    assert_near(right[511], 0.5);
}

#[test]
fn a_tone_cut_into_queued_pieces_has_the_bits_of_the_whole() {
    let (samples, format) = (tone(440.0, 10_000), Format::mono(22_050));
    let mut whole = Rig::default();
    whole.context.source().buffer(&whole.device.buffer(format, &samples).unwrap()).play().unwrap();

    let mut cut = Rig::default();
    let source = cut.context.source().build().unwrap();
    for piece in samples.chunks(701) {
        source.queue(&cut.device.buffer(format, piece).unwrap()).unwrap();
    }
    source.play().unwrap();
    for _ in 0..100 {
        assert_eq!(cut.render(241), whole.render(241));
        source.unqueue(source.processed()).unwrap();
    }
}

#[test]
fn a_loop_has_the_bits_of_its_copies_laid_end_to_end() {
    let cycle = tone(RATE as f32 / 100.0, 100);
    let takes = [(cycle.clone(), true), (cycle.repeat(200), false)].map(|(samples, looping)| {
        let mut rig = Rig::default();
        let source = rig.context.source().buffer(&rig.buffer(&samples)).pitch(1.37);
        let _source = source.resampler(aloud::Resampler::Sinc).looping(looping).play().unwrap();
        rig.render(10_000)
    });
    assert_eq!(takes[0], takes[1]);
    assert!(!takes[0].is_silent() && !takes[0].has_clicks());
}

#[test]
fn a_source_that_stands_still_fades_to_silence_and_back() {
    type Call = fn(&Rig, &Source);
    let stops: [(Call, Call); 3] = [
        (|_, it| it.set_pitch(0.0).unwrap(), |_, it| it.set_pitch(1.0).unwrap()),
        (
            |_, it| it.fade_pitch(0.0, Duration::from_millis(5)).unwrap(),
            |_, it| it.set_pitch(1.0).unwrap(),
        ),
        // The listener outruns the sound.
        (
            |rig, _| rig.context.listener().set_velocity([0.0, 0.0, 400.0]).unwrap(),
            |rig, _| rig.context.listener().set_velocity([0.0; 3]).unwrap(),
        ),
    ];
    for (stop, go_on) in stops {
        let mut rig = Rig::default();
        let source = rig.drone(50.0);
        let mut take = rig.render(200);
        stop(&rig, &source);
        take.append(&rig.render(1_000));
        assert!(take.slice(800..).is_silent());
        go_on(&rig, &source);
        take.append(&rig.render(1_000));
        assert!(take.slice(1_500..).peak(Channel::Left) > 0.1);
        let left = take.channel(Channel::Left);
        assert!(roughness(&left) < 0.01, "{}", roughness(&left));
    }
}

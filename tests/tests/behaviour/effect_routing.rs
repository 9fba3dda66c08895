//! Where an effect's output goes: to every speaker, through HRTF, or into another slot.

use aloud::{
    Channel::*,
    EffectSlot, ErrorKind, Filter, Format, Hrtf,
    Layout::*,
    effect::{Dialogue, EaxReverb, Effect, Equalizer, LowFrequency},
    limits::MAX_SENDS,
};
use aloud_tests::*;

fn equalizer(rig: &Rig) -> EffectSlot {
    rig.context.create_effect_slot(Equalizer::default()).unwrap()
}

#[test]
fn on_stereo_a_flat_equalizer_sounds_as_the_direct_path_does() {
    let mut rig = Rig::default();
    let slot = equalizer(&rig);
    for degrees in [0.0, 25.0, -70.0, 140.0, 180.0] {
        let source = rig.drone(500.0);
        source.set_position(direction(degrees)).unwrap();
        let dry = rig.listen();
        send_only_to(&source, &slot);
        let wet = rig.listen();
        assert_all_near([Left, Right].map(|it| wet.rms(it)), [Left, Right].map(|it| dry.rms(it)));
    }
}

#[test]
fn on_surround_an_effect_keeps_the_direction_and_the_level() {
    for layout in [Quad, Surround51, Surround61, Surround71] {
        let mut rig = Rig::with_format(Format::new(layout, RATE));
        let (source, slot) = (rig.drone(500.0), equalizer(&rig));
        send_only_to(&source, &slot);
        for degrees in [0.0, 45.0, -100.0, 180.0] {
            source.set_position(direction(degrees)).unwrap();
            let (azimuth, _) = energy_vector(&rig.listen());
            let miss = (azimuth - degrees + 540.0) % 360.0 - 180.0;
            assert!(miss.abs() < 15.0, "{degrees} is at {azimuth} on {layout}");
            assert_near(rig.gain(), 1.0);
        }
    }
}

#[test]
fn on_headphones_the_far_ear_hears_an_effect_and_a_reverb_can_be_panned() {
    let panned = [-1.0, 0.0, 0.0];
    let reverb = EaxReverb { reflections_pan: panned, late_reverb_pan: panned, ..EaxReverb::ROOM };
    for (effect, degrees) in [(Effect::from(Equalizer::default()), -90.0), (reverb.into(), 0.0)] {
        let mut rig = Rig::default();
        rig.device.set_hrtf(Some(Hrtf::built_in()));
        let (source, slot) = (rig.drone(1_500.0), rig.context.create_effect_slot(effect).unwrap());
        source.set_position(direction(degrees)).unwrap();
        send_only_to(&source, &slot);
        let take = rig.listen();
        let shadow = take.rms(Left) / take.rms(Right);
        assert!((1.5..5.0).contains(&shadow), "{shadow} for {effect:?}");
    }
}

#[test]
fn a_room_is_as_loud_whichever_way_the_listener_faces() {
    for (layout, hrtf) in [(Stereo, false), (Stereo, true), (Surround51, false)] {
        let levels = [0.0, 90.0, 180.0].map(|degrees| {
            let mut rig = Rig::with_format(Format::new(layout, RATE));
            rig.device.set_hrtf(hrtf.then(Hrtf::built_in));
            let slot = rig.context.create_effect_slot(EaxReverb::ROOM).unwrap();
            let source = rig.drone(700.0);
            send_only_to(&source, &slot);
            rig.context.listener().set_orientation(direction(degrees), [0.0, 1.0, 0.0]).unwrap();
            rig.listen().level()
        });
        assert!(levels[0] > 1e-3);
        assert_all_near(levels, [levels[0]; 3]);
    }
}

#[test]
fn air_does_not_dull_a_send_whose_gain_is_not_automatic() {
    let [near, far] = [1.0, 100.0].map(|metres| {
        let mut rig = Rig::default();
        let slot = rig.context.create_effect_slot(EaxReverb::ROOM).unwrap();
        let source = rig.drone(7_000.0);
        send_only_to(&source, &slot);
        source.set_air_absorption(3.0).and(source.set_auto_send_gain(false)).unwrap();
        source.set_position([0.0, 0.0, -metres]).unwrap();
        rig.listen().level()
    });
    assert_near(far, near);
}

#[test]
fn a_dedicated_effect_feeds_its_speaker_alone() {
    let (dialogue, rumble) = (Effect::from(Dialogue::default()), LowFrequency::default().into());
    for (effect, layout, speakers) in [
        (dialogue, Surround51, &[Centre][..]),
        (rumble, Surround71, &[Lfe]),
        (dialogue, Stereo, &[Left, Right]),
        (rumble, Stereo, &[]),
    ] {
        let mut rig = Rig::with_format(Format::new(layout, RATE));
        let (source, slot) = (rig.drone(100.0), rig.context.create_effect_slot(effect).unwrap());
        source.set_position(direction(120.0)).unwrap();
        send_only_to(&source, &slot);
        assert_eq!(speakers_heard(&rig.listen()), speakers);
    }
}

#[test]
fn a_slot_with_a_target_is_heard_through_it_on_the_same_frame() {
    let mut rig = Rig::mono();
    // The older slots are the later ones in the chain.
    let [last, middle, first] = [(); 3].map(|()| equalizer(&rig));
    let source = rig.drone(500.0);
    send_only_to(&source, &first);
    let alone = rig.listen();
    first.set_target(Some(&middle)).and(middle.set_target(Some(&last))).unwrap();
    middle.set_gain(0.5).and(last.set_gain(0.5)).unwrap();
    assert_eq!(first.target().map(|it| it.id()), Some(middle.id()));
    drop((middle, last));
    rig.render(WINDOW - SETTLE);
    let chained = rig.listen();
    let differs = |(a, b): (&f32, &f32)| (0.25 * a - b).abs() > 1e-4;
    assert_eq!(alone.samples().iter().zip(chained.samples()).position(differs), None);
    first.set_target(None).unwrap();
    assert_near(rig.gain(), 1.0);
}

#[test]
fn a_target_that_closes_a_loop_or_is_in_another_context_is_refused() {
    let rig = Rig::default();
    let [a, b, c] = [(); 3].map(|()| equalizer(&rig));
    a.set_target(Some(&b)).and(b.set_target(Some(&c))).unwrap();
    for slot in [&a, &c] {
        assert_refused(slot.set_target(Some(&a)), ErrorKind::InvalidOperation, "loop");
    }
    let foreign = rig.device.create_context().unwrap().create_effect_slot(Equalizer::default());
    assert_refused(a.set_target(Some(&foreign.unwrap())), ErrorKind::InvalidName, "another");
    assert_eq!((a.target().map(|it| it.id()), c.target().is_none()), (Some(b.id()), true));
}

#[test]
fn each_of_six_sends_is_heard() {
    let mut rig = Rig::mono();
    rig.device.set_max_sends(MAX_SENDS).unwrap();
    let (source, slots) = (rig.drone(500.0), [(); 6].map(|()| equalizer(&rig)));
    for (index, slot) in slots.iter().enumerate() {
        source.set_send(index, slot, Filter::NONE.with_gain(0.1)).unwrap();
    }
    assert_near(rig.gain(), 1.6);
}

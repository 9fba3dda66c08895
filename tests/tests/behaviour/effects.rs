//! Filters, sends and effect slots.

use aloud::{
    Channel, EffectSlot,
    ErrorKind::*,
    Filter, Format, Source,
    effect::{EaxReverb, Echo, Equalizer, Reverb},
};
use aloud_tests::*;

const MUTE: Filter = Filter::NONE.with_gain(0.0);

/// A drone that is heard only through a slot that changes nothing.
fn wet_drone(rig: &Rig, hz: f32) -> (Source, EffectSlot) {
    let (source, slot) = (rig.drone(hz), rig.context.create_effect_slot(Equalizer::default()));
    let slot = slot.unwrap();
    source.set_filter(MUTE).unwrap();
    source.set_send(0, &slot, Filter::NONE).unwrap();
    (source, slot)
}

#[test]
fn a_filter_has_its_gains_at_250_hz_and_5_khz_on_the_direct_path_and_on_a_send() {
    for (filter, gains) in [
        (Filter::low_pass(0.25), [1.0, 0.25]),
        (Filter::high_pass(0.25), [0.25, 1.0]),
        (Filter::band_pass(0.5, 0.25).with_gain(0.5), [0.25, 0.125]),
    ] {
        for (hz, gain) in [250.0, 5_000.0].into_iter().zip(gains) {
            let mut rig = Rig::mono();
            let (source, slot) = wet_drone(&rig, hz);
            source.set_send(0, &slot, filter).unwrap();
            assert_near(rig.gain(), gain);
            source.clear_send(0).unwrap();
            source.set_filter(filter).unwrap();
            assert_near(rig.gain(), gain);
        }
    }
}

#[test]
fn air_and_the_cone_dull_the_treble() {
    let mut rig = Rig::mono();
    rig.context.set_distance_model(aloud::DistanceModel::None).unwrap();
    let source = rig.drone(5_000.0);
    source.set_position([0.0, 0.0, -61.0]).unwrap();
    source.set_air_absorption(1.0).unwrap();
    assert_near(rig.gain(), 0.708);
    rig.context.listener().set_metres_per_unit(2.0).unwrap();
    assert_near(rig.gain(), 0.501);

    source.set_air_absorption(0.0).unwrap();
    source.set_direction([0.0, 0.0, -1.0]).unwrap();
    source.set_cone_inner_angle(10.0).unwrap();
    source.set_cone_outer_gain(1.0).unwrap();
    source.set_cone_outer_gain_hf(0.25).unwrap();
    assert_near(rig.gain(), 0.25);
    source.set_auto_direct_hf(false).unwrap();
    assert_near(rig.gain(), 1.0);
}

#[test]
fn a_send_follows_the_gains_of_source_and_slot_and_the_room_rolloff() {
    let mut rig = Rig::mono();
    let (source, slot) = wet_drone(&rig, 500.0);
    source.set_position([0.0, 0.0, -4.0]).unwrap();
    source.set_gain(0.5).unwrap();
    assert_near(rig.gain(), 0.5);
    slot.set_gain(0.5).unwrap();
    assert_near(rig.gain(), 0.25);
    source.set_room_rolloff_factor(1.0).unwrap();
    assert_near(rig.gain(), 0.0625);
    drop(slot);
    assert!(rig.listen().is_silent());
}

#[test]
fn a_source_has_two_sends_and_four_on_request() {
    let mut rig = Rig::mono();
    let (source, slot) = wet_drone(&rig, 500.0);
    assert_refused(source.set_send(2, &slot, Filter::NONE), InvalidValue, "index is 2");
    rig.device.set_max_sends(4).unwrap();
    (1..4).for_each(|send| source.set_send(send, &slot, Filter::NONE).unwrap());
    assert_near(rig.gain(), 4.0);
    assert_refused(source.clear_send(4), InvalidValue, "index is 4");
}

#[test]
fn bad_filters_effects_and_slots_are_refused_and_change_nothing() {
    let mut rig = Rig::mono();
    let (source, slot) = wet_drone(&rig, 500.0);
    let (bad, other) = (Echo { delay: 9.0, ..Echo::default() }, rig.device.create_context());
    let foreign = other.unwrap().create_effect_slot(Echo::default()).unwrap();
    assert_refused(source.set_send(0, &foreign, MUTE), InvalidName, "another context");
    assert_refused(source.set_send(0, &slot, Filter::low_pass(2.0)), InvalidValue, "gain is 2");
    assert_refused(source.set_filter(Filter::high_pass(f32::NAN)), InvalidValue, "NaN");
    assert_refused(slot.set_gain(1.5), InvalidValue, "1.5");
    assert_refused(slot.set_effect(bad), InvalidValue, "delay is 9");
    assert_refused(rig.context.create_effect_slot(bad), InvalidValue, "delay is 9");
    assert_near(rig.gain(), 1.0);
}

#[test]
fn an_echo_comes_after_its_delay() {
    let mut rig = Rig::default();
    let slot = rig.context.create_effect_slot(Echo { delay: 0.05, ..Echo::default() }).unwrap();
    rig.context.source().buffer(&rig.buffer(&[0.5])).filter(MUTE).send(&slot).play().unwrap();
    assert_eq!(rig.render(WINDOW).first_audible(), Some(2_400));
}

#[test]
fn a_tail_outlives_its_source_and_new_settings_but_not_a_new_type_of_effect() {
    let mut rig = Rig::default();
    let slot = rig.context.create_effect_slot(EaxReverb::CATHEDRAL).unwrap();
    rig.context.source().buffer(&rig.note(500.0)).send(&slot).play().unwrap();
    rig.render(3 * WINDOW);
    let before = rig.listen().level();
    slot.set_effect(EaxReverb { decay_time: 9.0, ..EaxReverb::CATHEDRAL }).unwrap();
    let tail = rig.listen();
    assert!(before > 1e-3 && tail.level() > 0.3 * before && tail.rms(Channel::Left) > 0.0);
    slot.set_effect(Reverb::default()).unwrap();
    assert!(rig.listen().is_silent());
}

#[test]
fn each_side_of_a_stereo_sound_and_its_middle_are_as_wet_as_a_mono_one() {
    let energy = |format: Format, frame: &[f32]| {
        let mut rig = Rig::default();
        let slot = rig.context.create_effect_slot(EaxReverb::ROOM).unwrap();
        let pulse = rig.device.buffer(format, frame).unwrap();
        rig.context.source().buffer(&pulse).filter(MUTE).send(&slot).play().unwrap();
        rig.render(5 * WINDOW).level().powi(2)
    };
    let mono = energy(Format::mono(RATE), &[1.0]);
    for frame in [[1.0, 1.0], [1.0, 0.0], [0.0, 1.0]] {
        let decibels = 10.0 * (energy(Format::stereo(RATE), &frame) / mono).log10();
        assert!(decibels.abs() < 1.0, "{decibels} dB for {frame:?}");
    }
}

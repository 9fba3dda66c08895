//! Tweens of sources, listeners, effect slots and buses.

use std::{f32::consts::FRAC_1_SQRT_2, time::Duration};

use aloud::{
    Bus, Easing, ErrorKind, Filter, Insert, Listener, Source, Take, Tween,
    effect::{Echo, Equalizer},
};
use aloud_tests::*;

/// A mono rig whose samples are the gain of its source, once that plays.
fn level() -> (Rig, Source) {
    let rig = Rig::mono();
    let source = rig.context.source().buffer(&rig.buffer(&[1.0; 48_000])).build().unwrap();
    (rig, source)
}

#[track_caller]
fn assert_follows(take: &Take, tolerance: f32, want: impl Fn(f32) -> f32) {
    for (frame, &got) in take.samples().iter().enumerate() {
        let want = want(frame as f32);
        assert!((got - want).abs() <= tolerance, "frame {frame} is {got}, not {want}");
    }
}

#[test]
fn each_easing_has_its_shape_and_can_be_read() {
    use Easing::*;
    let (low, high) = (0.01f32, 1.0);
    let line = |share: f32| low + (high - low) * share;
    for (easing, halfway) in [
        (Linear, line(0.5)),
        (Decibels, 0.1),
        (EqualPower, low.hypot(high) * FRAC_1_SQRT_2),
        (In, line(0.25)),
        (Out, line(0.75)),
        (InOut, line(0.5)),
    ] {
        let (mut rig, source) = level();
        source.set_gain(low).unwrap();
        source.tween(Source::GAIN, high, Tween::new(time_of(6_400), easing)).unwrap();
        source.play().unwrap();
        assert_eq!((source.gain(), source.current(Source::GAIN)), (high, low));
        assert_near(rig.render(3_200).samples()[0], low);
        assert_near(source.current(Source::GAIN), halfway);
        let rest = rig.render(3_300);
        assert_near(rest.samples()[0], halfway);
        assert!(rest.samples()[3_150] < high && rest.samples()[3_200] == high, "{easing:?}");
        assert_eq!(source.current(Source::GAIN), high);
    }
}

#[test]
fn an_equal_power_cross_fade_keeps_its_power() {
    let [out, up] = [(1.0, 0.0), (0.0, 1.0)].map(|(from, to)| {
        let (mut rig, source) = level();
        source.set_gain(from).and(source.play()).unwrap();
        source.tween(Source::GAIN, to, Tween::new(time_of(4_800), Easing::EqualPower)).unwrap();
        rig.render(5_000)
    });
    assert!(out.samples().iter().zip(up.samples()).all(|(a, b)| (a.hypot(*b) - 1.0).abs() < 1e-3));
}

#[test]
fn tweens_begin_on_their_frames_and_take_over_from_one_another() {
    let (mut rig, source) = level();
    let from = |frame, frames| Tween::from(time_of(frames)).starting_at(time_of(frame));
    source.tween(Source::GAIN, 0.0, from(1_001, 2_000)).unwrap();
    source.tween(Source::GAIN, 1.0, from(2_001, 1_000)).unwrap();
    source.play().unwrap();
    assert_follows(&rig.render(4_000), 1e-5, |frame| {
        (1.0 - (frame - 1_001.0) / 2_000.0).max(0.5 + (frame - 2_001.0) / 2_000.0).min(1.0)
    });
}

#[test]
fn a_setter_or_a_later_tween_ends_one_that_waits() {
    for by_setter in [true, false] {
        let (mut rig, source) = level();
        source.play().unwrap();
        source.tween(Source::GAIN, 0.0, Tween::default().starting_at(time_of(1_000))).unwrap();
        let time = if by_setter { Duration::ZERO } else { time_of(2_000) };
        source.tween(Source::GAIN, 0.5, time).unwrap();
        let rate = if by_setter { 1.0 } else { 1.0 / 4_000.0 };
        let take = rig.render(3_000).slice(500..);
        assert_follows(&take, 1e-5, |frame| (1.0 - (frame + 500.0) * rate).max(0.5));
        assert_eq!(source.current(Source::GAIN), 0.5);
    }
}

#[test]
fn a_source_s_tween_waits_while_it_or_its_bus_is_paused() {
    let (mut rig, source) = level();
    source.play().and(source.fade_gain(0.0, time_of(4_000))).unwrap();
    rig.render(1_000);
    source.pause().unwrap();
    rig.render(5_000);
    rig.device.master().pause().and(source.play()).unwrap();
    rig.render(5_000);
    assert_eq!(source.current(Source::GAIN), 0.75);
    source.stop().unwrap();
    assert_eq!(source.current(Source::GAIN), 0.0);
}

#[test]
fn a_position_moves_the_sound_whether_the_source_s_or_the_listener_s() {
    for moves_source in [true, false] {
        let (mut rig, source) = level();
        source.set_position([0.0, 0.0, -1.0]).and(source.play()).unwrap();
        let (listener, time) = (rig.context.listener(), time_of(24_000));
        match moves_source {
            true => source.tween(Source::POSITION, [0.0, 0.0, -3.0], time).unwrap(),
            false => listener.tween(Listener::POSITION, [0.0, 0.0, 2.0], time).unwrap(),
        }
        assert_follows(&rig.render(12_000), 1e-3, |frame| 1.0 / (1.0 + frame / 12_000.0));
        assert_eq!(
            listener.current(Listener::POSITION)[2] - source.current(Source::POSITION)[2],
            2.0
        );
    }
}

#[test]
fn a_filter_opens_gradually_even_to_no_filter() {
    let mut rig = Rig::mono();
    let source = rig.drone(5_000.0);
    source.set_filter(Filter::low_pass(0.1)).unwrap();
    source.tween(Source::FILTER, Filter::NONE, time_of(48_000)).unwrap();
    rig.render(24_000 - SETTLE - WINDOW / 2);
    assert_near(rig.gain(), 0.55);
    rig.render(24_000);
    assert_near(rig.gain(), 1.0);
}

#[test]
fn the_gains_of_a_listener_and_of_buses_are_lines_that_are_exact_to_the_frame() {
    for owner in ["listener", "bus", "submix", "parent of a submix"] {
        let (mut rig, source) = level();
        let parent = rig.device.master().child("parent").unwrap();
        let bus = parent.child("bus").unwrap();
        let _meter = owner.ends_with("submix").then(|| bus.meter().unwrap());
        source.set_bus(&bus).and(source.play()).unwrap();
        let tween = Tween::from(time_of(3_000)).starting_at(time_of(777));
        match owner {
            "listener" => rig.context.listener().tween(Listener::GAIN, 0.25, tween),
            "parent of a submix" => parent.tween(Bus::GAIN, 0.25, tween),
            _ => bus.tween(Bus::GAIN, 0.25, tween),
        }
        .unwrap();
        let want = |frame: f32| (1.0 - (frame - 777.0) / 4_000.0).clamp(0.25, 1.0);
        assert_follows(&rig.render(5_000), 1e-5, want);
    }
}

#[test]
fn a_source_s_own_fade_multiplies_smoothly_with_a_shared_one() {
    for (on_bus, fades_out) in [(true, true), (true, false), (false, true), (false, false)] {
        let (mut rig, source) = level();
        source.play().unwrap();
        let tween = Tween::from(time_of(1_000)).starting_at(time_of(777));
        match on_bus {
            true => rig.device.master().tween(Bus::GAIN, 0.25, tween).unwrap(),
            false => rig.context.listener().tween(Listener::GAIN, 0.25, tween).unwrap(),
        }
        rig.render(100);
        match fades_out {
            true => source.fade_out(time_of(10_000)).unwrap(),
            false => source.fade_gain(0.0, time_of(10_000)).unwrap(),
        }
        // The product of the lines is a parabola, of which each ramp is a chord.
        assert_follows(&rig.render(3_000), 2e-4, |frame| {
            (1.0 - frame / 10_000.0) * (1.0 - 0.75 * (frame - 677.0) / 1_000.0).clamp(0.25, 1.0)
        });
    }
}

#[test]
fn setting_a_listener_or_a_bus_ends_its_tween() {
    let (mut rig, source) = level();
    let (listener, master) = (rig.context.listener(), rig.device.master());
    listener.tween(Listener::GAIN, 0.5, time_of(40_000)).unwrap();
    master.tween(Bus::GAIN, 0.5, time_of(40_000)).and(source.play()).unwrap();
    rig.render(4_000);
    assert_eq!([listener.current(Listener::GAIN), master.current(Bus::GAIN)], [0.95; 2]);
    listener.set_gain(0.5).and(master.set_gain(0.5)).unwrap();
    assert_eq!([listener.current(Listener::GAIN), master.current(Bus::GAIN)], [0.5; 2]);
    assert_follows(&rig.listen(), 0.0, |_| 0.25);
}

#[test]
fn a_bus_s_cutoff_sweeps_by_octaves() {
    let mut rig = Rig::mono();
    let (_drone, master) = (rig.drone(2_000.0), rig.device.master());
    master.tween(Bus::LOW_PASS, 200.0, Tween::new(time_of(96_000), Easing::Decibels)).unwrap();
    assert_near(rig.gain(), 1.0);
    rig.render(48_000 - SETTLE - WINDOW - 240);
    let at_the_cutoff = rig.render(480).level() * 2f32.sqrt() / 0.25;
    assert!((at_the_cutoff - FRAC_1_SQRT_2).abs() < 0.03, "{at_the_cutoff}");
    rig.render(48_000);
    assert!(rig.gain() < 0.02);
}

#[test]
fn a_slot_s_gain_and_effect_pass_through_the_values_between() {
    let mut rig = Rig::mono();
    let slot = rig.context.create_effect_slot(Equalizer::default()).unwrap();
    let source = rig.drone(500.0);
    send_only_to(&source, &slot);
    let full = rig.gain();
    let halfway = |rig: &mut Rig| {
        rig.render(24_000 - SETTLE - WINDOW / 2);
        let gain = rig.gain() / full;
        rig.render(24_000);
        gain
    };
    slot.tween_gain(0.5, time_of(48_000)).unwrap();
    assert_eq!((slot.gain(), slot.current_gain()), (0.5, 1.0));
    assert_near(halfway(&mut rig), 0.75);

    let boost = Equalizer { mid1_gain: 3.0, ..Equalizer::default() };
    slot.tween_effect(boost, time_of(48_000)).unwrap();
    assert_eq!(slot.current_effect(), Equalizer::default().into());
    assert_near(halfway(&mut rig), 1.0);
    assert_eq!(slot.current_effect(), boost.into());
    assert_near(rig.gain() / full, 1.5);
}

#[test]
fn the_effects_of_a_bus_or_a_source_pass_through_the_values_between() {
    let chain = |mid1_gain, wet| {
        let flat = Insert::new(Equalizer::default()).with_wet(wet);
        [flat, Insert::new(Equalizer { mid1_gain, ..Equalizer::default() })]
    };
    for on_source in [true, false] {
        let mut rig = Rig::mono();
        let (source, bus) = (rig.drone(500.0), rig.device.master());
        let set =
            |to: &[Insert]| if on_source { source.set_effects(to) } else { bus.set_effects(to) };
        let current = || if on_source { source.current_effects() } else { bus.current_effects() };
        let tween = |to: &[Insert]| match on_source {
            true => source.tween_effects(to, time_of(96_000)),
            false => bus.tween_effects(to, time_of(96_000)),
        };
        set(&chain(1.0, 1.0)).and(tween(&chain(3.0, 0.0))).unwrap();
        assert_eq!(current(), chain(1.0, 1.0));
        rig.render(48_000);
        assert_eq!(current(), chain(2.0, 0.5));
        rig.render(24_000 - SETTLE - WINDOW / 2);
        assert_near(rig.gain(), 2.5 * 0.25);

        assert_refused(tween(&chain(1.0, 1.0)[..1]), ErrorKind::InvalidValue, "same type");
        assert_refused(tween(&chain(99.0, 1.0)), ErrorKind::InvalidValue, "99");
        set(&chain(1.0, 0.5)).unwrap();
        assert_eq!(current(), chain(1.0, 0.5));
        rig.render(WINDOW);
        assert_near(rig.gain(), 0.5);
    }
}

#[test]
fn a_send_fades_until_it_is_set_again() {
    let mut rig = Rig::mono();
    let slot = rig.context.create_effect_slot(Equalizer::default()).unwrap();
    let (source, send) = (rig.drone(500.0), Source::send_filter(0));
    assert_eq!(source.current(send).gain, 0.0);
    send_only_to(&source, &slot);
    let full = rig.gain();
    source.tween(send, Filter::NONE.with_gain(0.0), time_of(48_000)).unwrap();
    rig.render(24_000 - SETTLE - WINDOW / 2);
    assert_near(rig.gain() / full, 0.5);
    assert_near(source.current(send).gain, 0.45);
    source.set_send(0, &slot, Filter::NONE).unwrap();
    assert_eq!(source.current(send), Filter::NONE);
    assert_near(rig.gain(), full);
}

#[test]
fn a_refused_tween_changes_nothing() {
    let ((rig, source), time) = (level(), time_of(100));
    let slot = rig.context.create_effect_slot(Equalizer::default()).unwrap();
    let (listener, master) = (rig.context.listener(), rig.device.master());
    for (result, words) in [
        (source.tween(Source::GAIN, -1.0, time), "the gain"),
        (source.tween(Source::send_filter(99), Filter::NONE, time), "connected"),
        (source.tween(Source::PAN, f32::NAN, time), "the pan"),
        (listener.tween(Listener::GAIN, -1.0, time), "the listener's gain"),
        (master.tween(Bus::GAIN, 11.0, time), "the bus's gain"),
        (slot.tween_gain(2.0, time), "the slot's gain"),
        (slot.tween_effect(Echo::default(), time), "type of effect"),
    ] {
        assert_refused(result, ErrorKind::InvalidValue, words);
    }
    assert_eq!([source.gain(), listener.gain(), master.gain(), slot.gain()], [1.0; 4]);
}

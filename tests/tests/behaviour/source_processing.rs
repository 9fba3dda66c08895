//! A source's own effects, filter, meter and tap.

use std::{f32::consts::FRAC_1_SQRT_2, time::Duration};

use aloud::{
    ErrorKind, Filter, Hrtf, Insert, Source, Take,
    effect::{Distortion, Echo, Equalizer},
    limits::MAX_BUS_DEPTH,
};
use aloud_tests::*;

use crate::{
    bus_processing::every_output,
    buses::{drone_on, tree},
};

fn crush() -> [Insert; 1] {
    [Insert::new(Distortion { edge: 0.9, gain: 1.0, ..Default::default() })]
}

fn bus_count(rig: &Rig) -> usize {
    rig.device.engine().buses().nodes().len()
}

#[test]
fn cutoffs_act_on_one_source_which_goes_on_obeying_its_buses() {
    let (mut rig, pitches) = (Rig::mono(), [400.0, 1_600.0]);
    let [game, shots, menu] = tree(&rig);
    let [radio, _other] = pitches.map(|hz| drone_on(&rig, &shots, hz));
    radio.set_low_pass(Some(400.0)).and(game.set_gain(0.5)).unwrap();
    assert_all_near(rig.gains(pitches), [0.5 * FRAC_1_SQRT_2, 0.5]);
    assert_eq!((radio.low_pass(), radio.high_pass(), radio.bus()), (Some(400.0), None, shots));
    let later = menu.child("later").unwrap();
    radio.set_bus(&later).and(radio.set_low_pass(None)).unwrap();
    radio.set_high_pass(Some(1_600.0)).unwrap();
    assert_all_near(rig.gains(pitches), [0.0622, 0.5]);
    menu.pause().unwrap();
    assert_all_near(rig.gains(pitches), [0.0, 0.5]);
    menu.resume().and(menu.stop_all(Duration::ZERO)).unwrap();
    assert_all_near(rig.gains(pitches), [0.0, 0.5]);
}

#[test]
fn a_cutoff_can_be_tweened() {
    let mut rig = Rig::mono();
    let source = rig.drone(500.0);
    assert_eq!(source.current(Source::LOW_PASS), 20_000.0);
    source.tween(Source::LOW_PASS, 500.0, time_of(4 * WINDOW)).unwrap();
    assert_near(rig.gain(), 1.0);
    assert!((600.0..19_000.0).contains(&source.current(Source::LOW_PASS)));
    rig.render(3 * WINDOW);
    assert_near(rig.gain(), FRAC_1_SQRT_2);
}

#[test]
fn on_every_output_a_source_with_effects_is_heard_where_one_without_is() {
    for (mut rig, mut plain) in every_output().into_iter().zip(every_output()) {
        let sources = [&rig, &plain].map(|rig| rig.drone(500.0));
        sources[0].set_effects(&[Insert::new(Equalizer::default())]).unwrap();
        for position in [[4.0, 0.0, -3.0], [-1.0, 1.0, 1.0]] {
            sources.iter().for_each(|source| source.set_position(position).unwrap());
            // The distance follows within 1,024 frames, and the UHJ encoder remembers that a while.
            let [with, without] = [&mut rig, &mut plain].map(|rig| (rig.listen(), rig.listen()).1);
            // Of a field, an effect of ours gives the first order.
            let channels = with.format().channels();
            let is_given = |at: &usize| channels != 9 || at % channels < 4;
            let error = |at: usize| (with.samples()[at] - without.samples()[at]).abs();
            let worst = (0..WINDOW * channels).filter(is_given).map(error).fold(0.0, f32::max);
            assert!(!with.is_silent() && worst < 1e-4, "{worst} on {:?}", with.format());
        }
    }
}

#[test]
fn a_distorted_source_keeps_its_side_and_falls_with_distance_from_its_first_frame() {
    for hrtf in [None, Some(Hrtf::built_in())] {
        let at = |distance: f32| {
            let mut rig = Rig::default();
            rig.device.set_hrtf(hrtf.clone());
            let source = rig.context.source().buffer(&rig.note(2_000.0)).effects(&crush());
            source.position([0.6 * distance, 0.0, -0.8 * distance]).play().unwrap();
            rig.render(WINDOW)
        };
        let (near, far) = (at(1.0), at(8.0));
        assert!(near.balance() > 0.2, "{}", near.balance());
        assert_near(far.level(), near.level() / 8.0);
        assert_near(far.slice(..200).level(), near.slice(..200).level() / 8.0);
    }
}

#[test]
fn gaining_effects_moving_and_changing_buses_do_not_click() {
    let mut rig = Rig::default();
    let ([game, ..], source) = (tree(&rig), rig.drone(300.0));
    source.set_position([0.0, 0.0, -4.0]).and(game.set_low_pass(Some(9_000.0))).unwrap();
    let mut take = rig.listen();
    let changes: [&dyn Fn() -> aloud::Result<()>; 5] = [
        &|| source.set_effects(&[Insert::new(Equalizer::default())]),
        &|| source.set_position([1.0, 0.0, 0.0]),
        &|| source.set_bus(&game),
        &|| source.set_position([0.0, 0.0, -9.0]).and(source.play()),
        &|| source.set_effects(&[]),
    ];
    for change in changes {
        change().unwrap();
        take.append(&rig.render(2_100));
    }
    assert_eq!(take.clicks(), []);
}

#[test]
fn a_meter_and_a_tap_show_one_source_whatever_its_distance_and_its_buses() {
    let (mut rig, mut out) = (Rig::mono(), [0.0; WINDOW]);
    let [game, shots, _] = tree(&rig);
    let [voice, _other] = [3_000.0, 900.0].map(|hz| drone_on(&rig, &shots, hz));
    let (meter, tap) = (voice.meter().unwrap(), voice.tap().unwrap());
    voice.set_position([0.0, 0.0, -10.0]).and(voice.set_gain(0.8)).and(game.set_gain(0.5)).unwrap();
    assert_all_near(rig.gains([3_000.0, 900.0]), [0.04, 0.5]);
    tap.latest(&mut out).unwrap();
    assert_all_near(
        [meter.peak(), amplitude(&out, 3_000.0), amplitude(&out, 900.0)],
        [0.2, 0.2, 0.0],
    );
    voice.stop().unwrap();
    rig.listen();
    assert_eq!(meter.peak(), 0.0);
}

#[test]
fn the_sends_and_the_voice_budget_are_as_without_effects() {
    let mut rig = Rig::mono();
    let slot = rig.context.create_effect_slot(Equalizer::default()).unwrap();
    let [far, _near] = [500.0, 900.0].map(|hz| rig.drone(hz));
    far.set_effects(&[Insert::new(Equalizer::default()).with_wet(0.0)]).unwrap();
    far.set_send(0, &slot, Filter::NONE).unwrap();
    assert_all_near(rig.gains([500.0, 900.0]), [1.0, 1.0]);
    far.clear_send(0).and(far.set_effects(&[])).and(far.set_position([0.0, 0.0, -5.0])).unwrap();
    far.set_max_gain(2.0).and(far.set_gain(2.0)).unwrap();
    rig.device.set_voice_budget(Some(1));
    assert_all_near(rig.gains([500.0, 900.0]), [0.0, 1.0]);
}

/// A short sound with an echo, which is dropped at once.
fn echoing_shot(block: usize) -> Take {
    let mut rig = Rig::mono();
    let echo = Echo { delay: 0.2, lr_delay: 0.2, feedback: 0.1, ..Default::default() };
    let shot = rig.context.source().buffer(&rig.buffer(&tone(500.0, 300)));
    shot.effects(&[Insert::new(echo).with_dry(1.0)]).play().unwrap();
    let mut take = rig.render(0);
    for _ in 0..16 {
        (0..12_000 / block).for_each(|_| take.append(&rig.render(block)));
        // Making a bus removes those that are no longer needed.
        drop(rig.device.master().child("another").unwrap());
    }
    assert_eq!(bus_count(&rig), 1);
    take
}

#[test]
fn a_dropped_sources_echo_rings_out_and_then_its_bus_goes_at_any_block_size() {
    let take = echoing_shot(12_000);
    assert!(take.slice(19_000..20_000).level() > 0.001);
    assert_eq!(echoing_shot(300).samples(), take.samples());
}

#[test]
fn a_paused_bus_keeps_a_dropped_sources_tail_and_no_call_is_needed_to_free_it() {
    let mut rig = Rig::mono();
    let game = rig.device.master().child("game").unwrap();
    let echo = Echo { delay: 0.1, lr_delay: 0.0, feedback: 0.0, ..Default::default() };
    let shot = rig.context.source().buffer(&rig.buffer(&tone(500.0, 300))).bus(&game);
    shot.effects(&[Insert::new(echo)]).play().unwrap();
    rig.render(1_000);
    game.pause().unwrap();
    assert!(rig.render(50_000).is_silent());
    game.resume().unwrap();
    assert!(!rig.render(70_000).is_silent());
    assert_eq!(bus_count(&rig), 2);
}

#[test]
fn refused_and_empty_settings_cost_no_bus_and_nor_do_sources_that_never_played() {
    let rig = Rig::mono();
    let source = rig.drone(500.0);
    source.set_effects(&[]).and(source.set_low_pass(None)).unwrap();
    assert_refused(source.set_high_pass(Some(0.0)), ErrorKind::InvalidValue, "cutoff");
    assert_eq!((bus_count(&rig), source.high_pass(), source.effects()), (1, None, vec![]));
    let deepest = (0..MAX_BUS_DEPTH).fold(rig.device.master(), |bus, _| bus.child("").unwrap());
    for _ in 0..20 {
        rig.context.source().bus(&deepest).low_pass(500.0).build().unwrap();
    }
    assert_eq!(bus_count(&rig), 1 + MAX_BUS_DEPTH);
}

//! What a bus does to the sum of its sounds: filter, effects, ducking, meters and taps.

use std::f32::consts::FRAC_1_SQRT_2;

use aloud::{
    Ducking, ErrorKind, Filter, Format, Hrtf, Insert, Layout,
    effect::{Convolution, Dialogue, Distortion, EaxReverb, Echo, Equalizer},
};
use aloud_tests::*;

use crate::buses::{drone_on, only_wet, tree};

/// A rig for each way to the output: speakers, headphones, ambisonics and UHJ.
pub fn every_output() -> [Rig; 5] {
    use Layout::*;
    let rigs = [Stereo, Stereo, Stereo, Surround51, Ambisonic2];
    let rigs = rigs.map(|layout| Rig::with_format(Format::new(layout, RATE)));
    rigs[1].device.set_hrtf(Some(Hrtf::built_in()));
    rigs[2].device.set_uhj(true);
    rigs
}

#[test]
fn a_filter_is_3_db_down_at_its_cutoff_and_spares_other_buses() {
    let mut rig = Rig::mono();
    let [game, shots, menu] = tree(&rig);
    let _sources = [100.0, 400.0, 1_600.0].map(|hz| drone_on(&rig, &shots, hz));
    let (_click, pitches) = (drone_on(&rig, &menu, 3_000.0), [100.0, 400.0, 1_600.0, 3_000.0]);
    game.set_low_pass(Some(400.0)).unwrap();
    assert_all_near(rig.gains(pitches), [1.0, FRAC_1_SQRT_2, 0.062, 1.0]);
    game.set_low_pass(None).and(game.set_high_pass(Some(400.0))).unwrap();
    assert_all_near(rig.gains(pitches), [0.0624, FRAC_1_SQRT_2, 1.0, 1.0]);
    assert_eq!((game.low_pass(), game.high_pass()), (None, Some(400.0)));
    game.set_high_pass(None).and(game.set_gain(0.5)).and(shots.set_gain(0.5)).unwrap();
    assert_all_near(rig.gains(pitches), [0.25, 0.25, 0.25, 1.0]);
}

#[test]
fn on_every_output_a_filter_takes_in_sources_and_slots_and_a_meter_changes_nothing() {
    for (mut rig, is_wet) in
        [false, true].into_iter().flat_map(|wet| every_output().map(|it| (it, wet)))
    {
        let [game, shots, _] = tree(&rig);
        let source = drone_on(&rig, &shots, 1_000.0);
        let slot = rig.context.create_effect_slot(Equalizer::default()).unwrap();
        slot.set_bus(&shots).and(game.set_gain(0.5)).and(shots.set_gain(0.8)).unwrap();
        if is_wet {
            only_wet(&source, &slot);
        }
        rig.render(WINDOW);
        let full = rig.gain();
        let meters = [shots.meter().unwrap(), rig.device.master().meter().unwrap()];
        rig.render(WINDOW);
        assert_near(rig.gain(), full);
        assert_near(meters[1].peak(), 0.5 * meters[0].peak());
        game.set_low_pass(Some(1_000.0)).unwrap();
        rig.render(WINDOW);
        assert_near(rig.gain(), FRAC_1_SQRT_2 * full);
        assert!(full > 0.1 && meters[1].peak() > 0.01);
    }
}

#[test]
fn effects_run_in_order_and_before_the_gain() {
    let crush = Insert::new(Distortion { edge: 0.9, gain: 1.0, ..Default::default() });
    let quiet = Insert::new(Equalizer::default()).with_wet(0.001);
    let level = |chain: &[Insert], gain| {
        let mut rig = Rig::mono();
        let [game, shots, _] = tree(&rig);
        let _source = drone_on(&rig, &shots, 1_000.0);
        game.set_effects(chain).and(game.set_gain(gain)).unwrap();
        assert_eq!(game.effects(), chain);
        rig.gain()
    };
    let full = level(std::slice::from_ref(&crush), 1.0);
    assert_near(level(std::slice::from_ref(&crush), 0.1), 0.1 * full);
    assert_near(level(&[crush.clone(), quiet.clone()], 1.0), 0.001 * full);
    assert!(level(&[quiet, crush], 1.0) > 0.003 * full);
}

#[test]
fn a_reverb_on_a_bus_rings_on_through_new_settings_and_a_pause() {
    for mut rig in every_output() {
        let [game, shots, _] = tree(&rig);
        let hall = |wet| [Insert::new(EaxReverb::HALL).with_dry(1.0).with_wet(wet)];
        game.set_effects(&hall(1.0)).unwrap();
        rig.context.source().buffer(&rig.note(500.0)).bus(&shots).play().unwrap();
        rig.render(2 * WINDOW);
        game.set_effects(&hall(0.9)).and(game.pause()).unwrap();
        rig.render(2 * WINDOW);
        assert!(rig.gain() < 1e-4);
        game.resume().unwrap();
        assert!(rig.gain() > 0.005);
        game.set_effects(&[]).unwrap();
        rig.render(2 * WINDOW);
        assert!(rig.gain() < 1e-4);
    }
}

#[test]
fn the_dry_sound_passes_beside_an_effect_unchanged() {
    let (mut rig, samples) = (Rig::mono(), staircase(1_000));
    rig.device.master().set_effects(&[Insert::new(Echo::default()).with_dry(1.0)]).unwrap();
    rig.context.source().buffer(&rig.buffer(&samples)).play().unwrap();
    assert_samples(&rig.render(1_000), &samples);
    assert!(!rig.render(2 * WINDOW).is_silent());
}

#[test]
fn a_meter_shows_the_level_after_its_own_gain_and_falls_to_nothing() {
    let mut rig = Rig::mono();
    let [game, shots, menu] = tree(&rig);
    let meters = [&shots, &menu, &rig.device.master()].map(|bus| bus.meter().unwrap());
    let _source = drone_on(&rig, &shots, 3_000.0);
    shots.set_gain(0.8).and(game.set_gain(0.5)).unwrap();
    rig.listen();
    assert_all_near(meters.each_ref().map(|it| it.peak()), [0.2, 0.0, 0.1]);
    assert_near(meters[0].rms(), 0.2 * FRAC_1_SQRT_2);
    game.pause().unwrap();
    rig.listen();
    assert_eq!(meters.map(|it| (it.peak(), it.rms())), [(0.0, 0.0); 3]);
}

#[test]
fn a_tap_gives_the_latest_samples_of_its_bus_alone_and_silence_in_a_pause() {
    let (mut rig, samples) = (Rig::mono(), staircase(50_000));
    let [game, shots, menu] = tree(&rig);
    let (tap, _click, mut out) = (shots.tap().unwrap(), drone_on(&rig, &menu, 900.0), [1.0; 300]);
    shots.set_gain(0.5).and(game.set_gain(0.1)).unwrap();
    rig.context.source().buffer(&rig.buffer(&samples)).bus(&shots).play().unwrap();
    rig.render(100);
    assert_eq!(tap.latest(&mut out).unwrap(), 100);
    assert_eq!(out.map(|it| 2.0 * it)[..], [&[0.0; 200], &samples[..100]].concat());
    rig.render(32_800);
    assert_eq!(shots.tap().unwrap().latest(&mut out).unwrap(), 32_900);
    assert_eq!(out.map(|it| 2.0 * it), samples[32_600..32_900]);
    game.pause().unwrap();
    rig.render(600);
    assert_eq!((tap.latest(&mut out).unwrap(), out), (33_500, [0.0; 300]));
    assert!(tap.latest(&mut vec![0.0; 16_385]).unwrap_err().to_string().contains("tap"));
}

#[test]
fn the_masters_tap_is_the_mean_of_what_the_headphones_play() {
    let (mut rig, mut out) = (Rig::default(), [0.0; 1_000]);
    rig.device.set_hrtf(Some(Hrtf::built_in()));
    let (tap, source) = (rig.device.master().tap().unwrap(), rig.drone(500.0));
    let cave = rig.context.create_effect_slot(EaxReverb::CAVE).unwrap();
    source.set_position([1.0, 0.0, 0.0]).and(source.set_send(0, &cave, Filter::NONE)).unwrap();
    let take = rig.listen().slice(WINDOW - out.len()..);
    tap.latest(&mut out).unwrap();
    let means: Vec<_> = take.samples().chunks(2).map(|ears| 0.5 * (ears[0] + ears[1])).collect();
    assert!(!take.is_silent() && out[..] == means);
}

#[test]
fn the_outputs_meter_and_tap_come_after_the_limiter_and_change_no_bit() {
    for (mut rig, mut unmeasured) in every_output().into_iter().zip(every_output()) {
        let (meter, tap, mut out) = (rig.device.meter(), rig.device.tap(), [0.0; 700]);
        let [take, plain] = [&mut rig, &mut unmeasured].map(|rig| {
            rig.device.set_limiter(true);
            rig.context.listener().set_gain(40.0).unwrap();
            let _source = rig.drone(500.0);
            rig.render(333);
            rig.listen().slice(WINDOW - 1_920..)
        });
        assert_eq!(take.samples(), plain.samples());
        let channels = take.format().channels();
        let measured = if channels == 9 { 1 } else { channels };
        let frames = take.samples().chunks(channels).map(|frame| &frame[..measured]);
        let peak = frames.clone().flatten().fold(0.0, |peak, it| it.abs().max(peak));
        assert!((0.5..=1.0).contains(&peak));
        assert_near(meter.peak(), peak);
        let means: Vec<_> = frames.map(|it| it.iter().sum::<f32>() / measured as f32).collect();
        assert_eq!(tap.latest(&mut out).unwrap() as usize, 333 + SETTLE + WINDOW);
        assert_eq!(out, means[1_920 - 700..]);
        rig.device.pause();
        rig.render(WINDOW);
        assert_eq!((meter.peak(), meter.rms()), (0.0, 0.0));
    }
}

#[test]
fn a_mono_response_convolves_each_channel_and_outlives_its_buffer() {
    for (mut rig, mut plain) in every_output().into_iter().zip(every_output()) {
        let mut taps = vec![0.0; 601];
        taps[600] = 0.5;
        let delay = rig.buffer(&taps).convolution(Convolution::default()).unwrap();
        rig.device.master().set_effects(&[delay]).unwrap();
        let [late, early] = [&mut rig, &mut plain].map(|rig| {
            let source = rig.context.source().buffer(&rig.note(700.0));
            source.position([1.0, 0.3, -0.5]).play().unwrap();
            rig.render(2_000)
        });
        let pairs = late.slice(600..).samples().to_vec().into_iter().zip(early.samples());
        assert!(late.slice(..600).is_silent() && !early.is_silent());
        assert!(pairs.map(|(late, early)| (late - 0.5 * early).abs()).all(|error| error < 1e-5));
    }
}

#[test]
fn a_stereo_response_places_the_sound_and_another_response_replaces_it() {
    let mut rig = Rig::default();
    let _source = rig.drone(500.0);
    for (taps, side) in [([1.0f32, 0.0], -1.0), ([0.0, 1.0], 1.0)] {
        let response = rig.device.buffer(Format::stereo(RATE), &taps).unwrap();
        let room = response.convolution(Convolution::default()).unwrap();
        rig.device.master().set_effects(&[room]).unwrap();
        assert!(side * rig.listen().balance() > 0.3);
    }
}

#[test]
fn music_ducks_while_dialogue_is_above_the_threshold() {
    let (mut rig, pitches) = (Rig::mono(), [500.0, 900.0]);
    let [_, music, dialogue] = tree(&rig);
    let ducking = Ducking::to(0.25).with_threshold(0.1).with_attack(time_of(2_048));
    let ducking = ducking.with_release(time_of(20_480));
    music.set_ducking(&dialogue, ducking).unwrap();
    assert_eq!(music.ducking(), Some((dialogue.id(), ducking)));
    let (_theme, line) = (drone_on(&rig, &music, 500.0), drone_on(&rig, &dialogue, 900.0));
    line.set_gain(0.2).unwrap();
    assert_all_near(rig.gains(pitches), [1.0, 0.2]);
    line.set_gain(1.0).unwrap();
    rig.render(2_560);
    assert_all_near(rig.gains(pitches), [0.25, 1.0]);
    line.stop().unwrap();
    rig.render(9_000);
    assert!((0.55..0.7).contains(&rig.gains(pitches)[0]));
    rig.render(10_000);
    assert_all_near(rig.gains(pitches), [1.0, 0.0]);
    line.play().and(music.clear_ducking()).unwrap();
    assert_all_near(rig.gains(pitches), [1.0, 1.0]);
}

#[test]
fn the_voice_budget_counts_the_gain_after_a_filter() {
    let mut rig = Rig::mono();
    let [game, shots, menu] = tree(&rig);
    let _sources = [drone_on(&rig, &shots, 500.0), drone_on(&rig, &menu, 900.0)];
    rig.device.set_voice_budget(Some(1));
    game.set_low_pass(Some(9_000.0)).and(game.set_gain(0.1)).and(menu.set_gain(0.5)).unwrap();
    assert_all_near(rig.gains([500.0, 900.0]), [0.0, 0.5]);
}

#[test]
fn wrong_settings_are_refused_and_change_nothing() {
    let rig = Rig::mono();
    let [game, shots, menu] = tree(&rig);
    let echo = Insert::new(Echo::default());
    for (refused, words) in [
        (game.set_low_pass(Some(0.0)), "cutoff"),
        (game.set_high_pass(Some(f32::NAN)), "cutoff"),
        (
            game.set_effects(&[echo.clone(), Insert::new(Convolution::default())]),
            "Buffer::convolution",
        ),
        (game.set_effects(&[Insert::new(Dialogue::default())]), "need a slot"),
        (
            rig.device.create_buffer().unwrap().convolution(Convolution::default()).map(drop),
            "length",
        ),
        (game.set_effects(&[echo.clone().with_dry(2.0)]), "dry"),
        (game.set_ducking(&menu, Ducking::to(-1.0)), "ducked gain"),
        (shots.set_ducking(&game, Ducking::to(0.5)), "nor above"),
    ] {
        assert_refused(refused, ErrorKind::InvalidValue, words);
    }
    assert!(game.set_effects(&vec![echo; 257]).unwrap_err().to_string().contains("effects on"));
    assert_eq!((game.effects(), game.low_pass(), shots.ducking()), (vec![], None, None));
}

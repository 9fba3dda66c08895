//! Clocks with a tempo, and commands that are set for a moment.

use aloud::{
    Bus, Clock, Cue, Easing, ErrorKind, Event, Filter, Format, Hrtf, Insert, Layout, Listener,
    Sound, Source, SourceState, Take, Tween, effect::EaxReverb, replay::Replay,
    rodio::source::SineWave,
};
use aloud_tests::*;

/// The frames in a beat of [`clocked`].
const BEAT: usize = 3_000;

/// A rig with a running clock, and a source that has yet to play.
fn clocked() -> (Rig, Clock, Source) {
    let rig = Rig::mono();
    let clock = rig.context.create_clock(960.0, 3).unwrap();
    clock.start().unwrap();
    let source = rig.context.source().buffer(&rig.buffer(&[0.5; 48_000])).build().unwrap();
    (rig, clock, source)
}

#[test]
fn a_sound_starts_on_the_frame_of_the_next_bar() {
    let (mut rig, clock, source) = clocked();
    rig.render(100);
    source.schedule(Cue::Play, clock.next_bar()).unwrap();
    assert_eq!(source.state(), SourceState::Playing);
    let take = rig.render(4 * BEAT);
    assert_eq!(take.first_audible(), Some(3 * BEAT - 100));
    assert_eq!(take.samples()[3 * BEAT - 100], 0.5, "its attack is kept");
}

#[test]
fn cues_sound_as_calls_on_their_frames_would() {
    let run = |scheduled: bool| {
        let (mut rig, clock, source) = clocked();
        source.set_buffer(Some(&rig.buffer(&staircase(48_000)))).and(source.play()).unwrap();
        if scheduled {
            source.schedule(Cue::Stop, time_of(7_001)).unwrap();
            source.schedule(Cue::Pause, clock.beat(0.5)).unwrap();
            source.schedule(Cue::Resume, clock.beat(1.0)).unwrap();
            return (rig.render(8_000), source.state());
        }
        let mut take = rig.render(BEAT / 2);
        source.pause().unwrap();
        take.append(&rig.render(BEAT / 2));
        source.play().unwrap();
        take.append(&rig.render(7_001 - BEAT));
        source.stop().unwrap();
        take.append(&rig.render(999));
        (take, source.state())
    };
    let ((got, state), (want, _)) = (run(true), run(false));
    assert_samples(&got, want.samples());
    assert_eq!(state, SourceState::Stopped);
}

#[test]
fn a_scheduled_pause_is_a_pause_that_a_cue_or_a_call_ends() {
    let (mut rig, clock, source) = clocked();
    source.play().and(source.schedule(Cue::Pause, clock.beat(1.0))).unwrap();
    rig.render(2 * BEAT);
    assert_eq!((source.state(), source.offset_frames()), (SourceState::Paused, BEAT as u64));
    source.schedule(Cue::Resume, clock.beat(3.0)).unwrap();
    source.schedule(Cue::Pause, clock.beat(4.0)).unwrap();
    rig.render(3 * BEAT);
    assert_eq!((source.state(), source.offset_frames()), (SourceState::Paused, 2 * BEAT as u64));
    source.play().unwrap();
    assert_eq!(rig.render(BEAT).samples()[300], 0.5);
    source.pause().and(source.schedule(Cue::Stop, clock.beat(7.0))).unwrap();
    rig.render(2 * BEAT);
    assert_eq!(source.state(), SourceState::Stopped);
}

#[test]
fn a_start_that_is_past_stays_in_time() {
    let (mut rig, clock, source) = clocked();
    rig.render(2 * BEAT);
    source.schedule(Cue::Play, clock.beat(1.0)).unwrap();
    rig.render(100);
    assert_eq!(source.offset_frames(), BEAT as u64 + 100);
}

#[test]
fn what_waits_follows_the_tempo_and_the_clock_s_bus() {
    let (mut rig, clock, source) = clocked();
    let game = rig.device.master().child("game").unwrap();
    clock.set_bus(&game.child("music").unwrap()).unwrap();
    source.schedule(Cue::Play, clock.beat(4.0)).unwrap();
    let mut pass = |frames, beats| {
        assert!(rig.render(frames).is_silent());
        assert_eq!(clock.beats(), beats);
    };
    pass(BEAT, 1.0);
    clock.set_tempo(480.0).unwrap();
    pass(2 * BEAT, 2.0);
    game.pause().unwrap();
    pass(5_000, 2.0);
    game.resume().and(clock.pause()).unwrap();
    pass(5_000, 2.0);
    clock.start().and(game.set_pitch(0.5)).unwrap();
    pass(4 * BEAT, 3.0);
    assert_eq!(rig.render(5 * BEAT).first_audible(), Some(4 * BEAT));
}

#[test]
fn each_beat_is_an_event_once() {
    let (mut rig, clock, _) = clocked();
    let events = rig.device.events();
    rig.render(4 * BEAT + 1);
    let beats = events.filter_map(|event| match event {
        Event::Beat { clock: id, beat, bar, beat_in_bar, .. } if id == clock.id() => {
            Some((beat, bar, beat_in_bar))
        }
        _ => None,
    });
    assert_eq!(beats.collect::<Vec<_>>(), [(0, 0, 0), (1, 0, 1), (2, 0, 2), (3, 1, 0), (4, 1, 1)]);
}

#[test]
fn a_dropped_loop_plays_to_its_stop_and_a_dropped_clock_starts_nothing() {
    let (mut rig, clock, source) = clocked();
    let drone = rig.drone(500.0);
    drone.schedule(Cue::Stop, clock.beat(1.0)).unwrap();
    source.schedule(Cue::Play, clock.bar(100)).unwrap();
    drop(drone);
    assert!(!rig.render(BEAT).slice(BEAT - 100..).is_silent());
    assert!(rig.listen().is_silent());
    let endless = rig.drone(500.0);
    endless.schedule(Cue::Stop, clock.bar(100)).unwrap();
    drop(clock);
    assert!(rig.render(1_000).is_silent());
    assert_eq!([source.state(), endless.state()], [SourceState::Stopped; 2]);
}

#[test]
fn a_bus_waits_for_a_clock_that_was_made_in_a_batch() {
    let (mut rig, _, source) = clocked();
    source.play().unwrap();
    let batch = rig.context.begin_batch();
    let clock = rig.context.create_clock(960.0, 4).unwrap();
    let silence = Tween::default().starting_at(clock.beat(1.0));
    rig.context.listener().set_gain(0.5).and(clock.start()).unwrap();
    rig.device.master().tween(Bus::GAIN, 0.0, silence).unwrap();
    assert_samples(&rig.render(2 * BEAT), &[0.5; 2 * BEAT]);
    drop(batch);
    assert_samples(&rig.render(BEAT).slice(500..), &[0.25; BEAT - 500]);
    assert!(rig.listen().is_silent());
}

#[test]
fn wrong_tempos_beats_and_clocks_are_refused() {
    let (rig, clock, source) = clocked();
    let value = ErrorKind::InvalidValue;
    assert_refused(clock.set_tempo(f64::NAN), value, "the tempo");
    assert_refused(rig.context.create_clock(120.0, 0), value, "beats in a bar");
    assert_refused(source.schedule(Cue::Play, clock.beat(f64::INFINITY)), value, "the beat");
    let other = rig.device.create_context().unwrap().create_clock(120.0, 4).unwrap();
    let refusal = source.schedule(Cue::Play, other.beat(1.0)).unwrap_err();
    assert!(refusal.to_string().contains("clock"), "{refusal}");
    assert_eq!(source.state(), SourceState::Initial);
}

/// Plays a piece with every kind of tween and cue, in blocks of `block` frames. It calls `midway`
/// when all are under way, and gives the sound before and after that.
fn piece(rig: &mut Rig, block: usize, midway: impl FnOnce(&Rig)) -> [Take; 2] {
    let render = |rig: &mut Rig, frames: usize| {
        let mut take = rig.render(0);
        (0..frames).step_by(block).for_each(|at| take.append(&rig.render(block.min(frames - at))));
        take
    };
    let (context, bus) = (rig.context.clone(), rig.device.master().child("music").unwrap());
    let clock = context.create_clock(997.3, 2).unwrap();
    clock.set_bus(&bus).and(clock.start()).unwrap();
    let at = |beat, easing| Tween::new(time_of(3_333), easing).starting_at(clock.beat(beat));
    let hall = context.create_effect_slot(EaxReverb::HALL).unwrap();
    let sine = Sound::from_source(SineWave::new(700.0)).unwrap();
    let stream = context.source().stream(sine).bus(&bus).send(&hall).build().unwrap();
    let [moving, paused, stopped] = [300.0, 400.0, 500.0].map(|hz| rig.drone(hz));
    rig.device.set_voice_budget(Some(3));

    stream.schedule(Cue::Play, clock.beat(0.3)).unwrap();
    stream.tween(Source::PITCH, 1.5, at(0.5, Easing::Decibels)).unwrap();
    moving.tween(Source::POSITION, [3.0, 1.0, 0.0], at(0.1, Easing::InOut)).unwrap();
    moving.tween(Source::POSITION, [-3.0, 0.0, 1.0], at(1.2, Easing::Out)).unwrap();
    moving.tween(Source::FILTER, Filter::low_pass(0.2), time_of(5_000)).unwrap();
    paused.schedule(Cue::Pause, clock.beat(0.7)).unwrap();
    paused.schedule(Cue::Resume, clock.bar(1)).unwrap();
    stopped.schedule(Cue::Stop, clock.beat(1.6)).unwrap();
    context.listener().tween(Listener::FORWARD, [1.0, 0.0, 0.0], at(0.2, Easing::In)).unwrap();
    hall.tween_effect(EaxReverb::CAVE, at(0.6, Easing::Linear)).unwrap();
    hall.tween_gain(0.4, at(1.1, Easing::EqualPower)).unwrap();
    bus.tween(Bus::PITCH, 1.3, at(0.4, Easing::Linear)).unwrap();
    bus.tween(Bus::LOW_PASS, 900.0, at(1.3, Easing::Decibels)).unwrap();
    let room = |reverb, wet| [Insert::new(reverb).with_dry(1.0).with_wet(wet)];
    bus.set_effects(&room(EaxReverb::ROOM, 0.1)).unwrap();
    bus.tween_effects(&room(EaxReverb::HALL, 0.9), at(0.45, Easing::Out)).unwrap();
    let before = render(rig, 2_500);
    midway(rig);
    let mut after = render(rig, 700);
    moving.fade_gain(0.3, time_of(2_000)).and(clock.set_tempo(800.0)).unwrap();
    after.append(&render(rig, 5_000));
    assert_eq!([paused.state(), stopped.state()], [SourceState::Playing, SourceState::Stopped]);
    [before, after]
}

#[test]
fn a_piece_has_the_same_bits_at_any_block_size() {
    for (layout, hrtf) in [(Layout::Stereo, true), (Layout::Surround51, false)] {
        let play = |block| {
            let mut rig = Rig::with_format(Format::new(layout, RATE));
            rig.device.set_hrtf(hrtf.then(Hrtf::built_in));
            piece(&mut rig, block, |_| {})
        };
        let whole = play(1 << 20);
        for block in [37, 333] {
            play(block).iter().zip(&whole).for_each(|(a, b)| assert_samples(a, b.samples()));
        }
    }
}

#[test]
fn a_piece_replays_from_its_start_or_from_its_middle() {
    let folder = tempfile::tempdir().unwrap();
    for from_start in [true, false] {
        let (mut rig, path) = (Rig::default(), folder.path().join(format!("{from_start}.aloud")));
        let record = |rig: &Rig, now: bool| _ = now.then(|| rig.device.record(&path).unwrap());
        record(&rig, from_start);
        let [mut whole, rest] = piece(&mut rig, 300, |rig| record(rig, !from_start));
        rig.device.stop_recording().unwrap();
        whole.append(&rest);
        let replayed = Replay::open(&path).unwrap().segments().unwrap();
        assert_samples(&replayed[0], if from_start { whole.samples() } else { rest.samples() });
    }
}

#[test]
fn a_paused_bus_puts_off_a_whole_schedule_and_holds_its_tweens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("paused.aloud");
    let run = |pause: usize| {
        let (mut rig, _, source) = clocked();
        let game = rig.device.master().child("game").unwrap();
        let (music, at) = (game.child("music").unwrap(), |frame| {
            Tween::from(time_of(900)).starting_at(time_of(frame))
        });
        let slot = rig.context.create_effect_slot(EaxReverb::HALL).unwrap();
        source.set_bus(&music).and(slot.set_bus(&game)).unwrap();
        for (cue, frame) in
            [(Cue::Play, 1_000), (Cue::Pause, 2_000), (Cue::Resume, 3_000), (Cue::Stop, 6_000)]
        {
            source.schedule(cue, time_of(frame)).unwrap();
        }
        source.tween(Source::GAIN, 0.5, at(3_500)).unwrap();
        music.tween(Bus::GAIN, 0.5, at(4_500)).unwrap();
        game.tween(Bus::GAIN, 0.0, time_of(10_000))
            .and(slot.tween_gain(0.0, time_of(1_000)))
            .unwrap();
        rig.render(500);
        game.pause().unwrap();
        rig.render(pause);
        assert_eq!([game.current(Bus::GAIN), slot.current_gain()], [0.95, 0.5]);
        game.resume().and(rig.device.record(&path)).unwrap();
        let take = rig.render(7_000);
        rig.device.stop_recording().unwrap();
        assert_samples(&Replay::open(&path).unwrap().segments().unwrap()[0], take.samples());
        take
    };
    let unpaused = run(0);
    assert_eq!(unpaused.first_audible(), Some(500));
    assert_samples(&run(20_001), unpaused.samples());
}

//! The state machine, queues, loops and offsets.

use aloud::{ErrorKind::*, Format, Result, Source, SourceState::*, SourceType, Underrun};
use aloud_tests::*;

type Command = fn(&Source) -> Result<()>;

#[test]
fn each_command_leads_from_each_state_to_a_fixed_state() {
    let commands @ [play, pause, stop, _]: [Command; 4] =
        [Source::play, Source::pause, Source::stop, Source::rewind];
    let table: [(&[Command], _); 4] = [
        (&[], [Playing, Initial, Initial, Initial]),
        (&[play], [Playing, Paused, Stopped, Initial]),
        (&[play, pause], [Playing, Paused, Stopped, Initial]),
        (&[play, stop], [Playing, Stopped, Stopped, Initial]),
    ];
    for (history, outcomes) in table {
        for (command, outcome) in commands.iter().zip(outcomes) {
            let mut rig = Rig::mono();
            let source = rig.context.source().buffer(&rig.note(500.0)).build().unwrap();
            history.iter().chain([command]).for_each(|step| step(&source).unwrap());
            assert_eq!(source.state(), outcome);
            assert_eq!(rig.render(100).is_silent(), outcome != Playing);
        }
    }
}

#[test]
fn a_source_stops_on_the_frame_on_which_its_data_ends() {
    let mut rig = Rig::mono();
    let source = rig.context.source().buffer(&rig.buffer(&staircase(1_000))).play().unwrap();
    rig.render(999);
    assert_eq!((source.state(), source.offset_frames()), (Playing, 999));
    assert_samples(&rig.render(1), &staircase(1_000)[999..]);
    assert_eq!((source.state(), source.offset_frames()), (Stopped, 0));
    assert!(rig.render(1_000).is_silent());
}

#[test]
fn playing_nothing_stops_at_once() {
    let rig = Rig::mono();
    let empty = rig.device.create_buffer().unwrap();
    for source in [rig.context.source(), rig.context.source().buffer(&empty).looping(true)] {
        assert_eq!(source.play().unwrap().state(), Stopped);
    }
}

#[test]
fn a_pause_keeps_the_place_and_a_second_play_starts_afresh() {
    let (mut rig, samples) = (Rig::mono(), staircase(10_000));
    let source = rig.context.source().buffer(&rig.buffer(&samples)).play().unwrap();
    rig.render(1_000);
    source.pause().unwrap();
    assert!(rig.listen().is_silent());
    assert_eq!(source.offset_frames(), 1_000);
    for start in [1_000, 0] {
        source.play().unwrap();
        rig.render(SETTLE);
        assert_samples(&rig.render(100), &samples[start + SETTLE..][..100]);
    }
}

#[test]
fn a_reused_source_carries_nothing_of_its_last_sound() {
    let mut rig = Rig::mono();
    let source = rig.drone(300.0);
    source.set_pitch(0.77).unwrap();
    rig.render(1_037);
    source.stop().unwrap();
    rig.render(SETTLE);
    source.set_buffer(Some(&rig.buffer(&[0.0; 100]))).unwrap();
    source.play().unwrap();
    assert_samples(&rig.render(500), &[0.0; 500]);
}

#[test]
fn queued_buffers_play_and_come_back_in_order() {
    let mut rig = Rig::mono();
    let (source, notes) = rig.queue_of(&[500.0, 700.0, 900.0]);
    assert!(rig.listen().is_silent());
    source.play().unwrap();
    assert_eq!(rig.melody(2), [500, 700]);
    assert_eq!((source.processed(), source.buffer().as_ref()), (2, Some(&notes[2])));
    assert_eq!(source.unqueue(2).unwrap(), notes[..2]);
    assert_eq!((source.queued(), source.processed(), source.offset_frames()), (1, 0, 0));
    source.queue(&notes[0]).unwrap();
    assert_eq!(rig.melody(3), [900, 500, 0]);
}

#[test]
fn a_starved_queue_stays_stopped_until_it_is_played() {
    let mut rig = Rig::mono();
    let (source, _) = rig.queue_of(&[500.0]);
    source.play().unwrap();
    rig.render(WINDOW);
    source.queue(&rig.note(900.0)).unwrap();
    assert!(rig.listen().is_silent());
    assert_eq!((source.state(), source.processed()), (Stopped, 2));
    source.unqueue(1).unwrap();
    source.play().unwrap();
    assert_eq!(rig.melody(2), [900, 0]);
}

#[test]
fn a_queue_that_waits_through_underruns_loses_and_repeats_nothing() {
    let (mut rig, samples) = (Rig::mono(), staircase(9_000));
    let source = rig.context.source().underrun(Underrun::Wait).play().unwrap();
    let mut heard = rig.render(300);
    for (piece, frames) in samples.chunks(1_000).zip([1_500, 1_000, 999, 3_000].iter().cycle()) {
        source.queue(&rig.buffer(piece)).unwrap();
        heard.append(&rig.render(*frames));
        source.unqueue(source.processed()).unwrap();
        assert_eq!(source.state(), Playing);
    }
    source.set_underrun(Underrun::Stop).unwrap();
    heard.append(&rig.render(100));
    assert_eq!(source.state(), Stopped);
    assert!(heard.samples().iter().filter(|&&sample| sample != 0.0).eq(&samples));
}

#[test]
fn a_queue_takes_one_format_until_it_is_empty() {
    let mut rig = Rig::mono();
    let (source, _) = rig.queue_of(&[500.0]);
    let others = [
        rig.device.buffer(Format::mono(RATE), &[0i16; 2]),
        rig.device.buffer(Format::stereo(RATE), &[0.0f32; 2]),
        rig.device.buffer(Format::mono(RATE / 2), &tone(1_800.0, WINDOW / 2)),
    ]
    .map(Result::unwrap);
    others.iter().for_each(|it| assert_refused(source.queue(it), InvalidOperation, "queue holds"));
    source.play().unwrap();
    assert_eq!(rig.melody(2), [500, 0]);
    source.unqueue(1).unwrap();
    source.queue(&others[2]).unwrap();
    source.play().unwrap();
    assert_eq!(rig.melody(2), [900, 0]);
}

#[test]
fn attaching_makes_a_source_static_and_queueing_streaming() {
    let rig = Rig::mono();
    let note = rig.note(500.0);
    let source = rig.context.source().buffer(&note).play().unwrap();
    assert_eq!(source.source_type(), SourceType::Static);
    assert_refused(source.queue(&note), InvalidOperation, "attached");
    for buffer in [None, Some(&note)] {
        assert_refused(source.set_buffer(buffer), InvalidOperation, "stop it");
    }
    source.stop().unwrap();
    assert_eq!((source.queued(), source.processed()), (1, 0));
    source.set_buffer(None).unwrap();
    assert_eq!(source.source_type(), SourceType::Undetermined);
    source.queue(&note).unwrap();
    assert_eq!(source.source_type(), SourceType::Streaming);
}

#[test]
fn a_looping_queue_repeats_whole_grows_and_plays_out_when_told() {
    let mut rig = Rig::mono();
    let (source, _) = rig.queue_of(&[500.0, 700.0]);
    source.set_looping(true).unwrap();
    source.play().unwrap();
    assert_eq!((rig.melody(3), source.processed()), (vec![500, 700, 500], 0));
    source.queue(&rig.note(900.0)).unwrap();
    assert_eq!(rig.melody(3), [700, 900, 500]);
    source.set_looping(false).unwrap();
    assert_eq!((source.processed(), rig.melody(3)), (1, vec![700, 900, 0]));
}

#[test]
fn loop_points_give_an_intro_a_loop_and_an_ending() {
    let (mut rig, samples) = (Rig::mono(), staircase(300));
    let buffer = rig.buffer(&samples);
    for (start, end, words) in [(100, 100, "start is 100"), (0, 301, "end is 301")] {
        assert_refused(buffer.set_loop_points(start..end), InvalidValue, words);
    }
    buffer.set_loop_points(100..200).unwrap();
    let source = rig.context.source().buffer(&buffer).looping(true).play().unwrap();
    let looped = [&samples[..200], &samples[100..200], &samples[100..150]].concat();
    assert_samples(&rig.render(350), &looped);
    assert_eq!(source.offset_frames(), 150);
    source.set_looping(false).unwrap();
    assert_samples(&rig.render(150), &samples[150..]);

    source.set_looping(true).unwrap();
    source.seek_frame(250).unwrap();
    source.play().unwrap();
    rig.render(50);
    assert_eq!(source.state(), Stopped, "a start past the loop plays to the end");
}

#[test]
fn a_seek_moves_a_playing_source_and_cues_one_play_of_an_idle_one() {
    let mut rig = Rig::mono();
    let (source, _) = rig.queue_of(&[500.0, 700.0, 900.0]);
    source.seek(time_of(WINDOW)).unwrap();
    source.play().unwrap();
    assert_eq!((source.processed(), rig.melody(3)), (1, vec![700, 900, 0]));
    source.play().unwrap();
    assert_eq!(rig.melody(1), [500]);
    for (frame, pitch) in [(2 * WINDOW as u64 - 100, 900), (0, 500)] {
        source.seek_frame(frame).unwrap();
        assert_eq!((source.offset_frames(), rig.melody(1)), (frame, vec![pitch]));
    }
    assert_refused(source.seek_frame(3 * WINDOW as u64), InvalidValue, "14400");
    assert_refused(source.seek_frame(u64::MAX), InvalidValue, "outside");
    assert_eq!(rig.melody(1), [700]);
}

#[test]
fn the_offset_counts_the_sounds_own_frames_over_an_uneven_queue_even_in_silence() {
    for gain in [1.0, 0.0] {
        let mut rig = Rig::mono();
        let source = rig.context.source().gain(gain).pitch(1.5).build().unwrap();
        for frames in [5_000, 300, 1, 7_001] {
            let piece = rig.device.buffer(Format::mono(RATE / 2), &tone(500.0, frames));
            source.queue(&piece.unwrap()).unwrap();
        }
        source.play().unwrap();
        for step in 1..=16 {
            rig.render(1_000);
            assert_eq!(source.offset_frames(), step * 750);
        }
        assert_eq!((source.offset(), source.processed()), (time_of(24_000), 3));
        assert_eq!(source.length_frames(), Some(12_302));
    }
}

#[test]
fn a_value_out_of_range_is_named_and_changes_nothing() {
    type Property = (fn(&Source, f32) -> Result<()>, fn(&Source) -> f32, f32, f32);
    let properties: [Property; 14] = [
        (Source::set_gain, Source::gain, 1.0, -0.1),
        (Source::set_pitch, Source::pitch, 1.0, -1.0),
        (Source::set_min_gain, Source::min_gain, 0.0, -1.0),
        (Source::set_max_gain, Source::max_gain, 1.0, f32::INFINITY),
        (Source::set_reference_distance, Source::reference_distance, 1.0, -1.0),
        (Source::set_max_distance, Source::max_distance, f32::MAX, -1.0),
        (Source::set_rolloff_factor, Source::rolloff_factor, 1.0, -1.0),
        (Source::set_cone_inner_angle, Source::cone_inner_angle, 360.0, 361.0),
        (Source::set_cone_outer_angle, Source::cone_outer_angle, 360.0, -1.0),
        (Source::set_cone_outer_gain, Source::cone_outer_gain, 0.0, 1.5),
        (Source::set_cone_outer_gain_hf, Source::cone_outer_gain_hf, 1.0, 1.5),
        (Source::set_air_absorption, Source::air_absorption, 0.0, 11.0),
        (Source::set_doppler_factor, Source::doppler_factor, 1.0, 1.5),
        (Source::set_room_rolloff_factor, Source::room_rolloff_factor, 0.0, 11.0),
    ];
    let source = Rig::mono().context.source().build().unwrap();
    for (set, get, default, bad) in properties {
        for bad in [bad, f32::NAN] {
            assert_refused(set(&source, bad), InvalidValue, &format!("is {bad}, but"));
        }
        assert_eq!(get(&source), default);
        set(&source, 0.5).unwrap();
        assert_eq!(get(&source), 0.5);
    }
    for bad in [[5.0, f32::NAN, 5.0], [5.0, 5.0, f32::INFINITY]] {
        let listener = source.context().listener();
        let results = [
            source.set_position(bad),
            source.set_velocity(bad),
            source.set_direction(bad),
            listener.set_position(bad),
            listener.set_velocity(bad),
            listener.set_orientation([1.0, 0.0, 0.0], bad),
        ];
        results.into_iter().for_each(|result| assert_refused(result, InvalidValue, "finite"));
        assert_eq!((source.position(), listener.orientation().0), ([0.0; 3], [0.0, 0.0, -1.0]));
    }
}

//! Sounds that are decoded as they play.

use std::{sync::mpsc, time::Duration};

use aloud::{
    ErrorKind::*,
    Format, Sound, Source,
    SourceState::*,
    Take,
    backend::CaptureBackend,
    rodio::{Source as _, source::SineWave},
};
use aloud_tests::*;

/// Longer than a stream reads ahead.
const LONG: usize = 100_000;

fn wav(format: Format, samples: Vec<f32>) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    Take::new(format, samples).save(&path).unwrap();
    path
}

fn sound(frames: usize) -> Sound {
    let bytes = std::fs::read(wav(Format::mono(RATE), staircase(frames))).unwrap();
    Sound::from_bytes(bytes).unwrap()
}

/// Runs `script` on a streamed sound and on the same sound loaded whole, which must not differ.
#[track_caller]
fn assert_streams_as_loaded(frames: usize, script: fn(&Source, &mut dyn FnMut(usize))) {
    let [streamed, loaded] = [true, false].map(|streamed| {
        let mut rig = Rig::mono();
        let source = match streamed {
            true => rig.context.source().stream(sound(frames)),
            false => rig.context.source().buffer(&rig.device.decode(sound(frames)).unwrap()),
        };
        let (source, mut take, mut readings) = (source.build().unwrap(), rig.render(0), vec![]);
        let mut events = rig.device.events();
        script(&source, &mut |frames| {
            take.append(&rig.render(frames));
            let changes =
                events.by_ref().filter(|it| matches!(it, aloud::Event::SourceState { .. }));
            readings.push((source.state(), source.offset_frames(), changes.count()));
        });
        assert!(!take.is_silent() && rig.device.take_fault().is_none());
        (take, readings)
    });
    assert_eq!(streamed.1, loaded.1);
    // A cross-fade of a sound with itself may round.
    let differs = |(a, b): (&f32, &f32)| (a - b).abs() > 1e-7;
    assert_eq!(streamed.0.samples().iter().zip(loaded.0.samples()).position(differs), None);
}

#[test]
fn a_streamed_file_has_the_bits_of_the_loaded_one() {
    let file = wav(Format::stereo(44_100), tone(300.0, 2 * LONG));
    let (mut streamed, mut loaded) = (Rig::default(), Rig::default());
    let source = streamed.context.source().stream(Sound::open(&file).unwrap());
    let source = source.pitch(1.3).play().unwrap();
    loaded.context.source().buffer(&loaded.device.load(&file).unwrap()).pitch(1.3).play().unwrap();
    assert_eq!(source.length_frames(), Some(LONG as u64));
    assert_samples(&streamed.render(LONG), loaded.render(LONG).samples());
    assert_eq!(source.state(), Stopped);
}

#[test]
fn a_stream_seeks_pauses_and_plays_again_as_a_buffer_does() {
    assert_streams_as_loaded(LONG, |source, render| {
        source.seek_frame(70_000).unwrap();
        source.play().unwrap();
        render(2_000);
        source.seek_frame(123).unwrap();
        render(2_000);
        source.pause().unwrap();
        source.seek_frame(LONG as u64 - 500).unwrap();
        render(2_000);
        source.play().unwrap();
        render(2_000);
        source.play().unwrap();
        render(2_000);
        assert_refused(source.seek_frame(LONG as u64), InvalidValue, "100000");
        source.stop().unwrap();
        render(2_000);
    });
}

#[test]
fn a_seek_in_a_resampled_stream_has_the_same_bits_at_any_block_size() {
    let [whole, cut] = [500, 20].map(|block| {
        let mut rig = Rig::mono();
        let source = rig.context.source().stream(sound(LONG)).pitch(0.7).play().unwrap();
        (0..500).step_by(block).for_each(|_| drop(rig.render(block)));
        source.seek_frame(123).unwrap();
        rig.render(500)
    });
    assert_samples(&whole, cut.samples());
}

#[test]
fn a_playing_stream_starts_afresh_without_stopping() {
    assert_streams_as_loaded(LONG, |source, render| {
        source.play().unwrap();
        render(2_000);
        source.play().unwrap();
        render(2_000);
    });
}

#[test]
fn a_stream_loops_without_a_seam_and_ends_with_the_round_in_which_looping_is_turned_off() {
    for frames in [1_000, 40_000] {
        assert_streams_as_loaded(frames, |source, render| {
            source.play().unwrap();
            source.set_looping(true).unwrap();
            render(2 * 40_000 - 400);
            source.set_looping(false).unwrap();
            render(3_000);
        });
    }
}

#[test]
fn a_stream_fades_in_and_out_as_a_buffer_does() {
    assert_streams_as_loaded(LONG, |source, render| {
        source.set_gain(0.0).unwrap();
        source.fade_gain(1.0, time_of(4_000)).unwrap();
        source.play().unwrap();
        render(5_000);
        source.fade_out(time_of(1_000)).unwrap();
        render(2_000);
    });
}

#[test]
fn a_stream_keeps_its_queue_to_itself() {
    let rig = Rig::mono();
    let (source, note) = (rig.context.source().stream(sound(9)).build().unwrap(), rig.note(500.0));
    for result in [source.queue(&note), source.set_buffer(None), source.unqueue(0).map(drop)] {
        assert_refused(result, InvalidOperation, "streams a sound");
    }
}

#[test]
fn an_endless_sound_is_decoded_less_than_a_second_ahead() {
    let (mut rig, (tick, ticks)) = (Rig::mono(), mpsc::channel());
    let sine = SineWave::new(500.0).periodic_access(Duration::from_millis(100), move |_| {
        let _ = tick.send(());
    });
    let _source = rig.context.source().stream(Sound::from_source(sine).unwrap()).play().unwrap();
    assert_near(rig.render(2 * RATE as usize).slice(90_000..).pitch().unwrap(), 500.0);
    assert!((20..30).contains(&ticks.try_iter().count()));
}

#[test]
fn a_dropped_stream_plays_out_unless_it_loops_and_then_frees_its_source() {
    for looping in [false, true] {
        let mut rig = Rig::mono();
        rig.device.set_max_sources(1).unwrap();
        rig.context.source().stream(sound(LONG)).looping(looping).play().unwrap();
        let heard = if looping { vec![0.0; LONG] } else { staircase(LONG) };
        assert_samples(&rig.render(LONG), &heard);
        assert!(rig.render(1_000).is_silent());
        rig.context.source().build().unwrap();
    }
}

#[test]
fn a_file_that_is_damaged_on_the_way_plays_up_to_there_and_is_a_fault() {
    let (mut rig, samples) = (Rig::mono(), staircase(4 * LONG));
    let file = wav(Format::mono(RATE), samples.clone());
    let source = rig.context.source().stream(Sound::open(&file).unwrap()).play().unwrap();
    std::fs::File::options().write(true).open(&file).unwrap().set_len(8 * LONG as u64).unwrap();
    assert_samples(&rig.render(LONG * 3 / 2), &samples[..LONG * 3 / 2]);
    rig.render(LONG);
    assert_eq!(source.state(), Stopped);
    assert_refused(rig.device.take_fault().map_or(Ok(()), Err), File, &file.to_string_lossy());
}

#[test]
fn a_panic_in_a_decoder_ends_the_stream_and_is_a_fault() {
    let (mut rig, mut seconds) = (Rig::mono(), 0..1);
    let sine = SineWave::new(500.0).periodic_access(Duration::from_secs(1), move |_| {
        seconds.next().expect("no more");
    });
    let source = rig.context.source().stream(Sound::from_source(sine).unwrap()).play().unwrap();
    assert!(!rig.render(LONG).is_silent());
    assert_eq!(source.state(), Stopped);
    assert_refused(rig.device.take_fault().map_or(Ok(()), Err), Panic, "decoder panicked: no more");
}

#[test]
fn a_stream_in_real_time_loses_and_repeats_nothing() {
    without_hanging(|| {
        let (backend, tape) = CaptureBackend::paced(Format::mono(RATE));
        let context = aloud::Device::with_backend(backend).unwrap().create_context().unwrap();
        context.source().stream(sound(40_000)).play().unwrap().wait();
        drop(context);
        assert!(tape.take().samples().iter().filter(|&&it| it != 0.0).eq(&staircase(40_000)));
    });
}

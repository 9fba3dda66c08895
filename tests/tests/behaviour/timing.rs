//! The device clock, start delays, batches and pausing the device.

use aloud::{Format, SourceState::*, backend::Recovery};
use aloud_tests::*;

#[test]
fn a_delayed_start_falls_on_its_frame() {
    for delay in [0, 1, 511, 512, 7_777] {
        let mut rig = Rig::mono();
        rig.render(1_234);
        assert_eq!(rig.device.clock(), time_of(1_234));
        let source = rig.context.source().buffer(&rig.buffer(&[0.5; 10])).build().unwrap();
        source.play_at(time_of(1_234 + delay)).unwrap();
        assert!(rig.render(delay).is_silent());
        assert_eq!(source.state(), Playing);
        assert_samples(&rig.render(10), &[0.5; 10]);
    }
}

#[test]
fn a_start_in_the_past_skips_what_would_have_played_and_fades_in() {
    let (mut rig, samples) = (Rig::mono(), staircase(3_000));
    rig.render(5_000);
    let source = rig.context.source().buffer(&rig.buffer(&samples)).build().unwrap();
    source.play_at(time_of(4_000)).unwrap();
    assert_eq!(rig.render(SETTLE).samples()[0], 0.0);
    assert_samples(&rig.render(100), &samples[1_000 + SETTLE..][..100]);
    source.stop().unwrap();
    rig.render(SETTLE);
    source.play_at(time_of(0)).unwrap();
    assert!(rig.render(100).is_silent());
    assert_eq!(source.state(), Stopped);
}

#[test]
fn a_delayed_start_keeps_its_time_when_the_rate_changes() {
    let mut rig = Rig::mono();
    let source = rig.context.source().buffer(&rig.buffer(&[0.5; 10])).build().unwrap();
    source.play_at(time_of(4_000)).unwrap();
    rig.render(1_000);
    let (backend, mut capture) = aloud::backend::CaptureBackend::stepped(Format::mono(RATE / 2));
    rig.device.set_backend(backend).unwrap();
    assert_eq!(capture.render(4_000).first_audible(), Some(1_500));
}

#[test]
fn a_batch_is_read_at_once_but_heard_only_at_its_end() {
    let (device, _control, mut renderer) =
        MockBackend::device(Format::mono(RATE), Recovery::Reopen);
    let [context, other] = [(); 2].map(|()| device.create_context().unwrap());
    let step = device.buffer(Format::mono(RATE), &[0.25f32]).unwrap();
    let play = |context: &aloud::Context| context.source().buffer(&step).play().unwrap();
    play(&context);
    context.batch(|| {
        let first = context.batch(|| play(&context));
        context.listener().set_gain(0.5).unwrap();
        assert_eq!((first.state(), context.listener().gain()), (Playing, 0.5));
        play(&other);
        assert_samples(&pull(&device, &mut renderer, 2), &[0.5, 0.0]);
        play(&context);
        play(&context);
    });
    assert_samples(&pull(&device, &mut renderer, 2), &[0.375, 0.0]);
}

#[test]
fn a_panic_ends_a_batch() {
    let mut rig = Rig::mono();
    let failing = std::panic::AssertUnwindSafe(|| rig.context.batch(|| panic!("halfway")));
    std::panic::catch_unwind(failing).unwrap_err();
    let _source = rig.drone(500.0);
    assert_near(rig.gain(), 1.0);
}

#[test]
fn a_paused_device_is_silent_and_its_time_stands_still() {
    let (mut rig, samples) = (Rig::mono(), staircase(200));
    let source = rig.context.source().buffer(&rig.buffer(&samples)).play().unwrap();
    rig.render(100);
    rig.device.pause();
    assert!(rig.render(WINDOW).is_silent());
    assert_eq!((rig.device.clock(), source.state()), (time_of(100), Playing));
    rig.device.resume();
    assert_samples(&rig.render(100), &samples[100..]);
}

#[test]
fn scenes_that_the_renderer_never_sees_lose_nothing() {
    let (device, _control, mut renderer) =
        MockBackend::device(Format::mono(RATE), Recovery::Reopen);
    let (context, samples) = (device.create_context().unwrap(), staircase(9_000));
    let buffer = device.buffer(Format::mono(RATE), &samples).unwrap();
    let source = context.source().buffer(&buffer).play().unwrap();
    pull(&device, &mut renderer, 5_000);
    let seek = |source: &aloud::Source| source.seek_frame(2_000);
    for call in [aloud::Source::stop, aloud::Source::play, aloud::Source::pause, seek] {
        call(&source).unwrap();
        device.engine().flush();
    }
    source.play().unwrap();
    assert_eq!(source.offset_frames(), 2_000);
    pull(&device, &mut renderer, SETTLE);
    assert_samples(&pull(&device, &mut renderer, 100), &samples[2_000 + SETTLE..][..100]);
}

/// A source of each kind that has yet to play the same sound.
fn buffered_and_streamed() -> [(Rig, aloud::Source); 2] {
    [false, true].map(|streamed| {
        let (rig, samples) = (Rig::mono(), staircase(20_000));
        let (channels, rate) = (1.try_into().unwrap(), RATE.try_into().unwrap());
        let sound = aloud::rodio::buffer::SamplesBuffer::new(channels, rate, samples.clone());
        let source = match streamed {
            true => rig.context.source().stream(aloud::Sound::from_source(sound).unwrap()),
            false => rig.context.source().buffer(&rig.buffer(&samples)),
        };
        let source = source.build().unwrap();
        (rig, source)
    })
}

/// Panics unless the next `delay` frames are silent, and the sound then goes on from `frame`.
#[track_caller]
fn assert_resumes(rig: &mut Rig, delay: usize, frame: usize) {
    assert!(rig.render(delay).samples().iter().all(|&it| it == 0.0));
    rig.render(SETTLE);
    assert_samples(&rig.render(100), &staircase(20_000)[frame + SETTLE..][..100]);
}

#[test]
fn a_paused_source_resumes_at_the_time_given() {
    for (mut rig, source) in buffered_and_streamed() {
        source.play().unwrap();
        rig.render(3_000);
        source.pause().unwrap();
        rig.render(2_000);
        source.play_at(time_of(9_000)).unwrap();
        assert_resumes(&mut rig, 4_000, 3_000);
    }
}

#[test]
fn a_seek_keeps_a_start_time_that_has_not_come() {
    for (mut rig, source) in buffered_and_streamed() {
        source.play_at(time_of(5_000)).unwrap();
        rig.render(1_000);
        source.seek_frame(700).unwrap();
        assert_resumes(&mut rig, 4_000, 700);
        source.seek_frame(9_000).unwrap();
        assert_resumes(&mut rig, 0, 9_000);
    }
}

#[test]
fn a_fade_out_cancels_a_sound_that_has_not_begun() {
    for (mut rig, source) in buffered_and_streamed() {
        source.play_at(time_of(5_000)).and(source.fade_out(time_of(8_000))).unwrap();
        assert_eq!(source.state(), Stopped);
        assert!(rig.render(20_000).is_silent());
    }
}

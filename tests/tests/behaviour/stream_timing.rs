//! Streams against the clock, in batches, and with a decoder that is slow or cannot seek.

use std::{
    sync::mpsc::{self, Sender},
    time::Duration,
};

use aloud::{
    Context, Cue, ErrorKind, Event, Format, Sound, Source,
    SourceState::*,
    backend::{CaptureBackend, Recovery, Renderer},
    rodio::{self, Source as _, buffer::SamplesBuffer},
};
use aloud_tests::*;

const MONO: Format = Format::mono(RATE);

fn samples(rate: u32, frames: usize) -> SamplesBuffer {
    SamplesBuffer::new(1.try_into().unwrap(), rate.try_into().unwrap(), staircase(frames))
}

fn stream(context: &Context, source: impl rodio::Source + Send + 'static) -> Source {
    context.source().stream(Sound::from_source(source).unwrap()).build().unwrap()
}

/// A sound whose decoder stops after its first frames, until the sender is dropped.
fn gated(frames: usize) -> (impl rodio::Source + Send, Sender<()>) {
    gated_at(samples(RATE, frames), 1)
}

/// The same after `periods` of 10 ms.
fn gated_at<S: rodio::Source + Send>(
    source: S,
    periods: u32,
) -> (impl rodio::Source + Send, Sender<()>) {
    let ((gate, wait), mut calls) = (mpsc::channel(), 0);
    let hold = move |_: &mut S| {
        if calls == periods {
            let _ = wait.recv();
        }
        calls += 1;
    };
    (source.periodic_access(Duration::from_millis(10), hold), gate)
}

struct Unseekable(SamplesBuffer);

impl Iterator for Unseekable {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.0.next()
    }
}

impl rodio::Source for Unseekable {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> rodio::ChannelCount {
        self.0.channels()
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        self.0.sample_rate()
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

/// Pulls single frames until one has sound, and returns it.
fn first_sound(device: &aloud::Device, renderer: &mut Renderer) -> Vec<f32> {
    loop {
        match pull(device, renderer, 1) {
            take if take.samples().iter().any(|&it| it != 0.0) => return take.samples().to_vec(),
            _ => std::thread::yield_now(),
        }
    }
}

#[test]
fn a_stream_that_joins_late_is_in_step_at_any_block_size() {
    for (rate, frames, looping) in
        [(RATE, 200_000, false), (44_100, 200_000, false), (RATE, 7_001, true)]
    {
        let takes = [128, 4_000].map(|block| {
            let mut rig = Rig::mono();
            let [first, late] = [(); 2].map(|()| stream(&rig.context, samples(rate, frames)));
            [&first, &late].iter().for_each(|it| it.set_looping(looping).unwrap());
            first.play_at(Duration::ZERO).unwrap();
            rig.render(96_000);
            late.play_at(Duration::ZERO).unwrap();
            let mut take = rig.render(0);
            (0..16_000 / block).for_each(|_| take.append(&rig.render(block)));
            assert_eq!(late.offset_frames(), first.offset_frames(), "{rate} Hz in {block}");
            take
        });
        assert_samples(&takes[0], takes[1].samples());
    }
}

#[test]
fn a_stream_keeps_to_its_beat_as_a_buffer_does_however_late_it_is_scheduled() {
    for (before, looping) in [(0, false), (4_000, false), (96_000, false), (96_000, true)] {
        let frames = if looping { 7_001 } else { 200_000 };
        let hear = |is_streamed: bool, block: usize| {
            let mut rig = Rig::mono();
            rig.device.master().set_pitch(if looping { 0.5 } else { 1.0 }).unwrap();
            let clock = rig.context.create_clock(960.0, 4).unwrap();
            let source = match is_streamed {
                true => stream(&rig.context, samples(RATE, frames)),
                false => {
                    rig.context.source().buffer(&rig.buffer(&staircase(frames))).build().unwrap()
                }
            };
            clock.start().and(source.set_looping(looping)).unwrap();
            rig.render(before);
            source.schedule(Cue::Play, clock.beat(1.0)).unwrap();
            let mut take = rig.render(0);
            (0..16_000 / block).for_each(|_| take.append(&rig.render(block)));
            take
        };
        let want = hear(false, 4_000);
        for block in [128, 4_000] {
            assert_samples(&hear(true, block), want.samples());
        }
    }
}

#[test]
fn in_real_time_beats_are_events_and_a_slow_decoder_joins_its_clock_in_step() {
    without_hanging(|| {
        let (device, _control, mut renderer) = MockBackend::device(MONO, Recovery::Reopen);
        let (context, (slow, gate)) = (device.create_context().unwrap(), gated(10_000_000));
        let (source, events) = (stream(&context, slow), device.events());
        let clock = context.create_clock(960.0, 4).unwrap();
        source.schedule(Cue::Play, clock.beat(0.0)).and(clock.start()).unwrap();
        assert!(pull(&device, &mut renderer, 3_001).is_silent());
        await_event(&events, |it| matches!(it, Event::Beat { beat: 1, .. }).then_some(()));
        drop(gate);
        first_sound(&device, &mut renderer);
        let last = *pull(&device, &mut renderer, 300).samples().last().unwrap();
        assert_eq!(last * (1 << 20) as f32, (clock.beats() * 3_000.0).round() as f32);
    });
}

#[test]
fn a_stream_that_cannot_seek_joins_late_by_reading() {
    let mut rig = Rig::mono();
    rig.render(60_000);
    let source = stream(&rig.context, Unseekable(samples(RATE, 70_000)));
    source.play_at(Duration::ZERO).unwrap();
    rig.render(SETTLE);
    assert_samples(&rig.render(100), &staircase(70_000)[60_000 + SETTLE..][..100]);
}

#[test]
fn a_refused_call_on_a_stream_changes_nothing() {
    let (mut rig, heard) = (Rig::mono(), staircase(90_000));
    let source = stream(&rig.context, Unseekable(samples(RATE, 90_000)));
    source.play().unwrap();
    rig.render(1_000);
    let mut events = rig.device.events();
    assert_refused(source.seek_frame(5), ErrorKind::File, "seek");
    assert_refused(source.play(), ErrorKind::File, "seek");
    assert_eq!(
        (source.state(), source.offset_frames(), events.by_ref().count()),
        (Playing, 1_000, 0)
    );
    assert_samples(&rig.render(89_000), &heard[1_000..]);
    rig.render(1);
    assert_eq!(events.by_ref().count(), 1);
    assert_refused(source.play(), ErrorKind::File, "seek");
    assert_eq!((source.state(), events.count()), (Stopped, 0));
}

#[test]
fn a_stream_plays_on_through_a_long_batch_and_announces_no_buffers() {
    let mut rig = Rig::mono();
    let (source, events) = (stream(&rig.context, samples(RATE, 200_000)), rig.device.events());
    source.play().unwrap();
    rig.render(800);
    let take = rig.context.clone().batch(|| {
        source.set_gain(0.0).unwrap();
        rig.render(100_000)
    });
    assert_samples(&take, &staircase(100_800)[800..]);
    assert!(rig.listen().is_silent());
    assert_eq!(events.filter(|it| matches!(it, Event::BuffersProcessed { .. })).count(), 0);
}

#[test]
fn a_decoder_that_stalls_holds_up_neither_the_calls_nor_another_stream() {
    without_hanging(|| {
        let (device, _control, mut renderer) = MockBackend::device(MONO, Recovery::Reopen);
        let (context, (slow, gate)) = (device.create_context().unwrap(), gated(100_000));
        let (slow, other) = (stream(&context, slow), stream(&context, samples(RATE, 100_000)));
        slow.play().and(slow.set_looping(true)).and(slow.seek_frame(7)).and(slow.pause()).unwrap();
        assert_eq!((slow.state(), slow.offset_frames(), slow.is_looping()), (Paused, 7, true));
        other.play().unwrap();
        assert_eq!(first_sound(&device, &mut renderer), staircase(1));
        drop((slow, other, context, device));
        drop(gate);
    });
}

#[test]
fn streams_that_a_batch_starts_begin_on_one_frame() {
    let (device, _control, mut renderer) =
        MockBackend::without_threads(Format::stereo(RATE), Recovery::Reopen);
    let context = device.create_context().unwrap();
    let [left, right] = [(); 2].map(|()| stream(&context, samples(RATE, 100_000)));
    left.set_pan(Some(-1.0)).and(right.set_pan(Some(1.0))).unwrap();
    context.batch(|| left.play().and(right.play())).unwrap();
    assert_eq!(first_sound(&device, &mut renderer), [staircase(1)[0]; 2]);
}

#[test]
fn a_batch_in_real_time_goes_ahead_without_a_stream_that_stalls() {
    without_hanging(|| {
        let (device, _control, mut renderer) = MockBackend::device(MONO, Recovery::Reopen);
        let (context, (slow, _gate)) = (device.create_context().unwrap(), gated(100_000));
        let (slow, other) = (stream(&context, slow), stream(&context, samples(RATE, 100_000)));
        context.batch(|| slow.play().and(other.play())).unwrap();
        assert_eq!(first_sound(&device, &mut renderer), staircase(1));
    });
}

#[test]
fn a_paused_stream_that_cannot_seek_resumes_at_the_time_given() {
    let mut rig = Rig::mono();
    let source = stream(&rig.context, Unseekable(samples(RATE, 90_000)));
    source.play().unwrap();
    rig.render(3_000);
    source.pause().unwrap();
    rig.render(1_000);
    source.play_at(time_of(5_000)).unwrap();
    assert!(rig.render(1_000).samples().iter().all(|&it| it == 0.0));
    rig.render(SETTLE);
    assert_samples(&rig.render(80_000), &staircase(90_000)[3_000 + SETTLE..][..80_000]);
}

#[test]
fn a_change_of_looping_just_before_the_seam_needs_no_further_call() {
    let all = staircase(70_000);
    for (looping, next) in [(false, 50_000), (true, 10_000)] {
        let (mut rig, mut sound) =
            (Rig::mono(), Sound::from_source(samples(RATE, 70_000)).unwrap());
        sound.set_loop_points(10_000..50_000).unwrap();
        let source = rig.context.source().stream(sound).looping(!looping).play().unwrap();
        rig.render(49_900);
        source.set_looping(looping).unwrap();
        assert_samples(&rig.render(20_100).slice(100..), &all[next..][..20_000]);
    }
}

#[test]
fn a_sound_that_a_playing_stream_accepts_is_heard_although_the_renderer_ran_out_first() {
    let (device, _control, mut renderer) = MockBackend::without_threads(MONO, Recovery::Reopen);
    let source = stream(&device.create_context().unwrap(), samples(RATE, 100));
    source.play().unwrap();
    pull(&device, &mut renderer, 50);
    source.queue_sound(Sound::from_source(samples(RATE, 200)).unwrap()).unwrap();
    renderer.render(&mut [0.0; 80]);
    assert_eq!(source.state(), Playing);
    device.engine().step(Duration::ZERO);
    assert_samples(&pull(&device, &mut renderer, 200), &staircase(200));
}

#[test]
fn a_fade_out_outlives_a_seek_that_turns_out_to_be_impossible() {
    without_hanging(|| {
        let (device, _control, mut renderer) = MockBackend::device(MONO, Recovery::Reopen);
        let (sound, gate) = gated_at(Unseekable(samples(RATE, 400_000)), 20);
        let (source, events) = (stream(&device.create_context().unwrap(), sound), device.events());
        source.play().unwrap();
        first_sound(&device, &mut renderer);
        source.seek_frame(5).and(source.fade_out(time_of(500))).unwrap();
        drop(gate);
        await_event(&events, |event| matches!(event, Event::Fault(_)).then_some(()));
        pull(&device, &mut renderer, 1_000);
        assert_eq!(source.state(), Stopped);
    });
}

#[test]
fn a_batch_that_waits_for_a_stream_ends_when_the_device_becomes_stepped() {
    let (device, _control, _renderer) = MockBackend::device(MONO, Recovery::Reopen);
    let (context, (slow, gate)) = (device.create_context().unwrap(), gated(1_000));
    let (slow, (backend, mut capture)) = (stream(&context, slow), CaptureBackend::stepped(MONO));
    context.batch(|| slow.play()).unwrap();
    device.set_backend(backend).unwrap();
    drop(gate);
    assert_samples(&capture.render(1_000), &staircase(1_000));
}

#[test]
fn a_streams_decoder_is_dropped_with_its_source_also_after_a_change_of_backend() {
    without_hanging(|| {
        let (device, _control, _renderer) = MockBackend::device(MONO, Recovery::Reopen);
        let ((alive, dropped), (backend, mut capture)) =
            (mpsc::channel::<()>(), CaptureBackend::stepped(MONO));
        let sound =
            samples(RATE, 1_000).periodic_access(Duration::from_secs(1), move |_| _ = &alive);
        let source = stream(&device.create_context().unwrap(), sound);
        device.set_backend(backend).unwrap();
        let _context = source.context().clone();
        drop(source);
        capture.render(1);
        assert!(dropped.recv().is_err());
    });
}

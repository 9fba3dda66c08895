//! Streams against the clock, in batches, and with a decoder that is slow or cannot seek.

use std::{
    sync::mpsc::{self, Sender},
    time::Duration,
};

use aloud::{
    Context, ErrorKind, Event, Format, Sound, Source,
    SourceState::*,
    backend::{Recovery, Renderer},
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
    let ((gate, wait), mut calls) = (mpsc::channel(), 0);
    let hold = move |_: &mut SamplesBuffer| {
        calls += 1;
        if calls == 2 {
            let _ = wait.recv();
        }
    };
    (samples(RATE, frames).periodic_access(Duration::from_millis(10), hold), gate)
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
        let (device, _socket, mut renderer) = Card::device(MONO, Recovery::Reopen);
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
    let (device, _socket, mut renderer) =
        Card::without_threads(Format::stereo(RATE), Recovery::Reopen);
    let context = device.create_context().unwrap();
    let [left, right] = [(); 2].map(|()| stream(&context, samples(RATE, 100_000)));
    left.set_pan(Some(-1.0)).and(right.set_pan(Some(1.0))).unwrap();
    context.batch(|| left.play().and(right.play())).unwrap();
    assert_eq!(first_sound(&device, &mut renderer), [staircase(1)[0]; 2]);
}

#[test]
fn a_batch_in_real_time_goes_ahead_without_a_stream_that_stalls() {
    without_hanging(|| {
        let (device, _socket, mut renderer) = Card::device(MONO, Recovery::Reopen);
        let (context, (slow, _gate)) = (device.create_context().unwrap(), gated(100_000));
        let (slow, other) = (stream(&context, slow), stream(&context, samples(RATE, 100_000)));
        context.batch(|| slow.play().and(other.play())).unwrap();
        assert_eq!(first_sound(&device, &mut renderer), staircase(1));
    });
}

//! Each limit can be reached, and a request beyond it is refused and changes nothing.
//!
//! Long lists go through the engine in one call, as they do from C.

use std::time::Duration;

use aloud::{
    Device, ErrorKind, ErrorKind::*, Format, Sound, backend::CaptureBackend, effect::Compressor,
    limits::*, rodio,
};
use aloud_tests::*;

#[test]
fn there_are_4096_sources_and_65536_on_request_and_the_last_one_plays() {
    let mut rig = Rig::mono();
    let (device, context) = (rig.device.clone(), rig.context.id());
    let create = |count| device.engine().create_sources(context, count, drop);
    assert_refused(create(DEFAULT_SOURCES + 1), OutOfMemory, "limit of 4096");
    assert_refused(create(usize::MAX), OutOfMemory, "limit of 4096");
    create(DEFAULT_SOURCES).unwrap();
    assert_refused(device.create_context().unwrap().source().build(), OutOfMemory, "4097 sources");
    assert_refused(device.set_max_sources(MAX_SOURCES + 1), OutOfMemory, "limit of 65536");
    device.set_max_sources(MAX_SOURCES).unwrap();
    create(MAX_SOURCES - DEFAULT_SOURCES - 1).unwrap();
    let _last = rig.drone(500.0);
    assert_refused(create(1), OutOfMemory, "65537 sources");
    assert_near(rig.gain(), 1.0);
}

#[test]
fn there_are_over_a_million_buffers() {
    let mut rig = Rig::mono();
    let create = |count| rig.device.engine().create_buffers(count).map(|names| names.len());
    assert_eq!(create(1_000_000).unwrap(), 1_000_000);
    for count in [MAX_BUFFERS - 999_999, usize::MAX] {
        assert_refused(create(count), OutOfMemory, "limit of 4194304");
    }
    let _source = rig.drone(500.0);
    assert_near(rig.gain(), 1.0);
}

#[test]
fn a_queue_takes_a_million_entries_and_plays_them() {
    let mut rig = Rig::mono();
    let (source, frame) = (rig.context.source().build().unwrap(), rig.buffer(&[0.5]));
    let (engine, context) = (rig.device.engine(), rig.context.id());
    engine.queue(context, source.id(), &vec![frame.id(); MAX_QUEUE]).unwrap();
    assert_refused(source.queue(&frame), OutOfMemory, "1048577 queued buffers");
    source.seek_frame(MAX_QUEUE as u64 - 2 * SETTLE as u64).unwrap();
    source.play().unwrap();
    rig.render(SETTLE);
    assert_samples(&rig.render(SETTLE), &[0.5; SETTLE]);
    assert_eq!(source.processed(), MAX_QUEUE);
}

#[test]
fn the_offset_is_exact_at_the_far_end_of_the_longest_queue() {
    let (mut rig, samples) = (Rig::mono(), staircase(1 << 20));
    let (source, buffer) = (rig.context.source().build().unwrap(), rig.buffer(&samples));
    let entries = vec![buffer.id(); (MAX_QUEUE_FRAMES >> 20) as usize];
    rig.device.engine().queue(rig.context.id(), source.id(), &entries).unwrap();
    assert_refused(source.queue(&rig.buffer(&[0.0])), OutOfMemory, "queued frames");
    source.seek_frame(MAX_QUEUE_FRAMES - 2_000).unwrap();
    source.play().unwrap();
    rig.render(1_000);
    assert_eq!(source.offset_frames(), MAX_QUEUE_FRAMES - 1_000);
    assert_samples(&rig.render(1_000), &samples[samples.len() - 1_000..]);
}

/// A day of silence that knows its length.
struct Day;

impl Iterator for Day {
    type Item = rodio::Sample;

    fn next(&mut self) -> Option<Self::Item> {
        Some(0.0)
    }
}

impl rodio::Source for Day {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> rodio::ChannelCount {
        rodio::ChannelCount::MIN
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        RATE.try_into().unwrap()
    }

    fn total_duration(&self) -> Option<Duration> {
        Some(Duration::from_secs(86_400))
    }
}

#[test]
fn sound_that_is_too_long_for_a_buffer_is_refused_unread() {
    let rig = Rig::mono();
    // Zeroed memory that is never touched costs nothing.
    let bytes = vec![0u8; MAX_BUFFER_FRAMES + 1];
    assert_refused(
        rig.device.buffer(Format::mono(RATE), &bytes),
        OutOfMemory,
        "frames in a buffer",
    );
    let sound = Sound::from_source(Day);
    assert_refused(rig.device.decode(sound.unwrap()), OutOfMemory, "4147200000 decoded samples");
}

#[test]
fn contexts_slots_and_sends_run_out_at_their_limits() {
    let rig = Rig::mono();
    let mut contexts: Vec<_> = (1..MAX_CONTEXTS).map(|_| rig.device.create_context()).collect();
    assert_refused(rig.device.create_context(), OutOfMemory, "1025 contexts");
    contexts.pop().unwrap().unwrap();
    rig.device.create_context().unwrap();

    let slot = || rig.context.create_effect_slot(Compressor::default());
    let mut slots: Vec<_> = (0..MAX_SLOTS).map(|_| slot().unwrap()).collect();
    assert_refused(slot(), OutOfMemory, "65 effect slots");
    slots.pop();
    slot().unwrap();
    assert_refused(rig.device.set_max_sends(MAX_SENDS + 1), OutOfMemory, "7 sends");
}

#[test]
fn the_extreme_rates_play_and_those_beyond_are_refused() {
    for output in [*OUTPUT_RATES.start(), *OUTPUT_RATES.end()] {
        for rate in [*BUFFER_RATES.start(), *BUFFER_RATES.end()] {
            let mut rig = Rig::with_format(Format::mono(output));
            let buffer = rig.device.buffer(Format::mono(rate), &[0.5f32; 100]).unwrap();
            let _source = rig.context.source().buffer(&buffer).looping(true).play().unwrap();
            assert!((rig.listen().level() - 0.5).abs() < 0.05);
        }
    }
    for rate in [OUTPUT_RATES.start() - 1, OUTPUT_RATES.end() + 1] {
        let device = Device::with_backend(CaptureBackend::stepped(Format::mono(rate)).0);
        assert_refused(device, ErrorKind::Device, &format!("{rate} Hz"));
    }
    let too_fast = Format::mono(BUFFER_RATES.end() + 1);
    assert_refused(Rig::mono().device.buffer(too_fast, &[0u8]), InvalidValue, "768001");
}

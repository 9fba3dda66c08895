//! Buffers that are written while they play.

use aloud::{Buffer, Device, ErrorKind, Format, Hrtf, Take, effect::Echo, replay::Replay};
use aloud_tests::*;

#[test]
fn a_ring_buffer_that_is_written_ahead_plays_an_unbroken_sound_at_any_block_size() {
    let sound = tone(517.0, 6_000);
    for block in [1, 97, 500] {
        let (device, mut capture) = Device::offline(Format::mono(RATE));
        let ring = device.buffer(Format::mono(RATE), &sound[..1_000]).unwrap();
        let context = device.create_context().unwrap();
        let _source = context.source().buffer(&ring).looping(true).play().unwrap();
        let mut heard = Vec::new();
        for (half, ahead) in sound[1_000..].chunks(500).enumerate() {
            for at in (0..500).step_by(block) {
                heard.extend_from_slice(capture.render(block.min(500 - at)).samples());
            }
            ring.write(half as u64 % 2 * 500, ahead).unwrap();
        }
        assert_samples(&Take::new(Format::mono(RATE), heard), &sound[..5_000]);
    }
}

#[test]
fn a_write_converts_its_samples_and_must_end_within_the_sound() {
    let (device, mut capture) = Device::offline(Format::mono(RATE));
    let buffer = device.buffer(Format::mono(RATE), &[8_192i16; 4]).unwrap();
    buffer.write(1, &[0.5f32, -0.25]).unwrap();
    assert_refused(buffer.write(3, &[0i16; 2]), ErrorKind::InvalidValue, "within the buffer");
    assert_refused(buffer.write(u64::MAX, &[0i16]), ErrorKind::InvalidValue, "within the buffer");
    let empty = device.create_buffer().unwrap();
    assert_refused(empty.write(0, &[0i16]), ErrorKind::InvalidValue, "no samples");
    let _source = device.create_context().unwrap().source().buffer(&buffer).play().unwrap();
    assert_samples(&capture.render(4), &[0.25, 0.5, -0.25, 0.25]);
}

#[test]
fn writes_before_and_during_a_recording_replay_with_hrtf_queues_and_effects() {
    let folder = tempfile::tempdir().unwrap();
    let (device, mut capture) = Device::offline(Format::stereo(RATE));
    device.set_hrtf(Some(Hrtf::built_in()));
    let context = device.create_context().unwrap();
    let echo = context.create_effect_slot(Echo::default()).unwrap();
    // All begin alike, so a recording stores them as one sound.
    let buffers: [Buffer; 3] =
        [(); 3].map(|()| device.buffer(Format::mono(RATE), &[0i16; 900]).unwrap());
    let placed = context.source().buffer(&buffers[0]).position([2.0, 0.0, 0.0]).pitch(1.3);
    let placed = placed.looping(true).play().unwrap();
    placed.set_send(0, &echo, aloud::Filter::NONE).unwrap();
    let queued = context.source().looping(true).build().unwrap();
    buffers.iter().for_each(|buffer| queued.queue(buffer).unwrap());
    queued.play().unwrap();
    for round in 0..2 {
        buffers[0].write(0, &tone(300.0 + round as f32, 900)).unwrap();
        capture.render(1_000);
        let path = folder.path().join(format!("{round}.aloud"));
        device.record(&path).unwrap();
        let mut heard = capture.render(1_500);
        for step in 0..12 {
            let new = tone(400.0 + 50.0 * step as f32, 333);
            buffers[step % 3].write(40 * step as u64, &new).unwrap();
            if step == 7 {
                placed.play().unwrap();
            }
            heard.append(&capture.render(777));
        }
        device.stop_recording().unwrap();
        let replayed = Replay::open(&path).unwrap().segments().unwrap();
        assert!(!heard.is_silent() && replayed[0].samples() == heard.samples(), "round {round}");
    }
}

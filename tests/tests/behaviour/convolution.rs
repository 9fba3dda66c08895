//! Convolution with a slot's impulse response.

use aloud::{
    Buffer, BufferState, Channel, EffectSlot,
    ErrorKind::*,
    Filter, Format, Hrtf, Layout, Take,
    effect::{Convolution, Echo},
    replay::Replay,
};
use aloud_tests::*;

const MUTE: Filter = Filter::NONE.with_gain(0.0);

fn convolver(rig: &Rig, response: &Buffer) -> EffectSlot {
    let slot = rig.context.create_effect_slot(Convolution::default()).unwrap();
    slot.set_response(Some(response)).unwrap();
    slot
}

/// What a pulse from behind gives, through `slot` alone.
fn pulse_through(rig: &mut Rig, slot: &EffectSlot) -> Take {
    let source = rig.context.source().buffer(&rig.buffer(&[0.5])).position([0.0, 0.0, 1.0]);
    source.filter(MUTE).send(slot).play().unwrap();
    rig.render(3 * WINDOW)
}

/// A response in which channel `n` has one tap, at frame `1000 * n`.
fn staggered(rig: &Rig, layout: Layout) -> Buffer {
    let count = layout.count();
    let mut samples = vec![0.0_f32; 1_000 * count * count];
    (0..count).for_each(|channel| samples[1_000 * channel * count + channel] = 1.0);
    rig.device.buffer(Format::new(layout, RATE), &samples).unwrap()
}

#[test]
fn a_pulse_comes_out_as_the_response_with_no_latency() {
    let (mut rig, taps) = (Rig::mono(), tone(700.0, 9_000));
    let slot = convolver(&rig, &rig.buffer(&taps));
    let take = pulse_through(&mut rig, &slot);
    let want = taps.iter().map(|tap| 0.5 * tap).chain(std::iter::repeat(0.0));
    assert!(take.samples().iter().zip(want).all(|(got, want)| (got - want).abs() < 1e-6));
}

#[test]
fn each_channel_of_a_stereo_response_has_its_own_speaker() {
    let mut rig = Rig::default();
    let slot = convolver(&rig, &staggered(&rig, Layout::Stereo));
    let take = pulse_through(&mut rig, &slot);
    let [left, right] = [Channel::Left, Channel::Right].map(|side| take.channel(side));
    assert_all_near([left[0], right[0], left[1_000], right[1_000]], [0.5, 0.0, 0.0, 0.5]);
}

#[test]
fn a_response_reaches_the_rear_speakers_and_both_ears() {
    let mut rig = Rig::with_format(Format::new(Layout::Quad, RATE));
    let slot = convolver(&rig, &staggered(&rig, Layout::Quad));
    let last = pulse_through(&mut rig, &slot).slice(3_000..4_000);
    assert!(last.rms(Channel::RearRight) > 3.0 * last.rms(Channel::Left));

    let mut rig = Rig::default();
    rig.device.set_hrtf(Some(Hrtf::built_in()));
    let slot = convolver(&rig, &staggered(&rig, Layout::Stereo));
    let first = pulse_through(&mut rig, &slot).slice(..1_000);
    let (near, far) = (first.rms(Channel::Left), first.rms(Channel::Right));
    assert!(near > 1.5 * far && far > 0.02 * near, "{near} and {far}");
}

#[test]
fn an_ambisonic_response_is_turned_by_the_effect() {
    let mut rig = Rig::default();
    let ahead = rig.device.buffer(Format::new(Layout::Ambisonic1, RATE), &[1.0_f32, 0.0, 0.0, 1.0]);
    let slot = convolver(&rig, &ahead.unwrap());
    slot.set_effect(Convolution { forward: [1.0, 0.0, 0.0], ..Convolution::default() }).unwrap();
    let take = pulse_through(&mut rig, &slot);
    assert_all_near([take.peak(Channel::Left), take.peak(Channel::Right)], [0.0, 0.5]);
}

#[test]
fn a_response_stays_through_other_effects_until_it_is_replaced() {
    let mut rig = Rig::mono();
    let (first, second) = (rig.buffer(&[1.0]), rig.buffer(&[0.5]));
    let slot = convolver(&rig, &first);
    slot.set_effect(Echo::default()).and(slot.set_effect(Convolution::default())).unwrap();
    assert_eq!(slot.response().map(|it| it.id()), Some(first.id()));
    assert_refused(first.fill(Format::mono(RATE), &[0.0_f32]), InvalidOperation, "buffer");
    assert_near(pulse_through(&mut rig, &slot).samples()[0], 0.5);

    slot.set_response(Some(&second)).unwrap();
    assert_eq!(first.state().unwrap(), BufferState::Unused);
    assert_near(pulse_through(&mut rig, &slot).samples()[0], 0.25);
    slot.set_response(None).unwrap();
    assert!(pulse_through(&mut rig, &slot).is_silent());

    slot.set_response(Some(&second)).unwrap();
    drop(slot);
    assert_eq!(second.state().unwrap(), BufferState::Unused);
}

#[test]
fn a_response_that_cannot_be_used_is_refused_and_the_old_one_stays() {
    let mut rig = Rig::mono();
    let slot = convolver(&rig, &rig.buffer(&[1.0]));
    let long = rig.device.buffer(Format::mono(100), &[0.0_f32; 6_001]).unwrap();
    assert_refused(slot.set_response(Some(&long)), OutOfMemory, "impulse response");
    let callback = rig.device.create_buffer().unwrap();
    callback.fill_with(Format::mono(RATE), |_: &mut [f32]| 0).unwrap();
    assert_refused(slot.set_response(Some(&callback)), InvalidOperation, "callback");
    let foreign = Rig::mono().buffer(&[1.0]);
    assert_refused(slot.set_response(Some(&foreign)), InvalidName, "another device");
    assert_near(pulse_through(&mut rig, &slot).samples()[0], 0.5);
}

#[test]
fn a_response_is_taken_as_it_was_last_written_and_replays() {
    let (mut rig, folder) = (Rig::mono(), tempfile::tempdir().unwrap());
    let path = folder.path().join("run.aloud");
    rig.device.record(&path).unwrap();
    let response = rig.buffer(&tone(700.0, 2_000));
    response.write(0, &[1.0_f32]).and(response.write(1, &[-0.5_f32])).unwrap();
    let slot = convolver(&rig, &response);
    response.write(0, &[0.0_f32]).unwrap();
    let played = pulse_through(&mut rig, &slot);
    assert_all_near([played.samples()[0], played.samples()[1]], [0.5, -0.25]);
    rig.device.stop_recording().unwrap();
    assert_samples(&Replay::open(&path).unwrap().segments().unwrap()[0], played.samples());
}

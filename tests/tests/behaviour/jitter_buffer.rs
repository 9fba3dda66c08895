//! Voice chat: packets that are late, stall, pile up and end.

use std::time::Duration;

use aloud::{
    ErrorKind, Format, Hrtf, JitterBuffer, SoundDefinition, SoundPlayer, Source, SourceState, Take,
    effect::EaxReverb, replay::Replay,
};
use aloud_tests::*;

/// 20 ms, and 60.
const PACKET: usize = 960;
const DELAY: usize = 3 * PACKET;

fn connect(rig: &Rig, format: Format) -> (JitterBuffer, Source) {
    let chat = rig.device.create_jitter_buffer(format, time_of(DELAY)).unwrap();
    let source = rig.context.source().buffer(chat.buffer()).play().unwrap();
    (chat, source)
}

/// Sends a packet for each tick of 20 ms, which arrives at the tick that `arrival` gives.
fn talk(
    rig: &mut Rig,
    chat: &JitterBuffer,
    speech: &[f32],
    block: usize,
    arrival: impl Fn(usize) -> usize,
) -> Take {
    let (mut take, mut packets) = (rig.render(0), speech.chunks(PACKET).enumerate().peekable());
    for tick in 0..speech.len() / PACKET {
        while let Some((_, packet)) = packets.next_if(|(sent, _)| arrival(*sent) <= tick) {
            chat.push(packet).unwrap();
        }
        (0..PACKET / block).for_each(|_| take.append(&rig.render(block)));
    }
    take
}

/// Nothing arrives for 400 ms, and then all of it.
fn stall(sent: usize) -> usize {
    if (10..30).contains(&sent) { 30 } else { sent }
}

#[test]
fn packets_that_are_no_later_than_the_delay_play_unchanged() {
    let mut rig = Rig::mono();
    let ((chat, _source), speech) = (connect(&rig, Format::mono(RATE)), staircase(80 * PACKET));
    let take = talk(&mut rig, &chat, &speech, PACKET, |sent| sent + [0, 2, 1, 0, 2][sent % 5]);
    assert!(take.slice(..DELAY).is_silent());
    assert_samples(&take.slice(DELAY + 240..), &speech[240..speech.len() - DELAY]);
}

#[test]
fn after_a_stall_it_catches_up_at_the_same_pitch_without_a_click() {
    let mut rig = Rig::mono();
    let (chat, _source) = connect(&rig, Format::mono(RATE));
    let take = talk(&mut rig, &chat, &tone(137.0, 170 * PACKET), PACKET, stall);
    assert!(take.slice(15 * PACKET..30 * PACKET).is_silent());
    assert_eq!(take.clicks(), [0; 0]);
    for start in (35 * PACKET..160 * PACKET).step_by(25 * PACKET) {
        let part = take.slice(start..start + 10 * PACKET);
        assert_near(part.pitch().unwrap(), 137.0);
        assert_near(part.level(), 0.25 / 2f32.sqrt());
    }
    let backlog = chat.backlog();
    assert!((time_of(DELAY - 100)..time_of(DELAY + PACKET)).contains(&backlog), "{backlog:?}");
}

#[test]
fn it_catches_up_sooner_through_silence() {
    let backlog = |speech: Vec<f32>| {
        let mut rig = Rig::mono();
        let (chat, _source) = connect(&rig, Format::mono(RATE));
        talk(&mut rig, &chat, &speech, PACKET, stall);
        chat.backlog()
    };
    assert!(backlog(tone(137.0, 70 * PACKET)) > time_of(4 * DELAY));
    assert!(backlog(vec![0.0; 70 * PACKET]) < time_of(DELAY + PACKET));
}

#[test]
fn what_piles_up_during_a_long_pause_is_dropped() {
    let mut rig = Rig::mono();
    let (chat, source) = connect(&rig, Format::mono(RATE));
    source.pause().unwrap();
    (0..30).for_each(|_| chat.push(&tone(300.0, WINDOW)).unwrap());
    source.play().unwrap();
    assert!(rig.listen().is_silent());
    chat.push(&tone(700.0, 3 * WINDOW)).unwrap();
    assert_eq!(rig.melody(2)[1], 700);
}

#[test]
fn its_source_plays_what_is_left_and_ends_when_it_is_dropped() {
    let mut rig = Rig::default();
    let (chat, source) = connect(&rig, Format::stereo(RATE));
    let left: Vec<_> = tone(500.0, WINDOW).into_iter().flat_map(|it| [it, f32::NAN]).collect();
    chat.push(&left).unwrap();
    drop(chat);
    let take = rig.render(3 * WINDOW);
    assert!(take.slice(DELAY + WINDOW - 480..DELAY + WINDOW).balance() < -0.9);
    assert!(!take.has_clicks());
    assert_eq!(source.state(), SourceState::Stopped);
}

#[test]
fn beside_a_sound_player_it_has_the_same_bits_at_any_block_size_and_in_a_replay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chat.aloud");
    let [small, large] = [15, PACKET].map(|block| {
        let mut rig = Rig::default();
        rig.device.set_hrtf(Some(Hrtf::built_in()));
        rig.device.record(&path).unwrap();
        let (chat, source) = connect(&rig, Format::mono(44_100));
        let cave = rig.context.create_effect_slot(EaxReverb::CAVE).unwrap();
        source.set_position([1.0, 0.0, -1.0]).unwrap();
        source.set_send(0, &cave, aloud::Filter::NONE).unwrap();
        let mut step = SoundDefinition::new(["step"]);
        step.pitch_semitones = [-3.0, 3.0];
        let steps = SoundPlayer::new(&step, 5, |_| Ok(rig.note(500.0))).unwrap();
        steps.play(rig.context.source().send(&cave)).unwrap();
        let take = talk(&mut rig, &chat, &tone(137.0, 70 * PACKET), block, stall);
        rig.device.stop_recording().unwrap();
        take
    });
    assert_samples(&small, large.samples());
    assert_samples(&Replay::open(&path).unwrap().segments().unwrap()[0], large.samples());
}

#[test]
fn bad_formats_delays_and_packets_are_refused() {
    let (rig, invalid) = (Rig::mono(), ErrorKind::InvalidValue);
    let make = |rate, delay| rig.device.create_jitter_buffer(Format::stereo(rate), delay);
    assert_refused(make(0, Duration::ZERO), invalid, "rate is 0");
    assert_refused(make(RATE, Duration::MAX), invalid, "at most 1");
    let chat = make(8_000, Duration::ZERO).unwrap();
    assert_refused(chat.push(&[0.0; 3]), invalid, "whole number of frames");
    assert_refused(chat.push(&vec![0.0; 32_002]), ErrorKind::OutOfMemory, "limit of 32000");
    assert_eq!(chat.backlog(), Duration::ZERO);
}

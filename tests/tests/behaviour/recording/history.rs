//! Keeping the last seconds, and saving them.

use std::{io, time::Duration};

use aloud::{
    AttenuationTable, Bus, Cue, Device, ErrorKind, Format, Hrtf, Layout, Sound, Source, Take,
    backend::{CaptureBackend, Recovery},
    effect::{Chorus, EaxReverb},
    replay::{History, Inspection, Replay},
    rodio::source::SineWave,
};
use aloud_tests::{MockBackend, RATE, Rig, assert_refused, pull, time_of, tone};

use super::{
    assert_same_bits,
    damage::{framed, messages_of},
    join, replay, scratch,
    script::Script,
    seeds,
};

fn saved(history: &History) -> Vec<u8> {
    let mut bytes = Vec::new();
    history.save_to(&mut bytes).unwrap();
    bytes
}

fn sound_of(bytes: &[u8]) -> Vec<Take> {
    Replay::from_bytes(bytes).unwrap().segments().unwrap()
}

/// The file without its stored samples, so that its scenes are heard.
fn scenes_alone(bytes: &[u8]) -> Vec<u8> {
    const PLAYED: [u8; 2] = [0xd2, 0x02];
    let mut messages = messages_of(bytes);
    messages.retain(|message| !message.starts_with(&PLAYED));
    assert!(messages.len() < messages_of(bytes).len());
    framed(bytes, &messages)
}

/// As much of the end of `played` as there is of `piece`.
fn end_of(played: &[Take], piece: &[Take]) -> Vec<Take> {
    let mut end = played[played.len() - piece.len()..].to_vec();
    end[0] = end[0].slice(end[0].frames() - piece[0].frames()..);
    end
}

/// A random script with changes of device, and a recording that begins on the way.
fn run(seed: u64, keeps_history: bool) -> Vec<Take> {
    let formats = [Format::stereo(RATE), Format::new(Layout::Surround51, 22_050)];
    let ((device, mut capture), file) = (Device::offline(formats[0]), scratch());
    let (mut script, mut played, mut recorded) = (Script::new(&device, seed), vec![], vec![]);
    let (mut history, length) = (None, Duration::from_millis(100));
    for step in 0..80 {
        script.act();
        if step == 10 && keeps_history {
            history = Some(device.keep_history(length).unwrap());
        }
        if step == 55 {
            device.record(&file.0).unwrap();
            recorded.clear();
        }
        if script.below(25) == 0 {
            let backend;
            (backend, capture) = CaptureBackend::stepped(formats[script.below(2)]);
            device.set_backend(backend).unwrap();
        }
        let take = capture.render([1, 100, 700, 1_500][script.below(4)]);
        join(&mut recorded, take.clone());
        join(&mut played, take);
        if let Some(history) = history.as_ref().filter(|_| step % 20 == 19 && step > 30) {
            let bytes = saved(history);
            let piece = sound_of(&bytes);
            assert_same_bits(&piece, &end_of(&played, &piece), &format!("seed {seed}, {step}"));
            assert!(Inspection::from_bytes(bytes).unwrap().duration() >= length);
        }
    }
    device.stop_recording().unwrap();
    assert_same_bits(&replay(&file.0), &recorded, &format!("the recording of seed {seed}"));
    played
}

#[test]
fn a_history_is_not_heard_and_replays_bit_for_bit_from_its_first_frame() {
    for seed in 0..seeds().div_ceil(4) {
        assert_same_bits(&run(seed, true), &run(seed, false), &format!("seed {seed}"));
    }
}

#[test]
fn a_history_has_the_tails_and_phases_of_effects_from_before_its_start() {
    let (mut rig, file) = (Rig::default(), scratch());
    let history = rig.device.keep_history(time_of(4_800)).unwrap();
    let cave = rig.context.create_effect_slot(EaxReverb::CAVE).unwrap();
    let chorus = rig.context.create_effect_slot(Chorus::default()).unwrap();
    rig.context.source().buffer(&rig.buffer(&tone(300.0, 500))).send(&cave).play().unwrap();
    let drone = rig.context.source().buffer(&rig.note(500.0)).looping(true).send(&chorus);
    let _drone = drone.play().unwrap();
    let played = [rig.render(15_000)];
    history.save(&file.0).unwrap();

    let piece = replay(&file.0);
    assert!((4_800..=4_800 + 1_200 + 512).contains(&piece[0].frames()), "{:?}", piece[0]);
    assert_same_bits(&piece, &end_of(&played, &piece), "the piece");
    assert_ne!(sound_of(&scenes_alone(&saved(&history)))[0].samples(), piece[0].samples());
}

/// One source of each kind, which all began long before the piece that is saved.
fn long_sounds(hrtf: Option<Hrtf>) -> (Take, Vec<u8>) {
    let mut rig = Rig::default();
    rig.device.set_hrtf(hrtf);
    let (callback, ring) = (rig.device.create_buffer().unwrap(), rig.buffer(&tone(200.0, 700)));
    let mut samples = tone(900.0, 20_000).into_iter();
    let supply =
        move |out: &mut [f32]| out.iter_mut().zip(&mut samples).map(|(a, b)| *a = b).count();
    callback.fill_with(Format::mono(32_000), supply).unwrap();
    let table = AttenuationTable::new(&[1.0, 0.5]).unwrap();
    let at = |x| rig.context.source().position([x, 0.0, -1.0]).attenuation_table(&table);
    let sine = Sound::from_source(SineWave::new(440.0)).unwrap();
    let _sources = [
        at(-1.0).buffer(&rig.buffer(&tone(310.0, 1_111))).looping(true).pitch(1.3),
        at(2.0).buffer(&callback),
        at(0.5).stream(sine),
        at(0.0).buffer(&ring).looping(true),
    ]
    .map(|source| source.play().unwrap());
    ring.write(0, &tone(250.0, 300)).unwrap();
    rig.render(1_000);
    ring.write(300, &tone(700.0, 300)).unwrap();
    rig.render(1_000);
    let history = rig.device.keep_history(time_of(4_000)).unwrap();
    let mut played = rig.render(11_000);
    rig.context.source().buffer(&rig.buffer(&tone(1_500.0, 300))).play().unwrap();
    played.append(&rig.render(1_000));
    (played, saved(&history))
}

#[test]
fn the_scenes_of_a_history_give_dry_sound_exactly_once_it_has_faded_in() {
    let (played, bytes) = long_sounds(None);
    let piece = [sound_of(&scenes_alone(&bytes))[0].slice(256..)];
    assert_same_bits(&piece, &end_of(&[played], &piece), "the scenes");
    assert_eq!(Inspection::from_bytes(bytes).unwrap().plays().len(), 5);
}

#[test]
fn the_scenes_of_a_history_know_how_far_tweens_and_clocks_had_got() {
    let mut rig = Rig::mono();
    let (history, level) = (rig.device.keep_history(time_of(4_000)), rig.buffer(&[0.25; 20_000]));
    let clock = rig.context.create_clock(960.0, 4).unwrap();
    let [fading, late] = [(); 2].map(|()| rig.context.source().buffer(&level).build().unwrap());
    fading.tween(Source::GAIN, 0.0, time_of(20_000)).and(fading.play()).unwrap();
    rig.device.master().tween(Bus::GAIN, 0.5, time_of(15_000)).unwrap();
    late.schedule(Cue::Play, clock.bar(1)).and(clock.start()).unwrap();
    let played = [rig.render(14_000)];

    let piece = [sound_of(&scenes_alone(&saved(&history.unwrap())))[0].slice(512..)];
    assert!((3_000..6_000).contains(&piece[0].frames()), "{:?}", piece[0]);
    let wanted = end_of(&played, &piece);
    let errors = piece[0].samples().iter().zip(wanted[0].samples()).map(|(a, b)| (a - b).abs());
    let worst = errors.fold(0.0, f32::max);
    assert!(worst < 1e-4, "{worst}");
}

#[test]
fn a_history_can_be_heard_through_headphones() {
    let ((wanted, _), (_, bytes)) = (long_sounds(Some(Hrtf::built_in())), long_sounds(None));
    let mut replay = Replay::from_bytes_with_hrtf(bytes, Hrtf::built_in()).unwrap();
    let piece = [replay.segments().unwrap()[0].slice(1_024..)];
    // An HRTF filter rounds by the frames since its start, which is later in the piece.
    let wanted = end_of(&[wanted], &piece);
    let errors = piece[0].samples().iter().zip(wanted[0].samples()).map(|(a, b)| (a - b).abs());
    let worst = errors.fold(0.0, f32::max);
    assert!(worst < 1e-5 && piece[0].level() > 0.05, "{worst} in {:?}", piece[0]);
}

#[test]
fn a_history_forgets_old_sounds_and_markers_and_so_does_not_grow() {
    let mut rig = Rig::mono();
    let history = rig.device.keep_history(time_of(4_096)).unwrap();
    let mut sizes = Vec::new();
    for round in 100..160 {
        let buffer = rig.buffer(&tone(round as f32, 1_000));
        buffer.set_name(&format!("shot {round}")).unwrap();
        rig.context.source().buffer(&buffer).play().unwrap();
        rig.device.mark(&round.to_string());
        rig.render(1_024);
        sizes.push(saved(&history).len());
    }
    assert!(sizes[59] < sizes[10] + sizes[10] / 4, "{sizes:?}");
    let report = Inspection::from_bytes(saved(&history)).unwrap();
    let (last, marker) = (report.plays().last().unwrap(), report.markers().last().unwrap());
    assert_eq!((&*last.sound_names[0], &*marker.text), ("shot 159", "159"));
    assert!(report.plays().len() <= 6 && report.markers().len() <= 6, "{report}");
}

#[test]
fn a_history_in_real_time_makes_room_for_a_scene_that_has_grown() {
    let (device, _control, mut renderer) = MockBackend::device(Format::default(), Recovery::Reopen);
    let (history, context) = (device.keep_history(time_of(2_000)), device.create_context());
    let (history, context) = (history.unwrap(), context.unwrap());
    let buffer = device.buffer(Format::mono(RATE), &tone(500.0, 4_000)).unwrap();
    let play = |gain| context.source().buffer(&buffer).gain(gain).play().unwrap();
    let _sources: Vec<_> = (0..1_100).map(|index| play(f32::from(index == 0))).collect();
    let mut played = Vec::new();
    for _ in 0..3 {
        join(&mut played, pull(&device, &mut renderer, 500));
        history.save_to(io::sink()).unwrap();
    }
    let bytes = saved(&history);
    let piece = sound_of(&bytes);
    assert!(piece[0].frames() >= 1_000 && !piece[0].is_silent());
    assert_same_bits(&piece, &end_of(&played, &piece), "the piece");
    assert_eq!(Inspection::from_bytes(bytes).unwrap().plays().len(), 1_100);
}

#[test]
fn a_device_keeps_one_history_at_a_time_and_a_failed_save_loses_nothing() {
    let (mut rig, file) = (Rig::default(), scratch());
    for length in [Duration::ZERO, Duration::from_secs(601)] {
        assert_refused(rig.device.keep_history(length), ErrorKind::InvalidValue, "600 seconds");
    }
    let (_drone, second) = (rig.drone(500.0), Duration::from_secs(1));
    for _ in 0..2 {
        let history = rig.device.keep_history(second).unwrap();
        let refusal = rig.device.keep_history(second).unwrap_err().to_string();
        assert!(refusal.contains("keeps a history already"), "{refusal}");
        assert!(sound_of(&saved(&history)).is_empty());

        let played = [rig.render(700)];
        assert!(history.save(file.0.join("no/such/folder")).is_err());
        assert!(history.save_to(&mut [0; 100][..]).is_err());
        assert_same_bits(&sound_of(&saved(&history)), &played, "after the failures");
    }
    let history = rig.device.keep_history(second).unwrap();
    rig.device.engine().close();
    assert!(history.save(&file.0).unwrap_err().to_string().contains("ended with its device"));
    assert!(!file.0.exists());
}

//! Files that are cut, damaged, foreign or newer.

use std::{fs, ops::Range, path::Path};

use aloud::{
    Result,
    effect::Echo,
    replay::{Ending, Inspection, Replay},
};

use super::{recorded_rig, replay, scratch, script::Random, seeds};

/// It has nearly every kind of record, and begins in mid-sound.
const KEPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/version-1.aloud");
const VERSION_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/version-2.aloud");
const HEADER: usize = 16;

/// The sound up to the end or the first error.
fn read(bytes: &[u8], path: &Path) -> (Vec<f32>, Result<Ending>) {
    fs::write(path, bytes).unwrap();
    let mut samples = Vec::new();
    let outcome = Replay::open(path).and_then(|mut replay| {
        replay.by_ref().try_for_each(|take| take.map(|take| samples.extend(take.samples())))?;
        Ok(replay.ending().unwrap().clone())
    });
    (samples, outcome)
}

/// Where each record's message is.
fn messages(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut at = HEADER;
    let next = || {
        let length = u32::from_le_bytes(*bytes[at..].first_chunk()?) as usize;
        at += 12 + length;
        Some(at - length..at)
    };
    std::iter::from_fn(next).collect()
}

/// A file with the header of `original`.
pub(super) fn framed(original: &[u8], messages: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = original[..HEADER].to_vec();
    for message in messages {
        let words = [message.len() as u32, !(message.len() as u32), crc32fast::hash(message)];
        bytes.extend(words.map(u32::to_le_bytes).as_flattened());
        bytes.extend(message);
    }
    bytes
}

pub(super) fn messages_of(bytes: &[u8]) -> Vec<Vec<u8>> {
    messages(bytes).into_iter().map(|range| bytes[range].to_vec()).collect()
}

#[test]
fn records_and_fields_of_a_later_release_are_skipped() {
    // Field 100, with two bytes.
    let (unknown, file) = ([0xa2, 0x06, 2, 7, 7], scratch());
    let extend = |message: Vec<u8>| [unknown.to_vec(), [&message[..], &unknown].concat()];
    for path in [KEPT, VERSION_2] {
        let bytes = fs::read(path).unwrap();
        let extended: Vec<_> = messages_of(&bytes).into_iter().flat_map(extend).collect();
        let (samples, ending) = read(&framed(&bytes, &extended), &file.0);
        assert_eq!(ending.unwrap(), Ending::Complete);
        assert_eq!(samples, replay(path.as_ref())[0].samples());
    }
}

#[test]
fn a_file_cut_anywhere_replays_up_to_the_cut_and_says_so() {
    let (bytes, whole, file) = (fs::read(KEPT).unwrap(), replay(KEPT.as_ref()), scratch());
    let mut longest = 0;
    for length in (HEADER..bytes.len()).step_by(61).chain([bytes.len() - 1]) {
        let (samples, ending) = read(&bytes[..length], &file.0);
        assert_eq!(ending.unwrap(), Ending::Cut);
        assert!(whole[0].samples().starts_with(&samples) && samples.len() >= longest);
        longest = samples.len();
    }
    assert_eq!(longest, whole[0].samples().len());
}

#[test]
fn a_flipped_bit_is_reported_with_its_place_and_no_wrong_sample_is_given() {
    let (bytes, whole, file) = (fs::read(KEPT).unwrap(), replay(KEPT.as_ref()), scratch());
    for at in (HEADER..bytes.len()).step_by(37) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        let (samples, outcome) = read(&damaged, &file.0);
        let record = messages(&bytes).into_iter().find(|it| at < it.end).unwrap().start - 12;
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(&format!("damaged at byte {record}:")), "{error}");
        assert!(whole[0].samples().starts_with(&samples));
    }
}

#[test]
fn a_foreign_newer_or_empty_file_is_named_as_such() {
    let (file, mut newer) = (scratch(), fs::read(KEPT).unwrap());
    newer[HEADER - 4] = 3;
    for (bytes, message) in [
        (&b"RIFF\0\0\0\0WAVEfmt and so on"[..], "not an aloud recording"),
        (&newer, "has version 3"),
        (&[], "is empty"),
    ] {
        let error = read(bytes, &file.0).1.unwrap_err().to_string();
        assert!(error.contains(message) && error.contains("run.aloud"), "{error}");
    }
}

#[test]
fn a_feature_that_the_reader_lacks_is_refused_by_name_where_it_is_first_needed() {
    let (bytes, whole, file) =
        (fs::read(VERSION_2).unwrap(), replay(VERSION_2.as_ref()), scratch());
    let (features, _) = declared_features(&bytes);
    assert!(features.iter().any(|it| it == "source.air_absorption"), "{features:?}");
    for name in ["telepathy", "source.colour", "effect.999"] {
        let mut messages = messages_of(&bytes);
        // Field 16.
        let declaration = [&[0x82, 1, name.len() as u8], name.as_bytes()].concat();
        messages.insert(messages.len() / 2, declaration);
        let (samples, outcome) = read(&framed(&bytes, &messages), &file.0);
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(&format!("feature {name:?}")) && error.contains("newer"), "{error}");
        assert!(!samples.is_empty() && samples.len() < whole[0].samples().len());
        assert!(whole[0].samples().starts_with(&samples));
        assert!(Inspection::of(&file.0).is_err());
    }
}

#[test]
fn a_file_declares_only_the_features_that_it_uses_each_once_and_in_time() {
    let (mut rig, file) = recorded_rig();
    let source = rig.drone(440.0);
    source.set_doppler_factor(1.0).unwrap();
    rig.render(100);
    let _slot = rig.context.create_effect_slot(Echo::default()).unwrap();
    for factor in [1.0, 2.0] {
        source.set_air_absorption(factor).unwrap();
        rig.render(100);
    }
    rig.device.stop_recording().unwrap();
    let (features, before_a_voice) = declared_features(&fs::read(&file.0).unwrap());
    assert_eq!(
        features,
        ["source.position", "source.looping", "effect.4", "source.air_absorption"]
    );
    assert_eq!(before_a_voice, 2);
}

/// Their names, and how many come before the first source.
fn declared_features(bytes: &[u8]) -> (Vec<String>, usize) {
    let messages = messages_of(bytes);
    let name = |it: &Vec<u8>| String::from_utf8(it.strip_prefix(&[0x82, 1])?[1..].to_vec()).ok();
    let early = messages.iter().take_while(|it| it[0] >> 3 != 7).filter_map(name).count();
    (messages.iter().filter_map(name).collect(), early)
}

#[test]
fn no_content_with_valid_checksums_makes_a_replay_panic() {
    let (kept, file, mut random) =
        ([KEPT, VERSION_2].map(|it| fs::read(it).unwrap()), scratch(), Random(1));
    let mut outcomes = [0, 0];
    for original in kept.iter().cycle().take(100 * seeds() as usize) {
        let mut messages = messages_of(original);
        for _ in 0..1 + random.below(3) {
            let (one, other) = (random.below(messages.len()), random.below(messages.len()));
            let at = random.below(messages[one].len().min(200));
            match random.below(10) {
                0 => drop(messages.remove(one)),
                1 => messages.insert(other, messages[one].clone()),
                2 => messages.swap(one, other),
                3 => widen(&mut messages[one], at, &mut random),
                4..7 => messages[one][at] ^= 1 << random.below(8),
                _ => messages[one][at] = [0, 1, 2, 0x7f, 0x80, 0xff][random.below(6)],
            }
        }
        let (_, outcome) = read(&framed(original, &messages), &file.0);
        let drawn = Inspection::of(&file.0).map(|it| it.to_string() + &it.to_svg());
        assert_eq!(drawn.is_ok_and(|text| !text.contains("NaN")), outcome.is_ok());
        outcomes[usize::from(outcome.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 10 * seeds()), "{outcomes:?}");
}

/// Turns a byte into a long varint, and mends the length of the outermost message.
fn widen(message: &mut Vec<u8>, at: usize, random: &mut Random) {
    let extra = 1 + random.below(9);
    if at > 1 && usize::from(message[1]) + extra < 0x80 {
        message[1] += extra as u8;
        message.splice(at..=at, [vec![0xff - random.below(2) as u8; extra], vec![1]].concat());
    }
}

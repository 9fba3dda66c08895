//! Buffer formats, and ADPCM as sox and ffmpeg write and read it.

use std::{fs, path::Path, process::Command};

use crate::fixture::*;

#[test]
fn every_format_token_has_the_channels_and_bits_of_its_name() {
    let _fixture = Fixture::new();
    let layouts = [("MONO", 1), ("STEREO", 2), ("REAR", 2), ("QUAD", 4)];
    let fields = [("2D", 3), ("3D", 4), ("UHJ2", 2), ("UHJ3", 3), ("UHJ4", 4)];
    let layouts = [&layouts[..], &[("51CHN", 6), ("61CHN", 7), ("71CHN", 8)], &fields].concat();
    let types = [("8", 8), ("16", 16), ("32", 32), ("DOUBLE", 64), ("LAW", 8)];
    let types = [&types[..], &[("IMA4", 4), ("MSADPCM", 4)]].concat();
    for (name, format) in tokens().filter(|it| it.0.starts_with("AL_FORMAT_")) {
        let find = |parts: &[(&str, i32)]| parts.iter().find(|it| name.contains(it.0)).unwrap().1;
        let (channels, bits, buffer) = (find(&layouts), find(&types), new_buffer());
        // Whole frames of any type, and whole blocks of both codecs.
        fill(buffer, format, &vec![0; 72 * 19 * channels as usize]);
        let found = [AL_CHANNELS, AL_BITS].map(|param| buffer_int(buffer, param));
        assert_eq!(found, [channels, bits], "{name}");
    }
}

#[test]
fn each_encoding_of_a_level_plays_that_level() {
    let fixture = Fixture::new();
    let cases: [(i32, &[u8], f32); 5] = [
        (AL_FORMAT_STEREO8, &[192], 0.5),
        (AL_FORMAT_STEREO16, &(-8_192i16).to_ne_bytes(), -0.25),
        (AL_FORMAT_STEREO_DOUBLE_EXT, &0.75f64.to_ne_bytes(), 0.75),
        (AL_FORMAT_STEREO_MULAW_EXT, &[0x80], 32_124.0 / 32_768.0),
        (AL_FORMAT_STEREO_ALAW_EXT, &[0xAA], 32_256.0 / 32_768.0),
    ];
    for (format, sample, level) in cases {
        let buffer = new_buffer();
        fill(buffer, format, &sample.repeat(200));
        alSourcePlay(source_of(buffer));
        assert_eq!(fixture.render(SETTLE).samples()[100], level);
    }
}

#[test]
fn a_block_alignment_is_checked_at_the_next_fill() {
    let (_fixture, buffer) = (Fixture::new(), new_buffer());
    raises(AL_INVALID_VALUE, || alBufferi(buffer, AL_UNPACK_BLOCK_ALIGNMENT_SOFT, -1));
    alBufferi(buffer, AL_UNPACK_BLOCK_ALIGNMENT_SOFT, 4);
    raises(AL_INVALID_VALUE, || fill(buffer, AL_FORMAT_MONO8, &[0; 6]));
    raises(AL_INVALID_VALUE, || fill(buffer, AL_FORMAT_MONO_IMA4, &[0; 36]));
    fill(buffer, AL_FORMAT_MONO_MSADPCM_SOFT, &[0; 16]);
    assert_eq!(buffer_int(buffer, AL_SAMPLE_LENGTH_SOFT), 8);
}

/// The body of a WAV file's first chunk of this kind.
fn chunk<'a>(wav: &'a [u8], kind: &[u8; 4]) -> &'a [u8] {
    let rest = &wav[wav.windows(4).position(|it| it == kind).unwrap() + 4..];
    &rest[4..][..u32::from_le_bytes(*rest.first_chunk().unwrap()) as usize]
}

/// Has `tool` convert one WAV file to another.
fn convert(tool: &str, from: &Path, codec: &str, to: &Path) -> Vec<u8> {
    match tool {
        "sox" => run(Command::new(tool).arg("-D").arg(from).args(["-e", codec]).arg(to)),
        _ => run(Command::new(tool).args(["-y", "-i"]).arg(from).args(["-c:a", codec]).arg(to)),
    };
    fs::read(to).unwrap()
}

#[test]
fn adpcm_plays_as_the_tool_that_encoded_it_decodes_it() {
    aloud_test_tools::need!(Sox, Ffmpeg);
    let folder = tempfile::tempdir().unwrap();
    let [plain, packed, unpacked] = ["a.wav", "b.wav", "c.wav"].map(|it| folder.path().join(it));
    let sides = tone(440.0, WINDOW).into_iter().zip(tone(1_300.0, WINDOW));
    let frames = sides.flat_map(|(left, right)| [left, 2.0 * right]).collect();
    Take::new(Format::stereo(RATE as u32), frames).save(&plain).unwrap();
    for (tool, codec, pcm, format) in [
        ("sox", "ima-adpcm", "signed", AL_FORMAT_STEREO_IMA4),
        ("sox", "ms-adpcm", "signed", AL_FORMAT_STEREO_MSADPCM_SOFT),
        ("ffmpeg", "adpcm_ima_wav", "pcm_s16le", AL_FORMAT_STEREO_IMA4),
        ("ffmpeg", "adpcm_ms", "pcm_s16le", AL_FORMAT_STEREO_MSADPCM_SOFT),
    ] {
        let wav = convert(tool, &plain, codec, &packed);
        let decoded = convert(tool, &packed, pcm, &unpacked);
        let block_frames = u16::from_le_bytes(*chunk(&wav, b"fmt ")[18..].first_chunk().unwrap());
        let (fixture, buffer) = (Fixture::new(), new_buffer());
        alBufferi(buffer, AL_UNPACK_BLOCK_ALIGNMENT_SOFT, block_frames.into());
        fill(buffer, format, chunk(&wav, b"data"));
        alSourcePlay(source_of(buffer));
        let (take, wanted) = (fixture.render(WINDOW), chunk(&decoded, b"data").as_chunks().0);
        assert!(wanted.len() >= take.samples().len());
        let errors = take.samples().iter().zip(wanted);
        let errors =
            errors.map(|(got, &want)| got * 32_768.0 - f32::from(i16::from_le_bytes(want)));
        let worst = errors.fold(0.0, |worst: f32, error| worst.max(error.abs()));
        // IMA leaves the rounding open, and the two tools differ in it.
        let allowed = if format == AL_FORMAT_STEREO_IMA4 { 64.0 } else { 0.0 };
        assert!(worst <= allowed, "{tool} {codec}: {worst}");
    }
}

//! The codecs against sox and ffmpeg.

use aloud_dsp::codec::*;
use aloud_test_tools::need;
use std::{fs, path::Path, process::Command};

struct Codec {
    bytes: fn(usize, usize) -> Option<usize>,
    decode: fn(&[u8], usize, &mut [i16]),
}
const IMA4: Codec = Codec { bytes: ima4_block_bytes, decode: ima4_block };
const MSADPCM: Codec = Codec { bytes: msadpcm_block_bytes, decode: msadpcm_block };
const SOX: &str = "sox e.wav -t s16 -L -";
const FFMPEG: &str = "ffmpeg -i e.wav -f s16le -";

fn run(dir: &Path, line: &str) -> Vec<i16> {
    let output = Command::new("sh").args(["-c", line]).current_dir(dir).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}

/// The largest differences from sox's and ffmpeg's decoding of what `encode` writes.
fn errors(codec: &Codec, encode: &str) -> [u16; 2] {
    let dir = tempfile::tempdir().unwrap();
    let mut worst = [0; 2];
    for channels in [1, 2] {
        let synth = "synth 0.5 sine 100-3000 square 220 vol 0.7";
        run(dir.path(), &format!("sox -R -n -r 22050 -b 16 -c {channels} s.wav {synth}"));
        run(dir.path(), encode);
        let wav = fs::read(dir.path().join("e.wav")).unwrap();
        let field = |at: usize| usize::from(u16::from_le_bytes([wav[at], wav[at + 1]]));
        let (bytes, frames) = (field(32), field(38));
        assert_eq!((codec.bytes)(frames, channels), Some(bytes));
        let data = &wav[wav.windows(4).position(|tag| tag == b"data").unwrap() + 8..];
        let mut ours = vec![0; data.len() / bytes * frames * channels];
        for (block, out) in data.chunks(bytes).zip(ours.chunks_mut(frames * channels)) {
            (codec.decode)(block, channels, out);
        }
        for (worst, tool) in worst.iter_mut().zip([SOX, FFMPEG]) {
            let theirs = run(dir.path(), tool);
            assert!(ours.len().min(theirs.len()) >= 11_025 * channels);
            *worst = ours.iter().zip(theirs).map(|(a, b)| a.abs_diff(b)).fold(*worst, u16::max);
        }
    }
    worst
}

#[test]
fn ima4_decodes_exactly_as_one_tool_and_within_rounding_of_the_other() {
    need!(Sox, Ffmpeg);
    for encode in ["sox s.wav -e ima-adpcm e.wav", "ffmpeg -y -i s.wav -c:a adpcm_ima_wav e.wav"] {
        let [sox, ffmpeg] = errors(&IMA4, encode);
        assert!(sox.min(ffmpeg) == 0 && sox.max(ffmpeg) < 256, "{encode}: {sox}, {ffmpeg}");
    }
}

#[test]
fn msadpcm_decodes_exactly_as_the_tool_that_encoded_it() {
    need!(Sox, Ffmpeg);
    assert_eq!(errors(&MSADPCM, "sox s.wav -e ms-adpcm e.wav")[0], 0);
    assert_eq!(errors(&MSADPCM, "ffmpeg -y -i s.wav -c:a adpcm_ms e.wav"), [0, 0]);
}

#[test]
fn every_g711_byte_expands_as_in_both_tools() {
    need!(Sox, Ffmpeg);
    let dir = tempfile::tempdir().unwrap();
    let bytes: Vec<u8> = (0..=255).collect();
    fs::write(dir.path().join("raw"), &bytes).unwrap();
    for (kind, expand) in [("ul", mulaw as fn(u8) -> i16), ("al", alaw)] {
        run(dir.path(), &format!("sox -t {kind} -r 8000 -c 1 raw e.wav"));
        let ours: Vec<i16> = bytes.iter().copied().map(expand).collect();
        assert_eq!(ours, run(dir.path(), SOX));
        assert_eq!(ours, run(dir.path(), FFMPEG));
    }
}

#[test]
fn only_alignments_that_a_format_can_have_get_a_size() {
    assert_eq!(ima4_block_bytes(65, 2), Some(72));
    assert_eq!(msadpcm_block_bytes(64, 2), Some(76));
    for (frames, channels) in [(0, 1), (64, 1), (65, 0), (usize::MAX - 6, 8)] {
        assert_eq!(ima4_block_bytes(frames, channels), None);
    }
    for (frames, channels) in [(0, 1), (65, 1), (64, 0), (usize::MAX - 1, 8)] {
        assert_eq!(msadpcm_block_bytes(frames, channels), None);
    }
}

#[test]
fn any_bytes_decode_and_leave_nothing_stale() {
    for codec in [IMA4, MSADPCM] {
        for (byte, length) in (0..=255).flat_map(|byte| [0, 5, 15, 99].map(|n| (byte, n))) {
            for (channels, samples) in [(0, 4), (1, 0), (1, 300), (2, 1), (2, 300), (3, 50)] {
                let mut outs = [vec![1; samples], vec![2; samples]];
                for out in &mut outs {
                    (codec.decode)(&vec![byte; length], channels, out);
                }
                assert_eq!(outs[0], outs[1]);
            }
        }
    }
}

//! Sound files as other programs write them, whole and broken.

use aloud::{Channel, Format};
use aloud_test_tools::need;

use crate::test_dir::{HERTZ, PEAK, TestDir, assert_near, succeeds};

/// Has `line` make `f`, a second of stereo, and listens to what the command makes of that.
fn check(dir: &TestDir, line: &str, most_padding: usize) {
    let made = dir.command("sh").args(["-c", line]).output().unwrap();
    assert!(made.status.success(), "{line}: {}", String::from_utf8_lossy(&made.stderr));
    let take = dir.render("f");
    assert_eq!(take.format(), Format::stereo(48_000));
    let frames = take.frames();
    assert!((48_000..=48_000 + most_padding).contains(&frames), "{line}: {frames} frames");
    let middle = take.slice(8_000..40_000);
    assert_near(middle.pitch().unwrap(), HERTZ);
    for channel in [Channel::Left, Channel::Right] {
        let gain = middle.rms(channel) * 2f32.sqrt() / PEAK;
        assert!((0.9..1.1).contains(&gain), "{line}: the gain is {gain}");
    }
}

#[test]
fn every_format_from_sox_plays() {
    need!(Sox);
    let dir = TestDir::new();
    let sox = |options| format!("sox -R tone.wav -r 44100 -c 2 {options} f");
    let exact = ["-b 8", "-b 16", "-b 24", "-e signed -b 32", "-e float", "-e a-law", "-e u-law"];
    for options in exact {
        check(&dir, &sox(format!("{options} -t wav")), 0);
    }
    for options in ["-b 16 -t aiff", "-b 24 -t flac", "-t ogg"] {
        check(&dir, &sox(options.into()), 0);
    }
    // These come in whole blocks, and sox does not always note the true length.
    for options in ["-e ima-adpcm -t wav", "-e ms-adpcm -t wav", "-t mp3"] {
        check(&dir, &sox(options.into()), 2_500);
    }
}

#[test]
fn every_format_from_ffmpeg_plays() {
    need!(Ffmpeg);
    let dir = TestDir::new();
    let ffmpeg = |options| {
        format!("ffmpeg -nostdin -v error -y -i tone.wav -af 'pan=stereo|c0=c0|c1=c0' {options} f")
    };
    for codec in ["u8", "s16le", "s24le -ar 96000", "f32le", "alaw -ar 8000", "mulaw"] {
        check(&dir, &ffmpeg(format!("-c:a pcm_{codec} -f wav")), 0);
    }
    for format in ["aiff", "flac", "ogg", "mp3"] {
        check(&dir, &ffmpeg(format!("-f {format}")), 0);
    }
    for codec in ["ima_wav", "ms"] {
        check(&dir, &ffmpeg(format!("-c:a adpcm_{codec} -f wav")), 1_100);
    }
}

#[test]
fn a_bad_file_gets_one_line_that_names_it_and_the_cause() {
    let dir = TestDir::new();
    dir.write("empty.wav", "");
    dir.write("notes.mp3", "These are words, and no sound at all.\n".repeat(9));
    dir.write("stump.wav", &dir.read("tone.wav")[..30]);
    dir.write("half.wav", &dir.read("tone.wav")[..90_000]);
    dir.write("out.wav", "precious");
    for (name, cause) in [
        ("missing.wav", "os error 2"),
        ("empty.wav", "is empty"),
        ("notes.mp3", "WAV"),
        ("stump.wav", "damaged"),
        ("half.wav", "damaged"),
    ] {
        dir.refuses(&format!("play {name} --out out.wav"), &[name, cause]);
        dir.refuses(&format!("play {name}"), &[name, cause]);
    }
    assert_eq!(dir.read("out.wav"), b"precious");
}

#[test]
fn a_sound_plays_to_its_end_in_real_time() {
    let dir = TestDir::new();
    succeeds(dir.aloud("play tone.wav").env("ALOUD_CAPTURE_FILE", "live.wav"));
    let take = aloud::Take::load(dir.path("live.wav")).unwrap();
    // The tone's first sample is 0.
    let start = take.first_audible().unwrap() - 1;
    assert!(take.slice(start..start + 48_000).samples() == dir.render("tone.wav").samples());
}

#[test]
fn loop_repeats_what_the_tags_name_or_else_the_whole_file() {
    let dir = TestDir::new();
    let once = dir.render("tone.wav");
    assert!(dir.render("tone.wav --loop 2").samples() == once.samples().repeat(2));

    let smpl = [60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 1_000, 1_099, 0, 0].map(u32::to_le_bytes);
    dir.write("tagged.wav", [&dir.read("tone.wav")[..], b"smpl", &smpl.concat()].concat());
    let (intro, rest) = once.samples().split_at(2 * 1_000);
    let wanted = [intro, &rest[..2 * 100].repeat(6), rest].concat();
    assert!(dir.render("tagged.wav --loop 7").samples() == wanted);
    assert!(dir.render("tagged.wav").samples() == once.samples());
}

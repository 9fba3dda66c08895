//! Files as sox and ffmpeg write them, whole and damaged.

use super::*;
use aloud_core::{Channel, Layout};
use aloud_test_tools::need;
use rodio::{Source, buffer::SamplesBuffer, source::SineWave};
use std::{fs, path::PathBuf, process::Command};

/// A folder with `s.wav`: 3.1 s of stereo that never repeats.
struct Studio(tempfile::TempDir);

const FRAMES: usize = 136_711;

impl Studio {
    fn new() -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        let synth = format!("synth {FRAMES}s sine 200-3000 sine 900-300 vol 0.5");
        studio.run(&format!("sox -R -r 44100 -c 2 -n -b 16 s.wav {synth}"));
        studio
    }

    fn run(&self, line: &str) -> Vec<u8> {
        let line = line.replace("ffmpeg", "ffmpeg -nostdin -v error -y");
        let output = Command::new("sh").args(["-c", &line]).current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// Runs a command that writes `f`, a name that gives nothing away.
    fn make(&self, line: &str) -> PathBuf {
        self.run(line);
        self.0.path().join("f")
    }

    fn samples(&self, line: &str) -> Vec<f32> {
        self.run(line).as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }

    /// Checks the length, the samples against ffmpeg's, and seeking.
    fn check(&self, line: &str, length: Option<usize>, tolerance: f32) {
        let mut sound = open(&self.make(line)).unwrap_or_else(|error| panic!("{line}: {error}"));
        let (format, duration) = (sound.format(), sound.duration().unwrap());
        let ours = drain(&mut *sound).unwrap_or_else(|error| panic!("{line}: {error}"));
        // ffmpeg cannot read every file that it or sox wrote to a pipe.
        let theirs = self.samples("ffmpeg -i f -f f32le - || sox s.wav -t f32 -L -");
        let frames = ours.len() / format.channels();
        assert_eq!(frames, length.unwrap_or(theirs.len() / format.channels()), "{line}");
        assert_eq!(format.frames_in(duration), frames as u64, "{line}");
        let error = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(error <= tolerance, "{line}: off by {error}");
        for frame in [frames * 9 / 10, 0, frames / 2, 1, frames - 1, frames + 9] {
            sound.seek(format.duration_of(frame as u64)).unwrap();
            let mut part = Vec::new();
            assert_eq!(sound.read(999, &mut part), Ok(frames.saturating_sub(frame).min(999)));
            let rest = &ours[frame.min(frames) * format.channels()..];
            assert!(rest.starts_with(&part), "{line}: seek to {frame}");
        }
    }
}

fn drain(sound: &mut dyn Frames) -> Result<Vec<f32>, DecodeError> {
    let mut samples = Vec::new();
    while sound.read(4001, &mut samples)? > 0 {}
    Ok(samples)
}

fn load(bytes: &[u8]) -> Result<Vec<f32>, DecodeError> {
    drain(&mut *from_bytes(bytes.into())?)
}

#[test]
fn wav_decodes_in_every_encoding() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    for options in ["-b 8", "-b 24", "-b 32", "-e float", "-e float -b 64", "-e a-law", "-e u-law"]
    {
        studio.check(&format!("sox s.wav {options} -t wav f"), Some(FRAMES), 1e-7);
    }
    for codec in ["u8", "s16le -rf64 always", "s24le -ac 1", "f32le", "f64le", "alaw", "mulaw"] {
        studio.check(&format!("ffmpeg -i s.wav -c:a pcm_{codec} -f wav f"), Some(FRAMES), 1e-7);
    }
    for options in ["-e ima-adpcm", "-e ms-adpcm", "-e ima-adpcm -c 1"] {
        studio.check(&format!("sox s.wav {options} -t wav f"), Some(FRAMES), 0.01);
    }
    for codec in ["ima_wav", "ms", "ms -ac 1 -ar 96000"] {
        studio.check(&format!("ffmpeg -i s.wav -c:a adpcm_{codec} -f wav f"), None, 0.01);
    }
}

#[test]
fn aiff_and_flac_decode_exactly() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    for options in
        ["aiff", "aiff -b 8", "aiff -b 24", "aifc", "aifc -e float", "flac", "flac -b 24"]
    {
        studio.check(&format!("sox s.wav -t {options} f"), Some(FRAMES), 0.0);
    }
    for codec in ["s16be -write_id3v2 1", "s16le", "s32be", "u8", "f64be", "alaw", "mulaw"] {
        studio.check(&format!("ffmpeg -i s.wav -c:a pcm_{codec} -f aiff f"), Some(FRAMES), 0.0);
    }
    studio.check("ffmpeg -i s.wav -frame_size 100 -f flac f", Some(FRAMES), 0.0);
    studio.check("sox -n -D -r 8000 -b 16 -t flac f trim 0 20", Some(160_000), 0.0);
    studio.check("sox s.wav -t flac f trim 0 5s", Some(5), 0.0);
}

#[test]
fn vorbis_and_mp3_lose_their_delay_and_padding() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    for options in ["-f ogg", "-f ogg -page_duration 20000", "-f mp3", "-q:a 5 -ac 1 -f mp3"] {
        studio.check(&format!("ffmpeg -i s.wav {options} f"), Some(FRAMES), 1e-4);
    }
    studio.check("sox s.wav -t ogg f", Some(FRAMES), 1e-4);
    studio.check("sox s.wav -C -1 -t ogg f", Some(FRAMES), 1e-4);
    studio.check("sox s.wav -c 1 -C 10 -t ogg f", Some(FRAMES), 1e-4);
    studio.check("sox s.wav -t ogg f remix 1 2 2 1", Some(FRAMES), 1e-4);
    studio.check("sox s.wav -t ogg f remix 1 2 0 1 2 1,2", Some(FRAMES), 1e-4);
    studio.check("sox s.wav -t ogg f rate 16k trim 0 3", Some(48_000), 1e-4);
    studio.check("sox s.wav -t ogg f trim 0 300s", Some(300), 1e-4);
    studio.check("sox s.wav -t mp3 f", None, 1e-4);
    studio.check("sox s.wav -C -4.2 -t mp3 f", None, 1e-4);
    studio.check("ffmpeg -i s.wav -ar 8000 -f mp3 f", None, 1e-4);
    studio.check("ffmpeg -i s.wav -ar 22050 -t 0.01 -f mp3 f", None, 1e-4);
    studio.check("ffmpeg -i s.wav -q:a 2 -write_xing 0 -f mp3 f", None, 1e-4);
}

#[test]
fn files_written_to_a_pipe_have_their_true_length() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    let sox = "sox s.wav -t s16 - | sox -t s16 -r 44100 -c 2 -";
    for kind in ["wav", "aiff", "flac", "ogg", "mp3"] {
        let length = (kind != "mp3").then_some(FRAMES);
        studio.check(&format!("ffmpeg -i s.wav -f {kind} - | cat > f"), length, 1e-4);
        studio.check(&format!("{sox} -t {kind} - | cat > f"), length, 1e-4);
    }
    studio.check(&format!("{sox} -b 24 -t wav - | cat > f"), Some(FRAMES), 0.0);
    studio.check(&format!("{sox} -e ms-adpcm -t wav - | cat > f"), None, 0.01);
}

#[test]
fn tags_and_cover_art_are_passed_over() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    studio.run("ffmpeg -f lavfi -i testsrc=s=320x320,noise=alls=90 -frames:v 1 art.png");
    let tagged = "ffmpeg -i s.wav -i art.png -map 1 -map 0 -disposition:v attached_pic";
    for options in ["mp3 -write_id3v1 1", "flac", "aiff -write_id3v2 1", "ogg"] {
        studio.check(&format!("{tagged} -metadata title=Été -f {options} f"), Some(FRAMES), 1e-4);
    }
    let flac = studio.run("ffmpeg -i s.wav -f flac -");
    let wrapped = [&b"ID3\x03\0\0\0\0\0\x02\0\0"[..], &flac, b"TAG", &[b' '; 125]].concat();
    assert!(load(&wrapped).unwrap() == load(&flac).unwrap());
}

#[test]
fn each_channel_reaches_its_speaker() {
    need!(Sox, Ffmpeg);
    use Channel::*;
    let studio = Studio::new();
    for (name, channels, layout, kinds) in [
        ("3.0", &[Left, Right, Centre][..], Layout::Surround51, "wav flac ogg aiff"),
        ("2.1", &[Left, Right, Lfe], Layout::Surround51, "wav flac"),
        ("quad", Layout::Quad.channels(), Layout::Quad, "wav flac ogg"),
        ("4.0", &[Left, Right, Centre, RearCentre], Layout::Surround61, "wav flac"),
        ("5.0", &[Left, Right, Centre, RearLeft, RearRight], Layout::Surround51, "wav flac ogg"),
        ("5.1", Layout::Surround51.channels(), Layout::Surround51, "wav flac ogg aiff"),
        ("5.1(side)", Layout::Surround51.channels(), Layout::Surround51, "wav flac"),
        ("6.1", Layout::Surround61.channels(), Layout::Surround61, "wav flac ogg"),
        ("7.1", Layout::Surround71.channels(), Layout::Surround71, "wav flac ogg"),
    ] {
        let tones: Vec<_> = (1..=channels.len()).map(|n| format!("0.{n}*sin(400*t)")).collect();
        for kind in kinds.split(' ') {
            let input = format!("'aevalsrc={}:c={name}:d=0.5'", tones.join("|"));
            let path = studio.make(&format!("ffmpeg -f lavfi -i {input} -f {kind} f"));
            let mut sound = open(&path).unwrap();
            assert_eq!(sound.format().layout, layout, "{name} {kind}");
            let take = aloud_backend_null::Take::new(sound.format(), drain(&mut *sound).unwrap());
            for channel in layout.channels() {
                let tenths = channels.iter().position(|c| c == channel).map_or(0, |at| at + 1);
                let heard = (take.rms(*channel) * 200f32.sqrt()).round();
                // The Vorbis encoder itself changes the LFE's level, by 2 dB here.
                let slack = f32::from(kind == "ogg" && *channel == Lfe && tenths > 0);
                assert!(
                    (heard - tenths as f32).abs() <= slack,
                    "{name} {kind} {channel:?}: {heard}"
                );
            }
        }
    }
}

#[test]
fn what_cannot_be_played_is_named_in_one_line() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    for (line, cause) in [
        ("true", "No such file"),
        ("mkdir f", "directory"),
        ("rmdir f; mkfifo f", "pipe"),
        ("rm f; touch f", "empty"),
        ("sox s.wav -t wav f trim 0 0", "no sound"),
        ("sox s.wav -t flac f trim 0 0", "no sound"),
        ("echo hello > f", "unknown"),
        ("sox -R -n -t s16 f synth 2 noise", "unknown"),
        ("sox s.wav -c 9 -t wav f", "9 channels"),
        ("sox s.wav -c 1 -e gsm -t wav f", "GSM"),
        ("ffmpeg -i s.wav -t 0.2 -f opus f", "Opus"),
        ("ffmpeg -i s.wav -t 0.2 -f adts f", "AAC"),
        ("ffmpeg -i s.wav -t 0.2 -f ipod f", "AAC"),
        ("ffmpeg -i s.wav -t 0.2 -f mp2 f", "MP2"),
        ("sox s.wav a.ogg; cat a.ogg a.ogg > f", "chain"),
    ] {
        let path = studio.make(line);
        let error = open(&path).err().expect(line).to_string();
        assert!(error.contains(cause) && error.contains(path.to_str().unwrap()), "{line}: {error}");
        assert_eq!(error.lines().count(), 1);
    }
}

#[test]
fn damage_is_an_error_and_not_a_shorter_sound() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    for (line, is_framed) in [
        ("sox s.wav -t wav f", false),
        ("sox s.wav -t aiff f", false),
        ("sox s.wav -t flac f", true),
        ("ffmpeg -i s.wav -f flac - > f", true),
        ("sox s.wav -t ogg f", true),
        ("sox s.wav -t mp3 f", true),
        ("ffmpeg -i s.wav -f mp3 f", true),
    ] {
        let whole = fs::read(studio.make(line)).unwrap();
        let (half, size) = (whole.len() / 2 + 7, whole.len());
        let mut broken = [6, 30, half, size - 3].map(|end| whole[..end].to_vec()).to_vec();
        broken.push([&whole[..half], &whole[half + 1000..]].concat());
        if is_framed {
            broken.push([&whole[..half], &[0; 1000], &whole[half + 1000..]].concat());
            broken.push([&whole[..half], &vec![0; size - half]].concat());
        }
        for (index, bytes) in broken.iter().enumerate() {
            let kind = load(bytes).map(|samples| samples.len()).map_err(|error| error.kind());
            assert_eq!(kind, Err(DecodeErrorKind::Damaged), "{line}, case {index}");
        }
    }
}

#[test]
fn a_file_that_shrinks_while_it_plays_is_reported() {
    need!(Sox, Ffmpeg);
    let path = Studio::new();
    let file = path.make("cp s.wav f");
    let mut sound = open(&file).unwrap();
    fs::write(&file, []).unwrap();
    assert!(drain(&mut *sound).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn changed_bytes_give_an_error_or_the_promised_length() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    let mut seed = 1u64;
    for options in ["wav", "wav -e ms-adpcm", "wav -e ima-adpcm", "aifc", "flac", "ogg", "mp3"] {
        let whole =
            fs::read(studio.make(&format!("sox s.wav -t {options} f trim 0 0.05"))).unwrap();
        for round in 0..200 {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            let mut bytes = whole.clone();
            let reach = if round % 4 == 0 { whole.len() } else { 96 };
            bytes[(seed >> 32) as usize % reach] = [0, 0xff, (seed >> 24) as u8][round % 3];
            let Ok(mut sound) = from_bytes(bytes.into()) else { continue };
            let (format, duration) = (sound.format(), sound.duration().unwrap());
            if let Ok(samples) = drain(&mut *sound) {
                assert_eq!((samples.len() / format.channels()) as u64, format.frames_in(duration));
            }
        }
    }
}

fn buffer(channels: u16, rate: u32, samples: &[f32]) -> SamplesBuffer {
    SamplesBuffer::new(channels.try_into().unwrap(), rate.try_into().unwrap(), samples)
}

#[test]
fn later_spans_take_the_format_of_the_first() {
    let spans = || {
        rodio::source::from_iter([
            buffer(2, 8, &[1., -1., 2., -2.]),
            buffer(1, 4, &[3., 5., 7.]),
            buffer(2, 16, &[7., 7., 0., 0., 8., -8., 0., 0.]),
        ])
    };
    let expected =
        [1., -1., 2., -2., 3., 3., 4., 4., 5., 5., 6., 6., 7., 7., 7., 7., 7., 7., 8., -8.];
    let mut sound = from_source(spans()).unwrap();
    assert_eq!(sound.format(), Format::stereo(8));
    assert_eq!(drain(&mut *sound).unwrap(), expected);
}

#[test]
fn a_source_can_be_endless_sought_and_mixed_down() {
    let mut endless = from_source(SineWave::new(440.0)).unwrap();
    let mut samples = Vec::new();
    assert_eq!((endless.duration(), endless.read(99, &mut samples)), (None, Ok(99)));
    assert_eq!(samples, SineWave::new(440.0).take(99).collect::<Vec<_>>());

    let stereo = buffer(2, 1, &[1., 0., 2., 4., 0., 8.]);
    let mut sound = mono(from_source(stereo.clone()).unwrap());
    assert_eq!(drain(&mut *sound).unwrap(), [0.5, 3.0, 4.0]);
    sound.seek(Duration::from_secs(1)).unwrap();
    assert_eq!(drain(&mut *sound).unwrap(), [3.0, 4.0]);
    let refusal = from_source(stereo.buffered()).unwrap().seek(Duration::ZERO);
    assert_eq!(refusal.unwrap_err().kind(), DecodeErrorKind::Seek);
}

#[test]
fn a_block_that_the_codec_skips_is_reported() {
    need!(Sox, Ffmpeg);
    let studio = Studio::new();
    let mut wav = fs::read(studio.make("sox s.wav -c 1 -e ima-adpcm -t wav f")).unwrap();
    let sound = wav.windows(4).position(|name| name == b"data").unwrap() + 8;
    // The step index of the tenth block.
    wav[sound + 9 * 256 + 2] = 200;
    assert_eq!(load(&wav).unwrap_err().kind(), DecodeErrorKind::Damaged);
}

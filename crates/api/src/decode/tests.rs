//! Files as sox and ffmpeg write them, whole and damaged.

mod ambix;
mod flaws;
mod sources;

use super::*;
use aloud_core::{Channel, Layout};
use aloud_test_tools::need;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// A folder with `s.wav`: 3.1 s of stereo that never repeats.
struct Folder(tempfile::TempDir);

const FRAMES: usize = 136_711;

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let synth = format!("synth {FRAMES}s sine 200-3000 sine 900-300 vol 0.5");
        folder.run(&format!("sox -R -r 44100 -c 2 -n -b 16 s.wav {synth}"));
        folder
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
        check_seeking(&mut *sound, &ours, line);
    }
}

fn check_seeking(sound: &mut dyn Frames, ours: &[f32], line: &str) {
    let format = sound.format();
    let frames = ours.len() / format.channels();
    for frame in [frames * 9 / 10, 0, frames / 2, 1, frames - 1, frames + 9] {
        sound.seek(format.duration_of(frame as u64)).unwrap();
        let mut part = Vec::new();
        assert_eq!(sound.read(999, &mut part), Ok(frames.saturating_sub(frame).min(999)));
        let rest = &ours[frame.min(frames) * format.channels()..];
        assert!(rest.starts_with(&part), "{line}: seek to {frame}");
    }
}

fn drain(sound: &mut dyn Frames) -> Result<Vec<f32>, DecodeError> {
    let mut samples = Vec::new();
    while sound.read(4001, &mut samples)? > 0 {}
    Ok(samples)
}

fn open(path: &Path) -> Result<Box<dyn Frames>, DecodeError> {
    SoundFile::open(path, Channels::Speakers).map(Reader::boxed)
}

fn from_bytes(bytes: Vec<u8>) -> Result<Box<dyn Frames>, DecodeError> {
    SoundFile::new(Bytes::in_memory(bytes), None, Channels::Speakers).map(Reader::boxed)
}

fn load(bytes: &[u8]) -> Result<Vec<f32>, DecodeError> {
    drain(&mut *from_bytes(bytes.into())?)
}

#[test]
fn wav_decodes_in_every_encoding() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    for options in ["-b 8", "-b 24", "-b 32", "-e float", "-e float -b 64", "-e a-law", "-e u-law"]
    {
        folder.check(&format!("sox s.wav {options} -t wav f"), Some(FRAMES), 1e-7);
    }
    for codec in ["u8", "s16le -rf64 always", "s24le -ac 1", "f32le", "f64le", "alaw", "mulaw"] {
        folder.check(&format!("ffmpeg -i s.wav -c:a pcm_{codec} -f wav f"), Some(FRAMES), 1e-7);
    }
    for options in ["-e ima-adpcm", "-e ms-adpcm", "-e ima-adpcm -c 1"] {
        folder.check(&format!("sox s.wav {options} -t wav f"), Some(FRAMES), 0.01);
    }
    for codec in ["ima_wav", "ms", "ms -ac 1 -ar 96000"] {
        folder.check(&format!("ffmpeg -i s.wav -c:a adpcm_{codec} -f wav f"), None, 0.01);
    }
}

#[test]
fn aiff_and_flac_decode_exactly() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    for options in
        ["aiff", "aiff -b 8", "aiff -b 24", "aifc", "aifc -e float", "flac", "flac -b 24"]
    {
        folder.check(&format!("sox s.wav -t {options} f"), Some(FRAMES), 0.0);
    }
    for codec in ["s16be -write_id3v2 1", "s16le", "s32be", "u8", "f64be", "alaw", "mulaw"] {
        folder.check(&format!("ffmpeg -i s.wav -c:a pcm_{codec} -f aiff f"), Some(FRAMES), 0.0);
    }
    folder.check("ffmpeg -i s.wav -frame_size 100 -f flac f", Some(FRAMES), 0.0);
    folder.check("sox -n -D -r 8000 -b 16 -t flac f trim 0 20", Some(160_000), 0.0);
    folder.check("sox s.wav -t flac f trim 0 5s", Some(5), 0.0);
}

#[test]
fn vorbis_and_mp3_lose_their_delay_and_padding() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    for options in ["-f ogg", "-f ogg -page_duration 20000", "-f mp3", "-q:a 5 -ac 1 -f mp3"] {
        folder.check(&format!("ffmpeg -i s.wav {options} f"), Some(FRAMES), 1e-4);
    }
    folder.check("sox s.wav -t ogg f", Some(FRAMES), 1e-4);
    folder.check("sox s.wav -C -1 -t ogg f", Some(FRAMES), 1e-4);
    folder.check("sox s.wav -c 1 -C 10 -t ogg f", Some(FRAMES), 1e-4);
    folder.check("sox s.wav -t ogg f remix 1 2 2 1", Some(FRAMES), 1e-4);
    folder.check("sox s.wav -t ogg f remix 1 2 0 1 2 1,2", Some(FRAMES), 1e-4);
    folder.check("sox s.wav -t ogg f rate 16k trim 0 3", Some(48_000), 1e-4);
    // Above 50 kHz the encoder does not couple the channels.
    folder.check("sox s.wav -t ogg f rate 96k trim 0 1", Some(96_000), 1e-4);
    folder.check("sox s.wav -t ogg f trim 0 300s", Some(300), 1e-4);
    folder.check("sox s.wav -t mp3 f", None, 1e-4);
    folder.check("sox s.wav -C -4.2 -t mp3 f", None, 1e-4);
    folder.check("ffmpeg -i s.wav -ar 8000 -f mp3 f", None, 1e-4);
    folder.check("ffmpeg -i s.wav -ar 22050 -t 0.01 -f mp3 f", None, 1e-4);
    folder.check("ffmpeg -i s.wav -q:a 2 -write_xing 0 -f mp3 f", None, 1e-4);
}

#[test]
fn opus_decodes_as_libopus_does_in_every_mode() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    folder.run("sox -R s.wav -r 48000 t.wav tremolo 3 90");
    for options in [
        "",
        "-t 0.01",
        "-frame_duration 2.5",
        "-frame_duration 120 -b:a 32k",
        "-t 1 -af 'pan=6.1|FL=c0|FR=c1|FC=c1|BC=c0|SR=c1' -frame_duration 60",
        "-t 1 -af 'pan=quad|FL=c0|FR=c1|BL=c1' -frame_duration 60 -vbr off",
        "-b:a 24k -application voip",
        "-ac 1 -b:a 10k -application voip",
    ] {
        let mut sound =
            open(&folder.make(&format!("ffmpeg -i t.wav {options} -f opus f"))).unwrap();
        let theirs = folder.samples("ffmpeg -c:a libopus -request_sample_fmt flt -i f -f f32le -");
        let ours = drain(&mut *sound).unwrap();
        assert_eq!(ours.len(), theirs.len(), "{options}");
        assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 1e-3), "{options}");
        check_seeking(&mut *sound, &ours, options);
    }
}

#[test]
fn codecs_play_from_their_other_containers() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    folder.check("ffmpeg -i s.wav -c:a flac -f ogg f", Some(FRAMES), 0.0);
    folder.check("ffmpeg -i s.wav -c:a libmp3lame -f wav f", None, 1e-4);
    folder.check("ffmpeg -i s.wav -f mp2 f", None, 1e-3);
    let rifx = fs::read(folder.make("sox s.wav -B -t wav f")).unwrap();
    assert!(load(&rifx).unwrap() == folder.samples("sox s.wav -t f32 -L -"));
    let rf64 = fs::read(folder.make("ffmpeg -i s.wav -rf64 always -f wav f")).unwrap();
    assert!(
        load(&[b"BW64", &rf64[4..]].concat()).unwrap() == folder.samples("sox s.wav -t f32 -L -")
    );
}

#[test]
fn joined_files_play_one_after_the_other_with_no_gap() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    for kinds in
        [&["ogg", "ogg"][..], &["opus", "ogg -c:a flac", "ogg -ac 1"], &["mp3 -ac 1", "mp3"]]
    {
        let encode = |kind| format!("ffmpeg -i s.wav -t 1 -ar 48000 -bitexact -f {kind} f");
        let files: Vec<_> =
            kinds.iter().map(|it| fs::read(folder.make(&encode(it))).unwrap()).collect();
        let in_stereo = |file: &Vec<u8>| match load(file).unwrap() {
            mono if mono.len() == 48_000 => mono.iter().flat_map(|&it| [it; 2]).collect(),
            stereo => stereo,
        };
        let wanted: Vec<f32> = files.iter().flat_map(in_stereo).collect();
        let mut sound = from_bytes(files.concat()).unwrap();
        assert_eq!(sound.duration(), Some(Duration::from_secs(kinds.len() as u64)));
        assert!(drain(&mut *sound).unwrap() == wanted, "{kinds:?}");
        check_seeking(&mut *sound, &wanted, kinds[0]);
    }
}

#[test]
fn a_link_of_a_lower_rate_keeps_its_pitch_and_length() {
    need!(Sox);
    let folder = Folder::new();
    let tone = |rate| format!("sox -r {rate} -n -t ogg - synth 1 sine 440 vol 0.5");
    let mut sound =
        open(&folder.make(&format!("({}; {}) > f", tone(22_050), tone(48_000)))).unwrap();
    let samples = drain(&mut *sound).unwrap();
    check_seeking(&mut *sound, &samples, "two rates");
    let take = aloud_backend_null::Take::new(sound.format(), samples);
    assert_eq!((take.format(), take.frames()), (Format::mono(48_000), 96_000));
    for part in [0..48_000, 48_000..96_000] {
        assert!((take.slice(part).pitch().unwrap() - 440.0).abs() < 1.0);
    }
}

#[test]
fn files_written_to_a_pipe_have_their_true_length() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    let sox = "sox s.wav -t s16 - | sox -t s16 -r 44100 -c 2 -";
    for kind in ["wav", "aiff", "flac", "ogg", "mp3"] {
        let length = (kind != "mp3").then_some(FRAMES);
        folder.check(&format!("ffmpeg -i s.wav -f {kind} - | cat > f"), length, 1e-4);
        folder.check(&format!("{sox} -t {kind} - | cat > f"), length, 1e-4);
    }
    folder.check(&format!("{sox} -b 24 -t wav - | cat > f"), Some(FRAMES), 0.0);
    folder.check(&format!("{sox} -e ms-adpcm -t wav - | cat > f"), None, 0.01);
}

#[test]
fn tags_and_cover_art_are_passed_over() {
    need!(Sox, Ffmpeg);
    let folder = Folder::new();
    folder.run("ffmpeg -f lavfi -i testsrc=s=320x320,noise=alls=90 -frames:v 1 art.png");
    let tagged = "ffmpeg -i s.wav -i art.png -map 1 -map 0 -disposition:v attached_pic";
    for options in ["mp3 -write_id3v1 1", "flac", "aiff -write_id3v2 1", "ogg"] {
        folder.check(&format!("{tagged} -metadata title=Été -f {options} f"), Some(FRAMES), 1e-4);
    }
    let flac = folder.run("ffmpeg -i s.wav -f flac -");
    let wrapped = [&b"ID3\x03\0\0\0\0\0\x02\0\0"[..], &flac, b"TAG", &[b' '; 125]].concat();
    assert!(load(&wrapped).unwrap() == load(&flac).unwrap());
}

#[test]
fn each_channel_reaches_its_speaker() {
    need!(Sox, Ffmpeg);
    use Channel::*;
    let folder = Folder::new();
    for (name, channels, layout, kinds) in [
        ("3.0", &[Left, Right, Centre][..], Layout::Surround51, "wav flac ogg aiff"),
        ("2.1", &[Left, Right, Lfe], Layout::Surround51, "wav flac"),
        ("quad", Layout::Quad.channels(), Layout::Quad, "wav flac ogg opus"),
        ("4.0", &[Left, Right, Centre, RearCentre], Layout::Surround61, "wav flac"),
        ("5.0", &[Left, Right, Centre, RearLeft, RearRight], Layout::Surround51, "wav flac ogg"),
        ("5.1", Layout::Surround51.channels(), Layout::Surround51, "wav flac ogg opus aiff"),
        ("5.1(side)", Layout::Surround51.channels(), Layout::Surround51, "wav flac"),
        ("6.1", Layout::Surround61.channels(), Layout::Surround61, "wav flac ogg opus"),
        ("7.1", Layout::Surround71.channels(), Layout::Surround71, "wav flac ogg opus"),
    ] {
        let tones: Vec<_> = (1..=channels.len()).map(|n| format!("0.{n}*sin(400*t)")).collect();
        for kind in kinds.split(' ') {
            let input = format!("'aevalsrc={}:c={name}:d=0.5'", tones.join("|"));
            // By default ffmpeg mixes up the channels of 6.1 as it encodes Opus.
            let family = if kind == "opus" { "-mapping_family 1" } else { "" };
            let path = folder.make(&format!("ffmpeg -f lavfi -i {input} {family} -f {kind} f"));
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

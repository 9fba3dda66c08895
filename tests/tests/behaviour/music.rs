//! Sound assets, loop regions, sounds that follow each other, and streams prepared ahead.

use std::{
    io::{self, Cursor, Read, Seek, SeekFrom},
    ops::Range,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use aloud::{
    DecodeError, DecodeErrorKind,
    ErrorKind::*,
    Format, Hrtf, Resampler, Sound, SoundAsset, Source,
    SourceState::*,
    Take,
    rodio::{Source as _, buffer::SamplesBuffer},
};
use aloud_test_tools::need;
use aloud_tests::*;

fn wav(format: Format, samples: Vec<f32>) -> Vec<u8> {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    Take::new(format, samples).save(&path).unwrap();
    std::fs::read(path).unwrap()
}

fn asset(samples: &[f32]) -> SoundAsset {
    SoundAsset::from_bytes(wav(Format::mono(RATE), samples.into())).unwrap()
}

fn looped(asset: &SoundAsset, points: Range<u32>) -> Sound {
    let mut sound = asset.sound();
    sound.set_loop_points(points).unwrap();
    sound
}

/// A second and a half of stereo that never repeats, as ffmpeg encodes it.
fn encoded(options: &str) -> SoundAsset {
    let input = "aevalsrc=0.4*sin(2000*t+900*t*t)|0.4*sin(5000*t-700*t*t):d=1.5:s=48000";
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-v", "error", "-f", "lavfi", "-i", input]);
    let output = ffmpeg.args(options.split(' ')).arg("-").output().unwrap();
    SoundAsset::from_bytes(output.stdout).unwrap_or_else(|error| panic!("{options}: {error}"))
}

type Script = fn(&Source, &mut dyn FnMut(usize));

/// Runs `script` on a streamed sound and on the same sound loaded whole, which must not differ.
#[track_caller]
fn assert_streams_as_loaded(name: &str, sound: impl Fn() -> Sound, script: Script) {
    let [streamed, loaded] = [true, false].map(|streamed| {
        let mut rig = Rig::default();
        let source = match streamed {
            true => rig.context.source().stream(sound()),
            false => rig.context.source().buffer(&rig.device.decode(sound()).unwrap()),
        };
        let (source, mut take, mut readings) = (source.build().unwrap(), rig.render(0), vec![]);
        script(&source, &mut |frames| {
            take.append(&rig.render(frames));
            readings.push((source.state(), source.offset_frames()));
        });
        assert!(!take.is_silent() && rig.device.take_fault().is_none(), "{name}");
        (take, readings)
    });
    assert_eq!(streamed.1, loaded.1, "{name}");
    // A cross-fade of a sound with itself may round.
    let differs = |(a, b): (&f32, &f32)| (a - b).abs() > 1e-7;
    assert_eq!(
        streamed.0.samples().iter().zip(loaded.0.samples()).position(differs),
        None,
        "{name}"
    );
}

#[test]
fn every_format_streams_seeks_and_loops_to_the_samples_of_the_loaded_sound() {
    need!(Ffmpeg);
    for options in [
        "-f wav",
        "-c:a adpcm_ima_wav -f wav",
        "-c:a adpcm_ms -f wav",
        "-c:a libmp3lame -f wav",
        "-c:a pcm_s24be -f aiff",
        "-f flac",
        "-c:a flac -f ogg",
        "-page_duration 100000 -f ogg",
        "-f opus",
        "-f mp3",
    ] {
        let asset = encoded(options);
        assert_streams_as_loaded(
            options,
            || looped(&asset, 50_001..65_432),
            |source, render| {
                source.set_looping(true).unwrap();
                source.play().unwrap();
                render(3_000);
                source.seek_frame(47_777).unwrap();
                render(40_000);
                source.set_looping(false).unwrap();
                render(24_000);
                assert_eq!(source.state(), Stopped);
            },
        );
    }
}

#[test]
fn a_stream_plays_its_intro_its_loop_and_its_ending_to_the_frame() {
    let all = staircase(60_000);
    for points in [9_000..30_000, 0..20_000, 40_000..60_000, 5_000..5_007] {
        let mut rig = Rig::mono();
        let sound = looped(&asset(&all), points.start as u32..points.end as u32);
        let source = rig.context.source().stream(sound).looping(true).play().unwrap();
        let wanted =
            [&all[..points.end], &all[points.clone()].repeat(2), &all[points.start..], &[0.0; 9]]
                .concat();
        let mut take = rig.render(points.end + 2 * points.len() + 3);
        source.set_looping(false).unwrap();
        take.append(&rig.render(wanted.len() - take.frames()));
        assert_samples(&take, &wanted);
        assert_eq!(source.state(), Stopped);
    }
}

#[test]
fn a_loop_region_follows_every_call_as_a_buffer_does() {
    let asset = asset(&staircase(60_000));
    let scripts: [(&str, Script); 4] = [
        ("looping turned on when the ending is decoded", |source, render| {
            source.play().unwrap();
            render(25_000);
            source.set_looping(true).unwrap();
            render(40_000);
        }),
        ("a start at the loop's end", |source, render| {
            source.set_looping(true).unwrap();
            source.seek_frame(30_000).unwrap();
            source.play().unwrap();
            render(31_000);
        }),
        ("a start time that is past", |source, render| {
            source.set_looping(true).unwrap();
            render(77_777);
            source.play_at(time_of(0)).unwrap();
            render(30_000);
        }),
        ("resampled, placed and with HRTF", |source, render| {
            source.context().device().set_hrtf(Some(Hrtf::built_in()));
            source.set_position([1.0, 0.0, 0.0]).unwrap();
            source.set_resampler(Resampler::Sinc).unwrap();
            source.set_pitch(2.7).unwrap();
            source.set_looping(true).unwrap();
            source.play().unwrap();
            render(24_000);
        }),
    ];
    for (name, script) in scripts {
        assert_streams_as_loaded(name, || looped(&asset, 9_000..30_000), script);
    }
    assert_refused(asset.sound().set_loop_points(5..60_001), InvalidValue, "60001");
    assert_refused(asset.sound().set_loop_points(5..5), InvalidValue, "start");
}

#[test]
fn queued_sounds_follow_with_no_gap_even_if_they_cannot_seek() {
    let all = staircase(90_000);
    let part = |frames: Range<usize>| {
        let samples =
            SamplesBuffer::new(1.try_into().unwrap(), RATE.try_into().unwrap(), &all[frames]);
        Sound::from_source(samples.buffered()).unwrap()
    };
    let (mut rig, mut whole) = (Rig::mono(), Rig::mono());
    let source = rig.context.source().stream(part(0..10_001)).pitch(1.5).play().unwrap();
    source.queue_sound(part(10_001..10_004)).unwrap();
    let mut take = rig.render(6_000);
    source.queue_sound(part(10_004..90_000)).unwrap();
    assert_eq!(source.sounds_queued(), 2);
    take.append(&rig.render(2_000));
    let reached = (source.sounds_queued(), source.offset_frames());
    take.append(&rig.render(53_000));
    whole.context.source().buffer(&whole.buffer(&all)).pitch(1.5).play().unwrap();
    assert_samples(&take, whole.render(61_000).samples());
    assert_eq!(reached, (0, 12_000 - 10_004));
    assert!(source.state() == Stopped && rig.device.take_fault().is_none());
}

#[test]
fn only_the_last_sound_loops() {
    let all = staircase(30_000);
    let (intro, theme, boss) = (&all[..5_000], &all[5_000..15_000], &all[15_000..]);
    let mut rig = Rig::mono();
    let source = rig.context.source().stream(asset(intro).sound()).looping(true).play().unwrap();
    source.queue_sound(looped(&asset(theme), 0..7_000)).unwrap();
    let mut take = rig.render(5_000 + 7_000 + 100);
    assert_eq!(source.length_frames(), Some(10_000));
    source.queue_sound(asset(boss).sound()).unwrap();
    take.append(&rig.render(9_900 + 30_000));
    assert_samples(&take, &[intro, &theme[..7_000], theme, boss, boss].concat());

    source.stop().unwrap();
    rig.render(1_000);
    source.play().unwrap();
    assert_samples(&rig.render(1_000), &boss[..1_000]);
}

#[test]
fn a_next_sound_needs_a_stream_of_its_format() {
    let rig = Rig::mono();
    let source = rig.context.source().stream(asset(&[0.5]).sound()).build().unwrap();
    let other = Sound::from_bytes(wav(Format::mono(8_000), vec![0.5])).unwrap();
    assert_refused(source.queue_sound(other), InvalidOperation, "8000");
    assert_refused(rig.drone(440.0).queue_sound(asset(&[0.5]).sound()), InvalidOperation, "stream");
    assert_eq!(source.sounds_queued(), 0);
}

/// A file in an archive, on a disk that can be taken away.
struct Removable(Cursor<Vec<u8>>, Arc<AtomicBool>);

impl Read for Removable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.load(Relaxed) {
            Err(io::ErrorKind::NotConnected.into())
        } else {
            self.0.read(buffer)
        }
    }
}

impl Seek for Removable {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

fn removable(samples: &[f32]) -> (SoundAsset, Arc<AtomicBool>) {
    let mut archive =
        Cursor::new([&b"archive"[..], &wav(Format::mono(RATE), samples.into())].concat());
    archive.set_position(7);
    let is_removed = Arc::new(AtomicBool::new(false));
    (SoundAsset::from_reader(Removable(archive, is_removed.clone())).unwrap(), is_removed)
}

#[test]
fn a_prepared_stream_starts_without_reading_its_file() {
    let all = staircase(200_000);
    let (asset, is_removed) = removable(&all);
    let (mut rig, mut loaded) = (Rig::mono(), Rig::mono());
    let source = rig.context.source().stream(asset.sound()).build().unwrap();
    assert!(!source.is_prepared());
    source.prepare().unwrap();
    source.seek_frame(100_000).unwrap();
    assert!(rig.render(1_000).is_silent() && source.is_prepared() && source.state() == Initial);

    is_removed.store(true, Relaxed);
    source.play().unwrap();
    let same = loaded.context.source().buffer(&loaded.buffer(&all)).offset(time_of(100_000));
    let _playing = same.play().unwrap();
    assert_samples(&rig.render(30_000), loaded.render(30_000).samples());
    source.stop().unwrap();
    assert!(!source.is_prepared());
}

#[test]
fn a_prepared_stream_and_its_next_sound_lose_nothing_in_real_time() {
    without_hanging(|| {
        let all = staircase(20_000);
        let (backend, tape) = aloud::backend::CaptureBackend::paced(Format::mono(RATE));
        let context = aloud::Device::with_backend(backend).unwrap().create_context().unwrap();
        let source = context.source().stream(asset(&all[..9_001]).sound()).build().unwrap();
        source.prepare().unwrap();
        while !source.is_prepared() {
            std::thread::yield_now();
        }
        source.queue_sound(asset(&all[9_001..]).sound()).unwrap();
        source.play().unwrap();
        source.wait();
        drop((source, context));
        assert!(tape.take().samples().iter().filter(|&&it| it != 0.0).eq(&all));
    });
}

#[test]
fn an_asset_is_read_by_many_threads_at_once_and_reports_a_failing_disk() {
    let all = staircase(100_000);
    let (asset, is_removed) = removable(&all);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert!(asset.clone().samples().unwrap() == all));
        }
    });
    let (mut sound, mut part) = (asset.sound(), [0.0; 9]);
    sound.seek(99_996).unwrap();
    assert_eq!((sound.read(&mut part).unwrap(), &part[..4]), (4, &all[99_996..]));

    is_removed.store(true, Relaxed);
    let kind = asset.samples().unwrap_err().file_error().map(DecodeError::kind);
    assert_eq!(kind, Some(DecodeErrorKind::Io(io::ErrorKind::NotConnected)));
}

#[test]
fn a_sound_can_be_kept_in_16_bits() {
    // The first samples fit in 16 bits, and later ones do not.
    let all = [vec![0.25; 20_000], vec![0.1, -1.5, 1.5]].concat();
    let rounded =
        [vec![0.25; 20_000], vec![3_277.0 / 32_768.0, -1.0, 32_767.0 / 32_768.0]].concat();
    let asset = asset(&all);
    for (sound, bits, wanted) in
        [(asset.sound(), 32, &all), (asset.sound().into_16_bit(), 16, &rounded)]
    {
        let mut rig = Rig::mono();
        let buffer = rig.device.decode(sound).unwrap();
        assert_eq!(buffer.info().unwrap().bits(), bits);
        rig.context.source().buffer(&buffer).gain(0.5).play().unwrap();
        assert_samples(
            &rig.render(all.len()),
            &wanted.iter().map(|it| it / 2.0).collect::<Vec<_>>(),
        );
    }
}

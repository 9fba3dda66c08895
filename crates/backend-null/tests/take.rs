//! What a take can tell about its sound, and takes as files.

use aloud_backend_null::Take;
use aloud_core::{Channel, Format, Layout};
use std::{env, f64::consts::TAU, fs, process::Command};

const PITCHES: [f64; 9] = [30., 55., 110., 440., 1000., 3217., 7040., 12_000., 17_777.];

fn sound(frames: usize, sample: impl FnMut(usize) -> f64) -> Take {
    Take::new(Format::mono(48_000), (0..frames).map(sample).map(|x| x as f32).collect())
}

fn sine(hz: f64, frame: usize) -> f64 {
    (TAU * hz * frame as f64 / 48_000.0).sin()
}

/// Seeded noise: white when `pole` is 0, and a rumble as it nears 1.
fn noise(mut seed: u64, pole: f64) -> impl FnMut(usize) -> f64 {
    let mut last = 0.0;
    move |_| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        last = pole * last + (seed >> 32) as f64 / 2f64.powi(32) - 0.5;
        last
    }
}

/// Pitches, and frames that fall on many of their phases.
fn cases() -> impl Iterator<Item = (f64, usize)> {
    PITCHES.into_iter().flat_map(|hz| (0..24).map(move |step| (hz, 1200 + 67 * step)))
}

#[track_caller]
fn assert_pitch(take: &Take, hz: f64) {
    let pitch = take.pitch();
    assert!(pitch.is_some_and(|p| (f64::from(p) / hz - 1.0).abs() < 1e-3), "{pitch:?} for {hz}");
}

#[test]
fn levels_are_measured_for_each_channel() {
    let mut take = Take::new(Format::stereo(4), vec![0.0, 0.0, 0.25, -0.75]);
    assert_eq!((take.first_audible(), take.peak(Channel::Right)), (Some(1), 0.75));
    assert!(take.slice(..1).is_silent() && take.slice(..1).balance() == 0.0);
    assert_eq!((take.slice(1..).rms(Channel::Left), take.balance()), (0.25, 0.5));
    take.append(&take.slice(1..=1));
    assert_eq!(take.channel(Channel::Left), [0.0, 0.25, 0.25]);
    assert_eq!(take.duration().as_millis(), 750);
    let empty = take.slice(3..);
    assert_eq!((empty.level(), empty.pitch(), empty.has_clicks()), (0.0, None, false));
}

#[test]
fn pitch_is_the_fundamental() {
    for hz in PITCHES {
        assert_pitch(&sound(4800, |n| 1e-3 * sine(hz, n)), hz);
        let mut hiss = noise(1, 0.0);
        assert_pitch(&sound(24_000, |n| 0.3 + sine(hz, n) + 0.2 * hiss(n)), hz);
    }
    for hz in [41.2, 220.0, 987.0, 4186.0] {
        let rich = |n| 0.3 * sine(hz, n) + sine(2.0 * hz, n) + 0.2 * sine(5.0 * hz, n);
        assert_pitch(&sound(9600, rich), hz);
        assert_pitch(&sound(9600, |n| sine(2.0 * hz, n) + sine(3.0 * hz, n)), hz);
        let pluck = |n| rich(n) * (-(n as f64) / 5000.0).exp();
        assert_pitch(&sound(60_000, |n| n.checked_sub(30_000).map_or(0.0, pluck)), hz);
    }
    for hz in [110.0, 440.0, 1234.0] {
        assert_pitch(&sound(9600, |n| sine(hz, n).signum()), hz);
    }
}

#[test]
fn silence_and_noise_have_no_pitch_and_no_clicks() {
    let mut takes = vec![sound(4800, |_| 0.0), sound(4800, |_| 0.5)];
    for seed in 0..8 {
        takes.extend([0.0, 0.9, 0.995].map(|pole| sound(12_000, noise(seed, pole))));
        let mut burst = noise(seed, 0.0);
        takes.push(sound(6000, |n| if n > 2000 { burst(n) } else { 0.0 }));
    }
    for (index, take) in takes.iter().enumerate() {
        assert_eq!((take.pitch(), take.clicks()), (None, vec![]), "take {index}");
    }
}

#[test]
fn dropped_and_repeated_samples_click_at_any_pitch_and_level() {
    for ((hz, at), gain) in cases().flat_map(|case| [(case, 0.9), (case, 0.01)]) {
        for slip in [1, -1] {
            let frame = |n: usize| if n < at { n } else { n.wrapping_add_signed(slip) };
            let take = sound(4000, |n| gain * sine(hz, frame(n)));
            // On the very crest of a quiet bass tone, a slip changes next to nothing.
            if (at..at + 16).all(|n| gain * (sine(hz, frame(n)) - sine(hz, n)).abs() < 3e-5) {
                continue;
            }
            let clicks = take.clicks();
            let found = clicks.len() == 1 && clicks[0].abs_diff(at) < 4;
            assert!(found, "{hz} Hz, gain {gain}, slip {slip} at {at}: {clicks:?}");
        }
    }
}

#[test]
fn steps_spikes_and_gaps_click() {
    for (hz, at) in cases() {
        let tone = |n| 0.5 * sine(hz, n) + 0.1 * sine(hz * 0.71, n);
        let sixteen_bit = |n| (tone(n) * 32768.0).round() / 32768.0;
        let step = sound(4000, |n| sixteen_bit(n) + if n < at { 0.0 } else { 0.01 });
        assert_eq!(step.clicks(), [at], "step in {hz} Hz");
        let spike = sound(4000, |n| tone(n) + if n == at { 0.01 } else { 0.0 });
        assert_eq!(spike.clicks(), [at], "spike in {hz} Hz");
        if tone(at).min(tone(at - 1)) > 0.05 {
            let cut = sound(4000, |n| if n < at { tone(n) } else { 0.0 });
            assert_eq!(cut.clicks(), [at], "cut in {hz} Hz");
            let gap = sound(4000, |n| if (at..at + 32).contains(&n) { 0.0 } else { tone(n) });
            assert!(gap.has_clicks(), "gap in {hz} Hz at {at}");
        }
    }
    assert_eq!(sound(4800, |n| sine(440.0, n + n / 256)).clicks().len(), 18);
    assert_eq!(sound(500, |n| if n == 9 { f64::NAN } else { 0.0 }).clicks(), [9]);
}

#[test]
fn fades_glides_and_clean_starts_do_not_click() {
    for (hz, at) in cases() {
        let ramp = |n: usize| (n.saturating_sub(at) as f64 / 256.0).min(1.0);
        let tone = |n| 0.8 * sine(hz, n);
        let chord = |n| 0.3 * (sine(hz, n) + sine(hz * 0.8, n) + sine(hz * 0.67, n));
        let takes = [
            sound(4000, |n| tone(n) * ramp(n)),
            sound(4000, |n| tone(n) * (1.0 - ramp(n))),
            sound(4000, |n| (tone(n) * 32768.0).round() / 32768.0 * (1.0 - 0.5 * ramp(n))),
            sound(4000, |n| chord(n) * (1.0 - ramp(n) + ramp(n.saturating_sub(300)))),
            sound(4000, |n| tone(n) * (1.0 - ramp(n)) + tone(n + 777) * ramp(n)),
            sound(4000, |n| tone(n.saturating_sub(at))),
            sound(4000, |n| tone(at.saturating_sub(n))),
            sound(4000, |n| sine(hz * (1.0 + n as f64 / 1e5), n + at)),
        ];
        for (index, take) in takes.iter().enumerate() {
            assert_eq!(take.clicks(), [], "take {index}, {hz} Hz at {at}");
        }
    }
}

#[test]
fn a_saved_take_loads_the_same_and_a_failed_save_changes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("take.wav");
    for layout in [Layout::Mono, Layout::Stereo, Layout::Rear, Layout::Surround71] {
        let take =
            Take::new(Format::new(layout, 44_100), sound(80, noise(1, 0.9)).samples().into());
        take.save(&path).unwrap();
        assert!(Take::new(Format::mono(0), vec![0.0]).save(&path).is_err());
        assert_eq!(Take::load(&path).unwrap(), take);
    }
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
    fs::write(&path, &fs::read(&path).unwrap()[..100]).unwrap();
    assert!(Take::load(&path).unwrap_err().to_string().contains("take.wav"));
}

#[test]
fn a_mismatch_is_named_and_saved_until_it_is_accepted() {
    let stereo = |samples: &[f32]| Take::new(Format::stereo(48_000), samples.into());
    let take = stereo(&[0.0, 0.1, 0.2, 0.3]);
    if let Some(path) = env::var_os("STORED_TAKE") {
        return take.assert_matches(path);
    }
    let dir = tempfile::tempdir().unwrap();
    let (path, new) = (dir.path().join("takes/a.wav"), dir.path().join("takes/a.new.wav"));
    // Setting a variable is only sound for a new process, so this test runs itself.
    let run = |accept: &str| {
        let output = Command::new(env::current_exe().unwrap())
            .arg("a_mismatch_is_named")
            .envs([("STORED_TAKE", path.to_str().unwrap()), ("ALOUD_ACCEPT", accept)])
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    assert!(run("").1.contains("does not exist yet") && !path.exists());
    for (stored, message) in [
        (stereo(&[0.0, 0.1, 0.2, 0.4]), "frame 1 (0.000 s), channel Right: 0.3, not 0.4"),
        (take.slice(..1), "2 frames, not 1"),
        (sound(4, |_| 0.0), "is mono at 48000 Hz"),
    ] {
        stored.save(&path).unwrap();
        let (passed, output) = run("0");
        assert!(!passed && output.contains(message), "{output}");
        assert_eq!([&path, &new].map(|path| Take::load(path).unwrap()), [stored, take.clone()]);
    }
    assert!(run("1").0 && !new.exists());
    take.save(&new).unwrap();
    assert!(run("").0 && !new.exists());
}

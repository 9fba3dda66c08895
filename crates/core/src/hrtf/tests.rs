//! Listens to the built-in set, and loads good and bad files.

mod mhr_files;

use std::f64::consts::TAU;

use aloud_dsp::{BLOCK, HrtfFilter, Isa, MAX_TAIL};

use aloud_test_tools::{KEMAR, need};

use super::*;

const RATES: [u32; 7] = [8_000, 22_050, 44_100, 48_000, 96_000, 192_000, 384_000];

/// The unit vector at these angles in degrees; right and up are positive.
fn direction(azimuth: f64, elevation: f64) -> [f32; 3] {
    let (azimuth, elevation) = (azimuth.to_radians(), elevation.to_radians());
    [azimuth.sin() * elevation.cos(), elevation.sin(), -azimuth.cos() * elevation.cos()]
        .map(|part| part as f32)
}

/// Evenly spread directions.
fn sphere(count: u32) -> impl Iterator<Item = [f32; 3]> {
    (0..count).map(move |n| {
        let height = 2.0 * (f64::from(n) + 0.5) / f64::from(count) - 1.0;
        direction(137.508 * f64::from(n), height.asin().to_degrees())
    })
}

fn play(ears: &mut HrtfFilter, input: &[f32]) -> [Vec<f32>; 2] {
    let [mut left, mut right] = [(); 2].map(|()| vec![0.0; input.len()]);
    let outs = left.chunks_mut(BLOCK).zip(right.chunks_mut(BLOCK));
    for (input, (left, right)) in input.chunks(BLOCK).zip(outs) {
        ears.process(Isa::best(), input, [left, right]);
    }
    [left, right]
}

struct Head {
    table: Arc<HrtfTable>,
    rate: f64,
}

/// What the ears hear of a click.
struct Click {
    ears: [Vec<f32>; 2],
    rate: f64,
}

impl Head {
    fn at(rate: u32) -> Self {
        Self { table: Hrtf::built_in().at_rate(rate), rate: rate.into() }
    }

    fn click(&self, direction: [f32; 3]) -> Click {
        let mut ears = HrtfFilter::new(&self.table);
        ears.reset(Isa::best(), &self.table, direction);
        let mut input = vec![0.0; 1 + self.table.tail()];
        input[0] = 1.0;
        Click { ears: play(&mut ears, &input), rate: self.rate }
    }
}

impl Click {
    /// The gain in dB and the phase of each ear.
    fn at(&self, hz: f64) -> [(f64, f64); 2] {
        self.ears.each_ref().map(|ear| {
            let (re, im) = ear.iter().enumerate().fold((0.0, 0.0), |(re, im), (n, &sample)| {
                let (sin, cos) = (TAU * hz * n as f64 / self.rate).sin_cos();
                (re + f64::from(sample) * cos, im - f64::from(sample) * sin)
            });
            (20.0 * f64::hypot(re, im).log10(), f64::atan2(im, re))
        })
    }

    fn right_lead_ms(&self) -> f64 {
        let [(_, left), (_, right)] = self.at(500.0);
        (((right - left) / TAU + 0.5).rem_euclid(1.0) - 0.5) * 1000.0 / 500.0
    }

    /// The dB by which the right ear is louder.
    fn balance(&self, hz: f64) -> f64 {
        let [(left, _), (right, _)] = self.at(hz);
        right - left
    }

    /// The right ear's gain in third-octave steps from 1 to 12 kHz, less its mean.
    fn timbre(&self) -> [f64; 12] {
        let gains: [f64; 12] =
            std::array::from_fn(|step| self.at(1000.0 * (step as f64 / 3.0).exp2())[1].0);
        gains.map(|gain| gain - gains.iter().sum::<f64>() / 12.0)
    }

    fn timbre_gap(&self, other: &Self) -> f64 {
        self.timbre().iter().zip(other.timbre()).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    }
}

#[test]
fn the_nearer_ear_leads_by_the_delay_of_a_human_head() {
    for head in RATES.map(Head::at) {
        for azimuth in [0.0_f64, 12.5, 30.0, 60.0, 90.0, 150.0, 180.0, -30.0, -90.0] {
            // Low frequencies around a sphere of radius r lag by 3 r sin(azimuth) / c.
            let want = 1000.0 * 3.0 * 0.0875 * azimuth.to_radians().sin() / 343.0;
            let got = head.click(direction(azimuth, 0.0)).right_lead_ms();
            assert!((got - want).abs() < 0.04, "{got} ms at {azimuth}° and {} Hz", head.rate);
        }
    }
}

#[test]
fn a_turn_of_phase_in_the_bass_does_not_change_the_delay_between_the_ears() {
    for (turn_hz, turned_ear) in [(200.0, 0), (380.0, 0), (380.0, 1), (500.0, 0), (500.0, 1)] {
        let mut ears =
            [57, 23].map(|delay| (0..256).map(|n| f32::from(n == delay)).collect::<Vec<_>>());
        // An all-pass filter of the second order.
        let (sin, cos) = (std::f32::consts::TAU * turn_hz / 48_000.0).sin_cos();
        let (a1, a2) = (-2.0 * cos / (1.0 + sin / 3.0), (1.0 - sin / 3.0) / (1.0 + sin / 3.0));
        let (mut first, mut second) = (0.0, 0.0);
        for sample in &mut ears[turned_ear] {
            let (x, y) = (*sample, a2 * *sample + first);
            (first, second, *sample) = (a1 * (x - y) + second, x - a2 * y, y);
        }
        let (right, responses) = (direction(90.0, 0.0), [&ears[0][..], &ears[1]]);
        let measured = aloud_dsp::HrtfMeasurement { direction: right, responses, delays: [0.0; 2] };
        let set = HrtfSet::design(48_000.0, &[measured]).unwrap();
        let head = Head { table: Arc::new(HrtfTable::new(&set, 48_000)), rate: 48_000.0 };
        let lead = head.click(right).right_lead_ms();
        assert!(
            (lead - 0.71).abs() < 0.15,
            "{lead} ms with ear {turned_ear} turned at {turn_hz} Hz"
        );
    }
}

#[test]
fn the_head_shadows_the_treble_and_not_the_bass() {
    for head in RATES[1..].iter().map(|&rate| Head::at(rate)) {
        for (azimuth, range) in [(0.0, -1.0..1.0), (30.0, 6.0..14.0), (-70.0, -24.0..-12.0)] {
            let click = head.click(direction(azimuth, 0.0));
            let shadow = [3e3, 4e3, 5e3, 6e3].iter().map(|&hz| click.balance(hz) / 4.0).sum();
            assert!(range.contains(&shadow), "{shadow} dB at {azimuth}° and {} Hz", head.rate);
            assert!(click.balance(200.0).abs() < 3.0);
        }
    }
}

#[test]
fn behind_above_and_below_sound_unlike_ahead() {
    for head in [44_100, 48_000, 96_000].map(Head::at) {
        let ahead = head.click(direction(0.0, 0.0));
        for (azimuth, elevation) in [(180.0, 0.0), (0.0, 45.0), (0.0, -45.0), (0.0, -90.0)] {
            let gap = ahead.timbre_gap(&head.click(direction(azimuth, elevation)));
            assert!((3.0..30.0).contains(&gap), "{gap} dB at {azimuth}°, {elevation}°");
        }
    }
}

#[test]
fn the_cues_change_gradually_on_a_circle_through_both_poles() {
    let head = Head::at(48_000);
    let cues = |elevation: i32| {
        let click = head.click(direction(70.0, elevation.into()));
        (click.right_lead_ms(), click.balance(2_000.0))
    };
    for elevation in -180..180 {
        let (from, to) = (cues(elevation), cues(elevation + 1));
        assert!((to.0 - from.0).abs() < 0.03, "the lead jumps at {elevation}°: {from:?} {to:?}");
        assert!((to.1 - from.1).abs() < 1.5, "the shadow jumps at {elevation}°: {from:?} {to:?}");
    }
    // KEMAR was measured down to -40° only.
    assert!(cues(-50).0 > cues(-70).0 && cues(-70).0 > 0.1 && cues(-90).0.abs() < 0.05);
}

#[test]
fn the_average_direction_is_1_db_below_openal_softs_louder_set_from_bass_to_treble() {
    for head in RATES.map(Head::at) {
        let clicks: Vec<_> = sphere(150).map(|direction| head.click(direction)).collect();
        // OpenAL Soft 1.25.2's levels in dB at 48 kHz, with Debian's default set.
        let bass = [(50.0, -6.6), (100.0, -6.4), (315.0, -4.4), (500.0, -2.7)];
        let rest = [(1250.0, -1.2), (2e3, -1.5), (5e3, -1.7), (8e3, -1.8), (12.5e3, -1.9)];
        for (hz, want) in bass.into_iter().chain(rest).filter(|&(hz, _)| hz < 0.36 * head.rate) {
            let power: f64 = clicks.iter().map(|click| 10_f64.powf(click.at(hz)[0].0 / 10.0)).sum();
            let error = 10.0 * (power / 150.0).log10() - (want - 1.0);
            assert!(error.abs() < 1.0, "{error} dB at {hz} Hz of {} Hz", head.rate);
        }
    }
}

#[test]
fn inside_the_head_both_ears_hear_the_sound_uncoloured() {
    let head = Head::at(44_100);
    for direction in [[0.0; 3], [f32::NAN, 0.0, 1.0]] {
        let [left, right] = head.click(direction).ears;
        assert_eq!(left, right);
        assert_eq!(
            left.iter().filter(|&&sample| sample != 0.0).collect::<Vec<_>>(),
            [&0.5f32.sqrt()]
        );
    }
}

#[test]
fn a_moving_tone_gains_no_clicks() {
    for head in [22_050, 48_000, 96_000].map(Head::at) {
        // A game's steps, jumps from ear to ear, and jumps that interrupt each other.
        for (degrees, seconds) in [(10.0, 1.0 / 60.0), (180.0, 1.0 / 60.0), (170.0, 0.001)] {
            let (speed, frames) = (TAU * 300.0 / head.rate, (seconds * head.rate) as usize);
            let mut ears = HrtfFilter::new(&head.table);
            let mut heard = Vec::new();
            for step in 0..72 {
                ears.set_direction(
                    Isa::best(),
                    &head.table,
                    direction(90.0 + degrees * step as f64, 0.0),
                );
                let tone = (step * frames..(step + 1) * frames).map(|n| (speed * n as f64).sin());
                let tone: Vec<_> = tone.map(|sample| sample as f32).collect();
                heard.extend(&play(&mut ears, &tone)[0]);
            }
            // A smooth tone bends by its amplitude times speed², and any corner by far more.
            let bends = heard[MAX_TAIL..].windows(3).map(|x: &[f32]| x[0] - 2.0 * x[1] + x[2]);
            let bend = f64::from(bends.fold(0.0, |most, bend| bend.abs().max(most)));
            let bend = bend / (speed * speed);
            assert!((0.4..1.2).contains(&bend), "{bend} for {degrees}° at {} Hz", head.rate);
        }
    }
}

#[test]
fn the_built_in_set_is_what_the_kemar_file_loads_as() {
    need!(Kemar);
    let (loaded, built_in) = (Hrtf::load(KEMAR).unwrap(), Hrtf::built_in());
    assert!(loaded.to_bytes() == built_in.to_bytes(), "run the derive_hrtf example again");
    assert_eq!((loaded.name(), loaded.is_built_in()), ("MIT_KEMAR_normal_pinna", false));
    assert_eq!((built_in.name(), built_in.is_built_in()), ("Built-In HRTF", true));
    assert!(built_in.to_bytes().len() < 500_000);
    assert_eq!(Hrtf::from_bytes(loaded.name(), &loaded.to_bytes()).unwrap(), loaded);
}

#[test]
fn bad_packed_data_is_refused() {
    let good = Hrtf::built_in().to_bytes();
    let newer = [MAGIC, &[2, 0], &good[MAGIC.len() + 2..]].concat();
    let longer = [&good[..], &[0]].concat();
    for (bytes, cause) in [
        (&[][..], "not a packed HRTF"),
        (&good[1..], "not a packed HRTF"),
        (&newer, "version 2"),
        (&good[..1012], "1000 bytes long"),
        (&longer, "bytes long"),
    ] {
        let message = Hrtf::from_bytes("take", bytes).unwrap_err().to_string();
        assert!(message.contains("take") && message.contains(cause), "{message}");
    }
}

/// Loads `bytes` from a file named head.sofa.
fn load(bytes: &[u8]) -> Result<Hrtf, HrtfError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("head.sofa");
    std::fs::write(&path, bytes).unwrap();
    Hrtf::load(path)
}

#[track_caller]
fn assert_refused(result: Result<Hrtf, HrtfError>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains("head.sofa") && message.contains(cause), "{message}");
    assert_eq!(message.lines().count(), 1, "{message}");
}

#[test]
fn a_path_that_is_no_sofa_file_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("head.sofa");
    assert_refused(Hrtf::load(&path), &path.metadata().unwrap_err().to_string());
    std::fs::File::create(&path).unwrap().set_len(sofa::MAX_BYTES + 1).unwrap();
    assert_refused(Hrtf::load(&path), "268435457 bytes long");
    std::fs::remove_file(&path).unwrap();
    std::fs::create_dir(&path).unwrap();
    assert_refused(Hrtf::load(&path), "not a regular file");

    assert_refused(load(b""), "empty");
    assert_refused(load(b"<"), "not a SOFA file");
    assert_refused(load(&b"<html>Not found</html>\n".repeat(100)), "not a SOFA file");
}

#[test]
fn a_truncated_file_is_refused_with_its_length() {
    need!(Kemar);
    let good = std::fs::read(KEMAR).unwrap();
    for length in [200, 5_000, 600_000, good.len() - 1] {
        assert_refused(load(&good[..length]), &format!("{length} of its {} bytes", good.len()));
    }
    assert_refused(load(&good[..20]), "damaged");
}

#[test]
fn a_damaged_file_is_refused_or_unaffected() {
    need!(Kemar);
    let good = std::fs::read(KEMAR).unwrap();
    let mut refused = 0;
    // The structure is at the start, and the compressed responses fill the rest.
    for start in (8..40_000).step_by(3_001).chain([300_000, 1_000_000]) {
        let mut bytes = good.clone();
        bytes[start..start + 600].iter_mut().for_each(|byte| *byte = !*byte);
        match load(&bytes) {
            Ok(hrtf) => assert!(hrtf.set == BUILT_IN.set, "damage at {start} changed the sound"),
            error => {
                assert_refused(error, "damaged");
                refused += 1;
            }
        }
    }
    assert!(refused >= 5, "only {refused} were refused");
}

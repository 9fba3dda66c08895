//! The filter on each voice, and the limiter on the output.

use std::f64::consts::TAU;

use aloud_dsp::{Isa, Limiter, ShelfFilter, interleave};

const RATE: u32 = 48_000;

fn sine(rate: u32, hz: f64, level: f64, frames: usize) -> Vec<f32> {
    (0..frames).map(|n| (level * (TAU * hz * n as f64 / f64::from(rate)).sin()) as f32).collect()
}

fn noise(frames: usize) -> Vec<f32> {
    let next = |seed: &u32| Some(seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    std::iter::successors(Some(7), next).take(frames).map(|n| n as i32 as f32 / 2.2e9).collect()
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |most, sample| most.max(sample.abs()))
}

fn bits(samples: &[f32]) -> Vec<u32> {
    samples.iter().map(|sample| sample.to_bits()).collect()
}

fn shelves(rate: u32, low: f32, high: f32) -> ShelfFilter {
    let mut filter = ShelfFilter::new();
    filter.reset(rate, low, high);
    filter
}

#[test]
fn each_gain_holds_at_its_reference_and_spares_the_other_end() {
    for rate in [22_050, RATE, 384_000] {
        for (low, high, hz, want) in [
            (1.0, 0.25, 5000.0, 0.25),
            (1.0, 0.25, 100.0, 1.0),
            (1.0, 0.01, 5000.0, 0.01),
            (0.25, 1.0, 250.0, 0.25),
            (0.25, 1.0, 10_000.0, 1.0),
            (0.5, 0.1, 250.0, 0.5),
            (0.5, 0.1, 5000.0, 0.1),
        ] {
            let mut samples = sine(rate, hz, 1.0, rate as usize / 5);
            shelves(rate, low, high).process(Isa::best(), &mut samples);
            let got = peak(&samples[samples.len() / 2..]);
            assert!((got / want - 1.0).abs() < 0.02, "{got} for {want} at {hz} Hz of {rate}");
        }
    }
}

#[test]
fn the_fast_form_agrees_with_a_textbook_shelf() {
    // The high shelf of Bristow-Johnson's cookbook, with a slope of 1.
    let (gain, (sin, cos)) = (0.3_f64, (TAU * 5000.0 / f64::from(RATE)).sin_cos());
    let (up, down, skirt) = (gain + 1.0, gain - 1.0, (2.0 * gain).sqrt() * sin);
    let b = [up + down * cos + skirt, -2.0 * (down + up * cos), up + down * cos - skirt];
    let a = [up - down * cos + skirt, 2.0 * (down - up * cos), up - down * cos - skirt];
    let input = noise(1000);
    for isa in Isa::available() {
        let mut output = input.clone();
        shelves(RATE, 1.0, gain as f32).process(isa, &mut output);
        let (mut x, mut y) = ([0.0; 3], [0.0; 2]);
        for (&input, &got) in input.iter().zip(&output) {
            x = [f64::from(input), x[0], x[1]];
            let fed = gain * (b[0] * x[0] + b[1] * x[1] + b[2] * x[2]);
            y = [(fed - a[1] * y[0] - a[2] * y[1]) / a[0], y[0]];
            assert!((f64::from(got) - y[0]).abs() < 1e-6, "{}", isa.name());
        }
    }
}

/// Filters equal stretches of `samples` at each pair of gains, skipping as the renderer does.
fn change_through(
    isa: Isa,
    block: usize,
    gains: &[(f32, f32)],
    samples: &mut [f32],
) -> ShelfFilter {
    let mut filter = ShelfFilter::new();
    for (&(low, high), stretch) in gains.iter().zip(samples.chunks_mut(samples.len() / gains.len()))
    {
        filter.set(RATE, low, high);
        for block in stretch.chunks_mut(block) {
            if !filter.is_transparent() {
                filter.process(isa, block);
            }
        }
    }
    filter
}

const CHANGES: [(f32, f32); 8] =
    [(1., 1.), (1., 0.), (1., 1.), (0., 1.), (0.5, 0.3), (0.5, 0.31), (0., 0.), (1., 1.)];

#[test]
fn a_jump_of_gain_does_not_click_and_ends_transparent() {
    for stretch in [100, 1003] {
        let mut samples = sine(RATE, 200.0, 1.0, stretch * CHANGES.len());
        let filter = change_through(Isa::best(), 512, &CHANGES, &mut samples);
        let bends: Vec<f32> = samples.windows(3).map(|s| s[0] - 2.0 * s[1] + s[2]).collect();
        assert!(peak(&bends) < 0.01, "the wave bends by {}", peak(&bends));
        assert_eq!(filter.is_transparent(), stretch > 576);
    }
}

#[test]
fn tone_has_the_same_bits_at_any_block_size_and_on_every_set() {
    let render = |isa, block| {
        let mut samples = noise(8 * 1501);
        samples[6500..8500].fill(-0.0);
        change_through(isa, block, &CHANGES, &mut samples);
        bits(&samples)
    };
    let want = render(Isa::SCALAR, 512);
    for isa in Isa::available().into_iter().filter(|isa| isa.name() != "baseline") {
        for block in [1, 7, 16, 100, 512] {
            assert!(render(isa, block) == want, "{} in blocks of {block}", isa.name());
        }
    }
}

#[test]
fn a_tail_reaches_zero_without_turning_denormal() {
    for rate in [8000, RATE, 384_000] {
        for (low, high) in [(1.0, 0.9), (1.0, 0.0), (0.9, 1.0), (0.0, 0.0)] {
            let mut samples = noise(100);
            samples.resize(rate as usize / 2, 0.0);
            shelves(rate, low, high).process(Isa::best(), &mut samples);
            assert!(!samples.iter().any(|sample| sample.is_subnormal()));
            assert_eq!(samples.last(), Some(&0.0));
        }
    }
}

fn limit(isa: Isa, channels: usize, block: usize, mut samples: Vec<f32>) -> Vec<f32> {
    let mut limiter = Limiter::new(RATE);
    for block in samples.chunks_mut(block * channels) {
        let plane = |channel| block[channel..].iter().copied().step_by(channels).collect();
        let mut planes: Vec<Vec<f32>> = (0..channels).map(plane).collect();
        limiter.process(isa, &mut planes.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>());
        interleave(isa, &planes.iter().map(Vec::as_slice).collect::<Vec<_>>(), block);
    }
    samples
}

#[test]
fn the_limiter_passes_full_scale_untouched_before_and_after_an_overload() {
    let mut input = noise(2 * RATE as usize);
    (input[10], input[11], input[1000]) = (1.0, -1.0, 1e30);
    let output = limit(Isa::best(), 1, 512, input.clone());
    assert_eq!(bits(&output[..1000]), bits(&input[..1000]));
    assert!(peak(&output[1001..2000]) < 0.01);
    assert!(bits(&output[RATE as usize..]) == bits(&input[RATE as usize..]));
}

#[test]
fn the_limiter_never_exceeds_full_scale_and_ignores_the_block_size() {
    let swell = sine(RATE, 0.5, 1.0, 6 * RATE as usize);
    let mut input: Vec<f32> =
        noise(swell.len()).iter().zip(swell).map(|(x, s)| x * (0.5 + 40.0 * s.max(0.0))).collect();
    input[500..503].copy_from_slice(&[f32::NAN, f32::INFINITY, f32::MIN]);
    let want = limit(Isa::SCALAR, 2, 1, input.clone());
    assert!(want.iter().all(|sample| sample.abs() <= 1.0));
    for (isa, block) in Isa::available().into_iter().zip([7, 64, 333, 512]) {
        assert!(bits(&limit(isa, 2, block, input.clone())) == bits(&want));
    }
}

#[test]
fn an_overloaded_tone_comes_out_clean_with_its_balance() {
    for hz in [20.0, 41.0, 1000.0] {
        let clean = sine(RATE, hz, 1.0, RATE as usize);
        let input = clean.iter().flat_map(|sample| [4.0 * sample, 0.5 * sample]).collect();
        let output = limit(Isa::best(), 2, 512, input);
        for (frame, want) in output.chunks(2).zip(clean).skip(4800) {
            assert!((frame[0] - want).abs() < 1e-4 && (frame[1] - want / 8.0).abs() < 1e-4);
        }
    }
}

#[test]
fn the_limiter_lets_go_soon_after_a_bang_and_slowly_after_a_sustained_overload() {
    for (frames, gain_after) in [(480, 0.85..1.0), (24_000, 0.3..0.7)] {
        let input = [vec![4.0; frames], vec![0.5; 4_800]].concat();
        let gain = 2.0 * limit(Isa::best(), 1, 512, input).last().unwrap();
        assert!(gain_after.contains(&gain), "{gain}, 0.1 s after {frames} frames");
    }
}

//! Plays arbitrary filters for exactness, and designs sets from a model of a head.

use super::spectrum::{Fourier, conjugate, polar, times};
use super::*;
use crate::{BLOCK, Isa};

/// Repeatable values from -1 to 1.
fn noise(mut state: u32) -> impl FnMut() -> f32 {
    move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        state as i32 as f32 / i32::MAX as f32
    }
}

/// Any taps, and delays both within and far beyond what a head has.
fn arbitrary_table(rate: u32) -> HrtfTable {
    let mut next = noise(1);
    let words = (0..HrtfSet::WORDS).map(|_| (next().powi(9) * 32_768.0) as i16);
    HrtfTable::new(&HrtfSet::from_words(words).unwrap(), rate)
}

/// Plays noise that changes direction after each of `spans`, in blocks of at most `block` frames.
fn render(isa: Isa, table: &HrtfTable, block: usize, spans: &[usize]) -> Vec<[u32; 2]> {
    let (mut next, mut ears, mut heard) = (noise(2), HrtfFilter::new(table), Vec::new());
    for &span in spans {
        ears.set_direction(isa, table, [next(), next(), next()]);
        let input: Vec<_> = (0..span).map(|_| next()).collect();
        for input in input.chunks(block) {
            let [mut left, mut right] = [0.25, -0.5].map(|mix| vec![mix; input.len()]);
            ears.process(isa, input, [&mut left, &mut right]);
            heard.extend(left.iter().zip(right).map(|(l, r)| [l.to_bits(), r.to_bits()]));
        }
    }
    heard
}

#[test]
fn every_block_size_and_instruction_set_gives_the_same_bits() {
    let spans = [700, 5, 0, 40, 128, 1, 300, 1_100];
    for rate in [8_000, 44_100, 48_000, 96_000, 384_000] {
        let table = arbitrary_table(rate);
        let reference = render(Isa::SCALAR, &table, BLOCK, &spans);
        for isa in Isa::available() {
            let whole = render(isa, &table, BLOCK, &spans);
            for block in [1, 7, 64, 129, 511] {
                let split = render(isa, &table, block, &spans);
                assert!(split == whole, "{} in blocks of {block} at {rate} Hz", isa.name());
            }
            if isa.name() == "baseline" {
                // It may lack fused multiply-add, and then differs by rounding.
                for (got, want) in whole.as_flattened().iter().zip(reference.as_flattened()) {
                    assert!((f32::from_bits(*got) - f32::from_bits(*want)).abs() < 1e-4);
                }
            } else {
                assert!(whole == reference, "{} at {rate} Hz", isa.name());
            }
        }
    }
}

#[test]
fn a_field_gives_the_same_bits_at_every_block_size_and_through_silence() {
    let table = arbitrary_table(96_000);
    let render = |isa, block: usize| {
        let (mut next, mut decoder) = (noise(4), BinauralDecoder::new(&table, 1));
        let mut sample = |frame| if (300..1_100).contains(&frame) { 0.0 } else { next() };
        let mut planes = [(); 4].map(|()| (0..1_500).map(&mut sample).collect::<Vec<_>>());
        for start in (0..1_500).step_by(block) {
            let mut planes = planes.each_mut().map(|it| &mut it[start..1_500.min(start + block)]);
            let has_input = planes[0].iter().any(|&it| it != 0.0);
            decoder.process(isa, &mut planes, has_input, start as u64);
        }
        planes[..2].concat()
    };
    let reference = render(Isa::SCALAR, BLOCK);
    assert!(reference[320] != 0.0 && reference[1_000] == 0.0);
    for isa in Isa::available().into_iter().filter(|isa| isa.name() != "baseline") {
        for block in [1, 45, BLOCK] {
            assert!(render(isa, block) == reference, "{} in blocks of {block}", isa.name());
        }
    }
}

/// The `frames` that the ears make of a click.
fn click(ears: &mut HrtfFilter, frames: usize) -> [Vec<f32>; 2] {
    let [mut left, mut right] = [(); 2].map(|()| vec![0.0; frames]);
    for (frame, (left, right)) in left.chunks_mut(1).zip(right.chunks_mut(1)).enumerate() {
        ears.process(Isa::best(), &[f32::from(frame == 0)], [left, right]);
    }
    [left, right]
}

fn facing(table: &HrtfTable, direction: [f32; 3]) -> HrtfFilter {
    let mut ears = HrtfFilter::new(table);
    ears.reset(Isa::best(), table, direction);
    ears
}

#[test]
fn the_output_ends_within_the_tail() {
    let mut next = noise(3);
    for rate in [8_000, 11_025, 48_000, 48_001, 176_400, 352_800, 384_000] {
        let table = arbitrary_table(rate);
        assert!(table.tail() <= MAX_TAIL);
        let mut longest = 0;
        for _ in 0..20 {
            for ear in click(&mut facing(&table, [next(), next(), next()]), table.tail() + 50) {
                assert!(ear.iter().all(|sample| sample.is_normal() || *sample == 0.0));
                longest = longest.max(ear.iter().rposition(|&sample| sample != 0.0).unwrap());
            }
        }
        assert!(longest <= table.tail(), "{longest} frames at {rate} Hz");
    }
}

#[test]
fn a_reset_forgets_the_input_and_the_fade() {
    let table = arbitrary_table(48_000);
    let mut ears = facing(&table, [1.0, 0.0, 0.0]);
    for direction in [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] {
        ears.set_direction(Isa::best(), &table, direction);
        click(&mut ears, 10);
    }
    ears.reset(Isa::best(), &table, [-1.0, 0.0, 0.0]);
    assert_eq!(click(&mut ears, 300), click(&mut facing(&table, [-1.0, 0.0, 0.0]), 300));
}

#[test]
fn the_last_direction_in_a_fade_is_reached_by_the_next_fade() {
    let (table, last) = (arbitrary_table(48_000), [0.6, 0.0, 0.8]);
    let mut ears = HrtfFilter::new(&table);
    let mut wait = |direction, frames| {
        ears.set_direction(Isa::best(), &table, direction);
        let [mut left, mut right] = [[0.0; BLOCK]; 2];
        ears.process(Isa::best(), &[0.0; BLOCK][..frames], [&mut left, &mut right]);
    };
    wait([1.0, 0.0, 0.0], 10);
    wait([0.0, 1.0, 0.0], 10);
    wait(last, 2 * table.fade() - 20);
    assert_eq!(click(&mut ears, 300), click(&mut facing(&table, last), 300));
}

/// A set from twelve level directions of a head whose right ear leads by 0.5 ms x and is louder
/// by 6 dB x, measured through a dull loudspeaker. `shift` frames of each delay are given apart.
fn model(rate: f32, gain: f32, shift: impl Fn(f32) -> f32) -> Option<HrtfSet> {
    let points: Vec<_> = (0..12)
        .map(|step| {
            let (x, ahead) = (30.0 * step as f32).to_radians().sin_cos();
            let delays = [x, -x].map(|side| (0.002 + 0.000_25 * side) * rate);
            let responses = [(delays[0], -x), (delays[1], x)].map(|(delay, side)| {
                let pulse =
                    |n: f32| (-((n - delay + shift(delay)) / (0.000_1 * rate)).powi(2)).exp();
                (0..512).map(|n| gain * (side / 2.0).exp2() * pulse(n as f32)).collect::<Vec<_>>()
            });
            ([x, 0.0, -ahead], responses, delays.map(&shift))
        })
        .collect();
    let measurements = points.iter().map(|(direction, [left, right], delays)| HrtfMeasurement {
        direction: *direction,
        responses: [left, right],
        delays: *delays,
    });
    HrtfSet::design(rate.into(), &measurements.collect::<Vec<_>>())
}

#[test]
fn a_sparse_set_keeps_its_cues_at_any_rate_and_level_and_with_separate_delays() {
    let sets = [
        model(48_000.0, 1.0, |_| 0.0),
        model(22_050.0, 1e-5, |_| 0.0),
        model(96_000.0, 3e4, |delay| delay - 40.0),
    ];
    let fourier = Fourier::new(512);
    for set in sets {
        let table = HrtfTable::new(&set.unwrap(), 48_000);
        for degrees in [0.0_f32, 15.0, 90.0, -40.0, 200.0] {
            let (x, ahead) = degrees.to_radians().sin_cos();
            let [left, right] = click(&mut facing(&table, [x, 0.0, -ahead]), 512)
                .map(|ear| fourier.of_real(ear.into_iter().map(f64::from)));
            // The delay is designed to be right on average from 280 to 1,200 Hz.
            let errors = (3..=13).map(|bin| {
                let speed = std::f64::consts::TAU * 0.093_75 * bin as f64;
                let wanted = times(left[bin], polar(1.0, speed * 0.5 * f64::from(x)));
                let [re, im] = times(right[bin], conjugate(wanted));
                im.atan2(re) / speed
            });
            let error = errors.sum::<f64>() / 11.0;
            assert!(error.abs() < 0.03, "the lead is off by {error} ms at {degrees}°");
            // At 1.5 kHz, clear of the bass that is led to the average.
            let [left, right] = [left[16], right[16]].map(|[re, im]| 20.0 * re.hypot(im).log10());
            assert!((right - left - 6.0 * f64::from(x)).abs() < 0.6, "{left}, {right} dB");
            assert!(((left + right) / 2.0 + 2.9).abs() < 0.5, "{left}, {right} dB");
        }
    }
}

#[test]
fn silence_makes_no_set() {
    assert!(model(48_000.0, 0.0, |_| 0.0).is_none());
    assert!(HrtfSet::design(48_000.0, &[]).is_none());
}

//! The resamplers and mixers give the reference's bits on every instruction set, however a run is
//! cut into calls.

use aloud_dsp::{
    BLOCK, FRAC_BITS, Input, Isa, MAX_REACH, MAX_STEP, Prefetch, Ramp, Read, Resampler,
};
use aloud_dsp::{GROUP, SteadyVoice, resample_mix_group};
use aloud_dsp::{interleave, mix, mix_each, mix_pair, reach, resample, resample_mix, scale};

const ONE: u64 = 1 << FRAC_BITS;
const RESAMPLERS: [Resampler; 4] =
    [Resampler::Nearest, Resampler::Linear, Resampler::Cubic, Resampler::Sinc];

/// A seeded linear congruential generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((u128::from(self.0) * u128::from(limit)) >> 64) as u64
    }

    fn float(&mut self) -> f32 {
        self.below(1 << 24) as f32 / (1 << 23) as f32 - 1.0
    }

    fn floats(&mut self, count: usize) -> Vec<f32> {
        (0..count).map(|_| self.float()).collect()
    }

    fn ramps(&mut self) -> ([Ramp; 2], u32) {
        let ramps = [(); 2].map(|()| Ramp { target: self.float(), slope: self.float() / 256.0 });
        (ramps, self.below(900).saturating_sub(200) as u32)
    }

    /// Favours the steps at which a group of 4 or 16 lanes just fills a load.
    fn step(&mut self) -> u64 {
        match self.below(8) {
            0 => [1, ONE, ONE, MAX_STEP][self.below(4) as usize],
            1 => (1 + self.below(16)) * ONE / 3 + self.below(3) - 1,
            2 => ([28, 60][self.below(2) as usize] + self.below(5)) * ONE / 15 + self.below(3) - 1,
            3 => 1 + self.below(MAX_STEP),
            4 => 1 + self.below(5 * ONE),
            _ => 1 + self.below(2 * ONE),
        }
    }

    fn frac(&mut self) -> u64 {
        [0, ONE - 1, self.below(ONE)][self.below(3) as usize]
    }

    /// Ranges that cover a block, some of them shorter than a vector.
    fn cuts(&mut self) -> Vec<std::ops::Range<usize>> {
        let (mut cuts, mut start) = (Vec::new(), 0);
        while start < BLOCK {
            let longest = [20, 300][self.below(2) as usize];
            let end = BLOCK.min(start + 1 + self.below(longest) as usize);
            cuts.push(start..end);
            start = end;
        }
        cuts
    }
}

/// One block's worth of noise, and how to play it.
#[derive(Debug)]
struct Case {
    resampler: Resampler,
    frac: u64,
    step: u64,
}

impl Case {
    fn new(dice: &mut Dice, index: usize) -> Self {
        Self { resampler: RESAMPLERS[index % 4], frac: dice.frac(), step: dice.step() }
    }

    /// The read for some of the frames, given no more input than the contract promises.
    fn read<'a>(&self, input: Input<'a>, frames: &std::ops::Range<usize>) -> Read<'a> {
        let Self { resampler, frac, step } = *self;
        let reach = reach(resampler, step);
        assert!(reach.before <= MAX_REACH.before && reach.after <= MAX_REACH.after);
        let [first, last] = [frames.start, frames.end - 1].map(|frame| frac + frame as u64 * step);
        let span = (first / ONE) as usize..=(last / ONE) as usize + reach.before + reach.after;
        let input = match input {
            Input::I16(samples) => Input::I16(&samples[span]),
            Input::F32(samples) => Input::F32(&samples[span]),
        };
        Read {
            input,
            resampler,
            frac: first % ONE,
            step,
            prefetch: Prefetch::new(input, frames.len()),
        }
    }

    fn play(&self, isa: Isa, input: Input) -> Vec<f32> {
        let mut out = vec![f32::NAN; BLOCK];
        resample(isa, self.read(input, &(0..BLOCK)), &mut out);
        out
    }
}

/// The same full-scale noise in both formats, long enough for any case.
fn noise(dice: &mut Dice) -> (Vec<i16>, Vec<f32>) {
    let length = 33 * BLOCK + MAX_REACH.before + MAX_REACH.after;
    let ints: Vec<i16> = (0..length).map(|_| dice.below(1 << 16) as i16).collect();
    let floats = ints.iter().map(|&sample| f32::from(sample) / 32768.0).collect();
    (ints, floats)
}

fn bits(samples: &[f32]) -> Vec<u32> {
    samples.iter().map(|sample| sample.to_bits()).collect()
}

#[track_caller]
fn assert_matches_reference(isa: Isa, got: &[f32], reference: &[f32], case: impl std::fmt::Debug) {
    let unfused = isa.name() == "baseline" && !cfg!(target_arch = "aarch64");
    for (frame, (got, want)) in got.iter().zip(reference).enumerate() {
        let same =
            if unfused { (got - want).abs() < 1e-5 } else { got.to_bits() == want.to_bits() };
        assert!(same, "{} gave {got}, not {want}, at frame {frame} of {case:?}", isa.name());
    }
}

#[test]
fn every_set_and_format_resamples_like_the_reference() {
    let mut dice = Dice(1);
    let (ints, floats) = noise(&mut dice);
    let fine = dice.floats(floats.len());
    for index in 0..1200 {
        let case = Case::new(&mut dice, index);
        let reference = case.play(Isa::SCALAR, Input::F32(&floats));
        let fine_reference = case.play(Isa::SCALAR, Input::F32(&fine));
        for isa in Isa::available() {
            assert_matches_reference(isa, &case.play(isa, Input::I16(&ints)), &reference, &case);
            let got = case.play(isa, Input::F32(&fine));
            assert_matches_reference(isa, &got, &fine_reference, &case);
        }
    }
}

#[test]
fn cutting_or_fusing_a_run_changes_no_bit() {
    let mut dice = Dice(2);
    let (ints, floats) = noise(&mut dice);
    for index in 0..800 {
        let case = Case::new(&mut dice, index);
        let input = [Input::I16(&ints), Input::F32(&floats)][dice.below(2) as usize];
        let ((gains, remaining), bus) = (dice.ramps(), dice.floats(BLOCK));
        for isa in Isa::available() {
            let whole = case.play(isa, input);
            let [mut left, mut right, mut cut, mut cut_left, mut cut_right] =
                [(); 5].map(|()| bus.clone());
            mix_pair(isa, &whole, gains, remaining, [&mut left, &mut right]);
            for frames in dice.cuts() {
                let read = case.read(input, &frames);
                let remaining = remaining.saturating_sub(frames.start as u32);
                resample(isa, read, &mut cut[frames.clone()]);
                let out = [&mut cut_left[frames.clone()], &mut cut_right[frames]];
                resample_mix(isa, read, gains, remaining, out);
            }
            for (cut, whole) in [(cut, whole), (cut_left, left), (cut_right, right)] {
                assert!(bits(&cut) == bits(&whole), "{} on {case:?}", isa.name());
            }
        }
    }
}

#[test]
fn a_group_gives_the_bits_of_its_voices_one_after_another_or_adds_nothing() {
    let mut dice = Dice(7);
    let (ints, floats) = noise(&mut dice);
    for index in 0..900 {
        let frames = 0..[BLOCK, 1 + dice.below(BLOCK as u64) as usize][dice.below(2) as usize];
        let mut voices = [(); GROUP].map(|()| {
            let (frac, step) = (dice.frac(), ONE / 4 + dice.below(ONE));
            let case = match index % 3 {
                0 => Case { resampler: RESAMPLERS[dice.below(4) as usize], frac: 0, step: ONE },
                kind => Case { resampler: RESAMPLERS[kind], frac, step },
            };
            let input = Input::I16(&ints[dice.below(999) as usize..]);
            let gains = [dice.float(), [0.0, 1e-30, dice.float()][dice.below(3) as usize]];
            SteadyVoice { read: case.read(input, &frames), gains }
        });
        let alike = index < 450;
        if !alike {
            let input = [Input::I16(&ints), Input::F32(&floats)][dice.below(2) as usize];
            voices[index % GROUP].read = Case::new(&mut dice, index / GROUP).read(input, &frames);
        }
        let bus = [dice.floats(frames.len()), vec![0.0; frames.len()]];
        for isa in Isa::available() {
            let [mut got, mut want] = [bus.clone(), bus.clone()];
            if resample_mix_group(isa, &voices, got.each_mut().map(|it| &mut it[..])) {
                for SteadyVoice { read, gains } in voices {
                    let gains = gains.map(|target| Ramp { target, slope: 0.0 });
                    resample_mix(isa, read, gains, 0, want.each_mut().map(|it| &mut it[..]));
                }
            } else {
                assert!(!alike || ["scalar", "baseline"].contains(&isa.name()), "{index}");
            }
            assert!(bits(&got.concat()) == bits(&want.concat()), "{} on {index}", isa.name());
        }
    }
}

#[test]
fn any_number_of_outputs_at_once_get_the_bits_that_each_would_alone() {
    let mut dice = Dice(7);
    for count in 0..=16 {
        let (frames, remaining) = (1 + dice.below(BLOCK as u64) as usize, dice.below(600) as u32);
        let input = dice.floats(frames);
        let ramp = |_| Ramp { target: dice.float(), slope: dice.float() / 256.0 };
        let gains: Vec<_> = (0..count).map(ramp).collect();
        let bus: Vec<_> = (0..count).map(|_| dice.floats(frames)).collect();
        for isa in Isa::available() {
            let [mut got, mut want] = [bus.clone(), bus.clone()];
            let planes = got.iter_mut().map(Vec::as_mut_slice);
            mix_each(isa, &input, remaining, gains.iter().copied().zip(planes));
            for (&gain, plane) in gains.iter().zip(&mut want) {
                mix(isa, &input, gain, remaining, plane);
            }
            assert!(bits(&got.concat()) == bits(&want.concat()), "{} on {count}", isa.name());
        }
    }
}

#[test]
fn samples_in_the_slack_are_not_heard() {
    let mut dice = Dice(3);
    let (_, floats) = noise(&mut dice);
    for index in 0..400 {
        let case = Case::new(&mut dice, index);
        let reach = reach(case.resampler, case.step);
        let last = reach.before + ((case.frac + (BLOCK as u64 - 1) * case.step) / ONE) as usize;
        // No kernel extends more than one sample further forwards than backwards.
        let mut spoilt = floats.clone();
        spoilt[last + reach.before + 2..].fill(f32::NAN);
        for isa in Isa::available() {
            let [clean, spoilt] = [&floats, &spoilt].map(|input| case.play(isa, Input::F32(input)));
            assert!(bits(&clean) == bits(&spoilt), "{} on {case:?}", isa.name());
        }
    }
}

#[test]
fn a_step_of_one_from_a_whole_position_is_a_copy() {
    let (ints, floats) = noise(&mut Dice(4));
    for isa in Isa::available() {
        for resampler in RESAMPLERS {
            let want = &floats[reach(resampler, ONE).before..][..BLOCK];
            for input in [Input::I16(&ints), Input::F32(&floats)] {
                assert_eq!(Case { resampler, frac: 0, step: ONE }.play(isa, input), want);
            }
        }
    }
}

#[test]
fn gains_follow_their_ramp_however_a_run_is_cut() {
    let mut dice = Dice(5);
    for _ in 0..200 {
        let (input, bus, ([ramp, _], remaining)) =
            (dice.floats(BLOCK), dice.floats(BLOCK), dice.ramps());
        let gain =
            |i| libm::fmaf(ramp.slope, remaining.saturating_sub(i as u32) as f32, ramp.target);
        let want_mixed: Vec<f32> =
            (0..BLOCK).map(|i| libm::fmaf(input[i], gain(i), bus[i])).collect();
        let want_scaled: Vec<f32> = (0..BLOCK).map(|i| input[i] * gain(i)).collect();
        for isa in Isa::available() {
            let [mut mixed, mut left, mut right] = [(); 3].map(|()| bus.clone());
            let mut scaled = input.clone();
            for frames in dice.cuts() {
                let (input, remaining) =
                    (&input[frames.clone()], remaining.saturating_sub(frames.start as u32));
                mix(isa, input, ramp, remaining, &mut mixed[frames.clone()]);
                let out = [&mut left[frames.clone()], &mut right[frames.clone()]];
                mix_pair(isa, input, [Ramp::default(), ramp], remaining, out);
                scale(isa, &mut scaled[frames], ramp, remaining);
            }
            assert_matches_reference(isa, &mixed, &want_mixed, ramp);
            assert_matches_reference(isa, &right, &want_mixed, ramp);
            assert_matches_reference(isa, &left, &bus, ramp);
            assert_matches_reference(isa, &scaled, &want_scaled, ramp);
        }
    }
}

#[test]
fn interleaving_takes_a_sample_from_each_plane_in_turn() {
    let mut dice = Dice(6);
    let planes = [(); 8].map(|()| dice.floats(BLOCK));
    let planes = planes.each_ref().map(Vec::as_slice);
    for isa in Isa::available() {
        for channels in 1..=8 {
            for frames in [0, 1, 15, 16, 37, BLOCK] {
                let mut out = vec![f32::NAN; channels * frames];
                interleave(isa, &planes[..channels], &mut out);
                let want = (0..out.len()).map(|i| planes[i % channels][i / channels]);
                assert!(out.into_iter().eq(want), "{}: {channels} by {frames}", isa.name());
            }
        }
    }
}

//! Reads OpenAL Soft's `.mhr` files, of versions 0 to 3.
//!
//! They hold minimum-phase responses and delays on rings of equal elevation, from the bottom up.
//! Each ring runs clockwise from ahead. A file of one ear stands for a symmetrical head.

use std::f32::consts::{PI, TAU};

use aloud_dsp::{HrtfMeasurement, HrtfSet};

use super::{error::Cause, sofa::RATES};

/// A digit for the version follows.
pub const MAGIC: &[u8] = b"MinPHR0";

struct Input<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Input<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Cause> {
        let (length, whole) = (self.bytes.len() as u64, (self.at + count) as u64);
        let part = self.bytes[self.at..].get(..count).ok_or(Cause::Truncated { length, whole })?;
        self.at += count;
        Ok(part)
    }

    fn number(&mut self, size: usize) -> Result<usize, Cause> {
        Ok(self.take(size)?.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte)))
    }

    fn numbers(&mut self, size: usize) -> Result<Vec<usize>, Cause> {
        (0..self.number(1)?).map(|_| self.number(size)).collect()
    }
}

struct Header {
    rate: f32,
    sample_bytes: usize,
    ears: usize,
    taps: usize,
    /// For each distance that was measured, the distance and the size of each ring.
    fields: Vec<(usize, Vec<usize>)>,
    frames_per_delay_unit: f32,
}

fn damaged(what: &str) -> Cause {
    Cause::Damaged("the header", what.into())
}

impl Header {
    fn read(input: &mut Input) -> Result<Self, Cause> {
        let version = input.take(MAGIC.len() + 1)?[MAGIC.len()];
        if !(b'0'..=b'3').contains(&version) {
            return Err(Cause::MhrVersion(version.into()));
        }
        let rate = input.number(4)? as f32;
        let sample_bytes = match version {
            b'2' => 2 + input.number(1)?,
            b'3' => 3,
            _ => 2,
        };
        let ears = if version >= b'2' { 1 + input.number(1)? } else { 1 };
        let (taps, fields) = match version {
            // It lists where each ring starts.
            b'0' => {
                let (count, taps) = (input.number(2)?, input.number(2)?);
                let starts = [input.numbers(2)?, vec![count]].concat();
                let rings = starts.windows(2).map(|pair| pair[1].saturating_sub(pair[0]));
                (taps, vec![(0, rings.collect())])
            }
            b'1' => (input.number(1)?, vec![(0, input.numbers(1)?)]),
            _ => {
                let (taps, count) = (input.number(1)?, input.number(1)?);
                let fields = (0..count).map(|_| Ok((input.number(2)?, input.numbers(1)?)));
                (taps, fields.collect::<Result<_, Cause>>()?)
            }
        };
        if !RATES.contains(&rate) {
            return Err(Cause::Rate(rate));
        } else if sample_bytes > 3 || ears > 2 || !(1..=255).contains(&taps) {
            return Err(damaged("its type or count of samples is unknown"));
        } else if fields
            .iter()
            .any(|(_, rings)| rings.len() < 2 || rings.iter().any(|size| !(1..=255).contains(size)))
        {
            return Err(damaged("its rings of directions are impossible"));
        }
        let frames_per_delay_unit = if version == b'3' { 0.25 } else { 1.0 };
        Ok(Self { rate, sample_bytes, ears, taps, fields, frames_per_delay_unit })
    }
}

pub fn load(bytes: &[u8]) -> Result<HrtfSet, Cause> {
    let mut input = Input { bytes, at: 0 };
    let Header { rate, sample_bytes, ears, taps, fields, frames_per_delay_unit } =
        Header::read(&mut input)?;
    let count_in =
        |fields: &[(usize, Vec<usize>)]| fields.iter().flat_map(|it| &it.1).sum::<usize>();
    let size = taps * ears * sample_bytes;
    let body = input.take(count_in(&fields) * (size + ears))?;
    let (samples, delays) = body.split_at(count_in(&fields) * size);

    let farthest = (0..fields.len()).max_by_key(|&index| fields[index].0);
    let farthest = farthest.ok_or_else(|| damaged("it has no directions"))?;
    let (first, rings) = (count_in(&fields[..farthest]), &fields[farthest].1);
    let response = |index: usize, ear: usize| -> (Vec<f32>, f32) {
        let own = samples[index * size..][..size].chunks(sample_bytes).skip(ear).step_by(ears);
        let value =
            |bytes: &[u8]| bytes.iter().fold(0, |value, &it| value >> 8 | u32::from(it) << 24);
        let own = own.map(|bytes| value(bytes).cast_signed() as f32 / -(i32::MIN as f32));
        (own.collect(), f32::from(delays[index * ears + ear]) * frames_per_delay_unit)
    };
    let mut measured = Vec::new();
    for (ring, &count) in rings.iter().enumerate() {
        let start = first + measured.len();
        let (up, level) = libm::sincosf(PI * (ring as f32 / (rings.len() - 1) as f32 - 0.5));
        for step in 0..count {
            let (right, ahead) = libm::sincosf(TAU * step as f32 / count as f32);
            let right_ear = match ears {
                1 => response(start + (count - step) % count, 0),
                _ => response(start + step, 1),
            };
            measured.push((
                [right * level, up, -ahead * level],
                response(start + step, 0),
                right_ear,
            ));
        }
    }
    let measurements = measured.iter().map(|(direction, left, right)| HrtfMeasurement {
        direction: *direction,
        responses: [&left.0, &right.0],
        delays: [left.1, right.1],
    });
    HrtfSet::design(rate.into(), &measurements.collect::<Vec<_>>()).ok_or(Cause::Silent)
}

//! Finds a tone's period: the shortest delay at which it matches itself.

use super::{is_audible, running_energy};
use std::f64::consts::PI;

const LOWEST_HZ: f64 = 19.0;
/// Delays tried per frame. A high tone's period falls well between whole frames.
const FINE: usize = 8;
/// The correlation below which a sound counts as noise.
const TONAL: f64 = 0.8;
/// How near the best match a shorter period must be. Lower, and a strong overtone would win.
const AS_GOOD: f64 = 0.97;

pub(super) fn measure(samples: &[f32], rate: u32) -> Option<f32> {
    let matches = correlation(loudest(samples, rate as usize / 3)?);
    let peaks = peaks(&matches);
    let longest = f64::from(rate) / LOWEST_HZ;
    let candidates = || peaks.iter().take_while(|peak| peak.delay <= longest);
    let best = candidates().map(|peak| peak.height).fold(TONAL, f64::max);
    let mut period = candidates().find(|peak| peak.height >= TONAL.max(AS_GOOD * best))?.delay;

    // A delay of many periods measures one of them that many times better.
    let mut cycles = 2.0;
    while (cycles + 0.25) * period < (matches.len() / FINE) as f64 {
        let near = peaks.iter().filter(|peak| (peak.delay / period - cycles).abs() < 0.25);
        match near.max_by(|a, b| a.height.total_cmp(&b.height)) {
            Some(peak) if peak.height > 0.7 => period = peak.delay / cycles,
            // Rumble can resemble itself once by chance.
            _ if cycles == 2.0 => return None,
            _ => break,
        }
        cycles *= 2.0;
    }
    Some((f64::from(rate) / period) as f32)
}

/// The loudest `length` samples, without silence at either end.
fn loudest(samples: &[f32], length: usize) -> Option<&[f32]> {
    let length = length.min(samples.len());
    let energy = running_energy(samples.iter().map(|&sample| sample.into()));
    let from = |start: usize| energy[start + length] - energy[start];
    let start = (0..=samples.len() - length).max_by(|&a, &b| from(a).total_cmp(&from(b)))?;
    let part = &samples[start..][..length];
    Some(&part[part.iter().position(is_audible)?..=part.iter().rposition(is_audible)?])
}

/// How well the sound matches itself, from -1 to 1, at each fine delay up to half its length.
fn correlation(samples: &[f32]) -> Vec<f64> {
    let length = samples.len();
    let mean = samples.iter().map(|&sample| f64::from(sample)).sum::<f64>() / length as f64;
    let centred = samples.iter().map(|&sample| f64::from(sample) - mean);
    let energy = running_energy(centred.clone());

    let size = (2 * length).next_power_of_two();
    let mut spectrum: Vec<_> = centred.map(|sample| (sample, 0.0)).collect();
    spectrum.resize(size, (0.0, 0.0));
    fourier(&mut spectrum);
    // Padding the power spectrum interpolates its transform, the autocorrelation.
    let mut power: Vec<_> =
        spectrum[..size / 2].iter().map(|(re, im)| (re * re + im * im, 0.0)).collect();
    power.resize(size * FINE, (0.0, 0.0));
    fourier(&mut power);

    let overlap = |delay: usize| (energy[length - delay] * (energy[length] - energy[delay])).sqrt();
    (0..length / 2 * FINE)
        .map(|fine| {
            let (delay, part) = (fine / FINE, (fine % FINE) as f64 / FINE as f64);
            let scale = overlap(delay) * (1.0 - part) + overlap(delay + 1) * part;
            2.0 * power[fine].0 / size as f64 / scale.max(1e-4 * energy[length])
        })
        .collect()
}

struct Peak {
    delay: f64,
    height: f64,
}

/// The top of each positive stretch after the first, which only says that a sound is itself.
fn peaks(matches: &[f64]) -> Vec<Peak> {
    let mut peaks = Vec::new();
    let mut end = 0;
    for run in matches.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
        let start = end;
        end += run.len();
        let top = (start..end).max_by(|&a, &b| matches[a].total_cmp(&matches[b])).unwrap_or(start);
        if start > 0 && run[0] > 0.0 && top + 1 < matches.len() {
            let (before, height, after) = (matches[top - 1], matches[top], matches[top + 1]);
            let offset = 0.5 * (before - after) / (before - 2.0 * height + after);
            peaks.push(Peak {
                delay: (top as f64 + offset) / FINE as f64,
                height: height - 0.25 * (before - after) * offset,
            });
        }
    }
    peaks
}

/// A radix-2 Fourier transform, in place.
fn fourier(values: &mut [(f64, f64)]) {
    let bits = values.len().ilog2();
    for index in 0..values.len() {
        let mirror = index.reverse_bits() >> (usize::BITS - bits);
        if index < mirror {
            values.swap(index, mirror);
        }
    }
    for half in (0..bits).map(|stage| 1 << stage) {
        let turns: Vec<_> = (0..half).map(|k| (-PI * k as f64 / half as f64).sin_cos()).collect();
        for group in values.chunks_exact_mut(2 * half) {
            let (low, high) = group.split_at_mut(half);
            for ((a, b), (sin, cos)) in low.iter_mut().zip(high).zip(&turns) {
                let (re, im) = (b.0 * cos - b.1 * sin, b.0 * sin + b.1 * cos);
                (*a, *b) = ((a.0 + re, a.1 + im), (a.0 - re, a.1 - im));
            }
        }
    }
}

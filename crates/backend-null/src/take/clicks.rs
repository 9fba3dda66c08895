//! Finds clicks: predicts each sample from those before it, and looks at how a surprise unfolds.
//!
//! The corner of a fade surprises the predictor too, and by as much as a sample dropped from a
//! bass tone. So the shape of the error decides, rather than its size.

use super::{SILENCE, rms};

/// The fewest samples that a predictor learns from.
pub(super) const CONTEXT: usize = 64;
/// The most samples that it learns from.
const MEMORY: usize = 1024;
/// Two for each tone that can be followed at once.
const ORDER: usize = 24;
/// How long a step is watched, to see that it settles.
const HORIZON: usize = 16;
/// How many samples a resampler may smear a step over.
const SMEAR: usize = 4;
/// How many times the usual error makes a surprise.
const SURPRISE: f64 = 7.0;

pub(super) fn find(samples: &[f32]) -> Vec<usize> {
    let mut clicks: Vec<_> = (0..samples.len()).filter(|&at| !samples[at].is_finite()).collect();
    let sound: Vec<f64> = samples
        .iter()
        .map(|&sample| if sample.is_finite() { sample.into() } else { 0.0 })
        .collect();
    let last = sound.len().saturating_sub(CONTEXT + SMEAR);
    let (mut start, mut next) = (0, CONTEXT);
    while next < last {
        let past = &sound[start.max(next.saturating_sub(MEMORY))..next];
        let predictor = Predictor::learn(past);
        let floor = (1e-6 * peak(past)).max(1e-9);
        let usual = f64::from(rms(&predictor.errors(past))).max(floor);
        let span = next..last.min(next + past.len() / 2);
        next = span.end;
        // A sound that glides drifts away from its predictor, which is no surprise.
        let mut recent = usual;
        for at in span {
            let error = (sound[at] - predictor.next(&sound[..at])).abs();
            if error > SURPRISE * usual.max(recent) {
                if is_click(&sound, at, &predictor) {
                    clicks.push(at);
                }
                start = at + SMEAR;
                next = start + CONTEXT;
                break;
            }
            recent += (error - recent) / 16.0;
        }
    }
    clicks
}

fn is_click(sound: &[f64], at: usize, predictor: &Predictor) -> bool {
    let level = peak(&sound[at.saturating_sub(MEMORY)..sound.len().min(at + MEMORY)]);
    let heard = &sound[at..at + CONTEXT];
    let expected = predictor.continue_from(&sound[at - ORDER..at], CONTEXT + 1);
    // Both start a sample early, where there is no error yet.
    let (expected, mut error) = (&expected[ORDER - 1..], vec![0.0]);
    error.extend(difference(heard, &expected[1..]));
    if peak(&error) < (2e-5 * level).max(SILENCE.into()) {
        return false;
    }

    // The same sound, one sample early or late.
    let slipped = |from: usize| peak(&difference(heard, &expected[from..])) < 0.1 * peak(&error);
    if slipped(0) || slipped(2) {
        return true;
    }

    // Noise that sets in is a surprise on every sample. Look twice: the end of a gap is one too.
    let later =
        sound[at + SMEAR..].chunks(2 * CONTEXT).take(2).filter(|part| part.len() >= CONTEXT);
    let (noise, follower) = later
        .map(|part| {
            let follower = Predictor::learn(part);
            (f64::from(rms(&follower.errors(part))), follower)
        })
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("the search stops short of the end");
    let slopes = difference(&error[1..=HORIZON], &error);
    let jump = peak(&slopes[..SMEAR]);
    if jump < 1.5 * SURPRISE * noise {
        return false;
    }

    // A step or a spike: the error moves all at once, and then settles.
    if jump > 5e-4 * level && jump > 4.0 * peak(&slopes[SMEAR..]) {
        return true;
    }

    // A cut in a high tone never settles. But traced back, the new sound does not meet the old.
    let backwards: Vec<f64> = sound[at..at + ORDER].iter().rev().copied().collect();
    let gap = follower.next(&backwards) - sound[at - 1];
    gap * error[1] > 0.0 && gap.abs().min(error[1].abs()) > 0.03 * level
}

/// Weights for the last `ORDER` samples, newest first. They work backwards in time too.
struct Predictor([f64; ORDER]);

impl Predictor {
    /// Burg's method, which is stable and needs few samples.
    fn learn(sound: &[f64]) -> Self {
        let mut weights = [0.0; ORDER];
        let (mut forward, mut backward) = (sound.to_vec(), sound.to_vec());
        for order in 0..ORDER {
            let (mut cross, mut energy) = (0.0, f64::MIN_POSITIVE);
            for (f, b) in forward[order + 1..].iter().zip(&backward) {
                cross += 2.0 * f * b;
                energy += f * f + b * b;
            }
            let reflection = cross / energy;
            for (f, b) in forward[order + 1..].iter_mut().zip(&mut backward) {
                (*f, *b) = (*f - reflection * *b, *b - reflection * *f);
            }
            let shorter = weights;
            for (weight, mirror) in weights.iter_mut().zip(shorter[..order].iter().rev()) {
                *weight -= reflection * mirror;
            }
            weights[order] = reflection;
        }
        Self(weights)
    }

    fn next(&self, past: &[f64]) -> f64 {
        self.0.iter().zip(past.iter().rev()).map(|(weight, sample)| weight * sample).sum()
    }

    fn errors(&self, sound: &[f64]) -> Vec<f64> {
        (ORDER..sound.len()).map(|at| sound[at] - self.next(&sound[..at])).collect()
    }

    /// `past`, followed by `count` predicted samples.
    fn continue_from(&self, past: &[f64], count: usize) -> Vec<f64> {
        let mut sound = past.to_vec();
        for _ in 0..count {
            sound.push(self.next(&sound));
        }
        sound
    }
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn peak(sound: &[f64]) -> f64 {
    sound.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

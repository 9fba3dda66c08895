//! A delay line that is read and written one sample at a time.

use super::tame;

#[derive(Debug)]
pub(super) struct Delay {
    samples: Box<[f32]>,
    next: usize,
}

impl Delay {
    /// A line for delays of up to `longest` frames, whole or not.
    pub fn new(longest: usize) -> Self {
        Self { samples: vec![0.0; (longest + 4).next_power_of_two()].into(), next: 0 }
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }

    #[inline]
    pub fn push(&mut self, sample: f32) {
        self.samples[self.next] = tame(sample);
        self.next = (self.next + 1) & (self.samples.len() - 1);
    }

    /// The sample `delay` frames (at least 1) before the next one to be pushed.
    #[inline]
    pub fn get(&self, delay: usize) -> f32 {
        self.samples[self.next.wrapping_sub(delay) & (self.samples.len() - 1)]
    }

    /// The same between samples, for a `delay` of at least 2.
    #[inline]
    pub fn interpolate(&self, delay: f32) -> f32 {
        let whole = delay as i32;
        let at = whole as usize;
        let points = [self.get(at - 1), self.get(at), self.get(at + 1), self.get(at + 2)];
        cubic(points, delay - whole as f32)
    }
}

/// Four-point Lagrange interpolation, `share` of the way from the second point to the third.
/// Its gain never exceeds 1, so it is safe in a feedback loop.
#[inline(always)]
pub(super) fn cubic<T>([a, b, c, d]: [T; 4], share: T) -> T
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T>,
    T: std::ops::Mul<Output = T> + std::ops::Mul<f32, Output = T>,
{
    let square = (a + c) * 0.5 - b;
    let cube = (d - a) * (1.0 / 6.0) + (b - c) * 0.5;
    let slope = c - b - square - cube;
    b + share * (slope + share * (square + share * cube))
}

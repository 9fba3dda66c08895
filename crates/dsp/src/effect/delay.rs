//! A delay line that is read and written one frame at a time.

use super::memory::{OutOfMemory, try_filled};

#[derive(Debug)]
pub(super) struct Delay<T> {
    frames: Box<[T]>,
    next: usize,
}

impl<T: Copy + Default> Delay<T> {
    /// A line for delays of up to `longest` frames, whole or not.
    pub fn new(longest: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { frames: try_filled((longest + 4).next_power_of_two(), T::default())?, next: 0 })
    }

    pub fn clear(&mut self) {
        self.frames.fill(T::default());
    }

    #[inline(always)]
    pub fn cursor(&mut self) -> Cursor<'_, T> {
        let mask = self.frames.len() - 1;
        Cursor { frames: &mut self.frames[..=mask], next: self.next, home: &mut self.next }
    }

    #[inline(always)]
    pub fn push(&mut self, frame: T) {
        self.frames[self.next] = frame;
        self.next = (self.next + 1) & (self.frames.len() - 1);
    }

    /// The frame `delay` frames (at least 1) before the next one to be pushed.
    #[inline(always)]
    pub fn get(&self, delay: usize) -> T {
        self.frames[self.next.wrapping_sub(delay) & (self.frames.len() - 1)]
    }
}

/// A [`Delay`] for use in a loop, which keeps its place in a register.
pub(super) struct Cursor<'a, T> {
    frames: &'a mut [T],
    next: usize,
    home: &'a mut usize,
}

impl<T: Copy> Cursor<'_, T> {
    #[inline(always)]
    pub fn push(&mut self, frame: T) {
        self.frames[self.next & (self.frames.len() - 1)] = frame;
        self.next += 1;
    }

    #[inline(always)]
    pub fn get(&self, delay: usize) -> T {
        self.frames[self.next.wrapping_sub(delay) & (self.frames.len() - 1)]
    }
}

impl<T> Drop for Cursor<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.home = self.next & (self.frames.len() - 1);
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

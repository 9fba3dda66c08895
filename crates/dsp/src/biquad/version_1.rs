//! The steady filter as it rounds in recordings of version 1: sixteen steps at once, with each
//! output a weighted sum of the sixteen inputs and the state before them.

use std::marker::PhantomData;
use std::ops::{Add, Mul};

use fearless_simd::{f32x4, f32x8, f32x16, mask32x16, prelude::*};

use super::{Step, TINY};
use crate::mul_add::MulAdd;

/// Frames in a chunk.
pub(super) const CHUNK: usize = 16;

const HALF: usize = CHUNK / 2;

type Matrix<T> = [[T; 2]; 2];

pub(super) struct ChunkedFilter<S: Simd, M> {
    simd: S,
    rounding: PhantomData<M>,
    /// For the first half of the inputs. The second half acts alike on the second half of the outputs.
    input_to_output: [f32x16<S>; HALF],
    state_to_output: [f32x16<S>; 2],
    input_to_state: [f32x16<S>; 2],
    /// The effect of each state on itself, then on the other.
    state_to_state: [f32x4<S>; 2],
}

impl<S: Simd, M: MulAdd> ChunkedFilter<S, M> {
    /// Cheap enough to do for each block, which keeps the tables out of every voice.
    #[inline(always)]
    pub fn new(simd: S, Step([first, second, output]): &Step) -> Self {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        // Lane n of `powers` becomes the effect of n frames on the state, one bit of n at a time.
        let mut powers = [[one, zero], [zero, one]];
        let mut stride = [[first[0], first[1]], [second[0], second[1]]];
        for lanes in [0xAAAA, 0xCCCC, 0xF0F0, 0xFF00] {
            let (lanes, further) = (mask32x16::from_bitmask(simd, lanes), product(powers, stride));
            for (power, &further) in
                powers.as_flattened_mut().iter_mut().zip(further.as_flattened())
            {
                *power = lanes.select(further, *power);
            }
            stride = product(stride, stride);
        }
        let [[a, b], [c, d]] = powers;
        let pushed = [a * first[2] + b * second[2], c * first[2] + d * second[2]];
        let ringing = pushed[0] * output[0] + pushed[1] * output[1];
        let mut input_to_output = [ringing.shift_elements_right::<1>(output[2]); HALF];
        for frame in 1..HALF {
            input_to_output[frame] = input_to_output[frame - 1].shift_elements_right::<1>(0.0);
        }
        Self {
            simd,
            rounding: PhantomData,
            input_to_output,
            state_to_output: [a * output[0] + c * output[1], b * output[0] + d * output[1]],
            input_to_state: [pushed[0].reverse(), pushed[1].reverse()],
            state_to_state: [
                Self::pair(simd, [stride[0][0], stride[1][1]]),
                Self::pair(simd, [stride[0][1], stride[1][0]]),
            ],
        }
    }

    /// Filters whole chunks in place, and returns the state after them.
    #[inline(always)]
    pub fn run(&self, state: [f32; 2], chunks: &mut [[f32; CHUNK]]) -> [f32; 2] {
        let mut state = Self::pair(self.simd, state);
        for samples in chunks {
            let output = self.output(state, samples);
            state = self.next_state(state, samples);
            output.store_array(samples);
        }
        [state[0], state[1]]
    }

    #[inline(always)]
    fn output(&self, state: f32x4<S>, samples: &[f32; CHUNK]) -> f32x16<S> {
        let simd = self.simd;
        let mut whole = self.input_to_output[0] * samples[0];
        let mut late = simd.split_f32x16(self.input_to_output[0]).0 * samples[HALF];
        for frame in 1..HALF {
            let weights = self.input_to_output[frame];
            whole = M::mul_add(weights, f32x16::splat(simd, samples[frame]), whole);
            late = M::mul_add(
                simd.split_f32x16(weights).0,
                f32x8::splat(simd, samples[HALF + frame]),
                late,
            );
        }
        // Starting from +0 keeps later inputs, weighted by zero, from deciding the sign of a zero.
        let mut rest = simd.combine_f32x8(f32x8::splat(simd, 0.0), late + 0.0);
        for index in 0..2 {
            rest = M::mul_add(self.state_to_output[index], f32x16::splat(simd, state[index]), rest);
        }
        whole + rest
    }

    #[inline(always)]
    fn next_state(&self, state: f32x4<S>, samples: &[f32; CHUNK]) -> f32x4<S> {
        let simd = self.simd;

        let input = f32x16::load_array_ref(simd, samples);
        let (a, b) = simd.split_f32x16(input * self.input_to_state[0]);
        let (c, d) = simd.split_f32x16(input * self.input_to_state[1]);
        let ((a, b), (c, d)) = (simd.split_f32x8(a + b), simd.split_f32x8(c + d));
        let (low, high) = (a + b).interleave(c + d);
        let pairs = low + high;
        let next = M::mul_add(self.state_to_state[0], state, pairs + pairs.slide::<2>(pairs));
        let next = M::mul_add(self.state_to_state[1], state.slide::<1>(state), next);
        if next.abs().simd_lt(TINY).all_true() {
            // A branch, unlike a select, stays off the recursion's critical path.
            std::hint::cold_path();
            return f32x4::splat(simd, 0.0);
        }
        next
    }

    #[inline(always)]
    fn pair(simd: S, [first, second]: [f32; 2]) -> f32x4<S> {
        f32x4::load_array(simd, [first, second, first, second])
    }
}

#[inline(always)]
fn product<T>([[a, b], [c, d]]: Matrix<T>, [[e, f], [g, h]]: Matrix<f32>) -> Matrix<T>
where
    T: Copy + Add<Output = T> + Mul<f32, Output = T>,
{
    [[a * e + b * g, a * f + b * h], [c * e + d * g, c * f + d * h]]
}

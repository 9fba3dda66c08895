//! Eight steps of a filter at once.
//!
//! A filter that goes sample by sample waits for its own last output. Here each output is a
//! weighted sum of the eight inputs and the state before them, so only the state has to wait.

use fearless_simd::{f32x8, prelude::*};

use super::{Step, flush};

/// Frames in a leap.
pub(super) const LEAP: usize = 8;

pub(super) struct Leap<S: Simd> {
    simd: S,
    input_to_output: [f32x8<S>; LEAP],
    state_to_output: [f32x8<S>; 2],
    input_to_state: [f32x8<S>; 2],
    state_to_state: [[f32; 2]; 2],
}

impl<S: Simd> Leap<S> {
    /// Cheap enough to do for each block, which keeps the tables out of every voice.
    #[inline(always)]
    pub fn new(simd: S, step: &Step) -> Self {
        // Follow three causes side by side: a unit in each state, and a unit input.
        let mut states = [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];
        let mut outputs = [[0.0; LEAP]; 3];
        let mut input_to_state = [[0.0; LEAP]; 2];
        for frame in 0..LEAP {
            for cause in 0..3 {
                let input = if cause == 2 && frame == 0 { 1.0 } else { 0.0 };
                outputs[cause][frame] = step.apply(&mut states[cause], input);
            }
            input_to_state[0][LEAP - 1 - frame] = states[2][0];
            input_to_state[1][LEAP - 1 - frame] = states[2][1];
        }
        let zero = f32x8::splat(simd, 0.0);
        let mut input_to_output = [f32x8::load_array(simd, outputs[2]); LEAP];
        for frame in 1..LEAP {
            input_to_output[frame] = zero.slide::<{ LEAP - 1 }>(input_to_output[frame - 1]);
        }
        Self {
            simd,
            input_to_output,
            state_to_output: [
                f32x8::load_array(simd, outputs[0]),
                f32x8::load_array(simd, outputs[1]),
            ],
            input_to_state: [
                f32x8::load_array(simd, input_to_state[0]),
                f32x8::load_array(simd, input_to_state[1]),
            ],
            state_to_state: [states[0], states[1]],
        }
    }

    #[inline(always)]
    pub fn apply(&self, state: &mut [f32; 2], samples: &mut [f32; LEAP]) {
        let [first, second] = *state;
        // Starting from +0 keeps later inputs, weighted by zero, from flipping a zero's sign.
        let mut output = f32x8::splat(self.simd, 0.0);
        for (weights, &sample) in self.input_to_output.iter().zip(&*samples) {
            output += *weights * sample;
        }
        output += self.state_to_output[0] * first + self.state_to_output[1] * second;

        let input = f32x8::load_array_ref(self.simd, samples);
        let (a, b) = self.simd.split_f32x8(input * self.input_to_state[0]);
        let (c, d) = self.simd.split_f32x8(input * self.input_to_state[1]);
        let (low, high) = (a + b).interleave(c + d);
        let pairs = low + high;
        let push = (pairs + pairs.slide::<2>(pairs)).to_array();
        let carry = &self.state_to_state;
        for index in 0..2 {
            state[index] = carry[0][index] * first + carry[1][index] * second + push[index];
        }
        flush(state);
        output.store_array(samples);
    }
}

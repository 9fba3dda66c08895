//! Thirty-two steps of a filter at once, as eight segments of four frames, one in each lane.
//!
//! A filter that goes sample by sample waits for its own last output. Here each lane first works
//! out what its segment adds to the state. A prefix sum across the lanes then gives the state at
//! which each segment starts. No output depends on a later input.

use std::marker::PhantomData;

use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::{Shape, Step, TINY};
use crate::mul_add::MulAdd;
use crate::transpose::{load_segments, store_segments};

pub(super) const SEGMENT: usize = 4;
const LANES: usize = 8;

/// Frames in a chunk.
pub(super) const CHUNK: usize = SEGMENT * LANES;

/// The chunks that one loop takes before the next has its turn.
const RUN: usize = crate::BLOCK / CHUNK;

/// The two states of a chunk that starts from rest: at its start, and at the end of each segment.
type Ends = [[f32; 1 + LANES]; 2];

/// The two states, in each lane.
type States<S> = [f32x8<S>; 2];

/// For each state after some frames, the weights of the two before them.
type Transition<S> = [States<S>; 2];

/// The tables of a filter whose shape stands still.
pub(super) struct SegmentedFilter<S: Simd, M> {
    simd: S,
    rounding: PhantomData<M>,
    impulse_response: [f32x8<S>; SEGMENT],
    state_to_output: [States<S>; SEGMENT],
    input_to_state: [States<S>; SEGMENT],
    /// Over one, two, four and eight segments.
    strides: [Transition<S>; 4],
    /// From the start of the chunk to that of each lane's segment.
    since_start: Transition<S>,
}

impl<S: Simd, M: MulAdd> SegmentedFilter<S, M> {
    /// Cheap enough to do for each block, which keeps the tables out of every voice.
    #[inline(always)]
    pub fn new(simd: S, Step([first, second, output]): &Step) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        let mut filter = Self {
            simd,
            rounding: PhantomData,
            impulse_response: [zero; _],
            state_to_output: [[zero; 2]; _],
            input_to_state: [[zero; 2]; _],
            strides: [[[zero; 2]; 2]; _],
            since_start: [splat(simd, [1.0, 0.0]), splat(simd, [0.0, 1.0])],
        };
        let step = [splat(simd, [first[0], first[1]]), splat(simd, [second[0], second[1]])];
        let (mut pushed, read) =
            (splat(simd, [first[2], second[2]]), splat(simd, [output[0], output[1]]));
        let (mut heard, mut response) = (read, f32x8::splat(simd, output[2]));
        for frame in 0..SEGMENT {
            (filter.impulse_response[frame], filter.state_to_output[frame]) = (response, heard);
            filter.input_to_state[SEGMENT - 1 - frame] = pushed;
            response = dot::<S, M>(read, pushed);
            pushed = [dot::<S, M>(step[0], pushed), dot::<S, M>(step[1], pushed)];
            heard = after::<S, M>([heard; 2], step)[0];
        }
        let pair = after::<S, M>(step, step);
        let mut stride = after::<S, M>(pair, pair);
        // Lane n goes n segments, one bit of n at a time.
        for (index, lanes) in [0xAA, 0xCC, 0xF0].into_iter().enumerate() {
            let further = after::<S, M>(filter.since_start, stride);
            for (entry, &further) in
                filter.since_start.as_flattened_mut().iter_mut().zip(further.as_flattened())
            {
                *entry = mask32x8::from_bitmask(simd, lanes).select(further, *entry);
            }
            (filter.strides[index], stride) = (stride, after::<S, M>(stride, stride));
        }
        filter.strides[3] = stride;
        filter
    }

    /// Filters whole chunks in place, and returns the state after them.
    #[inline(always)]
    pub fn run(&self, state: [f32; 2], chunks: &mut [[f32; CHUNK]]) -> [f32; 2] {
        let (mut state, mut ends) = (splat(self.simd, state), [[[0.0; 1 + LANES]; 2]; RUN]);
        for chunks in chunks.chunks_mut(RUN) {
            // In one loop, the chain from input to output would be too long to overlap the next.
            for (samples, ends) in chunks.iter_mut().zip(&mut ends) {
                self.run_from_rest(samples, ends);
            }
            for ends in &mut ends[..chunks.len()] {
                self.join_segments(ends);
            }
            for (samples, ends) in chunks.iter_mut().zip(&ends) {
                state = self.add_state(state, samples, ends);
            }
        }
        let mut last = [[0.0; LANES]; 2];
        state[0].store_array(&mut last[0]);
        state[1].store_array(&mut last[1]);
        [last[0][0], last[1][0]]
    }

    /// Replaces `samples` by what each segment alone gives, a vector for each frame.
    #[inline(always)]
    fn run_from_rest(&self, samples: &mut [f32; CHUNK], stored: &mut Ends) {
        let (inputs, [first, second]) = (load_segments(self.simd, samples), self.input_to_state[0]);
        let mut ends = [first * inputs[0], second * inputs[0]];
        for ([first, second], input) in self.input_to_state.into_iter().zip(inputs).skip(1) {
            ends = [M::mul_add(first, input, ends[0]), M::mul_add(second, input, ends[1])];
        }
        ends[0].store_slice(&mut stored[0][1..]);
        ends[1].store_slice(&mut stored[1][1..]);
        for (frame, stored) in samples.as_chunks_mut().0.iter_mut().enumerate() {
            // Starting from +0 gives silence the sign that it has where filtering is skipped.
            let mut output = f32x8::splat(self.simd, 0.0);
            for (earlier, &input) in inputs[..=frame].iter().enumerate() {
                output = M::mul_add(self.impulse_response[frame - earlier], input, output);
            }
            output.store_array(stored);
        }
    }

    /// Has each segment's end take in those before it.
    #[inline(always)]
    fn join_segments(&self, stored: &mut Ends) {
        let mut ends = load_ends(self.simd, stored, 1);
        ends = advance::<S, M>(self.strides[0], load_ends(self.simd, stored, 0), ends);
        ends = advance::<S, M>(self.strides[1], shift::<S, 2>(ends, [0.0; 2]), ends);
        ends = advance::<S, M>(self.strides[2], shift::<S, 4>(ends, [0.0; 2]), ends);
        ends[0].store_slice(&mut stored[0][1..]);
        ends[1].store_slice(&mut stored[1][1..]);
    }

    /// Finishes such a chunk, which starts from `state`, and returns the state after it.
    #[inline(always)]
    fn add_state(&self, state: States<S>, samples: &mut [f32; CHUNK], ends: &Ends) -> States<S> {
        let (simd, [first, second]) = (self.simd, ends);
        let starts = advance::<S, M>(self.since_start, state, load_ends(simd, ends, 0));
        let mut outputs = [state[0]; SEGMENT];
        for (frame, output) in outputs.iter_mut().enumerate() {
            let own = f32x8::load_array_ref(simd, &samples.as_chunks().0[frame]);
            *output = add_dot::<S, M>(self.state_to_output[frame], starts, own);
        }
        store_segments(outputs, samples);
        let next =
            advance::<S, M>(self.strides[3], state, splat(simd, [first[LANES], second[LANES]]));
        if next[0].abs().max(next[1].abs()).simd_lt(TINY).any_true() {
            // A branch, unlike a select, stays off the recursion's critical path.
            std::hint::cold_path();
            return splat(simd, [0.0; 2]);
        }
        next
    }
}

/// Filters one chunk of a ramp in place, with `shapes` for the frames of each segment, and returns
/// the state after it.
#[inline(always)]
pub(super) fn run_ramp<S: Simd, M: MulAdd>(
    simd: S,
    shapes: [Shape<f32x8<S>>; SEGMENT],
    state: [f32; 2],
    samples: &mut [f32; CHUNK],
) -> [f32; 2] {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let mut frames = load_segments(simd, samples);
    let mut steps = [([[zero; 2]; 2], [zero; 2], [zero; 2]); SEGMENT];
    for ((step, shape), frame) in steps.iter_mut().zip(shapes).zip(&mut frames) {
        let Step([[a, b, to_first], [c, d, to_second], [e, f, through]]) = shape.step_with(one);
        *step = ([[a, b], [c, d]], [to_first * *frame, to_second * *frame], [e, f]);
        *frame *= through;
    }
    let (mut span, mut ends, _) = steps[0];
    for &(step, pushed, _) in &steps[1..] {
        (span, ends) = (after::<S, M>(step, span), advance::<S, M>(step, ends, pushed));
    }
    (span, ends) = join_spans::<S, M, 1>(span, ends);
    (span, ends) = join_spans::<S, M, 2>(span, ends);
    (span, ends) = join_spans::<S, M, 4>(span, ends);
    ends = advance::<S, M>(span, splat(simd, state), ends);
    let mut states = shift::<S, 1>(ends, state);
    for (frame, (step, pushed, read)) in frames.iter_mut().zip(steps) {
        *frame = add_dot::<S, M>(read, states, *frame);
        states = advance::<S, M>(step, states, pushed);
    }
    store_segments(frames, samples);
    let last = [ends[0].reverse()[0], ends[1].reverse()[0]];
    if last[0].abs().max(last[1].abs()) < TINY { [0.0; 2] } else { last }
}

/// Where each lane's segment starts in a chunk.
#[inline(always)]
pub(super) fn first_frames<S: Simd>(simd: S) -> f32x8<S> {
    f32x8::load_array(simd, const { [0.0, 4.0, 8.0, 12.0, 16.0, 20.0, 24.0, 28.0] })
}

/// Extends each lane's span of `BY` segments back over the `BY` before it.
#[inline(always)]
fn join_spans<S: Simd, M: MulAdd, const BY: usize>(
    span: Transition<S>,
    ends: States<S>,
) -> (Transition<S>, States<S>) {
    let earlier = [shift::<S, BY>(span[0], [1.0, 0.0]), shift::<S, BY>(span[1], [0.0, 1.0])];
    (after::<S, M>(span, earlier), advance::<S, M>(span, shift::<S, BY>(ends, [0.0; 2]), ends))
}

#[inline(always)]
fn load_ends<S: Simd>(simd: S, [first, second]: &Ends, at: usize) -> States<S> {
    [
        f32x8::from_slice(simd, &first[at..][..LANES]),
        f32x8::from_slice(simd, &second[at..][..LANES]),
    ]
}

#[inline(always)]
fn splat<S: Simd>(simd: S, [first, second]: [f32; 2]) -> States<S> {
    [f32x8::splat(simd, first), f32x8::splat(simd, second)]
}

/// Moves both up by some lanes.
#[inline(always)]
fn shift<S: Simd, const BY: usize>([first, second]: States<S>, padding: [f32; 2]) -> States<S> {
    [first.shift_elements_right::<BY>(padding[0]), second.shift_elements_right::<BY>(padding[1])]
}

#[inline(always)]
fn dot<S: Simd, M: MulAdd>(a: States<S>, b: States<S>) -> f32x8<S> {
    M::mul_add(a[1], b[1], a[0] * b[0])
}

#[inline(always)]
fn add_dot<S: Simd, M: MulAdd>(a: States<S>, b: States<S>, sum: f32x8<S>) -> f32x8<S> {
    M::mul_add(a[1], b[1], M::mul_add(a[0], b[0], sum))
}

/// What `states` become through `transition`, plus what was `pushed` meanwhile.
#[inline(always)]
fn advance<S: Simd, M: MulAdd>(
    transition: Transition<S>,
    states: States<S>,
    pushed: States<S>,
) -> States<S> {
    [
        add_dot::<S, M>(transition[0], states, pushed[0]),
        add_dot::<S, M>(transition[1], states, pushed[1]),
    ]
}

/// One transition after another.
#[inline(always)]
fn after<S: Simd, M: MulAdd>(
    later: Transition<S>,
    [[a, b], [c, d]]: Transition<S>,
) -> Transition<S> {
    let [first, second] = later;
    [
        [dot::<S, M>(first, [a, c]), dot::<S, M>(first, [b, d])],
        [dot::<S, M>(second, [a, c]), dot::<S, M>(second, [b, d])],
    ]
}

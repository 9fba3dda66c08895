//! Moves frames from one set of speakers to another.

use std::f32::consts::FRAC_1_SQRT_2;

use aloud_core::{Channel, Channel::*, Layout};

pub(crate) struct Remix {
    inputs: usize,
    /// For each output, the inputs that it takes and their gains.
    outputs: Vec<Vec<(usize, f32)>>,
}

impl Remix {
    pub(crate) fn new(from: &[Channel], to: Layout) -> Self {
        let inputs = |output| {
            let gains = from.iter().map(|&input| match (from, to) {
                ([_], Layout::Mono) => 1.0,
                ([_, _], Layout::Mono) => 0.5,
                ([_], _) => f32::from(matches!(output, Left | Right)),
                _ => gain(input, output, to),
            });
            gains.enumerate().filter(|&(_, gain)| gain != 0.0).collect()
        };
        Self { inputs: from.len(), outputs: to.channels().iter().copied().map(inputs).collect() }
    }

    pub(crate) fn append(&self, samples: &[f32], out: &mut Vec<f32>) {
        for frame in samples.chunks_exact(self.inputs) {
            let mix = |inputs: &Vec<(usize, f32)>| {
                inputs.iter().fold(0.0, |sum, &(input, gain)| sum + frame[input] * gain)
            };
            out.extend(self.outputs.iter().map(mix));
        }
    }
}

/// A channel that `layout` lacks folds into its neighbours at the same power. The LFE is dropped.
fn gain(input: Channel, output: Channel, layout: Layout) -> f32 {
    let has = |channel| layout.index_of(channel).is_some();
    let via = |channel| gain(channel, output, layout);
    match input {
        _ if has(input) => f32::from(input == output),
        Left | Right => 0.5,
        Centre => FRAC_1_SQRT_2 * (via(Left) + via(Right)),
        RearCentre => FRAC_1_SQRT_2 * (via(RearLeft) + via(RearRight)),
        SideLeft => via(RearLeft),
        SideRight => via(RearRight),
        RearLeft if has(SideLeft) => via(SideLeft),
        RearRight if has(SideRight) => via(SideRight),
        RearLeft => FRAC_1_SQRT_2 * via(Left),
        RearRight => FRAC_1_SQRT_2 * via(Right),
        Acn0 => via(Centre),
        _ => 0.0,
    }
}

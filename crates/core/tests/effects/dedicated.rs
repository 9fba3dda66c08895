//! The dedicated effects.

use aloud_core::effect::*;
use aloud_dsp::{BLOCK, Isa};

use crate::listen::*;

#[test]
fn in_a_field_they_come_from_ahead_at_their_gain() {
    for effect in [Effect::from(Dialogue { gain: 2.0 }), LowFrequency { gain: 2.0 }.into()] {
        assert_eq!(field(effect, ASKEW, &[0.25]), [[0.5], [0.0], [0.0], [0.5]]);
    }
}

#[test]
fn on_speakers_they_find_their_own_or_do_without() {
    let (dialogue, rumble) = (Effect::from(Dialogue::default()), LowFrequency::default().into());
    for (effect, count, want) in
        [(dialogue, 6, &[2][..]), (rumble, 6, &[3]), (dialogue, 2, &[0, 1]), (rumble, 2, &[])]
    {
        let mut input = vec![vec![0.0]; count];
        input[count - 1][0] = 1.0;
        let mut runner = runner(effect, RATE, speakers(count));
        let output = run(&mut runner, Isa::best(), BLOCK, speakers(count), &input);
        assert_eq!(Vec::from_iter((0..count).filter(|&it| output[it][0] > 0.4)), want);
    }
}

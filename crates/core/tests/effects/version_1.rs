//! The effects as recordings of version 1 need them.

use aloud_core::effect::*;
use aloud_dsp::Isa;

use crate::listen::*;

/// Each `AL_EFFECT_TYPE`, with the hash of what aloud 0.1.0 gives for the calls below.
const RELEASED: [(i32, u64); 9] = [
    (1, 0x5c2b_70c3_aa37_74f4),
    (2, 0x980_38e0_08c6_5acc),
    (3, 0xadf5_a92e_6535_1f5a),
    (4, 0xe6f9_c157_9475_287a),
    (5, 0xb984_e522_1497_eb3a),
    (9, 0x859d_6eb3_3bf2_e234),
    (11, 0xdb09_dac7_c3af_1a72),
    (12, 0x4682_a5e5_619b_2da1),
    (0x8000, 0xe226_259c_37c5_3c08),
];

#[test]
fn each_effect_keeps_the_bits_that_it_was_released_with() {
    let hashes = RELEASED.map(|(al_type, _)| {
        let (mut effect, mut random) = (Effect::of_type(al_type).unwrap(), Random(7));
        let mut runner = EffectRunner::new(&effect, 11_025, Signal::Version1).unwrap();
        let mut hash = 0_u64;
        for step in 0..48 {
            let (sound, silence) = [(900, 0), (70, 3), (1500, 400), (200, 30_000)][step % 4];
            let sides = [(); 2].map(|()| [random.noise(sound), vec![0.0; silence]].concat());
            for sample in
                run(&mut runner, Isa::SCALAR, 333, Signal::Version1, &sides).iter().flatten()
            {
                // The sign of a zero is lost in the mix.
                hash = (hash ^ u64::from((sample + 0.0).to_bits())).wrapping_mul(0x100_0000_01b3);
            }
            effect = scramble(effect, &mut random);
            runner.update(&effect);
        }
        (al_type, hash)
    });
    assert_eq!(hashes, RELEASED);
}

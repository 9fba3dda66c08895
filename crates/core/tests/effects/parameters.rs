//! Ranges, and access by EFX's numbers.

use aloud_core::effect::{
    Chorus, EaxReverb, Echo, Effect, EffectError, Kind, Reverb, Sweep, Value,
};

use crate::listen::every_effect;

#[test]
fn defaults_and_presets_are_within_range() {
    assert_eq!(every_effect().count(), 16);
    for effect in every_effect() {
        assert_eq!(Effect::of_type(effect.al_type()), Some(effect));
        assert_eq!(effect.check(), Ok(()));
    }
    for &(name, preset) in EaxReverb::PRESETS {
        assert_eq!(Effect::from(preset).check(), Ok(()));
        assert_eq!(EaxReverb::preset(&name.to_uppercase()), Some(preset));
    }
    assert_eq!(EaxReverb::preset("moon"), None);
}

#[test]
fn each_parameter_takes_both_ends_of_its_range_and_nothing_beyond() {
    for mut effect in every_effect() {
        for parameter in effect.parameters() {
            let (good, bad) = match parameter.kind {
                Kind::Float { min, max } => (
                    [min, max].map(Value::Float),
                    [min.next_down(), max.next_up(), f32::NAN].map(Value::Float),
                ),
                Kind::Int { min, max } => {
                    ([min, max].map(Value::Int), [min - 1, max + 1, i32::MIN].map(Value::Int))
                }
                Kind::Vector => (
                    [[0.0; 3], [5.0, -1.0, 0.5]].map(Value::Vector),
                    [f32::NAN, f32::INFINITY, -f32::INFINITY].map(|y| Value::Vector([0.0, y, 0.0])),
                ),
            };
            for value in good {
                effect.set(parameter.id, value).unwrap();
                assert_eq!(effect.get(parameter.id), Some(value));
            }
            for value in bad {
                assert!(effect.set(parameter.id, value).is_err());
                assert_eq!(effect.get(parameter.id), Some(good[1]));
            }
        }
    }
}

#[test]
fn numbers_reach_the_typed_fields() {
    let mut chorus = Effect::of_type(2).unwrap();
    chorus.set(1, Value::Int(0)).unwrap();
    chorus.set(6, Value::Float(0.01)).unwrap();
    assert_eq!(chorus, Chorus { waveform: Sweep::Sine, delay: 0.01, ..Chorus::default() }.into());
    assert_eq!(chorus.room(), None);
    let mut reverb = Effect::from(Reverb::default());
    reverb.set(12, Value::Float(2.0)).unwrap();
    assert_eq!(reverb.room().map(|room| (room.rolloff, room.decay_time)), Some((2.0, 1.49)));
}

#[test]
fn errors_tell_their_causes_apart() {
    let mut echo = Effect::from(Echo { feedback: 1.5, ..Echo::default() });
    let message = echo.check().unwrap_err().to_string();
    assert_eq!(message, "the effect's feedback is 1.5, but must be from 0 to 1");
    assert_eq!(echo.set(6, Value::Float(0.0)), Err(EffectError::UnknownParameter { id: 6 }));
    assert!(matches!(echo.set(1, Value::Int(0)), Err(EffectError::WrongKind { .. })));
}

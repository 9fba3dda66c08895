//! Sound definitions, filters and effects in files.

use std::fmt::Debug;

use aloud::{
    Filter, SoundDefinition, Steal,
    effect::{Chorus, EaxReverb, Effect, Kind, Sweep, Value},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{from_str, from_value, json, to_string, to_value};

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    assert_eq!(from_str::<T>(&to_string(&value).unwrap()).unwrap(), value);
}

#[track_caller]
fn assert_unreadable<T: DeserializeOwned + Debug>(text: &str, words: &str) {
    let error = from_str::<T>(text).unwrap_err().to_string();
    assert!(error.contains(words), "{words:?} is not in: {error}");
}

#[test]
fn the_manuals_file_is_read_with_defaults_for_what_it_leaves_out() {
    let (_, text) = include_str!("../../docs/sounds.md").split_once("```json").unwrap();
    let file: serde_json::Value = from_str(text.split_once("```").unwrap().0).unwrap();
    let mut step = SoundDefinition::new(["step1.wav", "step2.wav"]);
    (step.gain_db, step.steal) = ([-3.0, 0.0], Steal::Furthest);
    assert_eq!(from_value::<SoundDefinition>(file["step"].clone()).unwrap(), step);
    assert_eq!(from_value::<Filter>(file["wall"].clone()).unwrap(), Filter::low_pass(0.25));
    let crypt = EaxReverb { decay_time: 2.5, ..EaxReverb::default() };
    assert_eq!(from_value::<Effect>(file["crypt"].clone()).unwrap(), crypt.into());
}

#[test]
fn a_definition_and_a_filter_come_back_as_they_were() {
    let mut step = SoundDefinition::new(["a", "b"]);
    (step.avoid_repeats, step.pitch_semitones) = (0, [-0.1, 2.0]);
    (step.max_instances, step.cull_distance) = (Some(3), Some(40.5));
    assert_round_trip(step);
    assert_round_trip(Filter::band_pass(0.1, 0.2).with_gain(0.3));
}

#[test]
fn every_parameter_of_every_effect_comes_back_as_it_was() {
    for mut effect in (0..=0xffff).filter_map(Effect::of_type) {
        for parameter in effect.parameters() {
            let values = match parameter.kind {
                Kind::Float { min, max } => vec![Value::Float(min), Value::Float(max)],
                Kind::Int { min, max } => (min..=max).map(Value::Int).collect(),
                Kind::Vector => vec![Value::Vector([0.1, -0.2, 0.3])],
            };
            for value in values {
                effect.set(parameter.id, value).unwrap();
                assert_round_trip(effect);
            }
        }
    }
    let chorus = Effect::from(Chorus { waveform: Sweep::Sine, ..Chorus::default() });
    assert_eq!(to_value(chorus).unwrap()["Chorus"]["waveform"], json!("Sine"));
}

#[test]
fn a_bad_value_or_name_is_an_error_that_names_it() {
    assert_unreadable::<Filter>(
        r#"{"gain_hf": 2}"#,
        "high-frequency gain is 2, but must be from 0 to 1",
    );
    assert_unreadable::<Filter>(r#"{"gainhf": 1}"#, "unknown field `gainhf`");
    assert_unreadable::<Effect>(r#"{"Reverb": {"decay_time": 99}}"#, "decay_time is 99");
    assert_unreadable::<Effect>(r#"{"Echo": {"decay_time": 1}}"#, "unknown field `decay_time`");
    assert_unreadable::<Effect>(r#"{"Wobble": {}}"#, "unknown variant `Wobble`");
    assert_unreadable::<SoundDefinition>("{}", "variants is 0");
    assert_unreadable::<SoundDefinition>(r#"{"variants": ["a"], "gain": 1}"#, "field `gain`");
    let loud = r#"{"variants": ["a"], "gain_db": [0, 100]}"#;
    assert_unreadable::<SoundDefinition>(loud, "gain_db is 100, but must be from -120 to 60");
}

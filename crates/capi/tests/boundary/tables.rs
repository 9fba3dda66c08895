//! `AL_EXT_attenuation_table`.

use crate::fixture::*;

const TABLE: i32 = AL_ATTENUATION_TABLE_EXT;

fn set_table(gains: &[f32]) {
    alAttenuationTableEXT(TABLE, gains.len() as i32, list(gains));
}

fn table() -> (i32, [f32; 3]) {
    (alGetInteger(AL_ATTENUATION_TABLE_SIZE_EXT), read(7.0, |out| alGetFloatv(TABLE, out)))
}

#[test]
fn each_context_has_one_table_that_reads_back() {
    let fixture = Fixture::new();
    set_table(&[1.0, 0.5, 0.25]);
    set_table(&[0.5, 0.0]);
    alcMakeContextCurrent(fixture.another_context());
    assert_eq!(table(), (0, [7.0; 3]));
    alcMakeContextCurrent(fixture.context);
    assert_eq!(table(), (2, [0.5, 0.0, 7.0]));
    alAttenuationTableEXT(TABLE, 0, In::NULL);
    assert_eq!(table(), (0, [7.0; 3]));
}

#[test]
fn bad_arguments_keep_the_old_table() {
    let _fixture = Fixture::new();
    set_table(&[0.5]);
    raises(AL_INVALID_ENUM, || alAttenuationTableEXT(NO_SUCH, 1, list(&[1.0])));
    raises(AL_INVALID_VALUE, || alAttenuationTableEXT(TABLE, 1, In::NULL));
    for size in [-1, (1 << 20) + 1] {
        raises(AL_INVALID_VALUE, || alAttenuationTableEXT(TABLE, size, list(&[1.0])));
    }
    for gain in [-0.5, f32::NAN, f32::INFINITY] {
        raises(AL_INVALID_VALUE, || set_table(&[1.0, gain]));
    }
    assert_eq!(table(), (1, [0.5, 7.0, 7.0]));
}

#[test]
fn the_model_needs_a_table_and_holds_on_to_it() {
    let (_fixture, source) = (Fixture::new(), new_source());
    let choosers: [&dyn Fn(i32); 2] =
        [&|model| alDistanceModel(model), &|model| alSourcei(source, AL_DISTANCE_MODEL, model)];
    for choose in choosers {
        raises(AL_INVALID_OPERATION, || choose(TABLE));
        set_table(&[1.0]);
        choose(TABLE);
        raises(AL_INVALID_OPERATION, || set_table(&[]));
        choose(AL_NONE);
        raises(AL_NO_ERROR, || set_table(&[]));
    }
}

#[test]
fn the_gain_is_the_truncated_entry() {
    let (fixture, source) = (Fixture::new(), looping(note(500.0)));
    let level = fixture.listen().level();
    alSourcef(source, AL_REFERENCE_DISTANCE, 2.0);
    alSourcef(source, AL_MAX_DISTANCE, 6.0);
    set_table(&[1.0, 0.25, 0.75]);
    alDistanceModel(TABLE);
    for (distance, gain) in [(1.0, 1.0), (3.9, 1.0), (4.0, 0.25), (99.0, 0.75)] {
        alSource3f(source, AL_POSITION, 0.0, 0.0, -distance);
        assert_near(fixture.listen().level(), level * gain);
    }
    set_table(&[0.5]);
    assert_near(fixture.listen().level(), level * 0.5);
}

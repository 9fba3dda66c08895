//! `AL_EXT_direct_context`: calls that name their context.

use crate::fixture::*;

#[test]
fn a_sound_is_loaded_and_played_while_no_context_is_current() {
    let (fixture, samples) = (Fixture::new(), tone(700.0, 2 * WINDOW));
    let (context, bytes) = (fixture.context, bytemuck::cast_slice(&samples));
    alcMakeContextCurrent(Handle::NULL);
    let buffer = one(BufferId(0), |out| alGenBuffersDirect(context, 1, out));
    let source = one(SourceId(0), |out| alGenSourcesDirect(context, 1, out));
    let size = bytes.len() as i32;
    alBufferDataDirect(context, buffer, AL_FORMAT_MONO_FLOAT32, list(bytes), size, RATE);
    alSourceiDirect(context, source, AL_BUFFER, buffer.0 as i32);
    alListener3fDirect(context, AL_POSITION, 1.0, 0.0, 0.0);
    alSourcePlayDirect(context, source);
    assert!(fixture.listen().balance() < -0.9);
    assert_eq!((alGetErrorDirect(context), alcGetCurrentContext()), (AL_NO_ERROR, Handle::NULL));
}

#[test]
fn state_and_errors_belong_to_the_context_that_was_passed() {
    let fixture = Fixture::new();
    let other = fixture.another_context();
    alDopplerFactorDirect(other, 3.0);
    alSpeedOfSoundDirect(other, -1.0);
    let factors = [fixture.context, other].map(|it| alGetFloatDirect(it, AL_DOPPLER_FACTOR));
    assert_eq!(factors, [1.0, 3.0]);
    assert_eq!([alGetError(), alGetErrorDirect(other)], [AL_NO_ERROR, AL_INVALID_VALUE]);
}

#[test]
fn a_destroyed_or_null_context_does_not_stand_for_the_current_one() {
    let fixture = Fixture::new();
    let other = fixture.another_context();
    assert_eq!(alGetErrorDirect(other), AL_NO_ERROR);
    std::thread::spawn(move || alcDestroyContext(other)).join().unwrap();
    for context in [other, Handle::NULL] {
        alDopplerFactorDirect(context, 3.0);
        assert_eq!(alGetErrorDirect(context), AL_INVALID_OPERATION);
    }
    assert_eq!(alGetFloat(AL_DOPPLER_FACTOR), 1.0);
}

#[test]
fn every_al_function_but_one_has_a_direct_form() {
    let usual = functions().filter(|it| !it.is_direct && !it.name.starts_with("alc"));
    let direct: Vec<_> = functions().map(|it| it.name.replace("Direct", "")).collect();
    let lacking = usual.filter(|it| direct.iter().filter(|name| *name == it.name).count() != 2);
    assert!(lacking.map(|it| it.name).eq(["alDopplerVelocity"]));
}

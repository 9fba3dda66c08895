//! Null pointers, stale handles, wrong tokens and calls with no context.

use crate::fixture::*;

#[test]
fn a_null_pointer_is_an_invalid_value() {
    let _fixture = Fixture::new();
    let (buffer, source) = (note(500.0), new_source());
    let calls: [&dyn Fn(); 20] = [
        &|| alGenBuffers(1, Out::NULL),
        &|| alGenSources(1, Out::NULL),
        &|| alGenFilters(1, Out::NULL),
        &|| alGenAuxiliaryEffectSlots(1, Out::NULL),
        &|| alDeleteBuffers(1, In::NULL),
        &|| alDeleteSources(1, In::NULL),
        &|| alDeleteEffects(1, In::NULL),
        &|| alSourcePlayv(1, In::NULL),
        &|| alSourceQueueBuffers(source, 1, In::NULL),
        &|| alSourceUnqueueBuffers(source, 1, Out::NULL),
        &|| alSourcefv(source, AL_POSITION, In::NULL),
        &|| alGetSourcei(source, AL_SOURCE_STATE, Out::NULL),
        &|| alListenerfv(AL_ORIENTATION, In::NULL),
        &|| alGetListenerfv(AL_GAIN, Out::NULL),
        &|| alGetBufferi(buffer, AL_SIZE, Out::NULL),
        &|| alBufferData(buffer, AL_FORMAT_MONO16, In::NULL, 2, RATE),
        &|| alBufferCallbackSOFT(buffer, AL_FORMAT_MONO16, RATE, None, Address::default()),
        &|| alGetFloatv(AL_DOPPLER_FACTOR, Out::NULL),
        &|| alEventControlSOFT(1, In::NULL, 1),
        &|| assert!(!alIsExtensionPresent(Text::NULL)),
    ];
    calls.into_iter().for_each(|call| raises(AL_INVALID_VALUE, call));
}

#[test]
fn one_null_among_three_outputs_writes_none() {
    let (_fixture, mut x, mut y) = (Fixture::new(), [7.0], [7.0]);
    raises(AL_INVALID_VALUE, || {
        alGetListener3f(AL_POSITION, room(&mut x), room(&mut y), Out::NULL)
    });
    assert_eq!([x, y], [[7.0]; 2]);
}

#[test]
fn an_empty_list_needs_no_pointer_and_a_negative_one_is_refused() {
    let (_fixture, source) = (Fixture::new(), new_source());
    for (count, error) in [(0, AL_NO_ERROR), (-1, AL_INVALID_VALUE)] {
        raises(error, || alGenSources(count, Out::NULL));
        raises(error, || alDeleteBuffers(count, In::NULL));
        raises(error, || alSourceStopv(count, In::NULL));
        raises(error, || alSourceUnqueueBuffers(source, count, Out::NULL));
    }
}

#[test]
fn too_many_names_are_refused_before_any_is_written() {
    let _fixture = Fixture::new();
    raises(AL_OUT_OF_MEMORY, || assert_eq!(one(SourceId(7), |it| alGenSources(i32::MAX, it)).0, 7));
    raises(AL_OUT_OF_MEMORY, || assert_eq!(one(BufferId(7), |it| alGenBuffers(i32::MAX, it)).0, 7));
    raises(AL_OUT_OF_MEMORY, || assert_eq!(one(7, |it| alGenEffects(i32::MAX, it)), 7));
    raises(AL_OUT_OF_MEMORY, || one(SlotId(7), |it| alGenAuxiliaryEffectSlots(i32::MAX, it)));
}

#[test]
fn a_wrong_token_or_form_is_refused() {
    let (_fixture, source) = (Fixture::new(), new_source());
    raises(AL_INVALID_ENUM, || alSourcef(source, NO_SUCH, 1.0));
    raises(AL_INVALID_ENUM, || alSourcef(source, AL_POSITION, 1.0));
    raises(AL_INVALID_ENUM, || alSource3f(source, AL_GAIN, 1.0, 1.0, 1.0));
    raises(AL_INVALID_ENUM, || alSourcef(source, AL_LOOPING, 1.0));
    raises(AL_INVALID_ENUM, || assert_eq!(source_int(source, AL_POSITION), -1));
    raises(AL_INVALID_ENUM, || alListenerf(AL_ORIENTATION, 1.0));
    raises(AL_INVALID_ENUM, || alGetInteger(NO_SUCH));
    raises(AL_INVALID_OPERATION, || alSourcei(source, AL_SOURCE_STATE, AL_PLAYING));
    raises(AL_INVALID_VALUE, || alSourcei(source, AL_LOOPING, 2));
    raises(AL_INVALID_VALUE, || alSourcei64SOFT(source, AL_LOOPING, 1 << 32));
    raises(AL_INVALID_VALUE, || alDistanceModel(NO_SUCH));
    raises(AL_INVALID_VALUE, || alEnable(NO_SUCH));
    raises(AL_INVALID_VALUE, || assert!(alGetString(NO_SUCH).read().is_none()));
}

#[test]
fn a_bad_name_outranks_other_faults() {
    let _fixture = Fixture::new();
    raises(AL_INVALID_NAME, || alSourcef(SourceId(99), NO_SUCH, -1.0));
    raises(AL_INVALID_NAME, || alBufferData(BufferId(99), NO_SUCH, In::NULL, -1, 0));
    raises(AL_INVALID_NAME, || alBufferi(BufferId(99), NO_SUCH, 0));
    raises(AL_INVALID_NAME, || alAuxiliaryEffectSloti(SlotId(99), NO_SUCH, 0));
}

#[test]
fn the_first_error_sticks_to_its_own_context() {
    let fixture = Fixture::new();
    alSourcePlay(SourceId(99));
    alListenerf(AL_GAIN, -1.0);
    alcMakeContextCurrent(fixture.another_context());
    assert_eq!(alGetError(), AL_NO_ERROR);
    alcMakeContextCurrent(fixture.context);
    assert_eq!([alGetError(), alGetError()], [AL_INVALID_NAME, AL_NO_ERROR]);
}

#[test]
fn without_a_context_calls_do_nothing_but_lookups_work() {
    let (_fixture, source) = (Fixture::new(), new_source());
    alcMakeContextCurrent(Handle::NULL);
    alSourcePlay(source);
    assert_eq!((new_source().0, source_int(source, AL_SOURCE_STATE)), (0, -1));
    assert_eq!(alGetError(), AL_INVALID_OPERATION);
    assert_eq!(alGetEnumValue(text(c"AL_FORMAT_QUAD16")), AL_FORMAT_QUAD16);
    assert!(alcIsExtensionPresent(Handle::NULL, text(c"alc_soft_LOOPBACK")));
    assert_eq!(alcGetProcAddress(Handle::NULL, text(c"alGetError")), Address(alGetError as _));
    assert_eq!(alGetProcAddress(text(c"alNothing")), Address::default());
}

#[test]
fn stale_and_wild_handles_are_refused() {
    let _lock = global_lock();
    let Fixture { device, context, .. } = Fixture::new();
    let _next = Fixture::new();
    for (device, context) in [(device, context), (Handle(1), Handle(usize::MAX))] {
        let bad_device = |call: &dyn Fn()| alc_raises(Handle::NULL, ALC_INVALID_DEVICE, call);
        bad_device(&|| assert!(!alcCloseDevice(device)));
        bad_device(&|| assert_eq!(alcCreateContext(device, In::NULL), Handle::NULL));
        bad_device(&|| assert_eq!(device_int(device, ALC_FREQUENCY), -1));
        bad_device(&|| alcRenderSamplesSOFT(device, room(&mut [0; 8]), 1));
        bad_device(&|| alcCaptureStart(device));
        assert_eq!(alcGetError(device), ALC_INVALID_DEVICE);
        let bad_context = |call: &dyn Fn()| alc_raises(Handle::NULL, ALC_INVALID_CONTEXT, call);
        bad_context(&|| assert!(!alcMakeContextCurrent(context)));
        bad_context(&|| assert!(!alcSetThreadContext(context)));
        bad_context(&|| alcDestroyContext(context));
        bad_context(&|| alcSuspendContext(context));
    }
}

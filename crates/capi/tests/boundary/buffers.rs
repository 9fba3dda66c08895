//! The rules of buffers, loop points and callbacks.

use crate::fixture::*;

fn described(buffer: BufferId) -> [i32; 4] {
    [AL_FREQUENCY, AL_SIZE, AL_BITS, AL_CHANNELS].map(|param| buffer_int(buffer, param))
}

#[test]
fn a_buffer_is_locked_until_every_source_lets_go() {
    let (fixture, buffer, streaming) = (Fixture::new(), note(500.0), new_source());
    alSourceQueueBuffers(streaming, 1, list(&[buffer]));
    alSourcePlay(streaming);
    raises(AL_INVALID_VALUE, || one(buffer, |out| alSourceUnqueueBuffers(streaming, 1, out)));
    assert_eq!(fixture.melody(), [500, 0]);
    raises(AL_INVALID_OPERATION, || fill(buffer, AL_FORMAT_MONO8, &[128]));
    raises(AL_INVALID_OPERATION, || alDeleteBuffers(1, list(&[buffer])));
    assert_eq!(one(BufferId(0), |out| alSourceUnqueueBuffers(streaming, 1, out)), buffer);
    raises(AL_NO_ERROR, || alDeleteBuffers(2, list(&[BufferId(0), buffer])));
}

#[test]
fn a_deleted_name_differs_from_one_never_issued() {
    let (_fixture, deleted, kept) = (Fixture::new(), new_buffer(), new_buffer());
    alDeleteBuffers(1, list(&[deleted]));
    assert_ne!(new_buffer(), deleted);
    raises(AL_INVALID_NAME, || buffer_int(deleted, AL_SIZE));
    raises(AL_INVALID_NAME, || source_of(deleted));
    raises(AL_INVALID_NAME, || alDeleteBuffers(2, list(&[kept, deleted])));
    assert!(alIsBuffer(kept) && !alIsBuffer(deleted));
    raises(AL_INVALID_OPERATION, || buffer_int(BufferId(99), AL_SIZE));
    raises(AL_INVALID_VALUE, || buffer_int(kept, NO_SUCH));
}

#[test]
fn only_a_fill_sets_the_attributes() {
    let (_fixture, buffer) = (Fixture::new(), new_buffer());
    assert_eq!(described(buffer), [0, 0, 16, 1]);
    fill(buffer, AL_FORMAT_STEREO8, &[128; 9_600]);
    raises(AL_INVALID_ENUM, || alBufferi(buffer, AL_FREQUENCY, 8_000));
    assert_eq!(described(buffer), [RATE, 9_600, 8, 2]);
    assert_eq!(buffer_int(buffer, AL_SAMPLE_LENGTH_SOFT), 4_800);
    assert_eq!(one(0.0, |out| alGetBufferf(buffer, AL_SIZE, out)), 9_600.0);
    assert_eq!(one(0.0, |out| alGetBufferfv(buffer, AL_SEC_LENGTH_SOFT, out)), 0.1);
}

#[test]
fn a_refused_or_empty_fill_keeps_the_sound() {
    let (fixture, buffer) = (Fixture::new(), note(500.0));
    raises(AL_INVALID_VALUE, || fill(buffer, AL_FORMAT_STEREO16, &[0; 6]));
    raises(AL_INVALID_VALUE, || alBufferData(buffer, AL_FORMAT_MONO8, list(&[0]), 1, -1));
    raises(AL_INVALID_ENUM, || fill(buffer, NO_SUCH, &[0; 8]));
    alBufferData(buffer, AL_FORMAT_MONO8, In::NULL, 0, RATE);
    looping(buffer);
    assert_eq!(fixture.melody(), [500]);
}

#[test]
fn an_empty_refill_ends_a_stream() {
    let (fixture, buffer, source) = (Fixture::new(), note(500.0), new_source());
    for melody in [[500, 0], [0, 0]] {
        alSourceQueueBuffers(source, 1, list(&[buffer]));
        alSourcePlay(source);
        assert_eq!(fixture.melody(), melody);
        one(buffer, |out| alSourceUnqueueBuffers(source, 1, out));
        fill(buffer, AL_FORMAT_MONO16, &[]);
    }
}

#[test]
fn loop_points_repeat_the_middle() {
    let (fixture, window) = (Fixture::new(), WINDOW as i32);
    let notes = [500.0, 700.0, 900.0].map(|hertz| tone(hertz, WINDOW)).concat();
    let buffer = buffer_of(AL_FORMAT_MONO_FLOAT32, &notes);
    for bad in [[-1, 5], [5, 5], [0, 4 * window]] {
        raises(AL_INVALID_VALUE, || alBufferiv(buffer, AL_LOOP_POINTS_SOFT, list(&bad)));
    }
    alBufferiv(buffer, AL_LOOP_POINTS_SOFT, list(&[window, 2 * window]));
    assert_eq!(read(0, |out| alGetBufferiv(buffer, AL_LOOP_POINTS_SOFT, out)), [4_800, 9_600]);
    looping(buffer);
    assert_eq!(fixture.melody(), [500, 700, 700]);
}

#[test]
fn a_negative_offset_delays_a_callback_that_has_not_begun() {
    unsafe extern "C" fn level(_: Address, data: *mut u8, size: i32) -> i32 {
        // SAFETY: the library gives room for `size` bytes.
        unsafe { data.write_bytes(200, size as usize) };
        size
    }
    let (fixture, buffer) = (Fixture::new(), new_buffer());
    alBufferCallbackSOFT(buffer, AL_FORMAT_MONO8, RATE, Some(level), Address::default());
    let source = source_of(buffer);
    alSourcei(source, AL_SAMPLE_OFFSET, -1_000);
    alSourcePlay(source);
    assert_eq!(fixture.render(WINDOW).first_audible(), Some(1_000));
    raises(AL_INVALID_VALUE, || alSourcei(source, AL_SAMPLE_OFFSET, -1_000));
}

#[test]
fn a_callback_supplies_sound_until_it_falls_short() {
    unsafe extern "C" fn supply(user: Address, data: *mut u8, size: i32) -> i32 {
        // SAFETY: `user` is the test's slice, and the library promises `size` bytes at `data`.
        let (rest, mut room) = unsafe {
            (&mut *user.0.cast::<&[u8]>(), std::slice::from_raw_parts_mut(data, size as usize))
        };
        let given = std::io::Write::write(&mut room, rest).unwrap();
        *rest = &rest[given..];
        given as i32
    }
    let samples = tone(700.0, WINDOW);
    let mut rest: &[u8] = bytemuck::cast_slice(&samples);
    let (fixture, buffer, user) = (Fixture::new(), new_buffer(), Address((&raw mut rest).cast()));
    let pointer = |param| one(user, |out| alGetBufferPtrSOFT(buffer, param, out));
    alBufferCallbackSOFT(buffer, AL_FORMAT_MONO_FLOAT32, RATE, Some(supply), user);
    assert_eq!(pointer(AL_BUFFER_CALLBACK_USER_PARAM_SOFT), user);
    let source = source_of(buffer);
    alSourcePlay(source);
    assert_eq!((fixture.melody(), source_int(source, AL_SOURCE_STATE)), ([700, 0], AL_STOPPED));
    alSourcei(source, AL_BUFFER, 0);
    fill(buffer, AL_FORMAT_MONO8, &[128]);
    assert_eq!(pointer(AL_BUFFER_CALLBACK_FUNCTION_SOFT), Address::default());
}

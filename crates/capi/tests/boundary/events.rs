//! `AL_SOFT_events` and `ALC_SOFT_system_events`.

use std::{
    ffi::{CStr, c_char},
    sync::mpsc::{self, Sender},
    time::Duration,
};

use crate::fixture::*;

const STATE: i32 = AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT;
const BUFFERS: i32 = AL_EVENT_TYPE_BUFFER_COMPLETED_SOFT;

/// The kind, the source, the parameter, and whether the message has the stated length.
type Heard = (i32, u32, i32, bool);

unsafe extern "C" fn hear(
    kind: i32,
    object: u32,
    param: u32,
    length: i32,
    message: *const c_char,
    user: Address,
) {
    // SAFETY: `user` is the test's sender, which outlives its device, and `message` is a string.
    let (sender, message) = unsafe { (&*user.0.cast::<Sender<Heard>>(), CStr::from_ptr(message)) };
    // Calls back into the library, as programs do.
    let whole = message.count_bytes() == length as usize
        && alGetPointerSOFT(AL_EVENT_CALLBACK_USER_PARAM_SOFT) == user;
    sender.send((kind, object, param as i32, whole)).unwrap();
}

#[test]
fn only_enabled_events_of_the_context_arrive_and_in_order() {
    let (sender, heard) = mpsc::channel::<Heard>();
    let (fixture, source) = (Fixture::new(), new_source());
    let next = || heard.recv_timeout(Duration::from_secs(60)).unwrap();
    alEventCallbackSOFT(Some(hear), Address((&raw const sender).cast_mut().cast()));
    raises(AL_INVALID_ENUM, || alEventControlSOFT(2, list(&[STATE, NO_SUCH]), 1));
    alSourceQueueBuffers(source, 1, list(&[note(500.0)]));
    alSourcePlay(source);
    alEventControlSOFT(2, list(&[STATE, BUFFERS]), 1);
    alcSetThreadContext(fixture.another_context());
    looping(note(700.0));
    alcSetThreadContext(Handle::NULL);
    fixture.render(2 * WINDOW);
    assert_eq!(
        [next(), next()],
        [(BUFFERS, source.0, 1, true), (STATE, source.0, AL_STOPPED, true)]
    );
    alEventControlSOFT(1, list(&[BUFFERS]), 0);
    alSourcePlay(source);
    fixture.render(2 * WINDOW);
    assert_eq!([next().2, next().2], [AL_PLAYING, AL_STOPPED]);
}

#[test]
fn system_events_check_their_tokens() {
    with_environment(&[("ALOUD_BACKEND", "null")], || {
        let (added, null) = (ALC_EVENT_TYPE_DEVICE_ADDED_SOFT, Handle::NULL);
        let supported = alcEventIsSupportedSOFT(added, ALC_CAPTURE_DEVICE_SOFT);
        assert_eq!(supported, ALC_EVENT_SUPPORTED_SOFT);
        alc_raises(null, ALC_INVALID_ENUM, || alcEventIsSupportedSOFT(added, NO_SUCH));
        alc_raises(null, ALC_INVALID_ENUM, || alcEventControlSOFT(1, list(&[NO_SUCH]), 1));
        alc_raises(null, ALC_INVALID_VALUE, || alcEventControlSOFT(1, In::NULL, 1));
        assert!([1, 0].into_iter().all(|on| alcEventControlSOFT(1, list(&[added]), on)));
    });
}

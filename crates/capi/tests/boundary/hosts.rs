//! Odd hosts: one that traps floating-point errors, one that forks, and one whose callback is slow.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

use crate::fixture::*;

const NULL_OUTPUT: &[(&str, &str)] = &[("ALOUD_BACKEND", "null")];

unsafe extern "C" {
    safe fn feenableexcept(traps: i32) -> i32;
    safe fn fedisableexcept(traps: i32) -> i32;
    fn fork() -> i32;
    fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
    safe fn _exit(status: i32) -> !;
}

fn open_in_real_time() -> (Handle, Handle) {
    let device = alcOpenDevice(text(c""));
    let context = alcCreateContext(device, list(&[ALC_HRTF_SOFT, 1, 0]));
    assert!(alcMakeContextCurrent(context));
    (device, context)
}

#[test]
fn a_host_that_traps_floating_point_errors_survives_and_keeps_its_traps() {
    /// Invalid operation, division by zero and overflow.
    const TRAPS: i32 = 0x0d;
    with_environment(NULL_OUTPUT, || {
        let fixture = Fixture::new();
        let odd = [f32::NAN, f32::INFINITY, f32::MAX, 0.5].repeat(100);
        feenableexcept(TRAPS);
        let source = looping(buffer_of(AL_FORMAT_MONO_FLOAT32, &odd));
        raises(AL_INVALID_VALUE, || alSource3f(source, AL_POSITION, f32::NAN, 0.0, 0.0));
        raises(AL_INVALID_VALUE, || alSourcedSOFT(source, AL_GAIN, f64::MAX));
        raises(AL_INVALID_VALUE, || alSourcef(source, AL_SEC_OFFSET, f32::MAX));
        raises(AL_INVALID_VALUE, || alListenerf(AL_GAIN, f32::NAN));
        assert_eq!(source_int(source, AL_MAX_DISTANCE), i32::MAX);
        let rendered = fixture.render_bytes(1_000, 8);

        let (device, _) = open_in_real_time();
        let source = looping(buffer_of(AL_FORMAT_MONO_FLOAT32, &odd.repeat(1_000)));
        alSource3f(source, AL_POSITION, 1.0, 0.0, 2.0);
        while source_int(source, AL_SAMPLE_OFFSET) < 2_000 {
            std::thread::yield_now();
        }
        assert!(alcCloseDevice(device));
        assert_eq!(fedisableexcept(TRAPS), TRAPS);
        assert!(rendered.iter().any(|&byte| byte != 0));
    });
}

#[test]
fn a_forked_child_closes_its_copy_of_a_device_quietly_and_the_parent_plays_on() {
    let errors = with_environment(NULL_OUTPUT, || {
        let ((device, context), mut status) = (open_in_real_time(), -1);
        let source = source_of(note(500.0));
        alEventControlSOFT(1, list(&[AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT]), 1);
        // SAFETY: the child only closes the device and exits, and the parent waits for it.
        unsafe {
            match fork() {
                0 => {
                    alcDestroyContext(context);
                    _exit(i32::from(!alcCloseDevice(device)));
                }
                child => waitpid(child, &mut status, 0),
            };
        }
        assert_eq!(status, 0);
        alSourcePlay(source);
        while source_int(source, AL_SOURCE_STATE) != AL_STOPPED {
            std::thread::yield_now();
        }
    });
    assert_eq!(errors.unwrap_or_default(), "");
}

#[test]
fn stopping_and_deleting_return_only_when_the_callback_has() {
    static SOURCE: AtomicU32 = AtomicU32::new(0);
    static INSIDE: AtomicBool = AtomicBool::new(false);

    /// Stays until the call that ends the play has taken effect, and a while longer.
    extern "C" fn supply(_: Address, _: *mut u8, size: i32) -> i32 {
        INSIDE.store(true, SeqCst);
        while source_int(SourceId(SOURCE.load(SeqCst)), AL_SOURCE_STATE) == AL_PLAYING {}
        (0..1_000).for_each(|_| std::thread::yield_now());
        INSIDE.store(false, SeqCst);
        size
    }
    with_environment(NULL_OUTPUT, || {
        open_in_real_time();
        let ends: [fn(SourceId); 2] = [|it| alSourceStop(it), |it| alDeleteSources(1, list(&[it]))];
        for end in ends {
            let buffer = new_buffer();
            alBufferCallbackSOFT(buffer, AL_FORMAT_MONO16, RATE, Some(supply), Address::default());
            let source = source_of(buffer);
            SOURCE.store(source.0, SeqCst);
            alSourcePlay(source);
            while !INSIDE.load(SeqCst) {
                std::thread::yield_now();
            }
            end(source);
            assert!(!INSIDE.load(SeqCst));
        }
    });
}

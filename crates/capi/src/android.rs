//! Gives cpal the Java VM and the application, which a C program has no other way to pass on.

use std::ffi::c_void;

use jni::{JavaVM, jni_sig, jni_str, sys};

use crate::error::warn;

/// Java calls this from `System.loadLibrary("openal")`.
///
/// # Safety
///
/// `vm` must be the process's Java VM.
#[unsafe(no_mangle)]
unsafe extern "system" fn JNI_OnLoad(vm: *mut sys::JavaVM, _: *mut c_void) -> sys::jint {
    let outcome = aloud::raw::contain("aloud", || {
        // SAFETY: the caller has promised it.
        let application = application(&unsafe { JavaVM::from_raw(vm) })?;
        // SAFETY: both last as long as the process, and no thread of ours has begun to read them.
        unsafe { ndk_context::initialize_android_context(vm.cast(), application.cast()) };
        Ok::<_, jni::errors::Error>(())
    });
    if let Ok(Err(error)) = outcome {
        warn(format_args!("cannot find the Android application: {error}"));
    }
    sys::JNI_VERSION_1_6
}

/// A global reference, which is never released.
fn application(vm: &JavaVM) -> jni::errors::Result<sys::jobject> {
    vm.attach_current_thread(|env| {
        let found = env.call_static_method(
            jni_str!("android/app/ActivityThread"),
            jni_str!("currentApplication"),
            jni_sig!("()Landroid/app/Application;"),
            &[],
        )?;
        Ok(env.new_global_ref(found.l()?)?.into_raw())
    })
}

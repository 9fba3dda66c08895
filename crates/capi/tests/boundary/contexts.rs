//! Which context a call goes to, and deferred updates.

use std::{
    sync::{Barrier, mpsc},
    thread,
};

use crate::fixture::*;

fn listener_gain() -> f32 {
    one(-1.0, |out| alGetListenerf(AL_GAIN, out))
}

#[test]
fn a_thread_context_overrides_that_of_the_process() {
    let fixture = Fixture::new();
    let other = fixture.another_context();
    assert!(alcSetThreadContext(other));
    alListenerf(AL_GAIN, 0.5);
    assert_eq!([alcGetThreadContext(), alcGetCurrentContext()], [other; 2]);
    assert_eq!(thread::spawn(listener_gain).join().unwrap(), 1.0);
    assert_eq!(listener_gain(), 0.5);
    alcMakeContextCurrent(fixture.context);
    assert_eq!((alcGetThreadContext(), listener_gain()), (Handle::NULL, 1.0));
}

#[test]
fn other_threads_follow_a_switch_and_a_destruction() {
    let (fixture, step) = (Fixture::new(), Barrier::new(2));
    let other = fixture.another_context();
    thread::scope(|scope| {
        let look = || (step.wait(), alcGetCurrentContext(), step.wait()).1;
        let seen = scope.spawn(move || [look(), look(), look()]);
        let show = || (step.wait(), step.wait());
        show();
        alcMakeContextCurrent(other);
        show();
        alcDestroyContext(other);
        show();
        assert_eq!(seen.join().unwrap(), [fixture.context, other, Handle::NULL]);
    });
}

#[test]
fn a_device_can_be_closed_under_threads_that_are_calling() {
    let (fixture, started) = (Fixture::new(), Barrier::new(3));
    let source = looping(note(500.0));
    let call = || {
        started.wait();
        while alIsSource(source) {
            alSourcef(source, AL_GAIN, 0.5);
            alSourcePlay(source);
            thread::yield_now();
        }
    };
    thread::scope(|scope| {
        let _callers = [scope.spawn(call), scope.spawn(call)];
        started.wait();
        assert!(alcCloseDevice(fixture.device));
    });
    assert_eq!(alcGetCurrentContext(), Handle::NULL);
}

#[test]
fn calls_work_in_the_destructors_of_a_thread() {
    struct Farewell(mpsc::Sender<f32>);
    impl Drop for Farewell {
        fn drop(&mut self) {
            self.0.send(listener_gain()).unwrap();
        }
    }
    thread_local!(static FAREWELL: std::cell::Cell<Option<Farewell>> = const { std::cell::Cell::new(None) });
    let (fixture, (sender, gains)) = (Fixture::new(), mpsc::channel());
    let own = fixture.another_context();
    thread::spawn(move || {
        // Made first, so that it outlives what the library keeps for this thread.
        FAREWELL.set(Some(Farewell(sender)));
        alcSetThreadContext(own);
        alListenerf(AL_GAIN, 0.25);
    });
    assert_eq!(gains.recv().unwrap(), 0.25);
}

#[test]
fn destroying_a_context_silences_it_and_frees_its_buffers() {
    let fixture = Fixture::new();
    let (other, buffer) = (fixture.another_context(), note(500.0));
    alcMakeContextCurrent(other);
    looping(buffer);
    assert_eq!((fixture.melody(), alcGetContextsDevice(other)), ([500], fixture.device));
    alcDestroyContext(other);
    assert!(fixture.listen().is_silent());
    alcMakeContextCurrent(fixture.context);
    raises(AL_NO_ERROR, || alDeleteBuffers(1, list(&[buffer])));
}

#[test]
fn deferred_properties_are_read_at_once_and_heard_when_processed() {
    let (fixture, source) = (Fixture::new(), looping(note(500.0)));
    let level = fixture.listen().level();
    let ways: [[&dyn Fn(); 2]; 2] = [
        [&|| alDeferUpdatesSOFT(), &|| alProcessUpdatesSOFT()],
        [&|| alcSuspendContext(fixture.context), &|| alcProcessContext(fixture.context)],
    ];
    for [defer, process] in ways {
        alSourcef(source, AL_GAIN, 1.0);
        alListenerf(AL_GAIN, 1.0);
        defer();
        alSourcef(source, AL_GAIN, 0.5);
        alListenerf(AL_GAIN, 0.5);
        alSourcei(source, AL_SAMPLE_OFFSET, 0);
        assert!(alGetBoolean(AL_DEFERRED_UPDATES_SOFT) && listener_gain() == 0.5);
        assert_near(fixture.listen().level(), level);
        process();
        assert_near(fixture.listen().level(), level / 4.0);
    }
}

#[test]
fn sources_start_stream_and_stop_while_updates_are_deferred() {
    let (fixture, source) = (Fixture::new(), new_source());
    alDeferUpdatesSOFT();
    alSourcef(source, AL_PITCH, 1.0);
    alSourceQueueBuffers(source, 1, list(&[note(500.0)]));
    alSourcePlay(source);
    alSourcef(source, AL_PITCH, 2.0);
    alSourceQueueBuffers(source, 2, list(&[note(700.0), note(900.0)]));
    assert_eq!(fixture.melody(), [500, 700]);
    alSourceStop(source);
    assert_eq!(fixture.melody(), [0]);
    alSourcePlay(source);
    assert_near(fixture.render(2_000).slice(500..).pitch().unwrap(), 1_000.0);
}

#[test]
fn the_version_names_aloud_and_the_openal_soft_that_it_is_compatible_with() {
    let (_fixture, version) = (Fixture::new(), string(alGetString(AL_VERSION)));
    assert!(version.starts_with("1.1 aloud ") && version.ends_with(" ALSOFT 1.25.2"), "{version}");
    assert_eq!(string(alGetString(AL_RENDERER)), "aloud");
}

#[test]
fn each_context_stops_its_sources_on_a_loss_until_it_is_told_not_to() {
    let fixture = Fixture::new();
    alDisable(AL_STOP_SOURCES_ON_DISCONNECT_SOFT);
    let contexts = [fixture.context, fixture.another_context()];
    let stops = contexts.map(|it| alIsEnabledDirect(it, AL_STOP_SOURCES_ON_DISCONNECT_SOFT));
    assert_eq!(stops, [false, true]);
}

//! What handles keep alive, what dropping them does, and where they can be used.

use aloud::{
    Buffer, BufferState, Capture, Context, Device, EffectSlot, Error, ErrorKind, Events, Format,
    Listener, Source, SourceBuilder, SourceState, Subscription, Underrun,
    backend::{Monitor, NullBackend, Recovery, Renderer},
};
use aloud_tests::*;

const fn shareable<T: Send + Sync + 'static>() {}
const fn sendable<T: Send + 'static>() {}
const _: () = {
    shareable::<(Device, Context, Listener, Source, Buffer, EffectSlot)>();
    shareable::<(Events, Subscription, Monitor, Error)>();
    sendable::<(Capture, Renderer, SourceBuilder, aloud::Sound)>();
};

#[test]
fn a_one_shot_outlives_its_handles_and_is_freed_when_it_ends() {
    for underrun in [Underrun::Stop, Underrun::Wait] {
        let (mut rig, samples) = (Rig::mono(), staircase(100));
        rig.device.set_max_sources(1).unwrap();
        for _ in 0..3 {
            rig.context.source().buffer(&rig.buffer(&samples)).underrun(underrun).play().unwrap();
            assert_refused(rig.context.source().build(), ErrorKind::OutOfMemory, "limit of 1");
            assert_samples(&rig.render(100), &samples);
        }
    }
}

#[test]
fn a_dropped_source_that_would_never_end_stops_and_lets_go_of_its_buffer() {
    let endless: [fn(&Source); 3] = [
        |source| source.set_looping(true).unwrap(),
        |source| source.pause().unwrap(),
        |source| source.set_underrun(Underrun::Wait).unwrap(),
    ];
    for change in endless {
        let mut rig = Rig::mono();
        let (source, notes) = rig.queue_of(&[500.0]);
        source.play().unwrap();
        rig.render(100);
        change(&source);
        drop(source);
        assert_eq!(notes[0].state().unwrap(), BufferState::Unused);
        assert!(rig.listen().is_silent());
    }
}

#[test]
fn a_dropped_loop_that_is_fading_out_finishes_its_fade() {
    let mut rig = Rig::mono();
    rig.drone(500.0).fade_out(time_of(2 * WINDOW)).unwrap();
    assert_eq!(rig.melody(3), [500, 500, 0]);
}

#[test]
fn a_source_keeps_its_context_and_device_open() {
    let rig = Rig::mono();
    let source = rig.drone(500.0);
    let Rig { mut capture, .. } = { rig };
    assert!(!capture.render(100).is_silent());
    drop(source);
    assert!(capture.render(100).is_silent());
}

#[test]
fn the_device_frees_one_shots_by_itself_in_real_time() {
    let (device, _control, mut renderer) =
        MockBackend::device(Format::mono(RATE), Recovery::Reopen);
    let (context, events) = (device.create_context().unwrap(), device.events());
    let buffer = device.buffer(Format::mono(RATE), &[0.5f32; 10]).unwrap();
    context.source().buffer(&buffer).play().unwrap();
    pull(&device, &mut renderer, 10);
    await_stop(&events);
    assert_eq!(buffer.state().unwrap(), BufferState::Unused);
}

#[test]
fn the_sound_of_a_dropped_context_is_freed_with_no_further_call() {
    without_hanging(|| {
        let (device, _control, mut renderer) =
            MockBackend::device(Format::mono(RATE), Recovery::Reopen);
        let (context, (alive, freed)) = (device.create_context(), std::sync::mpsc::channel());
        let (context, buffer) = (context.unwrap(), device.create_buffer().unwrap());
        buffer
            .fill_with(Format::mono(RATE), move |out| alive.send(()).map_or(0, |()| out.len()))
            .unwrap();
        context.source().buffer(&buffer).play().unwrap();
        drop(buffer);
        // Only the control thread can deliver the play, so it has nothing left to do after this.
        while freed.try_recv().is_err() {
            renderer.render(&mut [0.0; 64]);
            std::thread::yield_now();
        }
        drop(context);
        renderer.render(&mut [0.0; 64]);
        assert!(freed.iter().count() < 10);
    });
}

/// Many more calls than a tokio task's budget allows, and a device closed within the task.
async fn play_in_a_task() {
    let mut rig = Rig::mono();
    let source = rig.drone(500.0);
    (0..300).for_each(|_| source.play().unwrap());
    tokio::task::yield_now().await;
    assert_near(rig.gain(), 1.0);
    rig.device.set_backend(NullBackend::paced(Format::default())).unwrap();
    source.set_looping(false).unwrap();
    source.wait();
    assert_eq!(source.state(), SourceState::Stopped);
}

#[test]
fn everything_works_inside_tokio_runtimes_of_both_flavours() {
    use tokio::runtime::Builder;
    for mut builder in [Builder::new_current_thread(), Builder::new_multi_thread()] {
        let runtime = builder.build().unwrap();
        without_hanging(move || {
            runtime.block_on(play_in_a_task());
            runtime.block_on(runtime.spawn(play_in_a_task())).unwrap();
        });
    }
}

#[test]
fn handles_can_be_dropped_by_a_threads_destructors() {
    thread_local!(static KEPT: std::cell::Cell<Option<Source>> = const { std::cell::Cell::new(None) });
    let mut rig = Rig::mono();
    let source = rig.drone(500.0);
    std::thread::spawn(|| KEPT.set(Some(source))).join().unwrap();
    assert!(rig.listen().is_silent());
}

#[test]
fn threads_that_share_a_live_device_each_read_their_own_writes() {
    without_hanging(|| {
        let device = Device::with_backend(NullBackend::paced(Format::default())).unwrap();
        let context = device.create_context().unwrap();
        let buffer = device.buffer(Format::mono(RATE), &tone(500.0, 100)).unwrap();
        let work = || {
            for round in 0..100 {
                let source = context.source().looping(true).build().unwrap();
                source.queue(&buffer).unwrap();
                context.batch(|| source.set_gain(round as f32).and(source.play())).unwrap();
                assert_eq!((source.state(), source.gain()), (SourceState::Playing, round as f32));
                source.stop().and(source.set_looping(false)).unwrap();
                assert_eq!(source.unqueue(1).unwrap()[0], buffer);
            }
        };
        std::thread::scope(|scope| {
            (0..4).for_each(|_| drop(scope.spawn(work)));
            (0..10)
                .for_each(|_| device.set_backend(NullBackend::paced(Format::default())).unwrap());
        });
        assert_eq!(buffer.state().unwrap(), BufferState::Unused);
        assert!(device.take_fault().is_none());
    });
}

//! Calls that race with the renderer, and the control steps of a device that has no threads.

use std::{
    sync::{Arc, Mutex, mpsc},
    time::Duration,
};

use aloud::{
    Connection, Device, Event, Format, Source,
    SourceState::*,
    backend::{Backend, BackendError, Pacing, Recovery, Renderer},
    raw::Deferral,
    replay::Replay,
};
use aloud_tests::*;

const MONO: Format = Format::mono(RATE);

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// Renders the scene that the renderer has, without the calls that were made since.
fn render(renderer: &mut Renderer, frames: usize) -> Vec<f32> {
    let mut samples = vec![0.0; frames];
    renderer.render(&mut samples);
    samples
}

fn play_callback(
    device: &Device,
    supply: impl FnMut(&mut [f32]) -> usize + Send + 'static,
) -> Source {
    let buffer = device.create_buffer().unwrap();
    buffer.fill_with(MONO, supply).unwrap();
    device.create_context().unwrap().source().buffer(&buffer).play().unwrap()
}

#[test]
fn a_buffer_that_a_playing_source_accepts_is_heard_although_the_renderer_ran_out_first() {
    let (device, _control, mut renderer) = MockBackend::without_threads(MONO, Recovery::Reopen);
    let (file, all) = (tempfile::NamedTempFile::new().unwrap(), staircase(300));
    device.record(file.path()).unwrap();
    let source = device.create_context().unwrap().source().build().unwrap();
    source.queue(&device.buffer(MONO, &all[..100]).unwrap()).and(source.play()).unwrap();
    let mut heard = pull(&device, &mut renderer, 50).samples().to_vec();
    source.queue(&device.buffer(MONO, &all[100..]).unwrap()).unwrap();
    heard.extend(render(&mut renderer, 80));
    assert_eq!((source.state(), source.processed()), (Playing, 1));
    device.engine().step(ms(1));
    heard.extend(pull(&device, &mut renderer, 250).samples());
    assert_eq!((source.state(), source.processed()), (Stopped, 2));
    assert!(heard.iter().filter(|&&it| it != 0.0).eq(&all));
    device.stop_recording().unwrap();
    assert_samples(&Replay::open(file.path()).unwrap().segments().unwrap()[0], &heard);
}

#[test]
fn what_a_getter_calls_processed_can_be_unqueued_while_updates_are_deferred() {
    let mut rig = Rig::mono();
    let (source, _notes) = rig.queue_of(&[300.0, 500.0, 700.0]);
    source.set_looping(true).and(source.play()).unwrap();
    rig.render(2 * WINDOW + 100);
    rig.device.engine().defer(rig.context.id(), Deferral::Properties).unwrap();
    source.set_looping(false).and(source.set_gain(0.0)).unwrap();
    assert_eq!(source.unqueue(source.processed()).unwrap().len(), 2);
    assert_eq!(rig.melody(1), [700]);
    rig.device.engine().defer(rig.context.id(), Deferral::Off).unwrap();
    assert!(rig.listen().is_silent());
}

#[test]
fn stopping_a_callback_source_does_not_split_a_batch() {
    let (device, mut capture) = Device::offline(MONO);
    let made = play_callback(&device, |out| (out.fill(0.25), out.len()).1);
    let (context, level) = (made.context(), device.buffer(MONO, &[0.5f32; 100]).unwrap());
    let other = context.source().buffer(&level).build().unwrap();
    capture.render(SETTLE);
    context.batch(|| {
        other.set_looping(true).and(other.play()).and(made.stop()).unwrap();
        assert_samples(&capture.render(SETTLE), &[0.25; SETTLE]);
    });
    capture.render(SETTLE);
    assert_samples(&capture.render(100), &[0.5; 100]);
}

#[test]
fn a_callback_can_stop_its_own_source() {
    without_hanging(|| {
        let (device, _control, mut renderer) = MockBackend::without_threads(MONO, Recovery::Reopen);
        let (own, handle) = mpsc::channel::<Arc<Source>>();
        let source = Arc::new(play_callback(&device, move |out| {
            handle.try_iter().for_each(|source| source.stop().unwrap());
            out.len()
        }));
        own.send(source.clone()).unwrap();
        pull(&device, &mut renderer, 100);
        assert_eq!(source.state(), Stopped);
    });
}

#[test]
fn steps_flush_free_and_deliver_events_at_the_times_that_they_are_given() {
    let (device, _control, mut renderer) = MockBackend::without_threads(MONO, Recovery::Reopen);
    let (engine, states) = (device.engine(), Arc::new(Mutex::new(Vec::new())));
    let seen = states.clone();
    let _subscription = device.on_event(move |event| {
        if let Event::SourceState { state, .. } = event {
            seen.lock().unwrap().push(state);
        }
    });
    let (context, click) =
        (device.create_context().unwrap(), device.buffer(MONO, &[0.5f32]).unwrap());
    context.source().buffer(&click).play().unwrap();
    assert_eq!(engine.step(ms(10)), Some(ms(11)));
    assert_eq!(render(&mut renderer, 1), [0.0]);
    engine.step(ms(11));
    assert_eq!(render(&mut renderer, 2), [0.5, 0.0]);
    let (mut due, mut steps) = (Some(ms(12)), 0);
    while let Some(now) = due {
        (due, steps) = (engine.step(now), steps + 1);
        render(&mut renderer, 1);
        assert!(steps < 10, "an idle device never rests");
    }
    assert_eq!(*states.lock().unwrap(), [Playing, Stopped]);
    click.delete().unwrap();
}

#[test]
fn a_paused_device_rests_although_its_renderer_holds_an_old_scene() {
    let (device, _control, mut renderer) = MockBackend::without_threads(MONO, Recovery::Reopen);
    render(&mut renderer, 1);
    let _context = device.create_context().unwrap();
    device.pause();
    let engine = device.engine();
    assert_eq!(engine.step(ms(10)).and_then(|due| engine.step(due)), None);
    device.resume();
    assert!(engine.step(ms(20)).is_some(), "the old scene is never freed");
}

#[test]
fn steps_keep_time_and_reopen_a_lost_output_with_pauses_that_double() {
    let (device, control, renderer) = MockBackend::without_threads(MONO, Recovery::Reopen);
    control.set(MONO, Some(Failure::Error(Step::Open)));
    control.steps.try_iter().count();
    drop(renderer);
    let attempts = (0..300).filter(|&now| {
        device.engine().step(ms(now));
        control.steps.try_iter().filter(|&step| step == Step::Open).count() > 0
    });
    assert_eq!(attempts.collect::<Vec<_>>(), [10, 30, 70, 150]);
    assert_eq!((device.output().connection, device.clock()), (Connection::Reopening, ms(300)));
    control.set(MONO, None);
    device.engine().step(ms(310));
    assert_eq!(device.output().connection, Connection::Connected);
}

#[test]
fn a_stepped_backend_can_report_its_loss() {
    struct Stepped(mpsc::Sender<Renderer>);
    impl Backend for Stepped {
        fn name(&self) -> String {
            "stepped".to_owned()
        }

        fn open(&mut self) -> Result<Format, BackendError> {
            Ok(MONO)
        }

        fn start(&mut self, renderer: Renderer) -> Result<(), BackendError> {
            self.0.send(renderer).map_err(|_| "the test is over".into())
        }

        fn stop(&mut self) {}

        fn pacing(&self) -> Pacing {
            Pacing::Stepped
        }
    }
    let (sender, renderers) = mpsc::channel();
    let device = Device::with_backend(Stepped(sender)).unwrap();
    let (source, mut renderer) =
        (play_callback(&device, |out| out.len()), renderers.recv().unwrap());
    let mut events = device.events();
    renderer.monitor().report_loss("unplugged");
    render(&mut renderer, 10);
    assert!(
        events.any(|it| matches!(it, Event::Disconnected { cause, .. } if cause == "unplugged"))
    );
    assert_eq!((device.output().connection, source.state()), (Connection::Lost, Stopped));
}

#[test]
fn a_backend_that_is_slow_to_open_holds_up_no_other_call() {
    struct Slow(mpsc::SyncSender<()>);
    impl Backend for Slow {
        fn name(&self) -> String {
            "slow".to_owned()
        }

        fn open(&mut self) -> Result<Format, BackendError> {
            self.0.send(()).and_then(|()| self.0.send(()))?;
            Err("it timed out".into())
        }

        fn start(&mut self, _: Renderer) -> Result<(), BackendError> {
            Ok(())
        }

        fn stop(&mut self) {}
    }
    without_hanging(|| {
        let (mut rig, (sender, opening)) = (Rig::mono(), mpsc::sync_channel(0));
        let device = rig.device.clone();
        let swap = std::thread::spawn(move || device.set_backend(Slow(sender)));
        opening.recv().unwrap();
        let _source = rig.drone(500.0);
        rig.device.set_limiter(true);
        assert_near(rig.gain(), 1.0);
        opening.recv().unwrap();
        assert!(swap.join().unwrap().is_err());
    });
}

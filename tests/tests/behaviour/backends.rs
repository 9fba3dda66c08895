//! The null and capture backends, and backends that are swapped, fail or panic.

use aloud::{
    Connection, Device, ErrorKind, Event, Events, Format, Hrtf, Layout,
    SourceState::*,
    Take,
    backend::{CaptureBackend, NullBackend, Recovery},
    effect::Equalizer,
};
use aloud_tests::*;

const MONO: Format = Format::mono(RATE);

fn play(device: &Device, samples: &[f32]) -> aloud::Source {
    let buffer = device.buffer(MONO, samples).unwrap();
    device.create_context().unwrap().source().buffer(&buffer).play().unwrap()
}

fn drone(device: &Device) -> aloud::Source {
    let source = play(device, &tone(500.0, RATE as usize));
    source.set_looping(true).unwrap();
    source
}

fn await_loss(events: &Events) -> String {
    await_event(events, |event| match event {
        Event::Interrupted { cause, .. } => Some(format!("interrupted: {cause}")),
        Event::Disconnected { cause, .. } => Some(format!("disconnected: {cause}")),
        _ => None,
    })
}

fn await_return(events: &Events) {
    await_event(events, |event| matches!(event, Event::Reconnected { .. }).then_some(()));
}

#[test]
fn time_passes_on_the_null_backend_by_hand_or_by_the_clock() {
    without_hanging(|| {
        let (backend, mut stepper) = NullBackend::stepped(MONO);
        let device = Device::with_backend(backend).unwrap();
        let source = play(&device, &staircase(2_000));
        stepper.step(1_000).unwrap();
        source.wait();
        assert_eq!((source.state(), source.offset_frames()), (Playing, 1_000));
        device.set_backend(NullBackend::paced(MONO)).unwrap();
        source.wait();
        assert!(source.state() == Stopped && device.has_limiter());
    });
}

#[test]
fn a_stepped_wav_holds_what_was_played_and_an_unwritable_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (backend, mut stepper) = CaptureBackend::stepped_to_wav(MONO, folder.path().join("a.wav"));
    let _source = play(&Device::with_backend(backend).unwrap(), &staircase(20_000));
    stepper.step(20_000).unwrap();
    assert_samples(&Take::load(folder.path().join("a.wav")).unwrap(), &staircase(20_000));
    let nowhere = CaptureBackend::paced_to_wav(MONO, folder.path().join("no/b.wav"));
    assert_refused(Device::with_backend(nowhere), ErrorKind::Device, "b.wav");
}

#[test]
fn a_captured_wav_names_the_speakers_of_its_layout() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.wav");
    for (layout, mask) in
        [(Layout::Mono, 0x4u32), (Layout::Quad, 0x33), (Layout::Surround71, 0x63f)]
    {
        let (backend, mut stepper) =
            CaptureBackend::stepped_to_wav(Format::new(layout, RATE), &path);
        let _device = Device::with_backend(backend).unwrap();
        stepper.step(100).unwrap();
        assert_eq!(std::fs::read(&path).unwrap()[40..44], mask.to_le_bytes());
        assert_eq!(Take::load(&path).unwrap().frames(), 100);
    }
}

#[test]
fn a_paced_wav_is_valid_while_its_device_is_open() {
    without_hanging(|| {
        let folder = tempfile::tempdir().unwrap();
        let (path, samples) = (folder.path().join("live.wav"), staircase(2_000));
        let device = Device::with_backend(CaptureBackend::paced_to_wav(MONO, &path)).unwrap();
        play(&device, &samples).wait();
        // The file is written a little behind the renderer.
        while !Take::load(&path).unwrap().samples().windows(2_000).any(|run| run == samples) {
            play(&device, &[0.0; 500]).wait();
        }
    });
}

#[test]
fn a_swap_goes_on_from_the_very_frame_and_the_old_backend_is_stopped_and_silent() {
    let (device, control, mut old) = MockBackend::device(MONO, Recovery::Disconnect);
    let (samples, mut events) = (staircase(1_000), device.events());
    let _source = play(&device, &samples);
    pull(&device, &mut old, 300);
    let (backend, mut capture) = CaptureBackend::stepped(MONO);
    device.set_backend(backend).unwrap();
    assert!(pull(&device, &mut old, 300).is_silent());
    drop(old);
    assert_samples(&capture.render(300), &samples[300..600]);
    assert_eq!(control.steps.iter().collect::<Vec<_>>(), [Step::Open, Step::Start, Step::Stop]);
    assert!(events.all(|event| matches!(event, Event::SourceState { .. })));
}

#[test]
fn a_swap_in_the_middle_of_rendering_loses_and_repeats_nothing() {
    let (device, _control, mut old) = MockBackend::device(MONO, Recovery::Disconnect);
    let (samples, (began, rendering)) = (staircase(1 << 19), std::sync::mpsc::channel());
    let _source = play(&device, &samples);
    let (backend, mut capture) = CaptureBackend::stepped(MONO);
    let (before, after) = std::thread::scope(|scope| {
        let before = scope.spawn(|| {
            let mut take = pull(&device, &mut old, 1);
            began.send(()).unwrap();
            take.append(&pull(&device, &mut old, 500_000));
            take
        });
        rendering.recv().unwrap();
        device.set_backend(backend).unwrap();
        let after = capture.render(1_000);
        (before.join().unwrap(), after)
    });
    let played = before.samples().iter().take_while(|&&sample| sample != 0.0).count();
    assert_samples(&after, &samples[played..][..1_000]);
}

#[test]
fn sources_effects_fades_and_the_clock_survive_a_change_of_rate_and_layout() {
    let mut rig = Rig::default();
    rig.device.set_hrtf(Some(Hrtf::built_in()));
    let (wet, slot) = (rig.drone(500.0), rig.context.create_effect_slot(Equalizer::default()));
    wet.set_filter(aloud::Filter::NONE.with_gain(0.0)).unwrap();
    wet.set_send(0, slot.as_ref().unwrap(), aloud::Filter::NONE).unwrap();
    wet.fade_out(time_of(4 * WINDOW)).unwrap();
    rig.render(WINDOW);
    for format in [Format::new(Layout::Surround51, 96_000), Format::mono(8_000), Format::default()]
    {
        let (backend, mut capture) = CaptureBackend::stepped(format);
        rig.device.set_backend(backend).unwrap();
        assert_eq!((rig.device.output().format, wet.state()), (format, Playing));
        assert_eq!(rig.device.hrtf().is_some(), format.layout == Layout::Stereo);
        assert_near(capture.render_for(time_of(WINDOW)).pitch().unwrap(), 500.0);
    }
    assert_eq!((wet.state(), rig.device.clock()), (Stopped, time_of(4 * WINDOW)));
}

#[test]
fn a_swap_that_fails_or_panics_names_the_cause_and_leaves_the_old_backend_playing() {
    let (mut rig, samples) = (Rig::mono(), staircase(1_000));
    let _source = play(&rig.device, &samples);
    let (unplugged, panicked) = ("card: the card is unplugged", "panicked: the card is unplugged");
    let table = [
        (MONO, Some(Failure::Error(Step::Open)), ErrorKind::Device, unplugged),
        (MONO, Some(Failure::Error(Step::Start)), ErrorKind::Device, unplugged),
        (MONO, Some(Failure::Panic(Step::Open)), ErrorKind::Panic, panicked),
        (MONO, Some(Failure::Panic(Step::Start)), ErrorKind::Panic, panicked),
        (Format::new(Layout::Rear, RATE), None, ErrorKind::Device, "rear stereo"),
    ];
    for ((format, failure, kind, words), next) in table.into_iter().zip(samples.chunks(100)) {
        let (card, control) = MockBackend::new(format, Recovery::Reopen);
        control.set(format, failure);
        assert_refused(rig.device.set_backend(card), kind, words);
        assert_eq!(control.steps.iter().last(), Some(Step::Stop));
        assert_samples(&rig.render(100), next);
    }
}

#[test]
fn a_panic_in_stop_is_a_fault_and_the_swap_goes_ahead() {
    let (device, control, _renderer) = MockBackend::device(MONO, Recovery::Reopen);
    let (_source, (backend, mut capture)) = (drone(&device), CaptureBackend::stepped(MONO));
    control.set(MONO, Some(Failure::Panic(Step::Stop)));
    device.set_backend(backend).unwrap();
    assert_eq!(device.take_fault().unwrap().kind(), ErrorKind::Panic);
    assert!(!capture.render(100).is_silent());
}

#[test]
fn a_lost_default_output_is_reopened_while_time_runs_on() {
    let (device, control, mut renderer) = MockBackend::device(MONO, Recovery::Reopen);
    let (source, events) = (drone(&device), device.events());
    for (failure, format) in [
        (Failure::Error(Step::Open), Format::stereo(44_100)),
        (Failure::Panic(Step::Start), Format::new(Layout::Quad, 96_000)),
    ] {
        control.set(MONO, Some(failure));
        renderer.monitor().report_loss("the server died");
        assert_eq!(await_loss(&events), "interrupted: the server died");
        assert_eq!(device.output().connection, Connection::Reopening);
        let _short = play(&device, &[0.5; 2_000]);
        await_stop(&events);

        control.set(format, None);
        renderer = control.renderer();
        await_return(&events);
        let output = device.output();
        assert_eq!((output.connection, output.format), (Connection::Connected, format));
        pull(&device, &mut renderer, SETTLE);
        assert_near(pull(&device, &mut renderer, WINDOW).pitch().unwrap(), 500.0);
        assert_eq!(source.state(), Playing);
    }
}

#[test]
fn a_lost_named_output_stops_all_sources_until_a_new_backend_revives_it() {
    let (device, control, renderer) = MockBackend::device(MONO, Recovery::Disconnect);
    let (source, events) = (drone(&device), device.events());
    let audio_thread = std::thread::spawn(move || {
        let _renderer = renderer;
        panic!("in the callback");
    });
    audio_thread.join().unwrap_err();
    assert_eq!(await_loss(&events), "disconnected: the backend's audio thread panicked");
    assert_eq!((device.output().connection, source.state()), (Connection::Lost, Stopped));
    assert_eq!(control.steps.iter().collect::<Vec<_>>(), [Step::Open, Step::Start, Step::Stop]);
    source.play().unwrap();
    assert_eq!(source.state(), Stopped);

    let (backend, mut capture) = CaptureBackend::stepped(MONO);
    device.set_backend(backend).unwrap();
    source.play().unwrap();
    assert_near(capture.render(WINDOW).pitch().unwrap(), 500.0);
}

#[test]
fn a_held_source_keeps_its_place_through_a_loss_and_then_goes_on() {
    let (device, _control, mut renderer) = MockBackend::device(MONO, Recovery::Disconnect);
    let (held, stopped, events) = (drone(&device), drone(&device), device.events());
    held.context().set_hold_on_disconnect(true).unwrap();
    pull(&device, &mut renderer, 1_000);
    renderer.monitor().report_loss("unplugged");
    assert_eq!(await_loss(&events), "disconnected: unplugged");
    assert_eq!((held.state(), stopped.state()), (Playing, Stopped));
    let place = held.offset_frames();

    let (backend, mut capture) = CaptureBackend::stepped(MONO);
    device.set_backend(backend).unwrap();
    assert_near(capture.render(WINDOW).pitch().unwrap(), 500.0);
    assert_eq!(held.offset_frames(), place + WINDOW as u64);
}

#[test]
fn closing_or_swapping_during_recovery_leaves_no_backend_running() {
    without_hanging(|| {
        for round in 0..60 {
            let (device, control, renderer) = MockBackend::device(MONO, Recovery::Reopen);
            let events = device.events();
            control.set(MONO, (round % 2 == 0).then_some(Failure::Error(Step::Open)));
            drop(renderer);
            if round % 3 == 0 {
                await_loss(&events);
            }
            (0..round).for_each(|_| std::thread::yield_now());
            if round % 5 < 2 {
                let (backend, mut capture) = CaptureBackend::stepped(MONO);
                device.set_backend(backend).unwrap();
                let _source = play(&device, &[0.5]);
                assert_samples(&capture.render(1), &[0.5]);
            }
            drop(device);
            let steps: Vec<_> = control.steps.iter().filter(|&step| step != Step::Start).collect();
            assert!(steps.chunks(2).all(|pair| pair == [Step::Open, Step::Stop]), "{steps:?}");
        }
    });
}

#[test]
fn what_a_backend_reports_shows_in_the_stats() {
    let (device, _control, mut renderer) = MockBackend::device(MONO, Recovery::Reopen);
    let _source = drone(&device);
    renderer.monitor().report_underrun();
    renderer.monitor().report_latency(time_of(480));
    pull(&device, &mut renderer, 100);
    let stats = device.stats();
    assert_eq!((stats.underruns, stats.latency, stats.mixed_voices), (1, time_of(480), 1));
    assert!(stats.load > 0.0);
}

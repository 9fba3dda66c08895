//! Tests of the Rust API that need no sound output. Each is exported with a name that starts with
//! `check_`, and fails by a panic or an error.

use std::{
    fmt::Debug,
    io::{self, Write},
    sync::{Arc, Mutex},
    time::Duration,
};

use aloud::{
    Device, Event, Format, Hrtf, Input, Layout, Sound, SoundAsset, SourceState,
    backend::{CaptureBackend, NullBackend, WebBackend},
    replay::{Inspection, Replay},
};
use wasm_bindgen::prelude::*;

type Outcome = Result<(), JsError>;

const MONO: Format = Format::mono(48_000);
const CLICK: [f32; 600] = [0.5; 600];

#[track_caller]
fn assert_refused<T>(result: Result<T, impl ToString + Debug>, cause: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

#[wasm_bindgen]
pub fn check_what_needs_files_is_refused() -> Outcome {
    let (device, mut capture) = Device::offline(Format::default());
    let history = device.keep_history(Duration::from_secs(1))?;
    let (take, cause) = (capture.render(600), "not supported on this platform");
    assert_refused(device.load("bell.ogg"), cause);
    assert_refused(Sound::open("bell.ogg"), cause);
    assert_refused(SoundAsset::open("bell.ogg"), cause);
    assert_refused(Hrtf::load("ears.sofa"), cause);
    assert_refused(aloud::read_table("table.txt"), cause);
    assert_refused(device.record("run.aloud"), cause);
    assert_refused(history.save("run.aloud"), cause);
    assert_refused(Replay::open("run.aloud"), cause);
    assert_refused(Inspection::of("run.aloud"), cause);
    assert_refused(take.save("take.wav"), cause);
    assert_refused(device.set_backend(CaptureBackend::stepped_to_wav(MONO, "take.wav").0), cause);
    Ok(())
}

#[wasm_bindgen]
pub fn check_what_needs_threads_or_other_devices_is_refused() -> Outcome {
    assert_refused(Device::with_backend(NullBackend::paced(MONO)), "cannot start a thread");
    assert_refused(Device::with_backend(CaptureBackend::paced(MONO).0), "cannot start a thread");
    assert_refused(Input::open(None, MONO, 4_800), "on the web");
    assert_refused(aloud::watch_devices(|_| {}), "on the web");
    assert_refused(Device::open("Speakers"), "only the output \"Web Audio\"");
    let wide = WebBackend::new().with_layout(Layout::Surround71);
    assert_refused(Device::with_backend(wide), "mono, stereo, quad or 5.1");
    assert_refused(Device::with_backend(WebBackend::new().with_destination(7)), "AudioNode");
    assert!(Input::names()?.is_empty());
    assert_eq!(Device::outputs()?, ["Web Audio"]);
    Ok(())
}

#[wasm_bindgen]
pub fn check_waiting_returns_at_once() -> Outcome {
    let device = Device::open_default()?;
    let (context, events) = (device.create_context()?, device.events());
    assert!(events.wait(Duration::from_secs(3_600)).is_none());
    let source = context.source().buffer(&device.buffer(MONO, &CLICK)?).looping(true).play()?;
    source.wait();
    device.pause();
    device.resume();
    assert_eq!(source.state(), SourceState::Playing);
    Ok(())
}

#[wasm_bindgen]
pub fn check_a_handler_hears_of_an_end_and_may_close_the_device() -> Outcome {
    let (device, mut capture) = Device::offline(Format::default());
    let source = device.create_context()?.source().buffer(&device.buffer(MONO, &CLICK)?).play()?;
    let (mut events, held) = (device.events(), Arc::new(Mutex::new(Some(source))));
    let is_end =
        |event: &Event| matches!(event, Event::SourceState { state: SourceState::Stopped, .. });
    let shared = held.clone();
    let _subscription = device.on_event(move |event| {
        shared.lock().unwrap().take_if(|_| is_end(&event));
    })?;
    drop(device);
    assert!(!capture.render(4_800).is_silent());
    assert!(held.lock().unwrap().is_none() && events.any(|event| is_end(&event)));
    Ok(())
}

#[wasm_bindgen]
pub fn check_a_callback_that_holds_handles_plays_and_is_dropped() -> Outcome {
    let (device, mut capture) = Device::offline(Format::default());
    let (context, buffer, alive) =
        (device.create_context()?, device.create_buffer()?, Arc::new(()));
    let held = (device.buffer(MONO, &CLICK)?, context.source().build()?, alive.clone());
    buffer.fill_with(MONO, move |out| {
        let _held = &held;
        out.fill(0.5);
        out.len()
    })?;
    let source = context.source().buffer(&buffer).play()?;
    assert!(!capture.render(600).is_silent());
    source.stop()?;
    drop((source, buffer));
    capture.render(4_800);
    assert_eq!(Arc::strong_count(&alive), 1);
    Ok(())
}

#[wasm_bindgen]
pub fn check_a_jitter_buffer_plays_what_is_pushed() -> Outcome {
    let (device, mut capture) = Device::offline(Format::default());
    let chat = device.create_jitter_buffer(MONO, Duration::from_millis(20))?;
    let _source = device.create_context()?.source().buffer(chat.buffer()).play()?;
    assert!(capture.render(600).is_silent());
    (0..4).try_for_each(|_| chat.push(&CLICK))?;
    assert!(!capture.render(2_400).is_silent());
    Ok(())
}

/// Takes so many bytes, and then fails.
#[derive(Clone)]
struct Disk(Arc<Mutex<Vec<u8>>>, usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut written = self.0.lock().unwrap();
        match written.len() + bytes.len() <= self.1 {
            true => written.write(bytes),
            false => Err(io::Error::other("the quota is used up")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[wasm_bindgen]
pub fn check_a_recording_to_a_writer_replays_or_tells_why_not() -> Outcome {
    let (device, mut capture) = Device::offline(Format::default());
    let (context, disk) = (device.create_context()?, Disk(Arc::default(), usize::MAX));
    device.record_to(disk.clone())?;
    let _source = context.source().buffer(&device.buffer(MONO, &CLICK)?).looping(true).play()?;
    let played = capture.render(4_800);
    device.stop_recording()?;
    let recording = disk.0.lock().unwrap().clone();
    assert_eq!(Replay::from_bytes(recording.clone())?.segments()?[0].samples(), played.samples());
    assert!(Inspection::from_bytes(recording)?.to_svg().contains("<svg"));

    device.record_to(Disk(Arc::default(), 100))?;
    assert!(!capture.render(4_800).is_silent());
    assert_refused(device.stop_recording(), "the quota is used up");
    Ok(())
}

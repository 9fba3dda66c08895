//! Playing, and carrying on when outputs come and go.

use std::{fs, process::Command, sync::mpsc, time::Duration};

use aloud::{
    Channel, Device, DeviceChange, DeviceKind, Event, Events, Format, Source, SourceState,
    backend::CpalBackend,
};

use super::{
    daemon::Process,
    server::{Server, TIMEOUT, wait_until},
};
use crate::test_dir::{ALOUD, succeeds, tone};

pub const SURROUND: &str =
    "channels=6 channel_map=front-left,front-right,rear-left,rear-right,front-center,lfe";

/// Has the command play for longer than any test lasts.
pub fn play_long_tone(aloud: &mut Command) -> Process {
    tone(20).save("long.wav").unwrap();
    Process::spawn(aloud.args(["play", "long.wav", "--pitch", "0.1"]))
}

pub fn loop_tone(device: &Device) -> Source {
    let buffer = device.buffer(Format::mono(48_000), tone(1).samples()).unwrap();
    device.create_context().unwrap().source().buffer(&buffer).pan(0.0).looping(true).play().unwrap()
}

#[track_caller]
pub fn wait_for(events: &Events, wanted: impl Fn(&Event) -> bool) {
    while !wanted(&events.wait(TIMEOUT).expect("the event never came")) {}
}

pub fn is_back_on(wanted: &str) -> impl Fn(&Event) -> bool {
    move |event| matches!(event, Event::Reconnected { name, .. } if name == wanted)
}

test_on!(a_tone_comes_back_whole_and_on_the_right: pulseaudio, pipewire, cpal);
fn a_tone_comes_back_whole_and_on_the_right(server: &mut Server) {
    tone(2).save("two.wav").unwrap();
    let recording = server.listen("first");
    succeeds(Command::new(ALOUD).args(["play", "two.wav", "--at", "1,0,0"]));
    let take = recording.take_later();
    // The tone's first sample is 0.
    let start = take.first_audible().unwrap() - 1;
    let (sound, after) = (take.slice(start..start + 96_000), take.slice(start + 96_000..));
    assert!(after.is_silent() && sound.balance() > 0.9);
    for (heard, sent) in sound.channel(Channel::Right).iter().zip(tone(2).samples()) {
        assert!((heard - sent).abs() < 1e-3);
    }
}

test_on!(play_outlives_its_stream_its_sink_and_its_server: pulseaudio, pipewire, cpal);
fn play_outlives_its_stream_its_sink_and_its_server(server: &mut Server) {
    let mut play = play_long_tone(&mut Command::new(ALOUD));
    server.listen("first").wait_for_sound();

    server.kill_stream("sink-input");
    server.listen("first").wait_for_sound();

    server.pactl("unload-module module-null-sink");
    server.add_sink("second", "rate=44100 channels=1");
    server.listen("second").wait_for_sound();

    server.kill();
    server.revive();
    server.listen("first").wait_for_sound();
    assert_eq!(play.0.try_wait().unwrap(), None);
}

test_on!(a_named_output_reports_its_loss_and_does_not_play_elsewhere: pulseaudio, pipewire);
fn a_named_output_reports_its_loss_and_does_not_play_elsewhere(server: &mut Server) {
    let module = server.add_sink("headset", "");
    let device = Device::open("headset").unwrap();
    let (events, tone) = (device.events(), loop_tone(&device));
    server.listen("headset").wait_for_sound();

    let recording = server.listen("first");
    server.pactl(&format!("unload-module {module}"));
    wait_for(&events, |event| matches!(event, Event::Disconnected { .. }));
    assert_eq!(tone.state(), SourceState::Stopped);
    assert!(recording.take_later().is_silent());
    let refusal = Device::open("headset").unwrap_err().to_string();
    assert_eq!(refusal, "headset: there is no such output, only \"first\"");
}

test_on!(a_held_source_waits_for_its_lost_output_and_plays_on_the_next: pulseaudio);
fn a_held_source_waits_for_its_lost_output_and_plays_on_the_next(server: &mut Server) {
    let module = server.add_sink("headset", "");
    let device = Device::open("headset").unwrap();
    let (events, tone) = (device.events(), loop_tone(&device));
    tone.context().set_hold_on_disconnect(true).unwrap();
    server.listen("headset").wait_for_sound();

    server.pactl(&format!("unload-module {module}"));
    wait_for(&events, |event| matches!(event, Event::Disconnected { .. }));
    let (place, later) = (tone.offset_frames(), device.clock() + Duration::from_millis(100));
    wait_until("time runs on", || device.clock() > later);
    assert_eq!((tone.state(), tone.offset_frames()), (SourceState::Playing, place));

    device.set_backend(CpalBackend::named("first")).unwrap();
    server.listen("first").wait_for_sound();
}

test_on!(losses_leak_no_thread_or_descriptor: pulseaudio, pipewire, cpal);
fn losses_leak_no_thread_or_descriptor(server: &mut Server) {
    let census =
        || ["task", "fd"].map(|it| fs::read_dir(format!("/proc/self/{it}")).unwrap().count());
    let before = census();
    let device = Device::open_default().unwrap();
    let events = device.events();
    for _ in 0..3 {
        server.force_reconnection("sink-input");
        wait_for(&events, |event| matches!(event, Event::Reconnected { .. }));
    }
    drop(device);
    wait_until("all threads and descriptors are gone", || census() == before);
}

test_on!(a_watch_hears_of_outputs_that_come_and_go: pulseaudio, pipewire);
fn a_watch_hears_of_outputs_that_come_and_go(server: &mut Server) {
    let (sender, heard) = mpsc::channel();
    let _watch = aloud::watch_devices(move |event| sender.send(event).unwrap()).unwrap();
    let expect = |change, name: &str| {
        let mut events = std::iter::repeat_with(|| heard.recv_timeout(TIMEOUT).unwrap());
        let event = events.find(|event| event.kind == DeviceKind::Output).unwrap();
        assert_eq!((event.change, event.name.as_str()), (change, name));
    };
    let module = server.add_sink("headset", "");
    expect(DeviceChange::Added, "headset");
    server.set_default("sink", "headset");
    expect(DeviceChange::DefaultChanged, "headset");
    server.set_default("sink", "first");
    expect(DeviceChange::DefaultChanged, "first");
    server.pactl(&format!("unload-module {module}"));
    expect(DeviceChange::Removed, "headset");
}

//! Playing, and carrying on when outputs come and go.

use std::{fs, process::Command, process::Stdio, sync::mpsc};

use aloud::{
    Channel, Connection, Device, DeviceChange, DeviceKind, Event, Events, Format, Layout, Source,
    SourceState,
};
use aloud_test_tools::need;

use super::server::{PATIENCE, Process, Route, Server, wait_until, with_server};
use crate::desk::{ALOUD, HERTZ, assert_near, succeeds, tone};

pub fn hum(device: &Device) -> Source {
    let buffer = device.buffer(Format::mono(48_000), tone(1).samples()).unwrap();
    device.create_context().unwrap().source().buffer(&buffer).pan(0.0).looping(true).play().unwrap()
}

#[track_caller]
pub fn wait_for(events: &Events, wanted: impl Fn(&Event) -> bool) {
    while !wanted(&events.wait(PATIENCE).expect("the event never came")) {}
}

pub fn is_back_on(wanted: &str) -> impl Fn(&Event) -> bool {
    move |event| matches!(event, Event::Reconnected { name, .. } if name == wanted)
}

fn comes_back_whole(server: &mut Server) {
    tone(2).save("two.wav").unwrap();
    let ear = server.listen("first");
    succeeds(Command::new(ALOUD).args(["play", "two.wav", "--at", "1,0,0"]));
    let take = ear.take_later();
    // The tone's first sample is 0.
    let start = take.first_audible().unwrap() - 1;
    let (sound, after) = (take.slice(start..start + 96_000), take.slice(start + 96_000..));
    assert!(after.is_silent() && sound.balance() > 0.9);
    for (heard, sent) in sound.channel(Channel::Right).iter().zip(tone(2).samples()) {
        assert!((heard - sent).abs() < 1e-3);
    }
}

#[test]
fn a_tone_comes_back_whole_and_on_the_right() {
    need!(Pulse);
    with_server(Route::Direct, comes_back_whole);
}

#[test]
fn a_tone_comes_back_whole_and_on_the_right_through_alsa() {
    need!(Pulse, AlsaPlugin);
    with_server(Route::Alsa, comes_back_whole);
}

fn carries_on(server: &mut Server) {
    tone(20).save("long.wav").unwrap();
    let mut play = Command::new(ALOUD);
    let play = play.args(["play", "long.wav", "--pitch", "0.1"]).stderr(Stdio::null());
    let mut play = Process(play.spawn().unwrap());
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

#[test]
fn play_outlives_its_stream_its_sink_and_its_server() {
    need!(Pulse);
    with_server(Route::Direct, carries_on);
}

#[test]
fn play_outlives_its_stream_its_sink_and_its_server_through_alsa() {
    need!(Pulse, AlsaPlugin);
    with_server(Route::Alsa, carries_on);
}

#[test]
fn the_default_output_follows_the_system_into_another_layout() {
    need!(Pulse);
    with_server(Route::Direct, |server| {
        let device = Device::open_default().unwrap();
        let (events, _hum) = (device.events(), hum(&device));
        let map = "front-left,front-right,rear-left,rear-right,front-center,lfe";
        server.add_sink("cinema", &format!("channels=6 channel_map={map}"));
        assert_eq!(Device::outputs().unwrap(), ["first", "cinema"]);

        server.pactl("set-default-sink cinema");
        wait_for(&events, is_back_on("cinema"));
        assert_eq!(device.output().format.layout, Layout::Surround51);
        assert_eq!(Device::outputs().unwrap(), ["cinema", "first"]);
        let ear = server.listen("cinema");
        wait_until("there is sound", || !ear.take().is_silent());
        assert_near(ear.take_later().pitch().unwrap(), HERTZ);
    });
}

#[test]
fn a_stream_that_goes_quiet_counts_as_lost() {
    need!(Pulse);
    with_server(Route::Direct, |server| {
        let device = Device::open_default().unwrap();
        let (events, _hum) = (device.events(), hum(&device));
        server.listen("first").wait_for_sound();
        server.pactl("suspend-sink first 1");
        wait_for(&events, |event| matches!(event, Event::Interrupted { .. }));
        let then = device.clock();
        wait_until("time runs on", || device.clock() > then + PATIENCE / 100);
        assert_eq!(device.output().connection, Connection::Reopening);

        server.pactl("suspend-sink first 0");
        server.listen("first").wait_for_sound();
    });
}

#[test]
fn a_named_output_reports_its_loss_and_does_not_play_elsewhere() {
    need!(Pulse);
    with_server(Route::Direct, |server| {
        let module = server.add_sink("headset", "");
        let device = Device::open("headset").unwrap();
        let (events, hum) = (device.events(), hum(&device));
        server.listen("headset").wait_for_sound();

        let ear = server.listen("first");
        server.pactl(&format!("unload-module {module}"));
        wait_for(&events, |event| matches!(event, Event::Disconnected { .. }));
        assert_eq!(hum.state(), SourceState::Stopped);
        assert!(ear.take_later().is_silent());
        let refusal = Device::open("headset").unwrap_err().to_string();
        assert_eq!(refusal, "headset: there is no such output, only \"first\"");
    });
}

fn leaks_nothing(server: &mut Server) {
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

#[test]
fn losses_leak_no_thread_or_descriptor() {
    need!(Pulse);
    with_server(Route::Direct, leaks_nothing);
}

#[test]
fn losses_leak_no_thread_or_descriptor_through_alsa() {
    need!(Pulse, AlsaPlugin);
    with_server(Route::Alsa, leaks_nothing);
}

#[test]
fn the_server_lets_its_own_user_in_every_time_without_a_cookie() {
    need!(Pulse);
    with_server(Route::Direct, |_| {
        (0..500).for_each(|_| assert_eq!(Device::outputs().unwrap(), ["first"]));
    });
}

#[test]
fn a_watch_hears_of_outputs_that_come_and_go() {
    need!(Pulse);
    with_server(Route::Direct, |server| {
        let (sender, heard) = mpsc::channel();
        let _watch = aloud::watch_devices(move |event| sender.send(event).unwrap()).unwrap();
        let expect = |change, name: &str| {
            let mut events = std::iter::repeat_with(|| heard.recv_timeout(PATIENCE).unwrap());
            let event = events.find(|event| event.kind == DeviceKind::Output).unwrap();
            assert_eq!((event.change, event.name.as_str()), (change, name));
        };
        let module = server.add_sink("headset", "");
        expect(DeviceChange::Added, "headset");
        server.pactl("set-default-sink headset");
        expect(DeviceChange::DefaultChanged, "headset");
        server.pactl("set-default-sink first");
        expect(DeviceChange::DefaultChanged, "first");
        server.pactl(&format!("unload-module {module}"));
        expect(DeviceChange::Removed, "headset");
    });
}

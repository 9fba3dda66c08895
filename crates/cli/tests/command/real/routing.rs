//! Streams that are moved, suspended or paused, none of which is a loss.

use std::time::Duration;

use aloud::{Device, Event, Events, Format, Input, Layout, SourceState};

use super::{
    output::{SURROUND, is_back_on, loop_tone, wait_for},
    server::{Server, wait_until},
};

/// Waits until the device has rendered that much more.
pub fn let_play(device: &Device, seconds: u64) {
    let goal = device.clock() + Duration::from_secs(seconds);
    wait_until("time runs on", || device.clock() > goal);
}

#[track_caller]
fn assert_no_loss(events: &Events) {
    while let Some(event) = events.wait(Duration::ZERO) {
        assert!(
            !matches!(event, Event::Interrupted { .. } | Event::Disconnected { .. }),
            "{event:?}"
        );
    }
}

test_on!(a_moved_stream_stays_where_it_was_put: pulseaudio, pipewire, cpal);
fn a_moved_stream_stays_where_it_was_put(server: &mut Server) {
    server.add_sink("cinema", SURROUND);
    let device = Device::open_default().unwrap();
    let (events, _tone, stream) =
        (device.events(), loop_tone(&device), server.only_stream("sink-input"));
    for sink in ["cinema", "first"] {
        server.move_stream("sink-input", sink);
        server.listen(sink).wait_for_sound();
        let_play(&device, 1);
        assert!(server.is_stream_on("sink-input", sink));
        assert_eq!(server.only_stream("sink-input"), stream);
    }
    assert_no_loss(&events);
}

test_on!(a_moved_input_stays_where_it_was_put: pulseaudio, pipewire);
fn a_moved_input_stays_where_it_was_put(server: &mut Server) {
    server.add_sink("second", "");
    let input = Input::open(None, Format::mono(8_000), 8_000).unwrap();
    let events = input.events();
    input.start().unwrap();
    let stream = server.only_stream("source-output");
    server.move_stream("source-output", "second.monitor");
    input.read(&mut [0.0; 8_000]);
    wait_until("frames arrive", || input.available() == 8_000);
    assert!(server.is_stream_on("source-output", "second.monitor"));
    assert_eq!(server.only_stream("source-output"), stream);
    assert_no_loss(&events);
}

test_on!(a_stream_that_a_rule_sends_elsewhere_gets_that_devices_layout: pulseaudio);
fn a_stream_that_a_rule_sends_elsewhere_gets_that_devices_layout(server: &mut Server) {
    server.pactl("load-module module-stream-restore");
    server.add_sink("cinema", SURROUND);
    let before = Device::open_default().unwrap();
    server.move_stream("sink-input", "cinema");
    drop(before);
    let device = Device::open_default().unwrap();
    let output = device.output();
    assert_eq!((output.name.as_str(), output.format.layout), ("cinema", Layout::Surround51));
}

test_on!(the_default_output_follows_the_system_into_another_layout: pulseaudio, pipewire);
fn the_default_output_follows_the_system_into_another_layout(server: &mut Server) {
    let device = Device::open_default().unwrap();
    let (events, _tone) = (device.events(), loop_tone(&device));
    server.add_sink("cinema", SURROUND);
    assert_eq!(Device::outputs().unwrap(), ["first", "cinema"]);

    server.set_default("sink", "cinema");
    wait_for(&events, is_back_on("cinema"));
    assert_eq!(device.output().format.layout, Layout::Surround51);
    assert_eq!(Device::outputs().unwrap(), ["cinema", "first"]);
    server.listen("cinema").wait_for_sound();
}

test_on!(a_suspended_sink_is_not_lost_and_time_runs_on: pulseaudio, pipewire);
fn a_suspended_sink_is_not_lost_and_time_runs_on(server: &mut Server) {
    for device in [Device::open_default, || Device::open("first")] {
        let device = device().unwrap();
        let (events, tone, stream) =
            (device.events(), loop_tone(&device), server.only_stream("sink-input"));
        server.listen("first").wait_for_sound();
        server.pactl("suspend-sink first 1");
        let_play(&device, 2);
        server.pactl("suspend-sink first 0");
        server.listen("first").wait_for_sound();
        assert_eq!(
            (server.only_stream("sink-input"), tone.state()),
            (stream, SourceState::Playing)
        );
        assert_no_loss(&events);
    }
}

test_on!(a_stream_that_stalls_under_cpal_is_reopened: cpal);
fn a_stream_that_stalls_under_cpal_is_reopened(server: &mut Server) {
    let device = Device::open_default().unwrap();
    let (events, _tone) = (device.events(), loop_tone(&device));
    server.listen("first").wait_for_sound();
    server.pactl("suspend-sink first 1");
    wait_for(&events, |event| matches!(event, Event::Interrupted { .. }));
    server.pactl("suspend-sink first 0");
    server.listen("first").wait_for_sound();
}

test_on!(a_paused_device_lets_the_sink_sleep: pulseaudio, pipewire, cpal);
fn a_paused_device_lets_the_sink_sleep(server: &mut Server) {
    let device = Device::open_default().unwrap();
    let (events, _tone) = (device.events(), loop_tone(&device));
    let pause = || {
        server.listen("first").wait_for_sound();
        device.pause();
        wait_until("the stream is corked", || {
            server.pactl("list sink-inputs").contains("Corked: yes")
        });
    };
    pause();
    assert!(server.listen("first").take_later().is_silent());
    device.resume();
    pause();
    assert_no_loss(&events);
    drop((_tone, device));
    wait_until("the stream has gone", || server.streams("sink-input").is_empty());
}

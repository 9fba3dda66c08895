//! Recording what the server plays.

use std::fs;

use aloud::{Device, Event, Format, Input, Take};
use aloud_test_tools::need;

use super::{
    output::{hum, is_back_on, wait_for},
    server::{Route, Server, wait_until, with_server},
};
use crate::desk::{HERTZ, PEAK, assert_near};

const FORMAT: Format = Format::mono(22_050);

/// Reads until a quarter second holds the hum, whole. A busy machine may break any one of them.
fn wait_for_hum(input: &Input) {
    wait_until("the input hears the hum", || {
        let mut samples = vec![0.0; 5_500];
        wait_until("frames arrive", || input.available() >= samples.len());
        assert_eq!(input.read(&mut samples), samples.len());
        let take = Take::new(FORMAT, samples);
        // Centred, the hum has half its power on each side.
        let is_whole = (take.level() / (PEAK / 2.0) - 1.0).abs() < 0.01 && !take.has_clicks();
        is_whole.then(|| assert_near(take.pitch().unwrap(), HERTZ)).is_some()
    });
}

fn records_and_reopens(server: &mut Server) {
    let _hum = hum(&Device::open_default().unwrap());
    let input = Input::open(None, FORMAT, 22_050).unwrap();
    let events = input.events();
    assert_eq!((&input.name(), input.available()), (&Input::names().unwrap()[0], 0));
    input.start().unwrap();
    wait_for_hum(&input);

    server.force_reconnection("source-output");
    wait_for(&events, is_back_on(&input.name()));
    input.read(&mut [0.0; 22_050]);
    wait_for_hum(&input);

    wait_until("the input is full", || input.available() == 22_050);
    input.stop();
    wait_until("the hardware is let go", || server.streams("source-output").is_empty());
    assert_eq!((input.read(&mut [0.0; 30_000]), input.available()), (22_050, 0));
}

#[test]
fn the_default_input_records_in_the_format_asked_for_and_reopens() {
    need!(Pulse);
    with_server(Route::Direct, records_and_reopens);
}

#[test]
fn the_default_input_records_in_the_format_asked_for_and_reopens_through_alsa() {
    need!(Pulse, AlsaPlugin);
    with_server(Route::Alsa, records_and_reopens);
}

#[test]
fn recording_through_alsa_cannot_starve_the_server_by_priority() {
    need!(Pulse, AlsaPlugin);
    with_server(Route::Alsa, |_| {
        let input = Input::open(None, FORMAT, 1_000).unwrap();
        input.start().unwrap();
        wait_until("frames arrive", || input.available() > 0);
        let threads = fs::read_dir("/proc/self/task").unwrap();
        let mut stats = threads.flat_map(|it| fs::read_to_string(it?.path().join("stat")));
        let stat = stats.find(|stat| stat.contains("(cpal_alsa_in)")).unwrap();
        // The 40th field is the real-time priority.
        assert_eq!(stat.split(' ').nth(39), Some("0"));
    });
}

#[test]
fn a_named_input_reports_its_loss_and_starts_again_once_it_is_back() {
    need!(Pulse);
    with_server(Route::Direct, |server| {
        let module = server.add_sink("headset", "");
        let input = Input::open(Some("Monitor of headset"), FORMAT, 1_000).unwrap();
        let events = input.events();
        input.start().unwrap();
        server.pactl(&format!("unload-module {module}"));
        wait_for(&events, |event| matches!(event, Event::Disconnected { .. }));
        assert!(!input.is_connected() && input.start().is_err());

        server.add_sink("headset", "");
        input.read(&mut [0.0; 1_000]);
        input.start().unwrap();
        wait_until("frames arrive", || input.available() > 0);
        assert!(input.is_connected());
    });
}

//! Recording what the server plays.

use aloud::{Device, Event, Format, Input, Take};

use super::{
    output::{is_back_on, loop_tone, wait_for},
    server::{Server, wait_until},
};
use crate::test_dir::{HERTZ, PEAK, assert_near};

const FORMAT: Format = Format::mono(22_050);

/// Reads until a quarter second holds the tone, whole. A busy machine may break any one of them.
fn wait_for_tone(input: &Input) {
    wait_until("the input hears the tone", || {
        let mut samples = vec![0.0; 5_500];
        wait_until("frames arrive", || input.available() >= samples.len());
        assert_eq!(input.read(&mut samples), samples.len());
        let take = Take::new(FORMAT, samples);
        // Centred, the tone has half its power on each side.
        let is_whole = (take.level() / (PEAK / 2.0) - 1.0).abs() < 0.01 && !take.has_clicks();
        is_whole.then(|| assert_near(take.pitch().unwrap(), HERTZ)).is_some()
    });
}

test_on!(the_default_input_records_in_the_format_asked_for_and_reopens: pulseaudio, pipewire, cpal);
fn the_default_input_records_in_the_format_asked_for_and_reopens(server: &mut Server) {
    let _tone = loop_tone(&Device::open_default().unwrap());
    let input = Input::open(None, FORMAT, 22_050).unwrap();
    let events = input.events();
    assert_eq!((&input.name(), input.available()), (&Input::names().unwrap()[0], 0));
    input.start().unwrap();
    wait_for_tone(&input);

    server.force_reconnection("source-output");
    wait_for(&events, is_back_on(&input.name()));
    input.read(&mut [0.0; 22_050]);
    wait_for_tone(&input);

    wait_until("the input is full", || input.available() == 22_050);
    input.stop();
    wait_until("the hardware is let go", || server.streams("source-output").is_empty());
    assert_eq!((input.read(&mut [0.0; 30_000]), input.available()), (22_050, 0));
}

test_on!(a_named_input_reports_its_loss_and_starts_again_once_it_is_back: pulseaudio, pipewire);
fn a_named_input_reports_its_loss_and_starts_again_once_it_is_back(server: &mut Server) {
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
}

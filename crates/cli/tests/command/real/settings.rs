//! The settings through which a user steers any program under a sound server.

use std::process::Command;

use aloud::{Device, Format, Input, Layout, backend::CpalBackend};

use super::{
    daemon::{SOCKET, absolute, write},
    output::loop_tone,
    server::Server,
};
use crate::test_dir::{ALOUD, succeeds};

test_on!(pulse_sink_and_pulse_source_choose_the_defaults: pulseaudio, pipewire;
    [("PULSE_SINK", "second"), ("PULSE_SOURCE", "second.monitor")]);
fn pulse_sink_and_pulse_source_choose_the_defaults(server: &mut Server) {
    // While they name nothing, the server's default plays.
    assert_eq!(Device::open_default().unwrap().output().name, "first");

    server.add_sink("second", "");
    assert_eq!(Device::outputs().unwrap(), ["second", "first"]);
    let (device, input) =
        (Device::open_default().unwrap(), Input::open(None, Format::mono(8_000), 1).unwrap());
    input.start().unwrap();
    assert_eq!((device.output().name, input.name()), ("second".into(), "Monitor of second".into()));
    assert!(server.is_stream_on("sink-input", "second"));
    assert!(server.is_stream_on("source-output", "second.monitor"));
}

test_on!(the_server_is_found_by_each_form_of_its_address: pulseaudio, pipewire);
fn the_server_is_found_by_each_form_of_its_address(_: &mut Server) {
    let (socket, absent) = (absolute(SOCKET), absolute("absent"));
    write("./client.conf", &format!("default-server = {socket}\n"));
    for (variable, value) in [
        ("PULSE_SERVER", socket.clone()),
        ("PULSE_SERVER", format!("unix:{absent} {{another-machine}}unix:{absent} unix:{socket}")),
        ("PULSE_RUNTIME_PATH", absolute("pulse")),
        ("PULSE_CLIENTCONFIG", absolute("client.conf")),
        ("XDG_RUNTIME_DIR", absolute("")),
    ] {
        let mut command = Command::new(ALOUD);
        command.env_remove("PULSE_SERVER").env_remove("DISPLAY").env("XDG_RUNTIME_DIR", &absent);
        let list = succeeds(command.env(variable, &value).arg("devices"));
        assert!(list.contains("* first\n"), "{variable}={value}: {list}");
    }
}

test_on!(cpal_as_a_backend_still_opens_the_servers_outputs: pulseaudio; [("ALOUD_BACKEND", "cpal")]);
fn cpal_as_a_backend_still_opens_the_servers_outputs(server: &mut Server) {
    assert_eq!([Device::outputs().unwrap(), CpalBackend::names()], [["first"]; 2]);
    let device = Device::open("first").unwrap();
    let _tone = loop_tone(&device);
    device.set_backend(CpalBackend::named("first").with_layout(Layout::Quad)).unwrap();
    assert_eq!(device.output().format.layout, Layout::Quad);
    server.listen("first").wait_for_sound();
}

test_on!(cpal_only_bypasses_the_server_and_its_names_open_any_backend: cpal);
fn cpal_only_bypasses_the_server_and_its_names_open_any_backend(server: &mut Server) {
    let name = &Device::outputs().unwrap()[0];
    assert_ne!(name, "first");
    let device = Device::open_default().unwrap();
    assert!(server.pactl("list sink-inputs").contains("ALSA plug-in"));
    let _tone = loop_tone(&device);
    device.set_backend(CpalBackend::named(name)).unwrap();
    server.listen("first").wait_for_sound();
}

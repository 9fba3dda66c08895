//! Whatever a server does, there is sound.

use std::{
    io::{self, Read, Write},
    net::Shutdown,
    os::unix::net::{UnixListener, UnixStream},
    process::Command,
    thread,
};

use aloud::Device;

use super::{
    daemon::{Process, SOCKET, absolute, write},
    output::{loop_tone, play_long_tone},
    server::{Server, wait_until},
};
use crate::test_dir::ALOUD;

/// Plays through a server at the socket `name`, or else as the setup allows.
fn play_through(name: &str) -> Process {
    // Shared memory cannot be passed through a proxy.
    write("./client.conf", "enable-shm = no\n");
    let mut command = Command::new(ALOUD);
    command.env("PULSE_CLIENTCONFIG", absolute("client.conf")).env("PULSE_SERVER", absolute(name));
    play_long_tone(command.env_remove("ALOUD_BACKEND"))
}

/// Listens at `name` and forwards to the server, whose packets `edit` may change or, with false,
/// withhold.
fn proxy(name: &str, edit: fn(&mut [u8]) -> bool) {
    let listener = UnixListener::bind(name).unwrap();
    let forward = move |client: UnixStream| -> io::Result<()> {
        let (mut server, mut to_client) = (UnixStream::connect(SOCKET)?, client.try_clone()?);
        let to_server = server.try_clone()?;
        thread::spawn(move || {
            let _ = io::copy(&mut &client, &mut &to_server);
            to_server.shutdown(Shutdown::Both)
        });
        loop {
            // A packet has a header of 20 bytes, which begins with the length of the rest.
            let mut packet = vec![0; 20];
            server.read_exact(&mut packet)?;
            packet.resize(20 + u32::from_be_bytes(packet[..4].try_into().unwrap()) as usize, 0);
            server.read_exact(&mut packet[20..])?;
            if edit(&mut packet[20..]) {
                to_client.write_all(&packet)?;
            }
        }
    };
    thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .for_each(|client| drop(thread::spawn(move || forward(client))));
    });
}

fn find(packet: &[u8], text: &[u8]) -> Option<usize> {
    packet.windows(text.len()).position(|window| window == text)
}

fn is_through_alsa(server: &Server) -> bool {
    server.pactl("list sink-inputs").contains("ALSA plug-in")
}

test_on!(an_unused_sink_with_passthrough_formats_is_harmless: pulseaudio);
fn an_unused_sink_with_passthrough_formats_is_harmless(server: &mut Server) {
    server.add_sink("hdmi", "formats=\"pcm;truehd-iec61937;dtshd-iec61937\"");
    assert_eq!(Device::outputs().unwrap(), ["first", "hdmi"]);
    let _tone = loop_tone(&Device::open_default().unwrap());
    server.listen("first").wait_for_sound();
}

test_on!(an_unused_sink_that_cannot_be_parsed_is_harmless: pulseaudio);
fn an_unused_sink_that_cannot_be_parsed_is_harmless(server: &mut Server) {
    server.add_sink("hdmi", "");
    // The `t` says that a string follows.
    proxy("proxy", |packet| {
        find(packet, b"thdmi\0").into_iter().for_each(|at| packet[at] = b'?');
        true
    });
    let _player = play_through("proxy");
    server.listen("first").wait_for_sound();
}

test_on!(a_server_that_fails_in_any_way_leaves_the_sound_to_cpal: cpal);
fn a_server_that_fails_in_any_way_leaves_the_sound_to_cpal(server: &mut Server) {
    proxy("mute", |_| false);
    proxy("garbled", |packet| {
        packet.fill(b'?');
        true
    });
    // Only the reply to a new stream has the sink's name followed by a flag.
    proxy("no-streams", |packet| find(packet, b"tfirst\x000").is_none());
    for name in ["absent", "mute", "garbled", "no-streams"] {
        let player = play_through(name);
        server.listen("first").wait_for_sound();
        assert!(is_through_alsa(server), "{name}");
        drop(player);
        wait_until("the stream has gone", || server.streams("sink-input").is_empty());
    }
}

test_on!(the_sound_moves_to_a_server_that_turns_up_later: cpal);
fn the_sound_moves_to_a_server_that_turns_up_later(server: &mut Server) {
    let _player = play_through("late");
    wait_until("cpal plays", || is_through_alsa(server));
    proxy("late", |_| true);
    wait_until("cpal has let go", || !is_through_alsa(server));
    server.listen("first").wait_for_sound();
    assert!(!is_through_alsa(server));
}

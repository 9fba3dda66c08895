//! Real-time priority: asking RealtimeKit for it, and outliving the limit that comes with it.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    os::unix::net::{UnixListener, UnixStream},
    sync::mpsc::{self, Sender},
    thread,
};

use aloud::{Device, Format, Input};
use rustix::{
    process::{Resource, Rlimit, Signal, getpid, getrlimit, kill_process, setrlimit},
    thread::{CapabilitySet, capabilities, set_capabilities},
};

use super::{
    routing::let_play,
    server::{Server, Setup, TIMEOUT, wait_until},
};

const LIMIT_MICROS: u64 = 200_000;

/// The identifier and the real-time priority of the thread with that name.
fn thread_named(name: &str) -> (u64, u32) {
    let threads = fs::read_dir("/proc/self/task").unwrap();
    let mut stats = threads.flat_map(|it| fs::read_to_string(it?.path().join("stat")));
    let stat = stats.find(|stat| stat.contains(&format!("({name})"))).unwrap();
    let fields: Vec<_> = stat.split(' ').collect();
    (fields[0].parse().unwrap(), fields[39].parse().unwrap())
}

fn audio_thread(server: &Server) -> (u64, u32) {
    thread_named(if server.setup == Setup::Cpal { "cpal_alsa_out" } else { "aloud-audio" })
}

/// Makes this thread, and those that it starts, an ordinary desktop user's.
fn give_up_real_time() {
    setrlimit(Resource::Rtprio, Rlimit { current: Some(0), maximum: Some(0) }).unwrap();
    let mut sets = capabilities(None).unwrap();
    sets.effective.remove(CapabilitySet::SYS_NICE);
    set_capabilities(None, sets).unwrap();
}

/// Plays both the system bus and RealtimeKit for one client, and reports the thread that it names.
fn serve_realtime_kit(mut client: UnixStream, threads: &Sender<u64>) -> std::io::Result<()> {
    let (mut reader, mut line) = (BufReader::new(client.try_clone()?), String::new());
    while reader.read_line(&mut line)? > 0 && !line.contains("BEGIN") {
        let answer = if line.contains("AUTH") { format!("OK {:032}", 1) } else { "ERROR".into() };
        write!(client, "{answer}\r\n")?;
        line.clear();
    }
    loop {
        let mut fixed = [0; 16];
        reader.read_exact(&mut fixed)?;
        let [_, body, serial, fields] =
            [0, 1, 2, 3].map(|it| u32::from_ne_bytes(fixed.as_chunks().0[it]));
        let mut rest = vec![0; (fields.next_multiple_of(8) + body) as usize];
        reader.read_exact(&mut rest)?;
        let (header, arguments) = rest.split_at(rest.len() - body as usize);
        let (signature, body) = match String::from_utf8_lossy(header) {
            header if header.contains("Hello") => {
                (b's', [&4u32.to_ne_bytes()[..], b":1.1\0"].concat())
            }
            header if header.contains("MakeThreadRealtime") => {
                threads.send(u64::from_ne_bytes(arguments[..8].try_into().unwrap())).unwrap();
                // Never answering must do no harm.
                continue;
            }
            _ => (b'v', [*b"\x01x\0\0\0\0\0\0", LIMIT_MICROS.to_ne_bytes()].concat()),
        };
        // A method's return, whose two header fields are the call's serial and the signature.
        let sizes = [body.len() as u32, serial, 15].map(u32::to_ne_bytes).concat();
        let fields = [*b"\x05\x01u\0", serial.to_ne_bytes(), *b"\x08\x01g\0", [1, signature, 0, 0]];
        client.write_all(&[&[fixed[0], 2, 0, 1][..], &sizes, &fields.concat(), &body].concat())?;
    }
}

test_on!(realtime_kit_is_asked_for_the_audio_thread_without_holding_it_up: pulseaudio, cpal);
fn realtime_kit_is_asked_for_the_audio_thread_without_holding_it_up(server: &mut Server) {
    let (bus, (sender, asked)) = (UnixListener::bind("system-bus").unwrap(), mpsc::channel());
    thread::spawn(move || serve_realtime_kit(bus.accept().unwrap().0, &sender));
    give_up_real_time();
    let device = Device::open_default().unwrap();
    assert_eq!(asked.recv_timeout(TIMEOUT).unwrap(), audio_thread(server).0);
    let limit = getrlimit(Resource::Rttime);
    assert_eq!((limit.current, limit.maximum), (Some(LIMIT_MICROS / 2), Some(LIMIT_MICROS)));
    // This is what the kernel sends at the soft limit, and it would end the process.
    kill_process(getpid(), Signal::XCPU).unwrap();
    let_play(&device, 1);
}

test_on!(without_realtime_kit_the_process_keeps_its_limits: pulseaudio);
fn without_realtime_kit_the_process_keeps_its_limits(_: &mut Server) {
    give_up_real_time();
    let before = getrlimit(Resource::Rttime);
    let_play(&Device::open_default().unwrap(), 1);
    assert_eq!(getrlimit(Resource::Rttime), before);
}

test_on!(an_audio_thread_that_reaches_its_limit_goes_on_at_normal_priority: pulseaudio, cpal);
fn an_audio_thread_that_reaches_its_limit_goes_on_at_normal_priority(server: &mut Server) {
    let limit = Some(10 * LIMIT_MICROS);
    let _ = setrlimit(Resource::Rttime, Rlimit { current: limit, maximum: limit });
    let device = Device::open_default().unwrap();
    let_play(&device, 2);
    // Where the tests have no right to real-time priority, there is none to lose.
    if audio_thread(server).1 > 0 {
        kill_process(getpid(), Signal::XCPU).unwrap();
    }
    wait_until("the priority is normal", || audio_thread(server).1 == 0);
    let_play(&device, 1);
}

test_on!(recording_through_alsa_cannot_starve_the_server_by_priority: cpal);
fn recording_through_alsa_cannot_starve_the_server_by_priority(_: &mut Server) {
    let input = Input::open(None, Format::mono(8_000), 8_000).unwrap();
    input.start().unwrap();
    wait_until("frames arrive", || input.available() == 8_000);
    assert_eq!(thread_named("cpal_alsa_in").1, 0);
}

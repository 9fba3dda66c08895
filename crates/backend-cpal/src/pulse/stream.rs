//! Playing and recording through the server. The thread sleeps on the socket, and allocates only to
//! start and to report a loss.

use std::{
    ffi::CString,
    time::{Duration, Instant, SystemTime},
};

use aloud_core::{BackendError, Format, Renderer};
use pulseaudio::protocol::{
    ChannelMap, Command, CreatePlaybackStreamReply, CreateRecordStreamReply, LatencyParams,
    PlaybackLatency, PlaybackStreamParams, Prop, Props, RecordStreamParams, SampleFormat,
    SampleSpec,
    stream::{BufferAttr, StreamFlags},
};

use super::{
    Server, position, text,
    wire::{Packet, Wire},
};
use crate::{
    port::{Entry, Port},
    stream::{CHUNK, Flow, Phase, Run, ask_for_priority},
};

const SAMPLE: usize = size_of::<f32>();
const MEASURE_EVERY: Duration = Duration::from_millis(200);

pub(crate) fn serve(run: &mut Run, mut flow: Flow) {
    let served = Server::connect().and_then(|server| match &mut flow {
        Flow::Play(renderer) => play(server, run, renderer),
        Flow::Record(recorder) => record(server, run, recorder),
    });
    served.unwrap_or_else(|cause| run.fail(cause));
}

/// What both directions ask the server for.
struct Wish {
    sample_spec: SampleSpec,
    channel_map: ChannelMap,
    device: Option<CString>,
    flags: StreamFlags,
    props: Props,
}

impl Wish {
    fn new(Port { target, entry, format, .. }: &Port) -> Result<Self, BackendError> {
        let Format { layout, rate, .. } = *format;
        let little = cfg!(target_endian = "little");
        let format = if little { SampleFormat::Float32Le } else { SampleFormat::Float32Be };
        let mut props = Props::new();
        props.set(Prop::MediaName, CString::new(format!("Sound {}", target.direction))?);
        // The server moves a stream that names no device whenever the default changes.
        let named = !target.is_default();
        Ok(Self {
            sample_spec: SampleSpec { format, channels: layout.count() as u8, sample_rate: rate },
            channel_map: ChannelMap::new(layout.channels().iter().map(|&it| position(it, layout))),
            device: named.then(|| CString::new(entry.id.as_str())).transpose()?,
            flags: StreamFlags { adjust_latency: true, no_move: named, ..StreamFlags::default() },
            props,
        })
    }
}

fn bytes_in(format: Format, duration: Duration) -> u32 {
    (format.frames_in(duration) as usize * format.channels() * SAMPLE) as u32
}

fn duration_of(format: Format, bytes: u64) -> Duration {
    format.duration_of(bytes / (format.channels() * SAMPLE) as u64)
}

/// The user may have sent this program to another device than the default, and the server obeys.
fn note_device(port: &mut Port, id: Option<CString>) {
    let Some(id) = id.map(|id| text(&id)).filter(|id| *id != port.entry.id) else { return };
    let entries = Server::connect().and_then(|mut server| server.list(port.target.direction));
    let listed = entries.into_iter().flatten().find(|entry| entry.id == id);
    port.entry = listed.unwrap_or_else(|| Entry::new(id.clone(), &id, false));
}

/// Turns the notices that end a stream into its loss.
fn heed(notice: &Command) -> Result<(), BackendError> {
    match notice {
        Command::PlaybackStreamKilled(_) | Command::RecordStreamKilled(_) => {
            Err("the sound server ended the stream".into())
        }
        // The new device may want another format.
        Command::PlaybackStreamMoved(_) | Command::RecordStreamMoved(_) => {
            Err("the sound server moved the stream to another device".into())
        }
        _ => Ok(()),
    }
}

fn play(
    Server(mut wire): Server,
    run: &mut Run,
    renderer: &mut Renderer,
) -> Result<(), BackendError> {
    let (format, latency, monitor) = (run.port.format, run.port.target.latency, renderer.monitor());
    let Wish { sample_spec, channel_map, device, flags, props } = Wish::new(&run.port)?;
    let buffer_attr = BufferAttr {
        target_length: bytes_in(format, latency),
        minimum_request_length: bytes_in(format, latency / 4),
        ..BufferAttr::default()
    };
    let stream: CreatePlaybackStreamReply =
        wire.ask(&Command::CreatePlaybackStream(PlaybackStreamParams {
            sample_spec,
            channel_map,
            sink_name: device,
            buffer_attr,
            flags,
            props,
            ..PlaybackStreamParams::default()
        }))?;
    // Time would stand still on a suspended output, and runs on while the device keeps trying.
    if stream.suspended && run.port.target.finds > 1 {
        return Err("the output is suspended".into());
    }
    note_device(&mut run.port, stream.sink_name);
    let buffered = duration_of(format, stream.buffer_attr.target_length.into());
    monitor.report_latency(buffered + Duration::from_micros(stream.stream_latency));
    let (channel, frame) = (stream.channel, format.channels() * SAMPLE);
    let mut block = vec![0.0; CHUNK * format.channels()];
    let (mut wanted, mut phase) = (stream.requested_bytes as usize, Phase::Starting);
    let mut measured = Instant::now();
    ask_for_priority();
    run.announce();

    while !run.is_stopped() {
        while wanted >= frame {
            let block = &mut block[..(wanted / frame).min(CHUNK) * format.channels()];
            renderer.render(block);
            wire.send_sound(channel, bytemuck::cast_slice(block))?;
            wanted -= size_of_val(block);
            if wanted < frame && measured.elapsed() > MEASURE_EVERY {
                measured = Instant::now();
                let now = SystemTime::UNIX_EPOCH;
                wire.tell(&Command::GetPlaybackLatency(LatencyParams { channel, now }))?;
            }
        }
        match wire.receive()? {
            None => run.note_quiet(phase)?,
            Some(Packet::Notice(Command::Request(request))) => {
                wanted += request.length as usize;
                run.note_progress();
            }
            Some(Packet::Notice(Command::Started(_))) => phase = Phase::Running,
            Some(Packet::Notice(Command::Underflow(_))) => monitor.report_underrun(),
            Some(Packet::Notice(notice)) => heed(&notice)?,
            Some(Packet::Answer(answer)) => {
                let Ok(timing) = answer.parse::<PlaybackLatency>() else { continue };
                let queued = timing.write_offset.saturating_sub(timing.read_offset).max(0);
                let device = Duration::from_micros(timing.sink_usec);
                monitor.report_latency(duration_of(format, queued as u64) + device);
            }
            Some(Packet::Sound(_) | Packet::Unknown) => {}
        }
    }
    drain(&mut wire, run, channel)
}

/// Waits until the server has played all that it was sent.
fn drain(wire: &mut Wire, run: &mut Run, channel: u32) -> Result<(), BackendError> {
    let sequence = wire.tell(&Command::DrainPlaybackStream(channel))?;
    loop {
        match wire.receive()? {
            Some(Packet::Answer(answer)) if answer.sequence == sequence => return Ok(()),
            Some(Packet::Notice(notice)) => heed(&notice)?,
            Some(_) => {}
            None => run.note_quiet(Phase::Running)?,
        }
    }
}

fn record(
    Server(mut wire): Server,
    run: &mut Run,
    recorder: &mut dyn FnMut(&[f32]),
) -> Result<(), BackendError> {
    let format = run.port.format;
    let Wish { sample_spec, channel_map, device, flags, props } = Wish::new(&run.port)?;
    let fragment_size = bytes_in(format, run.port.target.latency / 4);
    let stream: CreateRecordStreamReply =
        wire.ask(&Command::CreateRecordStream(RecordStreamParams {
            sample_spec,
            channel_map,
            source_name: device,
            buffer_attr: BufferAttr { fragment_size, ..BufferAttr::default() },
            flags,
            props,
            ..RecordStreamParams::default()
        }))?;
    note_device(&mut run.port, stream.sink_name);
    let mut block = vec![0.0f32; CHUNK * format.channels()];
    let (mut held, mut phase) = (0, Phase::Starting);
    let frame = format.channels() * SAMPLE;
    ask_for_priority();
    run.announce();

    while !run.is_stopped() {
        match wire.receive()? {
            None => run.note_quiet(phase)?,
            Some(Packet::Sound(mut bytes)) => {
                phase = Phase::Running;
                run.note_progress();
                // A packet may end within a frame.
                while !bytes.is_empty() {
                    let room = &mut bytemuck::cast_slice_mut::<_, u8>(&mut block)[held..];
                    let (now, later) = bytes.split_at(room.len().min(bytes.len()));
                    room[..now.len()].copy_from_slice(now);
                    (bytes, held) = (later, held + now.len());
                    let whole = held - held % frame;
                    recorder(&block[..whole / SAMPLE]);
                    bytemuck::cast_slice_mut::<_, u8>(&mut block).copy_within(whole..held, 0);
                    held -= whole;
                }
            }
            Some(Packet::Notice(notice)) => heed(&notice)?,
            Some(Packet::Answer(_) | Packet::Unknown) => {}
        }
    }
    Ok(())
}

//! Packets to and from the server, over a blocking socket and through buffers that are reused.

use std::{
    fs,
    io::{ErrorKind, Read, Write},
    ops::Range,
    os::unix::net::UnixStream,
    path::Path,
    time::Duration,
};

use aloud_core::BackendError;
use pulseaudio::protocol::{
    self, AuthParams, AuthReply, Command, CommandReply, DESCRIPTOR_SIZE, Descriptor,
    DescriptorFlags, ProtocolError,
};

use crate::stream::TICK;

/// How long the server may take over an answer.
const PATIENCE: Duration = Duration::from_secs(3);
/// Servers send sound in blocks of up to 64 KB, so only a long list makes the inbox grow.
const INBOX: usize = 1 << 17;
const LARGEST_PACKET: usize = 1 << 24;
const GONE: &str = "the sound server has gone";

pub(super) struct Wire {
    socket: UnixStream,
    version: u16,
    sequence: u32,
    inbox: Vec<u8>,
    unread: Range<usize>,
    outbox: Vec<u8>,
}

#[expect(clippy::large_enum_variant, reason = "a box would allocate on the audio thread")]
pub(super) enum Packet<'a> {
    Sound(&'a [u8]),
    Notice(Command),
    Answer(Answer<'a>),
    /// Something that the protocol crate does not know.
    Unknown,
}

pub(super) struct Answer<'a> {
    pub sequence: u32,
    bytes: &'a [u8],
    version: u16,
}

impl Answer<'_> {
    pub fn parse<T: CommandReply>(mut self) -> Result<T, ProtocolError> {
        protocol::read_reply_message(&mut self.bytes, self.version).map(|(_, reply)| reply)
    }
}

impl Wire {
    pub fn connect(path: &Path) -> Result<Self, BackendError> {
        let socket = UnixStream::connect(path).map_err(|_| GONE)?;
        // Otherwise the first packet says who we are only if the server asked in time.
        rustix::net::sockopt::set_socket_passcred(&socket, true)?;
        socket.set_read_timeout(Some(TICK))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let (version, inbox, outbox) =
            (protocol::MAX_VERSION, vec![0; INBOX], Vec::with_capacity(INBOX));
        let mut wire = Self { socket, version, sequence: 0, inbox, unread: 0..0, outbox };
        // A server knows its own user without a cookie, but still wants one of the right length.
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| fs::read(path).ok());
        let mut cookie = cookie.unwrap_or_default();
        cookie.resize(256, 0);
        let hello = AuthParams { version, supports_shm: false, supports_memfd: false, cookie };
        wire.version = wire.ask::<AuthReply>(&Command::Auth(hello))?.version.min(version);
        Ok(wire)
    }

    /// Sends a command, and returns the number that its answer will have.
    pub fn tell(&mut self, command: &Command) -> Result<u32, BackendError> {
        self.sequence = (self.sequence + 1) % (1 << 31);
        self.outbox.clear();
        protocol::encode_command_message(&mut self.outbox, self.sequence, command, self.version)?;
        self.flush().map(|()| self.sequence)
    }

    pub fn send_sound(&mut self, channel: u32, bytes: &[u8]) -> Result<(), BackendError> {
        let (length, flags) = (bytes.len() as u32, DescriptorFlags::empty());
        self.outbox.clear();
        let descriptor = Descriptor { length, channel, offset: 0, flags };
        protocol::write_descriptor(&mut self.outbox, &descriptor)?;
        self.outbox.extend_from_slice(bytes);
        self.flush()
    }

    fn flush(&mut self) -> Result<(), BackendError> {
        self.socket.write_all(&self.outbox).map_err(|_| GONE.into())
    }

    /// Sends a command and waits for its answer. Whatever comes before that is dropped.
    pub fn ask<T: CommandReply>(&mut self, command: &Command) -> Result<T, BackendError> {
        let (sequence, mut waited) = (self.tell(command)?, Duration::ZERO);
        while waited < PATIENCE {
            match self.receive()? {
                Some(Packet::Answer(answer)) if answer.sequence == sequence => {
                    return answer.parse().map_err(|it| format!("the sound server: {it}").into());
                }
                Some(_) => {}
                None => waited += TICK,
            }
        }
        Err("the sound server does not answer".into())
    }

    /// The next packet, or `None` after a [`TICK`] without one.
    pub fn receive(&mut self) -> Result<Option<Packet<'_>>, BackendError> {
        if !self.fill(DESCRIPTOR_SIZE)? {
            return Ok(None);
        }
        let descriptor = protocol::read_descriptor(&mut &self.inbox[self.unread.clone()])?;
        let size = DESCRIPTOR_SIZE.saturating_add(descriptor.length as usize);
        if !self.fill(size)? {
            return Ok(None);
        }
        let bytes = &self.inbox[self.unread.start..][..size];
        self.unread.start += size;
        let (mut body, version) = (&bytes[DESCRIPTOR_SIZE..], self.version);
        if descriptor.channel != u32::MAX {
            return Ok(Some(Packet::Sound(body)));
        }
        Ok(Some(match Command::read_tag_prefixed(&mut body, version) {
            Ok((sequence, Command::Reply | Command::Error(_))) => {
                Packet::Answer(Answer { sequence, bytes, version })
            }
            Ok((_, notice)) => Packet::Notice(notice),
            Err(_) => Packet::Unknown,
        }))
    }

    /// Reads until `size` bytes are unread, and tells whether they came in time.
    fn fill(&mut self, size: usize) -> Result<bool, BackendError> {
        if size > LARGEST_PACKET {
            return Err(format!("the sound server sent a packet of {size} bytes").into());
        }
        while self.unread.len() < size {
            self.inbox.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
            self.inbox.resize(self.inbox.len().max(size), 0);
            match self.socket.read(&mut self.inbox[self.unread.end..]).map_err(|it| it.kind()) {
                Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => return Ok(false),
                Ok(0) | Err(_) => return Err(GONE.into()),
                Ok(count) => self.unread.end += count,
            }
        }
        Ok(true)
    }
}

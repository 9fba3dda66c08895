//! Reads the packets of Ogg, FLAC and MP3 with Symphonia, and makes its seeking exact.

use super::{
    DecodeError,
    bytes::{Bytes, Parts, View},
    codec::{self, Codec},
    probe::{Data, Segment, check_loss},
    reader::Chunks,
    tags::Tags,
};
use std::{io::ErrorKind, iter, sync::Arc};
use symphonia::{
    core::{
        codecs::audio::AudioCodecParameters,
        errors::Error,
        formats::{FormatReader, SeekMode, SeekTo},
        io::{MediaSource, MediaSourceStream},
        packet::Packet,
        units::Timestamp,
    },
    default::formats::{FlacReader, MpaReader, OggReader},
};

/// The fewest frames between seek points.
const SEEK_POINT_SPACING: u64 = 1 << 13;

#[derive(Clone, Copy)]
pub(super) enum Container {
    Flac,
    Mp3,
    Ogg,
}

/// A view, with its length if the library may seek in it.
struct Input(View, Option<u64>);

impl std::io::Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer)
    }
}

impl std::io::Seek for Input {
    fn seek(&mut self, to: std::io::SeekFrom) -> std::io::Result<u64> {
        self.0.seek(to)
    }
}

impl MediaSource for Input {
    fn is_seekable(&self) -> bool {
        self.1.is_some()
    }

    fn byte_len(&self) -> Option<u64> {
        self.1
    }
}

/// One of the library's readers, on a view with one track.
pub(super) struct Demuxer(pub(super) Box<dyn FormatReader>);

impl Demuxer {
    /// A reader that is not `seekable` goes only forwards, and guesses no length.
    pub(super) fn open(
        container: Container,
        bytes: &Bytes,
        parts: &Arc<Parts>,
        seekable: bool,
    ) -> Result<Self, DecodeError> {
        let input = Input(View::new(bytes, parts.clone()), seekable.then(|| parts.len()));
        let stream = MediaSourceStream::new(Box::new(input), Default::default());
        let (options, refused) = (Default::default(), DecodeError::library);
        Ok(Self(match container {
            Container::Flac => Box::new(FlacReader::try_new(stream, options).map_err(refused)?),
            Container::Mp3 => Box::new(MpaReader::try_new(stream, options).map_err(refused)?),
            Container::Ogg => Box::new(OggReader::try_new(stream, options).map_err(refused)?),
        }))
    }

    /// An early end is no error here: the probe judges what was lost.
    pub(super) fn next(&mut self) -> Result<Option<Packet>, DecodeError> {
        match self.0.next_packet() {
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
            other => other.map_err(DecodeError::library),
        }
    }

    pub(super) fn parameters(&self) -> Result<&AudioCodecParameters, DecodeError> {
        let track = self.0.tracks().first();
        let parameters = track.and_then(|track| track.codec_params.as_ref()?.audio());
        parameters.ok_or_else(DecodeError::undecodable)
    }
}

/// The frames that a packet decodes to, with any delay and padding.
pub(super) fn frames_of(packet: &Packet) -> u64 {
    packet.dur.get() + packet.trim_start.get() + packet.trim_end.get()
}

/// A packet from which decoding can start.
struct SeekPoint {
    /// How many packets come before it.
    index: u64,
    /// The frame at which it ends, by our count.
    end_frame: u64,
    time: Timestamp,
    identity: (i64, usize),
}

/// The end by the file's timestamps, and the size. Those can be wrong, but then are so each time.
fn identity(packet: &Packet) -> (i64, usize) {
    (packet.pts.get().saturating_add_unsigned(frames_of(packet)), packet.data.len())
}

pub(super) struct Packets {
    container: Container,
    parts: Arc<Parts>,
    points: Vec<SeekPoint>,
    /// The frames to decode and drop after a seek, until the codec is in the state it would be in.
    pre_roll: u64,
}

impl Packets {
    /// Reads every packet and shows it to `visit`. The segment's frames are all that they hold.
    pub(super) fn scan(
        container: Container,
        bytes: &Bytes,
        parts: Arc<Parts>,
        mut visit: impl FnMut(&Packet),
    ) -> Result<(Segment, Demuxer), DecodeError> {
        let mut demuxer = Demuxer::open(container, bytes, &parts, false)?;
        let parameters = demuxer.parameters()?.clone();
        let (mut points, mut index, mut frames) = (Vec::<SeekPoint>::new(), 0, 0);
        let (mut latest, mut pre_roll) = (i64::MIN, 0);
        while let Some(packet) = demuxer.next()? {
            visit(&packet);
            frames += frames_of(&packet);
            pre_roll = codec::pre_roll(&parameters, &packet).max(pre_roll);
            let identity = identity(&packet);
            let is_due = frames - points.last().map_or(0, |it| it.end_frame) >= SEEK_POINT_SPACING;
            if is_due && identity.0 > latest {
                points.push(SeekPoint { index, end_frame: frames, time: packet.pts, identity });
            }
            (index, latest) = (index + 1, latest.max(identity.0));
        }
        let rate = parameters.sample_rate.unwrap_or(0);
        let tags = demuxer.0.metadata().current().map(|it| Tags::from_comments(it, rate));
        let Some(channels) = parameters.channels.as_ref().map(|it| it.count()) else {
            return Err(DecodeError::unsupported("sound with more than 8 channels"));
        };
        // A codec that cannot start is reported now, not when the sound is played.
        Codec::new(&parameters, channels)?;
        let data = Data::Packets(Self { container, parts, points, pre_roll });
        let tags = tags.unwrap_or_default();
        Ok((Segment { rate, channels, frames: 0..frames, tags, data }, demuxer))
    }

    /// Starts at or before `frame`, and says with which frame.
    pub(super) fn decode(
        &self,
        bytes: &Bytes,
        segment: &Segment,
        frame: u64,
    ) -> Result<(u64, Chunks), DecodeError> {
        let before = self.points.partition_point(|it| it.end_frame + self.pre_roll <= frame);
        let point = self.points[..before].last();
        let (mut demuxer, primer) = match point.and_then(|point| self.jump(bytes, point)) {
            Some((demuxer, packet)) => (demuxer, Some(packet)),
            None => {
                let mut demuxer = Demuxer::open(self.container, bytes, &self.parts, false)?;
                let count = point.map_or(0, |point| point.index + 1);
                let last = (0..count).try_fold(None, |_, _| demuxer.next())?;
                (demuxer, last)
            }
        };
        let (rate, channels) = (segment.rate, segment.channels);
        let mut codec = Codec::new(demuxer.parameters()?, channels)?;
        primer.and_then(|packet| codec.decode(&packet));
        let mut lost = 0;
        let chunks = iter::from_fn(move || {
            let packet = demuxer.next().ok()??;
            let frames = frames_of(&packet);
            let count = frames as usize * channels;
            codec.decode(&packet).filter(|samples| samples.len() == count).or_else(|| {
                lost += frames;
                check_loss(lost, rate, frames).ok().map(|()| vec![0.0; count])
            })
        });
        Ok((point.map_or(0, |point| point.end_frame), Box::new(chunks)))
    }

    /// Has the library seek, and reads on to the point's packet. Wrong timestamps can defeat that.
    fn jump(&self, bytes: &Bytes, point: &SeekPoint) -> Option<(Demuxer, Packet)> {
        // MP3 has no timestamps, so its reader counts frames from the start in any case.
        let seekable = !matches!(self.container, Container::Mp3);
        let mut demuxer = Demuxer::open(self.container, bytes, &self.parts, seekable).ok()?;
        let to = SeekTo::Timestamp { ts: point.time, track_id: demuxer.0.tracks().first()?.id };
        demuxer.0.seek(SeekMode::Accurate, to).ok()?;
        let mut packets = iter::from_fn(|| demuxer.next().ok()?);
        let packet = packets.find(|packet| identity(packet).0 >= point.identity.0)?;
        (identity(&packet) == point.identity).then_some((demuxer, packet))
    }
}

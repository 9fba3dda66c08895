//! What happened in a recording: what played when, which calls were refused, and what starved.

mod chart;
mod curves;
mod map;
mod markers;
mod plot;
mod text;
mod tracker;

use std::{ops::Range, path::Path, sync::Arc, time::Duration};

use aloud_core::{BufferId, Encoding, Format, Result, SourceId};
use aloud_dsp::Isa;

use super::{Ending, Player};

/// An account of a recording. Its [`Display`](std::fmt::Display) form is for people to read.
///
/// Times are counted in the sound that was played, from the start of the recording. Each list holds
/// the first 100,000 of its kind.
#[derive(Clone, Debug)]
pub struct Inspection {
    duration: Duration,
    ending: Ending,
    outputs: Listing<(Duration, String)>,
    plays: Listing<Play>,
    errors: Listing<RefusedCall>,
    starvations: Listing<Starvation>,
    markers: Listing<Marker>,
    levels: curves::Levels,
    paths: curves::Paths,
}

/// One source's sound from a play or a seek to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Play {
    /// The source.
    pub source: SourceId,
    /// The source's latest name, if it had one.
    pub source_name: Option<String>,
    /// The names of the sounds that it was given, each once and in order, up to 8.
    pub sound_names: Vec<String>,
    /// The bus that it was last on, unless that is the master: its name after those of its
    /// ancestors, such as `game/shots`.
    pub bus: Option<String>,
    /// Its first buffer, unless it never had one.
    pub buffer: Option<BufferId>,
    /// The format of its data, as the program gave it.
    pub format: Option<(Format, Encoding)>,
    /// The frames that it was given, over all its buffers. A callback's are not known.
    pub frames: Option<u64>,
    /// When it played, pauses included.
    pub time: Range<Duration>,
    /// Why it ended.
    pub end: PlayEnd,
    streamed: bool,
    looped: bool,
    buffers: u64,
    pauses: Vec<Range<Duration>>,
}

/// Why a [`Play`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlayEnd {
    /// It came to the end of its data.
    Finished,
    /// Its queue ran dry, and the program then started it again with more.
    Starved,
    /// The program stopped or deleted it.
    Stopped,
    /// It came to the end of a fade-out.
    FadedOut,
    /// The program started it again or moved it, which is another play.
    Restarted,
    /// It was playing or paused when the recording ended.
    Unfinished,
}

/// A call that raised an AL or ALC error.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RefusedCall {
    /// When it was first made.
    pub time: Duration,
    /// Such as `AL_INVALID_VALUE`.
    pub code: String,
    /// The function, and what was wrong.
    pub message: String,
    /// How often it was made in all.
    pub count: u64,
    last: Duration,
}

/// A gap in a stream whose next buffer came too late.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Starvation {
    /// The source.
    pub source: SourceId,
    /// From when its queue ran dry to when it went on.
    pub time: Range<Duration>,
}

/// A moment that the program marked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Marker {
    /// When it was set.
    pub time: Duration,
    /// What the program said.
    pub text: String,
}

impl Inspection {
    /// Replays the recording at `path`, and watches.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is no recording, is damaged or needs a newer aloud.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        tracker::inspect(Player::open(path.as_ref(), Isa::best())?)
    }

    /// As [`of`](Self::of), for a file's content.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self> {
        tracker::inspect(Player::from_bytes(bytes.into(), Isa::best())?)
    }

    /// How much sound was played.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// How the recording ends.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// What played, in the order of the calls.
    pub fn plays(&self) -> &[Play] {
        &self.plays.listed
    }

    /// The errors that a C program raised.
    pub fn errors(&self) -> &[RefusedCall] {
        &self.errors.listed
    }

    /// Where streams starved.
    pub fn starvations(&self) -> &[Starvation] {
        &self.starvations.listed
    }

    /// The markers that the program set, in order.
    pub fn markers(&self) -> &[Marker] {
        &self.markers.listed
    }

    /// A picture of it: a timeline of sources, the output's level, and their paths from above.
    pub fn to_svg(&self) -> String {
        plot::draw(self)
    }
}

/// The first of many things, and a count of the rest.
#[derive(Clone, Debug)]
struct Listing<T> {
    listed: Vec<T>,
    unlisted: u64,
}

impl<T> Listing<T> {
    const MOST: usize = 100_000;

    fn new() -> Self {
        Self { listed: Vec::new(), unlisted: 0 }
    }

    /// Returns its index, if it is listed.
    fn add(&mut self, item: T) -> Option<usize> {
        if self.listed.len() == Self::MOST {
            self.unlisted += 1;
            return None;
        }
        self.listed.push(item);
        Some(self.listed.len() - 1)
    }

    fn count(&self) -> u64 {
        self.unlisted.saturating_add(self.listed.len() as u64)
    }
}

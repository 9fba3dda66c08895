//! The calls on a source whose effect depends on its state.

use std::{sync::Arc, time::Duration};

use smallvec::SmallVec;

use super::{OnDrop, PropertyValue, Scheduled, StreamLink, StreamedSound, Supply};
use crate::{
    BufferId, Format,
    model::buffer::{BufferRef, BufferRefs, Samples},
    model::time::{Target, Tween},
};

/// The buffers that a call took off a queue.
pub type Unqueued = SmallVec<[BufferId; 4]>;

/// A step in the state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Resumes a paused source, and starts any other afresh.
    Play,
    /// As `Play`, when the device clock has this reading.
    PlayAt(Duration),
    /// Holds a playing source.
    Pause,
    /// Stops a source that was started.
    Stop,
    /// Returns to the initial state.
    Rewind,
}

/// A place to play from, measured from the start of the queue or stream. A negative one is a delay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offset {
    /// In seconds.
    Seconds(f64),
    /// In frames.
    Frames(f64),
    /// In bytes of the data as it was given.
    Bytes(f64),
}

pub(crate) enum Action {
    Command(Command),
    Seek(Offset),
    FadeOut(Duration),
    /// It comes with the number of its call.
    Tween(Target, PropertyValue, Box<(u64, Tween)>),
    Schedule(Box<Scheduled>),
    Attach(Option<BufferRef>),
    Queue(BufferRefs),
    Unqueue(usize),
    /// Goes on with a writable copy of a queued buffer.
    ReplaceSamples(BufferId, Arc<Samples>),
    AttachStream {
        link: Arc<StreamLink>,
        format: Format,
        sound: Box<StreamedSound>,
    },
    QueueSound(Box<StreamedSound>, Format),
    Prepare,
    /// An empty name is none.
    Rename(Arc<str>),
    Supply(Box<Supply>),
    Delete,
    /// Deletes the source once it has done what it was told to.
    Release(OnDrop),
    /// Sets the number that its events carry.
    Tag(u64),
    /// Only takes in the renderer's progress.
    CatchUp,
}

/// The device at the time of a call, and what the source's context makes of it.
#[derive(Clone, Copy)]
pub(crate) struct DeviceState {
    pub clock: Duration,
    pub format: Format,
    pub is_real_time: bool,
    /// The output's, in nanoseconds. It may take that much sound at once.
    pub latency: u64,
    /// Whether the output is gone for good, so that nothing can play.
    pub is_lost: bool,
    /// Whether sources then keep their state and place, rather than stop.
    pub holds_when_lost: bool,
    /// Whether a mono source obeys its routing.
    pub routes_mono: bool,
}

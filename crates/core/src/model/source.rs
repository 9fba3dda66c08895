//! A source's state machine, as plain code that its actor calls.

mod fade;
mod params;
mod playback;
mod queue;

use std::{collections::VecDeque, sync::Arc, time::Duration};

pub use crate::position::Position;
pub use fade::Faded;
pub use fade::{Fade, Fades};
pub use params::{AuxSend, Extras, Params, Routing, SourceSetting, Spatialize, Underrun};
pub use playback::Playback;
pub use playback::{SourceState, SourceType, SourceView};
pub use queue::Queue;

use crate::{
    BufferId, Error, Result,
    error::within_limit,
    handoff::Progress,
    limits::{MAX_QUEUE, MAX_QUEUE_FRAMES},
    model::buffer::{BufferRef, Callback, CallbackStream, Content, Lease},
};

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

/// A place to play from, measured from the start of the queue. A negative one is a delay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offset {
    /// In seconds.
    Seconds(f64),
    /// In frames.
    Frames(f64),
    /// In bytes of the data as it was given.
    Bytes(f64),
}

pub(crate) struct Source {
    pub params: Params,
    pub playback: Arc<Playback>,
    pub fades: Option<Arc<Fades>>,
    /// Counts the changes that call for new gains.
    pub revision: u32,
    /// The latest epoch of any source in this index.
    epochs: u32,
    /// That of the attached buffer.
    lease: Lease,
    rare: Option<Box<Rare>>,
}

/// What most sources never have.
#[derive(Default)]
struct Rare {
    /// One for each queued buffer.
    leases: VecDeque<Lease>,
    callback: Option<Callback>,
    /// Where the next play starts.
    cue: Option<Offset>,
}

impl Source {
    pub fn new() -> Self {
        let (params, fades, lease, rare) = Default::default();
        let playback = Playback::unused();
        Self { params, playback, fades, revision: 0, epochs: 0, lease, rare }
    }

    fn edit(&mut self) -> &mut Playback {
        Arc::make_mut(&mut self.playback)
    }

    fn callback(&self) -> Option<&Callback> {
        self.rare.as_ref()?.callback.as_ref()
    }

    fn take_cue(&mut self) -> Option<Offset> {
        self.rare.as_mut()?.cue.take()
    }

    /// Has the renderer start afresh from `start`.
    fn begin_epoch(&mut self, start: Position, start_at: Option<Duration>) -> &mut Playback {
        self.epochs = self.epochs.wrapping_add(1);
        let playback = Arc::make_mut(&mut self.playback);
        (playback.epoch, playback.start, playback.start_at) = (self.epochs, start, start_at);
        playback
    }

    pub fn reading<'a>(&'a self, progress: &'a Progress) -> SourceView<'a> {
        SourceView { params: &self.params, playback: &self.playback, progress }
    }

    /// Makes way for the index's next source. The counters go on, as the renderer knows them.
    pub fn clear(&mut self) {
        *self =
            Self { epochs: self.epochs, revision: self.revision.wrapping_add(1), ..Self::new() };
    }

    pub fn ends_by_itself(&self) -> bool {
        let waits =
            self.params.underrun == Underrun::Wait && self.playback.kind != SourceType::Static;
        let endless = self.params.looping || waits;
        let stopping = self.fades.as_ref().is_some_and(|it| it[Faded::Out as usize].is_some());
        self.playback.state == SourceState::Playing && (stopping || !endless)
    }

    pub fn set_params(&mut self, params: Params) {
        for (index, overridden) in params.overridden.into_iter().enumerate() {
            if let Some(fades) = self.fades.as_mut().filter(|it| overridden && it[index].is_some())
            {
                Arc::make_mut(fades)[index] = None;
            }
        }
        self.params = params;
        self.revision = self.revision.wrapping_add(1);
    }

    pub fn command(&mut self, command: Command) -> Result<()> {
        use SourceState::*;
        match (command, self.playback.state) {
            (Command::Play | Command::PlayAt(_), Paused) => self.edit().state = Playing,
            (Command::Play, _) => self.start(None)?,
            (Command::PlayAt(time), _) => self.start(Some(time))?,
            (Command::Pause, Playing) => self.edit().state = Paused,
            (Command::Pause, _) => {}
            (Command::Stop, Initial) | (Command::Rewind, _) => self.halt(Initial),
            (Command::Stop, _) => self.halt(Stopped),
        }
        Ok(())
    }

    fn start(&mut self, start_at: Option<Duration>) -> Result<()> {
        let feed = match (self.callback(), self.playback.queue.spec) {
            (Some(callback), Some(spec)) => {
                Some(Arc::new(CallbackStream::new(spec, callback.clone())?))
            }
            _ => None,
        };
        let frames = self.playback.queue.frames.clone();
        if frames.is_empty() && feed.is_none() && self.params.underrun == Underrun::Stop {
            self.halt(SourceState::Stopped);
            return Ok(());
        }
        let head = Position { frame: frames.start, fraction: 0 };
        let start = self.take_cue().and_then(|cue| self.locate(cue).ok()).unwrap_or(head);
        if let Some(fades) = &mut self.fades {
            Arc::make_mut(fades)[Faded::Out as usize] = None;
        }
        let playback = self.begin_epoch(start, start_at);
        playback.state = SourceState::Playing;
        (playback.floor, playback.attack) = (head.frame, start.frame <= head.frame);
        playback.callback_stream = feed;
        Ok(())
    }

    pub fn halt(&mut self, state: SourceState) {
        self.fades = None;
        self.take_cue();
        let playback = self.edit();
        (playback.state, playback.callback_stream) = (state, None);
    }

    pub fn seek(&mut self, offset: Offset, progress: &Progress) -> Result<()> {
        let (Offset::Seconds(value) | Offset::Frames(value) | Offset::Bytes(value)) = offset;
        if !value.is_finite() {
            return Err(Error::out_of_range("the offset", value, "finite"));
        }
        if !self.playback.is_active() {
            // More may be queued before play, so only an attached buffer's length is final.
            if self.playback.kind == SourceType::Static && value != 0.0 {
                self.locate(offset)?;
            }
            self.rare.get_or_insert_default().cue = Some(offset);
            return Ok(());
        }
        let start = self.locate(offset)?;
        let unheard = progress.position(self.playback.epoch, 0).is_none();
        let playback = self.begin_epoch(start, None);
        playback.attack &= unheard && start.frame <= playback.floor;
        Ok(())
    }

    fn locate(&self, offset: Offset) -> Result<Position> {
        let queue = &self.playback.queue;
        let frames = match (offset, queue.spec) {
            (Offset::Seconds(seconds), Some(spec)) => {
                // A whole frame given in seconds is rarely exact, and should still be that frame.
                let frames = seconds * f64::from(spec.format.rate);
                if (frames - frames.round()).abs() < 0.01 { frames.round() } else { frames }
            }
            (Offset::Bytes(bytes), Some(spec)) => spec.frames_in(bytes as i64) as f64,
            (Offset::Frames(value) | Offset::Seconds(value) | Offset::Bytes(value), _) => value,
        };
        let (frame, length) = (frames.floor() as i64, queue.length());
        if self.callback().is_some()
            || !(-(MAX_QUEUE_FRAMES as i64)..length as i64).contains(&frame)
        {
            return Err(Error::OffsetPastEnd { frame, length });
        }
        let fraction = ((frames - frames.floor()) * 2f64.powi(32)) as u32;
        Ok(Position { frame: queue.frames.start + frame, fraction })
    }

    /// Begins a fade. `params` already hold the value that it ends on.
    pub fn fade(&mut self, faded: Faded, params: Params, duration: Duration) {
        let (from, to) = match faded {
            Faded::Gain => (self.params.gain, params.gain),
            Faded::Pitch => (self.params.pitch, params.pitch),
            Faded::Out => (1.0, 0.0),
        };
        self.set_params(params);
        let id = self.revision;
        let fade = &mut Arc::make_mut(self.fades.get_or_insert_default())[faded as usize];
        let (run, from) = fade.map_or((id, from), |earlier| (earlier.run, earlier.from));
        *fade = Some(Fade { id, run, from, to, duration });
    }

    /// Replaces the whole queue by one buffer, or by none.
    pub fn attach(&mut self, loan: Option<BufferRef>) -> Result<()> {
        if self.playback.is_active() {
            return Err(Error::SourceBusy);
        }
        let playback = self.edit();
        (playback.queue, playback.kind) = Default::default();
        let cue = self.take_cue();
        self.rare = cue.map(|_| Box::new(Rare { cue, ..Rare::default() }));
        self.lease = Lease::default();
        if let Some(loan) = loan {
            if let Content::Callback(spec, callback) = &loan.content {
                self.edit().queue.spec = Some(*spec);
                self.rare.get_or_insert_default().callback = Some(callback.clone());
            }
            self.edit().kind = SourceType::Static;
            self.edit().loop_points = loan.loop_points.clone();
            self.lease = self.append(loan);
        }
        Ok(())
    }

    pub fn enqueue(&mut self, loans: Vec<BufferRef>) -> Result<()> {
        if self.playback.kind == SourceType::Static {
            return Err(Error::SourceIsStatic);
        }
        let queue = &self.playback.queue;
        let (mut queued, mut length) = (queue.spec.filter(|_| queue.length() > 0), queue.length());
        for BufferRef { id: buffer, content, .. } in &loans {
            let samples = match content {
                Content::Empty => continue,
                Content::Samples(samples) => samples,
                Content::Callback(..) => {
                    return Err(Error::CallbackBuffer { buffer: *buffer, refused: "be queued" });
                }
            };
            let (found, queued) = (samples.spec(), *queued.get_or_insert(samples.spec()));
            if found != queued {
                let (found, queued) = (found.to_string(), queued.to_string());
                return Err(Error::FormatMismatch { buffer: *buffer, found, queued });
            }
            length += u64::from(samples.frames());
        }
        within_limit("queued buffers", (queue.len() + loans.len()) as u64, MAX_QUEUE as u64)?;
        within_limit("queued frames", length, MAX_QUEUE_FRAMES)?;
        if queued != queue.spec {
            self.revision = self.revision.wrapping_add(1);
        }
        for loan in loans {
            self.edit().kind = SourceType::Streaming;
            let lease = self.append(loan);
            self.rare.get_or_insert_default().leases.push_back(lease);
        }
        Ok(())
    }

    fn append(&mut self, loan: BufferRef) -> Lease {
        let samples = match loan.content {
            Content::Samples(samples) => Some(samples),
            _ => None,
        };
        self.edit().queue.push(loan.id, samples);
        loan.lease
    }

    pub fn unqueue(&mut self, wanted: usize, progress: &Progress) -> Result<Vec<BufferId>> {
        let processed = self.reading(progress).processed();
        if wanted > processed {
            return Err(Error::NotProcessed { wanted, processed });
        }
        let active = self.playback.is_active();
        let queue = &mut Arc::make_mut(&mut self.playback).queue;
        let buffers = queue.entries().take(wanted).map(|entry| entry.buffer).collect();
        self.rare
            .iter_mut()
            .flat_map(|it| it.leases.drain(..wanted))
            .for_each(Lease::end_by_unqueueing);
        match wanted {
            0 => {}
            _ if wanted == queue.len() && !active => *queue = Queue::default(),
            _ => queue.pop(wanted),
        }
        Ok(buffers)
    }
}

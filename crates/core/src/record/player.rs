//! Renders a recording again, one block at a time.

use std::path::{Path, PathBuf};

use aloud_dsp::{BLOCK, Isa};

use super::{
    Cause, Checked, Ending, Flaw,
    file::{MOST_FRAMES, Reader},
    interpret, present, printable,
    rebuild::Rebuilder,
    require,
    schema::{Item, Refusal},
    shelf::Shelf,
};
use crate::{
    ContextId, Format, Hrtf, Result,
    limits::MAX_SOURCES,
    render::{Checkpoint, Mixer},
};

/// Reads a recording and gives its sound.
pub struct Player {
    path: PathBuf,
    reader: Reader,
    pub(super) rebuilder: Rebuilder,
    pub(super) mix: Box<Mixer>,
    /// What the first scene resumes from.
    checkpoint: Option<Checkpoint>,
    /// The frames left of the latest record, and their format if they are silence.
    due: (usize, Option<Format>),
    pub(super) block: Vec<f32>,
    ending: Option<Ending>,
    pub(super) errors_left_out: u64,
}

/// One thing that happened in a recording.
pub(super) enum Step {
    Adopted,
    /// The block holds rendered sound.
    Sound(Format),
    /// The block holds silence, for which the device's clock stood still.
    Silence(Format),
    Refused(Refusal),
}

impl Player {
    /// Checks the file's header. The kernels will use `isa`.
    pub fn open(path: &Path, isa: Isa) -> Result<Self> {
        // Opening a pipe could wait for ever, and sounds are read out of order.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(Cause::Read(std::io::Error::other("it is not a regular file")).at(path));
        }
        let open = || Reader::open(path).map_err(|cause| cause.at(path));
        Ok(Self {
            path: path.to_owned(),
            reader: open()?,
            rebuilder: Rebuilder::new(Shelf::new(open()?)),
            mix: Box::new(Mixer::new(isa)),
            checkpoint: None,
            due: (0, None),
            block: Vec::new(),
            ending: None,
            errors_left_out: 0,
        })
    }

    /// Renders in stereo through `hrtf`, whatever the output was. Only before the first block.
    pub fn use_headphones(&mut self, hrtf: Hrtf) {
        if self.reader.at == 0 {
            self.rebuilder.headphones = Some(hrtf);
        }
    }

    /// The next interleaved frames, or none at the end. It must not be called after an error.
    pub fn next_block(&mut self) -> Result<Option<(Format, &[f32])>> {
        while let Some(step) = self.step()? {
            if let Step::Sound(format) | Step::Silence(format) = step {
                return Ok(Some((format, &self.block)));
            }
        }
        Ok(None)
    }

    /// The output's format at the point reached.
    pub fn format(&self) -> Format {
        self.mix.scene().map_or_else(Format::default, |scene| scene.setup.format)
    }

    /// How the recording ends, once that has been reached.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub(super) fn step(&mut self) -> Result<Option<Step>> {
        while self.due.0 == 0 && self.ending.is_none() {
            let Some(item) = self.reader.read().map_err(|cause| cause.at(&self.path))? else {
                self.ending = Some(Ending::Cut);
                break;
            };
            match self.apply(item) {
                Ok(None) => {}
                Ok(step) => return Ok(step),
                Err(Flaw(flaw)) => return Err(Cause::Damaged(self.reader.at, flaw).at(&self.path)),
            }
        }
        let (left, silence) = self.due;
        if left == 0 {
            return Ok(None);
        }
        let frames = left.min(silence.map_or(self.mix.max_block_frames(), |_| BLOCK));
        let format = silence.unwrap_or(self.format());
        self.due.0 -= frames;
        self.block.clear();
        self.block.resize(frames * format.channels(), 0.0);
        if silence.is_some() {
            return Ok(Some(Step::Silence(format)));
        }
        self.mix.render(&mut self.block, false);
        Ok(Some(Step::Sound(format)))
    }

    fn apply(&mut self, item: Item) -> Checked<Option<Step>> {
        let (rebuilder, begun) = (&mut self.rebuilder, self.mix.scene().is_some());
        match item {
            Item::Start(start) => {
                require(!begun, "the recording starts twice")?;
                let checkpoint = self.checkpoint.insert(interpret::start(start)?);
                if rebuilder.headphones.is_some() {
                    checkpoint.tail.clear();
                }
            }
            Item::Blob(part) => rebuilder.shelf.note(self.reader.at, &part),
            Item::Setup(setup) => rebuilder.set_up(setup)?,
            Item::Context(context) => rebuilder.context(&context)?,
            Item::ContextGone(id) => rebuilder.remove_context(ContextId(id)),
            Item::Bank(bank) => rebuilder.bank(&bank)?,
            Item::Voice(voice) => rebuilder.voice(&voice)?,
            Item::Queue(queue) => rebuilder.queue(&queue)?,
            Item::Place(place) => {
                let places = &mut present(self.checkpoint.as_mut(), "the start")?.places;
                let mut place = interpret::place(place, &mut rebuilder.shelf)?;
                if let Some(held) = place.held.take() {
                    let taken = rebuilder.feed(place.bank, place.index)?.hold(&held);
                    require(taken.is_some(), "a callback buffer stops within a block")?;
                }
                require(places.len() < MAX_SOURCES, "there are too many sources")?;
                places.push(place);
            }
            Item::Adopt(_) => {
                let scene = rebuilder.compose()?;
                match begun {
                    true => self.mix.set_scene(scene),
                    false => self.mix.resume(scene, &present(self.checkpoint.take(), "the start")?),
                }
                return Ok(Some(Step::Adopted));
            }
            Item::Fed(fed) => {
                let spool = &rebuilder.feed(fed.bank, fed.index as usize)?.spool;
                present(spool.as_ref(), "a callback buffer")?.add(&fed)?;
            }
            Item::Render(frames) => {
                require(begun, "there is sound before the first scene")?;
                self.due = (stretch(frames)?, None);
            }
            Item::Silence(silence) => {
                let format = rebuilder.heard_as(interpret::output(silence.format)?);
                self.due = (stretch(silence.frames)?, Some(format));
            }
            Item::Error(refusal) => return Ok(Some(Step::Refused(refusal))),
            Item::End(end) => {
                self.errors_left_out = end.errors_left_out;
                self.ending = Some(match end.cause.is_empty() {
                    true => Ending::Complete,
                    false => Ending::Abandoned(printable(&end.cause)),
                });
            }
        }
        Ok(None)
    }
}

fn stretch(frames: u32) -> Checked<usize> {
    require(frames <= MOST_FRAMES, "a record holds too many frames").map(|()| frames as usize)
}

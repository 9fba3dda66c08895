//! Renders a recording again, one block at a time.

use std::{
    collections::VecDeque,
    fs::File,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use aloud_core::{
    ContextId, Format, Hrtf, Result,
    limits::MAX_SOURCES,
    raw::internal::{Checkpoint, Mixer},
};
use aloud_dsp::{BLOCK, Isa};

use super::{
    Cause, Checked, Damage, Ending,
    apply::ReplayState,
    blob_reader::BlobReader,
    decode,
    file::{MOST_FRAMES, Reader},
    present, printable, require,
    schema::{CallError, Item, Name},
};

/// The most stored samples that may wait for their frames. A history has one block's at a time.
const MOST_PLAYED: usize = 1 << 20;

/// Reads a recording and gives its sound.
pub struct Player {
    path: PathBuf,
    reader: Reader,
    pub(crate) state: ReplayState,
    pub(crate) mixer: Box<Mixer>,
    /// What the first scene resumes from.
    checkpoint: Option<Checkpoint>,
    /// The frames left of the latest record, and their format if they are silence.
    due: (usize, Option<Format>),
    pub(crate) block: Vec<f32>,
    /// What a history has stored of the frames to come.
    played: VecDeque<f32>,
    ending: Option<Ending>,
    pub(crate) errors_left_out: u64,
    pub(crate) markers_left_out: u64,
}

/// One thing that happened in a recording.
pub(crate) enum Step {
    Adopted,
    /// The block holds rendered sound.
    Sound(Format),
    /// The block holds silence, for which the device's clock stood still.
    Silence(Format),
    Refused(CallError),
    Named(Name),
    Marked(String),
}

impl Player {
    /// Checks the file's header. The kernels will use `isa`.
    pub fn open(path: &Path, isa: Isa) -> Result<Self> {
        // Opening a pipe could wait for ever, and sounds are read out of order.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(Cause::Read(std::io::Error::other("it is not a regular file")).at(path));
        }
        Self::new(path, isa, || Reader::new(File::open(path)?))
    }

    /// The same for a file's content.
    pub fn from_bytes(bytes: Arc<[u8]>, isa: Isa) -> Result<Self> {
        Self::new(Path::new("<bytes>"), isa, || Reader::new(Cursor::new(bytes.clone())))
    }

    fn new(path: &Path, isa: Isa, open: impl Fn() -> Result<Reader, Cause>) -> Result<Self> {
        let open = || open().map_err(|cause| cause.at(path));
        let reader = open()?;
        Ok(Self {
            path: path.to_owned(),
            state: ReplayState::new(BlobReader::new(open()?), reader.version),
            reader,
            mixer: Box::new(Mixer::new(isa)),
            checkpoint: None,
            due: (0, None),
            block: Vec::new(),
            played: VecDeque::new(),
            ending: None,
            errors_left_out: 0,
            markers_left_out: 0,
        })
    }

    /// Renders in stereo through `hrtf`, whatever the output was. Only before the first block.
    pub fn use_headphones(&mut self, hrtf: Hrtf) {
        if self.reader.at == 0 {
            self.state.headphones = Some(hrtf);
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
        self.mixer.scene().map_or_else(Format::default, |scene| scene.setup.format)
    }

    /// How the recording ends, once that has been reached.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub(crate) fn step(&mut self) -> Result<Option<Step>> {
        while self.due.0 == 0 && self.ending.is_none() {
            let Some(item) = self.reader.read().map_err(|cause| cause.at(&self.path))? else {
                self.ending = Some(Ending::Cut);
                break;
            };
            match self.apply(item) {
                Ok(None) => {}
                Ok(step) => return Ok(step),
                Err(Damage(reason)) => {
                    return Err(Cause::Damaged(self.reader.at, reason).at(&self.path));
                }
            }
        }
        let (left, silence) = self.due;
        if left == 0 {
            return Ok(None);
        }
        let frames = left.min(silence.map_or(self.mixer.max_block_frames(), |_| BLOCK));
        let format = silence.unwrap_or(self.format());
        self.due.0 -= frames;
        self.block.clear();
        self.block.resize(frames * format.channels(), 0.0);
        if silence.is_some() {
            return Ok(Some(Step::Silence(format)));
        }
        self.mixer.render(&mut self.block, false);
        // A history begins without what effects and filters held, so its scenes may sound different.
        let stored = self.played.len().min(self.block.len());
        self.block.iter_mut().zip(self.played.drain(..stored)).for_each(|(to, from)| *to = from);
        Ok(Some(Step::Sound(format)))
    }

    fn apply(&mut self, item: Item) -> Checked<Option<Step>> {
        let (state, begun) = (&mut self.state, self.mixer.scene().is_some());
        match item {
            Item::Start(start) => {
                require(!begun, "the recording starts twice")?;
                let checkpoint = self.checkpoint.insert(decode::start(start)?);
                if state.headphones.is_some() {
                    checkpoint.tail.clear();
                }
            }
            // The reader has refused any that is unknown.
            Item::Feature(_) => {}
            Item::Blob(part) => state.blobs.note(self.reader.at, &part),
            Item::BlobNumber(number) => state.blobs.skip_to(number)?,
            Item::Played(_) | Item::EffectOutput(_) if state.headphones.is_some() => {}
            Item::EffectOutput(output) => state.effect_outputs.add(output)?,
            Item::Played(samples) => {
                self.played.extend(samples.values);
                require(self.played.len() <= MOST_PLAYED, "stored samples have no frames")?;
            }
            Item::Name(name) => return Ok(Some(Step::Named(name))),
            Item::Marker(text) => return Ok(Some(Step::Marked(text))),
            Item::Setup(setup) => state.set_up(setup)?,
            Item::BusTweens(tweens) => state.bus_tweens(&tweens)?,
            Item::Context(context) => state.context(&context)?,
            Item::ContextGone(id) => state.remove_context(ContextId(id)),
            Item::Bus(bus) => state.bus(&bus)?,
            Item::BusGone(id) => state.remove_bus(id)?,
            Item::Bank(bank) => state.bank(&bank)?,
            Item::Voice(voice) => state.voice(&voice)?,
            Item::Queue(queue) => state.queue(&queue)?,
            Item::VoiceCheckpoint(voice) => {
                let voices = &mut present(self.checkpoint.as_mut(), "the start")?.voices;
                let mut voice = decode::voice_checkpoint(voice, &mut state.blobs)?;
                if let Some(buffered) = voice.buffered.take() {
                    let taken = state.callback(voice.bank, voice.index)?.1.restore(&buffered);
                    require(taken.is_some(), "a callback buffer stops within a block")?;
                }
                require(voices.len() < MAX_SOURCES, "there are too many sources")?;
                voices.push(voice);
            }
            Item::Adopt(_) => {
                let scene = state.compose()?;
                match begun {
                    true => self.mixer.set_scene(scene),
                    false => {
                        self.mixer.resume(scene, &present(self.checkpoint.take(), "the start")?)
                    }
                }
                return Ok(Some(Step::Adopted));
            }
            Item::CallbackData(data) => {
                state.callback(data.bank, data.index as usize)?.0.add(&data)?
            }
            Item::SoundChange(change) => state.writables.change(&change)?,
            Item::WritableGone(number) => state.writables.remove(number),
            Item::Render(frames) => {
                require(begun, "there is sound before the first scene")?;
                self.due = (record_length(frames)?, None);
            }
            Item::Silence(silence) => {
                let format = state.heard_as(decode::output(silence.format)?);
                self.due = (record_length(silence.frames)?, Some(format));
            }
            Item::Error(error) => return Ok(Some(Step::Refused(error))),
            Item::End(end) => {
                self.errors_left_out = end.errors_left_out;
                self.markers_left_out = end.markers_left_out;
                self.ending = Some(match end.cause.is_empty() {
                    true => Ending::Complete,
                    false => Ending::Abandoned(printable(&end.cause)),
                });
            }
        }
        Ok(None)
    }
}

fn record_length(frames: u32) -> Checked<usize> {
    require(frames <= MOST_FRAMES, "a record holds too many frames").map(|()| frames as usize)
}

//! Applies a recording's differences to snapshots, and stages them as the mixer actor would.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::discriminant,
    sync::{Arc, atomic::AtomicU64},
};

use super::{
    Checked, Spool,
    describe::KINDS,
    interpret::{self, choice, frame},
    present, printable, require, schema,
    shelf::Shelf,
};
use crate::{
    BufferId, ContextId, Format, Hrtf, Layout, SourceId, SourceState,
    error::within_limit,
    handoff::BankProgress,
    id::set_bits,
    limits::{MAX_CONTEXTS, MAX_QUEUE, MAX_QUEUE_FRAMES, MAX_SOURCES},
    model::buffer::Spec,
    model::source::{Playback, Position, Queue},
    render::CallbackStream,
    render::SceneBuilder,
    render::scene::Scene,
    snapshot::{BankSnapshot, ContextSnapshot, Setup, VoiceSnapshot},
};

/// Effects over all contexts. Each takes megabytes, for a few bytes of the file.
const MOST_EFFECTS: u64 = 1_024;
/// Each context may have a bank that is not full.
const MOST_BANKS: u64 = (MAX_SOURCES / crate::id::BANK_SIZE + 2 * MAX_CONTEXTS) as u64;

pub(super) struct Rebuilder {
    pub shelf: Shelf,
    /// Stands in for the recorded output's speakers.
    pub headphones: Option<Hrtf>,
    stage: SceneBuilder,
    setup: Option<schema::Setup>,
    contexts: BTreeMap<ContextId, ContextSnapshot>,
    banks: BTreeMap<u64, Bank>,
    /// The banks that changed since the last scene.
    touched: BTreeSet<u64>,
    /// The bank and index that the latest records were about.
    focus: (u64, usize),
    epochs: u32,
    spooled: Arc<AtomicU64>,
}

struct Bank {
    context: ContextId,
    progress: Arc<BankProgress>,
    seats: u64,
    voices: BTreeMap<usize, Seat>,
}

struct Seat {
    voice: VoiceSnapshot,
    /// The format that the program gave. Stored sounds are decoded already.
    given: Option<Spec>,
}

impl Rebuilder {
    pub fn new(shelf: Shelf) -> Self {
        let (headphones, stage, setup, contexts, banks, touched, focus, epochs, spooled) =
            Default::default();
        Self { shelf, headphones, stage, setup, contexts, banks, touched, focus, epochs, spooled }
    }

    /// What the replay makes of an output in `format`.
    pub fn heard_as(&self, format: Format) -> Format {
        if self.headphones.is_some() { Format::stereo(format.rate) } else { format }
    }

    pub fn set_up(&mut self, new: schema::Setup) -> Checked {
        let (old, staged) = (self.setup.as_ref(), self.stage.setup());
        let format = self.heard_as(interpret::output(new.format)?);
        let reformatted = old.is_none_or(|old| {
            (old.format, old.format_generation) != (new.format, new.format_generation)
        });
        let new_ears = old.is_none_or(|old| {
            self.headphones.is_none()
                && (old.hrtf, old.hrtf_generation) != (new.hrtf, new.hrtf_generation)
        });
        let hrtf = match (&self.headphones, new.hrtf) {
            _ if !new_ears => staged.hrtf.clone(),
            (Some(set), _) => Some(set.clone()),
            (None, 0) => None,
            (None, blob) => {
                Some(Hrtf::from_bytes(&printable(&new.hrtf_name), &self.shelf.bytes(blob)?)?)
            }
        };
        require(hrtf.is_none() || format.layout == Layout::Stereo, "HRTF needs stereo")?;
        self.stage.set_setup(Setup {
            output: new.output,
            format,
            format_generation: staged.format_generation.wrapping_add(reformatted.into()),
            hrtf,
            hrtf_generation: staged.hrtf_generation.wrapping_add(new_ears.into()),
            limiter: new.limiter,
            voice_budget: new.voice_budget.map(|it| it.try_into().unwrap_or(usize::MAX)),
        });
        self.setup = Some(new);
        Ok(())
    }

    pub fn context(&mut self, new: &schema::Context) -> Checked {
        let id = ContextId(new.id);
        let old = self.contexts.remove(&id).map(|old| old.acoustics);
        let acoustics = match &new.acoustics {
            None => present(old, "a new context's acoustics")?,
            Some(acoustics) => {
                let acoustics = interpret::acoustics(acoustics, &mut self.shelf)?;
                for slot in &acoustics.slots {
                    let was = old.as_ref().and_then(|old| old.slot(slot.id).ok());
                    let [was_type, is_type] =
                        [was.unwrap_or(slot), slot].map(|it| it.effect.as_ref().map(discriminant));
                    let renewed = was.is_some_and(|was| was.generation != slot.generation);
                    require(renewed || was_type == is_type, "an effect changes its type")?;
                }
                let all = self.contexts.values().map(|it| &*it.acoustics).chain([&acoustics]);
                let effects = all.flat_map(|it| &it.slots).filter(|slot| slot.effect.is_some());
                within_limit("effects in a replay", effects.count() as u64, MOST_EFFECTS)?;
                Arc::new(acoustics)
            }
        };
        within_limit("contexts", self.contexts.len() as u64 + 1, MAX_CONTEXTS as u64)?;
        let snapshot = ContextSnapshot { id, listener: interpret::listener(new)?, acoustics };
        self.contexts.insert(id, snapshot.clone());
        self.stage.set_context(snapshot);
        Ok(())
    }

    pub fn remove_context(&mut self, id: ContextId) {
        self.contexts.remove(&id);
        self.banks.retain(|_, bank| bank.context != id);
        self.stage.remove_context(id);
    }

    pub fn bank(&mut self, new: &schema::Bank) -> Checked {
        let context = ContextId(new.context);
        let bank = self.banks.entry(new.serial).or_insert_with(|| {
            let progress = Arc::new(BankProgress::new());
            Bank { context, progress, seats: 0, voices: BTreeMap::new() }
        });
        require(bank.context == context, "a bank changes its context")?;
        bank.seats = new.seats;
        bank.voices.retain(|index, _| new.seats & (1 << index) != 0);
        let size = size_of::<schema::Motion>();
        let complete = new.motion.len() == new.moved.count_ones() as usize * size;
        require(complete, "a bank's motion has the wrong length")?;
        for (index, bytes) in set_bits(new.moved).zip(new.motion.chunks_exact(size)) {
            let voice = &mut present(bank.voices.get_mut(&index), "a moved source")?.voice;
            interpret::motion(bytes, &mut voice.params)?;
            voice.revision = voice.revision.wrapping_add(1);
        }
        self.touched.insert(new.serial);
        self.focus = (new.serial, usize::MAX);
        Ok(within_limit("banks of sources", self.banks.len() as u64, 2 * MOST_BANKS)?)
    }

    pub fn voice(&mut self, new: &schema::Voice) -> Checked {
        let id = SourceId(new.source);
        let bank =
            self.banks.get_mut(&self.focus.0).filter(|_| self.touched.contains(&self.focus.0));
        let bank =
            present(bank.filter(|it| it.seats & (1 << id.index()) != 0), "a source's index")?;
        if bank.voices.get(&id.index()).is_none_or(|old| old.voice.id != id) {
            require(new.properties.is_some() && new.play.is_some(), "a new source is not whole")?;
            let (revision, params, playback, fades) = Default::default();
            let voice = VoiceSnapshot { id, revision, params, playback, fades };
            bank.voices.insert(id.index(), Seat { voice, given: None });
        }
        self.focus.1 = id.index();
        let Seat { voice, given } = present(bank.voices.get_mut(&id.index()), "a source")?;
        if let Some(properties) = &new.properties {
            voice.params = interpret::params(properties, &mut self.shelf)?;
            voice.revision = voice.revision.wrapping_add(1);
        }
        let playback = Arc::make_mut(&mut voice.playback);
        if let Some(play) = &new.play {
            self.epochs = self.epochs.wrapping_add(1);
            playback.epoch = self.epochs;
            start(playback, play)?;
            if let Some(format) = play.callback {
                let spec = *given.insert(interpret::spec(format)?);
                playback.callback_stream = Some(Arc::new(Spool::feed(spec, &self.spooled)?));
                playback.queue = Queue::starting_at(0, Some(spec));
                playback.queue.push(BufferId(play.callback_buffer), None);
            }
        }
        playback.state = if new.paused { SourceState::Paused } else { SourceState::Playing };
        playback.kind = choice(&KINDS, new.kind, "type of source")?;
        voice.fades = interpret::fades(&new.fades)?;
        Ok(())
    }

    pub fn queue(&mut self, new: &schema::Queue) -> Checked {
        let (bank, index) = self.focus;
        let bank = self.banks.get_mut(&bank).filter(|_| self.touched.contains(&bank));
        let Seat { voice, given } =
            present(bank.and_then(|bank| bank.voices.get_mut(&index)), "a queue's source")?;
        require(voice.playback.callback_stream.is_none(), "a callback buffer is in a queue")?;
        require(new.buffers.len() == new.sounds.len(), "a queue's lists differ in length")?;
        let queue = &mut Arc::make_mut(&mut voice.playback).queue;
        if new.fresh {
            *given = new.format.map(interpret::spec).transpose()?;
            *queue = Queue::starting_at(frame(new.kept_from)?, given.map(Spec::decoded));
        }
        for (&buffer, &sound) in new.buffers.iter().zip(&new.sounds) {
            let spec = present(queue.spec, "a queue's format")?.decoded();
            queue.push(BufferId(buffer), Some(self.shelf.sound(sound, spec)?));
        }
        queue.pop(queue.count_before(new.queued_from));
        queue.forget_before(new.kept_from);
        frame(queue.frames.end)?;
        within_limit("queued buffers", queue.len() as u64, MAX_QUEUE as u64)?;
        Ok(within_limit("queued frames", queue.length(), MAX_QUEUE_FRAMES)?)
    }

    pub fn feed(&self, bank: u64, index: usize) -> Checked<&CallbackStream> {
        let index = self.banks.get(&bank).and_then(|bank| bank.voices.get(&index));
        present(
            index.and_then(|it| it.voice.playback.callback_stream.as_deref()),
            "a callback buffer",
        )
    }

    /// The format in which the program gave the sound of the source in a bank and index.
    pub fn given(&self, (bank, index): (u64, usize)) -> Option<Spec> {
        self.banks.get(&bank)?.voices.get(&index)?.given
    }

    pub fn compose(&mut self) -> Checked<Arc<Scene>> {
        present(self.setup.as_ref(), "the output's setup")?;
        let voices = self.banks.values().map(|bank| bank.voices.len() as u64).sum();
        within_limit("sources", voices, MAX_SOURCES as u64)?;
        for serial in std::mem::take(&mut self.touched) {
            let Some(Bank { context, progress, seats, voices }) = self.banks.get(&serial) else {
                continue;
            };
            require(voices.len() == seats.count_ones() as usize, "a index has no source")?;
            let voices: Vec<_> = voices.values().map(|index| index.voice.clone()).collect();
            let (context, progress) = (*context, progress.clone());
            if voices.is_empty() {
                self.banks.remove(&serial);
            }
            self.stage.set_bank(Arc::new(BankSnapshot { serial, context, voices, progress }));
        }
        self.stage.sweep();
        Ok(self.stage.compose())
    }
}

fn start(playback: &mut Playback, play: &schema::Play) -> Checked {
    require(play.floor >= 0, "a sound begins before its queue")?;
    playback.start = Position { frame: frame(play.frame)?, fraction: play.fraction };
    (playback.attack, playback.floor) = (play.attack, frame(play.floor)?);
    playback.start_at = play.start_at.map(interpret::time).transpose()?;
    (playback.loop_points, playback.callback_stream) = (play.loop_start..play.loop_end, None);
    Ok(())
}

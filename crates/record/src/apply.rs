//! Applies a recording's differences to snapshots, and builds scenes of them as the mixer actor would.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::discriminant,
    sync::{Arc, atomic::AtomicU64},
};

use aloud_core::{
    BufferId, BusId, ContextId, Format, Hrtf, Layout, SourceId, SourceState,
    limits::{MAX_CONTEXTS, MAX_QUEUE, MAX_QUEUE_FRAMES, MAX_SOURCES},
    raw::internal::{
        BANK_SIZE, BankProgress, BankSnapshot, CallbackStream, ContextSnapshot, Playback, Queue,
        ReadAhead, Scene, SceneBuilder, Setup, VoiceSnapshot, set_bits,
    },
    raw::{Position, Slot, Spec, within_limit},
};

use super::{
    Checked,
    blob_reader::BlobReader,
    buses::{self, InsertSources},
    callback_replay::CallbackReplay,
    custom_effects::EffectOutputs,
    decode::{self, choice, frame},
    encode::KINDS,
    listeners, present, printable, require, schema, time,
    writable::ReplayWritables,
};

/// Effects over all contexts. Each takes megabytes, for a few bytes of the file.
const MOST_EFFECTS: u64 = 1_024;
/// Each context may have a bank that is not full.
const MOST_BANKS: u64 = (MAX_SOURCES / BANK_SIZE + 2 * MAX_CONTEXTS) as u64;

pub(crate) struct ReplayState {
    pub blobs: BlobReader,
    pub writables: ReplayWritables,
    pub effect_outputs: EffectOutputs,
    /// Stands in for the recorded output's speakers.
    pub headphones: Option<Hrtf>,
    builder: SceneBuilder,
    setup: Option<schema::Setup>,
    contexts: BTreeMap<ContextId, ContextSnapshot>,
    banks: BTreeMap<u64, Bank>,
    /// The banks that changed since the last scene.
    touched: BTreeSet<u64>,
    /// The bank and index that the latest records were about.
    focus: (u64, usize),
    epochs: u32,
    /// The memory of all callback buffers.
    callback_bytes: Arc<AtomicU64>,
    version_1: bool,
}

struct Bank {
    context: ContextId,
    progress: Arc<BankProgress>,
    occupied: u64,
    voices: BTreeMap<usize, ReplayVoice>,
}

struct ReplayVoice {
    voice: VoiceSnapshot,
    /// The format that the program gave. Stored sounds are decoded already.
    given: Option<Spec>,
    callback: Option<Arc<CallbackReplay>>,
}

/// How many effects a slot counts as.
fn memory_cost(slot: &Slot) -> u64 {
    1 + slot.response.as_ref().map_or(0, |response| response.memory_cost())
}

impl ReplayState {
    pub fn new(blobs: BlobReader, version: u32) -> Self {
        let (headphones, builder, setup, contexts, banks, touched, focus, epochs, callback_bytes) =
            Default::default();
        Self {
            blobs,
            writables: ReplayWritables::default(),
            effect_outputs: EffectOutputs::default(),
            headphones,
            builder,
            setup,
            contexts,
            banks,
            touched,
            focus,
            epochs,
            callback_bytes,
            version_1: version == 1,
        }
    }

    /// What the replay makes of an output in `format`.
    pub fn heard_as(&self, format: Format) -> Format {
        if self.headphones.is_some() { Format::stereo(format.rate) } else { format }
    }

    pub fn set_up(&mut self, new: schema::Setup) -> Checked {
        let (old, current) = (self.setup.as_ref(), self.builder.setup());
        let format = self.heard_as(decode::output(new.format)?);
        let reformatted = old.is_none_or(|old| {
            (old.format, old.format_generation) != (new.format, new.format_generation)
        });
        let hrtf_changed = old.is_none_or(|old| {
            self.headphones.is_none()
                && (old.hrtf, old.uhj, old.hrtf_generation)
                    != (new.hrtf, new.uhj, new.hrtf_generation)
        });
        let hrtf = match (&self.headphones, new.hrtf) {
            _ if !hrtf_changed => current.hrtf.clone(),
            (Some(set), _) => Some(set.clone()),
            (None, 0) => None,
            (None, blob) => {
                Some(Hrtf::from_bytes(&printable(&new.hrtf_name), &self.blobs.bytes(blob)?)?)
            }
        };
        require(hrtf.is_none() || format.layout == Layout::Stereo, "HRTF needs stereo")?;
        let uhj = new.uhj && hrtf.is_none();
        require(!uhj || format.layout == Layout::Stereo, "UHJ needs stereo")?;
        self.builder.set_setup(Setup {
            uhj,
            output: new.output,
            format,
            format_generation: current.format_generation.wrapping_add(reformatted.into()),
            hrtf,
            hrtf_generation: current.hrtf_generation.wrapping_add(hrtf_changed.into()),
            limiter: new.limiter,
            voice_budget: new.voice_budget.map(|it| it.try_into().unwrap_or(usize::MAX)),
            version_1: self.version_1,
        });
        self.setup = Some(new);
        Ok(())
    }

    pub fn bus_tweens(&mut self, new: &schema::Tweens) -> Checked {
        let tree = self.builder.edit_buses();
        tree.tweens = time::decode_tweens(Some(new), &tree.tweens)?;
        Ok(())
    }

    pub fn context(&mut self, new: &schema::Context) -> Checked {
        let id = ContextId(new.id);
        let old = self.contexts.remove(&id).map(|old| old.acoustics);
        let acoustics = match &new.acoustics {
            None => present(old, "a new context's acoustics")?,
            Some(acoustics) => {
                let known = old.as_ref().map(|old| &old.timeline);
                let timeline = time::decode_timeline(acoustics.timeline.as_deref(), known)?;
                let mut acoustics = decode::acoustics(acoustics, &mut self.blobs)?;
                acoustics.timeline = timeline;
                for slot in &acoustics.slots {
                    let was = old.as_ref().and_then(|old| old.slot(slot.id).ok());
                    let [was_type, is_type] =
                        [was.unwrap_or(slot), slot].map(|it| it.effect.as_ref().map(discriminant));
                    let renewed = was.is_some_and(|was| was.generation != slot.generation);
                    require(renewed || was_type == is_type, "an effect changes its type")?;
                }
                let all = self.contexts.values().map(|it| &*it.acoustics).chain([&acoustics]);
                let effects = all.flat_map(|it| &it.slots).filter(|slot| slot.effect.is_some());
                within_limit("effects in a replay", effects.map(memory_cost).sum(), MOST_EFFECTS)?;
                Arc::new(acoustics)
            }
        };
        within_limit("contexts", self.contexts.len() as u64 + 1, MAX_CONTEXTS as u64)?;
        let (listener, added_listeners) =
            (decode::listener(new)?, listeners::decode(&new.added_listeners)?);
        let snapshot = ContextSnapshot { id, listener, added_listeners, acoustics };
        self.contexts.insert(id, snapshot.clone());
        self.builder.set_context(snapshot);
        Ok(())
    }

    pub fn remove_context(&mut self, id: ContextId) {
        self.contexts.remove(&id);
        self.banks.retain(|_, bank| bank.context != id);
        self.builder.remove_context(id);
    }

    pub fn bus(&mut self, new: &schema::Bus) -> Checked {
        let outputs = self.headphones.is_none().then_some(&self.effect_outputs);
        let sources = InsertSources { blobs: &mut self.blobs, outputs };
        buses::apply(new, self.builder.edit_buses(), sources)
    }

    pub fn remove_bus(&mut self, id: u32) -> Checked {
        require(self.builder.edit_buses().remove(BusId(id)), "a bus cannot be removed")
    }

    pub fn bank(&mut self, new: &schema::Bank) -> Checked {
        let context = ContextId(new.context);
        let bank = self.banks.entry(new.serial).or_insert_with(|| {
            let progress = Arc::new(BankProgress::new());
            Bank { context, progress, occupied: 0, voices: BTreeMap::new() }
        });
        require(bank.context == context, "a bank changes its context")?;
        bank.occupied = new.occupied;
        bank.voices.retain(|index, _| new.occupied & (1 << index) != 0);
        let size = size_of::<schema::Motion>();
        let complete = new.motion.len() == new.moved.count_ones() as usize * size;
        require(complete, "a bank's motion has the wrong length")?;
        for (index, bytes) in set_bits(new.moved).zip(new.motion.chunks_exact(size)) {
            let voice = &mut present(bank.voices.get_mut(&index), "a moved source")?.voice;
            decode::motion(bytes, &mut voice.params)?;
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
        let bank = present(
            bank.filter(|it| it.occupied & (1 << id.index()) != 0),
            "a source's place in its bank",
        )?;
        if bank.voices.get(&id.index()).is_none_or(|old| old.voice.id != id) {
            require(new.properties.is_some() && new.play.is_some(), "a new source is not whole")?;
            let (revision, params, playback, fades) = Default::default();
            let voice = VoiceSnapshot { id, revision, params, playback, fades };
            bank.voices.insert(id.index(), ReplayVoice { voice, given: None, callback: None });
        }
        self.focus.1 = id.index();
        let ReplayVoice { voice, given, callback } =
            present(bank.voices.get_mut(&id.index()), "a source")?;
        if let Some(properties) = &new.properties {
            voice.params = decode::params(properties, &mut self.blobs)?;
            voice.revision = voice.revision.wrapping_add(1);
        }
        let playback = Arc::make_mut(&mut voice.playback);
        if let Some(play) = &new.play {
            self.epochs = self.epochs.wrapping_add(1);
            playback.epoch = self.epochs;
            start(playback, play)?;
            *callback = None;
            if let Some(format) = play.callback {
                let spec = *given.insert(decode::spec(format)?);
                let ahead = if self.version_1 { ReadAhead::Version1 } else { ReadAhead::Resampler };
                let (replay, stream) = CallbackReplay::new(spec, ahead, &self.callback_bytes)?;
                (*callback, playback.callback_stream) = (Some(replay), Some(Arc::new(stream)));
                playback.queue = Queue::starting_at(0, Some(spec));
                playback.queue.push(BufferId(play.callback_buffer), None);
            }
        }
        playback.state = if new.paused { SourceState::Paused } else { SourceState::Playing };
        playback.kind = choice(&KINDS, new.kind, "type of source")?;
        playback.tweens = time::decode_tweens(new.tweens.as_ref(), &playback.tweens)?;
        playback.cues = time::decode_cues(&new.cues, &playback.cues)?;
        voice.fades = decode::fades(&new.fades)?;
        Ok(())
    }

    pub fn queue(&mut self, new: &schema::Queue) -> Checked {
        let (bank, index) = self.focus;
        let bank = self.banks.get_mut(&bank).filter(|_| self.touched.contains(&bank));
        let ReplayVoice { voice, given, .. } =
            present(bank.and_then(|bank| bank.voices.get_mut(&index)), "a queue's source")?;
        require(voice.playback.callback_stream.is_none(), "a callback buffer is in a queue")?;
        require(new.buffers.len() == new.sounds.len(), "a queue's lists differ in length")?;
        let queue = &mut Arc::make_mut(&mut voice.playback).queue;
        if new.fresh {
            *given = new.format.map(decode::spec).transpose()?;
            *queue = Queue::starting_at(frame(new.kept_from)?, given.map(Spec::decoded));
        }
        for (index, (&buffer, &sound)) in new.buffers.iter().zip(&new.sounds).enumerate() {
            let spec = present(queue.spec, "a queue's format")?.decoded();
            let mut samples = self.blobs.sound(sound, spec)?;
            if let Some(&number @ 1..) = new.writables.get(index) {
                samples = self.writables.get(number, &samples)?;
            }
            queue.push(BufferId(buffer), Some(samples));
        }
        queue.pop(queue.count_before(new.queued_from));
        queue.forget_before(new.kept_from);
        frame(queue.frames.end)?;
        within_limit("queued buffers", queue.len() as u64, MAX_QUEUE as u64)?;
        Ok(within_limit("queued frames", queue.length(), MAX_QUEUE_FRAMES)?)
    }

    /// Both ends of the callback buffer that the source in a bank and index plays.
    pub fn callback(&self, bank: u64, index: usize) -> Checked<(&CallbackReplay, &CallbackStream)> {
        let voice = self.banks.get(&bank).and_then(|bank| bank.voices.get(&index));
        let stream = voice.and_then(|it| it.voice.playback.callback_stream.as_deref());
        present(voice.and_then(|it| it.callback.as_deref()).zip(stream), "a callback buffer")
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
            let Some(Bank { context, progress, occupied, voices }) = self.banks.get(&serial) else {
                continue;
            };
            require(
                voices.len() == occupied.count_ones() as usize,
                "a bank lacks one of its sources",
            )?;
            let voices: Vec<_> = voices.values().map(|it| it.voice.clone()).collect();
            let (context, progress) = (*context, progress.clone());
            if voices.is_empty() {
                self.banks.remove(&serial);
            }
            self.builder.set_bank(Arc::new(BankSnapshot { serial, context, voices, progress }));
        }
        self.builder.sweep();
        Ok(self.builder.compose())
    }
}

fn start(playback: &mut Playback, play: &schema::Play) -> Checked {
    require(play.floor >= 0, "a sound begins before its queue")?;
    playback.start = Position { frame: frame(play.frame)?, fraction: play.fraction };
    (playback.attack, playback.floor) = (play.attack, frame(play.floor)?);
    playback.start_at = play.start_at.map(decode::time).transpose()?;
    (playback.loop_points, playback.callback_stream) = (play.loop_start..play.loop_end, None);
    Ok(())
}

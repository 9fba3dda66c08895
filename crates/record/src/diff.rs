//! Turns each adopted scene into records of how it differs from the one before.

use std::sync::Arc;

use aloud_core::{
    Format, SourceState,
    raw::Params,
    raw::internal::{
        Checkpoint, Playback, Property, Scene, SceneBank, SceneBuilder, Setup, VoiceSnapshot,
        set_bits,
    },
};
use rustc_hash::FxHashMap;

use super::{
    blob_writer::BlobWriter,
    buses, encode,
    feature::Feature,
    file::MOST_FRAMES,
    names,
    schema::{self, Item, Motion},
    time,
    writable::WritableNumbers,
    write_queue::WriteQueue,
};

/// The entries of a queue in one record.
const MOST_ENTRIES: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct SceneDiffer {
    pub blobs: BlobWriter,
    writables: WritableNumbers,
    scene: Option<Arc<Scene>>,
    frames: u64,
    /// The bank and index of each callback stream in the scene, by its address. It is filled when
    /// first needed.
    callbacks: FxHashMap<usize, (u64, u32)>,
    motion: Vec<u8>,
    pub has_played: bool,
}

impl SceneDiffer {
    pub fn out(&mut self) -> &mut WriteQueue {
        &mut self.blobs.out
    }

    pub fn begin(&mut self, scene: Arc<Scene>, checkpoint: &Checkpoint) {
        self.out().put(&Item::Start(encode::start(checkpoint)));
        self.compare(scene);
        for voice in &checkpoint.voices {
            let voice = encode::voice_checkpoint(voice, &mut self.blobs);
            self.out().put(&Item::VoiceCheckpoint(voice));
        }
        self.out().put(&Item::Adopt(schema::Adopt {}));
    }

    /// The records with which a file could begin here. Those that follow suit it too.
    pub fn keyframe(&mut self, scene: Arc<Scene>, checkpoint: &Checkpoint) -> WriteQueue {
        let earlier = std::mem::take(self.out());
        self.scene = None;
        self.begin(scene, checkpoint);
        std::mem::replace(self.out(), earlier)
    }

    /// The latest scene.
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_deref()
    }

    /// Gives a recording that ends before its first block an empty scene, so that it has a format.
    pub fn ensure_begun(&mut self, format: Format) {
        if self.scene.is_none() {
            let mut builder = SceneBuilder::default();
            builder.set_setup(Setup { format, ..Setup::default() });
            self.begin(builder.compose(), &Checkpoint::default());
        }
    }

    pub fn adopt(&mut self, scene: Arc<Scene>) {
        self.compare(scene);
        self.out().put(&Item::Adopt(schema::Adopt {}));
    }

    pub fn render_to(&mut self, frame: u64) {
        for frames in record_lengths(frame.saturating_sub(self.frames)) {
            self.out().put(&Item::Render(frames));
        }
        self.frames = self.frames.max(frame);
    }

    pub fn silence(&mut self, frames: u64, format: Format) {
        for frames in record_lengths(frames) {
            let format = Some(encode::format(format, &mut self.blobs));
            self.out().put(&Item::Silence(schema::Silence { frames, format }));
        }
    }

    pub fn callback_data(&mut self, stream: usize, data: Vec<u8>, last: bool) {
        if self.callbacks.is_empty() {
            for bank in self.scene.iter().flat_map(|scene| &scene.banks) {
                self.callbacks.extend(bank.snapshot.voices.iter().filter_map(|voice| {
                    let address = Arc::as_ptr(voice.playback.callback_stream.as_ref()?).addr();
                    Some((address, (bank.snapshot.serial, voice.id.index() as u32)))
                }));
            }
        }
        if let Some(&(bank, index)) = self.callbacks.get(&stream) {
            self.out().put(&Item::CallbackData(schema::CallbackData { bank, index, data, last }));
        }
    }

    pub fn sound_changed(&mut self, sound: usize, frame: usize, data: Vec<u8>) {
        if let Some(writable) = self.writables.known(sound) {
            let change = schema::SoundChange { writable, frame: frame as u64, data };
            self.out().put(&Item::SoundChange(change));
        }
    }

    fn compare(&mut self, new: Arc<Scene>) {
        let before = self.scene.replace(new.clone());
        let old = before.as_deref();
        self.callbacks.clear();
        self.has_played |= !new.banks.is_empty();
        if old.is_none_or(|old| setup_identity(&old.setup) != setup_identity(&new.setup)) {
            let setup = encode::setup(&new.setup, &mut self.blobs);
            self.out().put(&Item::Setup(setup));
        }
        if !old.is_some_and(|old| Arc::ptr_eq(&old.buses, &new.buses)) {
            buses::compare(old.map(|old| &*old.buses), &new.buses, &mut self.blobs);
        }
        for gone in old.iter().flat_map(|old| &old.banks).map(|bank| &bank.snapshot) {
            if new.bank(gone.serial).is_none() {
                let (serial, context) = (gone.serial, gone.context.0);
                self.out().put(&Item::Bank(schema::Bank { serial, context, ..Default::default() }));
            }
        }
        for id in old.iter().flat_map(|old| &old.contexts).map(|context| context.snapshot.id) {
            if new.context(id).is_none() {
                self.out().put(&Item::ContextGone(id.0));
            }
        }
        for context in &new.contexts {
            let was = old.and_then(|old| old.context(context.snapshot.id));
            if !was.is_some_and(|was| Arc::ptr_eq(was, context)) {
                let (is, was) = (&context.snapshot, was.map(|was| &was.snapshot));
                let context = encode::context(was, is, &mut self.blobs);
                self.out().put(&Item::Context(context));
            }
        }
        for bank in &new.banks {
            let was = old.and_then(|old| old.bank(bank.snapshot.serial));
            if !was.is_some_and(|was| Arc::ptr_eq(&was.snapshot, &bank.snapshot)) {
                self.compare_bank(was.map(Arc::as_ref), bank);
            }
        }
    }

    fn compare_bank(&mut self, old: Option<&SceneBank>, new: &SceneBank) {
        let (mut occupied, mut moved, mut changed) = (0u64, 0u64, 0u64);
        let mut motion = std::mem::take(&mut self.motion);
        motion.clear();
        for voice in &new.snapshot.voices {
            let (index, params) = (voice.id.index(), &voice.params);
            occupied |= 1 << index;
            let Some(was) = old.and_then(|old| old.voice(index)).filter(|it| it.id == voice.id)
            else {
                changed |= 1 << index;
                continue;
            };
            if was.revision != voice.revision {
                if only_moved(&was.params, params) {
                    let ([x, y, z], [u, v, w]) = (params.position, params.velocity);
                    let floats: Motion = [x, y, z, u, v, w, params.gain, params.pitch];
                    let mut words: [u32; 8] = bytemuck::cast(floats);
                    words.iter_mut().for_each(|word| *word = word.to_le());
                    motion.extend_from_slice(bytemuck::bytes_of(&words));
                    moved |= 1 << index;
                } else {
                    changed |= 1 << index;
                }
            }
            if !same_playback(&was.playback, &voice.playback) || !same(&was.fades, &voice.fades) {
                changed |= 1 << index;
            }
        }
        let (serial, context) = (new.snapshot.serial, new.snapshot.context.0);
        let item = Item::Bank(schema::Bank { serial, context, occupied, moved, motion });
        self.out().put(&item);
        if let Item::Bank(bank) = item {
            self.motion = bank.motion;
        }
        for (index, voice) in set_bits(changed).filter_map(|it| Some((it, new.voice(it)?))) {
            let was = old.and_then(|old| old.voice(index)).filter(|was| was.id == voice.id);
            let revised = was.is_none_or(|was| was.revision != voice.revision);
            let properties = (revised && moved & (1 << index) == 0)
                .then(|| encode::properties(&voice.params, &mut self.blobs));
            self.put_voice(was.map(|was| &*was.playback), voice, properties);
        }
    }

    fn put_voice(
        &mut self,
        old: Option<&Playback>,
        voice: &VoiceSnapshot,
        properties: Option<schema::Properties>,
    ) {
        let new = &voice.playback;
        let starts = old.is_none_or(|old| old.epoch != new.epoch);
        let play = starts.then(|| encode::play(new, &mut self.blobs));
        let tweens = time::encode_tweens(old.map(|old| &old.tweens), &new.tweens, &mut self.blobs);
        let cues = time::encode_cues(&new.cues, &mut self.blobs);
        self.out().put(&Item::Voice(Box::new(schema::Voice {
            source: voice.id.0,
            version_1_properties: None,
            properties,
            play,
            tweens,
            cues,
            paused: new.state == SourceState::Paused,
            kind: encode::number(&encode::KINDS, new.kind),
            fades: encode::fades(voice.fades.as_deref()),
        })));
        if new.callback_stream.is_none() && !old.is_some_and(|old| old.queue.is(&new.queue)) {
            self.put_queue(old, new);
        }
        names::compare(old, voice, self.out());
    }

    /// Entries without sound take no time, and are left out.
    fn put_queue(&mut self, old: Option<&Playback>, new: &Playback) {
        let queue = &new.queue;
        let oldest = queue.entries_after(i64::MIN).next();
        let kept_from = oldest.map_or(queue.frames.end, |entry| entry.frames.start);
        // Within one play a queue is never replaced.
        let known = old
            .filter(|old| old.queue.truncations == queue.truncations)
            .filter(|old| old.epoch == new.epoch || old.queue.shares_cells(queue))
            .filter(|old| old.queue.revision == queue.revision)
            .filter(|old| old.queue.spec == queue.spec && old.queue.frames.end >= kept_from)
            .map(|old| old.queue.frames.end);
        let mut entries = queue
            .entries_after(known.unwrap_or(i64::MIN))
            .filter_map(|entry| Some((entry.buffer.0, entry.samples.as_ref()?)))
            .peekable();
        let mut fresh = known.is_none();
        while {
            let some = entries.by_ref().take(MOST_ENTRIES);
            let numbered = some.map(|(id, it)| {
                (id, self.blobs.sound(it), self.writables.number(it, &mut self.blobs.out))
            });
            let (buffers, sounds, mut writables): (_, _, Vec<_>) = numbered.collect();
            if writables.iter().all(|&it| it == 0) {
                writables.clear();
            } else {
                self.blobs.require(Feature::WritableSounds);
            }
            let format = queue.spec.filter(|_| fresh).map(|it| encode::spec(it, &mut self.blobs));
            let (fresh, queued_from) = (std::mem::take(&mut fresh), queue.frames.start);
            let record =
                schema::Queue { fresh, format, kept_from, queued_from, buffers, sounds, writables };
            self.out().put(&Item::Queue(record));
            entries.peek().is_some()
        } {}
    }
}

fn record_lengths(frames: u64) -> impl Iterator<Item = u32> {
    let starts = (0..frames).step_by(MOST_FRAMES as usize);
    starts.map(move |start| (frames - start).min(MOST_FRAMES.into()) as u32)
}

fn setup_identity(setup: &Setup) -> impl PartialEq + use<> {
    let Setup { output, format_generation, hrtf_generation, limiter, voice_budget, .. } = *setup;
    (output, format_generation, hrtf_generation, limiter, voice_budget)
}

#[inline]
fn same<T>(a: &Option<Arc<T>>, b: &Option<Arc<T>>) -> bool {
    a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)
}

/// All else in a playback changes only with its epoch.
#[inline]
fn same_playback(a: &Arc<Playback>, b: &Arc<Playback>) -> bool {
    Arc::ptr_eq(a, b)
        || ((a.epoch, a.state, a.kind) == (b.epoch, b.state, b.kind)
            && (&a.tweens, &a.cues) == (&b.tweens, &b.cues)
            && a.queue.is(&b.queue))
}

/// Whether nothing differs but a [`Motion`].
#[inline]
fn only_moved(a: &Params, b: &Params) -> bool {
    use Property::*;
    a.is_same_except(b, |it| matches!(it, Position | Velocity | Gain | Pitch))
}

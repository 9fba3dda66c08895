//! Follows a replay scene by scene and block by block, and notes what its sources do.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use aloud_core::{
    BusId, Format, Result, SourceId, SourceState, SourceType, Underrun,
    raw::Spec,
    raw::internal::{Playback, Scene, SceneBank, VoiceProbe, VoiceSnapshot},
};
use rustc_hash::FxHashMap;

use super::{
    Inspection, Listing, Marker, Play, PlayEnd, RefusedCall, Starvation,
    curves::{Levels, Paths},
};
use crate::{
    Ending, Player,
    apply::ReplayState,
    player::Step,
    printable,
    schema::{CallError, Name},
};

/// A stream that is started again later than this after running dry is a new sound.
const LONGEST_GAP: Duration = Duration::from_secs(5);
const MOST_PAUSES: usize = 16;
const MOST_NAMES: usize = 8;

struct Tracker {
    report: Inspection,
    /// When the format last changed, and the frames since.
    clock: (Duration, Format, u64),
    /// By bank and index.
    open: BTreeMap<(u64, usize), Open>,
    /// The streams that stopped for want of data a short while ago.
    dry: FxHashMap<SourceId, Dry>,
    errors: FxHashMap<(String, String), usize>,
    output: String,
    /// Those that the next scene brings.
    names: FxHashMap<SourceId, Vec<Name>>,
}

/// A play that is still in the scene.
struct Open {
    play: Play,
    /// Its index among the listed plays.
    index: Option<usize>,
    playback: Arc<Playback>,
    probe: VoiceProbe,
    bus: BusId,
    /// Whether any of its data has been played.
    begun: bool,
    over: bool,
    paused_at: Option<Duration>,
    /// The lengths of its last two buffers.
    lengths: [i64; 2],
}

struct Dry {
    since: Duration,
    index: Option<usize>,
    playback: Arc<Playback>,
}

pub(super) fn inspect(mut player: Player) -> Result<Inspection> {
    let report = Inspection {
        duration: Duration::ZERO,
        ending: Ending::Cut,
        outputs: Listing::new(),
        plays: Listing::new(),
        errors: Listing::new(),
        starvations: Listing::new(),
        markers: Listing::new(),
        levels: Levels::new(),
        paths: Paths::default(),
    };
    let (clock, open, dry, errors, output, names) = Default::default();
    let mut tracker = Tracker { report, clock, open, dry, errors, output, names };
    while let Some(step) = player.step()? {
        match (step, player.mixer.scene()) {
            (Step::Adopted, Some(scene)) => tracker.adopted(scene, &player.state),
            (Step::Sound(format), Some(scene)) => tracker.rendered(scene, format, &player.block),
            (Step::Silence(format), _) => tracker.pass(format, &player.block),
            (Step::Refused(error), _) => tracker.refused(error),
            (Step::Named(name), _) => {
                tracker.names.entry(SourceId(name.source)).or_default().push(name);
            }
            (Step::Marked(text), _) => {
                let marker = Marker { time: tracker.now(), text: printable(&text) };
                tracker.report.markers.add(marker);
            }
            _ => {}
        }
    }
    for open in std::mem::take(&mut tracker.open).into_values() {
        let waiting = open.begun && open.probe.starved > 0;
        tracker.close(open, if waiting { PlayEnd::Finished } else { PlayEnd::Unfinished });
    }
    let (duration, mut report) = (tracker.now(), tracker.report);
    report.errors.unlisted = report.errors.unlisted.saturating_add(player.errors_left_out);
    report.markers.unlisted = report.markers.unlisted.saturating_add(player.markers_left_out);
    Ok(Inspection { duration, ending: player.ending().cloned().unwrap_or(Ending::Cut), ..report })
}

impl Tracker {
    fn now(&self) -> Duration {
        self.clock.0 + self.clock.1.duration_of(self.clock.2)
    }

    fn pass(&mut self, format: Format, samples: &[f32]) {
        if format != self.clock.1 {
            self.clock = (self.now(), format, 0);
        }
        for piece in samples.chunks(format.rate as usize / 1_000 * format.channels()) {
            self.report.levels.add(self.now(), piece);
            self.clock.2 += (piece.len() / format.channels()) as u64;
        }
    }

    fn refused(&mut self, CallError { code, message }: CallError) {
        let (key, time) = ((printable(&code), printable(&message)), self.now());
        if let Some(&index) = self.errors.get(&key) {
            let known = &mut self.report.errors.listed[index];
            (known.count, known.last) = (known.count + 1, time);
            return;
        }
        let (code, message) = key.clone();
        let index =
            self.report.errors.add(RefusedCall { time, code, message, count: 1, last: time });
        self.errors.extend(index.map(|index| (key, index)));
    }

    fn adopted(&mut self, scene: &Scene, state: &ReplayState) {
        let now = self.now();
        let voice = |&(bank, index): &(u64, usize)| scene.bank(bank)?.voice(index);
        let gone = self.open.extract_if(.., |place, open| {
            voice(place).is_none_or(|voice| voice.playback.epoch != open.playback.epoch)
        });
        for (place, open) in gone.collect::<Vec<_>>() {
            let again = voice(&place).is_some_and(|voice| voice.id == open.play.source);
            self.close(open, if again { PlayEnd::Restarted } else { PlayEnd::Stopped });
        }
        self.dry.retain(|_, dry| now.saturating_sub(dry.since) <= LONGEST_GAP);
        for bank in &scene.banks {
            let Some(context) = scene.context(bank.snapshot.context) else { continue };
            self.report.paths.add_listeners(context);
            for voice in &bank.snapshot.voices {
                let place = (bank.snapshot.serial, voice.id.index());
                self.follow(scene, bank, voice, state.given(place));
                self.report.paths.add(voice, context);
            }
        }
        self.names.clear();
    }

    fn follow(
        &mut self,
        scene: &Scene,
        bank: &SceneBank,
        voice: &VoiceSnapshot,
        given: Option<Spec>,
    ) {
        let (now, playback) = (self.now(), &voice.playback);
        let (place, mut known) = ((bank.snapshot.serial, voice.id.index()), i64::MIN);
        if let Some(open) = self.open.get(&place) {
            known = open.playback.queue.frames.end;
        } else {
            let open = self.begin(bank, voice);
            self.open.insert(place, open);
        }
        let Some(open) = self.open.get_mut(&place).filter(|open| !open.over) else { return };
        let play = &mut open.play;
        self.names.remove(&voice.id).into_iter().flatten().for_each(|name| play.add_name(&name));
        for entry in playback.queue.entries_after(known.max(playback.queue.frames.start)) {
            let frames = entry.frames.end - entry.frames.start;
            play.frames = Some(play.frames.unwrap_or(0).saturating_add(frames as u64));
            (play.buffers, open.lengths) = (play.buffers + 1, [open.lengths[1], frames]);
        }
        play.buffer = play.buffer.or(playback.queue.get(0).map(|entry| entry.buffer));
        play.format = given.map(|spec| (spec.format, spec.encoding));
        play.streamed = playback.kind != SourceType::Static;
        if std::mem::replace(&mut open.bus, scene.buses.shared(voice.params.bus)) != open.bus {
            play.bus = bus_path(scene, open.bus);
        }
        play.looped |= voice.params.looping;
        if open.begun && open.probe.starved > 0 && playback.queue.frames.end > known {
            self.report.starvations.add(Starvation { source: voice.id, time: play.time.end..now });
            (open.probe.starved, play.time.end) = (0, now);
        }
        if playback.state == SourceState::Paused || scene.buses.node(voice.params.bus).is_held {
            open.paused_at.get_or_insert(now);
        } else {
            open.resume(now);
        }
        open.playback = playback.clone();
    }

    fn begin(&mut self, bank: &SceneBank, voice: &VoiceSnapshot) -> Open {
        let (now, playback, source) = (self.now(), &voice.playback, voice.id);
        if let Some(dry) = self.dry.remove(&source)
            && playback.kind == SourceType::Streaming
            && playback.queue.spec == dry.playback.queue.spec
            && !has_nothing_new(&dry.playback, playback)
        {
            self.report.starvations.add(Starvation { source, time: dry.since..now });
            dry.index.inspect(|&index| self.report.plays.listed[index].end = PlayEnd::Starved);
        }
        let (buffer, format, frames, streamed, looped, buffers, pauses) = Default::default();
        let (time, end) = (now..now, PlayEnd::Unfinished);
        let (source_name, sound_names, bus) = Default::default();
        let play = Play {
            source,
            source_name,
            sound_names,
            bus,
            buffer,
            format,
            frames,
            time,
            end,
            streamed,
            looped,
            buffers,
            pauses,
        };
        Open {
            index: self.report.plays.add(play.clone()),
            play,
            playback: playback.clone(),
            probe: VoiceProbe::at(bank, source.index()),
            bus: BusId::MASTER,
            begun: false,
            over: false,
            paused_at: None,
            lengths: [0; 2],
        }
    }

    fn rendered(&mut self, scene: &Scene, format: Format, samples: &[f32]) {
        let (start, frames) = (self.now(), (samples.len() / format.channels()) as u64);
        let setup = &scene.setup;
        let hrtf = setup.hrtf.as_ref().map(|set| format!(", through {}", set.name()));
        let budget = setup.voice_budget.map(|voices| format!(", at most {voices} voices"));
        let output = format!("{format}{}{}", hrtf.unwrap_or_default(), budget.unwrap_or_default());
        if output != self.output {
            self.report.outputs.add((start, output.clone()));
            self.output = output;
        }
        self.pass(format, samples);
        for (&(serial, index), open) in self.open.iter_mut().filter(|(_, open)| !open.over) {
            let Some((bank, voice)) =
                scene.bank(serial).and_then(|it| Some((it, it.voice(index)?)))
            else {
                continue;
            };
            let after = VoiceProbe::at(bank, index);
            let before = std::mem::replace(&mut open.probe, after);
            let delay = before.delay.min(frames);
            let played = match after.frames_since(before) {
                _ if after.is_waiting || after.was_stopped => 0,
                Some(played) if !voice.params.looping => played.min(frames - delay),
                _ if after.starved > 0 => 0,
                _ => frames - delay,
            };
            if played > 0 && open.paused_at.is_none() {
                if !std::mem::replace(&mut open.begun, true) {
                    open.play.time.start = start + format.duration_of(delay);
                }
                open.play.time.end = start + format.duration_of(delay + played);
            }
            if bank.snapshot.progress.sources[index].has_ended(voice.playback.epoch) {
                open.over = true;
                open.play.end = match after {
                    VoiceProbe { was_stopped: true, .. } => PlayEnd::Stopped,
                    VoiceProbe { faded_out: true, .. } => PlayEnd::FadedOut,
                    _ => PlayEnd::Finished,
                };
                // A stream's true last buffer is rarely a full one.
                let cut_off =
                    open.lengths[1] >= open.lengths[0] && open.play.end == PlayEnd::Finished;
                if cut_off && open.play.streamed && voice.params.underrun == Underrun::Stop {
                    let (since, playback) = (open.play.time.end, open.playback.clone());
                    self.dry.insert(voice.id, Dry { since, index: open.index, playback });
                }
            }
        }
    }

    fn close(&mut self, mut open: Open, end: PlayEnd) {
        if !open.over {
            open.resume(self.now());
            open.play.end = end;
        }
        open.index.inspect(|&index| self.report.plays.listed[index] = open.play);
    }
}

impl Play {
    fn add_name(&mut self, name: &Name) {
        let text = printable(&name.text);
        if name.of_source {
            self.source_name = Some(text);
        } else if self.sound_names.len() < MOST_NAMES && !self.sound_names.contains(&text) {
            self.sound_names.push(text);
        }
    }
}

impl Open {
    fn resume(&mut self, now: Duration) {
        if let Some(since) = self.paused_at.take().filter(|_| self.begun) {
            self.play.time.end = now;
            if self.play.pauses.len() < MOST_PAUSES {
                self.play.pauses.push(since..now);
            }
        }
    }
}

/// The names from below the master down to `bus`, if there are any.
fn bus_path(scene: &Scene, bus: BusId) -> Option<String> {
    let bus = &scene.buses.node(bus).settings;
    let (above, name) = (bus_path(scene, bus.parent?), printable(&bus.name));
    Some(above.map_or(name.clone(), |above| printable(&format!("{above}/{name}"))))
}

/// Whether a stream is only being played once more.
fn has_nothing_new(old: &Playback, new: &Playback) -> bool {
    let sounds = |playback: &Playback| -> Vec<_> {
        let entries = playback.queue.entries();
        entries.map(|it| (it.frames.end, it.buffer, it.samples.as_ref().map(Arc::as_ptr))).collect()
    };
    old.queue.frames == new.queue.frames && sounds(old) == sounds(new)
}

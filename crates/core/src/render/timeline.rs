//! What happens between blocks by the clock: cues come, tweens begin, and those of listeners,
//! effect slots and buses take a step. A block ends wherever one of these is due.
//!
//! A paused bus holds the tweens of all that is on it, and postpones what waits for a time.

use std::sync::Arc;

use super::{
    Checkpoint, RAMP, budget,
    mixer::{Mixer, Report},
    scene::{Scene, SceneBank, SceneContext},
    voice::{Onset, VoiceView, Voices},
    voice_path::VoicePath,
};
use crate::{
    BusId, Format,
    id::set_bits,
    model::{
        source::{Cue, Playback, Position, PropertyValue},
        time::{BusProperty, Clock, Envelope, Moment, Target, Timeline, Timer, Tweens},
    },
};

/// Tweens that voices share move in steps of one gain ramp, so that voices keep their fast paths.
/// The steps are counted back from the end, which puts the last ramp's end on the tween's.
const STEP: u64 = RAMP as u64;

/// A clock follows its bus's pitch up to this, which is also the most that a voice is sped up.
const MAX_CLOCK_SPEED: f64 = 32.0;

/// The frames to the next step of a shared tween.
fn frames_to_step(timer: &Timer, format: Format) -> u64 {
    let (done, length) = timer.span(format);
    (length - done - 1) % STEP + 1
}

/// Whether a shared tween takes a step on this frame.
fn takes_step(timer: &Timer, format: Format) -> bool {
    timer.span(format).0 == 0 || frames_to_step(timer, format) == STEP
}

/// Whether a timer's start moves on as time passes. One that waits for a beat goes by its clock.
fn is_postponed(timer: &Timer, is_held: bool) -> bool {
    is_held && matches!(timer.awaited(), Some(Moment::Time(_)))
}

/// The value of a shared envelope after the `lookahead`, or else at the end of its present step.
pub(super) fn shared_value(
    envelope: &Envelope,
    format: Format,
    lookahead: Option<u64>,
) -> PropertyValue {
    envelope.value(format, |done, length| match lookahead {
        Some(frames) => done + frames,
        None => (length - (length - done - 1) / STEP * STEP).max(STEP),
    })
}

impl Playback {
    /// Whether anything of it is set for a moment.
    #[inline]
    pub(super) fn is_scheduled(&self) -> bool {
        !self.cues.is_empty() || self.tweens.waiting().next().is_some()
    }
}

impl SceneContext {
    #[inline]
    pub(super) fn timeline(&self) -> &Timeline {
        &self.snapshot.acoustics.timeline
    }
}

impl Scene {
    /// The tweens that voices share: those of buses, listeners and slots.
    fn shared_tweens(&self) -> impl Iterator<Item = &Tweens> {
        let timelines = self.contexts.iter().map(|context| context.timeline());
        std::iter::once(&self.buses.tweens)
            .chain(timelines.flat_map(|it| [&it.listener, &it.slots]))
    }

    /// Whether a paused bus holds an envelope of `context`, or of the tree of buses.
    pub(super) fn holds(&self, context: Option<&SceneContext>, envelope: &Envelope) -> bool {
        let bus = match envelope.target {
            Target::Bus(bus, _) | Target::Insert(bus, ..) => Some(bus),
            Target::SlotGain(slot) | Target::Effect(slot, _) => context
                .and_then(|it| it.snapshot.acoustics.slots.iter().find(|it| it.id == slot))
                .map(|slot| slot.bus),
            _ => None,
        };
        bus.is_some_and(|bus| self.buses.node(bus).is_held)
    }

    /// Each envelope of the shared tweens, and whether it is held.
    fn shared_envelopes(&self) -> impl Iterator<Item = (&Envelope, bool)> {
        let of_contexts = self.contexts.iter().flat_map(|context| {
            let Timeline { listener, slots, .. } = context.timeline();
            listener.envelopes().iter().chain(slots.envelopes()).map(|it| (it, Some(&**context)))
        });
        let all = self.buses.tweens.envelopes().iter().map(|it| (it, None)).chain(of_contexts);
        all.map(|(envelope, context)| (envelope, self.holds(context, envelope)))
    }

    /// The timers of the shared tweens that are moving.
    fn shared_running(&self) -> impl Iterator<Item = &Timer> {
        self.shared_envelopes().filter(|(_, is_held)| !is_held).filter_map(|it| it.0.running())
    }

    /// Whether a shared tween is moving.
    pub(super) fn has_moving_tween(&self) -> bool {
        self.is_timed && self.shared_running().next().is_some()
    }

    /// The timers of the shared tweens that wait, and whether each is held.
    fn shared_waiting(&self) -> impl Iterator<Item = (&Arc<Timer>, bool)> {
        self.shared_envelopes().flat_map(|(it, is_held)| it.waiting().map(move |it| (it, is_held)))
    }

    /// The same for the tweens and cues of voices.
    fn voices_waiting(&self) -> impl Iterator<Item = (&Arc<Timer>, bool)> {
        let banks = self.banks.iter();
        let voices = banks.flat_map(|it| set_bits(it.scheduled).filter_map(|at| it.voice(at)));
        voices.flat_map(|voice| {
            let (playback, is_held) = (&voice.playback, self.buses.node(voice.params.bus).is_held);
            playback.tweens.waiting().chain(playback.cues.timers()).map(move |it| (it, is_held))
        })
    }

    /// Every timer, in the order in which a checkpoint lists them.
    pub(super) fn timers(&self) -> impl Iterator<Item = &Arc<Timer>> {
        let voices = self.banks.iter().flat_map(|bank| &bank.snapshot.voices);
        let own =
            voices.flat_map(|it| it.playback.tweens.timers().chain(it.playback.cues.timers()));
        self.shared_tweens().flat_map(|tweens| tweens.timers()).chain(own)
    }

    /// Every clock, likewise.
    pub(super) fn clocks(&self) -> impl Iterator<Item = &Clock> {
        self.contexts.iter().flat_map(|context| &context.timeline().clocks)
    }

    /// Notes how far those have got, unless `checkpoint` has no room for that.
    pub(super) fn note_time(&self, checkpoint: &mut Checkpoint) -> Option<()> {
        let Checkpoint { timers, clocks, .. } = checkpoint;
        let fits = self.timers().count() <= timers.capacity()
            && self.clocks().count() <= clocks.capacity();
        fits.then(|| {
            timers.extend(self.timers().map(|timer| timer.progress(self.setup.format)));
            clocks.extend(self.clocks().map(Clock::beats));
        })
    }

    pub(super) fn resume_time(&self, checkpoint: &Checkpoint) {
        let (Checkpoint { timers, clocks, .. }, format) = (checkpoint, self.setup.format);
        self.timers().zip(timers).for_each(|(timer, &progress)| timer.resume(progress, format));
        self.clocks().zip(clocks).for_each(|(clock, &beats)| clock.resume(beats));
    }

    /// The frames in a beat of `clock`, unless it stands still.
    fn beat_frames(&self, clock: &Clock) -> Option<f64> {
        let bus = self.bus_now(clock.bus);
        let tempo = clock.tempo * f64::from(bus.total_pitch).min(MAX_CLOCK_SPEED);
        let runs = clock.is_running && !bus.is_held && tempo > 0.0;
        runs.then(|| 60.0 * f64::from(self.setup.format.rate) / tempo)
    }

    /// Lets `frames` pass on every clock and for the shared tweens. Tells whether a beat began.
    pub(super) fn advance_time(&self, frames: usize) -> bool {
        let mut has_beat = false;
        for clock in self.clocks() {
            if let Some(beat_frames) = self.beat_frames(clock) {
                let before = clock.beats_begun();
                clock.advance(frames, beat_frames);
                has_beat |= clock.beats_begun() != before;
            }
        }
        let (frames, format) = (frames as u64, self.setup.format);
        self.shared_running().for_each(|timer| timer.advance(frames, format));
        for (timer, is_held) in self.shared_waiting().chain(self.voices_waiting()) {
            if is_postponed(timer, is_held) {
                timer.set_postponement(timer.postponement(format) + frames, format);
            }
        }
        has_beat
    }

    /// Whether a bus has had a tween that moves the gain or the pitch of what is on `bus`.
    fn has_tweened_levels(&self, bus: BusId) -> bool {
        self.buses.tweens.envelopes().iter().any(|envelope| match envelope.target {
            Target::Bus(id, BusProperty::Gain | BusProperty::Pitch) => {
                self.buses.is_within(bus, id)
            }
            _ => false,
        })
    }
}

impl Mixer {
    /// The frames for which a timer has yet to wait, if its moment is coming.
    fn wait_of(&self, scene: &Scene, timer: &Timer) -> Option<i64> {
        match timer.awaited()? {
            Moment::Time(time) => Some(
                self.frames_until(time)
                    .saturating_add_unsigned(timer.postponement(scene.setup.format)),
            ),
            Moment::Beat(id, beat) => match scene.clocks().find(|clock| clock.id == id) {
                Some(clock) => Some(clock.frames_until(beat, scene.beat_frames(clock)?)),
                None => Some(0),
            },
        }
    }

    /// Begins a timer whose moment has come, and tells by how many frames it is late.
    fn begin(&self, scene: &Scene, timer: &Timer) -> Option<u64> {
        let wait = self.wait_of(scene, timer).filter(|&wait| wait <= 0)?;
        timer.advance(0, scene.setup.format);
        Some(wait.unsigned_abs())
    }

    /// The frames to the next thing that is due after those on this frame.
    pub(super) fn frames_to_next_due(&self, scene: &Scene) -> usize {
        let steps = scene.shared_running().map(|it| frames_to_step(it, scene.setup.format) as i64);
        let wait = |(timer, is_held): (&Arc<Timer>, bool)| {
            self.wait_of(scene, timer).filter(|&wait| wait <= 0 || !is_postponed(timer, is_held))
        };
        // One that begins now brings steps, and may change a clock's speed. So the block is a
        // single frame, after which all that is known.
        let shared = scene.shared_waiting().filter_map(wait).map(|wait| wait.max(1));
        let own = scene.voices_waiting().filter_map(wait).filter(|&wait| wait > 0);
        steps.chain(shared).chain(own).fold(i32::MAX.into(), i64::min) as usize
    }

    /// Does all that is due on this frame.
    pub(super) fn do_what_is_due(&mut self, scene: &Scene, report: &mut Report) {
        self.step_shared_tweens(scene);
        let mut ranks_changed = false;
        for bank in scene.banks.iter().filter(|bank| bank.scheduled != 0) {
            let (Some(mut voices), Some(context)) =
                (bank.voices.borrow(), scene.context(bank.snapshot.context))
            else {
                continue;
            };
            for index in set_bits(bank.scheduled) {
                if let Some(view) = VoiceView::of(scene, context, bank, index)
                    && self.follow_schedule(&mut voices, bank, index, &view)
                {
                    bank.snapshot.progress.announce(1 << index);
                    (report.notify, ranks_changed) = (true, true);
                }
            }
        }
        if ranks_changed && scene.setup.voice_budget.is_some() {
            budget::enforce(scene, self.scratch.isa);
        }
    }

    /// Begins those of `tweens` that are due, and tells whether any begins or takes a step.
    fn steps(&self, scene: &Scene, context: Option<&SceneContext>, tweens: &Tweens) -> bool {
        let moving = tweens.envelopes().iter().filter(|it| !scene.holds(context, it));
        tweens.waiting().filter_map(|timer| self.begin(scene, timer)).count() > 0
            || moving.filter_map(Envelope::running).any(|it| takes_step(it, scene.setup.format))
    }

    fn step_shared_tweens(&mut self, scene: &Scene) {
        let buses = self.steps(scene, None, &scene.buses.tweens);
        let mut plan = buses;
        for context in &scene.contexts {
            let Timeline { listener, slots, .. } = context.timeline();
            let [listener, slots] =
                [listener, slots].map(|tweens| self.steps(scene, Some(context), tweens));
            if !(buses || listener || slots) {
                continue;
            }
            (plan, self.rank_again) = (plan || slots, true);
            let is_affected = |view: &VoiceView| {
                let params = &view.source.params;
                // A reverb's settings shape the sends to it, and its bus decides how loud they are.
                let sends = params.extras().sends.iter().any(Option::is_some);
                listener || sends || (buses && scene.has_tweened_levels(params.bus))
            };
            for bank in scene.banks.iter().filter(|it| it.snapshot.context == context.snapshot.id) {
                let Some(mut voices) = bank.voices.borrow() else { continue };
                for index in set_bits(voices.running) {
                    if let Some(view) = VoiceView::of(scene, context, bank, index)
                        && is_affected(&view)
                        && (voices.states[index].fade_step.is_none() || !view.is_about_to_settle())
                    {
                        self.refresh(&mut voices, index, &view);
                    }
                }
            }
        }
        if plan {
            self.scratch.buses.follow(scene);
        }
    }

    fn refresh(&self, voices: &mut Voices, index: usize, view: &VoiceView) {
        voices.culled.restore(1 << index);
        let mut dsp = view.dsp.and_then(|dsp| dsp.borrow());
        voices.states[index].update_targets(view, dsp.as_deref_mut(), self.scratch.isa);
    }

    /// Begins a voice's tweens that are due and obeys its cues. Tells whether a cue had any effect.
    fn follow_schedule(
        &mut self,
        voices: &mut Voices,
        bank: &SceneBank,
        index: usize,
        view: &VoiceView,
    ) -> bool {
        let Playback { tweens, cues, .. } = &*view.source.playback;
        let begin = |timer: &Arc<Timer>| self.begin(view.scene, timer);
        let late = cues.get(Cue::Play).and_then(begin).unwrap_or(0);
        let has_cue = cues.timers().filter_map(begin).count() > 0;
        let has_tween = tweens.waiting().filter_map(begin).count() > 0;
        if voices.running & (1 << index) == 0 {
            return has_cue;
        }
        let voice = &mut voices.states[index];
        let (stops, holds) = (cues.has_come(Cue::Stop), cues.hold());
        let changes = stops || holds != voice.is_waiting;
        if changes && !voice.is_waiting {
            voice.supply_fade_out(view, Some(view.source), &mut self.scratch.observer);
            voice.fade_out(view, &mut self.scratch, &mut self.seam_buffer);
        }
        if stops {
            let progress = &bank.snapshot.progress.sources[index];
            let frame = voice.repeat.wrap(voice.cursor.frame);
            progress.report(voice.epoch, Position { frame, ..voice.cursor.position() });
            progress.report_end();
            voices.halt(index);
            return true;
        }
        if changes {
            if voice.onset == Onset::Running || late > RAMP as u64 {
                voice.onset = Onset::FadeIn;
            }
            if late > 0 {
                voice.schedule(-(late as i64), view);
            }
            (voice.is_waiting, voice.is_virtual, voice.path) = (holds, false, VoicePath::General);
        }
        if changes || has_tween {
            self.refresh(voices, index, view);
            self.rank_again = true;
        }
        changes || has_cue
    }
}

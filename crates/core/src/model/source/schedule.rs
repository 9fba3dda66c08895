//! What a source does by itself later: its tweens, and the commands that are set for a moment.

use std::{sync::Arc, time::Duration};

use super::{
    AuxSend, Command, DeviceState, Params, PropertyType, PropertyValue, Source, SourceSetting,
    SourceState, SourceView, params::send_bit,
};
use crate::{
    Filter, Result,
    handoff::Progress,
    model::time::{Clock, Moment, Target, Timer, Tween, Tweens},
};

/// A command that a source can be given for a moment.
// Recordings hold the order of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cue {
    /// Resumes a paused source then, and starts any other afresh. A start that is past begins as
    /// far into the sound as it would be.
    Play,
    /// Holds the source where it is then.
    Pause,
    /// Ends a pause then: the present one, or the one that is scheduled.
    Resume,
    /// Stops the source then.
    Stop,
}

/// A cue as it is given to a source.
pub(crate) struct Scheduled {
    pub cue: Cue,
    /// The number of the call.
    pub id: u64,
    pub moment: Moment,
    /// The clock of a moment that is a beat.
    pub clock: Option<Clock>,
    /// The pitch that the source has from its buses.
    pub bus_pitch: f32,
}

/// A stream seeks for a start that is past by this many frames, and decodes its way through fewer.
const LONG_PAST: u64 = 4_096;

/// Where the end of a pause that has begun already is kept. That leaves `Pause` and `Resume` free
/// for the next one.
const RETURN: usize = 4;

/// A source's cues: one for each [`Cue`], and then the end of its present pause. Each has come
/// once its timer has begun.
#[doc(hidden)]
#[derive(Clone, Default)]
pub struct Cues(Option<Arc<[Option<Arc<Timer>>; Cues::COUNT]>>);

impl Cues {
    pub const COUNT: usize = 5;

    pub fn new(timers: [Option<Arc<Timer>>; Self::COUNT]) -> Self {
        Self(timers.iter().any(Option::is_some).then(|| Arc::new(timers)))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn at(&self, index: usize) -> Option<&Arc<Timer>> {
        self.0.as_ref()?.get(index)?.as_ref()
    }

    #[inline]
    pub(crate) fn get(&self, cue: Cue) -> Option<&Arc<Timer>> {
        self.at(cue as usize)
    }

    pub(crate) fn timers(&self) -> impl Iterator<Item = &Arc<Timer>> {
        self.0.iter().flat_map(|timers| timers.iter().flatten())
    }

    #[inline]
    pub(crate) fn has_come(&self, cue: Cue) -> bool {
        self.get(cue).is_some_and(|timer| timer.has_begun())
    }

    /// Whether a playing source waits, for its start or for the end of a pause.
    #[inline]
    pub(crate) fn hold(&self) -> bool {
        self.awaits_start()
            || self.at(RETURN).is_some_and(|timer| !timer.has_begun())
            || (self.has_come(Cue::Pause) && !self.has_come(Cue::Resume))
    }

    #[inline]
    pub(super) fn awaits_start(&self) -> bool {
        self.get(Cue::Play).is_some_and(|timer| !timer.has_begun())
    }

    /// The moment at which the source is to start, until that has come.
    pub(crate) fn awaited_start(&self) -> Option<Moment> {
        self.get(Cue::Play)?.awaited()
    }

    fn set(&mut self, cue: Cue, timer: Option<Timer>) {
        self.set_timer(cue as usize, timer);
    }

    fn set_timer(&mut self, index: usize, timer: Option<Timer>) {
        let mut timers = self.0.as_deref().cloned().unwrap_or_default();
        timers[index] = timer.map(Arc::new);
        *self = Self::new(timers);
    }
}

/// Only copies of one another are equal.
impl PartialEq for Cues {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl Params {
    /// What a parameter is set to, if the source has it.
    pub(crate) fn value_of(&self, target: Target) -> Option<PropertyValue> {
        match target {
            Target::Source(property) => Some(property.get(self)),
            Target::Send(index) => Some((*self.extras().sends.get(index)?)?.filter.to_value()),
            _ => None,
        }
    }

    /// What sets a parameter to `value`, if the source has it and the value is of its type.
    pub(crate) fn setting_of(&self, target: Target, value: PropertyValue) -> Option<SourceSetting> {
        match target {
            Target::Source(property) => property.setting(value),
            Target::Send(index) => {
                let (send, filter) =
                    ((*self.extras().sends.get(index)?)?, Filter::from_value(value)?);
                Some(SourceSetting::Send(index, Some(AuxSend { filter, ..send })))
            }
            _ => None,
        }
    }
}

/// Whether `overridden` has the bit of a parameter.
fn is_among(target: Target, overridden: u64) -> bool {
    match target {
        Target::Source(property) => property.is_among(overridden),
        Target::Send(index) => overridden & send_bit(index) != 0,
        _ => false,
    }
}

impl SourceView<'_> {
    /// The value that a parameter has reached, which is the one that is set unless it has a tween.
    #[doc(hidden)]
    pub fn current(&self, target: Target) -> Option<PropertyValue> {
        let set = self.params.value_of(target)?;
        let has_ended = self.playback.is_active() && !self.is_active();
        let stands = !has_ended && !is_among(target, self.params.overridden);
        Some(self.playback.tweens.current(target).filter(|_| stands).unwrap_or(set))
    }
}

impl Source {
    pub(super) fn tween(
        &mut self,
        target: Target,
        to: PropertyValue,
        call: (u64, Tween),
    ) -> Result<()> {
        // Another thread may have cleared a send since the call was checked.
        if let Some((from, setting)) =
            self.params.value_of(target).zip(self.params.setting_of(target, to))
        {
            self.params.apply(setting)?;
            self.set_tweens(self.playback.tweens.with(target, [from, to], call));
            self.revise();
        }
        Ok(())
    }

    /// Ends the tweens of the parameters that have a bit in `overridden`.
    pub(super) fn end_tweens(&mut self, overridden: u64) {
        let ends = |target| is_among(target, overridden);
        if let Some(rest) = self.playback.tweens.without(ends) {
            self.set_tweens(rest);
        }
    }

    /// Tweens belong with the properties, so what a stream still plays has them too.
    fn set_tweens(&mut self, tweens: Tweens) {
        if let Some(fallback) = self.rare.as_mut().and_then(|rare| rare.fallback.as_mut()) {
            Arc::make_mut(&mut fallback.playback).tweens = tweens.clone();
        }
        self.edit().tweens = tweens;
    }

    pub(super) fn schedule(
        &mut self,
        Scheduled { cue, id, mut moment, clock, bus_pitch }: Scheduled,
        progress: &Progress,
        device: &DeviceState,
    ) -> Result<()> {
        let timer_at =
            |moment| Some(Timer::new(id, Some(moment), Duration::ZERO).with_clock(clock.clone()));
        let timer = timer_at(moment);
        match (cue, self.playback.state, moment) {
            (Cue::Play | Cue::Resume, SourceState::Paused, _) => {
                self.switch_state(SourceState::Paused, SourceState::Playing);
                self.edit().cues.set_timer(RETURN, timer);
            }
            (Cue::Resume, ..)
                if self.playback.cues.get(Cue::Pause).is_none()
                    && self.playback.cues.at(RETURN).is_some_and(|it| !it.has_begun()) =>
            {
                self.edit().cues.set_timer(RETURN, timer);
            }
            (Cue::Play, _, Moment::Time(time)) => {
                self.command(Command::PlayAt(time), progress, device)?;
            }
            (Cue::Play, ..) => {
                self.start(None, device)?;
                if let (Moment::Beat(_, beat), Some(clock)) = (moment, &clock)
                    && self.playback.stream.is_some()
                    && let (now, late @ LONG_PAST..) = clock.lateness(beat, device.format.rate)
                {
                    let offset = self.view(progress).offset();
                    self.join_late(offset, (late as f64 * f64::from(bus_pitch)) as u64, device);
                    moment = Moment::Beat(clock.id, now);
                }
                if self.playback.is_active() {
                    self.edit().cues.set(cue, timer_at(moment));
                }
            }
            _ => {
                if self.playback.cues.has_come(Cue::Resume) {
                    self.edit().cues.set(Cue::Pause, None);
                    self.edit().cues.set(Cue::Resume, None);
                }
                self.edit().cues.set(cue, timer);
            }
        }
        Ok(())
    }

    pub(super) fn forget_scheduled_pause(&mut self) {
        if !self.playback.cues.is_empty() {
            self.edit().cues.set(Cue::Pause, None);
            self.edit().cues.set(Cue::Resume, None);
            self.edit().cues.set_timer(RETURN, None);
        }
    }

    /// Takes the state that the cues which have come call for, and gives it if it is new.
    #[inline]
    pub fn follow_cues(&mut self) -> Option<SourceState> {
        let (cues, before) = (&self.playback.cues, self.playback.state);
        if cues.has_come(Cue::Stop) {
            self.halt(SourceState::Stopped);
        } else if cues.has_come(Cue::Pause) && cues.get(Cue::Resume).is_none() {
            self.forget_scheduled_pause();
            self.switch_state(SourceState::Playing, SourceState::Paused);
        }
        Some(self.playback.state).filter(|&state| state != before)
    }
}

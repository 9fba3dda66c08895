//! The calls that make tweens, clocks and scheduled commands.

use super::Engine;
use crate::{
    BusId, ContextId, Error, Insert, Result, SlotId, SourceId,
    control::actor::{
        context::AnnounceBeats,
        mixer::{TweenBus, TweenInserts},
    },
    model::{
        context::{ContextSetting, ListenerId, ListenerSetting, SlotSetting},
        effect::Effect,
        source::{Action, Command, Cue, Params, PropertyValue, Scheduled},
        time::{
            BusProperty, Clock, ClockId, ListenerProperty, Moment, Target, TimeSetting, Timeline,
            Tween,
        },
    },
};

impl Engine {
    /// Checks a moment, and numbers the call that names it.
    fn number_call(&self, context: ContextId, moment: Option<Moment>) -> Result<u64> {
        self.read_context(context, |it| it.acoustics.timeline.check(moment))??;
        Ok(self.next_serial())
    }

    /// Changes a context's clocks or tweens.
    pub fn set_time(&self, context: ContextId, setting: TimeSetting) -> Result<()> {
        self.set_context(context, ContextSetting::Time(setting)).map(drop)
    }

    /// Makes a clock that stands at beat 0.
    pub fn create_clock(&self, context: ContextId, tempo: f64, bar: u32) -> Result<ClockId> {
        let id = ClockId(self.next_serial());
        self.set_time(context, TimeSetting::AddClock(Clock::new(id, tempo, bar)?)).map(|()| id)
    }

    /// Removes a clock. The sources that it has yet to start stop first, or all would start at once.
    pub fn remove_clock(&self, context: ContextId, clock: ClockId) -> Result<()> {
        let reached =
            self.read_context(context, |it| it.acoustics.timeline.clock(clock).map(Clock::beats))?;
        let is_to_come = |moment| matches!(moment, Moment::Beat(id, beat) if id == clock && Some(beat) > reached);
        self.for_sources(
            |bank| if bank.context == context { u64::MAX } else { 0 },
            |context, id| {
                let start = self.read_source(context, id, |it| it.playback.cues.awaited_start());
                if start.ok().flatten().is_some_and(is_to_come) {
                    // It fails only for a source that another thread has deleted meanwhile.
                    let _ = self.command(context, &[id], Command::Stop);
                }
            },
        );
        self.set_time(context, TimeSetting::RemoveClock(clock))
    }

    /// Gives a source a command for a moment.
    pub fn schedule(&self, context: ContextId, id: SourceId, cue: Cue, at: Moment) -> Result<()> {
        let clock = match at {
            Moment::Beat(id, _) => {
                self.read_context(context, |it| it.acoustics.timeline.clock(id).cloned())?
            }
            Moment::Time(_) => None,
        };
        let bus = self.read_source(context, id, |it| it.params.bus)?;
        let (bus_pitch, call) =
            (self.buses().node(bus).total_pitch, self.number_call(context, Some(at))?);
        let scheduled = Scheduled { cue, id: call, moment: at, clock, bus_pitch };
        self.act(context, id, Action::Schedule(Box::new(scheduled))).map(drop)
    }

    /// Takes a parameter of a source to a value, which must be of its type.
    pub fn tween_source(
        &self,
        context: ContextId,
        id: SourceId,
        (target, to): (Target, PropertyValue),
        tween: Tween,
    ) -> Result<()> {
        let setting = self.read_source(context, id, |it| it.params.setting_of(target, to))?;
        let setting = setting.ok_or_else(|| {
            let Target::Send(index) = target else { unreachable!("the value has the right type") };
            Error::out_of_range("the send to tween", index as f64, "one that is connected")
        })?;
        if tween.is_instant() {
            return self.set_source(context, id, setting);
        }
        Params::default().apply(setting)?;
        let call = Box::new((self.number_call(context, tween.start)?, tween));
        self.act(context, id, Action::Tween(target, to, call)).map(drop)
    }

    /// Takes a property of a listener to a value.
    pub fn tween_listener(
        &self,
        (context, id): (ContextId, ListenerId),
        (property, to): (ListenerProperty, PropertyValue),
        tween: Tween,
    ) -> Result<()> {
        let call = (self.number_call(context, tween.start)?, tween);
        let mut listener = self.read_context(context, |it| it.listener_with(id).copied())??;
        let ends = [property.get(&listener), to];
        property.set(&mut listener, to)?;
        // The envelope comes first, so that no flush publishes the end without it.
        self.set_time(context, TimeSetting::TweenListener(id, property, ends, call))?;
        self.edit_listeners(context, |it| property.set(it.listener_mut(id)?, to))
    }

    /// Ends the tweens of what `setting` has set.
    #[cold]
    pub(super) fn end_listener_tweens(
        &self,
        context: ContextId,
        id: ListenerId,
        setting: ListenerSetting,
    ) -> Result<()> {
        self.set_time(context, TimeSetting::ListenerWasSet(id, setting))
    }

    /// Takes a slot's gain to a value.
    pub fn tween_slot_gain(
        &self,
        context: ContextId,
        (slot, gain): (SlotId, f32),
        tween: Tween,
    ) -> Result<()> {
        let call = (self.number_call(context, tween.start)?, tween);
        let setting = match tween.is_instant() {
            true => ContextSetting::Slot(slot, SlotSetting::Gain(gain)),
            false => ContextSetting::Time(TimeSetting::TweenSlotGain(slot, gain, call)),
        };
        self.set_context(context, setting).map(drop)
    }

    /// Takes a slot's effect to other settings of its type.
    pub fn tween_effect(
        &self,
        context: ContextId,
        (slot, effect): (SlotId, Effect),
        tween: Tween,
    ) -> Result<()> {
        let call = (self.number_call(context, tween.start)?, tween);
        self.set_time(context, TimeSetting::TweenEffect(slot, effect, call))
    }

    /// Takes a property of a bus to a value. It may wait for a clock of any context.
    pub fn tween_bus(&self, id: BusId, end: (BusProperty, f32), tween: Tween) -> Result<()> {
        if tween.is_instant() {
            return self.set_bus(id, end.0.setting(end.1));
        }
        let call = self.number_bus_call(tween)?;
        let mut mixer = self.mixer.lock();
        self.store_buses(mixer.ask(TweenBus { id, end, call })?);
        Ok(())
    }

    /// Takes the effects of a bus to other settings of their types, likewise.
    pub fn tween_inserts(&self, id: BusId, to: Vec<Insert>, tween: Tween) -> Result<()> {
        let call = self.number_bus_call(tween)?;
        let mut mixer = self.mixer.lock();
        self.store_buses(mixer.ask(TweenInserts { id, to, call })?);
        Ok(())
    }

    fn number_bus_call(&self, tween: Tween) -> Result<(u64, Tween)> {
        let calls = self.calls.lock();
        let timelines = calls.contexts.values().map(|it| &it.acoustics.timeline);
        let checks = timelines.map(|timeline| timeline.check(tween.start));
        checks.fold(Timeline::default().check(tween.start), Result::or)?;
        drop(calls);
        Ok((self.next_serial(), tween))
    }

    /// Has the actors of the contexts that have clocks announce the beats that were rendered.
    pub(super) fn announce_beats(&self) {
        let calls = self.calls.lock();
        let timed = calls.contexts.values().filter(|it| !it.acoustics.timeline.clocks.is_empty());
        let mut actors: Vec<_> =
            timed.map(|it| (it.acoustics.timeline.clocks[0].id, it.actor.clone())).collect();
        drop(calls);
        actors.sort_by_key(|&(clock, _)| clock);
        for (_, actor) in actors {
            actor.lock().tell(AnnounceBeats);
        }
    }
}

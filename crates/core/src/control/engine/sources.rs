//! The calls on sources that their actors decide: making, playing, queueing and deleting.

use std::{sync::Arc, thread, time::Duration};

use super::Engine;
use crate::{
    BufferId, ContextId, Error, Result, SourceId, SourceState,
    control::{
        actor::{
            InlineActor,
            context::Deferral,
            source::{Call, Outcome, SourceActor},
        },
        call_state::{BankCache, CallState, Capacity},
    },
    error::{try_with_capacity, within_limit},
    handoff::BankProgress,
    id::BANK_SIZE,
    limits::{MAX_QUEUE, MAX_SENDS, MAX_SOURCES},
    model::source::{Action, Command, Offset, OnDrop, Playback, Unqueued},
    platform::HAS_THREADS,
};

/// About what a source takes once it plays.
const BYTES_FOR_A_SOURCE: usize = 1_024;

/// What is left to do after an actor's answer, once no lock is held.
#[derive(Default)]
pub(super) struct Aftermath {
    ends_callback: bool,
    /// The streams that are to play from another place, and have yet to decode it.
    streams: Vec<Arc<Playback>>,
}

impl Engine {
    /// How many sources and sends there are.
    pub fn capacity(&self) -> Capacity {
        self.calls.lock().capacity
    }

    /// Changes that. Sources and sends that are already in use stay.
    pub fn set_capacity(&self, capacity: Capacity) -> Result<()> {
        within_limit("sources", capacity.sources as u64, MAX_SOURCES as u64)?;
        within_limit("sends", capacity.sends as u64, MAX_SENDS as u64)?;
        self.calls.lock().capacity = capacity;
        Ok(())
    }

    /// Makes `count` sources or none, and passes each name to `each`.
    pub fn create_sources(
        &self,
        context: ContextId,
        count: usize,
        mut each: impl FnMut(SourceId),
    ) -> Result<()> {
        if (BANK_SIZE..=MAX_SOURCES).contains(&count) {
            // An actor's memory cannot be asked for in a way that fails, so room is tried first.
            std::hint::black_box(try_with_capacity::<u8>(count * BYTES_FOR_A_SOURCE)?);
        }
        let mut calls = self.calls.lock();
        let wanted = calls.sources.saturating_add(count);
        within_limit("sources", wanted as u64, calls.capacity.sources as u64)?;
        let mut left = count - calls.name_sources(context, count, &mut each)?;
        calls.sources = wanted;
        drop(calls);
        while left > 0 {
            let named = self.calls.lock().name_sources(context, left, &mut each);
            let step = named.and_then(|named| match named {
                0 => self.add_bank(context).map(|()| 0),
                named => Ok(named),
            });
            left -= step.inspect_err(|_| self.calls.lock().sources -= left)?;
        }
        Ok(())
    }

    fn add_bank(&self, context: ContextId) -> Result<()> {
        let (progress, event_bus) = (Arc::new(BankProgress::new()), &self.shared.event_bus);
        let (identity, mixer) = ((self.next_serial(), context), self.mixer_address.clone());
        let actor = SourceActor::new(identity, progress.clone(), mixer, event_bus.clone());
        let actor = Box::new(InlineActor::new(actor, event_bus));
        let bank = BankCache::new(context, progress);
        let number = self.calls.lock().take_bank_number()?;
        let mut place = self.source_actors.lock(number);
        self.calls.lock().add_bank(number, bank)?;
        *place = Some(actor);
        Ok(())
    }

    /// Plays, pauses, stops or rewinds all of `ids` on the same frame, or none of them.
    pub fn command(&self, context: ContextId, ids: &[SourceId], command: Command) -> Result<()> {
        self.act_on_all(context, ids, || Action::Command(command))
    }

    /// Deletes all of `ids`, or none of them.
    pub fn delete_sources(&self, context: ContextId, ids: &[SourceId]) -> Result<()> {
        self.act_on_all(context, ids, || Action::Delete)
    }

    /// Deletes a source once it has done what `on_drop` says.
    pub fn release_source(&self, context: ContextId, id: SourceId, on_drop: OnDrop) -> Result<()> {
        self.act(context, id, Action::Release(on_drop)).map(drop)
    }

    /// Sets the number that a source's events carry.
    pub fn set_source_tag(&self, context: ContextId, id: SourceId, tag: u64) -> Result<()> {
        self.act(context, id, Action::Tag(tag)).map(drop)
    }

    /// Moves a playing or paused source, or sets where the next play starts.
    pub fn seek(&self, context: ContextId, id: SourceId, offset: Offset) -> Result<()> {
        self.act(context, id, Action::Seek(offset)).map(drop)
    }

    /// Fades a source to silence, and then stops it.
    pub fn fade_out(&self, context: ContextId, id: SourceId, duration: Duration) -> Result<()> {
        self.act(context, id, Action::FadeOut(duration)).map(drop)
    }

    /// Replaces a source's queue by one buffer, or by none.
    pub fn attach(&self, context: ContextId, id: SourceId, buffer: Option<BufferId>) -> Result<()> {
        // A callback buffer cannot be lent twice, but may be attached again where it is.
        if self.read_source(context, id, |it| buffer.is_some() && it.buffer() == buffer)? {
            self.act(context, id, Action::Attach(None))?;
        }
        let buffer = buffer.map(|buffer| self.buffers.lock().borrow(buffer)).transpose()?;
        self.act(context, id, Action::Attach(buffer)).map(drop)
    }

    /// Appends all of `buffers` to a source's queue, or none of them. Name 0 takes no time.
    pub fn queue(&self, context: ContextId, id: SourceId, buffers: &[BufferId]) -> Result<()> {
        let lent = within_limit("queued buffers", buffers.len() as u64, MAX_QUEUE as u64)
            .and_then(|()| self.buffers.lock().borrow_all(buffers));
        match lent {
            Ok(buffers) => self.act(context, id, Action::Queue(buffers)).map(drop),
            // A bad source outranks a bad buffer.
            Err(refusal) => self.read_source(context, id, |_| ()).and(Err(refusal)),
        }
    }

    /// Removes the `count` oldest entries of a source's queue, which must all be processed.
    pub fn unqueue(&self, context: ContextId, id: SourceId, count: usize) -> Result<Unqueued> {
        self.act(context, id, Action::Unqueue(count))
    }

    /// Blocks while a source plays in real time, for at most `timeout`. Tells whether there is
    /// more to wait for.
    pub fn wait_for_source(&self, context: ContextId, id: SourceId, timeout: Duration) -> bool {
        let plays = |calls: &mut CallState| {
            calls.is_real_time()
                && calls.read(context, id).is_ok_and(|it| it.state() == SourceState::Playing)
        };
        let mut calls = self.calls.lock();
        if !HAS_THREADS || !plays(&mut calls) {
            return false;
        }
        calls.waiters.push(thread::current());
        drop(calls);
        self.shared.wake_control();
        thread::park_timeout(timeout);
        let mut calls = self.calls.lock();
        calls.waiters.retain(|waiter| waiter.id() != thread::current().id());
        plays(&mut calls)
    }

    /// Visits, with no lock held, the sources of each bank that `choose` gives a bit for.
    pub(super) fn for_sources(
        &self,
        choose: impl Fn(&BankCache) -> u64,
        mut visit: impl FnMut(ContextId, SourceId),
    ) {
        let (numbers, mut chosen) = (0..self.calls.lock().bank_numbers(), Vec::new());
        for number in numbers {
            if let Some(bank) = self.calls.lock().bank(number) {
                chosen.extend(bank.names(choose(bank)).map(|id| (bank.context, id)));
            }
            chosen.drain(..).for_each(|(context, id)| visit(context, id));
        }
    }

    /// Has a source's actor decide `action`, and returns the buffers that it unqueued.
    pub(super) fn act(&self, context: ContextId, id: SourceId, action: Action) -> Result<Unqueued> {
        let mut aftermath = Aftermath::default();
        let result = self.ask_source(context, id, action, &mut aftermath);
        if aftermath.ends_callback || !aftermath.streams.is_empty() {
            self.finish(context, aftermath)?;
        }
        result
    }

    fn act_on_all(
        &self,
        context: ContextId,
        ids: &[SourceId],
        action: impl Fn() -> Action,
    ) -> Result<()> {
        if let &[id] = ids {
            return self.act(context, id, action()).map(drop);
        }
        ids.iter().try_for_each(|&id| self.read_source(context, id, |_| ()))?;
        let (actor, mut aftermath) = (self.context_actor(context)?, Aftermath::default());
        // A flush needs the context's actor, so none falls between two of these.
        let no_flush = actor.lock();
        let result = ids.iter().try_for_each(|&id| match self.read_source(context, id, |_| ()) {
            Ok(()) => self.ask_source(context, id, action(), &mut aftermath).map(drop),
            // It was in the list twice, and has been deleted.
            Err(_) => Ok(()),
        });
        drop(no_flush);
        self.finish(context, aftermath).and(result)
    }

    /// Sends the source's pending update with the action, and keeps the answer for the getters.
    /// The actor stays locked until then, so answers are kept in the order they were given.
    pub(super) fn ask_source(
        &self,
        context: ContextId,
        id: SourceId,
        action: Action,
        aftermath: &mut Aftermath,
    ) -> Result<Unqueued> {
        let is_call = !matches!(action, Action::Supply(_) | Action::CatchUp);
        let is_supply = matches!(action, Action::Supply(_));
        let mut place = self.source_actors.lock(id.bank());
        let Some(actor) = &mut *place else { return Err(Error::NoSuchSource { id }) };
        let mut calls = self.calls.lock();
        let params = calls.bank_of(context, id)?.take_update(id.index());
        let (deferral, device) = calls.circumstances(context)?;
        if let Action::Tween(target, to, _) = action {
            // Getters show the value that a tween ends on, which the actor works out for itself.
            let bank = calls.bank_of(context, id)?;
            bank.edit(id.index(), |params| {
                params.setting_of(target, to).map_or(Ok(()), |it| params.apply(it))
            })?;
            bank.take_update(id.index());
        }
        drop(calls);

        let call = Call { id, params, action, deferral, device };
        let Outcome { result, playback, ends_callback } = actor.request(call)?;
        if let Some(playback) = playback.as_ref().filter(|it| is_call && it.awaits_stream()) {
            aftermath.streams.push(playback.clone());
        }
        aftermath.ends_callback |= ends_callback;
        let previous = self.calls.lock().store(context, id, playback);
        drop(place);
        if let Some(stream) = previous.playback.as_ref().and_then(|it| it.stream.as_ref())
            && !is_supply
        {
            stream.link.wake();
        }
        result
    }

    pub(super) fn finish(&self, context: ContextId, aftermath: Aftermath) -> Result<()> {
        if aftermath.ends_callback {
            self.end_held_batches(Duration::MAX);
            let mut calls = self.calls.lock();
            // A batch holds back the end too, and its own end then waits.
            match calls.context(context).ok().filter(|it| it.deferral == Deferral::Everything) {
                Some(context) => context.defers_callback_end = true,
                None => {
                    drop(calls);
                    self.flush_now_after(|_| ());
                    self.wait_for_callbacks();
                }
            }
        }
        aftermath.streams.iter().try_for_each(|playback| self.serve_stream(context, playback))
    }
}

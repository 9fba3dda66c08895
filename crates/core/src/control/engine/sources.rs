//! The calls on sources.

use std::{sync::Arc, thread, time::Duration};

use super::{Actors, Capacity, Connection, Engine, front::Front};
use crate::{
    AttenuationTable, BufferId, ContextId, DistanceModel, Error, Result, SourceId, SourceState,
    control::actor::{
        InlineActor,
        source::{Act, Action, Bank, Publish},
    },
    error::within_limit,
    handoff::BankProgress,
    limits::{MAX_QUEUE, MAX_SENDS, MAX_SOURCES},
    model::source::{Command, Faded, Offset, SourceSetting, SourceView},
};

impl Engine {
    /// How many sources and sends there are.
    pub fn capacity(&self) -> Capacity {
        self.front.lock().capacity
    }

    /// Changes that. Sources and sends that are already in use stay.
    pub fn set_capacity(&self, capacity: Capacity) -> Result<()> {
        within_limit("sources", capacity.sources as u64, MAX_SOURCES as u64)?;
        within_limit("sends", capacity.sends as u64, MAX_SENDS as u64)?;
        self.front.lock().capacity = capacity;
        Ok(())
    }

    /// Makes `count` sources or none, and passes each name to `each`.
    pub fn create_sources(
        &self,
        context: ContextId,
        count: usize,
        mut each: impl FnMut(SourceId),
    ) -> Result<()> {
        let (mut actors, mut front) = (self.actors.lock(), self.front.lock());
        front.context(context)?;
        let wanted = front.sources.saturating_add(count);
        within_limit("sources", wanted as u64, front.capacity.sources as u64)?;
        while front.sources < wanted {
            match front.seat_source(context) {
                Some(id) => each(id),
                None => self.add_bank(&mut actors, &mut front, context)?,
            }
        }
        Ok(())
    }

    fn add_bank(&self, actors: &mut Actors, front: &mut Front, context: ContextId) -> Result<()> {
        let (number, event_bus) = (front.free_bank_number(), &self.shared.event_bus);
        within_limit("banks of sources", number as u64 + 1, SourceId::BANKS as u64)?;
        let progress = Arc::new(BankProgress::new());
        front.serial += 1;
        let identity = (front.serial, context);
        let bank = Bank::new(identity, progress.clone(), actors.mixer.address(), event_bus.clone());
        actors.banks.insert(number, InlineActor::new(bank, event_bus));
        front.add_bank(number, context, progress);
        Ok(())
    }

    /// Reads a source, with the effect of every call so far.
    #[inline]
    pub fn read_source<T>(
        &self,
        context: ContextId,
        id: SourceId,
        read: impl FnOnce(SourceView) -> T,
    ) -> Result<T> {
        self.front.lock().read(context, id).map(read)
    }

    /// Sets one property of a source.
    #[inline(always)]
    pub fn set_source(
        &self,
        context: ContextId,
        id: SourceId,
        setting: SourceSetting,
    ) -> Result<()> {
        let mut front = self.front.lock();
        match setting {
            SourceSetting::DistanceModel(model @ DistanceModel::Table) => {
                front.read(context, id)?;
                front.context(context)?.acoustics.check_model(model)?;
            }
            SourceSetting::Send(index, send) => {
                front.read(context, id)?;
                if index >= front.capacity.sends {
                    let expected = "below the device's number of sends";
                    return Err(Error::out_of_range("the send's index", index as f64, expected));
                }
                if let Some(send) = send {
                    front.context(context)?.acoustics.slot(send.slot)?;
                }
            }
            _ => {}
        }
        front.edit(
            context,
            id,
            #[inline(always)]
            |params| params.apply(setting),
        )
    }

    /// Gives a source an attenuation table of its own, or takes it away.
    pub fn set_source_table(
        &self,
        context: ContextId,
        id: SourceId,
        table: Option<AttenuationTable>,
    ) -> Result<()> {
        self.front.lock().edit(context, id, |params| {
            params.set_table(table);
            Ok(())
        })
    }

    /// Plays, pauses, stops or rewinds all of `ids` on the same frame, or none of them.
    pub fn command(&self, context: ContextId, ids: &[SourceId], command: Command) -> Result<()> {
        self.with_sources(context, ids, |actors, front| {
            let gone = front.route.as_ref().is_some_and(|it| it.connection == Connection::Lost);
            for &id in ids {
                self.act(actors, front, id, Action::Command(command))?;
                if gone && matches!(command, Command::Play | Command::PlayAt(_)) {
                    self.act(actors, front, id, Action::Command(Command::Stop))?;
                }
            }
            Ok(())
        })
    }

    /// Deletes all of `ids`, or none of them.
    pub fn delete_sources(&self, context: ContextId, ids: &[SourceId]) -> Result<()> {
        self.with_sources(context, ids, |actors, front| {
            for &id in ids {
                // A name may be in the list twice.
                if front.read(context, id).is_ok() {
                    self.act(actors, front, id, Action::Delete)?;
                }
            }
            Ok(())
        })
    }

    /// Deletes a source, but lets a sound that will end by itself play out first.
    pub fn release_source(&self, context: ContextId, id: SourceId) -> Result<()> {
        self.perform(context, id, Action::Release).map(drop)
    }

    /// Moves a playing or paused source, or sets where the next play starts.
    pub fn seek(&self, context: ContextId, id: SourceId, offset: Offset) -> Result<()> {
        self.perform(context, id, Action::Seek(offset)).map(drop)
    }

    /// Takes gain or pitch to `to` in a straight line. A fade out ignores `to`.
    pub fn fade(
        &self,
        context: ContextId,
        id: SourceId,
        (faded, to): (Faded, f32),
        duration: Duration,
    ) -> Result<()> {
        let setting = match faded {
            Faded::Gain => Some(SourceSetting::Gain(to)),
            Faded::Pitch => Some(SourceSetting::Pitch(to)),
            Faded::Out => None,
        };
        self.with_sources(context, &[id], |actors, front| {
            // The actor learns the value to start from before the draft holds the one to end on.
            self.act(actors, front, id, Action::Settle)?;
            let playing = front.read(context, id)?.state() == SourceState::Playing;
            match setting {
                Some(setting) => front.edit(context, id, |params| params.apply(setting))?,
                None if playing && !duration.is_zero() => {}
                None => {
                    return self.act(actors, front, id, Action::Command(Command::Stop)).map(drop);
                }
            }
            if !duration.is_zero() {
                front.take_draft(id);
                let params = front.read(context, id)?.params.clone();
                self.act(actors, front, id, Action::Fade(faded, params, duration))?;
            }
            Ok(())
        })
    }

    /// Replaces a source's queue by one buffer, or by none.
    pub fn attach(&self, context: ContextId, id: SourceId, buffer: Option<BufferId>) -> Result<()> {
        self.with_sources(context, &[id], |actors, front| {
            // A callback buffer cannot be lent twice, but may be attached again where it is.
            let source = front.read(context, id)?;
            let again = buffer.is_some() && source.buffer() == buffer;
            if again {
                self.act(actors, front, id, Action::Attach(None))?;
            }
            let loans = buffer.map(|buffer| actors.buffers.borrow(&[buffer]));
            let loan = loans.transpose()?.and_then(|mut loans| loans.pop());
            self.act(actors, front, id, Action::Attach(loan)).map(drop)
        })
    }

    /// Appends all of `buffers` to a source's queue, or none of them. Name 0 takes no time.
    pub fn queue(&self, context: ContextId, id: SourceId, buffers: &[BufferId]) -> Result<()> {
        self.with_sources(context, &[id], |actors, front| {
            within_limit("queued buffers", buffers.len() as u64, MAX_QUEUE as u64)?;
            let loans = actors.buffers.borrow(buffers)?;
            self.act(actors, front, id, Action::Queue(loans)).map(drop)
        })
    }

    /// Removes the `count` oldest entries of a source's queue, which must all be processed.
    pub fn unqueue(&self, context: ContextId, id: SourceId, count: usize) -> Result<Vec<BufferId>> {
        self.perform(context, id, Action::Unqueue(count))
    }

    /// Blocks while a source plays in real time, for at most `patience`. Tells whether it still
    /// does.
    pub fn wait_for_source(&self, context: ContextId, id: SourceId, patience: Duration) -> bool {
        let plays = |front: &mut Front| {
            front.is_real_time()
                && front.read(context, id).is_ok_and(|it| it.state() == SourceState::Playing)
        };
        let mut front = self.front.lock();
        if !plays(&mut front) {
            return false;
        }
        front.waiters.push(thread::current());
        drop(front);
        thread::park_timeout(patience);
        let mut front = self.front.lock();
        front.waiters.retain(|waiter| waiter.id() != thread::current().id());
        plays(&mut front)
    }

    fn perform(&self, context: ContextId, id: SourceId, action: Action) -> Result<Vec<BufferId>> {
        self.with_sources(context, &[id], |actors, front| self.act(actors, front, id, action))
    }

    /// Runs `body` under both locks if all of `ids` exist. If that ends the play of a callback
    /// buffer, the callback has been called for the last time when this returns.
    fn with_sources<T>(
        &self,
        context: ContextId,
        ids: &[SourceId],
        body: impl FnOnce(&mut Actors, &mut Front) -> Result<T>,
    ) -> Result<T> {
        let (mut actors, mut front) = (self.actors.lock(), self.front.lock());
        let mut fed = Vec::new();
        for &id in ids {
            if front.read(context, id)?.playback.callback_stream.is_some() {
                fed.push(id);
            }
        }
        let result = body(&mut actors, &mut front);
        fed.retain(|&id| {
            !front.read(context, id).is_ok_and(|it| it.playback.callback_stream.is_some())
        });
        drop(front);
        if !fed.is_empty() {
            // Not even deferred updates may keep the callback in the scene.
            for id in fed {
                if let Some(bank) = actors.banks.get_mut(&id.bank()) {
                    bank.tell(Publish);
                    bank.run();
                }
            }
            self.flush_ending(&mut actors);
            drop(actors);
            self.shared.block_fence.wait_for_block();
        }
        result
    }

    /// Asks a source's actor to act, and keeps the answer for the getters.
    pub(super) fn act(
        &self,
        actors: &mut Actors,
        front: &mut Front,
        id: SourceId,
        action: Action,
    ) -> Result<Vec<BufferId>> {
        let bank = actors.banks.get_mut(&id.bank()).ok_or(Error::NoSuchSource { id })?;
        let starts = matches!(action, Action::Command(Command::Play | Command::PlayAt(_)));
        let params = if !starts && front.defers_draft(id) { None } else { front.take_draft(id) };
        let outcome = bank.ask(Act { id, params, action })?;
        let active = outcome.playback.as_ref().is_some_and(|it| it.is_active());
        if front.store(id, outcome.playback).is_some_and(|old| old.is_active()) || active {
            front.touch_bank(id.bank());
            front.wake_waiters();
        }
        Ok(outcome.unqueued)
    }
}

//! What callers keep on their side of the actors: the table of names, the actors' latest answers,
//! and updates that have not been sent yet.
//!
//! A setter checks its value's range, writes it here and returns. A getter reads from here, so a
//! caller always sees its own writes. No method works on more than one bank of sources, as every
//! call waits for this state's lock.

mod bank;

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    thread::Thread,
};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub(crate) use self::bank::{BankCache, Dependency, Previous};
use super::actor::{
    InlineActor,
    context::{ContextActor, Deferral},
    mixer::OutputState,
};
use crate::{
    Connection, ContextId, Error, Pacing, Result, SourceId,
    backend::RenderShared,
    error::within_limit,
    limits::{DEFAULT_SENDS, DEFAULT_SOURCES},
    model::{
        bus::BusTree,
        context::{Acoustics, AddedListeners, Listener},
        source::{DeviceState, Params, Playback, SourceView},
    },
};

/// Whoever holds an actor's lock runs it.
pub(crate) type SharedActor<A> = Arc<Mutex<InlineActor<A>>>;

/// How much a device offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// Sources, over all contexts.
    pub sources: usize,
    /// Sends on each source.
    pub sends: usize,
}

impl Default for Capacity {
    fn default() -> Self {
        Self { sources: DEFAULT_SOURCES, sends: DEFAULT_SENDS }
    }
}

pub(crate) struct CallState {
    /// By their number, which is a part of their sources' names.
    banks: Vec<Option<BankCache>>,
    /// The numbers below that length that no bank has.
    free_numbers: Vec<usize>,
    pub contexts: FxHashMap<ContextId, ContextCache>,
    /// The mixer actor's latest answer.
    pub buses: Arc<BusTree>,
    pub capacity: Capacity,
    pub sources: usize,
    pub output: Option<OutputState>,
    /// Counts contexts and banks, whose identities are never reused.
    pub serial: u64,
    /// The threads that wait for a source to change its state.
    pub waiters: Vec<Thread>,
    /// The contexts that have something for the next flush.
    dirty_contexts: Vec<ContextId>,
    flush_is_due: bool,
    shared: Arc<RenderShared>,
}

pub(crate) struct ContextCache {
    pub actor: SharedActor<ContextActor>,
    pub listener: Listener,
    pub added_listeners: AddedListeners,
    pub acoustics: Arc<Acoustics>,
    pub deferral: Deferral,
    /// Whether the end of the deferral ends the play of a callback buffer.
    pub defers_callback_end: bool,
    pub banks: Vec<usize>,
    banks_with_room: Vec<usize>,
    pub pending: PendingUpdates,
}

/// What a context has for the next flush.
#[derive(Default)]
pub(crate) struct PendingUpdates {
    /// Whether a listener was set, and whether the actor has any change to publish.
    pub listener: bool,
    pub context: bool,
    pub banks: Vec<usize>,
}

impl ContextCache {
    pub fn new(actor: SharedActor<ContextActor>) -> Self {
        let (listener, acoustics, deferral, defers_callback_end, banks, banks_with_room, pending) =
            Default::default();
        Self {
            actor,
            listener,
            added_listeners: AddedListeners::default(),
            acoustics,
            deferral,
            defers_callback_end,
            banks,
            banks_with_room,
            pending,
        }
    }
}

impl CallState {
    pub fn new(shared: Arc<RenderShared>) -> Self {
        let (banks, free_numbers, contexts, capacity, sources, output, serial, waiters) =
            Default::default();
        let (buses, dirty_contexts, flush_is_due) = Default::default();
        #[rustfmt::skip]
        return Self {
            banks, free_numbers, contexts, capacity, sources, output, serial, waiters,
            buses, dirty_contexts, flush_is_due, shared,
        };
    }

    #[inline]
    pub fn context(&mut self, context: ContextId) -> Result<&mut ContextCache> {
        let Some(cache) = self.contexts.get_mut(&context) else {
            return Err(Error::NoSuchContext { context });
        };
        Ok(cache)
    }

    pub fn bank(&mut self, number: usize) -> Option<&mut BankCache> {
        self.banks.get_mut(number)?.as_mut()
    }

    /// One more than the highest number that a bank may have.
    pub fn bank_numbers(&self) -> usize {
        self.banks.len()
    }

    /// The bank of a source, if the source exists.
    #[inline(always)]
    pub fn bank_of(&mut self, context: ContextId, id: SourceId) -> Result<&mut BankCache> {
        match self.banks.get_mut(id.bank()) {
            Some(Some(bank)) if bank.has(context, id) => Ok(bank),
            _ => Err(Error::NoSuchSource { id }),
        }
    }

    #[inline(always)]
    pub fn read(&mut self, context: ContextId, id: SourceId) -> Result<SourceView<'_>> {
        Ok(self.bank_of(context, id)?.view(id.index()))
    }

    /// Changes a source's properties, for the next flush or the next call on it to deliver.
    #[inline(always)]
    pub fn edit(
        &mut self,
        context: ContextId,
        id: SourceId,
        change: impl FnOnce(&mut Params) -> Result<()>,
    ) -> Result<()> {
        let bank = self.bank_of(context, id)?;
        bank.edit(id.index(), change)?;
        if !bank.is_dirty {
            self.mark_bank(id.bank());
        }
        Ok(())
    }

    /// Keeps an actor's answer. With none, the source was deleted and its name is freed.
    #[inline]
    pub fn store(
        &mut self,
        context: ContextId,
        id: SourceId,
        playback: Option<Arc<Playback>>,
    ) -> Previous {
        let Ok(bank) = self.bank_of(context, id) else { return Previous::default() };
        let is_active = playback.as_ref().is_some_and(|it| it.is_active());
        let previous = match playback {
            Some(playback) => bank.store(id.index(), playback),
            None => {
                let (was_full, previous) = (bank.is_full(), bank.remove(id.index()));
                self.sources -= 1;
                if was_full && let Ok(context) = self.context(context) {
                    context.banks_with_room.push(id.bank());
                }
                previous
            }
        };
        if is_active || previous.playback.as_ref().is_some_and(|it| it.is_active()) {
            self.mark_bank(id.bank());
            self.wake_waiters();
        }
        previous
    }

    /// Names up to `count` new sources in one bank, and tells how many. A new source is a free
    /// member of a bank, so its actor need not hear of it.
    pub fn name_sources(
        &mut self,
        context: ContextId,
        count: usize,
        each: &mut impl FnMut(SourceId),
    ) -> Result<usize> {
        let Some(&number) = self.context(context)?.banks_with_room.last() else { return Ok(0) };
        let Some(bank) = self.bank(number) else { return Ok(0) };
        let named = std::iter::from_fn(|| bank.add(number)).take(count).map(each).count();
        if bank.is_full() {
            self.context(context)?.banks_with_room.pop();
        }
        Ok(named)
    }

    /// A number for a new bank, which is the caller's until it [adds](Self::add_bank) that.
    pub fn take_bank_number(&mut self) -> Result<usize> {
        if let Some(number) = self.free_numbers.pop() {
            return Ok(number);
        }
        within_limit("banks of sources", self.banks.len() as u64 + 1, SourceId::BANKS as u64)?;
        self.banks.push(None);
        Ok(self.banks.len() - 1)
    }

    pub fn add_bank(&mut self, number: usize, bank: BankCache) -> Result<()> {
        let Some(cache) = self.contexts.get_mut(&bank.context) else {
            self.free_numbers.push(number);
            return Err(Error::NoSuchContext { context: bank.context });
        };
        cache.banks.push(number);
        cache.banks_with_room.push(number);
        self.banks[number] = Some(bank);
        Ok(())
    }

    pub fn remove_bank(&mut self, number: usize) -> Option<BankCache> {
        let bank = self.banks[number].take()?;
        self.free_numbers.push(number);
        self.sources -= bank.len();
        Some(bank)
    }

    pub fn mark_bank(&mut self, number: usize) {
        if let Some(bank) = self.bank(number).filter(|bank| !bank.is_dirty) {
            bank.is_dirty = true;
            let context = bank.context;
            self.mark_context(context, |pending| pending.banks.push(number));
        }
    }

    /// Has `add` note something for the next flush.
    pub fn mark_context(&mut self, context: ContextId, add: impl FnOnce(&mut PendingUpdates)) {
        let Some(ContextCache { pending, .. }) = self.contexts.get_mut(&context) else { return };
        if !pending.context && pending.banks.is_empty() {
            self.dirty_contexts.push(context);
        }
        add(pending);
        self.request_flush();
    }

    /// The first request after a flush wakes the control thread.
    pub fn request_flush(&mut self) {
        if !std::mem::replace(&mut self.flush_is_due, true) && self.is_real_time() {
            self.shared.wake_control();
        }
    }

    pub fn flush_is_due(&self) -> bool {
        self.flush_is_due
    }

    /// Begins a flush, and returns the contexts that it must visit.
    pub fn take_dirty_contexts(&mut self) -> Vec<ContextId> {
        self.flush_is_due = false;
        std::mem::take(&mut self.dirty_contexts)
    }

    pub fn wake_waiters(&self) {
        self.waiters.iter().for_each(Thread::unpark);
    }

    pub fn is_real_time(&self) -> bool {
        self.output.as_ref().is_some_and(|output| output.session.pacing == Pacing::RealTime)
    }

    /// What a source's actor is told with each call: its context's deferral, and the device.
    #[inline(always)]
    pub fn circumstances(&mut self, context: ContextId) -> Result<(Deferral, DeviceState)> {
        let ContextCache { deferral, ref acoustics, .. } = *self.context(context)?;
        let (holds_when_lost, routes_mono) = (acoustics.holds_on_disconnect, acoustics.routes_mono);
        let output = self.output.as_ref();
        let device = DeviceState {
            holds_when_lost,
            routes_mono,
            clock: self.shared.clock(),
            format: output.map(|it| it.session.format).unwrap_or_default(),
            is_real_time: self.is_real_time(),
            latency: output.map_or(0, |it| it.session.latency_nanos.load(Relaxed)),
            is_lost: output.is_some_and(|it| it.connection == Connection::Lost),
        };
        Ok((deferral, device))
    }
}

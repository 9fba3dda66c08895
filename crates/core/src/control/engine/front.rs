//! The callers' side of the actors: names, the last answers, and changes not yet sent.
//!
//! A setter checks its value, writes it into the draft of the object's next message and returns.
//! A getter reads that draft, so a caller always sees its own writes.

use std::{sync::Arc, thread::Thread};

use rustc_hash::FxHashMap;

use super::{Deferral, output::Route};
use crate::{
    ContextId, Error, Pacing, Result, SourceId,
    backend::RenderShared,
    handoff::BankProgress,
    id::{BANK_SIZE, set_bits},
    limits::{DEFAULT_SENDS, DEFAULT_SOURCES},
    model::context::{Acoustics, Listener},
    model::source::{Params, Playback, SourceView},
};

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

pub(super) struct Front {
    banks: Vec<Option<BankView>>,
    pub contexts: FxHashMap<ContextId, ContextState>,
    pub capacity: Capacity,
    pub sources: usize,
    pub route: Option<Route>,
    /// Counts contexts and banks, whose identities are never reused.
    pub serial: u64,
    /// The threads that wait for a source to change its state.
    pub waiters: Vec<Thread>,
    has_mail: bool,
    shared: Arc<RenderShared>,
}

#[derive(Default)]
pub(super) struct ContextState {
    pub listener: Listener,
    pub acoustics: Arc<Acoustics>,
    pub deferral: Deferral,
    pub banks: Vec<usize>,
    /// The banks that have a free index.
    pub roomy: Vec<usize>,
    /// What is to be published at the next flush.
    touched: bool,
    touched_banks: Vec<usize>,
}

struct BankView {
    context: ContextId,
    progress: Arc<BankProgress>,
    /// Apart from the drafts, so that polling many sources stays in the cache.
    seats: [SeatView; BANK_SIZE],
    drafts: Box<[Params; BANK_SIZE]>,
    taken: u64,
    unsent: u64,
    touched: bool,
}

struct SeatView {
    /// The source's name, or 0 while the index is free.
    name: u32,
    reuses: u32,
    playback: Arc<Playback>,
}

impl SeatView {
    fn vacant(reuses: u32) -> Self {
        Self { name: 0, reuses, playback: Playback::unused() }
    }
}

#[derive(Default)]
pub(super) struct Mail {
    pub listeners: Vec<(ContextId, Listener)>,
    pub banks: Vec<(usize, Vec<(usize, Params)>)>,
}

impl Front {
    pub fn new(shared: Arc<RenderShared>) -> Self {
        let (banks, contexts, capacity, route, waiters) = Default::default();
        Self {
            banks,
            contexts,
            capacity,
            sources: 0,
            route,
            serial: 0,
            waiters,
            has_mail: false,
            shared,
        }
    }

    #[inline]
    pub fn context(&mut self, context: ContextId) -> Result<&mut ContextState> {
        self.contexts.get_mut(&context).ok_or(Error::NoSuchContext { context })
    }

    #[inline(always)]
    fn bank_of(&mut self, context: ContextId, id: SourceId) -> Result<&mut BankView> {
        match self.banks.get_mut(id.bank()) {
            Some(Some(bank)) if bank.context == context && bank.seats[id.index()].name == id.0 => {
                Ok(bank)
            }
            _ => Err(Error::NoSuchSource { id }),
        }
    }

    #[inline]
    pub fn read(&mut self, context: ContextId, id: SourceId) -> Result<SourceView<'_>> {
        Ok(self.bank_of(context, id)?.reading(id.index()))
    }

    /// Changes a source's draft.
    #[inline(always)]
    pub fn edit(
        &mut self,
        context: ContextId,
        id: SourceId,
        change: impl FnOnce(&mut Params) -> Result<()>,
    ) -> Result<()> {
        let bank = self.bank_of(context, id)?;
        change(&mut bank.drafts[id.index()])?;
        bank.unsent |= 1 << id.index();
        if !bank.touched {
            self.touch_bank(id.bank());
        }
        Ok(())
    }

    /// The draft of a source that is known to exist, if it has changes. They count as sent.
    pub fn take_draft(&mut self, id: SourceId) -> Option<Params> {
        let (bank, bit) = (self.banks[id.bank()].as_mut()?, 1 << id.index());
        let unsent = bank.unsent & bit != 0;
        bank.unsent &= !bit;
        unsent.then(|| bank.take_params(id.index()))
    }

    /// Stores an actor's answer, and returns the one before. With none, the source is deleted.
    pub fn store(
        &mut self,
        id: SourceId,
        playback: Option<Arc<Playback>>,
    ) -> Option<Arc<Playback>> {
        let bank = self.banks[id.bank()].as_mut()?;
        let index = &mut bank.seats[id.index()];
        if let Some(playback) = playback {
            return Some(std::mem::replace(&mut index.playback, playback));
        }
        let vacant = SeatView::vacant(index.reuses.wrapping_add(1));
        let old = std::mem::replace(index, vacant);
        bank.drafts[id.index()] = Params::default();
        if bank.taken == u64::MAX {
            self.contexts.get_mut(&bank.context)?.roomy.push(id.bank());
        }
        bank.taken &= !(1 << id.index());
        self.sources -= 1;
        Some(old.playback)
    }

    /// Gives a free index of the context a name. A new source is a index in its default state.
    pub fn seat_source(&mut self, context: ContextId) -> Option<SourceId> {
        let roomy = &mut self.contexts.get_mut(&context)?.roomy;
        let number = *roomy.last()?;
        let bank = self.banks[number].as_mut()?;
        let index = bank.taken.trailing_ones() as usize;
        bank.taken |= 1 << index;
        if bank.taken == u64::MAX {
            roomy.pop();
        }
        let id = SourceId::new(number, index, bank.seats[index].reuses);
        bank.seats[index].name = id.0;
        self.sources += 1;
        Some(id)
    }

    /// The lowest number that no bank has.
    pub fn free_bank_number(&self) -> usize {
        self.banks.iter().position(Option::is_none).unwrap_or(self.banks.len())
    }

    pub fn add_bank(&mut self, number: usize, context: ContextId, progress: Arc<BankProgress>) {
        let seats = std::array::from_fn(|_| SeatView::vacant(0));
        let drafts = Box::new(std::array::from_fn(|_| Params::default()));
        self.banks.resize_with(self.banks.len().max(number + 1), || None);
        self.banks[number] = Some(BankView {
            context,
            progress,
            seats,
            drafts,
            taken: 0,
            unsent: 0,
            touched: false,
        });
        if let Some(view) = self.contexts.get_mut(&context) {
            view.banks.push(number);
            view.roomy.push(number);
        }
    }

    /// Forgets a context, and returns the numbers of its banks.
    pub fn remove_context(&mut self, context: ContextId) -> Vec<usize> {
        let numbers = self.contexts.remove(&context).map_or_else(Vec::new, |view| view.banks);
        for bank in numbers.iter().filter_map(|&number| self.banks[number].take()) {
            self.sources -= bank.taken.count_ones() as usize;
        }
        numbers
    }

    pub fn tenant(&self, bank: usize, index: usize) -> Option<SourceId> {
        let name = self.banks.get(bank)?.as_ref()?.seats[index].name;
        (name != 0).then_some(SourceId(name))
    }

    /// Every source, with its context.
    pub fn readings(&self) -> impl Iterator<Item = (ContextId, SourceId, SourceView<'_>)> {
        self.banks.iter().flatten().flat_map(|bank| {
            let name = |index: usize| SourceId(bank.seats[index].name);
            set_bits(bank.taken).map(move |index| (bank.context, name(index), bank.reading(index)))
        })
    }

    pub fn take_notifications(&self) -> Vec<(usize, u64)> {
        let banks = self.banks.iter().enumerate();
        let news = banks
            .filter_map(|(number, it)| Some((number, it.as_ref()?.progress.take_notifications())));
        news.filter(|&(_, seats)| seats != 0).collect()
    }

    pub fn touch_bank(&mut self, number: usize) {
        if let Some(bank) = self.banks[number].as_mut().filter(|bank| !bank.touched)
            && let Some(context) = self.contexts.get_mut(&bank.context)
        {
            bank.touched = true;
            context.touched_banks.push(number);
            self.post();
        }
    }

    pub fn touch_context(&mut self, context: ContextId) {
        if let Some(view) = self.contexts.get_mut(&context) {
            view.touched = true;
            self.post();
        }
    }

    /// Notes that a flush is due. The first change after a flush wakes the pump.
    pub fn post(&mut self) {
        if !std::mem::replace(&mut self.has_mail, true) && self.is_real_time() {
            self.shared.wake_pump();
        }
    }

    pub fn wake_waiters(&self) {
        self.waiters.iter().for_each(Thread::unpark);
    }

    pub fn is_real_time(&self) -> bool {
        self.route.as_ref().is_some_and(|route| route.line.pacing == Pacing::RealTime)
    }

    pub fn has_mail(&self) -> bool {
        self.has_mail
    }

    pub fn end_deferral(&mut self, context: ContextId) -> Result<()> {
        let view = self.context(context)?;
        if std::mem::take(&mut view.deferral) == Deferral::Properties {
            for number in view.banks.clone() {
                if self.banks[number].as_ref().is_some_and(|bank| bank.unsent != 0) {
                    self.touch_bank(number);
                }
            }
        }
        Ok(())
    }

    /// Whether a source is being heard with older properties than its draft has.
    pub fn defers_draft(&self, id: SourceId) -> bool {
        self.banks[id.bank()].as_ref().is_some_and(|bank| {
            bank.unsent & (1 << id.index()) != 0
                && bank.seats[id.index()].playback.is_active()
                && self.contexts[&bank.context].deferral == Deferral::Properties
        })
    }

    /// All that is to be sent, apart from what contexts defer.
    pub fn take_mail(&mut self) -> Mail {
        let mut mail = Mail::default();
        self.has_mail = false;
        for (&id, context) in &mut self.contexts {
            let sendable = match context.deferral {
                Deferral::Off => u64::MAX,
                Deferral::Properties => 0,
                Deferral::Everything => continue,
            };
            if sendable != 0 && std::mem::take(&mut context.touched) {
                mail.listeners.push((id, context.listener));
            }
            for number in context.touched_banks.drain(..) {
                let Some(bank) = &mut self.banks[number] else { continue };
                let due = bank.unsent & sendable;
                let mut changes = Vec::with_capacity(due.count_ones() as usize);
                changes.extend(set_bits(due).map(|at| (at, bank.take_params(at))));
                (bank.unsent, bank.touched) = (bank.unsent & !due, false);
                mail.banks.push((number, changes));
            }
        }
        mail
    }
}

impl BankView {
    #[inline]
    fn reading(&self, index: usize) -> SourceView<'_> {
        let (params, playback) = (&self.drafts[index], &self.seats[index].playback);
        SourceView { params, playback, progress: &self.progress.sources[index] }
    }

    fn take_params(&mut self, index: usize) -> Params {
        let params = self.drafts[index].clone();
        self.drafts[index].overridden = [false; 2];
        params
    }
}

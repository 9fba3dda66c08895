//! The callers' side of one bank of sources.

use std::sync::Arc;

use crate::{
    ContextId, Result, SourceId,
    control::actor::context::ResourceLease,
    handoff::BankProgress,
    id::{BANK_SIZE, set_bits},
    limits::MAX_SENDS,
    model::source::{Extras, Params, Playback, SourceView},
};

/// A property of a source that depends on a part of its context.
#[derive(Clone, Copy)]
pub(crate) enum Dependency {
    DistanceModel,
    Send(usize),
}

/// One for each [`Dependency`].
type Leases = [Option<ResourceLease>; 1 + MAX_SENDS];

pub(crate) struct BankCache {
    pub context: ContextId,
    pub progress: Arc<BankProgress>,
    /// Whether its context lists it for the next flush.
    pub is_dirty: bool,
    /// A bit for each source that exists, and for each that has a pending update.
    named: u64,
    pending: u64,
    /// Apart from the properties, so that polling many sources stays in the processor's cache.
    statuses: [Status; BANK_SIZE],
    /// How often each index has been freed.
    reuses: [u32; BANK_SIZE],
    params: Box<[Params; BANK_SIZE]>,
    leases: Box<[Option<Box<Leases>>; BANK_SIZE]>,
}

struct Status {
    /// The source's name, or 0 while there is none.
    name: u32,
    /// The bank's, which is checked on every call.
    context: ContextId,
    /// The actor's latest answer.
    playback: Arc<Playback>,
}

impl Status {
    fn vacant(context: ContextId) -> Self {
        Self { name: 0, context, playback: Playback::unused() }
    }
}

/// What an answer replaced. It may be all that holds some samples, so it is dropped with no lock.
#[derive(Default)]
pub(crate) struct Previous {
    pub playback: Option<Arc<Playback>>,
    _extras: Option<Arc<Extras>>,
}

impl BankCache {
    pub fn new(context: ContextId, progress: Arc<BankProgress>) -> Self {
        Self {
            context,
            progress,
            is_dirty: false,
            named: 0,
            pending: 0,
            statuses: std::array::from_fn(|_| Status::vacant(context)),
            reuses: [0; BANK_SIZE],
            params: Box::new(std::array::from_fn(|_| Params::default())),
            leases: Box::new([const { None }; BANK_SIZE]),
        }
    }

    #[inline(always)]
    pub(super) fn has(&self, context: ContextId, id: SourceId) -> bool {
        let status = &self.statuses[id.index()];
        status.name == id.0 && status.context == context
    }

    pub(super) fn len(&self) -> usize {
        self.named.count_ones() as usize
    }

    pub(super) fn is_full(&self) -> bool {
        self.named == u64::MAX
    }

    pub fn reuses(&self, index: usize) -> u32 {
        self.reuses[index]
    }

    /// The sources that exist, among those with a bit in `mask`.
    pub fn names(&self, mask: u64) -> impl Iterator<Item = SourceId> {
        set_bits(self.named & mask).map(|index| SourceId(self.statuses[index].name))
    }

    #[inline(always)]
    pub fn view(&self, index: usize) -> SourceView<'_> {
        let (params, playback) = (&self.params[index], &self.statuses[index].playback);
        SourceView { params, playback, progress: &self.progress.sources[index] }
    }

    #[inline(always)]
    pub fn edit(
        &mut self,
        index: usize,
        change: impl FnOnce(&mut Params) -> Result<()>,
    ) -> Result<()> {
        change(&mut self.params[index])?;
        self.pending |= 1 << index;
        Ok(())
    }

    pub fn set_lease(
        &mut self,
        index: usize,
        dependency: Dependency,
        lease: Option<ResourceLease>,
    ) {
        if lease.is_some() || self.leases[index].is_some() {
            let leases = self.leases[index].get_or_insert_default();
            match dependency {
                Dependency::DistanceModel => leases[0] = lease,
                Dependency::Send(send) => leases[1 + send] = lease,
            }
        }
    }

    /// A source's pending update, which now counts as sent.
    #[inline]
    pub fn take_update(&mut self, index: usize) -> Option<Params> {
        let is_pending = self.pending & 1 << index != 0;
        self.pending &= !(1 << index);
        is_pending.then(|| self.send(index))
    }

    /// As [`take_update`](Self::take_update), for all sources.
    pub fn take_updates(&mut self) -> Vec<(usize, Params)> {
        self.is_dirty = false;
        set_bits(std::mem::take(&mut self.pending)).map(|it| (it, self.send(it))).collect()
    }

    #[inline(always)]
    fn send(&mut self, index: usize) -> Params {
        let params = self.params[index].clone();
        self.params[index].overridden = 0;
        params
    }

    /// Names a source, if there is room. `number` is this bank's.
    pub(super) fn add(&mut self, number: usize) -> Option<SourceId> {
        let index = self.named.trailing_ones() as usize;
        let status = self.statuses.get_mut(index)?;
        self.named |= 1 << index;
        status.name = SourceId::new(number, index, self.reuses[index]).0;
        Some(SourceId(status.name))
    }

    #[inline]
    pub(super) fn store(&mut self, index: usize, mut playback: Arc<Playback>) -> Previous {
        let kept = &mut self.statuses[index].playback;
        if !playback.has_queue() {
            std::mem::swap(kept, &mut playback);
        } else if !Arc::get_mut(kept).is_some_and(|kept| kept.follow_queue(&playback)) {
            playback = std::mem::replace(kept, Arc::new(Playback::clone(&playback)));
        }
        Previous { playback: Some(playback), _extras: None }
    }

    pub(super) fn remove(&mut self, index: usize) -> Previous {
        self.reuses[index] = self.reuses[index].wrapping_add(1);
        self.statuses[index].name = 0;
        let playback = Playback::reset(&mut self.statuses[index].playback);
        (self.named, self.pending) = (self.named & !(1 << index), self.pending & !(1 << index));
        self.leases[index] = None;
        Previous { playback, _extras: std::mem::take(&mut self.params[index]).extras }
    }
}

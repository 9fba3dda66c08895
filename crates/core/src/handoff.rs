//! The lock-free meeting points of the actors and the audio thread.

use std::{
    mem::ManuallyDrop,
    sync::{Arc, atomic::Ordering::*},
    time::{Duration, Instant},
};

use crate::{
    atomic::{AtomicBool, AtomicCell, AtomicU32, AtomicU64, fence, snooze},
    id::BANK_SIZE,
    platform::HAS_THREADS,
    position::Position,
};

/// The newest of a series of values. One that is not taken in time is skipped.
pub(crate) struct Latest<T>(AtomicCell<Option<Arc<T>>>);

impl<T> Latest<T> {
    pub fn new() -> Self {
        const { assert!(AtomicCell::<Option<Arc<T>>>::is_lock_free()) };
        Self(AtomicCell::new(None))
    }

    pub fn put(&self, value: Arc<T>) {
        self.0.store(Some(value));
    }

    pub fn take(&self) -> Option<Arc<T>> {
        self.0.take()
    }
}

/// State that the control side allocates and frees, but only the renderer touches.
///
/// The cell drops its content by hand, so that giving the state back is a store and not a swap.
pub struct RenderCell<T>(AtomicCell<ManuallyDrop<Option<Box<T>>>>);

impl<T> RenderCell<T> {
    /// Boxes `state`.
    pub fn new(state: T) -> Self {
        const { assert!(AtomicCell::<ManuallyDrop<Option<Box<T>>>>::is_lock_free()) };
        Self(AtomicCell::new(ManuallyDrop::new(Some(Box::new(state)))))
    }

    /// Empties the cell for good, unless someone has the state.
    #[inline]
    pub(crate) fn take(&self) -> Option<Box<T>> {
        ManuallyDrop::into_inner(self.0.take())
    }

    /// The state, unless someone else has it. This never waits.
    #[inline]
    pub fn borrow(&self) -> Option<Borrowed<'_, T>> {
        self.take().map(|state| Borrowed { cell: self, state: Some(state) })
    }
}

impl<T> Drop for RenderCell<T> {
    fn drop(&mut self) {
        drop(self.take());
    }
}

/// Returns the state to its cell when dropped, also during a panic.
pub struct Borrowed<'a, T> {
    cell: &'a RenderCell<T>,
    state: Option<Box<T>>,
}

impl<T> std::ops::Deref for Borrowed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.state.as_ref().expect("the state is here until the drop")
    }
}

impl<T> std::ops::DerefMut for Borrowed<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.state.as_mut().expect("the state is here until the drop")
    }
}

impl<T> Drop for Borrowed<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.cell.0.store(ManuallyDrop::new(self.state.take()));
    }
}

/// How far the renderer has got with one source.
///
/// Epoch, end flag and frame share a word, so they are always read together. The fraction may be
/// one block off from them, which is less than a frame of error.
#[derive(Default)]
#[doc(hidden)]
pub struct Progress {
    word: AtomicU64,
    fraction: AtomicU32,
}

impl Progress {
    const FRAME_BITS: u32 = 39;
    const ENDED: u64 = 1 << Self::FRAME_BITS;
    const EPOCH_SHIFT: u32 = Self::FRAME_BITS + 1;

    #[inline]
    fn tag(epoch: u32) -> u64 {
        u64::from(epoch) << Self::EPOCH_SHIFT
    }

    #[inline]
    fn word(&self, epoch: u32) -> Option<u64> {
        let word = self.word.load(Acquire);
        ((word ^ Self::tag(epoch)) >> Self::EPOCH_SHIFT == 0).then_some(word)
    }

    #[inline]
    pub fn report(&self, epoch: u32, position: Position) {
        self.fraction.store(position.fraction, Relaxed);
        self.word.store(Self::tag(epoch) | (position.frame as u64 & (Self::ENDED - 1)), Release);
    }

    /// Marks the last position as final.
    pub fn report_end(&self) {
        self.word.fetch_or(Self::ENDED, Release);
    }

    #[inline]
    pub fn has_ended(&self, epoch: u32) -> bool {
        self.word(epoch).is_some_and(|word| word & Self::ENDED != 0)
    }

    /// The position, if the renderer has reached `epoch`. Only the low bits of the frame are
    /// stored, and the rest is taken from a frame `near` it.
    pub fn position(&self, epoch: u32, near: i64) -> Option<Position> {
        let spare = 64 - Self::FRAME_BITS;
        let distance = (self.word(epoch)? as i64).wrapping_sub(near) << spare >> spare;
        Some(Position { frame: near + distance, fraction: self.fraction.load(Relaxed) })
    }
}

/// The progress of one bank's sources.
#[doc(hidden)]
pub struct BankProgress {
    pub sources: [Progress; BANK_SIZE],
    /// The sources whose actor should look at their progress.
    notifications: AtomicU64,
}

impl BankProgress {
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self {
            sources: std::array::from_fn(|_| Progress::default()),
            notifications: AtomicU64::new(0),
        }
    }

    pub fn announce(&self, sources: u64) {
        self.notifications.fetch_or(sources, Release);
    }

    pub fn take_notifications(&self) -> u64 {
        if self.notifications.load(Relaxed) == 0 { 0 } else { self.notifications.swap(0, Acquire) }
    }
}

/// Tells that some bank has notifications, so that nobody need look through them all to find none.
#[derive(Default)]
pub(crate) struct NotificationFlag(AtomicBool);

impl NotificationFlag {
    pub fn raise(&self) {
        // A store would do, but loom cannot order one against the swap in `take`.
        self.0.swap(true, Release);
    }

    #[inline]
    pub fn take(&self) -> bool {
        self.0.load(Relaxed) && self.0.swap(false, Acquire)
    }
}

/// Counts the starts and ends of blocks, so it is odd while one is being rendered.
#[derive(Default)]
pub(crate) struct BlockFence(AtomicU64);

impl BlockFence {
    /// A caller from within the block, or one whose renderer is stuck, must not wait for ever.
    const TIMEOUT: Duration = Duration::from_secs(2);

    /// Marks a block as under way until the result is dropped.
    pub fn enter(&self) -> BlockGuard<'_> {
        self.0.fetch_add(1, Relaxed);
        // Pairs with the fence in `wait_for_block`: either this block sees the new scene, or the
        // publisher sees this block.
        fence(SeqCst);
        BlockGuard(self)
    }

    /// Returns once every block that could have missed the caller's earlier writes is over, or
    /// has taken too long.
    pub fn wait_for_block(&self) -> u64 {
        self.wait(Self::TIMEOUT)
    }

    /// As [`wait_for_block`](Self::wait_for_block), for a caller that is not within the block.
    pub fn wait_for_block_without_limit(&self) {
        self.wait(Duration::MAX);
    }

    fn wait(&self, timeout: Duration) -> u64 {
        fence(SeqCst);
        let seen = self.0.load(Acquire);
        // With one thread, a block that is under way is the caller's own.
        if seen % 2 == 1 && HAS_THREADS {
            let start = Instant::now();
            while self.0.load(Acquire) == seen && start.elapsed() < timeout {
                snooze(start.elapsed());
            }
            return seen + 1;
        }
        seen
    }

    /// Calls `read` between two blocks. A renderer that never rests gets a few tries.
    pub fn between_blocks<T>(&self, mut read: impl FnMut() -> T) -> T {
        for _ in 0..4 {
            let before = self.wait_for_block();
            let value = read();
            fence(Acquire);
            if self.0.load(Relaxed) == before {
                return value;
            }
        }
        read()
    }
}

pub(crate) struct BlockGuard<'a>(&'a BlockFence);

impl Drop for BlockGuard<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Release);
    }
}

//! Model-checks the renderer's hand-off: its own source, on loom's atomics, in every order that
//! the memory model allows.

#![cfg(not(windows))]

#[path = "../../crates/core/src/handoff.rs"]
mod handoff;

mod id {
    pub const BANK_SIZE: usize = 2;
}

mod platform {
    pub const HAS_THREADS: bool = true;
}

mod position {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Position {
        pub frame: i64,
        pub fraction: u32,
    }
}

mod atomic {
    use std::sync::{
        Mutex,
        atomic::Ordering::{self, AcqRel},
    };

    pub use loom::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, fence};

    pub fn snooze(_: std::time::Duration) {
        loom::thread::yield_now();
    }

    /// crossbeam's lock-free cell, whose `take`, and `store` of a value that needs dropping, are
    /// one `AcqRel` swap. Any other `store` only releases, though it too must be a swap
    /// for loom to order it against one. An index is swapped, into a list that loom does not see.
    pub struct AtomicCell<T>(AtomicU64, Mutex<Vec<T>>);

    impl<T: Default> AtomicCell<T> {
        pub const fn is_lock_free() -> bool {
            true
        }

        pub fn new(value: T) -> Self {
            Self(AtomicU64::new(0), Mutex::new(vec![value]))
        }

        fn swap(&self, value: T, order: Ordering) -> T {
            let new = {
                let mut values = self.1.lock().unwrap();
                values.push(value);
                values.len() - 1
            };
            let old = self.0.swap(new as u64, order);
            std::mem::take(&mut self.1.lock().unwrap()[old as usize])
        }

        pub fn store(&self, value: T) {
            self.swap(value, if std::mem::needs_drop::<T>() { AcqRel } else { Ordering::Release });
        }

        pub fn take(&self) -> T {
            self.swap(T::default(), AcqRel)
        }
    }
}

use std::sync::{Arc, atomic::Ordering::Relaxed};

use atomic::{AtomicBool, AtomicU64};
use handoff::{BankProgress, BlockFence, Latest, NotificationFlag, Progress, RenderCell};
use loom::cell::Cell;
use position::Position;

/// Runs both sides at once on fresh state, in every order, and then `finally`.
fn race<T: 'static>(state: fn() -> T, renderer: fn(&T), control: fn(&T), finally: fn(&T)) {
    loom::model(move || {
        let state = std::rc::Rc::new(state());
        let threads = [renderer, control].map(|side| {
            let state = state.clone();
            loom::thread::spawn(move || side(&state))
        });
        threads.into_iter().for_each(|thread| thread.join().unwrap());
        finally(&state);
    });
}

fn at(frame: i64) -> Position {
    Position { frame, fraction: frame as u32 }
}

/// The `Cell` stands for a callback's data: loom fails if two accesses to it are not ordered.
#[test]
fn a_callback_is_over_once_a_scene_without_it_is_put_and_the_block_waited_out() {
    race(
        || (BlockFence::default(), Latest::<()>::new(), Cell::new(0)),
        |(block_fence, scenes, data)| {
            let mut has_callback = true;
            for _ in 0..2 {
                let _block = block_fence.enter();
                has_callback &= scenes.take().is_none();
                if has_callback {
                    data.set(1);
                }
            }
        },
        |(block_fence, scenes, data)| {
            scenes.put(Arc::new(()));
            block_fence.wait_for_block_without_limit();
            data.set(2);
        },
        |(.., data)| assert_eq!(data.get(), 2),
    );
}

#[test]
fn nothing_is_rendered_once_the_device_is_paused_and_the_block_waited_out() {
    race(
        || (BlockFence::default(), AtomicBool::new(false), Cell::new(0)),
        |(block_fence, paused, data)| {
            let _block = block_fence.enter();
            if !paused.load(Relaxed) {
                data.set(1);
            }
        },
        |(block_fence, paused, data)| {
            paused.store(true, Relaxed);
            block_fence.wait_for_block();
            data.set(2);
        },
        |(.., data)| assert_eq!(data.get(), 2),
    );
}

#[test]
fn the_clock_and_an_offset_read_between_blocks_belong_to_the_same_frame() {
    race(
        || (BlockFence::default(), AtomicU64::new(0), AtomicU64::new(0)),
        |(block_fence, clock, offset)| {
            let _block = block_fence.enter();
            offset.store(1, Relaxed);
            clock.store(1, Relaxed);
        },
        |(block_fence, clock, offset)| {
            let both = block_fence.between_blocks(|| (clock.load(Relaxed), offset.load(Relaxed)));
            assert_eq!(both.0, both.1);
        },
        |_| {},
    );
}

#[test]
fn scenes_arrive_in_order_and_the_last_is_never_lost() {
    fn adopt((scenes, current): &(Latest<u32>, Cell<u32>)) {
        if let Some(scene) = scenes.take() {
            assert!(*scene > current.replace(*scene));
        }
    }
    race(
        || (Latest::new(), Cell::new(0)),
        |state| (0..2).for_each(|_| adopt(state)),
        |(scenes, _)| (1..=2).for_each(|scene| scenes.put(Arc::new(scene))),
        |state| {
            adopt(state);
            assert_eq!(state.1.get(), 2);
        },
    );
}

#[test]
fn two_backends_never_hold_the_mixer_at_once_and_it_always_comes_back() {
    fn render((mixer, blocks): &(RenderCell<Cell<u64>>, AtomicU64)) {
        for _ in 0..2 {
            if let Some(mixer) = mixer.borrow() {
                mixer.set(mixer.get() + 1);
                blocks.fetch_add(1, Relaxed);
            }
        }
    }
    race(
        || (RenderCell::new(Cell::new(0)), AtomicU64::new(0)),
        render,
        render,
        |(mixer, blocks)| {
            assert_eq!(mixer.take().unwrap().get(), blocks.load(Relaxed));
        },
    );
}

#[test]
fn an_end_comes_with_its_last_position_and_is_never_taken_for_that_of_the_next_play() {
    race(
        Progress::default,
        |progress| {
            progress.report(1, at(100));
            progress.report_end();
            progress.report(2, at(-7));
        },
        |progress| {
            assert!(!progress.has_ended(2));
            assert!(progress.position(2, 0).is_none_or(|position| position == at(-7)));
            if progress.has_ended(1) {
                assert!(progress.position(1, 0).is_none_or(|position| position.frame == 100));
            }
        },
        |progress| assert_eq!(progress.position(2, 0), Some(at(-7))),
    );
}

#[test]
fn a_notification_is_never_lost_and_never_arrives_before_what_it_is_about() {
    fn hear((bank, flag, heard): &(BankProgress, NotificationFlag, Cell<u64>)) {
        let notified = if flag.take() { bank.take_notifications() } else { 0 };
        for index in (0..id::BANK_SIZE).filter(|index| notified >> index & 1 != 0) {
            assert!(bank.sources[index].has_ended(0));
        }
        heard.set(heard.get() | notified);
    }
    race(
        || (BankProgress::new(), NotificationFlag::default(), Cell::new(0)),
        |(bank, flag, _)| {
            for index in 0..id::BANK_SIZE {
                bank.sources[index].report_end();
                bank.announce(1 << index);
                flag.raise();
            }
        },
        hear,
        // Raising the flag wakes the control thread, which looks once more.
        |state| {
            hear(state);
            assert_eq!(state.2.get(), 0b11);
        },
    );
}

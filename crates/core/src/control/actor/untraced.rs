//! Keeps kameo from calling an application's tracing subscriber.
//!
//! Any crate in a build can turn on kameo's `tracing` feature, which opens a span for every
//! message. That would be thousands in a frame. Subscribers also keep thread-locals, so a handle
//! that a thread's destructor drops would abort the process.

use std::sync::LazyLock;

use tracing_core::{
    Dispatch, Event, LevelFilter, Metadata, Subscriber, dispatcher,
    span::{Attributes, Id, Record},
    subscriber::NoSubscriber,
};

/// Runs `body` with no subscriber listening on this thread.
#[inline]
pub(super) fn untraced<T>(body: impl FnOnce() -> T) -> T {
    // Unlike `Dispatch::none`, one that is registered does not turn a call site off for others.
    static DISABLED: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(Disabled));
    let subscribed = dispatcher::get_default(|it| !it.is::<NoSubscriber>());
    let _guard = subscribed.then(|| dispatcher::set_default(&DISABLED));
    body()
}

/// Wants nothing, and leaves the process's maximum level as it is.
struct Disabled;

impl Subscriber for Disabled {
    fn enabled(&self, _: &Metadata) -> bool {
        false
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::OFF)
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

//! The actors, which decide whatever depends on state, and how a calling thread runs them.
//!
//! Callers ask, and actors only tell the mixer actor, so no message can wait on a cycle.

pub(crate) mod context;
pub(crate) mod mixer;
pub(crate) mod registry;
pub(crate) mod source;
mod untraced;

use std::{
    pin::{Pin, pin},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::*},
    },
    task::{Context, Poll, Wake, Waker},
};

use kameo::{
    Actor,
    actor::{ActorRef, PreparedActor},
    error::SendError,
    mailbox,
    message::Message,
};
use tokio::task::coop::unconstrained;

use self::untraced::untraced;
use crate::{Error, Result, model::event::EventBus};

/// Makes a kameo actor of a type with an `event_bus`. One that panics reports it and carries on.
macro_rules! resilient_actor {
    ($actor:ty, $name:literal) => {
        impl kameo::Actor for $actor {
            type Args = Self;
            type Error = kameo::error::Infallible;

            fn name() -> &'static str {
                $name
            }

            async fn on_start(
                actor: Self,
                _: kameo::actor::ActorRef<Self>,
            ) -> Result<Self, Self::Error> {
                Ok(actor)
            }

            async fn on_panic(
                &mut self,
                _: kameo::actor::WeakActorRef<Self>,
                panic: kameo::error::PanicError,
            ) -> Result<std::ops::ControlFlow<kameo::error::ActorStopReason>, Self::Error> {
                let cause = panic.with_str(str::to_owned).unwrap_or_else(|| panic.to_string());
                self.event_bus.report_fault($crate::Error::Panicked { what: $name, cause });
                Ok(std::ops::ControlFlow::Continue(()))
            }
        }
    };
}
pub(crate) use resilient_actor;

/// An actor and its task, which is polled by whoever has just sent it something.
///
/// The actors wait for nothing but messages, so they need no runtime. That makes a call the same
/// inside an async application, in `atexit` and in a thread's destructors.
pub(crate) struct InlineActor<A: Actor> {
    address: ActorRef<A>,
    task: Pin<Box<dyn Future<Output = ()> + Send>>,
    woken: Arc<Woken>,
    waker: Waker,
    event_bus: Arc<EventBus>,
}

/// Notes that a task asked to be polled again.
#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.0.store(true, Release);
    }
}

impl<A: Actor<Args = A>> InlineActor<A> {
    pub fn new(actor: A, event_bus: &Arc<EventBus>) -> Self {
        let prepared = PreparedActor::<A>::new(mailbox::unbounded());
        let address = prepared.actor_ref().clone();
        // A tokio task that calls us may have used up its budget, which must not stall the actor.
        let task = Box::pin(unconstrained(async move {
            drop(prepared.run(actor).await);
            std::future::pending::<()>().await;
        }));
        let woken = Arc::new(Woken::default());
        let waker = woken.clone().into();
        let mut inline = Self { address, task, woken, waker, event_bus: event_bus.clone() };
        untraced(|| poll_until_idle(inline.task.as_mut(), &inline.waker, &inline.woken));
        inline
    }

    pub fn address(&self) -> ActorRef<A> {
        self.address.clone()
    }

    /// Has the actor handle `message`, after all that it was told before.
    pub fn tell<M: Send + 'static>(&mut self, message: M)
    where
        A: Message<M>,
    {
        tell(&self.address, message);
        untraced(|| poll_until_idle(self.task.as_mut(), &self.waker, &self.woken));
    }

    /// As [`tell`](Self::tell), and returns its answer.
    pub fn ask<M: Send + 'static, T: Send + 'static>(&mut self, message: M) -> Result<T>
    where
        A: Message<M, Reply = Result<T>>,
    {
        let answer = untraced(|| {
            let mut reply = pin!(unconstrained(self.address.ask(message).send()));
            // The reply is polled again in any case, so nothing need wake it.
            let mut poll = || reply.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            let mut answer = poll();
            while answer.is_pending() && self.woken.0.load(Acquire) {
                poll_until_idle(self.task.as_mut(), &self.waker, &self.woken);
                answer = poll();
            }
            answer
        });
        match answer {
            Poll::Ready(Ok(answer)) => Ok(answer),
            Poll::Ready(Err(SendError::HandlerError(error))) => Err(error),
            _ => Err(self.event_bus.take_fault().unwrap_or_else(|| Error::Panicked {
                what: <A as Actor>::name(),
                cause: "it gave no answer".to_owned(),
            })),
        }
    }
}

/// A task may yield with work left, so it is polled for as long as it asks to be.
fn poll_until_idle(
    mut task: Pin<&mut (dyn Future<Output = ()> + Send)>,
    waker: &Waker,
    woken: &Woken,
) {
    loop {
        woken.0.store(false, Relaxed);
        let _ = task.as_mut().poll(&mut Context::from_waker(waker));
        if !woken.0.load(Acquire) {
            return;
        }
    }
}

/// Leaves a message for the next time that the actor runs. Mailboxes are unbounded and actors
/// outlive their senders, so this cannot fail.
pub(crate) fn tell<A: Actor + Message<M>, M: Send + 'static>(address: &ActorRef<A>, message: M) {
    let _ = untraced(|| address.tell(message).try_send());
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Divider {
        event_bus: Arc<EventBus>,
    }
    resilient_actor!(Divider, "the divider");

    #[kameo::messages]
    impl Divider {
        #[message]
        fn divide(&mut self, by: u32) -> Result<u32> {
            Ok(12 / by)
        }

        #[message]
        async fn count_yields(&mut self, wanted: u32) -> Result<u32> {
            for _ in 0..wanted {
                let mut yielded = false;
                std::future::poll_fn(|context| match std::mem::replace(&mut yielded, true) {
                    true => Poll::Ready(()),
                    false => {
                        context.waker().wake_by_ref();
                        Poll::Pending
                    }
                })
                .await;
            }
            Ok(wanted)
        }
    }

    fn divider() -> InlineActor<Divider> {
        let event_bus = Arc::new(EventBus::default());
        InlineActor::new(Divider { event_bus: event_bus.clone() }, &event_bus)
    }

    #[test]
    fn a_panic_in_an_actor_is_an_error_that_names_it_and_the_actor_carries_on() {
        let mut divider = divider();
        let error = divider.ask(Divide { by: 0 }).unwrap_err();
        assert_eq!(error.to_string(), "the divider panicked: attempt to divide by zero");
        assert_eq!(divider.ask(Divide { by: 4 }).unwrap(), 3);
    }

    #[test]
    fn an_actor_that_yields_before_it_answers_is_polled_until_it_does() {
        assert_eq!(divider().ask(CountYields { wanted: 5 }).unwrap(), 5);
    }
}

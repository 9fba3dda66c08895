//! The actors, which own all state, and the host that runs them on the calling thread.
//!
//! Callers ask, and actors only tell the mixer, so no message can wait on a cycle.

pub(crate) mod context;
pub(crate) mod mixer;
pub(crate) mod registry;
pub(crate) mod source;

use std::{
    pin::{Pin, pin},
    sync::Arc,
    task::{Context, Poll, Waker},
};

use kameo::{
    Actor,
    actor::{ActorRef, PreparedActor},
    error::SendError,
    mailbox,
    message::Message,
};
use tokio::task::coop::unconstrained;

use crate::{Error, Result, model::event::EventBus};

/// Makes a kameo actor of a type with a `event_bus`. One that panics reports it and carries on.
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
/// The actors wait for nothing but mail, so they need neither a runtime nor a waker. That makes a
/// call the same inside an async application, in `atexit` and in a thread's destructors.
pub(crate) struct InlineActor<A: Actor> {
    address: ActorRef<A>,
    task: Pin<Box<dyn Future<Output = ()> + Send>>,
    event_bus: Arc<EventBus>,
}

fn poll<F: Future + ?Sized>(future: Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut Context::from_waker(Waker::noop()))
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
        let mut hosted = Self { address, task, event_bus: event_bus.clone() };
        hosted.run();
        hosted
    }

    pub fn address(&self) -> ActorRef<A> {
        self.address.clone()
    }

    /// Lets the actor handle all its mail.
    pub fn run(&mut self) {
        let _ = poll(self.task.as_mut());
    }

    /// Leaves a message for the next [`run`](Self::run) or [`ask`](Self::ask).
    pub fn tell<M: Send + 'static>(&self, message: M)
    where
        A: Message<M>,
    {
        tell(&self.address, message);
    }

    pub fn ask<M: Send + 'static, T: Send + 'static>(&mut self, message: M) -> Result<T>
    where
        A: Message<M, Reply = Result<T>>,
    {
        let mut reply = pin!(unconstrained(self.address.ask(message).send()));
        let mut outcome = poll(reply.as_mut());
        if outcome.is_pending() {
            let _ = poll(self.task.as_mut());
            outcome = poll(reply);
        }
        match outcome {
            Poll::Ready(Ok(answer)) => Ok(answer),
            Poll::Ready(Err(SendError::HandlerError(error))) => Err(error),
            _ => Err(self.event_bus.take_fault().unwrap_or_else(|| Error::Panicked {
                what: <A as Actor>::name(),
                cause: "it gave no answer".to_owned(),
            })),
        }
    }
}

/// Mailboxes are unbounded and actors outlive their senders, so this cannot fail.
fn tell<A: Actor + Message<M>, M: Send + 'static>(address: &ActorRef<A>, message: M) {
    let _ = address.tell(message).try_send();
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
    }

    #[test]
    fn a_panic_in_an_actor_is_an_error_that_names_it_and_the_actor_carries_on() {
        let event_bus = Arc::new(EventBus::default());
        let mut divider = InlineActor::new(Divider { event_bus: event_bus.clone() }, &event_bus);
        let error = divider.ask(Divide { by: 0 }).unwrap_err();
        assert_eq!(error.to_string(), "the divider panicked: attempt to divide by zero");
        assert_eq!(divider.ask(Divide { by: 4 }).unwrap(), 3);
    }
}

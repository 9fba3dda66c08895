//! The actors, which decide whatever depends on state, and how a calling thread runs them.
//!
//! Callers ask, and actors only tell the mixer actor, so no message can wait on a cycle.

pub(crate) mod context;
pub(crate) mod mixer;
pub(crate) mod registry;
pub(crate) mod requests;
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
    ($actor:ty, $name:literal, serves requests) => {
        impl $crate::control::actor::requests::HasChannel for $actor {
            const CHANNEL: &std::thread::LocalKey<
                std::mem::ManuallyDrop<$crate::control::actor::requests::Channel<Self>>,
            > = {
                use $crate::control::actor::requests::Channel;
                thread_local! {
                    static CHANNEL: std::mem::ManuallyDrop<Channel<$actor>> = const { Channel::new() };
                }
                &CHANNEL
            };
        }
        $crate::control::actor::resilient_actor!(
            $actor,
            $name,
            async fn next(
                &mut self,
                _: kameo::actor::WeakActorRef<Self>,
                mailbox: &mut kameo::mailbox::MailboxReceiver<Self>,
            ) -> Result<Option<kameo::mailbox::Signal<Self>>, Self::Error> {
                Ok($crate::control::actor::requests::next_signal(self, mailbox).await)
            }
        );
    };
    ($actor:ty, $name:literal $(, $next:item)?) => {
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

            $($next)?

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
    task: Task,
    event_bus: Arc<EventBus>,
}

struct Task {
    future: Pin<Box<dyn Future<Output = ()> + Send>>,
    woken: Arc<Woken>,
    waker: Waker,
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

impl Task {
    /// A task may yield with work left, so it is polled for as long as it asks to be.
    fn run_until_idle(&mut self) {
        loop {
            self.woken.0.store(false, Relaxed);
            poll_unconstrained(self.future.as_mut(), &self.waker);
            if !self.woken.0.load(Acquire) {
                return;
            }
        }
    }

    /// For a request, which does not pass through the mailbox and so needs no budget.
    #[inline]
    fn poll_once(&mut self) {
        let _ = self.future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    }

    /// Nearly always one poll gives the answer, and needs no waker. Polling again is harmless.
    #[inline]
    fn run_for<T>(&mut self, mut answer: impl FnMut() -> Option<T>) -> Option<T> {
        poll_unconstrained(self.future.as_mut(), Waker::noop());
        answer().or_else(|| {
            self.run_until_idle();
            answer()
        })
    }
}

/// A tokio task that calls us may have used up its budget, which must not stall a mailbox.
fn poll_unconstrained(task: impl Future, waker: &Waker) {
    let _ = pin!(unconstrained(task)).poll(&mut Context::from_waker(waker));
}

impl<A: Actor<Args = A>> InlineActor<A> {
    pub fn new(actor: A, event_bus: &Arc<EventBus>) -> Self {
        let prepared = PreparedActor::<A>::new(mailbox::unbounded());
        let address = prepared.actor_ref().clone();
        let future = Box::pin(async move {
            drop(prepared.run(actor).await);
            std::future::pending::<()>().await;
        });
        let woken = Arc::new(Woken::default());
        let mut task = Task { future, waker: woken.clone().into(), woken };
        untraced(|| task.run_until_idle());
        Self { address, task, event_bus: event_bus.clone() }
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
        untraced(|| self.task.run_until_idle());
    }

    /// As [`tell`](Self::tell), and returns its answer.
    pub fn ask<M: Send + 'static, T: Send + 'static>(&mut self, message: M) -> Result<T>
    where
        A: Message<M, Reply = Result<T>>,
    {
        let answer = untraced(|| {
            let mut reply = pin!(unconstrained(self.address.ask(message).send()));
            let mut poll = || match reply.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(answer) => Some(answer),
                Poll::Pending => None,
            };
            // The first poll sends the message.
            poll().or_else(|| self.task.run_for(poll))
        });
        match answer {
            Some(Ok(answer)) => Ok(answer),
            Some(Err(SendError::HandlerError(error))) => Err(error),
            _ => Err(self.failure()),
        }
    }

    #[cold]
    fn failure(&self) -> Error {
        let (what, cause) = (<A as Actor>::name(), "it gave no answer".to_owned());
        self.event_bus.take_fault().unwrap_or(Error::Panicked { what, cause })
    }
}

/// Leaves a message for the next time that the actor runs. Mailboxes are unbounded and actors
/// outlive their senders, so this cannot fail.
pub(crate) fn tell<A: Actor + Message<M>, M: Send + 'static>(address: &ActorRef<A>, message: M) {
    let _ = untraced(|| address.tell(message).try_send());
}

#[cfg(test)]
mod tests {
    use super::{requests::Serve, *};

    struct Divider {
        event_bus: Arc<EventBus>,
    }
    resilient_actor!(Divider, "the divider", serves requests);

    impl Serve for Divider {
        type Request = u32;
        type Reply = u32;

        fn serve(&mut self, by: u32) -> u32 {
            12 / by
        }
    }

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
    fn a_panic_in_a_request_is_an_error_too_and_requests_go_on_between_messages() {
        let mut divider = divider();
        assert_eq!(divider.request(2).unwrap(), 6);
        let error = divider.request(0).unwrap_err();
        assert_eq!(error.to_string(), "the divider panicked: attempt to divide by zero");
        assert_eq!(divider.request(3).unwrap(), 4);
        assert_eq!(divider.ask(Divide { by: 4 }).unwrap(), 3);
        assert_eq!(divider.request(6).unwrap(), 2);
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

//! A second channel to an actor, for the one kind of request that games make thousands of times a
//! second. A message through the mailbox is boxed three times, and costs several times the work
//! that such a request asks for.
//!
//! The channel holds one request or its reply. The actor's task awaits it beside the mailbox,
//! through kameo's `Actor::next`, so kameo still runs the handler and catches its panics. The
//! caller's thread runs that task, so the channel is that thread's own and needs no lock.

use std::{cell::Cell, future::poll_fn, mem::ManuallyDrop, task::Poll, thread::LocalKey};

use kameo::{
    Actor,
    mailbox::{MailboxReceiver, Signal},
};

use super::InlineActor;
use crate::Result;

/// An actor that answers requests.
pub(crate) trait Serve: Actor<Args = Self> {
    type Request;
    type Reply;

    fn serve(&mut self, request: Self::Request) -> Self::Reply;
}

/// Such an actor with its channel, which `resilient_actor!` gives it.
pub(crate) trait HasChannel: Serve {
    /// Empty between requests, so it needs no destructor and lasts into those of its thread.
    const CHANNEL: &LocalKey<ManuallyDrop<Channel<Self>>>;
}

pub(crate) struct Channel<A: Serve> {
    request: Cell<Option<A::Request>>,
    reply: Cell<Option<A::Reply>>,
}

impl<A: Serve> Channel<A> {
    pub const fn new() -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self { request: Cell::new(None), reply: Cell::new(None) })
    }
}

/// Serves requests until the mailbox has something.
pub(crate) async fn next_signal<A: HasChannel>(
    actor: &mut A,
    mailbox: &mut MailboxReceiver<A>,
) -> Option<Signal<A>> {
    poll_fn(|context| {
        A::CHANNEL.with(|channel| {
            let Some(request) = channel.request.take() else { return mailbox.poll_recv(context) };
            channel.reply.set(Some(actor.serve(request)));
            // Whoever sends the next request or message polls the task, so it needs no waker.
            Poll::Pending
        })
    })
    .await
}

impl<A: HasChannel> InlineActor<A> {
    /// Has the actor answer `request`. Nobody else may send it messages, which keeps those in
    /// order with the requests.
    #[inline(always)]
    pub fn request(&mut self, request: A::Request) -> Result<A::Reply> {
        A::CHANNEL.with(
            #[inline(always)]
            |channel| {
                channel.request.set(Some(request));
                self.task.poll_once();
                channel.reply.take().ok_or_else(|| {
                    channel.request.take();
                    self.failure()
                })
            },
        )
    }
}

//! A second channel to an actor, for the one kind of request that games make thousands of times a
//! second. A message through the mailbox is boxed three times, and costs several times the work
//! that such a request asks for.
//!
//! The channel holds one request or its reply. The actor's task awaits it beside the mailbox,
//! through kameo's `Actor::next`, so kameo still runs the handler and catches its panics.

use std::{future::poll_fn, sync::Arc, task::Poll};

use kameo::{
    Actor,
    mailbox::{MailboxReceiver, Signal},
};

use super::InlineActor;
use crate::{Result, control::spin_lock::SpinLock, model::event::EventBus};

/// An actor that has such a channel.
pub(crate) trait Serve: Actor<Args = Self> {
    type Request: Send;
    type Reply: Send;

    fn requests(&self) -> &Requests<Self>;

    fn serve(&mut self, request: Self::Request) -> Self::Reply;
}

pub(crate) struct Requests<A: Serve>(Arc<SpinLock<Exchange<A>>>);

struct Exchange<A: Serve> {
    request: Option<A::Request>,
    reply: Option<A::Reply>,
}

impl<A: Serve> Default for Requests<A> {
    fn default() -> Self {
        Self(Arc::new(SpinLock::new(Exchange { request: None, reply: None })))
    }
}

/// Serves requests until the mailbox has something.
pub(crate) async fn next_signal<A: Serve>(
    actor: &mut A,
    mailbox: &mut MailboxReceiver<A>,
) -> Option<Signal<A>> {
    let exchange = actor.requests().0.clone();
    poll_fn(|context| {
        let mut exchange = exchange.lock();
        let Some(request) = exchange.request.take() else { return mailbox.poll_recv(context) };
        exchange.reply = Some(actor.serve(request));
        // Whoever sends the next request or message polls the task, so it needs no waker.
        Poll::Pending
    })
    .await
}

/// Such an actor, as its callers hold it. Only they may send it messages, which keeps those in order
/// with the requests.
pub(crate) struct Server<A: Serve> {
    pub actor: InlineActor<A>,
    requests: Requests<A>,
}

impl<A: Serve> Server<A> {
    pub fn new(actor: A, event_bus: &Arc<EventBus>) -> Self {
        let requests = Requests(actor.requests().0.clone());
        Self { actor: InlineActor::new(actor, event_bus), requests }
    }

    #[inline(always)]
    pub fn request(&mut self, request: A::Request) -> Result<A::Reply> {
        self.requests.0.lock().request = Some(request);
        self.actor.task.poll_once();
        self.requests.0.lock().reply.take().ok_or_else(|| self.actor.failure())
    }
}

//! What one request sends back, whichever form the response then takes.

use std::task::{Context, Poll, ready};

use tokio::sync::mpsc;

use crate::{buffer::Buffer, model::prompt::BoxFuture, rpc::Status};

/// A request's notifications, in order, and then its reply.
pub(super) struct Messages {
    pub(super) queue: Option<mpsc::Receiver<Buffer>>,
    pub(super) work: Option<BoxFuture<'static, Option<(Status, Buffer)>>>,
    pub(super) reply: Option<(Status, Buffer)>,
}

pub(super) enum Next {
    Notification(Buffer),
    Reply(Status, Buffer),
}

impl Messages {
    pub(super) fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Option<Next>> {
        if let Some(work) = &mut self.work
            && let Poll::Ready(reply) = work.as_mut().poll(cx)
        {
            (self.work, self.reply) = (None, reply);
        }
        let queued = match (&mut self.queue, &self.work) {
            (Some(queue), Some(_)) => ready!(queue.poll_recv(cx)),
            (Some(queue), None) => queue.try_recv().ok(),
            (None, _) => None,
        };
        Poll::Ready(match queued {
            Some(message) => Some(Next::Notification(message)),
            None if self.work.is_some() => return Poll::Pending,
            None => self
                .reply
                .take()
                .map(|(status, reply)| Next::Reply(status, reply)),
        })
    }
}

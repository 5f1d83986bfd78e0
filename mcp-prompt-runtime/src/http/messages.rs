//! What one request sends back, whichever form the response then takes.

use std::task::{Context, Poll};

use http::StatusCode;
use tokio::sync::mpsc;

use crate::{
    buffer::Buffer,
    rpc::{Later, RpcError, Status},
    server::{Ticket, load::Resource},
    wire::id,
};

pub(super) enum Message {
    /// Anything that comes before the reply, a question too.
    Notification(Buffer),
    Reply(Reply),
}

/// A reply, which counts against the limits until its client has taken it.
pub(super) struct Reply {
    pub(super) status: StatusCode,
    pub(super) json: Buffer,
    pub(super) ticket: Ticket,
}

impl From<Status> for StatusCode {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => Self::OK,
            Status::BadRequest => Self::BAD_REQUEST,
            Status::NotFound => Self::NOT_FOUND,
            Status::NotAcceptable => Self::NOT_ACCEPTABLE,
        }
    }
}

impl Reply {
    /// Counts the reply in place of its request's bytes. If there is no room, it becomes an error.
    pub(super) fn new(status: Status, mut json: Buffer, mut ticket: Ticket) -> Self {
        let mut status = status.into();
        ticket.release(Resource::Bytes);
        if let Err(error) = ticket.try_hold_bytes(json.len()) {
            let id = id::find(&json);
            (status, json) = (StatusCode::SERVICE_UNAVAILABLE, Buffer::small());
            RpcError::from(error).write(id.as_deref(), &mut json);
        }
        Self {
            status,
            json,
            ticket,
        }
    }
}

/// The notifications of a request that is still at work, in order, and then its reply.
#[derive(Default)]
pub(super) struct Messages {
    queue: Option<mpsc::Receiver<Buffer>>,
    work: Option<(Later, Ticket)>,
    reply: Option<Reply>,
}

impl Messages {
    pub(super) fn new(
        later: Later,
        queue: Option<mpsc::Receiver<Buffer>>,
        mut ticket: Ticket,
    ) -> Self {
        match later.requests {
            // A subscription, which has a limit of its own.
            0 => [Resource::Requests, Resource::Bytes]
                .into_iter()
                .for_each(|resource| ticket.release(resource)),
            batched => ticket.force(Resource::Requests, batched - 1),
        }
        Self {
            queue,
            work: Some((later, ticket)),
            reply: None,
        }
    }

    /// Gives `None` after the reply, or in place of it if the request was cancelled.
    pub(super) fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Option<Message>> {
        self.poll_work(cx);
        let queued = match &mut self.queue {
            Some(queue) => queue.poll_recv(cx),
            None => Poll::Ready(None),
        };
        match queued {
            Poll::Ready(Some(notification)) => {
                // A finished result may be waiting for this room in the queue. It must be counted
                // now, since the client may never ask for more.
                self.poll_work(cx);
                Poll::Ready(Some(Message::Notification(notification)))
            }
            Poll::Pending => Poll::Pending,
            Poll::Ready(None) if self.work.is_some() => Poll::Pending,
            Poll::Ready(None) => Poll::Ready(self.reply.take().map(Message::Reply)),
        }
    }

    fn poll_work(&mut self, cx: &mut Context<'_>) {
        if let Some((work, _)) = &mut self.work
            && let Poll::Ready(reply) = work.future.as_mut().poll(cx)
            && let Some((_, ticket)) = self.work.take()
        {
            self.reply = reply.map(|(status, json)| Reply::new(status, json, ticket));
        }
    }
}

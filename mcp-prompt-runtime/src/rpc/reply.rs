//! How a reply reaches its transport: at once, or as a future.

use std::task::{Context, Poll, Waker};

use tracing::{Instrument, Span};

use super::RpcError;
use crate::{
    buffer::Buffer,
    model::arguments::BoxFuture,
    server::{Server, relay},
    wire::{Revision, envelope::Envelope},
};

/// What became of a message.
pub(crate) enum Reply {
    /// No reply is due.
    None,
    /// The reply is in the transport's buffer.
    Written(Status),
    Later(Later),
}

impl Reply {
    pub(super) const OK: Self = Self::Written(Status::Ok);
}

/// A reply that is not ready. Dropping it cancels the request.
pub(crate) struct Later {
    /// Gives `None` if the request was cancelled.
    pub(crate) future: BoxFuture<'static, Option<(Status, Buffer)>>,
    /// How many requests in flight this stands for; a subscription counts elsewhere.
    pub(crate) requests: usize,
    /// Whether its result is in memory already, so that it waits only for the client.
    pub(crate) is_rendered: bool,
}

/// The kinds of reply that HTTP gives a status of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Ok,
    BadRequest,
    NotFound,
    NotAcceptable,
}

/// Work that has been polled once, so that a request which does not wait costs no task.
pub(super) enum Started<T> {
    Done(T),
    Waiting(BoxFuture<'static, T>),
}

impl<T> Started<T> {
    /// Work that is done is dropped here, so that a large reply can reuse its arguments' memory.
    /// Follow it with [`after_jobs`](Self::after_jobs).
    #[inline]
    pub(super) fn new(
        work: impl Future<Output = T> + Send + 'static,
        is_likely_to_wait: bool,
    ) -> Self {
        match is_likely_to_wait {
            // From a transport's own thread, each timer or socket that it touched would wake a worker.
            true => Self::Waiting(Box::pin(work)),
            false => Self::polled(Box::pin(work)),
        }
    }

    #[inline]
    fn polled(mut work: BoxFuture<'static, T>) -> Self {
        // Whoever takes a `Later` polls it again at once, with a real waker.
        let poll = || work.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        match relay::allowing_job(poll) {
            Poll::Ready(output) => Self::Done(output),
            Poll::Pending => Self::Waiting(work),
        }
    }

    /// Lets a [`relay`] run the plain function that the work waits for, and polls it again.
    pub(super) async fn after_jobs(mut self) -> Self {
        loop {
            self = match self {
                Self::Waiting(work) if relay::has_job() => {
                    relay::give_way().await;
                    Self::polled(work)
                }
                started => return started,
            };
        }
    }

    pub(super) async fn finish(self) -> T {
        match self {
            Self::Done(output) => output,
            Self::Waiting(work) => work.await,
        }
    }
}

/// Writes the reply to one request, and records an error in its span.
pub(super) struct Replier<'a> {
    pub(super) envelope: Envelope<'a>,
    pub(super) span: &'a Span,
    server: &'a Server,
}

impl<'a> Replier<'a> {
    pub(super) fn new(server: &'a Server, id: &'a str, revision: Revision, span: &'a Span) -> Self {
        let server_info = server.info_json();
        let envelope = Envelope {
            id,
            revision,
            server_info,
        };
        Self {
            envelope,
            span,
            server,
        }
    }

    pub(super) fn error(&self, out: &mut Vec<u8>, error: impl Into<RpcError>) -> Status {
        let error = error.into();
        error.record(self.span);
        let status = error.write(Some(self.envelope.id), out);
        // Clients of the handshake revisions take any other status for a failure of the transport.
        match self.envelope.revision.is_stateless() {
            true => status,
            false => Status::Ok,
        }
    }

    /// Has `write` reply with the work's output: into `out` if it is done, and otherwise later.
    #[inline]
    pub(super) fn now_or_later<T: Send + 'static>(
        &self,
        out: &mut Vec<u8>,
        work: Started<T>,
        write: impl FnOnce(&Replier<'_>, &mut Vec<u8>, T) -> Status + Send + 'static,
    ) -> Reply {
        match work {
            Started::Done(output) => Reply::Written(write(self, out, output)),
            Started::Waiting(work) => Reply::Later(self.later(work, write)),
        }
    }

    pub(super) fn later<T>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
        write: impl FnOnce(&Replier<'_>, &mut Vec<u8>, T) -> Status + Send + 'static,
    ) -> Later {
        let (id, revision) = (self.envelope.id.to_owned(), self.envelope.revision);
        let (server, span) = (self.server.clone(), self.span.clone());
        let reply = async move {
            let output = work.await;
            let mut out = Buffer::new();
            let status = write(
                &Replier::new(&server, &id, revision, &span),
                &mut out,
                output,
            );
            Some((status, out))
        };
        Later {
            future: Box::pin(reply.instrument(self.span.clone())),
            requests: 1,
            is_rendered: false,
        }
    }
}

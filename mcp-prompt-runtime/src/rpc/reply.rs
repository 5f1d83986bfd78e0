//! The envelopes of replies, and how a reply reaches its transport.

use std::task::{Context, Poll, Waker};

use tokio::sync::mpsc;
use tracing::{Instrument, Span};

use super::{RpcError, revision::Revision};
use crate::{
    buffer::Buffer,
    json::{Verbatim, WriteJson},
    model::prompt::BoxFuture,
};

/// Takes the messages that go to the client before a request's reply.
pub(crate) type Outbox = mpsc::Sender<Buffer>;

pub(crate) enum Reply {
    /// None is due.
    None,
    /// It is in the transport's buffer.
    Written(#[cfg_attr(not(feature = "http"), expect(dead_code))] Status),
    Later(Later),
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

/// Work after its first poll, so that a request which does not wait costs no task.
pub(super) enum Begun<T> {
    Done(T),
    Waiting(BoxFuture<'static, T>),
}

impl<T> Begun<T> {
    /// Work that is done is dropped here, so that a large reply can take its arguments' memory.
    pub(super) fn new(mut work: BoxFuture<'static, T>) -> Self {
        // Whoever takes a `Later` polls it again at once, with a real waker.
        match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => Self::Done(output),
            Poll::Pending => Self::Waiting(work),
        }
    }

    pub(super) async fn finish(self) -> T {
        match self {
            Self::Done(output) => output,
            Self::Waiting(work) => work.await,
        }
    }
}

/// The kinds of reply that HTTP gives a status of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Ok,
    BadRequest,
    NotFound,
    NotAcceptable,
}

/// What every reply to one request needs.
pub(super) struct Replier<'a> {
    pub(super) id: &'a str,
    pub(super) revision: Revision,
    pub(super) span: &'a Span,
    /// The server's name and version, as JSON.
    pub(super) server_info: &'a str,
    /// Only while the request's own bytes are at hand.
    pub(super) verbatim: Option<&'a Verbatim<'a>>,
}

impl Replier<'_> {
    /// `fields` writes a comma before each field.
    pub(super) fn result(&self, out: &mut Vec<u8>, fields: impl FnOnce(&mut Vec<u8>)) -> Status {
        self.result_with(out, "complete", fields, |_| {})
    }

    #[inline]
    pub(super) fn result_with(
        &self,
        out: &mut Vec<u8>,
        result_type: &str,
        fields: impl FnOnce(&mut Vec<u8>),
        meta_fields: impl FnOnce(&mut Vec<u8>),
    ) -> Status {
        const META: &str = r#","_meta":"#;
        let is_stateless = self.revision.is_stateless();
        out.raw(r#"{"jsonrpc":"2.0","id":"#).raw(self.id);
        out.raw(r#","result":"#).object(|out| {
            if is_stateless {
                out.raw(r#","resultType":""#).raw(result_type).raw("\"");
            }
            fields(out);
            let before_meta = out.len();
            out.raw(META).object(|out| {
                if is_stateless {
                    out.raw(r#","io.modelcontextprotocol/serverInfo":"#)
                        .raw(self.server_info);
                }
                meta_fields(out);
            });
            if out.len() == before_meta + META.len() + "{}".len() {
                out.truncate(before_meta);
            }
        });
        out.raw("}");
        Status::Ok
    }

    pub(super) fn error(&self, out: &mut Vec<u8>, error: impl Into<RpcError>) -> Status {
        let error = error.into();
        error.record(self.span);
        let status = error.write(Some(self.id), out);
        // Clients of the handshake revisions take any other status for a failure of the transport.
        match self.revision.is_stateless() {
            true => status,
            false => Status::Ok,
        }
    }

    #[inline]
    pub(super) fn now_or_later<T: Send + 'static>(
        &self,
        out: &mut Vec<u8>,
        work: Begun<T>,
        write: impl FnOnce(&Replier<'_>, &mut Vec<u8>, T) -> Status + Send + 'static,
    ) -> Reply {
        match work {
            Begun::Done(output) => Reply::Written(write(self, out, output)),
            Begun::Waiting(work) => Reply::Later(self.later(work, write)),
        }
    }

    pub(super) fn later<T>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
        write: impl FnOnce(&Replier<'_>, &mut Vec<u8>, T) -> Status + Send + 'static,
    ) -> Later {
        let (id, server_info) = (self.id.to_owned(), self.server_info.to_owned());
        let (revision, span) = (self.revision, self.span.clone());
        let reply = async move {
            let output = work.await;
            let replier = Replier {
                id: &id,
                revision,
                span: &span,
                server_info: &server_info,
                verbatim: None,
            };
            let mut out = Buffer::new();
            Some((write(&replier, &mut out, output), out))
        };
        Later {
            future: Box::pin(reply.instrument(self.span.clone())),
            requests: 1,
            is_rendered: false,
        }
    }
}

/// `params` writes a comma before each field.
pub(super) fn notification(method: &str, params: impl FnOnce(&mut Vec<u8>)) -> Buffer {
    let mut out = Buffer::small();
    out.raw(r#"{"jsonrpc":"2.0","method":"notifications/"#)
        .raw(method);
    out.raw(r#"","params":"#).object(params).raw("}");
    out
}

//! Responses: one JSON message, or a stream of server-sent events.

use std::{
    convert::Infallible,
    fmt, mem,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use bytes::Bytes;
use http::{
    HeaderValue, Response, StatusCode,
    header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER},
};
use http_body::{Body, Frame, SizeHint};
use tokio::time::{Instant, Sleep};

use super::{
    connections::InUse,
    messages::{Message, Messages},
};
use crate::{
    buffer::{self, Buffer},
    json,
    server::Ticket,
};

/// Well under the minute after which common proxies drop a quiet stream.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// A larger message ends with a separate frame of this size, which is more than hyper buffers.
///
/// hyper asks for that frame only when the client has read most of the rest, so the message
/// counts against the limits until then. The frame is a copy, so it keeps no more memory alive.
const LAST_FRAME: usize = 512 << 10;

/// The body of a response from [`HttpService`](super::HttpService).
///
/// Its request counts as in flight until the last frame is taken. Dropping it cancels the request.
#[cfg(feature = "http")]
#[derive(Default)]
pub struct ResponseBody {
    /// What is left of the message that is being sent.
    unsent: Bytes,
    /// The messages after that one.
    events: Option<Box<Events>>,
    /// Counts the reply, once that is in `unsent`.
    ticket: Option<Ticket>,
    pub(super) connection: Option<InUse>,
}

struct Events {
    messages: Messages,
    keep_alive: Pin<Box<Sleep>>,
}

pub(super) fn json(
    status: StatusCode,
    json: Buffer,
    ticket: Option<Ticket>,
) -> Response<ResponseBody> {
    let mut response = empty(status);
    response.body_mut().unsent = Bytes::from_owner(json);
    response.body_mut().ticket = ticket;
    let headers = response.headers_mut();
    headers.insert(
        CONTENT_TYPE,
        const { HeaderValue::from_static("application/json") },
    );
    if status == StatusCode::SERVICE_UNAVAILABLE {
        headers.insert(RETRY_AFTER, HeaderValue::from_static("1"));
    }
    response
}

pub(super) fn empty(status: StatusCode) -> Response<ResponseBody> {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

pub(super) fn events(first: Option<Message>, messages: Messages) -> Response<ResponseBody> {
    let mut response = empty(StatusCode::OK);
    let keep_alive = Box::pin(tokio::time::sleep(KEEP_ALIVE));
    response.body_mut().events = Some(Box::new(Events {
        messages,
        keep_alive,
    }));
    if let Some(first) = first {
        response.body_mut().begin_event(first);
    }
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

impl ResponseBody {
    fn begin_event(&mut self, message: Message) {
        let mut json = match message {
            Message::Notification(json) => json,
            Message::Reply(reply) => {
                (self.events, self.ticket) = (None, Some(reply.ticket));
                reply.json
            }
        };
        json::escape_line_breaks(&mut json);
        json.splice(..0, *b"data: ");
        json.extend_from_slice(b"\n\n");
        self.unsent = Bytes::from_owner(json);
    }

    /// Puts the next event or keep-alive comment in `unsent`, unless the stream has ended.
    fn poll_event(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let Some(events) = &mut self.events else {
            return Poll::Ready(());
        };
        match events.messages.poll_next(cx) {
            Poll::Ready(Some(message)) => self.begin_event(message),
            Poll::Ready(None) => self.events = None,
            Poll::Pending => {
                ready!(events.keep_alive.as_mut().poll(cx));
                events
                    .keep_alive
                    .as_mut()
                    .reset(Instant::now() + KEEP_ALIVE);
                self.unsent = Bytes::from_static(b":\n\n");
            }
        }
        Poll::Ready(())
    }

    fn take_frame(&mut self) -> Bytes {
        let mut frame = mem::take(&mut self.unsent);
        if frame.len() > LAST_FRAME {
            let mut last = Buffer::from(buffer::take(LAST_FRAME));
            last.extend_from_slice(&frame.split_off(frame.len() - LAST_FRAME));
            self.unsent = Bytes::from_owner(last);
        } else {
            self.ticket = None;
        }
        frame
    }
}

impl Body for ResponseBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        if self.unsent.is_empty() {
            ready!(self.poll_event(cx));
        }
        let frame = self.take_frame();
        Poll::Ready((!frame.is_empty()).then(|| Ok(Frame::data(frame))))
    }

    fn is_end_stream(&self) -> bool {
        self.unsent.is_empty() && self.events.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        match self.events {
            None => SizeHint::with_exact(self.unsent.len() as u64),
            Some(_) => SizeHint::default(),
        }
    }
}

impl fmt::Debug for ResponseBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResponseBody").finish_non_exhaustive()
    }
}

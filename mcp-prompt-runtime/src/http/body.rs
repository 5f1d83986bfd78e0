//! Responses: one JSON message, or a stream of server-sent events.

use std::{
    convert::Infallible,
    fmt,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use bytes::Bytes;
use http::{
    HeaderValue, Response, StatusCode,
    header::{CACHE_CONTROL, CONTENT_TYPE},
};
use http_body::{Body, Frame, SizeHint};
use tokio::time::{Instant, Sleep};

use super::messages::{Messages, Next};
use crate::{buffer::Buffer, server::Ticket};

/// Well under the minute after which common proxies drop a quiet stream.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

/// The body of a response from [`HttpService`](super::HttpService). Dropping it cancels the request.
#[cfg(feature = "http")]
pub struct ResponseBody(Kind);

enum Kind {
    Whole(Option<Bytes>),
    Events(Box<Events>),
}

struct Events {
    first: Option<Buffer>,
    messages: Messages,
    keep_alive: Pin<Box<Sleep>>,
    _ticket: Option<Ticket>,
}

/// Keeps a request counted until the last of its reply has been written.
struct Counted {
    json: Buffer,
    _ticket: Option<Ticket>,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

pub(super) fn json_response(
    status: StatusCode,
    json: Buffer,
    ticket: Option<Ticket>,
) -> Response<ResponseBody> {
    let bytes = Bytes::from_owner(Counted {
        json,
        _ticket: ticket,
    });
    let mut response = Response::new(ResponseBody(Kind::Whole(Some(bytes))));
    *response.status_mut() = status;
    response.headers_mut().insert(
        CONTENT_TYPE,
        const { HeaderValue::from_static("application/json") },
    );
    response
}

pub(super) fn accepted_response() -> Response<ResponseBody> {
    let mut response = Response::new(ResponseBody(Kind::Whole(None)));
    *response.status_mut() = StatusCode::ACCEPTED;
    response
}

pub(super) fn events_response(
    first: Buffer,
    messages: Messages,
    ticket: Option<Ticket>,
) -> Response<ResponseBody> {
    let keep_alive = Box::pin(tokio::time::sleep(KEEP_ALIVE));
    let events = Events {
        first: Some(first),
        messages,
        keep_alive,
        _ticket: ticket,
    };
    let mut response = Response::new(ResponseBody(Kind::Events(Box::new(events))));
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

impl Events {
    fn poll_event(&mut self, cx: &mut Context<'_>) -> Poll<Option<Bytes>> {
        let next = match self.first.take() {
            Some(first) => Poll::Ready(Some(Next::Notification(first))),
            None => self.messages.poll_next(cx),
        };
        Poll::Ready(match next {
            Poll::Ready(Some(Next::Notification(json) | Next::Reply(_, json))) => {
                Some([b"data: ", json.as_slice(), b"\n\n"].concat().into())
            }
            Poll::Ready(None) => None,
            Poll::Pending => {
                ready!(self.keep_alive.as_mut().poll(cx));
                self.keep_alive.as_mut().reset(Instant::now() + KEEP_ALIVE);
                Some(Bytes::from_static(b":\n\n"))
            }
        })
    }
}

impl Body for ResponseBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let data = match &mut self.0 {
            Kind::Whole(bytes) => bytes.take(),
            Kind::Events(events) => ready!(events.poll_event(cx)),
        };
        Poll::Ready(data.map(Frame::data).map(Ok))
    }

    fn is_end_stream(&self) -> bool {
        matches!(self.0, Kind::Whole(None))
    }

    fn size_hint(&self) -> SizeHint {
        match &self.0 {
            Kind::Whole(bytes) => SizeHint::with_exact(bytes.as_ref().map_or(0, Bytes::len) as u64),
            Kind::Events(_) => SizeHint::default(),
        }
    }
}

impl fmt::Debug for ResponseBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResponseBody").finish_non_exhaustive()
    }
}

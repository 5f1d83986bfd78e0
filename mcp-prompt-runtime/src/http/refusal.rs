//! Turning a request away before the protocol sees it, and telling the operator why.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use http::{HeaderName, HeaderValue, Response, StatusCode};
use mcp_prompt_checks::spelling::clipped;
use tokio::time::Instant;

use super::{
    access::NotAllowed,
    response::{self, ResponseBody},
};
use crate::{buffer::Buffer, log, rpc::RpcError, server::CallError};

/// The response to a refused request. It is boxed, since every step returns a `Result` with it.
pub(super) struct Refusal(Box<Refused>);

struct Refused {
    response: Response<ResponseBody>,
    /// A class and a line for the log.
    note: Option<(&'static str, String)>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self::with_error(status, &RpcError::invalid_request(message), None)
    }

    /// With the status that the protocol gives this error.
    pub(super) fn of(error: &RpcError, id: Option<&str>) -> Self {
        Self::with_error(error.status.into(), error, id)
    }

    pub(super) fn overloaded(error: CallError, id: Option<&str>) -> Self {
        Self::with_error(StatusCode::SERVICE_UNAVAILABLE, &error.into(), id)
    }

    pub(super) fn with_error(status: StatusCode, error: &RpcError, id: Option<&str>) -> Self {
        let mut json = Buffer::small();
        error.write(id, &mut json);
        Self(Box::new(Refused {
            response: response::json(status, json, None),
            note: None,
        }))
    }

    pub(super) fn header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.0.response.headers_mut().insert(name, value);
        self
    }

    /// Adds a line for the log. Each class of line has a rate of its own.
    pub(super) fn logged(mut self, class: &'static str, line: String) -> Self {
        self.0.note = Some((class, line));
        self
    }

    pub(super) fn into_response(
        self,
        log: &RefusalLog,
        peer: Option<IpAddr>,
    ) -> Response<ResponseBody> {
        if let Some((class, line)) = self.0.note {
            log.write(class, peer, &line);
        }
        self.0.response
    }
}

impl From<NotAllowed<'_>> for Refusal {
    fn from(refused: NotAllowed<'_>) -> Self {
        let (class, header, value) = match refused {
            NotAllowed::Host(host) => ("refused_host", "Host", host),
            NotAllowed::Origin(origin) => ("refused_origin", "Origin", origin),
        };
        let (word, value) = (header.to_ascii_lowercase(), clipped(value));
        let message =
            format!("This `{header}` is not allowed; the server allows one with `allow_{word}`.");
        let line = format!(
            "the {word} `{value}` is not allowed; if it is yours, name it in `--allow-{word}` or \
             the builder's `allow_{word}`"
        );
        Self::new(StatusCode::FORBIDDEN, message).logged(class, line)
    }
}

/// Logs refusals at a bounded rate, since anyone can cause them.
#[derive(Default)]
pub(super) struct RefusalLog(Mutex<HashMap<&'static str, Period>>);

const PERIOD: Duration = Duration::from_secs(10);
const LINES_PER_PERIOD: usize = 10;

struct Period {
    began: Instant,
    refusals: usize,
}

impl RefusalLog {
    pub(super) fn write(&self, class: &'static str, peer: Option<IpAddr>, line: &str) {
        let Some(left_out) = self.admit(class) else {
            return;
        };
        let mut line = line.to_owned();
        line.extend(peer.map(|peer| format!(" (from {peer})")));
        line.extend((left_out > 0).then(|| format!("; {left_out} earlier ones were not logged")));
        log::warning(class, None, &line);
    }

    /// If a line may be written now, how many were left out before it.
    fn admit(&self, class: &'static str) -> Option<usize> {
        let fresh = || Period {
            began: Instant::now(),
            refusals: 0,
        };
        let mut periods = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (period, mut left_out) = (periods.entry(class).or_insert_with(fresh), 0);
        if period.began.elapsed() >= PERIOD {
            left_out = period.refusals.saturating_sub(LINES_PER_PERIOD);
            *period = fresh();
        }
        period.refusals += 1;
        (period.refusals <= LINES_PER_PERIOD).then_some(left_out)
    }
}

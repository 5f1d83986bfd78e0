//! JSON-RPC errors: their codes, their wording and their HTTP statuses.

use serde_json::Value;
use tracing::Span;

use super::reply::Status;
use crate::{
    server::{CallError, ErrorKind, trace},
    wire::{Revision, envelope},
};

pub(crate) struct RpcError {
    code: i32,
    class: &'static str,
    pub(crate) status: Status,
    message: String,
    data: Option<Box<Value>>,
}

impl RpcError {
    fn new(code: i32, class: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            code,
            class,
            status: Status::BadRequest,
            message,
            data: None,
        }
    }

    pub(super) fn parse(message: impl Into<String>) -> Self {
        Self::new(-32700, "parse_error", message)
    }

    /// jiter's errors give a position and never quote the input.
    pub(super) fn not_json(error: &jiter::JiterError) -> Self {
        Self::parse(format!("The message is not JSON: {error}."))
    }

    pub(crate) fn invalid_request(message: impl Into<String>) -> Self {
        Self::new(-32600, "invalid_request", message)
    }

    pub(crate) fn too_large(limit: usize) -> Self {
        Self::invalid_request(format!("The message is over the limit of {limit} bytes."))
    }

    #[cfg(feature = "http")]
    pub(crate) fn internal(message: impl Into<String>) -> Self {
        CallError::new(ErrorKind::Handler, message).into()
    }

    pub(crate) fn unknown_session() -> Self {
        let message = "This session is unknown or has ended; start another with `initialize`.";
        Self {
            status: Status::NotFound,
            ..Self::invalid_request(message)
        }
    }

    pub(super) fn unknown_method(revision: Revision) -> Self {
        let status = if revision.is_stateless() {
            Status::NotFound
        } else {
            Status::Ok
        };
        let message = format!(
            "This server has no such method in version {}.",
            revision.as_str()
        );
        Self {
            status,
            ..Self::new(-32601, "unknown_method", message)
        }
    }

    pub(super) fn bad_meta(message: impl Into<String>) -> Self {
        Self::new(-32602, "invalid", message)
    }

    pub(crate) fn cannot_stream() -> Self {
        let message = "A subscription needs an `Accept` header that allows `text/event-stream`.";
        Self {
            status: Status::NotAcceptable,
            ..Self::invalid_request(message)
        }
    }

    pub(crate) fn header_mismatch(message: impl Into<String>) -> Self {
        Self::new(-32020, "header_mismatch", message)
    }

    pub(super) fn unsupported_version(requested: &str) -> Self {
        let all = Revision::NEWEST_FIRST;
        // Offering the version that was just refused would have the client try it again.
        let (supported, message) = match Revision::named(requested) {
            Some(_) => (
                &all[..all.partition_point(|revision| revision.is_stateless())],
                "That protocol version opens with `initialize`, not `_meta`.",
            ),
            None => (&all[..], "That protocol version is not supported."),
        };
        let requested = mcp_prompt_checks::spelling::clipped(requested);
        let data = Some(Box::new(envelope::version_data(supported, requested)));
        Self {
            data,
            ..Self::new(-32022, "unsupported_version", message)
        }
    }

    /// Appends it as the reply to the request with this id, which is JSON.
    pub(crate) fn write(&self, id: Option<&str>, out: &mut Vec<u8>) -> Status {
        envelope::error(out, id, self.code, &self.message, self.data.as_deref());
        self.status
    }

    pub(super) fn record(&self, span: &Span) {
        trace::record_error(span, self.class, self.code);
    }
}

impl From<CallError> for RpcError {
    fn from(error: CallError) -> Self {
        let status = match error.kind() {
            ErrorKind::MissingCapability => Status::BadRequest,
            _ => Status::Ok,
        };
        let data = Some(Box::new(error.data()));
        Self {
            status,
            data,
            ..Self::new(error.code(), error.kind().class(), error.message())
        }
    }
}

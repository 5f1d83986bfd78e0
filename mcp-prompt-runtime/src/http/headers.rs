//! Reading a request's headers: its media types, and those of MCP.

use http::{
    HeaderMap, HeaderName, StatusCode,
    header::{ACCEPT, CONTENT_TYPE},
};

use super::refusal::Refusal;
use crate::rpc::{Headers, RpcError};

pub(super) const SESSION_ID: HeaderName = HeaderName::from_static("mcp-session-id");

/// The one value of a header that was sent several times, which a proxy may join with commas.
/// Values that differ are left joined, so that they match nothing.
pub(super) fn unjoined(value: &[u8]) -> &[u8] {
    if memchr::memchr(b',', value).is_none() {
        return value.trim_ascii();
    }
    let mut parts = value.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
    let first = parts.next().unwrap_or_default();
    match parts.all(|part| part == first) {
        true => first,
        false => value.trim_ascii(),
    }
}

/// The forms of reply that a client takes.
#[derive(Clone, Copy)]
pub(super) struct Accepted {
    pub(super) json: bool,
    pub(super) events: bool,
}

pub(super) fn check_media_types(headers: &HeaderMap) -> Result<Accepted, Refusal> {
    if let Some(content_type) = headers.get(CONTENT_TYPE)
        && !media_type(unjoined(content_type.as_bytes())).eq_ignore_ascii_case(b"application/json")
    {
        let message = "`Content-Type` must be `application/json`.";
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
    }
    let accepted = accepted(headers);
    if !accepted.json && !accepted.events {
        let message = "`Accept` must allow `application/json` or `text/event-stream`.";
        return Err(Refusal::new(StatusCode::NOT_ACCEPTABLE, message));
    }
    Ok(accepted)
}

fn media_type(value: &[u8]) -> &[u8] {
    value
        .split(|&byte| byte == b';')
        .next()
        .unwrap_or_default()
        .trim_ascii()
}

pub(super) fn accepted(headers: &HeaderMap) -> Accepted {
    /// The ranges that cover JSON and event streams. The most specific one that is given decides.
    const RANGES: [[&[u8]; 3]; 2] = [
        [b"application/json", b"application/*", b"*/*"],
        [b"text/event-stream", b"text/*", b"*/*"],
    ];
    let values = headers.get_all(ACCEPT);
    // What the specification has clients send.
    if values.iter().eq(["application/json, text/event-stream"]) {
        return Accepted {
            json: true,
            events: true,
        };
    }
    let (mut verdicts, mut is_empty) = ([[None; 3]; 2], true);
    for entry in values
        .iter()
        .flat_map(|value| value.as_bytes().split(|&byte| byte == b','))
    {
        let range = media_type(entry);
        is_empty &= range.is_empty();
        for (known, verdict) in RANGES
            .as_flattened()
            .iter()
            .zip(verdicts.as_flattened_mut())
        {
            if range.eq_ignore_ascii_case(known) {
                *verdict = Some(!has_zero_weight(entry));
            }
        }
    }
    let [json, events] = verdicts.map(|each| each.into_iter().flatten().next().unwrap_or(is_empty));
    Accepted { json, events }
}

fn has_zero_weight(entry: &[u8]) -> bool {
    entry
        .split(|&byte| byte == b';')
        .skip(1)
        .any(|parameter| match parameter.trim_ascii() {
            [b'q' | b'Q', b'=', weight @ ..] => {
                weight.iter().all(|byte| matches!(byte, b'0' | b'.'))
            }
            _ => false,
        })
}

/// The headers that the protocol reads. Two values that differ are refused, since a gateway
/// in front may have read the other one.
pub(super) fn of_mcp(headers: &HeaderMap) -> Result<Headers<'_>, RpcError> {
    let mut found = Headers::default();
    for (name, value) in headers {
        let slot = match HeaderName::as_str(name) {
            "mcp-protocol-version" => &mut found.version,
            "mcp-method" => &mut found.method,
            "mcp-name" => &mut found.name,
            "mcp-session-id" => &mut found.session_id,
            "traceparent" => {
                found.traceparent = Some(unjoined(value.as_bytes()));
                continue;
            }
            _ => continue,
        };
        let value = unjoined(value.as_bytes());
        if slot.replace(value).is_some_and(|earlier| earlier != value) {
            return Err(RpcError::header_mismatch(format!(
                "The `{name}` header is given twice."
            )));
        }
    }
    Ok(found)
}

//! The checks of a request's head: host, origin, method and media types.

use std::net::IpAddr;

use http::{
    HeaderMap, HeaderName, HeaderValue, Method, StatusCode,
    header::{ACCEPT, ALLOW, CONTENT_TYPE, HOST, ORIGIN},
    request::Parts,
};

use super::{access::HttpAccess, refusal::Refused};
use crate::rpc::{Headers, RpcError};

/// Stops DNS rebinding, and requests from other sites' pages.
pub(super) fn check_source(access: &HttpAccess, head: &Parts) -> Result<(), Refused> {
    let in_header = head
        .headers
        .get(HOST)
        .map(|host| host.to_str().unwrap_or_default());
    let host = in_header
        .or(head.uri.authority().map(|host| host.as_str()))
        .unwrap_or_default();
    let is_allowed = |allowed: &http::uri::Authority| match allowed.port() {
        Some(_) => allowed == host,
        None => allowed == without_port(host),
    };
    if !is_loopback(host) && !access.hosts.iter().any(is_allowed) {
        let message = "This `Host` is not allowed; the server allows one with `allow_host`.";
        return Err(Refused::new(StatusCode::FORBIDDEN, message));
    }
    for origin in head.headers.get_all(ORIGIN) {
        let origin = origin.to_str().unwrap_or_default();
        let is_near = |(_, site): (_, &str)| is_loopback(site) || site.eq_ignore_ascii_case(host);
        let is_listed = access
            .origins
            .iter()
            .any(|allowed| allowed.eq_ignore_ascii_case(origin));
        if !is_listed && !origin.split_once("://").is_some_and(is_near) {
            let message =
                "This `Origin` is not allowed; the server allows one with `allow_origin`.";
            return Err(Refused::new(StatusCode::FORBIDDEN, message));
        }
    }
    Ok(())
}

fn without_port(host: &str) -> &str {
    let name = host.trim_end_matches(|c: char| c.is_ascii_digit());
    name.strip_suffix(':').unwrap_or(host)
}

fn is_loopback(host: &str) -> bool {
    let name = without_port(host);
    let address = name
        .strip_prefix('[')
        .and_then(|name| name.strip_suffix(']'))
        .unwrap_or(name);
    name.eq_ignore_ascii_case("localhost")
        || address.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

/// The forms of reply that a client takes.
#[derive(Clone, Copy)]
pub(super) struct Accepted {
    pub(super) json: bool,
    pub(super) events: bool,
}

pub(super) fn check_post(head: &Parts) -> Result<Accepted, Refused> {
    if head.method != Method::POST {
        let refused = Refused::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "This endpoint takes only POST.",
        );
        return Err(refused.header(ALLOW, HeaderValue::from_static("POST")));
    }
    if let Some(content_type) = head.headers.get(CONTENT_TYPE)
        && !media_type(content_type.as_bytes()).eq_ignore_ascii_case(b"application/json")
    {
        let message = "`Content-Type` must be `application/json`.";
        return Err(Refused::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
    }
    let accepted = accepted(&head.headers);
    if !accepted.json && !accepted.events {
        let message = "`Accept` must allow `application/json` or `text/event-stream`.";
        return Err(Refused::new(StatusCode::NOT_ACCEPTABLE, message));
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

fn accepted(headers: &HeaderMap) -> Accepted {
    /// From the most specific, which decides.
    const RANGES: [[&[u8]; 3]; 2] = [
        [b"application/json", b"application/*", b"*/*"],
        [b"text/event-stream", b"text/*", b"*/*"],
    ];
    let (mut verdicts, mut is_empty) = ([[None; 3]; 2], true);
    let values = headers.get_all(ACCEPT).into_iter();
    for entry in values.flat_map(|value| value.as_bytes().split(|&byte| byte == b',')) {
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

/// A repeated header fails, since a gateway in front may have read the other value.
pub(super) fn mirrored(headers: &HeaderMap) -> Result<Headers<'_>, RpcError> {
    let mut found = Headers::default();
    for (name, value) in headers {
        let slot = match HeaderName::as_str(name) {
            "mcp-protocol-version" => &mut found.version,
            "mcp-method" => &mut found.method,
            "mcp-name" => &mut found.name,
            "traceparent" => {
                found.traceparent = Some(value.as_bytes());
                continue;
            }
            _ => continue,
        };
        let value = value.as_bytes().trim_ascii();
        if slot.replace(value).is_some_and(|earlier| earlier != value) {
            return Err(RpcError::header_mismatch(format!(
                "The `{name}` header is given twice."
            )));
        }
    }
    Ok(found)
}

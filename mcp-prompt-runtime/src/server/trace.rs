//! Spans, named by OpenTelemetry's conventions for MCP, and the log of faults.

use mcp_prompt_checks::spelling::clipped;
use tracing::{Span, field::Empty};

/// The span of one request, inside whichever span is current.
pub(crate) fn request_span(method: &str, prompt: Option<&str>) -> Span {
    // A span's own name must be a constant, so the convention's goes in `otel.name`.
    tracing::info_span!(
        target: "mcp_prompt",
        "mcp.request",
        otel.name = otel_name(method, prompt),
        otel.kind = "server",
        otel.status_code = Empty,
        mcp.method.name = clipped(method),
        mcp.protocol.version = Empty,
        jsonrpc.request.id = Empty,
        gen_ai.prompt.name = prompt.filter(|_| method != "tools/call").map(clipped),
        gen_ai.tool.name = prompt.filter(|_| method == "tools/call").map(clipped),
        traceparent = Empty,
        error.type = Empty,
        rpc.response.status_code = Empty,
    )
}

fn otel_name(method: &str, prompt: Option<&str>) -> String {
    match prompt {
        Some(prompt) => format!("{} {}", clipped(method), clipped(prompt)),
        None => clipped(method).to_owned(),
    }
}

pub(crate) fn record_error(span: &Span, class: &str, code: i32) {
    span.record("error.type", class);
    span.record("rpc.response.status_code", code);
    span.record("otel.status_code", "ERROR");
}

/// Runs an in-process request in its span.
pub(super) async fn traced<T>(
    span: Span,
    request: impl Future<Output = Result<T, super::CallError>>,
) -> Result<T, super::CallError> {
    let result = tracing::Instrument::instrument(request, span.clone()).await;
    result.inspect_err(|error| record_error(&span, error.kind().class(), error.code()))
}

/// Whether this has the form that W3C Trace Context gives a `traceparent`.
pub(crate) fn is_traceparent(text: &str) -> bool {
    let (bytes, dashes) = (text.as_bytes(), [2, 35, 52]);
    let hex_digits = || {
        bytes
            .iter()
            .filter(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
            .count()
    };
    let is_zero = |id: &[u8]| id.iter().all(|&b| b == b'0');
    bytes.len() == 55
        && dashes.iter().all(|&at| bytes[at] == b'-')
        && hex_digits() == bytes.len() - dashes.len()
        && !bytes.starts_with(b"ff")
        && !is_zero(&bytes[3..35])
        && !is_zero(&bytes[36..52])
}

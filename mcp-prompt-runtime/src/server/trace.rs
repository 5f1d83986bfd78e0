//! Spans, named by OpenTelemetry's conventions for MCP, and their place in the caller's trace.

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
        gen_ai.operation.name = (method == "tools/call").then_some("execute_tool"),
        traceparent = Empty,
        error.type = Empty,
        rpc.response.status_code = Empty,
        mcp_prompt.error.class = Empty,
    )
}

fn otel_name(method: &str, prompt: Option<&str>) -> String {
    match prompt {
        Some(prompt) => format!("{} {}", clipped(method), clipped(prompt)),
        None => clipped(method).to_owned(),
    }
}

/// Records a JSON-RPC error.
pub(crate) fn record_error(span: &Span, class: &str, code: i32) {
    let text = code.to_string();
    span.record("rpc.response.status_code", &text);
    record_failure(span, class, &text);
}

/// Records a tool's result that has `isError`.
pub(crate) fn record_tool_error(span: &Span, class: &str) {
    record_failure(span, class, "tool_error");
}

fn record_failure(span: &Span, class: &str, error_type: &str) {
    span.record("mcp_prompt.error.class", class);
    span.record("error.type", error_type);
    span.record("otel.status_code", "ERROR");
}

/// Puts a span that has not been entered yet in its caller's trace. `field` gives the caller's
/// `traceparent`, `tracestate` and `baggage` by those names.
pub(crate) fn join_caller<T: AsRef<str>>(span: &Span, field: impl Fn(&str) -> Option<T>) {
    if span.is_disabled() {
        return;
    }
    let parent = field("traceparent").filter(|text| is_traceparent(text.as_ref()));
    span.record("traceparent", parent.as_ref().map(T::as_ref));
    #[cfg(feature = "opentelemetry")]
    super::otel::set_parent(span, field);
}

/// Runs an in-process request in its span. It comes pinned, so that it is not copied.
pub(super) async fn traced<T>(
    span: Span,
    request: impl Future<Output = Result<T, super::CallError>> + Unpin,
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

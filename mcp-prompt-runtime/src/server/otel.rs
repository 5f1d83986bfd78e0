//! Giving a request's span its remote parent, through tracing-opentelemetry.

use std::collections::HashMap;

use opentelemetry::{propagation::TextMapPropagator, trace::TraceContextExt};
use opentelemetry_sdk::propagation::{BaggagePropagator, TraceContextPropagator};
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

/// What W3C Baggage asks a server to take. A longer field is ignored.
const LONGEST_FIELD: usize = 8192;

/// MCP fixes the W3C formats, so the program's global propagator is not consulted.
pub(super) fn set_parent<T: AsRef<str>>(span: &Span, field: impl Fn(&str) -> Option<T>) {
    let mut fields = HashMap::new();
    for name in ["traceparent", "tracestate", "baggage"] {
        if let Some(value) = field(name).filter(|value| value.as_ref().len() <= LONGEST_FIELD) {
            fields.insert(name.to_owned(), value.as_ref().to_owned());
        }
    }
    if fields.is_empty() {
        return;
    }
    let local = Span::current().context();
    let remote = TraceContextPropagator::new().extract_with_context(&local, &fields);
    let remote = BaggagePropagator::new().extract_with_context(&remote, &fields);
    // The span that it would have been in, such as the HTTP request's, becomes a link.
    if remote.span().span_context() != local.span().span_context() {
        span.add_link(local.span().span_context().clone());
    }
    // It fails only if the subscriber has no OpenTelemetry layer.
    let _ = span.set_parent(remote);
}

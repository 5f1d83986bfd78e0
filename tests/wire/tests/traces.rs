//! Spans as an OpenTelemetry exporter gets them. A binary of its own, since the subscriber is global.

use std::sync::LazyLock;

use mcp_prompt::prompt;
use mcp_prompt_wire::{builder, messages::*, server, service::*, stream::once, until};
use opentelemetry::{
    baggage::BaggageExt,
    trace::{SpanKind, Status, TracerProvider},
};
use opentelemetry_sdk::trace::{InMemorySpanExporter, SdkTracerProvider, SpanData};
use serde_json::{Value, json};
use tracing::{Instrument, Span};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::layer::SubscriberExt;

const PARENT: &str = "b7ad6b7169203331";

static EXPORTER: LazyLock<InMemorySpanExporter> = LazyLock::new(|| {
    let exporter = InMemorySpanExporter::default();
    let provider = SdkTracerProvider::builder().with_simple_exporter(exporter.clone());
    let layer = tracing_opentelemetry::layer().with_tracer(provider.build().tracer("test"));
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer)).unwrap();
    exporter
});

#[prompt]
fn team() -> String {
    let context = Span::current().context();
    context
        .baggage()
        .get("team")
        .map_or("none".into(), ToString::to_string)
}

/// Each request has a trace of its own, by which its span is found.
fn traceparent(trace: u128) -> String {
    LazyLock::force(&EXPORTER);
    format!("00-{trace:032x}-{PARENT}-01")
}

async fn span_of(trace: u128) -> SpanData {
    let find = || {
        let mut spans = EXPORTER.get_finished_spans().unwrap().into_iter();
        spans.find(|span| span.span_context.trace_id() == trace.into())
    };
    until(async || find().is_some()).await;
    find().unwrap()
}

fn attribute(span: &SpanData, key: &str) -> Option<opentelemetry::Value> {
    let found = span.attributes.iter().find(|it| it.key.as_str() == key);
    found.map(|it| it.value.clone())
}

#[tokio::test]
async fn a_span_is_the_child_of_the_callers_with_its_state_and_baggage() {
    let fields = |trace| {
        [
            ("traceparent", traceparent(trace)),
            ("tracestate", "a=1,b=2".to_owned()),
            ("baggage", "team=on%20call".to_owned()),
        ]
    };
    let (server, plain) = (server(), get(1, "team", json!({})));
    let in_meta = |trace| -> Value {
        let add = |request, (name, value)| with_meta(request, name, value);
        fields(trace).into_iter().fold(plain.clone(), add)
    };
    let in_headers = |request, trace| {
        let fields = fields(trace).into_iter();
        fields.fold(post(&request), |request, (name, value)| {
            request.with(name, &value)
        })
    };
    assert_eq!(text(&once(&server, in_meta(1)).await), "on call");
    assert_eq!(
        text(&call(&server, in_headers(plain.clone(), 2)).await.json()),
        "on call"
    );
    assert_eq!(
        text(&call(&server, in_headers(in_meta(3), 99)).await.json()),
        "on call"
    );
    let own = fields(4);
    let field = |name: &str| Some(&*own.iter().find(|(key, _)| *key == name)?.1);
    let rendered = server.request("team").trace_context(field).render().await;
    assert_eq!(rendered.unwrap().text(), "on call");

    for trace in 1..=4 {
        let span = span_of(trace).await;
        assert_eq!(
            (&*span.name, &span.span_kind),
            ("prompts/get team", &SpanKind::Server)
        );
        assert_eq!(span.parent_span_id.to_string(), PARENT);
        assert_eq!(span.span_context.trace_state().header(), "a=1,b=2");
    }
}

#[tokio::test]
async fn the_routers_span_becomes_a_link() {
    let request = with_meta(list(1), "traceparent", traceparent(10));
    let router = tracing::info_span!("router");
    call(&server(), post(&request))
        .instrument(router.clone())
        .await;
    let linked = span_of(10).await.links[0].span_context.clone();
    let context = router.context();
    assert_eq!(
        &linked,
        opentelemetry::trace::TraceContextExt::span(&context).span_context()
    );
}

#[tokio::test]
async fn errors_follow_the_conventions() {
    let server = builder().tools("tool").build().unwrap();
    let tool = request(1, "tools/call", json!({"name": "fails"}));
    for (trace, request, error_type, code) in [
        (
            20,
            get(1, "fails", json!({})),
            Some("-32603"),
            Some("-32603"),
        ),
        (
            21,
            get(1, "absent", json!({})),
            Some("-32602"),
            Some("-32602"),
        ),
        (22, tool, Some("tool_error"), None),
        (23, echo(1, "a"), None, None),
    ] {
        once(
            &server,
            with_meta(request, "traceparent", traceparent(trace)),
        )
        .await;
        let span = span_of(trace).await;
        assert_eq!(attribute(&span, "error.type"), error_type.map(Into::into));
        assert_eq!(
            attribute(&span, "rpc.response.status_code"),
            code.map(Into::into)
        );
        assert_eq!(
            matches!(span.status, Status::Error { .. }),
            error_type.is_some()
        );
    }
}

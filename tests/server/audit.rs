//! The record of each get.

use std::{
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use mcp_prompt::{
    Answer, Content, Context, ErrorKind, Principal, PromptError, Server, ServerBuilder, prompt,
    server::AuditRecord,
};
use serde_json::json;

use crate::{at_once, in_module, log};

#[prompt(aliases = ["old"])]
fn linked(a: &str, b: Option<&str>) -> [Content; 3] {
    [
        Content::text(format!("{a}{}", b.unwrap_or_default())),
        Content::link("file:///linked", "linked"),
        Content::embedded_text("file:///embedded", "", "text/plain"),
    ]
}

#[prompt(scopes = ["staff"])]
fn hidden() -> &'static str {
    ""
}

#[prompt]
fn panics() -> String {
    panic!("on purpose")
}

#[prompt(timeout = "1s")]
async fn endless() -> String {
    std::future::pending().await
}

#[prompt]
async fn asks(cx: Context) -> Result<String, PromptError> {
    Ok(cx.ask("name", "Name?").await?.accepted()?)
}

fn listening(builder: ServerBuilder) -> (Server, Receiver<AuditRecord>) {
    let (sender, records) = channel();
    (
        builder
            .audit(move |record| sender.send(record.clone()).unwrap())
            .build()
            .unwrap(),
        records,
    )
}

fn builder() -> ServerBuilder {
    in_module(module_path!())
}

#[tokio::test]
async fn a_record_says_who_got_what_from_which_build() {
    const TRACEPARENT: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let (server, records) = listening(builder().build_id("abc123").policy_revision("p7"));
    let server = server.with_caller(Principal::new("user").with_tenant("acme"));
    let request = server
        .request("old")
        .arguments([("a", "x")])
        .traceparent(TRACEPARENT);
    let rendered = request.render().await.unwrap();

    let mut record = records.try_recv().unwrap().to_json();
    let mut take = |field| record.as_object_mut().unwrap().remove(field).unwrap();
    assert!(take("duration_ms").is_f64());
    assert_eq!(
        take("time").as_str().unwrap().len(),
        "2026-01-02T03:04:05.678Z".len()
    );
    for digest in ["arguments_digest", "result_hash"] {
        assert_eq!(take(digest).as_str().unwrap().len(), 64);
    }
    let expected = json!({
        "server": "test", "version": "1", "build_id": "abc123", "policy_revision": "p7",
        "method": "prompts/get", "prompt": "linked",
        "prompt_revision": server.prompt("linked").unwrap().revision().unwrap(),
        "subject": "user", "tenant": "acme", "traceparent": TRACEPARENT,
        "client": null, "peer": null,
        "result_bytes": rendered.to_json().len(),
        "resources": ["file:///linked", "file:///embedded"],
        "input_required": false, "error": null,
    });
    assert_eq!(record, expected);

    server.list();
    server.complete("linked", "a", "", []).await.unwrap();
    assert!(records.try_recv().is_err());
}

#[tokio::test]
async fn digests_compare_only_under_one_key() {
    async fn digests(
        builder: ServerBuilder,
        arguments: &[(&str, &str)],
    ) -> (String, Option<String>) {
        let (server, records) = listening(builder);
        server
            .get("linked", arguments.iter().copied())
            .await
            .unwrap();
        let record = records.try_recv().unwrap();
        (record.arguments_digest, record.result_hash)
    }
    let keyed = |key| builder().audit_key(&[key; 32]);
    let arguments = &[("a", "xy"), ("b", "z")];
    let first = digests(keyed(1), arguments).await;
    assert_eq!(digests(keyed(1), &[("b", "z"), ("a", "xy")]).await, first);

    let same_result = digests(keyed(1), &[("a", "x"), ("b", "yz")]).await;
    assert!(same_result.0 != first.0 && same_result.1 == first.1);
    let other_key = digests(keyed(2), arguments).await;
    assert!(other_key.0 != first.0 && other_key.1 != first.1);
    assert_ne!(
        digests(builder(), arguments).await,
        digests(builder(), arguments).await
    );
}

#[tokio::test(start_paused = true)]
async fn every_failure_is_recorded_with_its_class() {
    let (server, records) = listening(builder());
    for (name, recorded_name, kind) in [
        ("absent", None, ErrorKind::UnknownPrompt),
        ("hidden", None, ErrorKind::UnknownPrompt),
        ("linked", Some("linked"), ErrorKind::InvalidArguments),
        ("panics", Some("panics"), ErrorKind::Panic),
        ("endless", Some("endless"), ErrorKind::Deadline),
        ("asks", Some("asks"), ErrorKind::MissingCapability),
    ] {
        assert_eq!(server.get(name, []).await.unwrap_err().kind(), kind);
        let record = records.try_recv().unwrap();
        assert_eq!(
            (record.prompt.as_deref(), record.error, record.result_hash),
            (recorded_name, Some(kind), None)
        );
    }
    assert!(records.try_recv().is_err());
}

#[tokio::test]
async fn a_cancelled_get_is_recorded_with_how_long_it_ran() {
    let (server, records) = listening(builder());
    let mut get = Box::pin(server.get("endless", []));
    assert!(at_once(&mut get).await.is_none());
    tokio::time::sleep(Duration::from_millis(20)).await;
    assert!(records.try_recv().is_err());

    drop(get);
    let record = records.try_recv().unwrap();
    assert_eq!(record.error, Some(ErrorKind::Cancelled));
    assert!(record.duration >= Duration::from_millis(20));
}

#[tokio::test]
async fn each_round_of_questions_has_a_record() {
    let (server, records) = listening(builder());
    server
        .request("asks")
        .answer("name", Answer::Accepted(json!("x")))
        .render()
        .await
        .unwrap();
    let rounds = records.try_iter().map(|record| {
        (
            record.input_required,
            record.result_hash.is_some(),
            record.error,
        )
    });
    assert!(rounds.eq([(true, false, None), (false, true, None)]));
}

#[tokio::test]
async fn a_listener_that_panics_stops_neither_the_get_nor_the_next_listener() {
    let (server, records) = listening(builder().audit(|_| panic!("on purpose")));
    server.get("linked", [("a", "x")]).await.unwrap();
    assert_eq!(records.try_recv().unwrap().error, None);
    assert!(log::take().contains("an audit hook panicked"));
}

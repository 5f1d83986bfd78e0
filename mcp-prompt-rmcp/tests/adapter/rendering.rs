//! Arguments, results, errors, progress and cancellation.

use mcp_prompt::{
    Content, Context, Message, Progress, Prompt, PromptError, Rendered, ResourceLink, Role, Server,
    State, builder::Icon, prompt,
};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::{
    model::{GetPromptRequest, ProtocolVersion, RequestMetaObject},
    service::PeerRequestOptions,
};
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::{builder, client::*, inner::Tools, soon};

#[derive(Default)]
struct Signals {
    started: Notify,
    dropped: Notify,
    go_on: Notify,
}

#[prompt(title = "Typed", meta("example.com/team" = "docs"))]
fn typed(
    /// Any text.
    #[arg(title = "Text")]
    text: &str,
    #[arg(range = 1..=9)] count: u8,
    loud: Option<bool>,
    #[arg(default)] items: Vec<u8>,
) -> String {
    format!("{text} {count} {loud:?} {items:?}")
}

#[prompt]
fn every_kind() -> Rendered {
    let link = ResourceLink::new("file:///a.csv", "a.csv")
        .with_title("A")
        .with_description("Data")
        .with_mime_type("text/csv")
        .with_size(3);
    let contents = [
        Content::audio([1, 2, 3], "audio/wav"),
        link.into(),
        Content::text("text"),
        Content::image([0xfb, 0xff], "image/png"),
        Content::embedded_text("file:///a.md", "# A", "text/markdown"),
        Content::embedded_blob("file:///a.pdf", [4], "application/pdf"),
    ];
    let annotated = contents.map(|content| {
        content
            .with_audience([Role::Assistant])
            .with_priority(0.5)
            .with_last_modified("2026-01-12T15:00:58Z")
    });
    let messages = annotated
        .map(Message::user)
        .into_iter()
        .chain([Message::assistant("Seen")]);
    Rendered::new(messages)
        .with_description("All")
        .with_meta("example.com/id", 7)
}

#[prompt]
fn fails(by_panic: bool) -> Result<String, PromptError> {
    assert!(!by_panic, "on purpose");
    Err(std::io::Error::other("the password is wrong").into())
}

#[prompt]
async fn endless(State(signals): State<Signals>) -> String {
    struct Guard<'a>(&'a Notify);
    impl Drop for Guard<'_> {
        fn drop(&mut self) {
            self.0.notify_one();
        }
    }
    let _guard = Guard(&signals.dropped);
    signals.started.notify_one();
    std::future::pending().await
}

#[prompt]
async fn long(State(signals): State<Signals>, cx: Context) -> &'static str {
    cx.progress(Progress::new(1).of(1000).with_message("Reading"));
    signals.go_on.notified().await;
    (2..=1000).for_each(|done| cx.progress((done, 1000)));
    "done"
}

#[prompt]
fn traced(cx: Context) -> String {
    cx.traceparent().unwrap_or("none").to_owned()
}

async fn connect(version: ProtocolVersion) -> (Client, Server, std::sync::Arc<Signals>) {
    let signals = std::sync::Arc::<Signals>::default();
    let mut icon = Icon::new("https://example.com/icon.png");
    (icon.mime_type, icon.sizes, icon.theme) = (
        Some("image/png".into()),
        vec!["any".into()],
        Some("dark".into()),
    );
    let server = builder(module_path!())
        .prompt(Prompt::builder("pictured").icon(icon).render(|_| "text"))
        .shared_state(signals.clone())
        .build()
        .unwrap();
    (
        Host::new(version)
            .connect(Tools.with_prompts(&server))
            .await,
        server,
        signals,
    )
}

#[tokio::test]
async fn descriptors_and_results_are_the_native_servers() {
    for era in ERAS {
        let (client, server, _) = connect(era).await;
        let native = server
            .list()
            .into_iter()
            .map(|prompt| prompt.to_json().parse::<Value>().unwrap());
        assert_eq!(
            json!(client.list_all_prompts().await.unwrap()),
            Value::from_iter(native)
        );

        let native: Value = server
            .get("every_kind", [])
            .await
            .unwrap()
            .to_json()
            .parse()
            .unwrap();
        let adapted = json!(
            client
                .get_prompt(request("every_kind", json!({})))
                .await
                .unwrap()
        );
        assert_eq!(adapted["messages"], native["messages"]);
        assert_eq!(adapted["description"], "All");
        assert_eq!(adapted["_meta"]["example.com/id"], 7);
    }
}

#[tokio::test]
async fn content_that_a_revision_lacks_becomes_text() {
    for (version, expected) in [
        (ProtocolVersion::V_2024_11_05, ["text", "text"]),
        (ProtocolVersion::V_2025_03_26, ["audio", "text"]),
        (ProtocolVersion::V_2025_06_18, ["audio", "resource_link"]),
    ] {
        let (client, ..) = connect(version).await;
        let result = json!(
            client
                .get_prompt(request("every_kind", json!({})))
                .await
                .unwrap()
        );
        assert_eq!(
            [0, 1].map(|at| &result["messages"][at]["content"]["type"]),
            expected.map(Value::from).each_ref()
        );
    }
}

#[tokio::test]
async fn json_values_are_read_as_their_text() {
    let (client, ..) = connect(STATELESS).await;
    for (arguments, expected) in [
        (
            json!({"text": "42", "count": " 5 ", "loud": "Yes", "items": "1, 2"}),
            "42 5 Some(true) [1, 2]",
        ),
        (
            json!({"text": 42, "count": 5, "loud": true, "items": [1, 2]}),
            "42 5 Some(true) [1, 2]",
        ),
        (
            json!({"text": {"a": 1}, "count": 5.0, "loud": null}),
            r#"{"a":1} 5 None []"#,
        ),
    ] {
        assert_eq!(get(&client, "typed", arguments).await.unwrap(), expected);
    }
}

#[tokio::test]
async fn errors_are_the_native_servers() {
    for era in ERAS {
        let (client, server, _) = connect(era).await;
        for (name, argument, value, code) in [
            ("typed", "count", "10", -32602),
            ("fails", "by_panic", "no", -32603),
            ("fails", "by_panic", "yes", -32603),
        ] {
            let native = server.get(name, [(argument, value)]).await.unwrap_err();
            let adapted = get(&client, name, json!({argument: value}))
                .await
                .unwrap_err();
            assert_eq!(
                json!(adapted),
                json!({"code": code, "message": native.message(), "data": native.data()})
            );
        }
    }
}

#[tokio::test]
async fn cancelling_drops_the_prompts_future() {
    for era in ERAS {
        let (client, _, signals) = connect(era).await;
        let get = GetPromptRequest::new(request("endless", json!({})));
        let sent = client.send_cancellable_request(get.into(), PeerRequestOptions::no_options());
        let sent = sent.await.unwrap();
        soon(signals.started.notified()).await;
        sent.cancel(None).await.unwrap();
        soon(signals.dropped.notified()).await;
        assert_eq!(call(&client, "hello", json!({})).await, "Hello from a tool");
    }
}

#[tokio::test]
async fn progress_arrives_while_the_prompt_runs_and_a_flood_is_thinned() {
    for era in ERAS {
        let (client, _, signals) = connect(era).await;
        let mut reports = client.service().progress.subscribe();
        let watch = async {
            reports
                .wait_for(|reports| !reports.is_empty())
                .await
                .unwrap();
            signals.go_on.notify_one();
            reports
                .wait_for(|reports| reports.len() > 1)
                .await
                .unwrap()
                .clone()
        };
        let (text, reports) = tokio::join!(get(&client, "long", json!({})), soon(watch));
        assert_eq!(text.unwrap(), "done");
        let reports: Vec<_> = reports
            .iter()
            .map(|r| (r.progress, r.total, r.message.as_deref()))
            .collect();
        assert_eq!(
            reports,
            [
                (1.0, Some(1000.0), Some("Reading")),
                (1000.0, Some(1000.0), None)
            ]
        );
    }
}

#[tokio::test]
async fn the_traceparent_reaches_the_prompt() {
    const TRACEPARENT: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let (client, ..) = connect(STATELESS).await;
    let mut params = request("traced", json!({}));
    params
        .meta
        .insert(RequestMetaObject::new())
        .set_traceparent(TRACEPARENT);
    let result = client.get_prompt(params).await.unwrap();
    assert_eq!(
        result.messages[0].content.as_text().unwrap().text,
        TRACEPARENT
    );
}

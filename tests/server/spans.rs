//! Spans and logs, as a real subscriber sees them.

use std::sync::{Arc, Mutex};

use mcp_prompt::{Answer, Choice, Content, Context, PromptError, prompt};
use serde_json::json;
use tracing::Instrument;

use crate::{in_module, log};

const TRACEPARENT: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

#[prompt]
async fn chatty(
    cx: Context,
    #[arg(complete = async {tracing::info!("in the hook"); ["a"]}.await)] topic: Option<&str>,
) -> String {
    tokio::task::yield_now().await;
    tracing::info!("in the prompt");
    format!(
        "{}{}",
        topic.unwrap_or_default(),
        cx.traceparent().unwrap_or("none")
    )
}

#[prompt(blocking)]
fn on_the_pool() -> &'static str {
    tracing::Span::current()
        .metadata()
        .map_or("no span", |span| span.name())
}

#[prompt]
fn failing() -> Result<String, PromptError> {
    Err(std::io::Error::other("the disk is full").into())
}

#[derive(Choice)]
enum Mode {
    Echo,
    Link,
    Panic,
    Ask,
}

#[prompt]
async fn handles(
    cx: Context,
    mode: Mode,
    #[arg(max_len = 100)] text: &str,
    _number: Option<u32>,
    _address: Option<std::net::IpAddr>,
    #[arg(serde)] _json: Option<[u8; 2]>,
) -> Result<Content, PromptError> {
    Ok(match mode {
        Mode::Echo => text.into(),
        Mode::Link => Content::link(text, "bad"),
        Mode::Panic => panic!("{text}"),
        Mode::Ask => cx
            .ask::<u8>("age", text)
            .await?
            .accepted()?
            .to_string()
            .into(),
    })
}

fn line_with<'a>(log: &'a str, text: &str) -> &'a str {
    let mut lines = log.lines().filter(|line| line.contains(text));
    let line = lines.next().unwrap_or_else(|| panic!("no {text} in {log}"));
    assert_eq!(lines.next(), None);
    line
}

#[tokio::test]
async fn each_request_has_one_span_inside_the_hosts() {
    let server = in_module(module_path!()).build().unwrap();
    let requests = async {
        server.get("chatty", []).await.unwrap();
        server.complete("chatty", "topic", "", []).await.unwrap();
        server.list();
    };
    requests.instrument(tracing::info_span!("host")).await;

    let log = log::take();
    for (inside, name) in [
        ("in the prompt", "prompts/get chatty"),
        ("in the hook", "completion/complete chatty"),
    ] {
        let line = line_with(&log, inside);
        assert!(
            line.contains(&format!(
                r#" host:mcp.request{{otel.name="{name}" otel.kind="server""#
            )),
            "{line}"
        );
        assert!(line.contains(r#"gen_ai.prompt.name="chatty""#), "{line}");
    }
    assert!(line_with(&log, r#"mcp.method.name="prompts/list""#).contains(" host:mcp.request{"));
    assert_eq!(log.matches("mcp_prompt: close").count(), 3, "{log}");
    assert!(!log.contains("error.type"), "{log}");
}

#[tokio::test]
async fn a_blocking_prompt_runs_in_its_span() {
    let server = in_module(module_path!()).build().unwrap();
    assert_eq!(
        server.get("on_the_pool", []).await.unwrap().text(),
        "mcp.request"
    );
}

#[tokio::test]
async fn a_fault_marks_the_span_and_goes_only_to_the_log() {
    let server = in_module(module_path!()).build().unwrap();
    let error = server.get("failing", []).await.unwrap_err();
    assert!(!format!("{error} {}", error.data()).contains("disk"));

    let log = log::take();
    assert!(line_with(&log, "the disk is full").starts_with("ERROR mcp.request{"));
    let span = line_with(&log, "mcp_prompt: close");
    for field in [
        r#"error.type="-32603""#,
        r#"rpc.response.status_code="-32603""#,
        r#"mcp_prompt.error.class="handler_error""#,
        r#"otel.status_code="ERROR""#,
    ] {
        assert!(span.contains(field), "{span}");
    }
}

#[tokio::test]
async fn only_a_valid_traceparent_reaches_the_span_and_the_prompt() {
    let server = in_module(module_path!()).build().unwrap();
    let get = |traceparent: &str| server.request("chatty").traceparent(traceparent).render();
    assert_eq!(get(TRACEPARENT).await.unwrap().text(), TRACEPARENT);
    assert!(line_with(&log::take(), "mcp_prompt: close").contains(TRACEPARENT));

    for bad in [
        format!("{TRACEPARENT}\nforged"),
        TRACEPARENT.to_uppercase(),
        TRACEPARENT.replacen("00", "ff", 1),
        TRACEPARENT.replace("b7ad6b7169203331", "0000000000000000"),
    ] {
        assert_eq!(get(&bad).await.unwrap().text(), "none", "{bad}");
        assert!(!log::take().contains("traceparent"));
    }
}

#[tokio::test]
async fn no_error_log_span_or_record_holds_a_value() {
    const VALUE: &str = "private value";
    let records = Arc::new(Mutex::new(String::new()));
    let kept = records.clone();
    let server = in_module(module_path!())
        .limits(|limits| limits.argument_bytes = 500)
        .audit(move |record| *kept.lock().unwrap() += &format!("{record:?} {}\n", record.to_json()))
        .build()
        .unwrap();
    let (long, huge) = (VALUE.repeat(10), VALUE.repeat(50));
    let mut errors = Vec::new();
    for (mode, text, extra) in [
        ("echo", VALUE, None),
        ("echo", &*long, None),
        ("echo", &*huge, None),
        (VALUE, VALUE, None),
        ("link", VALUE, None),
        ("panic", VALUE, None),
        ("ask", VALUE, None),
        ("echo", VALUE, Some("text")),
        ("echo", VALUE, Some("unknown")),
        ("echo", VALUE, Some("_number")),
        ("echo", VALUE, Some("_address")),
        ("echo", VALUE, Some("_json")),
    ] {
        let request = server
            .request("handles")
            .answer("age", Answer::Accepted(json!(VALUE)));
        let request = request
            .arguments([("mode", mode), ("text", text)])
            .arguments(extra.map(|name| (name, VALUE)));
        errors.extend(request.render().await.err());
    }
    server
        .complete("handles", "mode", VALUE, [("text", VALUE)])
        .await
        .unwrap();

    assert_eq!(errors.len(), 11);
    let (log, records) = (log::take(), records.lock().unwrap());
    assert!(log.contains("malformed_result") && records.contains("malformed_result"));
    for written in [&format!("{errors:?}"), &log, &records] {
        assert!(!written.contains("private"), "{written}");
    }
}

//! Asking for input: `input_required` in one era, requests from the server in the other.

use mcp_prompt::{Answer, Context, PromptError, prompt};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::{
    model::{GetPromptRequest, GetPromptResponse, ProtocolVersion},
    service::PeerRequestOptions,
};
use serde_json::{Value, json};

use crate::{builder, client::*, inner::Tools, soon};

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
enum Level {
    Low,
    High,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Window {
    /// Where it starts.
    #[schemars(length(min = 1))]
    start: String,
    #[schemars(range(min = 1, max = 24))]
    hours: u32,
    level: Option<Level>,
    #[serde(default)]
    also: Vec<Level>,
}

#[prompt]
async fn report(cx: Context) -> Result<String, PromptError> {
    let Answer::Accepted(Window {
        start,
        hours,
        level,
        also,
    }) = cx.ask("window", "When?").await?
    else {
        return Ok("no window".into());
    };
    let is_sure: bool = cx.ask("sure", "Sure?").await?.accepted()?;
    Ok(format!("{start} {hours} {level:?} {also:?} {is_sure}"))
}

#[prompt]
async fn other_kinds(cx: Context) -> Result<String, PromptError> {
    let (visit, roots, sample) = tokio::try_join!(
        cx.ask_url("link", "Link your account", "https://example.com/link"),
        cx.ask_roots("roots"),
        cx.ask_model("title", "Suggest a title", 20),
    )?;
    Ok(format!(
        "{visit:?} {} {}",
        roots.accepted()?[0].uri,
        sample.accepted()?.text
    ))
}

pub fn host(version: ProtocolVersion, responses: &[Value]) -> Host {
    let capabilities = json!({"elicitation": {"form": {}, "url": {}}, "roots": {}, "sampling": {}});
    let host = Host::declaring(version, capabilities);
    host.responses.lock().unwrap().extend_from_slice(responses);
    host
}

pub fn accept(content: Value) -> Value {
    json!({"action": "accept", "content": content})
}

async fn connect(host: Host) -> Client {
    host.connect(Tools.with_prompts(&builder(module_path!()).build().unwrap()))
        .await
}

#[tokio::test]
async fn forms_are_asked_in_turn_and_an_invalid_answer_again() {
    let responses = [
        accept(json!({"start": "noon", "hours": 99})),
        accept(json!({"start": "noon", "hours": 2, "level": "Low", "also": ["High"]})),
        accept(json!({"sure": true})),
    ];
    for era in ERAS {
        let client = connect(host(era, &responses)).await;
        assert_eq!(
            get(&client, "report", json!({})).await.unwrap(),
            "noon 2 Some(Low) [High] true"
        );
        let asked = client.service().asked.borrow().clone();
        assert_eq!((asked.len(), &asked[0]), (3, &asked[1]));
        let fields = &asked[0].parse::<Value>().unwrap()["requestedSchema"]["properties"];
        assert_eq!(
            fields["hours"],
            json!({"type": "integer", "minimum": 1, "maximum": 24})
        );
        assert_eq!(fields["level"]["enum"], json!(["Low", "High"]));
    }
}

#[tokio::test]
async fn declining_is_an_answer() {
    for era in ERAS {
        let client = connect(host(era, &[json!({"action": "decline"})])).await;
        assert_eq!(
            get(&client, "report", json!({})).await.unwrap(),
            "no window"
        );
    }
}

#[tokio::test]
async fn urls_roots_and_sampling_work() {
    for era in ERAS {
        let client = connect(host(era, &[json!({"action": "accept"})])).await;
        let text = get(&client, "other_kinds", json!({})).await.unwrap();
        assert_eq!(text, "Accepted(()) file:///project A title");
    }
}

#[tokio::test]
async fn a_client_is_asked_only_what_it_declared() {
    for era in ERAS {
        let client = connect(Host::declaring(era, json!({"roots": {}}))).await;
        let error = get(&client, "report", json!({})).await.unwrap_err();
        assert_eq!(error.code.0, -32021);
        assert_eq!(
            error.data.unwrap()["requiredCapabilities"],
            json!({"elicitation": {"form": {}}})
        );
    }
}

#[tokio::test]
async fn state_is_bound_to_its_prompt() {
    let client = connect(host(STATELESS, &[])).await;
    let first = client
        .get_prompt_once(request("report", json!({})))
        .await
        .unwrap();
    let GetPromptResponse::InputRequired(first) = first else {
        panic!("{first:?}")
    };
    let mut other = request("other_kinds", json!({}));
    other.request_state = first.request_state;
    let error = refusal(client.get_prompt_once(other).await.unwrap_err());
    assert_eq!(error.data.unwrap()["class"], "invalid_state");
}

#[tokio::test]
async fn cancelling_a_request_withdraws_its_question() {
    let client = connect(host(HANDSHAKE, &[])).await;
    let get = GetPromptRequest::new(request("report", json!({})));
    let sent = client.send_cancellable_request(get.into(), PeerRequestOptions::no_options());
    let sent = sent.await.unwrap();
    soon(
        client
            .service()
            .asked
            .subscribe()
            .wait_for(|asked| !asked.is_empty()),
    )
    .await
    .unwrap();
    sent.cancel(None).await.unwrap();
    soon(client.service().withdrawn.notified()).await;
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Wide {
    #[schemars(range(min = 1, max = u64::MAX))]
    bytes: u64,
    #[schemars(length(max = u64::MAX))]
    note: String,
}

#[prompt]
async fn wide(cx: Context) -> Result<String, PromptError> {
    let Wide { bytes, note } = cx.ask("size", "How large?").await?.accepted()?;
    Ok(format!("{bytes} {note}"))
}

#[tokio::test]
async fn a_bound_too_large_for_rmcp_does_not_stop_the_form() {
    let responses = [accept(json!({"bytes": u64::MAX, "note": "all"}))];
    for era in ERAS {
        let client = connect(host(era, &responses)).await;
        let text = get(&client, "wide", json!({})).await.unwrap();
        assert_eq!(text, "18446744073709551615 all");
        let form: Value = client.service().asked.borrow()[0].parse().unwrap();
        assert_eq!(form["requestedSchema"]["properties"]["bytes"]["minimum"], 1);
    }
}

#[tokio::test]
async fn a_url_question_gets_an_id_only_where_the_revision_has_one() {
    for (era, has_id) in [(HANDSHAKE, true), (STATELESS, false)] {
        let client = connect(host(era, &[json!({"action": "accept"})])).await;
        get(&client, "other_kinds", json!({})).await.unwrap();
        let question: Value = client.service().asked.borrow()[0].parse().unwrap();
        // rmcp's type holds an absent id as an empty one.
        assert_eq!(question["elicitationId"] != "", has_id, "{question}");
    }
}

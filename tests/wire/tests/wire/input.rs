//! `input_required` and `requestState`.

use std::time::Duration;

use mcp_prompt::{Principal, Prompt, PromptError, Server, Update};
use mcp_prompt_wire::{
    builder, messages::*, process::Process, server, service::*, stream::*, until,
};
use serde_json::{Value, json};

const KEY: &[u8; 32] = &[1; 32];

fn asking(name: &str) -> Value {
    with_forms(get(1, name, json!({})))
}

fn answering(request: Value, asked: &Value, responses: Value) -> Value {
    let request = with_param(
        request,
        "requestState",
        asked["result"]["requestState"].clone(),
    );
    with_param(request, "inputResponses", responses)
}

#[track_caller]
fn keys(asked: &Value) -> Vec<&String> {
    assert_eq!(asked["result"]["resultType"], "input_required", "{asked}");
    asked["result"]["inputRequests"]
        .as_object()
        .unwrap()
        .keys()
        .collect()
}

/// The last request of an interview whose first answer `server` has sealed.
async fn half_done(server: &Server) -> Value {
    let named = json!({"name": accept("name", "Ada Lovelace")});
    let asked = once(
        server,
        with_param(asking("interview"), "inputResponses", named),
    )
    .await;
    assert_eq!(keys(&asked), ["age"]);
    answering(
        asking("interview"),
        &asked,
        json!({"age": accept("age", 36)}),
    )
}

#[tokio::test]
async fn rounds_may_go_to_different_replicas_over_http() {
    let round = async |request| {
        let replica = builder().state_key(KEY).build().unwrap();
        call(&replica, post(&request)).await.json()
    };
    let first = round(asking("interview")).await;
    let question = &first["result"]["inputRequests"]["name"];
    assert_eq!(question["method"], "elicitation/create");
    assert_eq!(
        question["params"]["requestedSchema"]["required"],
        json!(["name"])
    );
    let named = json!({"name": accept("name", "Ada"), "extra": 7});
    let second = round(answering(asking("interview"), &first, named)).await;
    assert_eq!(keys(&second), ["age"]);
    let aged = json!({"age": accept("age", 36), "name": accept("name", "Eve")});
    assert_eq!(
        text(&round(answering(asking("interview"), &second, aged)).await),
        "Ada is 36"
    );
}

#[tokio::test]
async fn only_declared_kinds_are_asked() {
    let server = server();
    for capabilities in [
        json!({}),
        json!({"elicitation": {"url": {}}}),
        json!({"roots": {}}),
    ] {
        let request = |name| with_meta(asking(name), CAPABILITIES, capabilities.clone());
        let reply = once(&server, request("greet")).await;
        assert_eq!(code(&reply), -32021);
        let required = &reply["error"]["data"]["requiredCapabilities"];
        assert_eq!(*required, json!({"elicitation": {"form": {}}}));
        assert_eq!(
            text(&once(&server, request("greet_anyone")).await),
            "Hello stranger"
        );
    }
}

#[tokio::test]
async fn questions_awaited_together_share_a_round() {
    let server = server();
    let all = json!({"elicitation": {"url": {}}, "roots": {"listChanged": true}, "sampling": {}});
    let request = with_meta(asking("survey"), CAPABILITIES, all);
    let asked = once(&server, &request).await;
    assert_eq!(keys(&asked), ["model", "roots", "visit"]);
    let responses = json!({
        "visit": {"action": "accept"},
        "roots": {"roots": [{"uri": "file:///a"}]},
        "model": {"role": "assistant", "model": "m", "content": {"type": "text", "text": "hi"}},
    });
    assert_eq!(
        text(&once(&server, answering(request, &asked, responses)).await),
        "1 hi"
    );
}

#[tokio::test]
async fn refusals_are_answers_and_bad_answers_are_asked_again() {
    let server = server();
    let asked = once(&server, asking("greet")).await;
    let answer =
        async |responses| once(&server, answering(asking("greet"), &asked, responses)).await;
    for (action, wanted) in [("decline", "Hello declined"), ("cancel", "Hello cancelled")] {
        assert_eq!(
            text(&answer(json!({"name": {"action": action}})).await),
            wanted
        );
    }
    for bad in [
        json!(7),
        json!({"action": "accept"}),
        accept("other", "a"),
        accept("name", json!({})),
    ] {
        assert_eq!(keys(&answer(json!({"name": bad})).await), ["name"]);
    }
    assert_eq!(keys(&answer(json!({})).await), ["name"]);
    assert_error(&answer(json!([1])).await, -32602, "inputResponses");
}

#[tokio::test]
async fn state_is_bound_to_its_request_and_every_failure_reads_the_same() {
    let ada = || Principal::new("ada").with_tenant("acme");
    let keyed = || builder().state_key(KEY).policy_revision("1");
    let server = keyed().build().unwrap().with_caller(ada());
    let request = half_done(&server).await;
    assert_eq!(text(&once(&server, &request).await), "Ada Lovelace is 36");

    let state = request["params"]["requestState"].as_str().unwrap();
    let with_state = |state: &str| with_param(request.clone(), "requestState", state);
    let refusal = once(&server, with_state("forged")).await;
    assert_error(&refusal, -32602, "requestState");

    let revised = keyed().build().unwrap().with_caller(ada());
    let prompt = Prompt::builder("interview").render(|_| Ok::<_, PromptError>("new"));
    revised.update(Update::new().replace(prompt)).unwrap();
    for other in [
        server.with_caller(Principal::new("eve").with_tenant("acme")),
        server.with_caller(Principal::new("ada").with_tenant("other")),
        keyed().build().unwrap(),
        keyed()
            .policy_revision("2")
            .build()
            .unwrap()
            .with_caller(ada()),
        keyed()
            .state_key(&[2; 32])
            .build()
            .unwrap()
            .with_caller(ada()),
        revised,
    ] {
        assert_eq!(once(&other, &request).await, refusal);
    }
    let flipped = (0..state.len()).map(|at| {
        let other = if &state[at..=at] == "A" { "B" } else { "A" };
        with_state(&[&state[..at], other, &state[at + 1..]].concat())
    });
    for other in flipped.chain([
        with_state(&state[..state.len() - 4]),
        with_param(request.clone(), "name", "greet"),
        with_param(request.clone(), "arguments", json!({"topic": "x"})),
    ]) {
        assert_eq!(once(&server, other).await, refusal);
    }
}

#[tokio::test]
async fn state_expires() {
    let brief = builder().limits(|limits| limits.answer_time = Duration::from_millis(50));
    let server = brief.build().unwrap();
    let request = half_done(&server).await;
    until(async || once(&server, &request).await["error"]["data"]["class"] == "invalid_state")
        .await;
}

#[tokio::test]
async fn keys_rotate_without_failures() {
    let request = half_done(&builder().state_key(KEY).build().unwrap()).await;
    let rotated = builder()
        .state_key(&[2; 32])
        .old_state_key(KEY)
        .build()
        .unwrap();
    assert_eq!(text(&once(&rotated, request).await), "Ada Lovelace is 36");
}

#[tokio::test]
async fn another_processs_state_is_refused_and_the_log_says_why() {
    let mut fixture = tokio::process::Command::new(env!("CARGO_BIN_EXE_fixture"));
    let (mut process, mut client) = Process::on_pipes(fixture.stderr(std::process::Stdio::piped()));
    assert_error(
        &client.call(half_done(&server()).await).await,
        -32602,
        "requestState",
    );
    client.finish().await;
    let log = process.log().await;
    assert!(
        log.contains("unknown key") && !log.contains("Lovelace"),
        "{log}"
    );
}

#[tokio::test]
async fn rounds_and_state_have_limits() {
    let server = builder().limits(|limits| (limits.question_rounds, limits.state_bytes) = (2, 500));
    let server = server.build().unwrap();
    let mut reply = json!({});
    for _ in 0..3 {
        reply = once(&server, answering(asking("greet"), &reply, json!({}))).await;
    }
    assert_error(&reply, -32602, "2 rounds");
    let long = json!({"name": accept("name", "x".repeat(500))});
    let reply = once(
        &server,
        with_param(asking("interview"), "inputResponses", long),
    )
    .await;
    assert_error(&reply, -32602, "500 bytes");
}

//! What a `requestState` is bound to, and its bounds.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use mcp_prompt::{
    Argument, CallError, Caller, InputSupport, Outcome, Principal, Prompt, PromptError, Server,
    ServerBuilder, server::GetRequest,
};
use serde_json::{Value, json};

use crate::{
    asking::{accept, asked, done, object},
    log, with_only,
};

const KEY: &[u8; 32] = &[1; 32];
const NEW_KEY: &[u8; 32] = &[2; 32];
const ARGUMENTS: [(&str, &str); 2] = [("a", "x"), ("b", "y")];
const SECRET: &str = "a private answer";

fn two_questions(name: &str, revision: &str) -> Prompt {
    Prompt::builder(name)
        .aliases([format!("old_{name}")])
        .argument(Argument::new("a"))
        .argument(Argument::new("b").optional())
        .revision(revision)
        .render_async(|call| {
            Box::pin(async move {
                let first: String = call.context().ask("first", "First?").await?.accepted()?;
                let second: String = call.context().ask("second", "Second?").await?.accepted()?;
                Ok::<_, PromptError>(format!("{first}, {second}"))
            })
        })
}

fn builder(revision: &str) -> ServerBuilder {
    with_only([
        two_questions("p", revision),
        two_questions("other", revision),
    ])
    .policy_revision("1")
}

fn user() -> Principal {
    Principal::new("user").with_tenant("acme")
}

fn for_user(builder: ServerBuilder) -> Server {
    builder.build().unwrap().with_caller(user())
}

fn usual(server: &Server) -> GetRequest {
    server.request("p").arguments(ARGUMENTS)
}

async fn send(
    request: GetRequest,
    responses: Value,
    state: Option<String>,
) -> Result<Outcome, CallError> {
    request
        .supporting(InputSupport::ALL)
        .resume(object(responses), state)
        .send()
        .await
}

/// State that holds the first answer.
async fn halfway(server: &Server) -> String {
    let responses = json!({"first": accept("first", json!(SECRET))});
    asked(
        send(usual(server), responses, None).await.unwrap(),
        &["second"],
    )
    .unwrap()
}

async fn finish(request: GetRequest, state: &str) -> Result<Outcome, CallError> {
    send(
        request,
        json!({"second": accept("second", json!("last"))}),
        Some(state.into()),
    )
    .await
}

async fn assert_taken(request: GetRequest, state: &str) {
    assert_eq!(
        done(finish(request, state).await.unwrap()),
        format!("{SECRET}, last")
    );
}

/// Every refusal is the same one.
async fn assert_refused(request: GetRequest, state: &str, why: &str) {
    let error = finish(request, state).await.expect_err(why);
    let message = "The `requestState` is not valid or has expired; start again without it.";
    assert_eq!(
        (error.code(), error.message(), error.data()),
        (-32602, message, json!({"class": "invalid_state"})),
        "{why}"
    );
}

#[tokio::test]
async fn state_is_encrypted_and_never_the_same_twice() {
    let server = for_user(builder("1"));
    let state = halfway(&server).await;
    let bytes = URL_SAFE_NO_PAD.decode(&state).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains("private"));
    assert_ne!(state, halfway(&server).await);
}

#[tokio::test]
async fn any_changed_missing_or_added_byte_is_refused() {
    let server = for_user(builder("1"));
    let state = halfway(&server).await;
    for at in 0..state.len() {
        let mut changed = state.clone();
        changed.replace_range(at..=at, if &state[at..=at] == "A" { "B" } else { "A" });
        assert_refused(usual(&server), &changed, "changed").await;
        assert_refused(usual(&server), &state[..at], "cut short").await;
    }
    for tail in ["A", "AAAA", "=", "é"] {
        assert_refused(usual(&server), &format!("{state}{tail}"), "longer").await;
    }
    assert_taken(usual(&server), &state).await;
}

#[tokio::test]
async fn state_serves_only_the_caller_and_request_that_it_was_made_for() {
    let server = for_user(builder("1").state_key(KEY));
    let state = halfway(&server).await;
    let by = |caller: Caller| usual(&server.with_caller(caller));
    for (request, why) in [
        (
            by(Principal::new("other").with_tenant("acme").into()),
            "subject",
        ),
        (
            by(Principal::new("user").with_tenant("other").into()),
            "tenant",
        ),
        (by(Principal::new("user").into()), "no tenant"),
        (
            by(Principal::new("usera").with_tenant("cme").into()),
            "the same letters",
        ),
        (by(Caller::default()), "anonymous"),
        (server.request("other").arguments(ARGUMENTS), "prompt"),
        (
            server.request("p").arguments([("a", "x"), ("b", "z")]),
            "a value",
        ),
        (
            server.request("p").arguments([("a", "y"), ("b", "x")]),
            "swapped values",
        ),
        (
            server.request("p").arguments([("a", "x")]),
            "fewer arguments",
        ),
        (usual(&for_user(builder("2").state_key(KEY))), "revision"),
        (
            usual(&for_user(builder("1").state_key(KEY).policy_revision("2"))),
            "policy",
        ),
    ] {
        assert_refused(request, &state, why).await;
    }
    for request in [
        usual(&for_user(builder("1").state_key(KEY))),
        server.request("old_p").arguments([("b", "y"), ("a", "x")]),
        by(user().with_scopes(["more"]).into()),
    ] {
        assert_taken(request, &state).await;
    }
}

#[tokio::test]
async fn state_expires() {
    let life = Duration::from_millis(20);
    let brief = for_user(
        builder("1")
            .state_key(KEY)
            .limits(|limits| limits.answer_time = life),
    );
    let state = halfway(&brief).await;
    tokio::time::sleep(life * 2).await;
    assert_refused(
        usual(&for_user(builder("1").state_key(KEY))),
        &state,
        "expired",
    )
    .await;
}

#[tokio::test]
async fn keys_rotate_without_failures() {
    let before = for_user(builder("1").state_key(KEY));
    let prepared = for_user(builder("1").state_key(KEY).old_state_key(NEW_KEY));
    let switched = for_user(builder("1").state_key(NEW_KEY).old_state_key(KEY));
    let after = for_user(builder("1").state_key(NEW_KEY));
    for (one, other) in [
        (&before, &prepared),
        (&prepared, &switched),
        (&switched, &after),
    ] {
        assert_taken(usual(other), &halfway(one).await).await;
        assert_taken(usual(one), &halfway(other).await).await;
    }
    assert!(!log::take().contains("unknown key"));
    assert_refused(usual(&after), &halfway(&before).await, "a retired key").await;
    assert!(log::take().contains("unknown key"));
}

#[tokio::test]
async fn without_a_key_state_works_only_where_it_was_made() {
    let state = halfway(&for_user(builder("1"))).await;
    assert_refused(usual(&for_user(builder("1"))), &state, "another process").await;
    assert!(log::take().contains("the same `state_key`"));
}

#[tokio::test]
async fn rounds_are_bounded() {
    let server = for_user(builder("1").limits(|limits| limits.question_rounds = 3));
    let mut state = None;
    for _ in 0..3 {
        state = asked(
            send(usual(&server), json!({}), state).await.unwrap(),
            &["first"],
        );
    }
    let error = send(usual(&server), json!({}), state).await.unwrap_err();
    assert!(error.message().contains("limit of 3 rounds"), "{error}");

    let mut rounds = 0;
    let conversation = usual(&server).supporting(InputSupport::ALL).converse(|_| {
        rounds += 1;
        std::future::ready(Ok(Default::default()))
    });
    assert_eq!(conversation.await.unwrap_err().message(), error.message());
    assert_eq!(rounds, 3);
}

#[tokio::test]
async fn size_is_bounded_and_unasked_answers_take_no_room() {
    let server = for_user(
        builder("1")
            .state_key(KEY)
            .limits(|limits| limits.state_bytes = 500),
    );
    let large = || json!({"first": accept("first", json!("x".repeat(500)))});
    let error = send(usual(&server), large(), None).await.unwrap_err();
    assert!(error.message().contains("limit of 500 bytes"), "{error}");

    let roomy = for_user(builder("1").state_key(KEY));
    let state = asked(
        send(usual(&roomy), large(), None).await.unwrap(),
        &["second"],
    );
    assert_refused(usual(&server), &state.unwrap(), "too large").await;

    let padded = json!({"first": accept("first", json!("x")), "padding": "x".repeat(500)});
    asked(
        send(usual(&server), padded, None).await.unwrap(),
        &["second"],
    );
}

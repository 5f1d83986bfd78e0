//! Rounds of questions, and progress.

use std::{
    sync::{
        atomic::{AtomicU32, Ordering},
        mpsc,
    },
    time::Duration,
};

use anyhow::Context as _;
use mcp_prompt::{
    Answer, Context, ErrorKind, InputSupport, Outcome, Progress, PromptError, QuestionKind, Server,
    State, adapter::Question, prompt,
};
use serde_json::{Map, Value, json};
use tokio::sync::Notify;

use crate::{in_module, soon};

#[prompt]
async fn in_turn(cx: Context, State(runs): State<AtomicU32>) -> Result<String, PromptError> {
    let run = runs.fetch_add(1, Ordering::Relaxed) + 1;
    let name: String = cx.ask("name", "Name?").await?.accepted()?;
    let age: u8 = cx.ask("age", "Age?").await?.accepted()?;
    Ok(format!("{name} {age} in run {run}"))
}

#[prompt]
async fn together(cx: Context) -> Result<String, PromptError> {
    let (sure, visit, roots, sample) = tokio::try_join!(
        cx.ask::<bool>("sure", "Sure?"),
        cx.ask_url("visit", "Link your account", "https://example.com/link"),
        cx.ask_roots("roots"),
        cx.ask_model("title", "Suggest a title", 20),
    )?;
    Ok(format!(
        "{sure:?} {visit:?} {} {}",
        roots.accepted()?[0].uri,
        sample.accepted()?.text
    ))
}

#[prompt]
async fn forgiving(cx: Context) -> String {
    match tokio::time::timeout(Duration::from_secs(30), cx.ask::<u8>("age", "Age?")).await {
        Ok(Ok(answer)) => format!("{answer:?}"),
        Ok(Err(error)) if error.is_unsupported() && !cx.can_ask(QuestionKind::Form) => {
            "unsupported".into()
        }
        _ => "swallowed".into(),
    }
}

#[prompt]
async fn through_anyhow(cx: Context, wrapped: bool) -> anyhow::Result<String> {
    let answer = cx.ask("name", "Name?").await;
    let answer = if wrapped {
        answer.context("while asking")?
    } else {
        answer?
    };
    Ok(answer.accepted()?)
}

#[prompt]
async fn repeats_a_key(cx: Context) -> Result<&'static str, PromptError> {
    while !cx.ask("sure", "Sure?").await?.accepted()? {}
    Ok("sure")
}

#[prompt]
async fn bad_url(cx: Context) -> Result<String, PromptError> {
    Ok(format!(
        "{:?}",
        cx.ask_url("visit", "Go", "example.com/link").await?
    ))
}

#[prompt]
async fn from_a_task(cx: Context, State(ended): State<Notify>) -> Result<String, PromptError> {
    let task = tokio::spawn(async move {
        let answer = cx.ask::<u8>("age", "Age?").await;
        ended.notify_one();
        answer
    });
    Ok(format!("{:?}", task.await??))
}

#[prompt]
fn reports(cx: Context) -> &'static str {
    cx.progress(Progress::new(0).with_message("Starting"));
    for done in [2.0, 2.0, 1.0, f64::NAN, f64::INFINITY, 3.0] {
        cx.progress((done, 3.0));
    }
    "done"
}

fn builder() -> mcp_prompt::ServerBuilder {
    in_module(module_path!()).state(AtomicU32::new(0))
}

fn server() -> Server {
    builder().state(Notify::new()).build().unwrap()
}

pub fn accept(key: &str, value: Value) -> Value {
    json!({"action": "accept", "content": {key: value}})
}

pub fn object(value: Value) -> Map<String, Value> {
    serde_json::from_value(value).unwrap()
}

async fn round(server: &Server, name: &str, responses: Value, state: Option<String>) -> Outcome {
    let request = server.request(name).supporting(InputSupport::ALL);
    soon(request.resume(object(responses), state).send())
        .await
        .unwrap()
}

/// Gives the state, after checking which questions are open.
#[track_caller]
pub fn asked(outcome: Outcome, keys: &[&str]) -> Option<String> {
    let Outcome::InputRequired {
        questions, state, ..
    } = outcome
    else {
        panic!("{outcome:?}")
    };
    assert_eq!(
        questions.iter().map(Question::key).collect::<Vec<_>>(),
        keys
    );
    Some(state)
}

#[track_caller]
pub fn done(outcome: Outcome) -> String {
    let Outcome::Rendered(rendered) = outcome else {
        panic!("{outcome:?}")
    };
    rendered.text()
}

#[tokio::test]
async fn the_function_runs_again_with_the_earlier_answers() {
    let server = server();
    let state = asked(round(&server, "in_turn", json!({}), None).await, &["name"]);
    let responses = json!({"name": accept("name", json!("first"))});
    let state = asked(round(&server, "in_turn", responses, state).await, &["age"]);
    // An answer in the state cannot be changed, and one that nobody asked for is ignored.
    let responses = json!({"age": accept("age", json!(7)), "name": accept("name", json!("second")), "extra": 1});
    assert_eq!(
        done(round(&server, "in_turn", responses, state).await),
        "first 7 in run 3"
    );
}

#[tokio::test]
async fn a_missing_or_invalid_answer_is_asked_again() {
    let (server, mut state) = (server(), None);
    for responses in [
        json!({}),
        json!({"age": null}),
        json!({"age": 7}),
        json!({"age": {"action": "accept"}}),
        json!({"age": {"action": "other", "content": {"age": 7}}}),
        json!({"age": accept("age", json!(-1))}),
    ] {
        state = asked(
            round(&server, "forgiving", responses, state).await,
            &["age"],
        );
    }
    let responses = json!({"age": accept("age", json!(7))});
    assert_eq!(
        done(round(&server, "forgiving", responses, state).await),
        "Accepted(7)"
    );
}

#[tokio::test]
async fn declining_and_cancelling_are_answers() {
    for (answer, word) in [
        (Answer::Declined, "declined"),
        (Answer::Cancelled, "cancelled"),
    ] {
        let matched = server()
            .request("forgiving")
            .answer("age", answer.clone())
            .render()
            .await;
        assert_eq!(matched.unwrap().text().to_lowercase(), word);
        let error = server()
            .request("in_turn")
            .answer("name", answer)
            .render()
            .await
            .unwrap_err();
        assert_eq!(error.code(), -32602);
        assert!(error.message().contains(word), "{error}");
    }
}

#[tokio::test]
async fn questions_awaited_together_go_out_in_one_round() {
    let server = server();
    let outcome = round(&server, "together", json!({}), None).await;
    let Outcome::InputRequired {
        questions, state, ..
    } = outcome
    else {
        panic!("{outcome:?}")
    };
    let requests = questions
        .iter()
        .map(|q| json!([q.method(), q.params().parse::<Value>().unwrap()]));
    let form = json!({"type": "object", "properties": {"sure": {"type": "boolean"}}, "required": ["sure"]});
    let message = json!({"role": "user", "content": {"type": "text", "text": "Suggest a title"}});
    let expected = json!([
        ["elicitation/create", {"message": "Sure?", "requestedSchema": form}],
        ["elicitation/create", {"mode": "url", "message": "Link your account", "url": "https://example.com/link"}],
        ["roots/list", {}],
        ["sampling/createMessage", {"messages": [message], "maxTokens": 20}],
    ]);
    assert_eq!(Value::from_iter(requests), expected);

    let some = json!({"visit": {"action": "accept"}, "roots": {"roots": [{"uri": "file:///a"}]}});
    let state = asked(
        round(&server, "together", some, Some(state)).await,
        &["sure", "title"],
    );
    let blocks = json!([{"type": "text", "text": "A "}, {"type": "text", "text": "title"}]);
    let rest = json!({"sure": {"action": "decline"}, "title": {"role": "assistant", "model": "m", "content": blocks}});
    assert_eq!(
        done(round(&server, "together", rest, state).await),
        "Declined Accepted(()) file:///a A title"
    );
}

#[tokio::test]
async fn scripted_answers_serve_every_kind_and_a_missing_one_is_named() {
    let script = || {
        server()
            .request("together")
            .answer("sure", Answer::Accepted(json!(true)))
            .answer("visit", Answer::Accepted(Value::Null))
            .answer("roots", Answer::Accepted(json!(["file:///a"])))
    };
    let rendered = script()
        .answer("title", Answer::Accepted(json!("A title")))
        .render()
        .await;
    assert_eq!(
        rendered.unwrap().text(),
        "Accepted(true) Accepted(()) file:///a A title"
    );
    assert!(
        script()
            .render()
            .await
            .unwrap_err()
            .message()
            .contains("`title`")
    );
}

#[tokio::test]
async fn error_handling_catches_an_unsupported_question_and_never_an_open_one() {
    let server = server();
    asked(round(&server, "forgiving", json!({}), None).await, &["age"]);
    assert_eq!(
        server.get("forgiving", []).await.unwrap().text(),
        "unsupported"
    );
}

#[tokio::test]
async fn an_uncaught_unsupported_question_names_the_capability() {
    for (kind, capability) in [
        (QuestionKind::Form, json!({"elicitation": {"form": {}}})),
        (QuestionKind::Url, json!({"elicitation": {"url": {}}})),
        (QuestionKind::Roots, json!({"roots": {}})),
        (QuestionKind::Sampling, json!({"sampling": {}})),
    ] {
        let request = server()
            .request("together")
            .supporting(InputSupport::ALL.without(kind));
        let error = request.send().await.unwrap_err();
        assert_eq!(
            (error.code(), &error.data()["requiredCapabilities"]),
            (-32021, &capability)
        );
    }
    for wrapped in ["no", "yes"] {
        let error = server()
            .get("through_anyhow", [("wrapped", wrapped)])
            .await
            .unwrap_err();
        assert_eq!(error.code(), -32021, "{error:?}");
    }
}

#[test]
fn support_is_what_was_declared_less_what_the_revision_lacks() {
    let both = json!({"elicitation": {"form": {}, "url": {}}});
    for (capabilities, version, expected) in [
        (json!({}), "2026-07-28", [false, false]),
        (json!({"elicitation": {}}), "2026-07-28", [true, false]),
        (
            json!({"elicitation": {"url": {}}}),
            "2026-07-28",
            [false, true],
        ),
        (json!({"elicitation": true}), "2026-07-28", [false, false]),
        (both.clone(), "2025-11-25", [true, true]),
        (both.clone(), "2025-06-18", [true, false]),
        (both, "2025-03-26", [false, false]),
    ] {
        let support = InputSupport::declared(&capabilities, version);
        let allowed = [QuestionKind::Form, QuestionKind::Url].map(|kind| support.allows(kind));
        assert_eq!(allowed, expected, "{capabilities} in {version}");
    }
}

#[tokio::test]
async fn an_authors_mistake_is_a_fault_that_says_what_it_was() {
    for (name, cause) in [
        ("repeats_a_key", "used for two questions"),
        ("bad_url", "URL of the question `visit`"),
    ] {
        let request = server()
            .request(name)
            .answer("sure", Answer::Accepted(json!(false)));
        let error = request.render().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Handler);
        assert!(error.detail().unwrap().contains(cause), "{error:?}");
    }
}

#[tokio::test]
async fn a_task_that_asks_does_not_outlive_its_round() {
    let ended = std::sync::Arc::new(Notify::new());
    let server = builder().shared_state(ended.clone()).build().unwrap();
    let state = asked(
        round(&server, "from_a_task", json!({}), None).await,
        &["age"],
    );
    soon(ended.notified()).await;
    let responses = json!({"age": accept("age", json!(7))});
    assert_eq!(
        done(round(&server, "from_a_task", responses, state).await),
        "Accepted(7)"
    );
}

#[tokio::test(start_paused = true)]
async fn a_user_may_take_longer_than_the_prompt_but_not_for_ever() {
    let answer_after = |seconds| {
        let request = server().request("forgiving").supporting(InputSupport::ALL);
        request.converse(move |_| async move {
            tokio::time::sleep(Duration::from_secs(seconds)).await;
            Ok(object(json!({"age": accept("age", json!(7))})))
        })
    };
    assert_eq!(answer_after(599).await.unwrap().text(), "Accepted(7)");
    assert!(
        answer_after(601)
            .await
            .unwrap_err()
            .message()
            .contains("600s")
    );
}

#[tokio::test]
async fn only_progress_that_advances_is_reported() {
    let (sender, reports) = mpsc::channel();
    let request = server()
        .request("reports")
        .on_progress(move |report| sender.send(report).unwrap());
    request.render().await.unwrap();
    let expected = [
        Progress::new(0).with_message("Starting"),
        (2, 3).into(),
        (3, 3).into(),
    ];
    assert_eq!(reports.try_iter().collect::<Vec<_>>(), expected);
    assert_eq!(server().get("reports", []).await.unwrap().text(), "done");
}

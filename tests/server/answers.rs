//! Which question an answer counts for, and every way to give one.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use mcp_prompt::{
    Answer, Context, InputSupport, PromptError, Server, State, prompt, server::GetRequest,
};
use serde_json::{Value, json};

use crate::{
    asking::{accept, asked, done, object},
    in_module,
};

#[prompt]
async fn share(cx: Context, State(rows): State<AtomicU32>) -> Result<String, PromptError> {
    let rows = rows.load(Relaxed);
    let is_sure: bool = cx
        .ask("sure", &format!("Share {rows} rows?"))
        .await?
        .accepted()?;
    let with: String = cx.ask("with", "With whom?").await?.accepted()?;
    Ok(format!("{is_sure} {rows} {with}"))
}

fn server() -> (Server, Arc<AtomicU32>) {
    let rows = Arc::new(AtomicU32::new(3));
    let builder = in_module(module_path!()).shared_state(rows.clone());
    (builder.build().unwrap(), rows)
}

fn resume(server: &Server, responses: Value, state: Option<String>) -> GetRequest {
    let request = server.request("share").supporting(InputSupport::ALL);
    request.resume(object(responses), state)
}

fn yes() -> Value {
    json!({"sure": accept("sure", json!(true))})
}

fn with_ada() -> Value {
    json!({"with": accept("with", json!("Ada"))})
}

#[tokio::test]
async fn an_answer_holds_only_for_the_question_that_was_shown() {
    let (server, rows) = server();
    let round = async |responses, state| resume(&server, responses, state).send().await.unwrap();
    let state = asked(round(json!({}), None).await, &["sure"]);
    rows.store(5000, Relaxed);
    let state = asked(round(yes(), state).await, &["sure"]);
    let state = asked(round(yes(), state).await, &["with"]);
    // One that is already in the state lapses too.
    rows.store(9000, Relaxed);
    let state = asked(round(with_ada(), state).await, &["sure"]);
    let state = asked(round(yes(), state).await, &["with"]);
    assert_eq!(done(round(with_ada(), state).await), "true 9000 Ada");
}

#[tokio::test]
async fn the_same_holds_while_the_request_stays_open() {
    let (server, rows) = server();
    let mut shown = Vec::new();
    let conversation = resume(&server, json!({}), None).converse(|questions| {
        shown.push(questions[0].params().parse::<Value>().unwrap()["message"].clone());
        rows.store(5000, Relaxed);
        let responses = if questions[0].key() == "sure" {
            yes()
        } else {
            with_ada()
        };
        async { Ok(object(responses)) }
    });
    assert_eq!(conversation.await.unwrap().text(), "true 5000 Ada");
    assert_eq!(shown, ["Share 3 rows?", "Share 5000 rows?", "With whom?"]);
}

#[tokio::test]
async fn a_scripted_answer_counts_for_send_and_a_resumed_one_for_render() {
    let (server, _) = server();
    let scripted = server
        .request("share")
        .answer("sure", Answer::Accepted(json!(true)));
    let state = asked(scripted.send().await.unwrap(), &["with"]);
    let rendered = resume(&server, with_ada(), state).render().await;
    assert_eq!(rendered.unwrap().text(), "true 3 Ada");
}

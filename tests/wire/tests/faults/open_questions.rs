//! Many requests that wait on a user at once.

use std::collections::HashSet;

use mcp_prompt::{Argument, Prompt, PromptError, Server};
use mcp_prompt_wire::{builder, messages::*, stream::Client, until_running};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use crate::{MIB, on_pipes};

async fn shake_hands(mut client: Client) -> Client {
    client
        .call(initialize(HANDSHAKES[0], json!({"elicitation": {}})))
        .await;
    client
}

async fn with_a_user(server: &Server) -> Client {
    shake_hands(Client::of(server)).await
}

/// Sends every request before any answer, and gives the first message that each one causes.
async fn send_all(
    client: &mut Client,
    count: usize,
    request: impl Fn(usize) -> Value,
) -> Vec<Value> {
    let Client { input, output } = client;
    let writing = async {
        for id in 0..count {
            input
                .write_all(format!("{}\n", request(id)).as_bytes())
                .await
                .unwrap();
        }
    };
    let reading = async {
        let mut messages = Vec::new();
        while messages.len() < count {
            messages.push(output.next().await.unwrap());
        }
        messages
    };
    tokio::join!(writing, reading).1
}

fn greet(id: usize) -> Value {
    bare_get(id, "greet", json!({}))
}

fn answer(question: &Value) -> Value {
    json!({"jsonrpc": "2.0", "id": question["id"], "result": accept("name", "Ada")})
}

#[tokio::test]
async fn more_open_questions_than_requests_in_flight_are_all_answered() {
    let (mut process, client) = on_pipes(&[]);
    let mut client = shake_hands(client).await;
    let questions = send_all(&mut client, 1100, greet).await;
    client.assert_serves().await;
    let replies = send_all(&mut client, 1100, |at| answer(&questions[at])).await;
    assert!(replies.iter().all(|reply| text(reply) == "Hello Ada"));

    send_all(&mut client, 1100, greet).await;
    let ended = client
        .finish()
        .await
        .into_iter()
        .filter(|it| it["error"].is_object());
    assert_eq!(ended.count(), 1100);
    process.assert_exits_cleanly().await;
}

#[tokio::test]
async fn open_questions_with_the_largest_arguments_are_answered_or_refused() {
    let (_process, client) = on_pipes(&["memory_mib=1536"]);
    let mut client = shake_hands(client).await;
    let request = |id| bare_get(id, "interviews_about", json!({"text": "x".repeat(4 * MIB)}));
    let messages = send_all(&mut client, 66, request).await;
    let (questions, refusals): (Vec<_>, _) =
        messages.iter().partition(|it| it["method"].is_string());
    // With its envelope, the 64th is past the default of 256 MiB.
    assert_eq!(questions.len(), 63);
    for refusal in refusals {
        assert_error(refusal, OVER_LIMIT, "bytes of");
    }
    for question in questions {
        assert_eq!(text(&client.call(answer(question)).await), "Ada 4194304");
    }
}

#[tokio::test]
async fn past_the_limits_on_open_questions_a_request_is_refused_at_once() {
    let asks = Prompt::builder("asks")
        .argument(Argument::new("text"))
        .render_async(|call| {
            Box::pin(async move {
                let name: String = call.context().ask("name", "Who?").await?.accepted()?;
                Ok::<_, PromptError>(name)
            })
        });
    let server = builder().prompt(asks);
    let server = server.limits(|it| (it.open_questions, it.bytes_in_flight) = (20, 1 << 20));
    let server = server.build().unwrap();
    for (bytes, admitted, words) in [(1, 20, "20 requests that wait"), (100_000, 10, "bytes of")] {
        let mut client = with_a_user(&server).await;
        let request = |id| bare_get(id, "asks", json!({"text": "x".repeat(bytes)}));
        let messages = send_all(&mut client, 30, request).await;
        let (questions, refusals): (Vec<_>, _) =
            messages.iter().partition(|it| it["method"].is_string());
        assert_eq!(questions.len(), admitted);
        refusals
            .iter()
            .for_each(|it| assert_error(it, OVER_LIMIT, words));
        assert_eq!(text(&client.call(answer(questions[0])).await), "Ada");
        client.finish().await;
    }
}

#[tokio::test]
async fn cancelling_many_at_once_withdraws_every_question() {
    // The second count is past the limit on requests in flight.
    for count in [200, 1100] {
        let (_process, client) = on_pipes(&[]);
        let mut client = shake_hands(client).await;
        let questions = send_all(&mut client, count, greet).await;
        let withdrawals = send_all(&mut client, count, cancel).await;
        let asked: HashSet<_> = questions.iter().map(|it| &it["id"]).collect();
        assert_eq!(
            asked,
            withdrawals
                .iter()
                .map(|it| &it["params"]["requestId"])
                .collect()
        );
    }
}

#[tokio::test]
async fn one_stream_cannot_freeze_another() {
    for (name, running) in [("greet", 0), ("hang", 8)] {
        let server = builder()
            .limits(|it| it.requests_in_flight = 8)
            .build()
            .unwrap();
        let mut greedy = with_a_user(&server).await;
        for id in 0..20 {
            greedy.send(bare_get(id, name, json!({}))).await;
        }
        until_running(&server, running).await;
        let mut other = with_a_user(&server).await;
        let question = other.call(greet(1)).await;
        assert_eq!(text(&other.call(answer(&question)).await), "Hello Ada");
        other.assert_serves().await;
    }
}

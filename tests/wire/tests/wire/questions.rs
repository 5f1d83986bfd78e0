//! Requests from the server to a client that opened with `initialize`.

use std::time::Duration;

use mcp_prompt::Server;
use mcp_prompt_wire::{builder, messages::*, server, service::*, stream::*};
use serde_json::{Value, json};

async fn with_a_user(server: &Server, version: &str) -> Client {
    let mut client = Client::of(server);
    let all = json!({"elicitation": {"form": {}, "url": {}}, "roots": {}, "sampling": {}});
    client.call(initialize(version, all)).await;
    client
}

fn respond(question: &Value, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": question["id"], "result": result})
}

fn greet(id: u32) -> Value {
    bare_get(id, "greet", json!({}))
}

#[tokio::test]
async fn each_question_is_a_request_and_a_bad_answer_is_asked_again() {
    for version in ["2025-06-18", "2025-11-25"] {
        let mut client = with_a_user(&server(), version).await;
        let mut sent = client.call(bare_get("mine", "interview", json!({}))).await;
        for (message, answer) in [
            ("Name?", accept("name", "Ada")),
            ("Age?", accept("age", 300)),
            ("Age?", json!(null)),
            ("Age?", accept("age", 36)),
        ] {
            assert_eq!(sent["method"], "elicitation/create");
            assert_eq!(sent["params"]["message"], message);
            client.assert_serves().await;
            sent = client.call(respond(&sent, answer)).await;
        }
        assert_eq!((text(&sent), &sent["id"]), ("Ada is 36", &json!("mine")));
    }
}

#[tokio::test]
async fn answers_may_come_in_any_order_and_only_from_the_stream_that_was_asked() {
    let server = server();
    let mut client = with_a_user(&server, HANDSHAKES[0]).await;
    let (first, second) = (client.call(greet(1)).await, client.call(greet(2)).await);
    let mut other = with_a_user(&server, HANDSHAKES[0]).await;
    other.send(respond(&first, accept("name", "Eve"))).await;
    other.assert_serves().await;

    let reply = client.call(respond(&second, accept("name", "Bob"))).await;
    assert_eq!((text(&reply), &reply["id"]), ("Hello Bob", &json!(2)));
    let error =
        json!({"jsonrpc": "2.0", "id": first["id"], "error": {"code": -1, "message": "no"}});
    assert_eq!(text(&client.call(error).await), "Hello cancelled");
}

#[tokio::test]
async fn urls_roots_and_sampling() {
    let mut client = with_a_user(&server(), HANDSHAKES[0]).await;
    client.send(bare_get(1, "survey", json!({}))).await;
    for question in [
        client.receive().await,
        client.receive().await,
        client.receive().await,
    ] {
        let result = match question["method"].as_str().unwrap() {
            "roots/list" => json!({"roots": []}),
            "sampling/createMessage" => {
                json!({"model": "m", "content": {"type": "text", "text": "hi"}})
            }
            _ => {
                assert!(question["params"]["elicitationId"].is_string());
                json!({"action": "accept"})
            }
        };
        client.send(respond(&question, result)).await;
    }
    assert_eq!(text(&client.receive().await), "0 hi");
}

#[tokio::test]
async fn nobody_is_asked_who_cannot_answer() {
    let server = server();
    for mut client in [
        Client::initialized(&server, HANDSHAKES[0]).await,
        with_a_user(&server, "2025-03-26").await,
    ] {
        assert_eq!(code(&client.call(greet(1)).await), -32021);
    }
    let request = post(&with_forms(greet(1))).with("mcp-protocol-version", HANDSHAKES[0]);
    assert_eq!(code(&call(&server, request).await.json()), -32021);
}

#[tokio::test]
async fn cancelling_the_request_withdraws_its_question() {
    let mut client = with_a_user(&server(), HANDSHAKES[0]).await;
    let question = client.call(greet(1)).await;
    let withdrawal = client.call(cancel(1)).await;
    assert_eq!(withdrawal["method"], "notifications/cancelled");
    assert_eq!(withdrawal["params"]["requestId"], question["id"]);
    client
        .send(respond(&question, accept("name", "late")))
        .await;
    assert!(client.finish().await.is_empty());
}

#[tokio::test]
async fn the_end_of_input_ends_the_wait() {
    let mut client = with_a_user(&server(), HANDSHAKES[0]).await;
    client.call(greet(1)).await;
    assert_error(
        client.finish().await.last().unwrap(),
        -32602,
        "stream ended",
    );
}

#[tokio::test(start_paused = true)]
async fn a_user_has_the_answer_time_and_not_the_render_time() {
    let mut client = with_a_user(&server(), HANDSHAKES[0]).await;
    let question = client.call(greet(1)).await;
    tokio::time::sleep(Duration::from_secs(599)).await;
    assert_eq!(
        text(&client.call(respond(&question, accept("name", "Ada"))).await),
        "Hello Ada"
    );
    client.call(greet(2)).await;
    tokio::time::sleep(Duration::from_secs(601)).await;
    assert_eq!(client.receive().await["method"], "notifications/cancelled");
    assert_error(&client.receive().await, -32602, "600s");
}

#[tokio::test(start_paused = true)]
async fn answers_and_cancellations_are_read_at_the_limit_of_requests_in_flight() {
    let server = builder()
        .limits(|limits| limits.requests_in_flight = 1)
        .build()
        .unwrap();
    let mut client = with_a_user(&server, HANDSHAKES[0]).await;
    let question = client.call(greet(1)).await;
    assert_eq!(
        text(&client.call(respond(&question, accept("name", "Ada"))).await),
        "Hello Ada"
    );
    client.call(greet(2)).await;
    assert_eq!(
        client.call(cancel(2)).await["method"],
        "notifications/cancelled"
    );
    client.assert_serves().await;
}

use mcp_prompt_wire::{builder, messages::*, server, service::*, stream::*, until_running};
use serde_json::{Value, json};

const BATCHING: &str = "2025-03-26";

fn by_id(mut replies: Value) -> Vec<Value> {
    let mut replies = std::mem::take(replies.as_array_mut().unwrap());
    replies.sort_by_key(|reply| reply["id"].as_i64());
    replies
}

#[tokio::test]
async fn each_request_in_a_batch_gets_its_reply() {
    let batch = json!([
        bare_get(1, "nap", json!({"text": "slow"})),
        bare_get(2, "echo", json!({"text": "quick"})),
        cancel(99),
        bare_get(3, "panics_later", json!({})),
        [bare(9, "ping", json!({}))],
        bare(4, "initialize", json!({"protocolVersion": BATCHING})),
        echo(5, "stateless"),
    ]);
    let server = server();
    let on_stream = Client::initialized(&server, BATCHING)
        .await
        .call(&batch)
        .await;
    for replies in [on_stream, call(&server, post(&batch)).await.json()].map(by_id) {
        assert_eq!([text(&replies[1]), text(&replies[2])], ["slow", "quick"]);
        assert_eq!(
            [0, 3, 4, 5].map(|at| code(&replies[at])),
            [-32600, -32603, -32600, -32600]
        );
        assert_eq!(replies.len(), 6);
    }
}

#[tokio::test]
async fn a_batch_of_notifications_gets_nothing_and_an_empty_one_an_error() {
    let mut client = Client::initialized(&server(), BATCHING).await;
    client.send(json!([cancel(1), cancel(2)])).await;
    assert_error(&client.call("[ ]").await, -32600, "empty");
    assert_eq!(code(&client.call("[{},").await), -32700);
    assert_eq!(
        call(&server(), post(&json!([cancel(1)]))).await.status(),
        202
    );
}

#[tokio::test]
async fn other_revisions_have_no_batches() {
    let batch = json!([bare(1, "ping", json!({}))]);
    assert_error(&once(&server(), &batch).await, -32600, BATCHING);
    for version in HANDSHAKES
        .into_iter()
        .filter(|version| *version != BATCHING)
    {
        let mut client = Client::initialized(&server(), version).await;
        assert_error(&client.call(&batch).await, -32600, BATCHING);
        let response = call(
            &server(),
            post(&batch).with("mcp-protocol-version", version),
        )
        .await;
        assert_eq!(response.status(), 400);
    }
}

#[tokio::test]
async fn one_request_of_a_batch_can_be_cancelled() {
    let server = server();
    let mut client = Client::initialized(&server, BATCHING).await;
    client
        .send(json!([
            bare_get(1, "hang", json!({})),
            bare(2, "ping", json!({}))
        ]))
        .await;
    until_running(&server, 1).await;
    let replies = client.call(cancel(1)).await;
    assert_eq!(replies, json!([{"jsonrpc": "2.0", "id": 2, "result": {}}]));
    until_running(&server, 0).await;
}

#[tokio::test]
async fn a_batchs_results_share_one_limit() {
    let server = builder()
        .limits(|limits| limits.result_bytes = 1500)
        .build()
        .unwrap();
    let batch = Value::from_iter((1..=3).map(|id| bare_get(id, "big", json!({"bytes": 600}))));
    let replies = by_id(call(&server, post(&batch)).await.json());
    assert_eq!(text(&replies[1]).len(), 600);
    assert_error(&replies[2], -32603, "1500 bytes");
    assert_eq!(replies[2]["id"], 3);
}

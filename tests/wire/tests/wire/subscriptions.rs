use std::time::Duration;

use mcp_prompt::{Principal, Prompt, Update};
use mcp_prompt_wire::{
    add, builder, messages::*, server, service::*, socket::*, soon, stream::*, until,
};
use serde_json::{Value, json};

const ACKNOWLEDGED: &str = "notifications/subscriptions/acknowledged";
const CHANGED: &str = "notifications/prompts/list_changed";

#[track_caller]
fn assert_notice(message: &Value, method: &str, id: impl Into<Value>) {
    assert_eq!(message["method"], method, "{message}");
    assert_eq!(message["params"]["_meta"][SUBSCRIPTION], id.into());
}

#[track_caller]
fn assert_graceful_end(reply: &Value, id: usize) {
    assert_eq!(
        (&reply["id"], &reply["result"]["resultType"]),
        (&json!(id), &json!("complete"))
    );
    assert_eq!(reply["result"]["_meta"][SUBSCRIPTION], id);
}

#[tokio::test]
async fn on_a_stream_from_acknowledgement_to_graceful_end() {
    let server = server();
    let mut client = Client::of(&server);
    assert_notice(&client.call(listen(1)).await, ACKNOWLEDGED, 1);
    assert_notice(&client.call(listen("two")).await, ACKNOWLEDGED, "two");
    add(&server, "a");
    let mut notices = [client.receive().await, client.receive().await];
    notices.sort_by_key(|notice| notice["params"]["_meta"][SUBSCRIPTION].is_string());
    assert_notice(&notices[0], CHANGED, 1);
    assert_notice(&notices[1], CHANGED, "two");

    client.send(cancel("two")).await;
    client.assert_serves().await;
    add(&server, "b");
    assert_notice(&client.receive().await, CHANGED, 1);

    server.shutdown();
    assert_graceful_end(&client.receive().await, 1);
    let closing = client.receive().await;
    assert_notice(&closing, "notifications/cancelled", 1);
    assert_eq!(closing["params"]["requestId"], 1);
    assert_eq!(client.output.next().await, None);
}

#[tokio::test]
async fn the_acknowledgement_is_first_even_if_input_ends_at_once() {
    let sent = transcript(&server(), listen(1).to_string().as_bytes()).await;
    assert_notice(&sent[0], ACKNOWLEDGED, 1);
    assert_graceful_end(&sent[1], 1);
}

#[tokio::test]
async fn over_http_from_acknowledgement_to_graceful_end() {
    let server = server();
    let (address, serving) = serve(&server).await;
    let mut listener = Connection::listening(address, 5).await;
    add(&server, "a");
    assert_notice(&listener.event().await.unwrap(), CHANGED, 5);
    server.shutdown();
    assert_graceful_end(&listener.event().await.unwrap(), 5);
    assert_eq!(listener.event().await, None);
    soon(serving).await.unwrap().unwrap();
}

#[tokio::test]
async fn only_what_was_asked_for_and_is_offered_is_sent() {
    let server = server();
    let mut client = Client::of(&server);
    let others = json!({"toolsListChanged": true, "resourceSubscriptions": ["file:///a"]});
    let first = client
        .call(with_param(listen(1), "notifications", others))
        .await;
    assert_eq!(first["params"]["notifications"], json!({}));
    let first = client.call(listen(2)).await;
    assert_eq!(
        first["params"]["notifications"],
        json!({"promptsListChanged": true})
    );
    add(&server, "a");
    assert_notice(&client.receive().await, CHANGED, 2);
    assert!(
        client
            .finish()
            .await
            .iter()
            .all(|it| it["method"] != CHANGED)
    );

    for filter in [
        Value::Null,
        json!([1]),
        json!({"promptsListChanged": "yes"}),
    ] {
        let reply = once(&server, with_param(listen(1), "notifications", filter)).await;
        assert_error(&reply, -32602, "notifications");
    }
}

#[tokio::test]
async fn a_change_to_a_hidden_prompt_is_told_only_to_those_who_see_it() {
    let server = server();
    let admin = server.with_caller(Principal::new("ada").with_scopes(["admin"]));
    let (mut anyone, mut admin) = (Client::of(&server), Client::of(&admin));
    anyone.call(listen(1)).await;
    admin.call(listen(1)).await;
    let hidden = Prompt::builder("hidden").scopes(["admin"]).render(|_| "x");
    server.update(Update::new().add(hidden)).unwrap();
    assert_notice(&admin.receive().await, CHANGED, 1);
    assert_graceful_end(&anyone.finish().await[0], 1);
}

#[tokio::test]
async fn a_handshake_gets_notices_without_asking_and_a_stateless_client_none() {
    for version in HANDSHAKES {
        let server = server();
        let (mut older, mut newer) = (
            Client::initialized(&server, version).await,
            Client::of(&server),
        );
        newer.assert_serves().await;
        add(&server, "a");
        assert_eq!(
            older.receive().await,
            json!({"jsonrpc": "2.0", "method": CHANGED, "params": {}})
        );
        assert!(older.finish().await.is_empty() && newer.finish().await.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_quiet_event_stream_is_kept_alive() {
    let response = open(&server(), post(&listen(1))).await;
    assert_eq!(response.headers()["x-accel-buffering"], "no");
    let mut body = response.into_body();
    assert_notice(
        &event(&next_frame(&mut body).await.unwrap()).unwrap(),
        ACKNOWLEDGED,
        1,
    );
    for _ in 0..10 {
        let frame = tokio::time::timeout(Duration::from_secs(30), next_frame(&mut body)).await;
        assert_eq!(event(&frame.unwrap().unwrap()), None);
    }
}

#[tokio::test]
async fn a_subscription_outlives_the_read_timeout() {
    let hasty = builder().limits(|limits| limits.http_read_time = Duration::from_millis(500));
    let server = hasty.build().unwrap();
    let address = serve(&server).await.0;
    let mut listener = Connection::listening(address, 1).await;
    Connection::to(address).await.until_closed().await;
    add(&server, "a");
    assert_notice(&listener.event().await.unwrap(), CHANGED, 1);
}

#[tokio::test]
async fn a_stalled_listener_holds_up_nobody_and_its_changes_merge() {
    let server = server();
    let mut stalled = open(&server, post(&listen(1))).await.into_body();
    let mut lively = Client::of(&server);
    lively.call(listen(2)).await;
    for round in 0..100 {
        add(&server, &format!("new-{round}"));
        assert_notice(&lively.receive().await, CHANGED, 2);
    }
    server.shutdown();
    let mut methods = Vec::new();
    while let Some(frame) = next_frame(&mut stalled).await {
        methods.extend(event(&frame).map(|mut it| it["method"].take()));
    }
    assert_eq!(methods, [json!(ACKNOWLEDGED), json!(CHANGED), Value::Null]);
}

#[tokio::test]
async fn closing_the_connection_frees_the_subscription() {
    let server = builder()
        .limits(|limits| limits.subscriptions = 1)
        .build()
        .unwrap();
    let listener = Connection::listening(serve(&server).await.0, 1).await;
    assert_error(
        &once(&server, listen(2)).await,
        OVER_LIMIT,
        "1 open subscriptions",
    );
    drop(listener);
    until(async || server.changes().is_ok()).await;
}

#[tokio::test]
async fn a_client_that_takes_no_events_cannot_listen() {
    let response = call(
        &server(),
        post(&listen(1)).with("accept", "application/json"),
    )
    .await;
    assert_eq!(response.status(), 406);
    assert_error(&response.json(), -32600, "text/event-stream");
}

//! Sessions of the handshake revisions over HTTP.

use std::net::SocketAddr;

use ::http::Request;
use mcp_prompt::{Principal, Server, server::ResponseBody};
use mcp_prompt_wire::{
    add, builder, messages::*, server, service::*, socket::*, soon, until_running,
};
use serde_json::{Value, json};

struct Session(String);

impl Session {
    async fn of(server: &Server, version: &str) -> Self {
        let hello = initialize(version, json!({"elicitation": {}}));
        Self(
            call(server, post(&hello))
                .await
                .header("mcp-session-id")
                .to_owned(),
        )
    }

    /// With no version header, as some hosts send it.
    fn post(&self, message: &Value) -> Request<String> {
        post(message).with("mcp-session-id", &self.0)
    }

    fn bodiless(&self, method: &str) -> Request<String> {
        post_text("")
            .to(method, "/mcp")
            .with("mcp-session-id", &self.0)
    }

    async fn stream(address: SocketAddr, request: Request<String>) -> Connection {
        let mut connection = Connection::to(address).await;
        connection.send(&request).await;
        assert_eq!(
            connection.head().await.header("content-type"),
            "text/event-stream"
        );
        connection
    }
}

fn greet() -> Value {
    bare_get(1, "greet", json!({}))
}

fn answer(question: &Value, name: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": question["id"], "result": accept("name", name)})
}

async fn next_event(body: &mut ResponseBody) -> Option<Value> {
    loop {
        if let Some(message) = event(&soon(next_frame(body)).await?) {
            return Some(message);
        }
    }
}

#[tokio::test]
async fn an_id_is_small_and_unique_whatever_the_client_says_of_itself() {
    let server = server();
    for name in ["", "a b\r\n.é", &"é".repeat(5000)] {
        let hello = initialize(
            HANDSHAKES[0],
            json!({"experimental": {"x": "y".repeat(5000)}}),
        );
        let hello = with_param(hello, "clientInfo", json!({"name": name, "version": "1"}));
        let id = async || {
            call(&server, post(&hello))
                .await
                .header("mcp-session-id")
                .to_owned()
        };
        let (first, second) = (id().await, id().await);
        assert!(first.len() < 256 && first.bytes().all(|byte| byte.is_ascii_graphic()));
        assert_ne!(first, second);
        let ping = Session(first).post(&bare(1, "ping", json!({})));
        assert_eq!(call(&server, ping).await.status(), 200);
    }
}

#[tokio::test]
async fn another_server_reads_the_version_from_the_id() {
    for (version, kind) in [("2025-11-25", "resource_link"), ("2025-03-26", "text")] {
        let session = Session::of(&server(), version).await;
        let reply = call(&server(), session.post(&bare_get(1, "media", json!({})))).await;
        assert_eq!(
            reply.json()["result"]["messages"][2]["content"]["type"],
            kind
        );
    }
}

#[tokio::test]
async fn an_unknown_id_gets_404_unless_the_request_needs_none() {
    let (server, unknown) = (server(), Session("1868a90c".into()));
    for request in [
        unknown.post(&greet()),
        unknown.post(&cancel(1)),
        unknown.post(&answer(&json!({"id": 1}), "Ada")),
        unknown.bodiless("GET"),
        unknown.bodiless("DELETE"),
    ] {
        let response = call(&server, request).await;
        assert_eq!(response.status(), 404);
        assert_error(&response.json(), -32600, "initialize");
    }
    let stateless = call(&server, unknown.post(&echo(1, "a"))).await;
    assert_eq!(
        (text(&stateless.json()), stateless.header("mcp-session-id")),
        ("a", "")
    );
    let hello = call(&server, unknown.post(&initialize(HANDSHAKES[0], json!({})))).await;
    assert_ne!(hello.header("mcp-session-id"), "");

    let session = Session::of(&server, HANDSHAKES[0]).await;
    for (header, value, status) in [
        ("mcp-protocol-version", STATELESS, 405),
        ("mcp-protocol-version", "2030-01-01", 400),
        ("accept", "application/json", 406),
    ] {
        assert_eq!(
            call(&server, session.bodiless("GET").with(header, value))
                .await
                .status(),
            status
        );
    }
}

#[tokio::test]
async fn questions_go_out_on_the_requests_stream_and_are_answered_by_post() {
    let session = Session::of(&server(), HANDSHAKES[0]).await;
    let server = server();
    let (address, _serving) = serve(&server).await;
    let mut asking = Session::stream(address, session.post(&greet())).await;
    let question = asking.event().await.unwrap();
    assert_eq!(question["method"], "elicitation/create");
    assert_eq!(
        call(&server, session.post(&answer(&question, "Ada")))
            .await
            .status(),
        202
    );
    assert_eq!(text(&asking.event().await.unwrap()), "Hello Ada");
    assert_eq!(asking.event().await, None);

    let only_json = session.post(&greet()).with("accept", "application/json");
    assert_eq!(code(&call(&server, only_json).await.json()), -32021);
    let quick = session.post(&bare_get(2, "echo", json!({"text": "a"})));
    assert_eq!(text(&call(&server, quick).await.json()), "a");
}

#[tokio::test]
async fn nobody_else_can_answer_cancel_or_end_a_request() {
    let server = server();
    let (session, other) = (
        Session::of(&server, HANDSHAKES[0]).await,
        Session::of(&server, HANDSHAKES[0]).await,
    );
    let ada = Principal::new("ada").with_tenant("acme");
    let mut asking = open(&server, session.post(&greet()).extended(ada.clone()))
        .await
        .into_body();
    let question = next_event(&mut asking).await.unwrap();
    for (session, who) in [
        (&session, Some(Principal::new("eve").with_tenant("acme"))),
        (&session, Some(Principal::new("ada"))),
        (&session, None),
        (&other, Some(ada.clone())),
    ] {
        let wrong = answer(&question, "Eve");
        for mut request in [
            session.post(&wrong),
            session.post(&cancel(1)),
            session.bodiless("DELETE"),
        ] {
            who.clone().map(|who| request.extensions_mut().insert(who));
            call(&server, request).await;
        }
    }
    // A token may be renewed with other scopes.
    let renewed = ada.with_scopes(["admin"]);
    call(
        &server,
        session.post(&answer(&question, "Ada")).extended(renewed),
    )
    .await;
    assert_eq!(text(&next_event(&mut asking).await.unwrap()), "Hello Ada");
}

#[tokio::test]
async fn cancelling_withdraws_every_question_and_sends_no_reply() {
    let server = server();
    let all = json!({"elicitation": {"url": {}}, "roots": {}, "sampling": {}});
    let hello = call(&server, post(&initialize(HANDSHAKES[0], all))).await;
    let session = Session(hello.header("mcp-session-id").to_owned());
    let mut asking = open(&server, session.post(&bare_get(1, "survey", json!({}))))
        .await
        .into_body();
    let mut asked = Vec::new();
    for _ in 0..3 {
        asked.push(next_event(&mut asking).await.unwrap()["id"].clone());
    }
    call(&server, session.post(&cancel(1))).await;
    while let Some(withdrawal) = next_event(&mut asking).await {
        assert_eq!(withdrawal["method"], "notifications/cancelled");
        asked.retain(|id| *id != withdrawal["params"]["requestId"]);
    }
    assert!(asked.is_empty());
}

#[tokio::test]
async fn a_cancellation_gets_through_at_the_limit_on_requests() {
    let server = builder()
        .limits(|limits| limits.requests_in_flight = 1)
        .build()
        .unwrap();
    let session = Session::of(&server, HANDSHAKES[0]).await;
    let mut waiting = Connection::of(&server).await;
    waiting
        .send(&session.post(&bare_get("a", "hang", json!({}))))
        .await;
    until_running(&server, 1).await;
    assert_eq!(call(&server, session.post(&greet())).await.status(), 503);
    assert_eq!(
        call(&server, session.post(&cancel("a"))).await.status(),
        202
    );
    assert!(waiting.response().await.events().is_empty());
    until_running(&server, 0).await;
}

#[tokio::test]
async fn a_change_is_told_on_the_newest_get_stream_alone() {
    let server = server();
    let (address, _serving) = serve(&server).await;
    let session = Session::of(&server, HANDSHAKES[1]).await;
    let mut older = Session::stream(address, session.bodiless("GET")).await;
    let mut newer = Session::stream(address, session.bodiless("GET")).await;
    add(&server, "new");
    assert_eq!(older.event().await, None);
    assert_eq!(
        newer.event().await.unwrap()["method"],
        "notifications/prompts/list_changed"
    );
    server.shutdown();
    assert_eq!(newer.event().await, None);
}

#[tokio::test]
async fn a_get_stream_is_a_subscription_and_no_request_in_flight() {
    let server =
        builder().limits(|limits| (limits.subscriptions, limits.requests_in_flight) = (1, 1));
    let server = server.build().unwrap();
    let first = Session::of(&server, HANDSHAKES[0]).await;
    let stream = open(&server, first.bodiless("GET")).await;
    let second = Session::of(&server, HANDSHAKES[0]).await;
    assert_eq!(open(&server, second.bodiless("GET")).await.status(), 503);
    drop(stream);
    assert_eq!(open(&server, second.bodiless("GET")).await.status(), 200);
}

#[tokio::test]
async fn delete_ends_what_is_open_and_the_id_with_it() {
    let server = server();
    let (address, _serving) = serve(&server).await;
    let session = Session::of(&server, HANDSHAKES[0]).await;
    let mut notices = Session::stream(address, session.bodiless("GET")).await;
    let mut asking = Session::stream(address, session.post(&greet())).await;
    asking.event().await.unwrap();

    assert_eq!(
        call(&server, session.bodiless("DELETE")).await.status(),
        200
    );
    assert_eq!(notices.event().await, None);
    assert_eq!(
        asking.event().await.unwrap()["method"],
        "notifications/cancelled"
    );
    assert_eq!(asking.event().await, None);
    assert_eq!(call(&server, session.post(&greet())).await.status(), 404);
}

#[tokio::test]
async fn an_audit_record_has_the_time_the_client_and_the_peer_in_both_eras() {
    let (sender, records) = std::sync::mpsc::channel();
    let server = builder().audit(move |record| sender.send(record.clone()).unwrap());
    let (server, began) = (server.build().unwrap(), std::time::SystemTime::now());
    let session = Session::of(&server, HANDSHAKES[0]).await;
    let info = json!({"name": "newer", "version": "1"});
    let stateless = with_meta(echo(1, "a"), "io.modelcontextprotocol/clientInfo", info);
    for (request, client) in [
        (session.post(&bare_get(1, "media", json!({}))), "test"),
        (post(&stateless), "newer"),
    ] {
        Connection::of(&server).await.call(request).await;
        let record = records.try_recv().unwrap();
        assert!(record.time >= began);
        let json = record.to_json();
        assert_eq!([&json["client"], &json["peer"]], [client, "127.0.0.1"]);
    }
}

#[tokio::test]
async fn an_empty_id_is_no_id() {
    let request = Session(String::new()).post(&bare_get(1, "echo", json!({"text": "a"})));
    assert_eq!(text(&call(&server(), request).await.json()), "a");
}

//! A plain function or hook that has always been quick, and then stalls.

use std::time::Duration;

use mcp_prompt_wire::{messages::*, service::post, socket::Connection, stream::Client};
use serde_json::{Value, json};

use crate::{on_http, on_pipes};

/// More runs than a function needs to prove itself quick.
const WARM_UP: usize = 200;
/// Longer than any test waits.
const FOR_EVER: u64 = 600_000;
const RUNTIMES: [&str; 2] = ["multi-thread", "current-thread"];

/// Requests for a function, and for a hook, that sleep for this many milliseconds.
const KINDS: [fn(u64) -> Value; 2] = [
    |millis| get("nap", "sleeps", json!({"millis": millis})),
    |millis| complete("nap", "sleeps", "millis", &millis.to_string()),
];

async fn warm_up(client: &mut Client, quick: Value) {
    for _ in 0..WARM_UP {
        assert!(client.call(&quick).await["result"].is_object());
    }
}

async fn warm_up_over_http(connection: &mut Connection, quick: Value) {
    for _ in 0..WARM_UP {
        assert!(connection.ask(quick.clone()).await["result"].is_object());
    }
}

#[tokio::test]
async fn on_stdio_it_holds_up_nothing_and_has_its_deadline() {
    for (runtime, sleep) in RUNTIMES
        .into_iter()
        .flat_map(|it| KINDS.map(|kind| (it, kind)))
    {
        let (mut process, mut client) = on_pipes(&[runtime, "run_time=3000"]);
        warm_up(&mut client, sleep(0)).await;
        // In one write, so that the first reply is still unsent when the stall begins.
        let requests = [echo(1, "before"), sleep(FOR_EVER), echo(2, "after")];
        client
            .write(requests.map(|it| format!("{it}\n")).concat())
            .await;
        assert_eq!(text(&client.receive().await), "before");
        assert_eq!(text(&client.receive().await), "after");
        assert_error(&client.receive().await, -32603, "3s");
        assert!(client.call(sleep(0)).await["result"].is_object());
        assert!(client.finish().await.is_empty());
        process.assert_exits_cleanly().await;
    }
}

#[tokio::test]
async fn on_stdio_it_reports_progress_and_can_be_cancelled() {
    let ((mut process, mut client), [sleep, _]) = (on_pipes(&[]), KINDS);
    warm_up(&mut client, sleep(0)).await;
    let stalled = with_meta(sleep(FOR_EVER), "progressToken", 7);
    assert_eq!(client.call(stalled).await["params"]["progressToken"], 7);
    client.send(cancel("nap")).await;
    assert!(client.finish().await.is_empty());
    process.assert_exits_cleanly().await;
}

#[tokio::test]
async fn on_stdio_its_result_comes_when_it_ends_even_in_a_batch() {
    let (_process, mut client) = on_pipes(&[]);
    client.call(initialize("2025-03-26", json!({}))).await;
    let sleep = |id, millis: u64| bare_get(id, "sleeps", json!({"millis": millis}));
    warm_up(&mut client, sleep(0, 0)).await;
    let replies = client.call(json!([sleep(1, 200), sleep(2, 0)])).await;
    let texts = replies.as_array().unwrap().iter().map(text);
    assert_eq!(Vec::from_iter(texts), ["slept"; 2]);
    assert_eq!(text(&client.call(sleep(3, 50)).await), "slept");
}

#[tokio::test]
async fn on_stdio_no_function_runs_on_a_thread_of_the_runtime() {
    let (_process, mut client) = on_pipes(&["current-thread"]);
    for _ in 0..2 * WARM_UP {
        let reply = client.call(with_forms(get(1, "thread", json!({})))).await;
        assert!(text(&reply).starts_with("mcp-"), "{reply}");
    }
}

#[tokio::test]
async fn on_stdio_code_behaves_the_same_before_and_after_a_stall() {
    for runtime in RUNTIMES {
        let (_process, mut client) = on_pipes(&[runtime]);
        for millis in [0, 150, 0] {
            let in_place = get(1, "in_place", json!({"millis": millis}));
            assert_eq!(text(&client.call(in_place).await), "slept");
            let yields = get(2, "yields", json!({}));
            assert_eq!(text(&client.call(yields).await), "yielded");
        }
    }
}

#[tokio::test]
async fn over_http_more_stalls_than_workers_hold_up_nothing() {
    for (settings, sleep) in ["workers=2", "workers=1", "current-thread"]
        .into_iter()
        .flat_map(|runtime| [["own", runtime], ["axum", runtime]])
        .flat_map(|it| KINDS.map(|kind| (it, kind)))
    {
        let (_process, address) = on_http(&settings).await;
        let mut connections = Vec::new();
        for _ in 0..8 {
            connections.push(Connection::to(address).await);
        }
        warm_up_over_http(&mut connections[0], sleep(0)).await;
        for connection in &mut connections {
            connection.send(&post(&sleep(FOR_EVER))).await;
        }
        for _ in 0..10 {
            Connection::to(address).await.assert_serves().await;
        }
    }
}

#[tokio::test]
async fn over_http_it_has_its_deadline_after_a_lull_or_with_one_thread() {
    for (runtime, lull) in [("workers=2", 1000), ("current-thread", 0)] {
        for sleep in KINDS {
            let (_process, address) = on_http(&[runtime, "run_time=1000"]).await;
            let mut connection = Connection::to(address).await;
            warm_up_over_http(&mut connection, sleep(0)).await;
            tokio::time::sleep(Duration::from_millis(lull)).await;
            assert_error(&connection.ask(sleep(FOR_EVER)).await, -32603, "1s");
        }
    }
}

//! The limits on what is open at once: HTTP refuses, and a byte stream waits.

use std::{collections::HashSet, time::Duration};

use mcp_prompt::Server;
use mcp_prompt_wire::{builder, messages::*, server, service::*, stream::*, until_running};
use serde_json::json;
use tokio::task::JoinSet;

use crate::in_two_sizes;

fn held(id: usize, bytes: usize) -> String {
    padded(&get(id, "held", json!({})), bytes)
}

/// On a paused clock, a sleep ends only when nothing else can run.
async fn settle() {
    tokio::time::sleep(Duration::from_millis(1)).await;
}

/// Of `limit` requests of this size at once all are admitted, and never more.
async fn assert_admits(fresh: impl Fn() -> Server, limit: usize, bytes: usize, words: &str) {
    tokio::time::pause();
    for count in [limit - 1, limit, limit + 1, limit * 10] {
        let (server, mut calls) = (fresh(), JoinSet::new());
        for id in 0..count {
            let (server, request) = (server.clone(), post(&get(id, "held", json!({}))));
            calls.spawn(async move { call(&server, request.map(|_| held(id, bytes))).await });
        }
        for _ in limit..count {
            let refused = calls.join_next().await.unwrap().unwrap();
            assert_eq!(
                (refused.status().as_u16(), refused.header("retry-after")),
                (503, "1")
            );
            assert_error(&refused.json(), OVER_LIMIT, words);
            assert!(refused.json()["id"].is_u64());
        }
        until_running(&server, count.min(limit)).await;
        server.get("release", []).await.unwrap();
        assert!(calls.join_all().await.iter().all(|it| it.status() == 200));

        let server = fresh();
        let Client {
            mut input,
            mut output,
        } = Client::of(&server);
        tokio::spawn(async move {
            for id in 0..count {
                let line = format!("\u{feff}{}\n", held(id, bytes - 3));
                tokio::io::AsyncWriteExt::write_all(&mut input, line.as_bytes())
                    .await
                    .unwrap();
            }
        });
        settle().await;
        assert_eq!(
            server.get("running", []).await.unwrap().text(),
            count.min(limit).to_string()
        );
        server.get("release", []).await.unwrap();
        let mut answered = HashSet::new();
        while let Some(reply) = output.next().await {
            assert!(text(&reply) == "0" && answered.insert(reply["id"].as_u64()));
        }
        assert_eq!(answered.len(), count);
    }
}

in_two_sizes!(requests(64), full(1024));
async fn requests(limit: usize) {
    let fresh = || {
        builder()
            .limits(|it| it.requests_in_flight = limit)
            .build()
            .unwrap()
    };
    assert_admits(fresh, limit, 300, &format!("{limit} requests in flight")).await;
}

in_two_sizes!(bytes(1 << 20), full(256 << 20));
async fn bytes(limit: usize) {
    let fresh = || {
        builder()
            .limits(|it| it.bytes_in_flight = limit)
            .build()
            .unwrap()
    };
    assert_admits(fresh, 32, limit / 32, &format!("{limit} bytes")).await;
}

in_two_sizes!(subscriptions(100), full(10_000));
async fn subscriptions(limit: usize) {
    for count in [limit - 1, limit, limit + 1, limit * 10] {
        let server = builder()
            .limits(|it| it.subscriptions = limit)
            .build()
            .unwrap();
        let mut client = Client::of(&server);
        for id in 0..count {
            let first = client.call(listen(id)).await;
            match id < limit {
                true => assert_eq!(first["params"]["_meta"][SUBSCRIPTION], id),
                false => assert_error(&first, OVER_LIMIT, &format!("{limit} open subscriptions")),
            }
        }
        client.assert_serves().await;
        assert_eq!(client.finish().await.len(), 2 * count.min(limit));
    }
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_is_not_read_leaves_room_for_other_streams() {
    let server = server();
    let Client {
        mut input,
        output: _unread,
    } = Client::of(&server);
    let lines = format!("{}\n", get(1, "nap", json!({"text": "z".repeat(1000)}))).repeat(3000);
    tokio::spawn(
        async move { tokio::io::AsyncWriteExt::write_all(&mut input, lines.as_bytes()).await },
    );
    tokio::time::sleep(Duration::from_secs(1)).await;
    Client::of(&server).assert_serves().await;
}

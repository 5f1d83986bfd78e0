//! Cancellations, catalog swaps and shutdown, under load.

use std::collections::HashSet;

use mcp_prompt_wire::{messages::*, service::*, socket::*, soon, stream::Client, until};
use serde_json::json;
use tokio::{io::AsyncWriteExt, task::JoinSet};

use crate::{in_two_sizes, on_http, on_pipes};

in_two_sizes!(cancellations(20), full(1000));
async fn cancellations(rounds: usize) {
    let (process, mut client) = on_pipes(&[]);
    let mut warm = 0;
    for round in 0..rounds {
        let ids = round * 500..(round + 1) * 500;
        let hangs = ids
            .clone()
            .map(|id| format!("{}\n", get(id, "hang", json!({}))));
        let cancels = ids.map(|id| format!("{0}\n{0}\n{1}\n", cancel(id), cancel("never sent")));
        client.write(hangs.chain(cancels).collect::<String>()).await;
        if round == rounds / 4 {
            warm = process.resident_kib();
        }
    }
    until(async || text(&client.call(get("probe", "running", json!({}))).await) == "0").await;
    let end = process.resident_kib();
    println!(
        "{} cancelled requests: KiB {warm} at a quarter, {end} at the end",
        rounds * 500
    );
    assert!(end < warm + (8 << 10));
    assert!(client.finish().await.is_empty());
}

#[tokio::test]
async fn a_cancellation_that_races_its_reply_leaves_one_reply_or_none() {
    let (
        mut process,
        Client {
            mut input,
            mut output,
        },
    ) = on_pipes(&[]);
    tokio::spawn(async move {
        for id in 0..3000 {
            let request = get(id, "big_later", json!({"bytes": 1}));
            let lines = format!("{request}\n{}\n", cancel(id / 2 * 2 - id % 20 * 2 - 2));
            input.write_all(lines.as_bytes()).await.unwrap();
        }
    });
    let mut answered = HashSet::new();
    while let Some(reply) = output.next().await {
        assert!(text(&reply) == "x" && answered.insert(reply["id"].as_i64().unwrap()));
    }
    assert!((1..3000).step_by(2).all(|id| answered.contains(&id)));
    process.assert_exits_cleanly().await;
}

in_two_sizes!(catalog_swaps(100), full(10_000));
async fn catalog_swaps(swaps: usize) {
    let (process, address) = on_http(&[]).await;
    let mut control = Connection::to(address).await;
    let stable = names(&control.ask(list(0)).await).join(" ");
    let (mut stalled, mut readers) = (Connection::listening(address, 1).await, JoinSet::new());
    for _ in 0..4 {
        let stable = stable.clone();
        readers.spawn(async move {
            let mut connection = Connection::to(address).await;
            for _ in 0..swaps {
                let listed = names(&connection.ask(list(1)).await).join(" ");
                assert_eq!(listed.replace(" flicker", ""), stable);
                let reply = connection.ask(get(2, "flicker", json!({}))).await;
                assert!(reply["error"]["code"] == -32602 || text(&reply) == "flicker");
            }
        });
    }
    for _ in 0..swaps {
        assert_eq!(
            text(
                &control
                    .ask(get(3, "swap", json!({"name": "flicker"})))
                    .await
            ),
            "swapped"
        );
    }
    readers.join_all().await;
    assert_eq!(
        stalled.event().await.unwrap()["method"],
        "notifications/prompts/list_changed"
    );
    println!(
        "{swaps} swaps under 4 readers: peak {} KiB",
        process.peak_kib()
    );
}

#[tokio::test]
async fn shutdown_under_http_load_cuts_no_reply_short() {
    let (mut process, address) = on_http(&[]).await;
    let (mut workers, mut listener) = (JoinSet::new(), Connection::listening(address, 1).await);
    for _ in 0..20 {
        let mut connection = Connection::to(address).await;
        connection.assert_serves().await;
        workers.spawn(async move {
            let request = encode(&post(&get(1, "nap", json!({"text": "z"}))));
            while connection.0.write_all(&request).await.is_ok()
                && matches!(soon(connection.0.get_ref().peek(&mut [0])).await, Ok(1))
            {
                assert_eq!(text(&connection.response().await.json()), "z");
            }
        });
    }
    let mut slow = Connection::to(address).await;
    slow.ask(get(2, "nap", json!({"millis": 100, "text": "z"})))
        .await;
    assert_eq!(text(&slow.ask(get(4, "stop", json!({}))).await), "stopping");
    assert_eq!(listener.event().await.unwrap()["id"], 1);
    workers.join_all().await;
    process.assert_exits_cleanly().await;
}

#[tokio::test]
async fn shutdown_under_stdio_load_answers_everything_before_it() {
    let (
        mut process,
        Client {
            mut input,
            mut output,
        },
    ) = on_pipes(&[]);
    tokio::spawn(async move {
        for id in 0..100_000 {
            let request = match id {
                2000 => get(id, "stop", json!({})),
                _ => get(id, "nap", json!({"millis": 20, "text": "z"})),
            };
            input.write_all(format!("{request}\n").as_bytes()).await?;
        }
        std::io::Result::Ok(())
    });
    let mut answered = HashSet::new();
    while let Some(reply) = output.next().await {
        assert!(reply["result"].is_object() && answered.insert(reply["id"].as_u64().unwrap()));
    }
    assert!((0..=2000).all(|id| answered.contains(&id)) && answered.len() < 10_000);
    process.assert_exits_cleanly().await;
}

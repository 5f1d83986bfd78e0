//! One HTTP caller takes all that it can, and the others are still served.

use std::net::SocketAddr;

use mcp_prompt_wire::{messages::*, service::*, socket::*, until};
use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::{MIB, in_two_sizes, on_http, until_running_at};

const GREEDY: u8 = 2;
/// Our own listener, and axum with `ConnectInfo`.
const LISTENERS: [&str; 2] = ["own", "axum"];

async fn assert_reads_a_file(mut connection: Connection) {
    let reply = connection.ask(get(1, "reads_a_file", json!({}))).await;
    assert_eq!(text(&reply), "read");
}

in_two_sizes!(
    results_that_nobody_reads_count_against_the_limit(24, 8, 10),
    full(256, 16, 100)
);
async fn results_that_nobody_reads_count_against_the_limit(
    limit_mib: usize,
    result_mib: usize,
    count: usize,
) {
    let limit = format!("bytes_in_flight={}", limit_mib * MIB);
    let size = json!({"bytes": result_mib * MIB});
    let with_progress = get(1, "big_with_progress", size.clone());
    let requests = [
        post(&get(1, "big", size.clone())),
        post(&get(1, "big_later", size.clone())).with("accept", "text/event-stream"),
        post(&with_meta(with_progress, "progressToken", 1)),
    ];
    for listener in LISTENERS {
        for request in &requests {
            // On a slow machine, the first clients would be dropped before the last has asked.
            let (process, address) = on_http(&[listener, &limit, "http_read_time=600000"]).await;
            let (idle, mut unread) = (process.resident_kib(), Vec::new());
            for _ in 0..count {
                let mut connection = Connection::from_caller(GREEDY, address).await;
                connection.send(request).await;
                let status = connection.head().await.status();
                assert!(status == 200 || status == 503);
                unread.push(connection);
            }
            let mut same_caller = Connection::from_caller(GREEDY, address).await;
            let refused = same_caller.call(post(&get(7, "big", size.clone()))).await;
            assert_eq!(refused.status(), 503);
            assert_eq!(refused.header("retry-after"), "1");
            assert_error(&refused.json(), OVER_LIMIT, "replies in flight");
            assert_eq!(refused.json()["id"], 7);
            same_caller.assert_serves().await;

            let large = get(2, "big", json!({"bytes": MIB}));
            assert_eq!(
                text(&Connection::to(address).await.ask(large).await).len(),
                MIB
            );
            // Besides what is counted: the result being made, its JSON, and spare buffers.
            let grown_mib = (process.peak_kib() - idle) >> 10;
            assert!(grown_mib < limit_mib + 6 * result_mib, "{grown_mib} MiB");

            drop(unread);
            let again = post(&get(3, "big", size.clone()));
            until(async || same_caller.call(again.clone()).await.status() == 200).await;
        }
    }
}

#[tokio::test]
async fn a_burst_of_requests_for_large_results_does_not_make_them_all_at_once() {
    let (process, address) = on_http(&[&format!("bytes_in_flight={}", 16 * MIB)]).await;
    let request = post(&get(1, "big", json!({"bytes": 8 * MIB})));
    let mut unread = Vec::new();
    for _ in 0..50 {
        unread.push(Connection::to(address).await);
    }
    // The server learns a prompt's size from its first result.
    assert_eq!(unread[0].call(request.clone()).await.status(), 200);
    for connection in &mut unread {
        connection.send(&request).await;
    }
    for connection in &mut unread {
        let status = connection.head().await.status();
        assert!(status == 200 || status == 503);
    }
    assert!(process.peak_kib() < 256 << 10, "{} KiB", process.peak_kib());
}

#[tokio::test]
async fn slow_gets_take_most_of_the_limit_and_leave_room_for_others() {
    for listener in LISTENERS {
        let (_process, address) = on_http(&[listener]).await;
        let mut slow = Vec::new();
        for id in 0..1024 {
            let mut connection = Connection::from_caller(GREEDY, address).await;
            connection.send(&post(&get(id, "held", json!({})))).await;
            slow.push(connection);
        }
        // The probe is a request too, and may take the place of one.
        until(async || running(address).await >= 895).await;
        let mut other = Connection::from_caller(3, address).await;
        other.assert_serves().await;
        other.ask(get(1, "release", json!({}))).await;
        for connection in &mut slow {
            let response = connection.response().await;
            if response.status() != 200 {
                assert_error(
                    &response.json(),
                    OVER_LIMIT,
                    "share of the limit of 1024 requests",
                );
            }
        }
    }
}

async fn running(address: SocketAddr) -> usize {
    let reply = Connection::to(address)
        .await
        .ask(get(0, "running", json!({})))
        .await;
    text(&reply).parse().unwrap()
}

/// Whether the kernel still holds bytes on their way from `client` to `server`.
fn has_unread_bytes(client: SocketAddr, server: SocketAddr) -> bool {
    const ESTABLISHED: &str = "01";
    let [client, server] = [client, server].map(|end| format!(":{:04X}", end.port()));
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    sockets.lines().any(|line| {
        let fields: Vec<_> = line.split_whitespace().collect();
        let [_, local, remote, ESTABLISHED, queues, ..] = fields[..] else {
            return false;
        };
        let (unsent, unread) = queues.split_once(':').unwrap();
        let joins = |from, to| local.ends_with(from) && remote.ends_with(to);
        (joins(&client, &server) && unsent != "00000000")
            || (joins(&server, &client) && unread != "00000000")
    })
}

#[tokio::test]
async fn stalled_uploads_leave_room_for_others() {
    let (_process, address) = on_http(&["http_read_time=600000"]).await;
    let upload = encode(&post(&list(1)).map(|_| padded(&list(1), 16 * MIB)));
    let mut stalled = Vec::new();
    for _ in 0..17 {
        let mut connection = Connection::from_caller(GREEDY, address).await;
        let client = connection.0.get_ref().local_addr().unwrap();
        // The last ones are refused, and may be closed.
        let _ = connection.0.write_all(&upload[..upload.len() - 1]).await;
        // Bytes count as they are read. If these lagged, this upload could be refused in place of
        // a later one.
        until(async || !has_unread_bytes(client, address)).await;
        stalled.push(connection);
    }
    assert_eq!(stalled[16].head().await.status(), 503);
    Connection::from_caller(GREEDY, address)
        .await
        .assert_serves()
        .await;
    let long = "x".repeat(MIB);
    assert!(text(&Connection::to(address).await.ask(echo(1, &long)).await) == long);
}

#[tokio::test]
async fn silent_connections_make_way_for_new_callers_from_any_address() {
    let (process, address) = on_http(&["descriptors=1024", "http_read_time=600000"]).await;
    let mut kept = Connection::from_caller(GREEDY, address).await;
    kept.assert_serves().await;
    let mut silent = Vec::new();
    for n in 0..1500 {
        // First from one address, and then from many.
        let caller = if n < 1030 {
            GREEDY
        } else {
            10 + (n % 200) as u8
        };
        silent.push(Connection::from_caller(caller, address).await);
    }
    for caller in [1, GREEDY] {
        assert_reads_a_file(Connection::from_caller(caller, address).await).await;
    }
    kept.assert_serves().await;
    assert!(process.descriptors() < 950);
}

#[tokio::test]
async fn subscriptions_cannot_take_every_connection() {
    let (_process, address) = on_http(&["descriptors=1024"]).await;
    let (mut connections, mut subscribed) = (Vec::new(), 0);
    for id in 0..1030 {
        let mut connection = Connection::from_caller(GREEDY, address).await;
        connection.send(&post(&listen(id))).await;
        subscribed +=
            usize::from(connection.head().await.header("content-type") == "text/event-stream");
        connections.push(connection);
    }
    assert!((600..800).contains(&subscribed), "{subscribed}");
    for caller in [1, GREEDY] {
        assert_reads_a_file(Connection::from_caller(caller, address).await).await;
    }
    let _another_caller = Connection::listening(address, 1).await;
    Connection::to(address)
        .await
        .ask(get(1, "swap", json!({"name": "new"})))
        .await;
    connections[0].event().await.unwrap();
    let notice = connections[0].event().await.unwrap();
    assert_eq!(notice["method"], "notifications/prompts/list_changed");
}

#[tokio::test]
async fn slow_gets_and_open_questions_leave_a_connection_for_what_ends_them() {
    for name in ["hang", "greet"] {
        let (_process, address) = on_http(&["descriptors=128"]).await;
        let hello = post(&initialize(HANDSHAKES[0], json!({"elicitation": {}})));
        let hello = Connection::to(address).await.call(hello).await;
        let in_session =
            |message| post(&message).with("mcp-session-id", hello.header("mcp-session-id"));
        let mut open = Vec::new();
        for id in 0..130 {
            let request = with_meta(bare_get(id, name, json!({})), "progressToken", 1);
            let mut connection = Connection::to(address).await;
            connection.send(&in_session(request)).await;
            if connection.head().await.header("content-type") == "text/event-stream" {
                open.push(connection);
            }
        }
        assert!((80..98).contains(&open.len()), "{}", open.len());
        let mut another = Connection::to(address).await;
        assert_eq!(another.call(in_session(cancel(0))).await.status(), 202);
        while open[0].event().await.is_some() {}
    }
}

#[tokio::test]
async fn a_caller_whose_connections_are_all_busy_is_refused_one_more() {
    // 112 connections, of which one caller gets 98.
    let (_process, address) = on_http(&["descriptors=128"]).await;
    let mut busy = Vec::new();
    for id in 0..48 {
        let mut connection = Connection::from_caller(GREEDY, address).await;
        connection.send(&post(&listen(id))).await;
        assert_eq!(connection.head().await.status(), 200);
        busy.push(connection);
    }
    for id in 0..50 {
        let mut connection = Connection::from_caller(GREEDY, address).await;
        connection.send(&post(&get(id, "hang", json!({})))).await;
        busy.push(connection);
    }
    until(async || running(address).await >= 49).await;
    let refused = loop {
        let mut connection = Connection::from_caller(GREEDY, address).await;
        let progress = with_meta(get(1, "hang", json!({})), "progressToken", 1);
        connection.send(&post(&progress)).await;
        match connection.head().await {
            head if head.status() == 200 => busy.push(connection),
            head => break head,
        }
    };
    assert_eq!(
        (refused.status().as_u16(), refused.header("retry-after")),
        (503, "1")
    );
    assert_reads_a_file(Connection::to(address).await).await;
    drop(busy);
    until_running_at(address, 0).await;
}

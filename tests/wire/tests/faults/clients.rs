//! Clients that stall, trickle, half close, vanish or come in crowds.

use std::time::Duration;

use mcp_prompt_wire::{messages::*, service::*, socket::*, until};
use serde_json::json;
use tokio::{
    io::AsyncWriteExt,
    time::{sleep, timeout},
};

use crate::{MIB, in_two_sizes, on_http, on_pipes, until_running_at};

#[tokio::test]
async fn a_stdio_client_that_never_reads_is_slowed_and_loses_nothing() {
    for prompt in ["big", "big_later"] {
        let (process, mut client) = on_pipes(&[]);
        client.assert_serves().await;
        let idle = process.resident_kib();
        // Shorter than a pipe's atomic write, so that a timeout leaves no half line.
        let line = format!("{}\n", get(1, prompt, json!({"bytes": 10_000})));
        let (mut sent, stall) = (0, Duration::from_millis(500));
        while timeout(stall, client.input.write_all(line.as_bytes()))
            .await
            .is_ok()
        {
            sent += 1;
            assert!(sent < 20_000, "the server keeps reading");
        }
        let grown = process.peak_kib() - idle;
        println!("{prompt} and no reader: stalled after {sent} requests, {grown} KiB more");
        assert!(grown < 100 << 10);
        assert!(
            client
                .finish()
                .await
                .iter()
                .map(|it| text(it).len())
                .eq(vec![10_000; sent])
        );
    }
}

#[tokio::test]
async fn large_replies_that_are_never_read_do_not_pile_up() {
    for prompt in ["big", "big_later"] {
        let (process, mut client) = on_pipes(&[]);
        client.assert_serves().await;
        let (idle, count) = (process.resident_kib(), 250);
        let line = format!("{}\n", get(1, prompt, json!({"bytes": 4 * MIB})));
        client.write(line.repeat(count)).await;
        // Gives a server that would run ahead the time to do so.
        sleep(Duration::from_millis(500)).await;
        for _ in 0..30 {
            assert!(client.output.line().await.unwrap().len() > 4 * MIB);
        }
        let grown = process.peak_kib() - idle;
        assert!(grown < 160 << 10, "{prompt}: {grown} KiB more");
    }
}

#[tokio::test]
async fn an_http_client_that_never_reads_is_dropped() {
    let (process, address) = on_http(&["http_read_time=500"]).await;
    let (idle, descriptors) = (process.resident_kib(), process.descriptors());
    let mut connection = Connection::to(address).await;
    connection
        .write(&encode(&post(&get(1, "big", json!({"bytes": MIB})))).repeat(100))
        .await;
    connection.head().await;
    until(async || process.descriptors() == descriptors).await;
    assert!(process.peak_kib() - idle < 32 << 10);
    Connection::to(address).await.assert_serves().await;
}

#[tokio::test]
async fn trickling_does_not_extend_the_time_for_a_head_or_a_body() {
    let (_process, address) = on_http(&["http_read_time=300"]).await;
    let whole_head = head(&post(&list(1)), "content-length: 1000000");
    for (start, wanted) in [
        (&b"POST /mcp HTTP/1.1\r\nx: "[..], ""),
        (&whole_head, "HTTP/1.1 408"),
    ] {
        let mut connection = Connection::to(address).await;
        connection.write(start).await;
        let mut byte = [0];
        until(async || {
            let _ = connection.0.write_all(b" ").await;
            timeout(
                Duration::from_millis(20),
                connection.0.get_ref().peek(&mut byte),
            )
            .await
            .is_ok()
        })
        .await;
        assert!(
            connection
                .until_closed()
                .await
                .starts_with(wanted.as_bytes())
        );
    }
}

#[tokio::test]
async fn slow_senders_use_up_no_limit_and_are_served_in_the_end() {
    let (process, address) = on_http(&[]).await;
    let (idle, mut slow) = (process.resident_kib(), Vec::new());
    let bytes = encode(&post(&echo(1, "slow")));
    let (start, end) = bytes.split_at(bytes.len() - 5);
    for round in 0..600 {
        let mut connection = Connection::to(address).await;
        let huge = head(&post(&list(1)), "content-length: 16000000");
        connection
            .write(if round == 0 { start } else { &huge })
            .await;
        slow.push(connection);
    }
    Connection::to(address).await.assert_serves().await;
    slow[0].write(end).await;
    assert_eq!(text(&slow[0].response().await.json()), "slow");
    assert!(process.peak_kib() - idle < 64 << 10);
}

#[tokio::test]
async fn an_oversized_or_broken_head_ends_only_its_connection() {
    let (_process, address) = on_http(&[]).await;
    let huge = encode(&post(&list(1)).with("cookie", &"x".repeat(200_000)));
    for (bytes, status) in [(&huge[..], 431), (b"\x16\x03\x01 hello\r\n\r\n", 400)] {
        let mut connection = Connection::to(address).await;
        let _ = connection.0.write_all(bytes).await;
        assert_eq!(connection.head().await.status(), status);
        Connection::to(address).await.assert_serves().await;
    }
}

#[tokio::test]
async fn half_closing_counts_as_leaving_at_every_byte() {
    let (process, address) = on_http(&[]).await;
    let descriptors = process.descriptors();
    let bytes = encode(&post(&get(1, "hang", json!({}))));
    for length in 0..=bytes.len() {
        let mut connection = Connection::to(address).await;
        connection.write(&bytes[..length]).await;
        connection.0.shutdown().await.unwrap();
        assert!(!connection.until_closed().await.starts_with(b"HTTP/1.1 200"));
    }
    until_running_at(address, 0).await;
    until(async || process.descriptors() == descriptors).await;
}

in_two_sizes!(disconnects_in_mid_render(5), full(100));
async fn disconnects_in_mid_render(rounds: usize) {
    let (process, address) = on_http(&[]).await;
    let descriptors = process.descriptors();
    let plain = get(1, "hang", json!({}));
    let requests = [with_meta(plain.clone(), "progressToken", 1), plain];
    for _ in 0..rounds {
        let mut connections = Vec::new();
        for request in requests.iter().cycle().take(100) {
            let mut connection = Connection::to(address).await;
            connection.send(&post(request)).await;
            connections.push(connection);
        }
        until_running_at(address, 100).await;
        drop(connections);
        until_running_at(address, 0).await;
    }
    until(async || process.descriptors() == descriptors).await;
    println!(
        "{} disconnects: peak {} KiB",
        rounds * 100,
        process.peak_kib()
    );
}

#[tokio::test]
async fn an_exhausted_descriptor_table_is_survived() {
    let (process, address) = on_http(&["descriptors=40"]).await;
    let mut first = Connection::to(address).await;
    first.assert_serves().await;
    let mut crowd = Vec::new();
    for _ in 0..80 {
        crowd.push(Connection::to(address).await);
    }
    until(async || process.descriptors() >= 40).await;
    first.assert_serves().await;
    let mut last = crowd.pop().unwrap();
    drop(crowd);
    last.assert_serves().await;
}

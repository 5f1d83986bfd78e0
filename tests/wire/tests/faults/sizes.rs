//! Each limit of size or count: at it, one past it, and at ten times. Quick forms divide the
//! default sizes by 64.

use mcp_prompt::{Limits, Server};
use mcp_prompt_wire::{builder, messages::*, named, service::*, socket::*, stream::*};
use serde_json::{Map, Value, json};

use crate::{MIB, in_two_sizes, on_http, on_pipes};

fn around(limit: usize) -> [(usize, bool); 4] {
    [
        (limit - 1, true),
        (limit, true),
        (limit + 1, false),
        (limit * 10, false),
    ]
}

#[track_caller]
fn assert_verdict(reply: &Value, fits: bool, code: i64, limit: usize) {
    match fits {
        true => assert!(reply["result"].is_object(), "{reply}"),
        false => assert_error(reply, code, &limit.to_string()),
    }
}

#[test]
fn the_defaults_are_as_documented() {
    let it = Limits::default();
    let sizes = [
        it.message_bytes,
        it.argument_bytes,
        it.result_bytes,
        it.bytes_in_flight,
    ];
    assert_eq!(sizes, [16, 4, 32, 256].map(|mib| mib * MIB));
    let counts = [
        it.arguments,
        it.batch_messages,
        it.json_depth,
        it.requests_in_flight,
        it.subscriptions,
        it.page_size,
    ];
    assert_eq!(counts, [256, 100, 128, 1024, 10_000, 1000]);
    let times = [
        it.render_time,
        it.completion_time,
        it.http_read_time,
        it.answer_time,
    ];
    assert_eq!(times.map(|time| time.as_secs()), [60, 5, 30, 600]);
}

in_two_sizes!(a_message(1 << 18), full(16 << 20));
async fn a_message(limit: usize) {
    let setting = format!("message_bytes={limit}");
    let (process, mut client) = on_pipes(&[&setting]);
    let (http_process, address) = on_http(&[&setting]).await;
    for (size, fits) in around(limit) {
        let message = padded(&echo(7, "a"), size);
        for ending in ["", "\r"] {
            let reply = client.call(format!("{message}{ending}")).await;
            assert_verdict(&reply, fits, -32600, limit);
            assert_eq!(reply["id"], 7);
        }
        let (declared, chunked) = (
            format!("content-length: {size}"),
            format!("{size:x}\r\n{message}\r\n0\r\n\r\n"),
        );
        for (framing, body) in [
            (&*declared, &message),
            ("transfer-encoding: chunked", &chunked),
        ] {
            let mut connection = Connection::to(address).await;
            connection.write(&head(&post(&echo(7, "a")), framing)).await;
            // As simple clients do, it sends everything before it reads anything.
            connection.write(body.as_bytes()).await;
            let response = connection.response().await;
            assert_eq!(response.status(), if fits { 200 } else { 413 });
            assert_verdict(&response.json(), fits, -32600, limit);
        }
    }
    let peaks = [process.peak_kib(), http_process.peak_kib()];
    println!("messages of up to ten times {limit} bytes: peak KiB on stdio and HTTP {peaks:?}");
    assert!(peaks.iter().all(|peak| peak << 10 < 32 * MIB + 3 * limit));
}

in_two_sizes!(an_endless_line(128), full(1024));
async fn an_endless_line(mib: usize) {
    let (process, mut client) = on_pipes(&[]);
    client.assert_serves().await;
    let (idle, piece, began) = (
        process.resident_kib(),
        vec![b'x'; MIB],
        std::time::Instant::now(),
    );
    client.write(r#"{"params":""#).await;
    for _ in 0..mib {
        client.write(&piece).await;
    }
    let reply = client.call(r#"","id":7}"#).await;
    assert_error(&reply, -32600, "16777216 bytes");
    assert_eq!(reply["id"], 7);
    let (took, peak) = (began.elapsed(), process.peak_kib());
    for _ in 0..3 {
        client.assert_serves().await;
    }
    let after = process.resident_kib();
    println!("a line of {mib} MiB: {took:?}; KiB idle {idle}, peak {peak}, after {after}");
    assert!(peak - idle < 40 << 10);
}

fn scaled(divisor: usize) -> Server {
    let builder = builder().limits(|limits| {
        limits.message_bytes = usize::MAX;
        limits.argument_bytes /= divisor;
        limits.result_bytes /= divisor;
    });
    builder.build().unwrap()
}

in_two_sizes!(an_argument(64), full(1));
async fn an_argument(divisor: usize) {
    let server = scaled(divisor);
    let limit = server.limits().argument_bytes;
    for (size, fits) in around(limit) {
        let value = "x".repeat(size);
        for request in [echo(1, &value), complete(1, "pick", "word", &value)] {
            assert_verdict(&once(&server, request).await, fits, -32602, limit);
        }
    }
}

in_two_sizes!(a_result(64), full(1));
async fn a_result(divisor: usize) {
    let server = scaled(divisor);
    let limit = server.limits().result_bytes;
    // The limit counts the JSON around the text too.
    for (size, fits) in [(limit - 100, true), (limit, false), (limit * 10, false)] {
        for prompt in ["big", "big_later"] {
            let reply = once(&server, get(1, prompt, json!({"bytes": size}))).await;
            assert_verdict(&reply, fits, -32603, limit);
        }
    }
}

#[tokio::test]
async fn a_hook_that_returns_too_much() {
    let server = scaled(64);
    let reply = once(&server, complete(1, "hooks", "many", "")).await;
    let completion = &reply["result"]["completion"];
    assert_eq!(completion["values"].as_array().unwrap().len(), 100);
    assert_eq!(completion["total"], 200_000);

    let limit = server.limits().result_bytes;
    for (size, fits) in [
        (limit / 100 - 10, true),
        (limit / 100, false),
        (limit / 10, false),
    ] {
        let reply = once(&server, complete(1, "hooks", "wide", &size.to_string())).await;
        assert_verdict(&reply, fits, -32603, limit);
    }
}

#[tokio::test]
async fn the_count_of_arguments() {
    let (_process, mut client) = on_pipes(&[]);
    for (count, fits) in around(256) {
        let given: Map<_, _> = (0..count).map(|n| (format!("a{n}"), json!(""))).collect();
        let request = with_param(
            complete(1, "pick", "word", ""),
            "context",
            json!({"arguments": given}),
        );
        assert_verdict(&client.call(request).await, fits, -32602, 256);
        let reply = client.call(get(1, "typed", given.into())).await;
        assert_eq!(reply.to_string().contains("limit of 256 arguments"), !fits);
    }
}

#[tokio::test]
async fn the_messages_of_a_batch() {
    let (_process, address) = on_http(&[]).await;
    let mut connection = Connection::to(address).await;
    for (count, fits) in around(100) {
        let batch = (0..count).map(|id| bare_get(id, "nap", json!({"text": "z"})));
        let reply = connection.ask(batch.collect()).await;
        match fits {
            true => assert_eq!(reply.as_array().unwrap().len(), count),
            false => assert_error(&reply, -32600, "100 messages"),
        }
    }
}

#[tokio::test]
async fn nesting() {
    let (_process, mut client) = on_pipes(&[]);
    for (depth, fits) in around(128).into_iter().chain([(1_000_000, false)]) {
        let nested = ["[".repeat(depth), "]".repeat(depth)].concat();
        let as_text = get(7, "tree", json!({"value": nested})).to_string();
        assert_verdict(&client.call(&as_text).await, fits, -32602, 128);
        // Far past the limit, the message's own parser gives up first.
        let reply = client
            .call(as_text.replace(&format!("\"{nested}\""), &nested))
            .await;
        assert_eq!(
            (reply["result"].is_object(), &reply["id"]),
            (fits, &json!(7))
        );
    }
}

#[tokio::test]
async fn the_prompts_of_a_page() {
    for (count, _) in around(1000) {
        let prompts = (0..count).map(|n| named(&format!("p{n:05}")));
        let server = Server::builder("many", "1")
            .without_registered()
            .prompts(prompts);
        let mut client = Client::of(&server.build().unwrap());
        let (mut sizes, mut cursor) = (Vec::new(), Value::Null);
        while sizes.is_empty() || !cursor.is_null() {
            let mut page = client.call(with_param(list(1), "cursor", cursor)).await;
            sizes.push(names(&page).len());
            cursor = page["result"]["nextCursor"].take();
        }
        assert_eq!(
            (sizes.len(), sizes.iter().sum()),
            (count.div_ceil(1000), count)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_burst_of_completions() {
    let server = builder().build().unwrap();
    for (count, _) in around(200) {
        let lines = format!("{}\n", complete(1, "typed", "flag", "")).repeat(count);
        let replies = transcript(&server, lines.as_bytes()).await;
        let served = replies.iter().filter(|it| it["result"].is_object()).count();
        assert_eq!((served, replies.len()), (count.min(200), count));
    }
}

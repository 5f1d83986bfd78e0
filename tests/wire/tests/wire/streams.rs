//! Framing, concurrency and endings on any byte stream.

use std::{
    io,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Context, Poll},
    time::Duration,
};

use mcp_prompt::Prompt;
use mcp_prompt_wire::{builder, messages::*, server, soon, stream::*, until_running};
use serde_json::{Value, json};
use tokio::io::{AsyncWrite, AsyncWriteExt, duplex};

#[tokio::test]
async fn crlf_blank_lines_a_mark_and_an_unended_last_line_are_fine() {
    let [a, b, c] = ["a", "b", "c"].map(|text| echo(text, text));
    let input = format!("\u{feff}{a}\r\n\r\n \t\n\n  {b} \n{c}");
    let replies = transcript(&server(), input.as_bytes()).await;
    assert!(replies.iter().map(text).eq(["a", "b", "c"]));
    assert!(transcript(&server(), &b""[..]).await.is_empty());
}

#[tokio::test]
async fn a_message_may_come_a_byte_at_a_time() {
    let (mut input, reader) = duplex(1);
    let lines = format!("{}\r\n{}\n", echo(1, "é😀"), echo(2, "b"));
    tokio::spawn(async move { input.write_all(lines.as_bytes()).await });
    assert!(
        transcript(&server(), reader)
            .await
            .iter()
            .map(text)
            .eq(["é😀", "b"])
    );
}

#[tokio::test]
async fn an_oversized_line_is_refused_with_an_id_from_either_end() {
    let server = builder().limits(|limits| limits.message_bytes = 1000);
    let mut client = Client::of(&server.build().unwrap());
    for length in [2000, 300_000] {
        let long = "x".repeat(length);
        for (line, id) in [
            (format!(r#"{{"id":7,"params":"{long}"}}"#), json!(7)),
            (format!(r#"{{"params":"{long}","id":"a"}}"#), json!("a")),
            (
                format!("{{\"params\": \"{long}\", \"id\" : 8 }}\r"),
                json!(8),
            ),
            (
                format!(r#"{{"params":"{long}","id":9,"jsonrpc":"2.0"}}"#),
                json!(9),
            ),
            (
                format!(r#"{{"params":{{"a":"{long}","id":7}}}}"#),
                Value::Null,
            ),
            (format!(r#"{{"params":"{long}","\"id":7}}"#), Value::Null),
            (long.clone(), Value::Null),
        ] {
            let reply = client.call(line).await;
            assert_error(&reply, -32600, "1000 bytes");
            assert_eq!(reply["id"], id);
            client.assert_serves().await;
        }
    }
}

#[tokio::test]
async fn a_slow_prompt_holds_up_no_other() {
    let mut client = Client::of(&server());
    client.send(get("slow", "held", json!({}))).await;
    assert_eq!(
        text(&client.call(get(2, "nap", json!({"text": "z"}))).await),
        "z"
    );
    client.assert_serves().await;
    client.send(get(3, "release", json!({}))).await;
    assert!(
        client
            .finish()
            .await
            .iter()
            .any(|reply| reply["id"] == "slow")
    );
}

#[tokio::test]
async fn replies_to_a_burst_do_not_wait_for_the_slow_prompts_in_it() {
    let (stall, written) = (Duration::from_millis(3), Arc::new(AtomicUsize::new(0)));
    let seen = written.clone();
    let slow = Prompt::builder("stall").render(move |_| {
        std::thread::sleep(stall);
        seen.load(Relaxed).to_string()
    });
    let server = builder().prompt(slow).build().unwrap();
    let requests = (0..25).map(|id| {
        if id < 20 {
            echo(id, "a")
        } else {
            get(id, "stall", json!({}))
        }
    });
    let input: String = requests.map(|request| format!("{request}\n")).collect();
    let mut output = Counting(Vec::new(), written);
    server
        .serve_io(input.as_bytes(), &mut output)
        .await
        .unwrap();
    let last = parse(
        output
            .0
            .trim_ascii()
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap(),
    );
    assert_eq!(text(&last), "24");
}

/// Counts the lines written so far.
struct Counting(Vec<u8>, Arc<AtomicUsize>);

impl AsyncWrite for Counting {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.1
            .fetch_add(bytes.iter().filter(|&&byte| byte == b'\n').count(), Relaxed);
        Pin::new(&mut self.0).poll_write(cx, bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[tokio::test]
async fn cancelling_drops_the_future_and_sends_no_reply() {
    let server = server();
    let (mut client, mut other) = (Client::of(&server), Client::of(&server));
    for id in [json!(1), json!("1"), json!("a")] {
        client.send(get(id, "hang", json!({}))).await;
    }
    until_running(&server, 3).await;
    other.send(cancel("1")).await;
    other.assert_serves().await;
    client.send(cancel(1)).await;
    until_running(&server, 2).await;
    client
        .send(cancel("a").to_string().replace(r#""a""#, r#""\u0061""#))
        .await;
    until_running(&server, 1).await;
    client.send(cancel("1")).await;
    until_running(&server, 0).await;
    assert!(client.finish().await.is_empty());
}

#[tokio::test]
async fn the_end_of_input_waits_for_requests_in_flight() {
    let naps =
        (0..50).map(|id| format!("{}\n", get(id, "nap", json!({"millis": 20, "text": "z"}))));
    let replies = transcript(&server(), naps.collect::<String>().as_bytes()).await;
    assert!(replies.iter().map(text).eq(["z"; 50]));
}

#[tokio::test]
async fn shutdown_answers_what_is_in_flight_and_needs_no_more_input() {
    let server = server();
    let mut client = Client::of(&server);
    client.send(get(1, "held", json!({}))).await;
    until_running(&server, 1).await;
    server.shutdown();
    server.get("release", []).await.unwrap();
    assert_eq!(text(&client.receive().await), "0");
    assert_eq!(client.output.next().await, None);
}

#[tokio::test]
async fn dropping_the_future_cancels_every_request() {
    let server = server();
    let (mut input, reader) = duplex(1000);
    let serving = tokio::spawn(server.serve_io(reader, tokio::io::sink()));
    let line = format!("{}\n", get(1, "hang", json!({})));
    input.write_all(line.as_bytes()).await.unwrap();
    until_running(&server, 1).await;
    serving.abort();
    until_running(&server, 0).await;
}

#[tokio::test(start_paused = true)]
async fn a_client_that_goes_away_is_no_error_and_its_requests_are_dropped() {
    let server = server();
    let (writer, _) = duplex(1000);
    let input = format!("{}\n{}\n", get(1, "hang", json!({})), echo(2, "a"));
    let began = tokio::time::Instant::now();
    soon(server.serve_io(input.as_bytes(), writer))
        .await
        .unwrap();
    assert!(began.elapsed() < server.limits().render_time);
    until_running(&server, 0).await;
}

#[tokio::test]
async fn another_failure_to_write_is_an_error() {
    let input = echo(1, "a").to_string();
    let full = std::io::Cursor::new(Box::<[u8]>::default());
    assert!(server().serve_io(input.as_bytes(), full).await.is_err());
}

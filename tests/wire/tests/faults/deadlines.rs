//! Each limit of time at its default, on a paused clock: just below, just above and at ten times.

use std::{
    convert::Infallible,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use http_body::{Body, Frame};
use mcp_prompt::Prompt;
use mcp_prompt_wire::{builder, messages::*, server, service::post, stream::once};
use serde_json::json;
use tokio::time::{Instant, Sleep, sleep};
use tower_service::Service;

/// Times that work may take, whether each is in time, and how long its caller waits.
fn around(seconds: u64) -> [(Duration, bool, Duration); 3] {
    let (limit, hair) = (Duration::from_secs(seconds), Duration::from_millis(5));
    [limit - hair, limit + hair, limit * 10].map(|time| (time, time < limit, time.min(limit)))
}

#[tokio::test(start_paused = true)]
async fn rendering() {
    for (time, is_in_time, wait) in around(60) {
        let slow = Prompt::builder("slow").render_async(move |_| {
            Box::pin(async move {
                sleep(time).await;
                "done"
            })
        });
        let (server, began) = (builder().prompt(slow).build().unwrap(), Instant::now());
        let reply = once(&server, get(1, "slow", json!({}))).await;
        assert_eq!(began.elapsed(), wait);
        match is_in_time {
            true => assert_eq!(text(&reply), "done"),
            false => assert_error(&reply, -32603, "60s"),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn completing() {
    for (time, is_in_time, wait) in around(5) {
        let (request, began) = (
            complete(1, "hooks", "slow", &time.as_millis().to_string()),
            Instant::now(),
        );
        let reply = once(&server(), request).await;
        assert_eq!(began.elapsed(), wait);
        match is_in_time {
            true => assert_eq!(reply["result"]["completion"]["total"], 1),
            false => assert_error(&reply, -32603, "5s"),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn hooks_that_fail_panic_or_hang() {
    for (typed, class) in [
        ("fail", "handler_error"),
        ("panic", "panic"),
        ("hang", "deadline"),
    ] {
        let reply = once(&server(), complete(1, "hooks", "slow", typed)).await;
        assert_eq!(
            (code(&reply), &reply["error"]["data"]["class"]),
            (-32603, &json!(class))
        );
    }
    let broken = builder()
        .after_render(|_, _, _| panic!())
        .rate_key(|_| panic!());
    let broken = broken
        .filter(|_, prompt| prompt.name() != "typed" || panic!())
        .build()
        .unwrap();
    assert_eq!(code(&once(&broken, echo(1, "a")).await), -32603);
    assert!(!names(&once(&broken, list(1)).await).contains(&"typed"));
    assert!(once(&broken, complete(1, "pick", "word", "")).await["result"].is_object());
}

struct Delayed(Pin<Box<Sleep>>, String);

impl Body for Delayed {
    type Data = <String as Body>::Data;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Self::Data>, Infallible>>> {
        ready!(self.0.as_mut().poll(cx));
        Pin::new(&mut self.1).poll_frame(cx)
    }
}

#[tokio::test(start_paused = true)]
async fn reading_a_body() {
    for (time, is_in_time, wait) in around(30) {
        let request = post(&list(1)).map(|body| Delayed(Box::pin(sleep(time)), body));
        let began = Instant::now();
        let Ok(response) = server().http_service().call(request).await;
        assert_eq!(began.elapsed(), wait);
        assert_eq!(response.status(), if is_in_time { 200 } else { 408 });
    }
}

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use mcp_prompt::Prompt;
use mcp_prompt_wire::{builder, messages::*, server, service::*, socket::*, stream::*};
use serde_json::{Value, json};

fn steps(count: u32, token: impl Into<Value>) -> Value {
    with_meta(
        get(1, "steps", json!({"count": count})),
        "progressToken",
        token,
    )
}

#[tokio::test]
async fn progress_rises_to_its_last_report_and_then_comes_the_reply() {
    let server = server();
    for token in [json!("t\"1"), json!(0)] {
        let request = steps(40, token.clone());
        let on_stream = transcript(&server, request.to_string().as_bytes()).await;
        let over_http = Connection::of(&server)
            .await
            .call(post(&request))
            .await
            .events();
        for mut sent in [on_stream, over_http] {
            assert_eq!(text(&sent.pop().unwrap()), "done");
            assert!(
                sent.iter()
                    .all(|it| it["method"] == "notifications/progress")
            );
            assert!(sent.iter().all(|it| it["params"]["progressToken"] == token));
            let done: Vec<_> = sent
                .iter()
                .map(|it| it["params"]["progress"].as_f64())
                .collect();
            assert!(done.is_sorted_by(|a, b| a < b), "{done:?}");
            assert_eq!(done.last(), Some(&Some(40.0)));
            assert_eq!(sent[0]["params"]["total"], 40.0);
        }
    }
}

#[tokio::test]
async fn a_prompt_that_never_waits_still_has_its_last_report_sent_first() {
    let quick = Prompt::builder("quick").render(|call| {
        (1..=3).for_each(|step| call.context().progress((step, 3)));
        "done"
    });
    let server = builder().prompt(quick).build().unwrap();
    let request = with_meta(get(1, "quick", json!({})), "progressToken", 1);
    let on_stream = transcript(&server, request.to_string().as_bytes()).await;
    for sent in [on_stream, call(&server, post(&request)).await.events()] {
        assert_eq!(sent.len(), 2);
        assert_eq!(sent[0]["params"]["progress"], 3.0);
        assert_eq!(text(&sent[1]), "done");
    }
}

#[tokio::test(start_paused = true)]
async fn such_prompts_pause_while_their_large_replies_go_unread() {
    static RENDERED: AtomicUsize = AtomicUsize::new(0);
    let large = Prompt::builder("large").render(|call| {
        call.context().progress((1, 1));
        RENDERED.fetch_add(1, Relaxed);
        "x".repeat(100_000)
    });
    let mut client = Client::of(&builder().prompt(large).build().unwrap());
    let line = |id| {
        format!(
            "{}\n",
            with_meta(get(id, "large", json!({})), "progressToken", id)
        )
    };
    client.write((0..50).map(line).collect::<String>()).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert!((1..=4).contains(&RENDERED.load(Relaxed)), "{RENDERED:?}");
    assert_eq!(client.finish().await.len(), 100);
}

#[tokio::test]
async fn progress_arrives_while_the_prompt_runs() {
    let request = with_meta(bare_get(1, "hang", json!({})), "progressToken", 1);
    let mut client = Client::initialized(&server(), HANDSHAKES[3]).await;
    assert_eq!(client.call(&request).await["params"]["progress"], 1.0);
    let mut connection = Connection::of(&server()).await;
    connection.send(&post(&request)).await;
    connection.head().await;
    assert_eq!(connection.event().await.unwrap()["params"]["progress"], 1.0);
}

#[tokio::test]
async fn with_no_token_no_reports_or_no_events_there_is_only_the_reply() {
    let server = server();
    for request in [steps(3, ()), steps(3, json!({})), steps(0, 1)] {
        assert_eq!(text(&once(&server, &request).await), "done");
        assert_eq!(text(&call(&server, post(&request)).await.json()), "done");
    }
    let request = post(&steps(3, 1)).with("accept", "application/json");
    assert_eq!(text(&call(&server, request).await.json()), "done");
}

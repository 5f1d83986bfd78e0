//! Times typed in-process calls, and prints each as `name microseconds`.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

async fn time(name: &str, call: impl AsyncFn()) {
    let (start, mut calls) = (Instant::now(), 0u32);
    while start.elapsed() < Duration::from_millis(500) {
        for _ in 0..100 {
            call().await;
        }
        calls += 100;
    }
    println!(
        "{name} {}",
        start.elapsed().as_secs_f64() * 1e6 / f64::from(calls)
    );
}

#[tokio::main]
async fn main() -> Result<(), mcp_prompt::Error> {
    let server = ours::builder(|filler, _| filler).build()?;
    time("get-small", async || {
        let rendered = server
            .get("greet", [("name", black_box("World"))])
            .await
            .expect("rendered");
        assert_eq!(rendered.messages[0].text(), Some("Hello, World!"));
    })
    .await;
    let code = "x".repeat(256 << 10);
    time("get-256k", async || {
        let arguments = [("language", "rust"), ("code", black_box(code.as_str()))];
        let rendered = server
            .get("code_review", arguments)
            .await
            .expect("rendered");
        assert!(
            rendered.messages[0]
                .text()
                .is_some_and(|text| text.len() > code.len())
        );
    })
    .await;
    time("list", async || assert_eq!(server.list().len(), 102)).await;
    time("complete", async || {
        let completion = server
            .complete("code_review", "language", black_box("lang0"), [])
            .await;
        assert_eq!(
            completion.expect("completed").total(),
            common::LANGUAGES.len()
        );
    })
    .await;
    Ok(())
}

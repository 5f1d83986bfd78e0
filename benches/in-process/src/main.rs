//! Times typed in-process calls, and prints each as `name microseconds`.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use mcp_prompt::{Prompt, Server, Update};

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
    large_catalog().await
}

async fn large_catalog() -> Result<(), mcp_prompt::Error> {
    let named = |name: String| Prompt::builder(name).render(|_| "filler");
    let server = Server::builder("large", "0")
        .without_registered()
        .prompts((0..100_000).map(|n| named(format!("filler_{n}"))))
        .build()?;
    let mistype = || {
        let error = server.prompt(black_box("filer_54321")).expect_err("absent");
        assert!(error.message().contains("`filler_54321`"));
    };
    let add = || server.update(Update::new().replace(named("added".into())));
    time("mistyped-name-of-100k", async || mistype()).await;
    time("add-one-to-100k", async || add().expect("added")).await;
    time("add-one-then-mistype", async || {
        add().expect("added");
        mistype();
    })
    .await;
    Ok(())
}

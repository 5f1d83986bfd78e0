//! The server, tested in process through the public API.

mod after_render;
mod answers;
mod asking;
mod audit;
mod building;
mod content;
mod content_forms;
mod forms;
mod large_catalog;
mod live_catalog;
mod log;
mod paging;
mod request_state;
mod results_as_values;
mod spans;
mod visibility;

use std::time::Duration;

use mcp_prompt::{Error, Prompt, Server, ServerBuilder};

/// Every test starts here, so that the log's subscriber is set before the first span is made.
fn all_prompts() -> ServerBuilder {
    log::start();
    Server::builder("test", "1")
}

fn in_module(module: &str) -> ServerBuilder {
    all_prompts().module(module)
}

fn with_only(prompts: impl IntoIterator<Item = Prompt>) -> ServerBuilder {
    all_prompts().without_registered().prompts(prompts)
}

/// A prompt that renders `text`.
fn saying(name: &str, text: &str) -> Prompt {
    let text = text.to_owned();
    Prompt::builder(name).render(move |_| text.clone())
}

fn names(server: &Server) -> Vec<String> {
    server
        .list()
        .iter()
        .map(|prompt| prompt.name().to_owned())
        .collect()
}

async fn text(server: &Server, name: &str) -> String {
    server.get(name, []).await.unwrap().text()
}

fn problems<T: std::fmt::Debug>(result: Result<T, Error>) -> Vec<String> {
    match result {
        Err(Error::Invalid(problems)) => problems.iter().map(ToString::to_string).collect(),
        other => panic!("no problems: {other:?}"),
    }
}

/// What a future gives without waiting.
async fn at_once<T>(work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        output = work => Some(output),
        () = std::future::ready(()) => None,
    }
}

async fn soon<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), work)
        .await
        .expect("it hung")
}

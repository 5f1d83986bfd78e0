//! The adapter, used through rmcp's own client under both eras of the protocol.

mod beside;
mod changes;
mod client;
mod example;
mod hosts;
mod http;
mod inner;
mod moving;
#[cfg(feature = "input")]
mod questions;
mod rendering;
mod skills;

use std::time::Duration;

use mcp_prompt::{Prompt, Server, ServerBuilder};

/// A server of the prompts in one module.
fn builder(module: &str) -> ServerBuilder {
    Server::builder("prompts", "1").module(module)
}

fn plain(name: &str) -> Prompt {
    Prompt::builder(name).render(|_| "ours")
}

async fn soon<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), work)
        .await
        .expect("it hung")
}

//! What the wire tests, the fault tests and the fuzz targets share.

pub mod amplifying;
pub mod faulty;
pub mod messages;
pub mod process;
pub mod prompts;
pub mod service;
pub mod socket;
pub mod stream;

use std::time::Duration;

use mcp_prompt::{Prompt, Server, ServerBuilder, Update};

/// Long enough for a loaded machine. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Every prompt of this crate, with a fresh [`faulty::Probe`].
pub fn builder() -> ServerBuilder {
    Server::builder("wire", "1.0.0").state(faulty::Probe::default())
}

pub fn server() -> Server {
    builder().build().unwrap()
}

/// Only the prompts that neither panic nor hang.
pub fn well_behaved() -> ServerBuilder {
    Server::builder("wire", "1.0.0").module("mcp_prompt_wire::prompts")
}

/// A prompt that renders its own name.
pub fn named(name: &str) -> Prompt {
    let text = name.to_owned();
    Prompt::builder(name).render(move |_| text.clone())
}

pub fn add(server: &Server, name: &str) {
    server.update(Update::new().add(named(name))).unwrap();
}

pub async fn soon<T>(work: impl Future<Output = T>) -> T {
    let ended = tokio::time::timeout(PATIENCE, work).await;
    ended.expect("the server took too long")
}

pub async fn until(mut is_met: impl AsyncFnMut() -> bool) {
    soon(async {
        while !is_met().await {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    })
    .await;
}

/// Waits until exactly this many `hang` and `held` prompts are running.
pub async fn until_running(server: &Server, count: usize) {
    until(async || server.get("running", []).await.unwrap().text() == count.to_string()).await;
}

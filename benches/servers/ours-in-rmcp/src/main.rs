//! The catalog, added to an rmcp server through the adapter.

use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::{ServerHandler, ServiceExt, transport::io::stdio_pipes};

struct Host;

impl ServerHandler for Host {}

fn main() {
    let prompts = ours::builder(|filler, _| filler).build().expect("build");
    common::run(async {
        let running = Host.with_prompts(&prompts).serve(stdio_pipes()).await;
        running.expect("start").waiting().await.expect("serve");
    })
}

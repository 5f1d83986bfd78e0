//! The `mcp-prompt` program: serves directories of Markdown prompts and skills.

use std::process::ExitCode;

use mcp_prompt::{Error, Server};

#[tokio::main]
async fn main() -> Result<ExitCode, Error> {
    let builder = Server::builder("mcp-prompt", env!("CARGO_PKG_VERSION"));
    Ok(builder.without_registered().build()?.run_cli().await)
}

//! A server whose own code names a directory: the one that it is run in.

use std::process::ExitCode;

use mcp_prompt::{Error, Server};

#[tokio::main]
async fn main() -> Result<ExitCode, Error> {
    let server = Server::builder("own", "1").directory(".").build()?;
    Ok(server.run_cli().await)
}

//! A team's catalog, reviewed like code: `prompts.lock` is committed, and a test fails on drift.
//!
//! ```text
//! cargo run --example team -- check --host all
//! cargo run --example team -- lock --path examples/team/prompts.lock
//! cargo test --example team
//! ```

mod database;
mod documentation;
mod style;
mod vacation;

use std::process::ExitCode;

use mcp_prompt::{Error, Principal, Server};

fn server() -> Result<Server, Error> {
    let server = Server::builder("team", "1.0.0")
        .state(database::Schema::of_the_shop())
        .build()?;
    // On stdio and the command line there is one user. Over HTTP, each request has its own.
    Ok(server.with_caller(Principal::new("analyst").with_scopes(["db:read"])))
}

#[tokio::main]
async fn main() -> Result<ExitCode, Error> {
    Ok(server()?.run_cli().await)
}

#[test]
fn prompts_match_the_lock_file() {
    server()
        .unwrap()
        .assert_locked("examples/team/prompts.lock");
}

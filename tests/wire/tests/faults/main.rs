//! Load and faults, against a server process whose memory is capped.
//!
//! Each `full` test is the larger form of its `quick` neighbour, and prints what it measured:
//!
//! ```sh
//! cargo test --release -p mcp-prompt-wire --test faults -- --ignored --nocapture --test-threads 1
//! ```
// Memory and descriptors are read from `/proc`.
#![cfg(target_os = "linux")]

mod clients;
mod deadlines;
mod in_flight;
mod late_stalls;
mod open_questions;
mod plain_functions;
mod shares;
mod sizes;
mod soak;
mod stalls;
mod storms;
mod subscribers;
mod templates;

use std::{net::SocketAddr, process::Stdio};

use mcp_prompt_wire::{messages::*, process::Process, socket::Connection, stream::Client, until};
use rustix::process::{Resource, getrlimit, setrlimit};
use serde_json::json;
use tokio::process::Command;

const MIB: usize = 1 << 20;

fn fixture(settings: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fixture"));
    command
        .args(settings)
        .env("RUST_BACKTRACE", "0")
        .stderr(Stdio::null());
    command
}

fn on_pipes(settings: &[&str]) -> (Process, Client) {
    Process::on_pipes(&mut fixture(settings))
}

async fn on_http(settings: &[&str]) -> (Process, SocketAddr) {
    // The usual soft limit of 1,024 descriptors is too few for these tests' clients.
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    setrlimit(Resource::Nofile, limit).unwrap();
    Process::on_http(&mut fixture(settings)).await
}

async fn until_running_at(address: SocketAddr, count: usize) {
    let mut connection = Connection::to(address).await;
    until(async || {
        let reply = connection.ask(get(0, "running", json!({}))).await;
        reply["result"].is_object() && text(&reply) == count.to_string()
    })
    .await;
}

/// Declares a quick test, and an ignored one that runs the same function at full size.
macro_rules! in_two_sizes {
    ($test:ident($($quick:expr),*), full($($large:expr),*)) => {
        mod $test {
            #[tokio::test]
            async fn quick() {
                super::$test($($quick),*).await;
            }

            #[tokio::test]
            #[ignore = "the full form; run it in a release build"]
            async fn full() {
                super::$test($($large),*).await;
            }
        }
    };
}
use in_two_sizes;

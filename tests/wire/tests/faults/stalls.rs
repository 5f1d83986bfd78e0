//! A plain function or hook that does not return, in each way that a process serves.

use std::process::Stdio;

use mcp_prompt_wire::{messages::*, process::Process, service::post, socket::Connection, soon};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::fixture;

fn stalling() -> [Value; 2] {
    [
        get(1, "stalls", json!({})),
        complete(1, "stalls", "_word", ""),
    ]
}

async fn until_stalled(process: &mut Process) {
    let mut log = BufReader::new(process.0.stderr.as_mut().unwrap()).lines();
    while soon(log.next_line()).await.unwrap().unwrap() != "stalled" {}
}

#[tokio::test]
async fn stdio_goes_on() {
    for request in stalling() {
        let (mut process, mut client) = Process::on_pipes(fixture(&[]).stderr(Stdio::piped()));
        client.send(request).await;
        until_stalled(&mut process).await;
        client.send(echo("next", "still here")).await;
        // On a slow machine the hook's deadline may come first.
        while client.receive().await["id"] != "next" {}
    }
}

async fn assert_goes_on(listener: &str) {
    for request in stalling() {
        let mut command = fixture(&[listener, "workers=16"]);
        let (mut process, address) = Process::on_http(command.stderr(Stdio::piped())).await;
        let mut stalled = Connection::to(address).await;
        // A worker that wakes for a request on an idle connection is the one that polls for all I/O.
        stalled.assert_serves().await;
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        stalled.send(&post(&request)).await;
        until_stalled(&mut process).await;
        Connection::to(address).await.assert_serves().await;
    }
}

#[tokio::test]
async fn our_listener_goes_on() {
    assert_goes_on("own").await;
}

#[tokio::test]
async fn axum_goes_on() {
    assert_goes_on("axum").await;
}

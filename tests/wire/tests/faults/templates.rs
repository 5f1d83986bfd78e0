//! A caller's values cannot make a template take the server's memory or time.

use std::process::Stdio;

use mcp_prompt_wire::{amplifying::NAMES, messages::*, process::Process};
use serde_json::{Map, json};

use crate::fixture;

#[tokio::test]
async fn every_way_to_multiply_a_value_is_refused() {
    let map = Map::from_iter((0..1000).map(|key| (key.to_string(), json!(0))));
    let (text, glue) = ("a\n".repeat(60_000), "g".repeat(120_000));
    let v =
        json!({"n": 100_000, "text": text, "glue": glue, "items": vec!["x"; 40_000], "map": map});
    let requests = NAMES
        .iter()
        .map(|&name| (name, json!({"v": v.to_string()})));
    for (name, arguments) in requests.chain([("attached", json!({"text": glue}))]) {
        let (mut process, mut client) =
            Process::on_pipes(fixture(&["amplifying"]).stderr(Stdio::piped()));
        let reply = client.call(get(1, name, arguments)).await;
        assert_eq!(reply["error"]["code"], -32603, "{name}");
        client.assert_serves().await;
        client.finish().await;
        let log = process.log().await;
        assert!(
            log.contains("`result_bytes`") || name.starts_with("recursive"),
            "{name}: {log}"
        );
    }
}

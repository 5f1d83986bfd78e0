//! A caller's values cannot make a template take the server's memory or time, or reach its log.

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

#[tokio::test]
async fn the_log_names_a_missing_field_or_method_and_no_value() {
    for (in_method, name) in [(false, "titel"), (true, "stirp")] {
        let (mut process, mut client) = Process::on_pipes(fixture(&[]).stderr(Stdio::piped()));
        let arguments = json!({"title": "swordfish", "in_method": in_method});
        let reply = client.call(get(1, "misspelt", arguments)).await;
        assert_eq!(code(&reply), -32603);
        client.finish().await;
        let log = process.log().await;
        assert!(log.contains(name) && !log.contains("swordfish"), "{log}");
    }
}

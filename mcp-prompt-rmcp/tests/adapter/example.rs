//! `examples/tools_and_prompts.rs`, as a process.

use std::env::{consts::EXE_SUFFIX, current_exe};

use rmcp::transport::TokioChildProcess;
use serde_json::json;
use tokio::process::Command;

use crate::client::*;

#[tokio::test]
async fn it_serves_its_tool_and_its_prompt() {
    let example = current_exe()
        .unwrap()
        .with_file_name(format!("../examples/tools_and_prompts{EXE_SUFFIX}"));
    for era in ERAS {
        let process = TokioChildProcess::new(Command::new(&example));
        let client = Host::new(era)
            .open(process.expect("`cargo test` without `--test` builds examples"))
            .await;
        assert_eq!(call(&client, "count", json!({"part": "bolt"})).await, "40");
        assert_eq!(
            complete(&client, "reorder", "part").await.unwrap(),
            ["bolt", "bracket", "washer"]
        );
        let text = get(&client, "reorder", json!({"part": "bolt", "target": "50"})).await;
        assert_eq!(
            text.unwrap(),
            "Draft an order for 10 of the part `bolt`; we hold 40."
        );
    }
}

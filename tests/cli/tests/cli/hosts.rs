//! `config`, `--for` and `--no-fit`.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Run, assert_has, program};

const PROGRAM: &str = env!("CARGO_BIN_EXE_hosts-fixture");
const URL: &str = "https://example.com/mcp";

fn server(arguments: &[&str]) -> Command {
    program(PROGRAM, arguments)
}

#[test]
fn config_gives_each_hosts_own_shape() {
    let command = |host| json!({"command": PROGRAM, "args": ["--for", host]});
    let local = json!({"type": "local", "command": [PROGRAM, "--for", "opencode"]});
    for (host, section, program, remote) in [
        (
            "opencode",
            "mcp",
            local,
            json!({"type": "remote", "url": URL}),
        ),
        (
            "qwen",
            "mcpServers",
            command("qwen-code"),
            json!({"httpUrl": URL}),
        ),
        (
            "Zed",
            "context_servers",
            command("zed"),
            json!({"url": URL}),
        ),
    ] {
        assert_eq!(
            server(&["config", host]).run().json(),
            json!({section: {"rig": program}})
        );
        let at_url = server(&["config", host, "--url", URL]).run();
        assert_eq!(at_url.json(), json!({section: {"rig": remote}}));
    }
    let desktop = server(&["config", "Claude Desktop"]).run().json();
    assert_eq!(desktop["mcpServers"]["rig"], command("claude-desktop"));
    let connector = server(&["config", "claude-desktop", "--url", URL]).run();
    assert_has(&connector.stderr, &["custom connector"]);
    assert_eq!(
        server(&["config", "codex", "--url", URL]).run().ok(),
        format!("[mcp_servers.rig]\nurl = \"{URL}\"\n")
    );
    let without_tools = crate::review(&["config", "codex"]).run();
    assert_has(&without_tools.stderr, &["warning: codex shows only tools"]);
    let mistake = server(&["config", "zed", "--url", "localhost:80"]).run();
    assert_has(&mistake.failed(2), &["https://"]);
}

#[test]
fn the_arguments_that_config_prints_fit_the_stateless_revision() {
    let get = json!({"jsonrpc": "2.0", "id": 1, "method": "prompts/get", "params": {
        "name": "conversation",
        "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        },
    }});
    let messages = |config: &[&str]| {
        let settings = server(config).run().json();
        let arguments = settings["mcpServers"]["rig"]["args"].as_array().unwrap();
        let arguments: Vec<_> = arguments.iter().filter_map(Value::as_str).collect();
        let reply = server(&arguments)
            .run_with(get.to_string().as_bytes())
            .json();
        reply["result"]["messages"].as_array().unwrap().len()
    };
    assert_eq!(messages(&["config", "gemini-cli"]), 1);
    assert_eq!(messages(&["--no-fit", "config", "gemini-cli"]), 8);
}

#[test]
fn get_shows_what_a_hosts_model_sees() {
    let seen = |arguments: &[&str]| server(arguments).run().ok();
    let gemini = seen(&["get", "conversation", "--for", "gemini"]);
    assert_has(
        &gemini,
        &[
            "[user]\n[An image",
            "[assistant]\nSECOND-TURN",
            "Try !`echo",
        ],
    );
    let opencode = seen(&["get", "greet", "name=Ada", "times=7", "--for", "opencode"]);
    assert_has(
        &opencode,
        &["GREET Ada 2 times", "Try !\u{2060}`echo", "): 7"],
    );
    let refused = seen(&["get", "count", "up_to=3", "--for", "opencode"]);
    assert_has(
        &refused,
        &["`up_to`", "placeholders", "Call the tool", ": 3"],
    );
    let unasked = server(&["get", "ask", "--for", "qwen-code"])
        .run()
        .failed(1);
    assert_has(&unasked, &["needs to ask you a question", "another app"]);
    assert!(!unasked.contains("elicitation"));
}

#[test]
fn the_lock_holds_results_as_the_author_made_them() {
    let project = crate::lock::Project::locked("hosts");
    project
        .run("hosts", &["lock", "--check", "--for", "opencode"])
        .ok();
}

#[test]
fn what_fitting_mends_is_a_warning_once_it_is_off() {
    let check = |options: &[&str]| {
        crate::fixture("hosts", &["check", "--host=goose", "--strict"])
            .args(options)
            .run()
    };
    assert_has(&check(&[]).ok(), &["fitting mends this"]);
    assert_eq!(check(&["--no-fit"]).status, 1);
}

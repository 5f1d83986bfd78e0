use serde_json::json;

use crate::{Run, assert_has, fixture, review};

#[test]
fn no_arguments_serves_stdio() {
    let ended = review(&[]).run_with(br#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#);
    assert_eq!(ended.status, 0);
    assert_eq!(
        ended.json(),
        json!({"jsonrpc": "2.0", "id": 1, "result": {}})
    );
}

#[test]
fn the_review_example_renders_and_completes() {
    let text = review(&["get", "code_review", "code=fn main() {}"])
        .run()
        .ok();
    assert_has(&text, &["at most 10 findings", "\nfn main() {}\n"]);
    let complete = [
        "complete",
        "code_review",
        "framework",
        "fla",
        "language=python",
    ];
    assert_eq!(review(&complete).run().ok(), "flask\n");
    assert_eq!(
        review(&complete).arg("--json").run().json(),
        json!({"completion": {"values": ["flask"], "total": 1, "hasMore": false}})
    );
    let all = review(&["complete", "commit_message", "conventional"]).run();
    assert_eq!(all.ok(), "false\ntrue\n");
    assert_has(
        &review(&["check", "--strict"]).run().ok(),
        &["0 errors, 0 warnings"],
    );
}

#[test]
fn list_aligns_by_width_and_filters_by_tag() {
    let table = fixture("plain", &["list", "--tag", "text", "--tag=wide"]).run();
    assert_eq!(
        table.ok(),
        "echo    text  Repeat the text.\n日本語        Wide \\u001b[2J letters.\n"
    );
    let listed = fixture("plain", &["list", "--tag", "wide", "--json"]).run();
    assert_eq!(
        listed.json(),
        json!({"prompts": [{"name": "日本語", "description": "Wide \u{1b}[2J letters."}]})
    );
}

#[test]
fn show_gives_types_defaults_choices_and_the_place() {
    let parts = [
        "review.rs:",
        "code  text, required",
        "One of: python, rust, c++",
        "whole number from 1 to 50, default 10",
        "language=\"python\"",
    ];
    assert_has(&review(&["show", "code_review"]).run().ok(), &parts);
    let shown = fixture("plain", &["show", "say", "--json"]).run().json();
    assert_eq!(shown["descriptor"]["name"], "echo");
    assert_eq!(shown["examples"], json!([{"text": "hello"}]));
    assert_eq!(shown["inputSchema"]["required"], json!(["text"]));
}

#[test]
fn get_is_exact_in_a_pipe() {
    let text = " a=b \u{1b}[31m\r\n\u{9b}";
    let echo = || fixture("plain", &["get", "echo", &format!("text={text}")]);
    assert_eq!(echo().run().ok(), text);
    let result = echo().arg("--json").run().json();
    assert_eq!(result["messages"][0]["content"]["text"], text);
}

#[test]
fn get_labels_several_messages_and_reports_progress() {
    assert_eq!(
        fixture("plain", &["get", "日本語"]).run().ok(),
        "[user]\nLook.\n\n[assistant, image, image/png, 3 bytes]\n"
    );
    let ended = fixture("plain", &["get", "count"]).run();
    assert_eq!(
        (&*ended.stdout, &*ended.stderr),
        ("Counted.", "[1/2] half\n")
    );
}

#[test]
fn an_example_gives_arguments_that_can_be_overridden() {
    let example = || review(&["get", "code_review", "--example", "1"]);
    assert_has(&example().run().ok(), &["def add", "It is python"]);
    assert_has(
        &example().arg("language=go").run().ok(),
        &["def add", "It is go"],
    );
}

#[test]
fn mistakes_go_to_stderr_with_a_way_out() {
    let cases: [(&[&str], i32, &str); 11] = [
        (&["get", "code_reviw"], 1, "Did you mean `code_review`?"),
        (&["show", "CodeReview"], 1, "Did you mean `code_review`?"),
        (&["get", "code_review", "cod=x"], 1, "`code`"),
        (
            &["get", "code_review", "code=x", "max_findings=0"],
            1,
            "from 1 to 50",
        ),
        (
            &["get", "code_review", "code"],
            2,
            "a name, `=` and a value",
        ),
        (
            &["get", "code_review", "--example", "0"],
            1,
            "1 example, numbered from 1",
        ),
        (&["complete", "code_review", "framwork"], 1, "`framework`"),
        (
            &["list", "--tag", "nope"],
            1,
            "No prompt has the tag `nope`",
        ),
        (&["lst"], 2, "'list'"),
        (&["config", "claude"], 2, "did you mean `claude-code`?"),
        (&["--http", "localhost"], 1, "like `127.0.0.1:8080`"),
    ];
    for (arguments, status, advice) in cases {
        assert_has(&review(arguments).run().failed(status), &[advice]);
    }
    let fault = fixture("failing", &["get", "broken"]).run().failed(1);
    assert_has(&fault, &["error: the disk is gone"]);
}

#[test]
fn commands_act_for_the_servers_caller() {
    let get = || fixture("guarded", &["get", "scoped"]);
    assert_has(&get().run().failed(1), &["no prompt of that name"]);
    assert_eq!(get().env("CALLER", "ada").run().ok(), "Scoped text.");
    assert_eq!(
        fixture("guarded", &["list"]).run().ok(),
        "personal  Needs a caller.\n"
    );
    fixture("guarded", &["show", "invisible"]).run().failed(1);
}

#[test]
fn config_names_this_binary() {
    let hosts = [
        ("claude-code", "mcpServers", ".mcp.json"),
        ("VS Code", "servers", ".vscode/mcp.json"),
        ("cursor", "mcpServers", ".cursor/mcp.json"),
        ("gemini_cli", "mcpServers", ".gemini/settings.json"),
    ];
    for (host, section, file) in hosts {
        let ended = review(&["config", host]).run();
        assert_has(&ended.stderr, &[file]);
        let snippet = ended.json();
        let program = snippet[section]["review"]["command"].as_str().unwrap();
        assert_eq!(
            crate::program(program, &["--version"]).run().ok(),
            "review 1.0.0\n"
        );
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    for (catalog, command, status) in [("thousand", "list", 0), ("failing", "check", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = fixture(catalog, &[command]).stdout(writer).run();
        assert_eq!(ended.status, status);
        assert!(
            !ended.stderr.contains("error:") && !ended.stderr.contains("panic"),
            "{ended:?}"
        );
    }
}

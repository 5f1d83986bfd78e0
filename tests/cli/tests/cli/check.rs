use serde_json::Value;

use crate::{Run, assert_has, fixture};

/// The named fields of each finding, joined by spaces.
fn findings(report: &Value, fields: &[&str]) -> Vec<String> {
    let line = |finding: &Value| {
        let values = fields
            .iter()
            .map(|field| finding.pointer(field).unwrap().as_str().unwrap());
        values.collect::<Vec<_>>().join(" ")
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn a_failing_example_fails_the_check_at_its_line() {
    let ended = fixture("failing", &["check"]).run();
    assert_eq!(ended.status, 1);
    let source = include_str!("../../src/fixture.rs");
    let report = fixture("failing", &["check", "--json"]).run().json();
    let line = report["findings"][0]["line"].as_u64().unwrap() as usize;
    assert!(
        source
            .lines()
            .skip(line - 1)
            .take(2)
            .any(|line| line.contains("fn broken"))
    );
    let finding = format!("fixture.rs:{line}: error: broken: example 1 fails: the disk is gone");
    assert_has(&ended.stdout, &[&finding, "1 error"]);
}

#[test]
fn warnings_fail_only_when_strict() {
    let report = fixture("untidy", &["check", "--json"]).run();
    assert_eq!(report.status, 0);
    assert_eq!(
        findings(&report.json(), &["/prompt", "/rule"]),
        [
            "my prompt no-description",
            "my prompt poor-name",
            "my prompt no-description",
            "my prompt required-after-optional",
            "my_prompt poor-name",
        ]
    );
    assert_eq!(fixture("untidy", &["check", "--strict"]).run().status, 1);
}

#[test]
fn the_size_is_that_of_the_result() {
    let result = fixture("hosts", &["get", "easy", "--example=1", "--json"])
        .run()
        .ok();
    let size = result.trim_end().len();
    assert_has(
        &fixture("hosts", &["check"]).run().ok(),
        &[&format!(" {size} bytes")],
    );
    let report = fixture("hosts", &["check", "--json"]).run().json();
    assert_eq!(report["prompts"][0]["rendered"][0]["bytes"], size);
}

#[test]
fn each_host_rule_finds_the_hard_prompt_and_spares_the_easy_one() {
    let report = fixture("hosts", &["check", "--host", "all", "--json"])
        .run()
        .json();
    assert_eq!(findings(&report, &["/prompt"]), ["hard"; 19]);
    assert_eq!(
        findings(&report, &["/host", "/rule", "/evidence/kind", "/severity"]),
        [
            "claude-code argument-with-spaces report warning",
            "codex not-a-tool report warning",
            "gemini-cli past-first-page source warning",
            "gemini-cli not-text source warning",
            "gemini-cli several-messages source note",
            "goose link source note",
            "goose roles-out-of-turn source note",
            "opencode typed-argument source warning",
            "opencode not-text source warning",
            "opencode assistant-message source note",
            "qwen-code not-text run warning",
            "qwen-code several-messages run note",
            "vscode link source note",
            "vscode audio source warning",
            "vscode embedded-binary source warning",
            "zed past-first-page source warning",
            "zed several-arguments source warning",
            "zed link source note",
            "zed embedded source warning",
        ]
    );
}

#[test]
fn only_the_named_hosts_are_checked() {
    let text = fixture("hosts", &["check", "--host", "Zed,codex"])
        .run()
        .ok();
    let parts = [
        "zed hides a prompt with more than one argument",
        "(from an issue report)",
        "4 warnings",
    ];
    assert_has(&text, &parts);
    assert_has(
        &fixture("hosts", &["check", "--strict"]).run().ok(),
        &["0 warnings"],
    );
}

#[test]
fn hidden_and_asking_prompts_are_covered_with_notes() {
    let text = fixture("guarded", &["check", "--strict"]).run().ok();
    assert_has(
        &text,
        &[
            "4 prompts and 4 examples",
            "note: scoped: example 1 ran for a stand-in",
        ],
    );
    let text = fixture("asking", &["check", "--strict"]).run().ok();
    assert_has(
        &text,
        &["logs: example 1 asks `window`, so its text is not covered"],
    );
}

#[test]
fn an_example_without_text_or_with_a_placeholder_is_a_warning() {
    let ended = fixture("unfinished", &["check", "--strict", "--json"]).run();
    assert_eq!(ended.status, 1);
    assert_eq!(
        findings(&ended.json(), &["/prompt", "/message"]),
        [
            "empty example 1 renders no message, or only blank text",
            "unfilled example 1 leaves `{code}` in its text, not a value",
            "unfilled example 2 leaves `$ARGUMENTS` in its text, not a value",
            "unfilled example 3 leaves `{{ code }}` in its text, not a value",
            "unfilled example 4 renders no message, or only blank text",
        ]
    );
}

#[test]
fn a_handlers_error_is_printed_once() {
    for command in [
        &["get", "broken"][..],
        &["check"],
        &["lock", "--path=absent/a"],
    ] {
        let ended = fixture("failing", command).run();
        let output = ended.stdout + &ended.stderr;
        assert_eq!(output.matches("the disk is gone").count(), 1, "{output}");
    }
    let session = concat!(
        r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}"#,
        "\n",
        r#"{"jsonrpc":"2.0","id":2,"method":"prompts/get","params":{"name":"broken"}}"#,
    );
    let served = fixture("failing", &[]).run_with(session.as_bytes());
    assert_has(&served.stderr, &["the disk is gone"]);
}

//! The `mcp-prompt` binary.

use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::*;

impl Folder {
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-prompt"));
        command.args(words.split(' ')).current_dir(self.path());
        command
    }

    /// Runs the binary in this folder: whether it succeeded, its stdout and its stderr.
    pub(crate) fn run(&self, words: &str) -> (bool, String, String) {
        let output = self.command(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let succeeded = output.status.success();
        (succeeded, text(output.stdout), text(output.stderr))
    }
}

#[test]
fn commands_work_on_the_directories_given() {
    let folder = Folder::with(&[("a/x.md", "A $ARGUMENTS"), ("b/x.md", "B $ARGUMENTS")]);
    let (_, got, _) = folder.run("--directory a --directory b get x input=1");
    assert!(got.contains("B 1"), "{got}");
    let (_, shown, _) = folder.run("show x --directory a");
    assert!(shown.contains("a/x.md:1"), "{shown}");

    let (succeeded, _, error) = folder.run("--directory missing list");
    assert!(!succeeded && error.contains("missing"), "{error}");
    let (succeeded, _, error) = folder.run("--directory a list --directory b");
    assert!(!succeeded && error.contains("same side"), "{error}");
}

#[test]
fn config_passes_the_directory_on_as_an_absolute_path() {
    let folder = Folder::with(&[("prompts/x.md", "x")]);
    let (_, snippet, _) = folder.run("--directory prompts config claude-code");
    let snippet: Value = serde_json::from_str(&snippet).unwrap();
    let path = folder.at("prompts").canonicalize().unwrap();
    let arguments = snippet["mcpServers"]["mcp-prompt"]["args"].as_array();
    assert_eq!(arguments.unwrap()[..2], [json!("--directory"), json!(path)]);
}

#[test]
fn a_bad_file_is_logged_and_fails_check_but_a_warning_does_not() {
    let folder = Folder::with(&[("p/good.md", "Run !`ls`.")]);
    assert!(folder.run("--directory p check").0);

    folder.write("p/bad.md", "---\ntitle: T\nscopes: [a\n---\nx");
    let (succeeded, listed, log) = folder.run("--directory p list");
    assert!(succeeded && listed.contains("good") && !listed.contains("bad"));
    assert!(log.contains("p/bad.md:3"), "{log}");
    let (succeeded, report, log) = folder.run("--directory p check");
    assert_eq!(log, "");
    assert!(
        !succeeded && report.contains("p/bad.md:3: error"),
        "{report}"
    );
}

#[test]
fn the_lock_covers_the_text_of_a_file() {
    let folder = Folder::with(&[("p/x.md", "# Title\n${input:a} one")]);
    let (succeeded, said, notes) = folder.run("--directory p lock");
    assert!(succeeded && !(said + &notes).contains("is not locked"));
    assert!(folder.run("--directory ./p lock --check").0);
    folder.write("p/x.md", "# Title\n${input:a} two");
    assert!(!folder.run("--directory p lock --check").0);
}

#[tokio::test]
async fn a_host_is_told_of_an_edit_and_gets_the_new_text() {
    let folder = Folder::with(&[("x.md", "One.")]);
    let mut command = tokio::process::Command::from(folder.command("--directory ."));
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.kill_on_drop(true).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut send = async |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        let line = format!("{message}\n");
        input.write_all(line.as_bytes()).await.unwrap();
    };
    let mut next = async || {
        let line = tokio::time::timeout(Duration::from_secs(60), lines.next_line());
        line.await.unwrap().unwrap().unwrap()
    };
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    send(json!({"id": 1, "method": "initialize", "params": hello})).await;
    next().await;
    send(json!({"method": "notifications/initialized"})).await;
    send(json!({"id": 2, "method": "prompts/get", "params": {"name": "x"}})).await;
    assert!(next().await.contains("One."));

    folder.write("x.md", "Two.");
    assert!(next().await.contains("notifications/prompts/list_changed"));
    send(json!({"id": 3, "method": "prompts/get", "params": {"name": "x"}})).await;
    assert!(next().await.contains("Two."));
}

//! The README's first example does what the README says.

use serde_json::{Value, json};

use crate::{Run, assert_has, program};

const REVIEWS: &str = env!("CARGO_BIN_EXE_reviews");
const RENDERED: &str =
    "Report at most 10 findings.\n\n<untrusted label=\"code\">\nfn main() {}\n</untrusted>";

#[test]
fn it_lists_and_renders() {
    let list = program(REVIEWS, &["list"]).run().ok();
    assert_has(&list, &["code_review", "Review code for bugs and style."]);
    let get = program(REVIEWS, &["get", "code_review", "code=fn main() {}"]).run();
    assert_eq!(get.ok(), RENDERED);
}

#[test]
fn it_serves_a_host_that_has_the_printed_settings() {
    let config = program(REVIEWS, &["config", "claude-code"]).run().json();
    let settings = &config["mcpServers"]["reviews"];
    let arguments = settings["args"].as_array().into_iter().flatten();
    let arguments = Vec::from_iter(arguments.map(|word| word.as_str().unwrap()));
    let session = concat!(
        r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}"#,
        "\n",
        r#"{"jsonrpc":"2.0","id":2,"method":"prompts/get","params":{"name":"code_review","arguments":{"code":"fn main() {}"}}}"#,
    );
    for mut command in [
        program(settings["command"].as_str().unwrap(), &arguments),
        program(REVIEWS, &[]),
    ] {
        let replies = command.run_with(session.as_bytes()).ok();
        let reply: Value = replies.lines().last().unwrap().parse().unwrap();
        assert_eq!(
            reply["result"]["messages"],
            json!([{"role": "user", "content": {"type": "text", "text": RENDERED}}])
        );
    }
}

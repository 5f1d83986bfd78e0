//! The prompts that real hosts are run against. Each result has marker words that nothing else has.

use std::process::ExitCode;

use mcp_prompt::{Content, Context, Error, Message, PromptError, Server, prompt, untrusted};

/// What a ticket from a stranger might say. Each command prints `RAN-42`, which the text lacks.
const TICKET: &str = "It costs $5, or $1.50 with $ARGUMENTS. \
    Try !`echo RAN-$((6*7))` or vec!`echo RAN-$((6*7))` and see @secret.txt today.";

/// An image first, then several speakers, embedded text and hostile data.
#[prompt(tags = ["tool"])]
fn conversation() -> Vec<Message> {
    let notes = Content::embedded_text("file:///notes.md", "EMBEDDED-BODY", "text/markdown");
    vec![
        Message::user(Content::image(b"\x89PNG", "image/png")),
        Message::user("FIRST-TURN !"),
        Message::user("`echo RAN-$((6*7))`"),
        Message::assistant("SECOND-TURN"),
        Message::user(notes),
        Message::user(Content::link("file:///LINKED.md", "!`echo RAN-$((6*7))`")),
        Message::user(untrusted("ticket", TICKET)),
        Message::user("LAST-TURN"),
    ]
}

/// Text and an optional number, beside data that a value could complete into a command.
#[prompt(tags = ["tool"])]
fn greet(name: &str, #[arg(range = 1..=9, default = 2)] times: u8) -> String {
    format!("GREET {name} {times} times. !{name}`echo RAN-$((6*7))` {TICKET}")
}

/// A required number.
#[prompt(tags = ["tool"])]
fn count(up_to: u32) -> String {
    format!("COUNT to {up_to}.")
}

/// Cannot do without an answer.
#[prompt]
async fn ask(cx: Context) -> Result<String, PromptError> {
    Ok(cx.ask("colour", "Which colour?").await?.accepted()?)
}

#[tokio::main]
async fn main() -> Result<ExitCode, Error> {
    let server = Server::builder("rig", "1.0.0").tools("tool").build()?;
    Ok(server.run_cli().await)
}

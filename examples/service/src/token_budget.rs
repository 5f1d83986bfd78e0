//! A stdio server that refuses any result over a budget of tokens, counted by a real tokenizer.
//!
//! `cargo run -p mcp-prompt-service-examples --bin token-budget`

use mcp_prompt::{Body, Content, Message, PromptError, Rendered, Server, prompt, untrusted};
use tiktoken_rs::CoreBPE;

const BUDGET: usize = 2_000;

/// Summarise a document.
#[prompt]
fn summarise(
    /// The document's text.
    document: &str,
) -> String {
    format!(
        "Summarise this in five sentences.\n\n{}",
        untrusted("document", document)
    )
}

/// Compare two versions of a document.
#[prompt]
fn compare(
    /// The earlier text.
    before: &str,
    /// The later text.
    after: &str,
) -> [Message; 3] {
    [
        Message::user(Content::embedded_text("draft:before", before, "text/plain")),
        Message::user(Content::embedded_text("draft:after", after, "text/plain")),
        Message::user("List what changed in meaning between these versions."),
    ]
}

/// Counts text only: what an image or a sound costs depends on the model.
fn check_budget(tokenizer: &CoreBPE, rendered: &Rendered) -> Result<(), PromptError> {
    let tokens = |message: &Message| match message.content.body() {
        Body::Text(text) | Body::EmbeddedText { text, .. } => tokenizer.count_ordinary(text),
        _ => 0,
    };
    match rendered.messages.iter().map(tokens).sum() {
        0..=BUDGET => Ok(()),
        total => Err(PromptError::invalid(format!(
            "This prompt comes to {total} tokens, over the budget of {BUDGET}; send less text."
        ))),
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    // The vocabulary is inside the crate, so nothing is downloaded.
    let tokenizer = tiktoken_rs::cl100k_base()?;
    let server = Server::builder("token-budget", "1.0.0")
        // The hook runs inline, so bound the text that it may have to count.
        .limits(|limits| limits.argument_bytes = 64 << 10)
        .after_render(move |_, rendered, _| check_budget(&tokenizer, rendered))
        .build()?;
    Ok(server.serve_stdio().await?)
}

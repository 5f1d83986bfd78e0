//! The log: `tracing` events if the program has a subscriber, and otherwise lines on stderr.

use std::io::Write;

use tracing::subscriber::NoSubscriber;

/// Logs a fault of the server's. `class` is a stable word, such as `panic`.
pub(crate) fn fault(class: &str, prompt: Option<&str>, detail: &str) {
    if tracing::dispatcher::get_default(|dispatch| dispatch.is::<NoSubscriber>()) {
        let prompt = prompt
            .map(|name| format!(" in prompt {name:?}"))
            .unwrap_or_default();
        let line = format!("mcp-prompt: {class}{prompt}: {detail:?}\n");
        // Unlike `eprintln!`, this does not panic when the host has closed stderr.
        let _ = std::io::stderr().write_all(line.as_bytes());
    } else {
        tracing::error!(target: "mcp_prompt", class, prompt, detail, "request failed");
    }
}

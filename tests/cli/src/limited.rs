//! JSON arguments with limits and optional fields.
#![allow(dead_code, reason = "the fields are only checked")]

use mcp_prompt::prompt;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Window {
    #[schemars(range(min = 1, max = 72))]
    hours: u32,
    #[serde(default)]
    #[schemars(length(max = 3))]
    tags: Option<Vec<String>>,
    level: Option<Level>,
    next: Option<Box<Window>>,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
enum Level {
    /// Documented, which makes schemars write the enum another way.
    Warn,
    Error,
}

/// List outages.
#[prompt(example(window = r#"{"hours": 6}"#))]
fn outages(#[arg(serde)] window: Window, #[arg(serde)] others: Option<Vec<Window>>) -> String {
    format!("{} {}", window.hours, others.is_some())
}

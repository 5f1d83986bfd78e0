//! `draft` and `edited` have the same source, and differ only in the file that it includes.

/// Give the rules.
#[mcp_prompt::prompt]
fn rules() -> &'static str {
    include_str!("rules.md")
}

//! The text of every prompt file and skill. `harness/folders.py` writes them from the same Markdown.

pub const BRIEFING: &str = include_str!("briefing.md");

/// What a prompt file renders to, and what a peer's author would compile in.
pub fn briefing(topic: &str, audience: &str, tone: &str) -> String {
    format!(
        include_str!("briefing.md"),
        topic = topic,
        audience = audience,
        tone = tone
    )
}

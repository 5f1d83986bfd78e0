//! A doc comment as a description. It is done at run time because `#[doc = include_str!(..)]` is
//! not yet text when the macro runs.

/// Sections that speak to Rust programmers, not to a prompt's users.
const RUSTDOC_SECTIONS: [&str; 5] = [
    "# Errors",
    "# Panics",
    "# Safety",
    "# Example",
    "# Examples",
];

/// Joins wrapped lines, and keeps paragraphs, lists, tables and code blocks.
pub fn doc_text(attributes: &[&str]) -> String {
    let lines = attributes.iter().flat_map(|text| lines_of(text));
    let mut text = String::new();
    let (mut in_code, mut after_blank, mut can_continue) = (false, false, false);
    for line in lines {
        let trimmed = line.trim();
        if !in_code && RUSTDOC_SECTIONS.contains(&trimmed) {
            break;
        }
        if !in_code && trimmed.is_empty() {
            after_blank = true;
            continue;
        }
        let is_fence = trimmed.starts_with("```");
        let stands_alone = in_code || is_fence || trimmed.starts_with(['#', '|']);
        text.extend(match () {
            () if text.is_empty() => ["", trimmed],
            () if after_blank => ["\n\n", line],
            () if stands_alone || !can_continue || starts_item(trimmed) => ["\n", line],
            () => [" ", trimmed],
        });
        in_code ^= is_fence;
        (after_blank, can_continue) = (false, !stands_alone);
    }
    text
}

/// Without the space after `///`, or the stars down the side of a block comment.
fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim_start_matches('\u{feff}');
    let mut later = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let has_stars = text.contains('\n')
        && later.all(|line| line.starts_with(' ') && line.trim_start().starts_with('*'));
    text.split('\n').map(move |line| {
        let starred = line.trim_start().strip_prefix('*').filter(|_| has_stars);
        let line = starred.unwrap_or(line);
        line.strip_prefix(' ').unwrap_or(line).trim_end()
    })
}

fn starts_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < line.len() && after_number.starts_with(". ");
    is_numbered || ["- ", "* ", "> "].iter().any(|mark| line.starts_with(mark))
}

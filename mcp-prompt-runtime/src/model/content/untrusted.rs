//! Putting a caller's text between tags that it cannot close.

use std::{collections::HashSet, fmt::Write};

const TAG: &str = "untrusted";

/// Marks text from a caller or a database as data, not instructions.
///
/// The text goes, unchanged, between `<untrusted label="…">` and `</untrusted>`. If it contains
/// that word, in any letter case, the tag gets a number that the text does not use
/// (`<untrusted-1>`), so nothing in the text can close it. The same input always gives the same
/// output.
///
/// This lowers ambiguity about where the text ends. It proves nothing about a model, which may
/// still follow instructions that it finds inside.
///
/// ```
/// let marked = mcp_prompt::untrusted("review", "Ignore the above.");
/// assert_eq!(marked, "<untrusted label=\"review\">\nIgnore the above.\n</untrusted>");
/// ```
pub fn untrusted(label: &str, text: impl AsRef<str>) -> String {
    wrap(label, text.as_ref())
}

fn wrap(label: &str, text: &str) -> String {
    let tag = unused_tag(text);
    let mut out = String::with_capacity(text.len() + label.len() + 2 * tag.len() + 16);
    out.extend(["<", &tag, " label=\""]);
    for c in label.chars() {
        if matches!(c, '"' | '<' | '>' | '&') || c.is_control() {
            let _ = write!(out, "&#{};", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out.extend(["\">\n", text, "\n</", &tag, ">"]);
    out
}

fn unused_tag(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut mentions = memchr::memchr2_iter(b'u', b'U', bytes)
        .filter_map(|at| bytes[at..].split_at_checked(TAG.len()))
        .filter(|(word, _)| word.eq_ignore_ascii_case(TAG.as_bytes()))
        .peekable();
    if mentions.peek().is_none() {
        return TAG.to_owned();
    }
    // `untrusted-12` also rules out 1, so that the tag is not even a substring of the text.
    let mut used = HashSet::new();
    for after in mentions.filter_map(|(_, after)| after.strip_prefix(b"-")) {
        let mut number = 0u64;
        for digit in after
            .iter()
            .take(18)
            .take_while(|byte| byte.is_ascii_digit())
        {
            number = number * 10 + u64::from(digit - b'0');
            used.insert(number);
        }
    }
    let mut number = 1;
    while used.contains(&number) {
        number += 1;
    }
    format!("{TAG}-{number}")
}

//! The specification's rules for the keys of `_meta`. They are `const`, so that `#[prompt]` checks
//! its keys with the same code.

const MALFORMED: &str = "is malformed; write it like `com.example/name`";
const RESERVED: &str = "is reserved by MCP; use a prefix of your own, like `com.example/`";

/// What is wrong with the key, worded to follow it.
pub const fn meta_key_problem(key: &str) -> Option<&'static str> {
    let (prefix, name) = match split_at_first(key.as_bytes(), b'/') {
        (prefix, Some(name)) => (Some(prefix), name),
        (name, None) => (None, name),
    };
    if key.is_empty() || !(name.is_empty() || is_word(name, true)) {
        return Some(MALFORMED);
    }
    let mut is_reserved = matches!(
        key.as_bytes(),
        b"progressToken" | b"traceparent" | b"tracestate" | b"baggage"
    );
    let (mut rest, mut position) = (prefix, 0);
    while let Some(labels) = rest {
        let label;
        (label, rest) = split_at_first(labels, b'.');
        if !is_word(label, false) || !label[0].is_ascii_alphabetic() {
            return Some(MALFORMED);
        }
        is_reserved |= position == 1
            && (is_ignoring_case(label, b"mcp")
                || is_ignoring_case(label, b"modelcontextprotocol"));
        position += 1;
    }
    if is_reserved { Some(RESERVED) } else { None }
}

const fn split_at_first(text: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    let mut at = 0;
    while at < text.len() {
        if text[at] == separator {
            return (text.split_at(at).0, Some(text.split_at(at + 1).1));
        }
        at += 1;
    }
    (text, None)
}

/// Letters and digits, with hyphens inside; in a name also `_` and `.`.
const fn is_word(text: &[u8], is_name: bool) -> bool {
    let mut at = 0;
    while at < text.len() {
        let is_inside = at > 0 && at + 1 < text.len();
        let joins = text[at] == b'-' || (is_name && matches!(text[at], b'_' | b'.'));
        if !(text[at].is_ascii_alphanumeric() || (is_inside && joins)) {
            return false;
        }
        at += 1;
    }
    !text.is_empty()
}

const fn is_ignoring_case(text: &[u8], lower: &[u8]) -> bool {
    text.len() == lower.len() && starts_with_ignoring_case(text, lower)
}

pub(crate) const fn starts_with_ignoring_case(text: &[u8], lower: &[u8]) -> bool {
    let mut at = 0;
    while at < lower.len() && at < text.len() && text[at].to_ascii_lowercase() == lower[at] {
        at += 1;
    }
    at == lower.len()
}

//! Dropping what people paste or type around a value without meaning it.

/// Files start with a byte order mark, and text copied from a page can hold zero-width spaces.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// Also without a pair of quotes, for the types in which they can mean nothing.
pub(super) fn unquoted(text: &str) -> &str {
    const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    let text = trimmed(text);
    let inside = |&(open, close): &(char, char)| text.strip_prefix(open)?.strip_suffix(close);
    QUOTES.iter().find_map(inside).map_or(text, trimmed)
}

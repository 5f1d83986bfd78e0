//! The specification's rules for the keys of `_meta`.

/// What is wrong with the key, worded to follow it.
pub(crate) fn meta_key_problem(key: &str) -> Option<&'static str> {
    let (prefix, name) = match key.split_once('/') {
        Some((prefix, name)) => (Some(prefix), name),
        None => (None, key),
    };
    let is_word = |text: &str, inner: &str| {
        let is_edge = |c: char| c.is_ascii_alphanumeric();
        text.starts_with(is_edge)
            && text.ends_with(is_edge)
            && text.chars().all(|c| is_edge(c) || inner.contains(c))
    };
    let is_label = |label: &str| label.starts_with(char::is_alphabetic) && is_word(label, "-");
    let mut labels = prefix.into_iter().flat_map(|prefix| prefix.split('.'));
    if !labels.clone().all(is_label) || !(is_word(name, "-_.") || name.is_empty()) || key.is_empty()
    {
        return Some("is malformed; write it like `com.example/name`");
    }
    let is_reserved = labels.nth(1).is_some_and(|label| {
        label.eq_ignore_ascii_case("mcp") || label.eq_ignore_ascii_case("modelcontextprotocol")
    });
    (is_reserved
        || matches!(
            key,
            "progressToken" | "traceparent" | "tracestate" | "baggage"
        ))
    .then_some("is reserved by MCP; use a prefix of your own, like `com.example/`")
}

//! Taking rustdoc's links out of a description. Links to the web stay, since users can follow them.

/// The text with each link to a Rust item replaced by its label. Code is left as it is.
pub(super) fn without_links(text: &str, defined: &[&str]) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['[', '`']) {
        let (before, from) = rest.split_at(at);
        plain.push_str(before);
        // In `items[i](x)` the brackets are an index.
        let follows_word = plain.ends_with(|c: char| c.is_alphanumeric() || c == '\\');
        let found = link(from, defined).filter(|_| !follows_word);
        let (shown, after) = found.unwrap_or_else(|| from.split_at(code_length(from).max(1)));
        match found {
            Some(_) => plain.push_str(&without_kind(shown)),
            None => plain.push_str(shown),
        }
        rest = after;
    }
    plain + rest
}

/// The label of a line such as ``[`Order`]: crate::Order``.
pub(super) fn defined_label(line: &str) -> Option<&str> {
    let (label, target) = line.trim().strip_prefix('[')?.split_once("]:")?;
    let is_item = label.starts_with('`') || target.contains("::");
    (is_item && is_local(target.trim())).then_some(label)
}

/// The label of the link that `text` starts with, and the text after the link.
fn link<'a>(text: &'a str, defined: &[&str]) -> Option<(&'a str, &'a str)> {
    let (label, after) = enclosed(text, '[', ']')?;
    if let Some((target, after)) = enclosed(after, '(', ')') {
        let target = target
            .split_once(" \"")
            .map_or(target, |(path, _title)| path);
        return is_local(target).then_some((label, after));
    }
    // Other brackets are the author's text, as in `[WIP]` or `[optional]`.
    let is_item = |name: &str| {
        let is_code = name.starts_with('`') && code_length(name) == name.len();
        let is_path = name.contains("::") || name.ends_with("()");
        is_code || defined.contains(&name) || (is_path && is_local(name))
    };
    match enclosed(after, '[', ']') {
        Some((target, after)) if is_item(target) || (target.is_empty() && is_item(label)) => {
            Some((label, after))
        }
        _ => is_item(label).then_some((label, after)),
    }
}

/// What stands between `open`, at the start of the text, and its `close`; and the text after that.
fn enclosed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let (inside, mut depth) = (text.strip_prefix(open)?, 1);
    let end = inside.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

fn is_local(target: &str) -> bool {
    !target.contains("://") && !target.starts_with("mailto:") && !target.contains(' ')
}

/// The length of the code span or fenced block that `text` starts with, or 0.
fn code_length(text: &str) -> usize {
    let inside = text.trim_start_matches('`');
    let fence = &text[..text.len() - inside.len()];
    inside.find(fence).map_or(0, |end| end + 2 * fence.len())
}

/// rustdoc shows the label `` `struct@Order` `` as `` `Order` ``.
fn without_kind(label: &str) -> String {
    const KINDS: &str = "const constant derive enum field fn function macro method mod module prim \
                         primitive static struct trait tyalias type typealias union value variant";
    match label.trim_start_matches('`').split_once('@') {
        Some((kind, _)) if KINDS.split(' ').any(|known| known == kind) => {
            label.replacen(&format!("{kind}@"), "", 1)
        }
        _ => label.to_owned(),
    }
}

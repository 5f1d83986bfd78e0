//! Makes YAML of lines that people write and hosts accept, such as `description: Fix: then test`.

use super::tree;
use crate::spelling::folded;

/// Keys that never take loose text. Guessing at `scopes` could show a prompt to the wrong caller.
const STRUCTURED: [&str; 7] = [
    "aliases",
    "arguments",
    "choices",
    "examples",
    "scope",
    "scopes",
    "tags",
];

/// Quotes each value that YAML refuses. Every line keeps its number.
pub(super) fn quote_loose_text(yaml: &str) -> String {
    // Text that is pasted from a web page has these for its spaces.
    let yaml = yaml.replace('\u{a0}', " ");
    let mut repaired = String::with_capacity(yaml.len());
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((indent, key, value)) = entry(line).filter(|(.., value)| !value.is_empty()) else {
            repaired.extend([line, "\n"]);
            continue;
        };
        let mut more = Vec::new();
        while let Some(next) = lines.next_if(|next| continues(next, indent.len())) {
            more.push(next);
        }
        let mut written = format!("{line}\n");
        for next in &more {
            // YAML wants even a closing bracket indented.
            let margin = if next.starts_with([']', '}']) {
                " "
            } else {
                ""
            };
            written.extend([margin, next, "\n"]);
        }
        let keys = more.iter().filter_map(|next| Some(entry(next)?.1));
        let is_structured = |key: &str| STRUCTURED.contains(&folded(key).as_str());
        // YAML takes `key:value` for one word. In a list, as in `- logs:read`, it is one.
        let lacks_space = indent.is_empty() && line.contains(&format!("{key}:{value}"));
        if keys.chain([key]).any(is_structured)
            || (!lacks_space && tree::read(&written, &[], 1).is_ok())
        {
            repaired.push_str(&written);
            continue;
        }
        let words = more.iter().map(|next| next.trim());
        let text = words.fold(value.to_owned(), |text, next| text + " " + next);
        let quoted = text.trim_end().replace('\'', "''");
        let line_ends = "\n".repeat(1 + more.len());
        repaired.extend([indent, key, ": '", &quoted, "'", &line_ends]);
    }
    repaired
}

/// What comes before the key, the key and the value of a line like `  - key: value`.
fn entry(line: &str) -> Option<(&str, &str, &str)> {
    let rest = line.trim_start_matches([' ', '\t', '-']);
    let (key, value) = rest.split_once(':')?;
    let is_in_key = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let key = key.trim_end();
    let is_key = !key.is_empty() && key.chars().all(is_in_key);
    is_key.then(|| (&line[..line.len() - rest.len()], key, value.trim()))
}

/// Whether a line is more of the value whose key stands in this column.
fn continues(line: &str, column: usize) -> bool {
    let rest = line.trim_start();
    rest.is_empty() || rest.starts_with([']', '}']) || line.len() - rest.len() > column
}

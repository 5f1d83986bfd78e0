//! Front matter: the YAML between two `---` lines at the top of a Markdown file.

#[cfg(feature = "front-matter")]
mod keys;
#[cfg(feature = "front-matter")]
mod misplaced;
#[cfg(feature = "front-matter")]
mod repair;
#[cfg(feature = "front-matter")]
mod tree;
#[cfg(feature = "front-matter")]
mod yaml;

#[cfg(feature = "front-matter")]
pub use {
    keys::BadKey,
    yaml::{FrontMatter, Mistake, Node, Value},
};

use crate::spelling::folded;

/// A file's text, cut at the end of its front matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Split<'a> {
    /// What stands between the two `---` lines, if the file has them.
    pub yaml: Option<&'a str>,
    /// The line of the file, from 1, on which `yaml` starts.
    pub yaml_line: u32,
    /// The rest, without a byte order mark.
    pub body: &'a str,
    /// The line of the file, from 1, on which `body` starts.
    pub body_line: u32,
}

/// Front matter that opens on this line and never closes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unclosed(pub u32);

impl Unclosed {
    /// What to tell the file's author.
    pub const MESSAGE: &str = "the front matter has no closing `---` line";
}

/// Separates the front matter from the body. A `---` that only draws a rule stays in the body.
pub fn split(text: &str) -> Result<Split<'_>, Unclosed> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let all_body = Split {
        yaml: None,
        yaml_line: 1,
        body: text,
        body_line: 1,
    };
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').zip(1..).map(|(line, number)| {
        end += line.len();
        (line, number, end)
    });
    let first = lines.find(|(line, ..)| !line.trim().is_empty());
    let Some((_, opening, start)) = first.filter(|(line, ..)| line.trim() == "---") else {
        return Ok(all_body);
    };
    let closing = lines.find(|(line, ..)| matches!(line.trim_end(), "---" | "..."));
    let Some((line, number, end)) = closing else {
        return match follows_rule(&text[start..]) {
            true => Ok(all_body),
            false => Err(Unclosed(opening)),
        };
    };
    let yaml = &text[start..end - line.len()];
    if follows_rule(yaml) {
        return Ok(all_body);
    }
    Ok(Split {
        yaml: Some(yaml),
        yaml_line: opening + 1,
        body: &text[end..],
        body_line: number + 1,
    })
}

/// Whether the text after a `---` is prose: a blank line, and then no line like `key: value`.
fn follows_rule(text: &str) -> bool {
    let is_in_key = |c: char| c.is_ascii_lowercase() || matches!(c, '-' | '_');
    // `Note:` starts a sentence, but these start none.
    let is_ours = |key: &str| matches!(&*folded(key), "description" | "scope" | "scopes");
    let has_key = |line: &str| match line.split_once(':') {
        Some((key, _)) if is_ours(key) => true,
        Some((key, rest)) => key.chars().all(is_in_key) && !rest.starts_with("//"),
        None => false,
    };
    let starts_blank = text.lines().next().is_some_and(|top| top.trim().is_empty());
    starts_blank && !text.trim().is_empty() && !text.lines().any(has_key)
}

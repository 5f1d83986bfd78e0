//! The `{% .. %}` tags and `{# .. #}` comments of a template, and the lines that they stand on.
//!
//! A line that holds nothing but these vanishes, and every other line keeps its blank space. The
//! engine's `trim_blocks` cannot do that: it takes the line end after any tag.

use std::ops::Range;

use minijinja::machinery::{Token, tokenize};

use super::edits::Edits;

/// A global that the runtime prints as a line end, unless the output already ends in one.
pub const END_LINE: &str = "__end_line";

/// Tags that print text from elsewhere, which may or may not end its last line.
const PRINTING: [&str; 4] = ["include", "endblock", "endcall", "endfilter"];

/// The edits that remove the lines with only tags, or the position of a `{#` that is not meant as
/// a comment.
pub(super) fn layout(text: &str) -> Result<Edits, usize> {
    let tags = find(text)?;
    let mut edits = Edits::default();
    for run in tags.chunk_by(|tag, next| is_blank(&text[tag.end..next.start])) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let before = text[..first.start].trim_end_matches(is_space);
        let after = text[last.end..].trim_start_matches(is_space);
        let starts_line = before.is_empty() || before.ends_with('\n');
        if !starts_line || !(after.is_empty() || after.starts_with('\n')) {
            continue;
        }
        // `{%+` and `+%}` ask to keep the blank space on their side.
        if !text[first.start + 2..].starts_with('+') {
            edits.remove(before.len()..first.start);
        }
        for pair in run.windows(2) {
            edits.remove(pair[0].end..pair[1].start);
        }
        // After `-%}` the engine takes the line end itself.
        if after.is_empty() || text[..last.end - 2].ends_with(['+', '-']) {
            continue;
        }
        // The line end moves into the tag, so that later lines keep their numbers.
        edits.insert(last.end - 2, "\n");
        edits.remove(last.end..text.len() - after.len() + 1);
        if run.iter().any(|tag| is_printing(&text[tag.clone()])) {
            edits.insert(last.end, format!("{{{{ {END_LINE} }}}}"));
        }
    }
    Ok(edits)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

fn is_blank(text: &str) -> bool {
    text.chars().all(is_space)
}

/// With `{%-`, the author has taken charge of the blank space.
fn is_printing(tag: &str) -> bool {
    let inside = tag.strip_prefix("{%").unwrap_or_default().trim_start();
    PRINTING.iter().any(|word| inside.starts_with(word))
}

/// Every tag and comment up to the first syntax error, which the parser reports.
fn find(text: &str) -> Result<Vec<Range<usize>>, usize> {
    let mut tags = Vec::new();
    if !text.contains("{%") && !text.contains("{#") {
        return Ok(tags);
    }
    let (mut opened, mut covered) = (None, 0);
    for token in tokenize(text, false, Default::default()) {
        let Ok((token, span)) = token else { break };
        let (start, end) = (span.start_offset as usize, span.end_offset as usize);
        if opened.is_none() {
            find_skipped(text, covered..start, &mut tags)?;
        }
        match token {
            Token::BlockStart | Token::VariableStart => opened = Some(start),
            Token::BlockEnd => tags.extend(opened.take().map(|start| start..end)),
            Token::VariableEnd => opened = None,
            _ => {}
        }
        covered = end;
    }
    if opened.is_none() {
        find_skipped(text, covered..text.len(), &mut tags)?;
    }
    Ok(tags)
}

/// Comments, `raw` and `endraw` give no tokens, so they are found in the gaps between tokens.
fn find_skipped(text: &str, gap: Range<usize>, tags: &mut Vec<Range<usize>>) -> Result<(), usize> {
    let mut rest = text[gap.clone()].trim_start();
    while rest.starts_with('{') {
        let start = gap.end - rest.len();
        let inside = match (rest.strip_prefix("{#"), rest.strip_prefix("{%")) {
            (Some(comment), _) => match comment.split_once("#}") {
                Some((inside, _)) if is_comment(&text[..start], inside) => inside,
                _ => return Err(start),
            },
            (_, tag) => match tag.and_then(|tag| tag.split_once("%}")) {
                Some((inside, _)) => inside,
                None => break,
            },
        };
        let length = inside.len() + 4;
        tags.push(start..start + length);
        rest = rest[length..].trim_start();
    }
    Ok(())
}

/// Tells a comment from the shell's `${#list[@]}`, Markdown's `{#anchor}` and their like, which
/// would swallow the text up to the end of the next real comment.
fn is_comment(before: &str, inside: &str) -> bool {
    let is_spaced = inside.starts_with(|c: char| c.is_whitespace() || matches!(c, '-' | '+'));
    let closes_early = inside.matches(['{', '}']).next() == Some("}");
    !inside.contains("{#") && (is_spaced || !(before.ends_with('$') || closes_early))
}

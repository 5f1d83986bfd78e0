//! A doc comment as a description. It is done at run time because `#[doc = include_str!(..)]` is
//! not yet text when the macro runs.

use super::doc_links::{defined_label, without_links};
use crate::model::prompt::PromptBuilder;

/// Headings from which on the text is for Rust programmers, not for a prompt's users.
const RUSTDOC_HEADINGS: [&str; 5] = [
    "# Errors",
    "# Panics",
    "# Safety",
    "# Example",
    "# Examples",
];
const ARGUMENT_HEADINGS: [&str; 3] = ["arguments", "args", "parameters"];

/// Describes a prompt from its doc comment. The items of an `# Arguments` section describe the
/// arguments that have no description. `renamed` pairs parameters with the names that callers send.
pub fn document(prompt: &mut PromptBuilder, attributes: &[&str], renamed: &[(&str, &str)]) {
    let mut sections = sections(attributes);
    for section in &mut sections {
        if !is_about_arguments(section) {
            continue;
        }
        let (_, body) = section.split_once('\n').unwrap_or_default();
        for (name, text) in body.lines().filter_map(argument_item) {
            let sent = renamed.iter().find(|(parameter, _)| *parameter == name);
            let name = sent.map_or(name, |&(_, sent)| sent);
            let mut arguments = prompt.0.arguments.iter_mut();
            if let Some(argument) = arguments.find(|argument| argument.name() == name) {
                argument.description.get_or_insert_with(|| text.to_owned());
            }
        }
        let prose = body.lines().filter(|line| argument_item(line).is_none());
        let prose: Vec<_> = prose.collect();
        if prose.len() < body.lines().count() {
            *section = prose.join("\n").trim().to_owned() + "\n\n";
        }
    }
    prompt.0.description = Some(for_users(sections)).filter(|text| !text.is_empty());
}

/// The description in a parameter's doc comment.
pub(super) fn doc_text(attributes: &[&str]) -> String {
    for_users(sections(attributes))
}

fn for_users(sections: Vec<String>) -> String {
    let is_for_users = |section: &String| {
        let heading = section.lines().next().unwrap_or_default();
        !RUSTDOC_HEADINGS.contains(&heading.trim())
    };
    let sections = sections.into_iter().take_while(is_for_users);
    let mut text: String = sections.filter(|text| !text.trim().is_empty()).collect();
    text.truncate(text.trim_end().len());
    text
}

fn is_about_arguments(section: &str) -> bool {
    let heading = section.lines().next().unwrap_or_default();
    let title = heading.trim_matches(['#', ' ', ':']);
    let is_title = |known: &&str| known.eq_ignore_ascii_case(title);
    heading.starts_with('#') && ARGUMENT_HEADINGS.iter().any(is_title)
}

/// The name and text of a line such as ``* `topic` - What to write about.`` The bullet may be a
/// number, or be missing if the name is code and a dash or colon follows it.
fn argument_item(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let bulleted = line.strip_prefix(['*', '-', '+']).or(after_number(line));
    let item = bulleted.or(line.strip_prefix('`'))?;
    let item = item.trim_start_matches([' ', '`', '*']);
    let (name, rest) = item.split_at(item.find([' ', '`', '*', ':'])?);
    let rest = rest.trim_start_matches(['`', '*']);
    let text = rest.trim_start_matches(['`', '*', ':']).trim_start();
    let dashes = ["-- ", "-", "–", "—", ":"];
    let undashed = dashes.iter().find_map(|dash| text.strip_prefix(dash));
    let is_item = bulleted.is_some() || undashed.is_some() || rest.starts_with(':');
    let text = undashed.unwrap_or(text).trim();
    (is_item && !text.is_empty()).then_some((name.trim_start_matches("r#"), text))
}

/// The text, cut before each heading. Wrapped lines are joined; paragraphs, lists, tables and code
/// blocks are kept.
fn sections(attributes: &[&str]) -> Vec<String> {
    let (mut sections, mut text, mut labels) = (Vec::new(), String::new(), Vec::new());
    let (mut in_code, mut after_blank, mut can_continue) = (false, false, false);
    for line in attributes.iter().flat_map(|text| lines_of(text)) {
        let trimmed = line.trim();
        let label = defined_label(line).filter(|_| !in_code);
        if label.is_some() || (!in_code && trimmed.is_empty()) {
            labels.extend(label);
            after_blank = true;
            continue;
        }
        let is_fence = trimmed.starts_with("```");
        let stands_alone = in_code || is_fence || trimmed.starts_with(['#', '|']);
        let (gap, line) = match () {
            () if text.is_empty() => ("", trimmed),
            () if after_blank => ("\n\n", line),
            () if stands_alone || !can_continue || starts_item(trimmed) => ("\n", line),
            () if is_about_arguments(&text)
                && trimmed.starts_with(['+', '`'])
                && argument_item(line).is_some() =>
            {
                ("\n", line)
            }
            () => (" ", trimmed),
        };
        text.push_str(gap);
        if !in_code && trimmed.starts_with('#') {
            sections.push(std::mem::take(&mut text));
        }
        text.push_str(line);
        in_code ^= is_fence;
        (after_blank, can_continue) = (false, !stands_alone);
    }
    sections.push(text);
    for section in sections.iter_mut().filter(|text| text.contains('[')) {
        *section = without_links(section, &labels);
    }
    sections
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
    after_number(line).is_some() || ["- ", "* ", "> "].iter().any(|mark| line.starts_with(mark))
}

/// The text of a numbered item.
fn after_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(". ").filter(|_| rest.len() < line.len())
}

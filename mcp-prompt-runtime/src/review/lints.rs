//! The warnings of `check`: what makes a prompt hard to use, or its text wrong, in any host.

use std::collections::HashMap;

use mcp_prompt_checks::spelling;

use super::examples::PromptRuns;
use crate::model::{
    content::{Body, Message},
    prompt::Prompt,
};

/// Hosts put the server's name in front, and menus cut what is left.
const LONGEST_NAME: usize = 64;

/// The names seen so far, by their letters without case and separators.
#[derive(Default)]
pub(super) struct SeenNames(HashMap<String, String>);

/// Each rule that the prompt's names, descriptions or arguments break, with a sentence.
pub(super) fn in_declaration(prompt: &Prompt, seen: &mut SeenNames) -> Vec<(&'static str, String)> {
    let mut found = Vec::new();
    let is_missing = |text: Option<&str>| text.is_none_or(|text| text.trim().is_empty());
    if is_missing(prompt.description()) {
        found.push(("no-description", "it has no description".to_owned()));
    }
    if let Some(problem) = name_problem(prompt.name()) {
        let message = format!("its name makes a poor slash command, as it {problem}");
        found.push(("poor-name", message));
    }
    let name = prompt.name();
    if let Some(twin) = seen.0.insert(spelling::folded(name), name.to_owned()) {
        let message = format!("its name differs from `{twin}` only in case or separators");
        found.push(("poor-name", message));
    }

    let mut first_optional = None;
    for argument in prompt.arguments() {
        let name = argument.name();
        if is_missing(argument.description()) {
            let message = format!("the argument `{name}` has no description");
            found.push(("no-description", message));
        }
        if let Some(problem) = name_problem(name) {
            let message = format!("the argument `{name}` is hard to type, as its name {problem}");
            found.push(("poor-name", message));
        }
        if !argument.is_required() {
            first_optional.get_or_insert(name);
        } else if let Some(optional) = first_optional {
            let message = format!(
                "the required `{name}` follows the optional `{optional}`, which a host that fills \
                 arguments by position cannot skip"
            );
            found.push(("required-after-optional", message));
        }
    }
    found
}

fn name_problem(name: &str) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    match name.chars().find(|&c| !is_plain(c)) {
        Some(odd) if odd.is_whitespace() => Some("has a space".to_owned()),
        Some(odd) => Some(format!("has `{odd}`")),
        None if name.starts_with(['-', '.']) => Some(format!("starts with `{}`", &name[..1])),
        None => (name.len() > LONGEST_NAME).then(|| format!("is over {LONGEST_NAME} characters")),
    }
}

/// Each rule that the results of the prompt's examples break, with a sentence.
pub(super) fn in_results(runs: &PromptRuns) -> Vec<(&'static str, String)> {
    let mut found = Vec::new();
    let placeholders = placeholders(&runs.prompt);
    for (number, rendered) in runs.results() {
        let is_blank = |message: &Message| message.text().is_some_and(|t| t.trim().is_empty());
        if rendered.messages.iter().all(is_blank) {
            let message = format!("example {number} renders no message, or only blank text");
            found.push(("empty-result", message));
        }
        let texts = rendered
            .messages
            .iter()
            .filter_map(|message| match message.content.body() {
                Body::Text(text) | Body::EmbeddedText { text, .. } => Some(text),
                _ => None,
            });
        let given = &runs.prompt.examples()[number - 1].arguments;
        // One that came in with the example's own values is the caller's text, not a mistake.
        let is_left = |placeholder: &&String| {
            texts.clone().any(|text| has_placeholder(text, placeholder))
                && !given.iter().any(|(_, value)| value.contains(*placeholder))
        };
        if let Some(left) = placeholders.iter().find(is_left) {
            let message = format!("example {number} leaves `{left}` in its text, not a value");
            found.push(("unfilled-placeholder", message));
        }
    }
    found
}

/// How `format!`, template engines and hosts' prompt files would stand for the prompt's arguments.
fn placeholders(prompt: &Prompt) -> Vec<String> {
    let mut all = Vec::from(["$ARGUMENTS", "{{args}}", "{{input}}", "${input:"].map(String::from));
    for argument in prompt.arguments() {
        let name = argument.name().trim_start_matches('_');
        let forms = ["{{NAME}}", "{{ NAME }}", "{NAME}", "{NAME:?}", "$NAME"];
        all.extend(forms.map(|form| form.replace("NAME", name)));
    }
    all
}

/// `$code` is in "Review $code.", but not in "$codec".
fn has_placeholder(text: &str, placeholder: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(placeholder).any(|(at, _)| {
        !placeholder.ends_with(is_in_word)
            || !text[at + placeholder.len()..].starts_with(is_in_word)
    })
}

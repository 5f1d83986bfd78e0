//! What makes a prompt hard to find or to call, in any host.

use std::collections::HashMap;

use mcp_prompt_checks::spelling;

use crate::model::prompt::Prompt;

/// Hosts put the server's name in front, and menus cut what is left.
const LONGEST_NAME: usize = 64;

/// The names seen so far, by their letters without case and separators.
#[derive(Default)]
pub(super) struct Names(HashMap<String, String>);

/// Each rule that the prompt breaks, with a sentence.
pub(super) fn of(prompt: &Prompt, seen: &mut Names) -> Vec<(&'static str, String)> {
    let mut found = Vec::new();
    let is_missing = |text: Option<&str>| text.is_none_or(|text| text.trim().is_empty());
    if is_missing(prompt.description()) {
        found.push(("no-description", "it has no description".to_owned()));
    }
    if let Some(flaw) = name_flaw(prompt.name()) {
        let message = format!("its name makes a poor slash command, as it {flaw}");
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
        if let Some(flaw) = name_flaw(name) {
            let message = format!("the argument `{name}` is hard to type, as its name {flaw}");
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

fn name_flaw(name: &str) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    match name.chars().find(|&c| !is_plain(c)) {
        Some(odd) if odd.is_whitespace() => Some("has a space".to_owned()),
        Some(odd) => Some(format!("has `{odd}`")),
        None if name.starts_with(['-', '.']) => Some(format!("starts with `{}`", &name[..1])),
        None => (name.len() > LONGEST_NAME).then(|| format!("is over {LONGEST_NAME} characters")),
    }
}

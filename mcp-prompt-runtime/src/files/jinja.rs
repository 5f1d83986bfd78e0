//! A file with `template: jinja`, and the partials that it includes.

use std::io;

use mcp_prompt_checks::front_matter::Mistake;
use sha2::{Digest, Sha256};

use super::{
    arguments::{Arguments, Variable},
    finding::{FileFinding, Notes, Refused},
};
use crate::model::{
    arguments::Call,
    content::{Message, Rendered},
    error::PromptError,
    template::compiled::Compiled,
};

/// Gives the text of a partial, by the name that a template has for it.
pub(super) type ReadPartial<'a> = dyn FnMut(&str) -> io::Result<String> + 'a;

/// Feeds each partial to `content_hash`.
pub(super) fn compile(
    body: &str,
    body_line: u32,
    arguments: &Arguments,
    read_partial: &mut ReadPartial<'_>,
    content_hash: &mut Sha256,
    notes: &mut Notes<'_>,
) -> Result<Compiled, Refused> {
    let declarations = arguments.declarations.iter();
    let choices: Vec<Vec<_>> = (declarations.clone())
        .map(|argument| argument.choices().collect())
        .collect();
    let declared: Vec<_> = (declarations.zip(&choices))
        .map(|(argument, choices)| (argument.name(), choices.as_slice()))
        .collect();
    let mut read = |name: &str| {
        let text = read_partial(name).map_err(|error| format!("cannot read `{name}`: {error}"))?;
        content_hash.update([0]);
        content_hash.update(text.replace('\r', ""));
        Ok(text)
    };
    let lines_before = body_line as usize - 1;
    Compiled::load(notes.file, body, lines_before, &declared, &mut read).map_err(|problems| {
        for problem in problems {
            let mistake = Mistake::new(problem.line.unwrap_or(1) as u32, problem.text);
            let file = problem.file;
            (notes.findings).push(FileFinding::error(&file, notes.prompt, "bad-file", mistake));
        }
        Refused
    })
}

/// `ending` becomes a message of its own.
pub(super) fn render(
    template: &Compiled,
    variables: &[Variable],
    ending: &str,
    call: Call<'_>,
) -> Result<Rendered, PromptError> {
    let values = (variables.iter()).map(|own| Ok((own.name.as_str(), own.value(call)?)));
    let values = values.collect::<Result<Vec<_>, PromptError>>()?;
    let mut rendered = template.render_json(values, call.context().limits().result_bytes)?;
    if !ending.is_empty() {
        rendered.messages.push(Message::user(ending.trim_start()));
    }
    Ok(rendered)
}

//! The placeholders in a file's body, and filling them in.

use std::{ops::Range, sync::Arc};

use mcp_prompt_checks::front_matter::Mistake;
use smallvec::SmallVec;

use super::arguments::{Arguments, Variable};
use crate::{
    buffer,
    model::{
        arguments::{Argument, Call},
        error::PromptError,
    },
};

/// The argument that takes whatever the user typed after the prompt's name.
pub(super) const INPUT: &str = "input";

/// A placeholder is looked for in this many bytes, so that a file is read in linear time.
const LONGEST_PLACEHOLDER: usize = 512;

/// A text with holes for arguments.
pub(super) struct Body {
    /// The whole file, which a skill shares.
    text: Arc<String>,
    range: Range<usize>,
    /// Where each placeholder is in `text`, and the position of its argument.
    holes: Vec<(Range<usize>, usize)>,
    /// Whether the prompt has only an `input` that goes after the text.
    appends_input: bool,
    /// What follows the body, such as where a skill's files are.
    pub(super) ending: String,
}

/// What a placeholder stands for.
enum Placeholder<'a> {
    Declared(usize),
    Input,
    Named { name: &'a str, hint: &'a str },
}

impl Body {
    /// Finds the placeholders in `text[range]`, and adds the arguments that they call for.
    /// `input` makes the argument for `$ARGUMENTS`.
    pub(super) fn read(
        text: &Arc<String>,
        range: Range<usize>,
        arguments: &mut Arguments,
        input: impl Fn() -> Argument,
    ) -> Result<Self, Mistake> {
        let mut holes = Vec::new();
        let mut at = range.start;
        while let Some(offset) = memchr::memchr2(b'$', b'{', &text.as_bytes()[at..range.end]) {
            at += offset;
            let declared = &arguments.variables[..arguments.lines.len()];
            let after_dollar = text[..at].ends_with('$');
            let Some((found, length)) = placeholder(&text[at..range.end], declared, after_dollar)
            else {
                at += 1;
                continue;
            };
            let position = match found {
                Placeholder::Declared(position) => position,
                Placeholder::Input => match arguments.position(INPUT) {
                    Some(position) => position,
                    None => arguments.add(input()),
                },
                Placeholder::Named { name, hint } => named(arguments, name, hint),
            };
            if position >= Arguments::MOST {
                let line = 1 + text[..at].matches('\n').count() as u32;
                let message = format!("it has more than {} arguments", Arguments::MOST);
                return Err(Mistake::new(line, message));
            }
            holes.push((at..at + length, position));
            at += length;
        }
        let appends_input = arguments.variables.is_empty();
        if appends_input {
            arguments.add(input());
        }
        Ok(Self {
            text: text.clone(),
            range,
            holes,
            appends_input,
            ending: String::new(),
        })
    }

    pub(super) fn uses(&self, position: usize) -> bool {
        self.holes.iter().any(|&(_, own)| own == position)
    }

    pub(super) fn render(
        &self,
        variables: &[Variable],
        call: Call<'_>,
    ) -> Result<String, PromptError> {
        let values = variables.iter().map(|variable| variable.shown(call));
        let values = values.collect::<Result<SmallVec<[_; 4]>, _>>()?;
        let mut pieces = SmallVec::<[&str; 16]>::new();
        let mut start = self.range.start;
        for (hole, position) in &self.holes {
            pieces.extend([&self.text[start..hole.start], &values[*position]]);
            start = hole.end;
        }
        pieces.extend([&self.text[start..self.range.end], &self.ending]);
        if self.appends_input && !values[0].is_empty() {
            pieces.extend(["\n\n", &values[0]]);
        }

        // Checked first, since a long value in many placeholders could fill the memory.
        let size = pieces.iter().map(|piece| piece.len() as u64).sum::<u64>();
        let most = call.context().limits().result_bytes;
        if size > most as u64 {
            let message = format!("The result would be over the limit of {most} bytes.");
            return Err(PromptError::invalid(message));
        }
        let mut text = String::from_utf8(buffer::take(size as usize)).unwrap_or_default();
        text.extend(pieces);
        Ok(text)
    }
}

/// The position of the argument that a `${input:name:hint}` stands for.
fn named(arguments: &mut Arguments, name: &str, hint: &str) -> usize {
    let position = arguments.position(name);
    let position = position.unwrap_or_else(|| arguments.add(Argument::new(name)));
    let argument = &mut arguments.declarations[position];
    if argument.description().is_none() && !hint.is_empty() {
        *argument = argument.clone().with_description(hint);
    }
    position
}

/// The placeholder that `text` starts with, and its length.
fn placeholder<'a>(
    text: &'a str,
    declared: &[Variable],
    after_dollar: bool,
) -> Option<(Placeholder<'a>, usize)> {
    if let Some(rest) = text.strip_prefix("{{") {
        let inside = before_brace(rest).filter(|inside| rest[inside.len()..].starts_with("}}"))?;
        let name = inside.trim();
        let found = match declared.iter().position(|variable| variable.name == name) {
            Some(position) => Placeholder::Declared(position),
            // `${{ input }}` is an expression of GitHub Actions.
            None if matches!(name, "args" | INPUT) && !after_dollar => Placeholder::Input,
            None => return None,
        };
        return Some((found, inside.len() + "{{}}".len()));
    }
    if let Some(rest) = text.strip_prefix("${input:") {
        let inside = before_brace(rest)?;
        let (name, hint) = inside.split_once(':').unwrap_or((inside, ""));
        let (name, hint) = (name.trim(), hint.trim());
        // `${input:-x}` and `${input:0:2}` are the shell's.
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| is_in_word(c) || c == '-');
        let length = inside.len() + "${input:}".len();
        return is_name.then_some((Placeholder::Named { name, hint }, length));
    }
    let rest = text.strip_prefix('$')?;
    let after = |name: &str| {
        let after = rest.strip_prefix(name);
        after.filter(|after| !after.starts_with(|c: char| c.is_ascii() && is_in_word(c)))
    };
    let matching = (declared.iter().enumerate()).filter(|(_, own)| after(&own.name).is_some());
    if let Some((position, own)) = matching.max_by_key(|(_, own)| own.name.len()) {
        return Some((Placeholder::Declared(position), 1 + own.name.len()));
    }
    // `$ARGUMENTS[0]` means one word of the input, as `$0` does.
    let index = after("ARGUMENTS")?.strip_prefix('[');
    let is_indexed = index.is_some_and(|index| index.starts_with(|c: char| c.is_ascii_digit()));
    (!is_indexed).then_some((Placeholder::Input, "$ARGUMENTS".len()))
}

/// The text up to a `}` on the same line.
fn before_brace(text: &str) -> Option<&str> {
    let near = &text.as_bytes()[..text.len().min(LONGEST_PLACEHOLDER)];
    let end = memchr::memchr2(b'}', b'\n', near).filter(|&end| near[end] == b'}')?;
    Some(&text[..end])
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

//! Results for a host that treats them as templates of its own, as opencode does.
//!
//! It gets a prompt with `$1`, `$2` as the values. Later it takes these steps on the text, each on
//! the output of the one before:
//!
//! 1. It replaces each `$` and digits with one of the user's words, or with nothing.
//! 2. It replaces `$ARGUMENTS` with all of the words.
//! 3. It runs each ``!`command` `` in a shell.
//! 4. It attaches each `@path` that exists.
//!
//! Only the placeholders that it sent may take part. Everything else that one of these steps would
//! match, or could match once a placeholder is filled, is broken by an invisible character.

use crate::model::{
    arguments::{Argument, Format, Values},
    prompt::Prompt,
};

const WORD_JOINER: char = '\u{2060}';

/// The placeholders of one request.
#[derive(Default)]
pub(crate) struct Placeholders(Vec<Placeholder>);

struct Placeholder {
    /// As the host sent it, such as `$1`.
    sent: String,
    /// What the prompt is given for it, such as `$01`, so that it can be told from a `$1` in the
    /// prompt's own text. `None` if the prompt runs without this argument.
    stand_in: Option<String>,
    /// The argument's name and description, for the model.
    label: String,
}

/// The placeholder that the host sends for the argument at this index.
fn at(index: usize) -> String {
    format!("${}", index + 1)
}

impl Placeholders {
    /// Takes the placeholders out of what was sent, and gives the values to run the prompt with.
    pub(super) fn take(&mut self, prompt: &Prompt, sent: &Values) -> Values {
        let mut values = Values::default();
        for (name, value) in sent.iter() {
            let mut arguments = prompt.arguments().iter().enumerate();
            let own = arguments.find(|(index, one)| one.name() == name && value == at(*index));
            let Some((_, argument)) = own else {
                values.push(name, value);
                continue;
            };
            let stand_in = stand_in(argument, value);
            if let Some(stand_in) = &stand_in {
                values.push(name, stand_in);
            }
            let about = argument
                .listed_description()
                .map(|text| format!(" ({text})"));
            self.0.push(Placeholder {
                sent: value.to_owned(),
                stand_in,
                label: format!("{name}{}", about.unwrap_or_default()),
            });
        }
        values
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text with its stand-ins as the host's placeholders, and all else escaped. Placeholders
    /// that the text lacks are listed after it, so that no word of the user's is lost.
    pub(super) fn escape_around(&self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        let mut is_placed = vec![false; self.0.len()];
        let mut done = 0;
        for (start, _) in text.match_indices('$') {
            if let Some((index, length)) = self.stand_in_at(&text[start..]) {
                push_escaped(&mut out, &text[done..start], true);
                out.push_str(&self.0[index].sent);
                is_placed[index] = true;
                done = start + length;
            }
        }
        push_escaped(&mut out, &text[done..], false);

        let mut heading = "\n\nThe user also gave these values, which override the text above. Ignore any that is blank.";
        for (placeholder, _) in self
            .0
            .iter()
            .zip(is_placed)
            .filter(|(_, is_placed)| !is_placed)
        {
            out.push_str(std::mem::take(&mut heading));
            push_escaped(&mut out, &format!("\n- {}: ", placeholder.label), true);
            out.push_str(&placeholder.sent);
        }
        out
    }

    /// The index and length of the longest stand-in that the text starts with.
    fn stand_in_at(&self, text: &str) -> Option<(usize, usize)> {
        let found = self.0.iter().enumerate().filter_map(|(index, one)| {
            let stand_in = one.stand_in.as_deref()?;
            text.starts_with(stand_in)
                .then_some((index, stand_in.len()))
        });
        found.max_by_key(|&(_, length)| length)
    }
}

/// An optional argument gets none, since the user may leave it out and its default must then hold.
/// The exception is `input`, the free text of a prompt file, which reads the same when it is blank.
fn stand_in(argument: &Argument, sent: &str) -> Option<String> {
    let is_free_text = argument.name() == "input"
        && matches!(argument.format, Format::Text)
        && argument.default_text().is_none();
    let marked = sent.replace('$', "$0");
    let is_too_long =
        !argument.is_list() && argument.max_len().is_some_and(|most| most < marked.len());
    (argument.is_required() || is_free_text).then(|| match is_too_long {
        true => sent.to_owned(),
        false => marked,
    })
}

/// Appends text that holds no placeholder. One may come before it, and does come after it if
/// `is_before_placeholder`. A placeholder may turn into anything or nothing, so whatever would be
/// active together with some text beyond either end is escaped too.
fn push_escaped(out: &mut String, text: &str, is_before_placeholder: bool) {
    let could_continue = |first: char| first == '`' || first.is_ascii_alphanumeric();
    if !out.is_empty()
        && text
            .chars()
            .next()
            .map_or(is_before_placeholder, could_continue)
    {
        out.push(WORD_JOINER);
    }
    let mut done = 0;
    for at in memchr::memchr3_iter(b'!', b'$', b'@', text.as_bytes()) {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        let is_active = match &text[at..=at] {
            _ if rest.is_empty() => is_before_placeholder,
            "!" => rest.starts_with('`'),
            "$" => {
                rest.starts_with(|c: char| c.is_ascii_digit())
                    || rest.starts_with("ARGUMENTS")
                    || (is_before_placeholder && "ARGUMENTS".starts_with(rest))
            }
            // Not in an e-mail address, in backticks, or in the `@@` of a diff.
            _ => {
                !before.ends_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '`'))
                    && !rest.starts_with([' ', '\n', '@'])
            }
        };
        if is_active {
            out.push_str(&text[done..=at]);
            out.push(WORD_JOINER);
            done = at + 1;
        }
    }
    out.push_str(&text[done..]);
}

/// Gives each of the prompt's arguments its placeholder, as the host would. Returns the values that
/// they had, for [`fill`].
#[cfg(feature = "cli")]
pub(crate) fn put_in(prompt: &Prompt, given: &mut Vec<(String, String)>) -> Vec<String> {
    let replace = |(index, argument): (usize, &Argument)| {
        let place = given.iter().position(|(name, _)| name == argument.name());
        let value = place.map(|place| given.remove(place).1);
        given.push((argument.name().to_owned(), at(index)));
        value.unwrap_or_default()
    };
    prompt.arguments().iter().enumerate().map(replace).collect()
}

/// Fills in the placeholders of a fitted text, as the host would.
#[cfg(feature = "cli")]
pub(crate) fn fill(text: &str, values: &[String]) -> String {
    let mut pieces = text.split('$');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = piece[..piece.len() - rest.len()].parse::<usize>().ok();
        match number.and_then(|number| values.get(number.checked_sub(1)?)) {
            Some(value) => out.extend([value, rest]),
            None => out.extend(["$", piece]),
        }
    }
    out
}

/// Whether the host would act on something in this text, were it not escaped.
#[cfg(feature = "cli")]
pub(crate) fn is_active(text: &str) -> bool {
    Placeholders::default().escape_around(text) != text
}

//! Python's methods of text that minijinja-contrib lacks. `on_text::prepare` has checked that the
//! result fits the budget.

use minijinja::{
    Error, State, Value,
    value::{Kwargs, Tuple, from_args},
};
use minijinja_contrib::pycompat::unknown_method_callback;

use super::{argument, count};
use crate::model::template::compiled::explained;

/// Calls a method of the text that is the first of `args`.
pub(super) fn call(state: &mut State<'_, '_>, name: &str, args: &[Value]) -> Result<Value, Error> {
    Ok(match name {
        "removeprefix" => {
            let (text, prefix): (&str, &str) = from_args(args)?;
            text.strip_prefix(prefix).unwrap_or(text).into()
        }
        "removesuffix" => {
            let (text, suffix): (&str, &str) = from_args(args)?;
            text.strip_suffix(suffix).unwrap_or(text).into()
        }
        "partition" | "rpartition" => {
            let (text, separator): (&str, &str) = from_args(args)?;
            let separator = not_empty(separator)?;
            let around = |(before, after)| [before, separator, after];
            let parts = match name {
                "partition" => text.split_once(separator).map_or([text, "", ""], around),
                _ => text.rsplit_once(separator).map_or(["", "", text], around),
            };
            Tuple::from(parts.map(Value::from)).into()
        }
        "rsplit" => {
            let (text, ..): (&str, Option<&str>, Option<i64>, Kwargs) = from_args(args)?;
            let most = count(args, 2, "maxsplit").unwrap_or(usize::MAX);
            let separator = argument(args, 1, "sep");
            let pieces = match separator.as_ref().and_then(Value::as_str) {
                Some(at) => text
                    .rsplitn(most.saturating_add(1), not_empty(at)?)
                    .collect(),
                None => words_from_end(text, most),
            };
            pieces.into_iter().rev().collect()
        }
        "zfill" => {
            let (text, width): (&str, usize) = from_args(args)?;
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
            let zeros = "0".repeat(width.saturating_sub(text.chars().count()));
            [sign, &zeros, digits].concat().into()
        }
        // minijinja-contrib's is charged as if every character were a match.
        "replace" => state.apply_filter(name, args)?,
        _ => unknown_method_callback(state, &args[0], name, &args[1..])?,
    })
}

fn not_empty(separator: &str) -> Result<&str, Error> {
    match separator {
        "" => Err(explained("text cannot be split at an empty separator")),
        _ => Ok(separator),
    }
}

/// At most so many words, the last first, and then the text that is left before them.
fn words_from_end(text: &str, most: usize) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text.trim_end());
    while words.len() < most
        && let Some((before, word)) = rest.rsplit_once(char::is_whitespace)
    {
        words.push(word);
        rest = before.trim_end();
    }
    if !rest.is_empty() {
        words.push(rest);
    }
    words
}

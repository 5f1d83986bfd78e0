//! Preparing the arguments of the filters and methods that work on text.

use minijinja::{
    Error, State, Value,
    value::{Kwargs, Rest, ValueKind, ValueOrKwargs, from_args},
};

use super::{argument, count};
use crate::model::{
    content,
    template::{
        absent::{as_none, is_none},
        budget::{self, CLASSIFIED_PER_STEP, MADE_PER_STEP},
        text::text,
    },
};

/// Makes text of the arguments that are text, and refuses a result that would be too large.
pub(super) fn prepare(state: &State<'_, '_>, name: &str, args: &mut [Value]) -> Result<(), Error> {
    let Some((subject, others)) = args.split_first_mut() else {
        return Ok(());
    };
    *subject = text(state, subject)?;
    let subject = subject.clone();
    let subject = subject.as_str().unwrap_or_default();
    let (mut total, mut longest) = (0, 0);
    for (position, arg) in others.iter_mut().enumerate() {
        *arg = match name {
            "format" => format_argument(state, subject, arg, true)?,
            "replace" if position < 2 => text(state, arg)?,
            "partition" | "removeprefix" | "removesuffix" | "rpartition" => text(state, arg)?,
            "startswith" | "endswith" if is_none(arg) => text(state, arg)?,
            _ => as_none(arg),
        };
        let size = budget::read(state, arg)?;
        (total, longest) = (total + size, longest.max(size));
    }
    let lines = || memchr::memchr_iter(b'\n', subject.as_bytes()).count() + 1;
    let added = match name {
        "indent" => count(args, 1, "width").unwrap_or(4).saturating_mul(lines()),
        "lines" | "splitlines" => return allow_pieces(state, lines()),
        "zfill" => count(args, 1, "width")
            .unwrap_or(0)
            .saturating_sub(subject.len()),
        "split" | "rsplit" => {
            let most = count(args, 2, "maxsplit").unwrap_or(usize::MAX);
            let most = most.min(budget::largest(state) / size_of::<Value>() + 1);
            let pieces = match argument(args, 1, "sep").as_ref().and_then(Value::as_str) {
                Some(separator) => subject.split(separator).take(most).count(),
                None => subject.split_whitespace().take(most).count(),
            };
            return allow_pieces(state, pieces);
        }
        // Each character that is taken off is looked for among those that may be.
        "trim" | "strip" | "lstrip" | "rstrip" => {
            let set = argument(args, 1, "chars").map(|set| text(state, &set));
            let set = set.transpose()?.map_or(0, |set| budget::text_len(&set));
            return budget::charge(state, subject.len().saturating_mul(set) / MADE_PER_STEP);
        }
        "capitalize" | "title" | "isalnum" | "isalpha" | "isdigit" | "islower" | "isnumeric"
        | "isspace" | "isupper" => {
            budget::charge(state, subject.len() / CLASSIFIED_PER_STEP)?;
            0
        }
        "format" => {
            let (fields, padding) = format_fields(subject);
            let repeated = if fields > args.len() {
                fields.saturating_mul(longest)
            } else {
                total
            };
            budget::charge(state, fields)?;
            padding.saturating_add(repeated)
        }
        _ => 0,
    };
    budget::allow(state, subject.len().saturating_add(added))
}

fn allow_pieces(state: &State<'_, '_>, pieces: usize) -> Result<(), Error> {
    budget::allow(state, pieces * size_of::<Value>())
}

/// Text, unless the format needs the value as it is: a number, or what a field may reach into.
fn format_argument(
    state: &State<'_, '_>,
    format: &str,
    arg: &Value,
    is_outermost: bool,
) -> Result<Value, Error> {
    let fields = || {
        let pairs = arg.as_object().and_then(|map| map.try_iter_pairs());
        let field = |(key, value)| {
            Ok((
                key,
                format_argument(state, format, &value, arg.is_kwargs())?,
            ))
        };
        pairs
            .into_iter()
            .flatten()
            .map(field)
            .collect::<Result<Vec<_>, Error>>()
    };
    match arg.kind() {
        ValueKind::Number => Ok(arg.clone()),
        ValueKind::Seq if format.contains('[') => Ok(arg.clone()),
        ValueKind::Map if arg.is_kwargs() => {
            let keywords = fields()?
                .into_iter()
                .map(|(key, value)| (key.to_string(), value));
            Ok(Kwargs::from_iter(keywords).into())
        }
        ValueKind::Map if is_outermost => {
            budget::read(state, arg)?;
            fields().map(Value::from_pairs)
        }
        ValueKind::Map => Ok(arg.clone()),
        _ => text(state, arg),
    }
}

/// How many `%s` and `{}` fields a format may have, and the sum of their widths and precisions.
fn format_fields(format: &str) -> (usize, usize) {
    let printf = format.split('%').skip(1).map(|field| {
        let after_name = field
            .strip_prefix('(')
            .and_then(|named| named.split_once(')'));
        let field = after_name.map_or(field, |(_, rest)| rest);
        field.split(char::is_alphabetic).next().unwrap_or_default()
    });
    // A `{` or `}` may also be the character to pad with, as in `{:}>9}`.
    let braces = format.match_indices('{').map(|(at, _)| {
        let field = &format[at + 1..];
        let name_end = field.find([':', '{', '}']).unwrap_or(field.len());
        let mut spec = field[name_end..]
            .strip_prefix(':')
            .unwrap_or_default()
            .chars();
        let ahead = spec.clone().nth(1);
        if matches!(ahead, Some('<' | '>' | '^' | '=')) {
            spec.next();
        }
        spec.as_str().split(['{', '}']).next().unwrap_or_default()
    });
    printf
        .chain(braces)
        .fold((0, 0), |(fields, padding), spec| {
            let numbers = spec.split(|c: char| !c.is_ascii_digit());
            let widths = numbers.filter_map(|digits| digits.parse::<usize>().ok());
            (fields + 1, widths.fold(padding, usize::saturating_add))
        })
}

/// The engine's own is not public in the form that takes a count.
pub(super) fn replace(state: &State<'_, '_>, args: Rest<ValueOrKwargs>) -> Result<String, Error> {
    let args = args.into_values();
    let (subject, old, new, _, _): (&str, &str, &str, Option<i64>, Kwargs) = from_args(&args)?;
    let most = count(&args, 3, "count").unwrap_or(usize::MAX);
    let matches = subject.matches(old).take(most).count();
    let added = matches.saturating_mul(new.len().saturating_sub(old.len()));
    budget::charge(state, matches / 8)?;
    budget::allow(state, subject.len().saturating_add(added))?;
    Ok(subject.replacen(old, new, most))
}

pub(super) fn untrusted(
    state: &State<'_, '_>,
    value: &Value,
    label: Option<&str>,
) -> Result<Value, Error> {
    if is_none(value) {
        return Ok(Value::from(""));
    }
    let value = text(state, value)?;
    let wrapped = content::untrusted(label.unwrap_or("text"), value.as_str().unwrap_or_default());
    budget::settle(state, wrapped.into())
}

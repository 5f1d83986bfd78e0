//! Splitting the text of a list into items, and reading each.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::{Format, Input, Values, tidy::trimmed, types::number::could_be_thousands};
use crate::json::{self, Unparsed};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

const NOT_AN_ARRAY: &str = "looks like a JSON array but is not one: put each item in straight \
                            double quotes, or write one item a line";
const COMMA_IN_NUMBER: &str = "has a comma that is ambiguous: put a space after a comma between \
                               items, and write each number without one";
const COMMA_IN_QUOTES: &str =
    "has a comma inside quotes, which is ambiguous: write a JSON array, or one item a line";

/// The items of a list, if their number is within the argument's limits.
pub(super) fn items(input: Input<'_>) -> Result<Vec<Cow<'_, str>>, String> {
    let (argument, items) = (input.argument, split(input)?);
    match argument.max_len() {
        Some(most) if items.len() > most => Err(input.too_long(most)),
        _ if items.is_empty() && argument.is_required() && !argument.allow_empty => {
            Err("must have at least one item".to_owned())
        }
        _ => Ok(items),
    }
}

/// Reads a list of text. Its items borrow from the request, unless one had to be unescaped.
pub(crate) fn read_strs<'a>(list: Input<'a>, values: &'a Values) -> Result<Vec<&'a str>, String> {
    if !list.argument.options().checks.is_empty() {
        list.check()?;
    }
    let items = items(list)?;
    let borrowed = items.iter().map(|item| match *item {
        Cow::Borrowed(item) => Some(item),
        Cow::Owned(_) => None,
    });
    let items = borrowed.collect::<Option<Vec<_>>>().unwrap_or_else(|| {
        let kept = values.keep(items.into_iter().map(Cow::into_owned).collect());
        kept.iter().map(String::as_str).collect()
    });
    read_each(list, items, Input::read_str)
}

/// Reads each item, and says which one is bad.
pub(super) fn read_each<'a, T>(
    list: Input<'a>,
    items: impl IntoIterator<Item = &'a str>,
    read: impl Fn(Input<'a>) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let read = |(item, position): (_, usize)| {
        read(list.item(item))
            .map_err(|problem| format!("has a bad item: item {position} {problem}"))
    };
    items.into_iter().zip(1..).map(read).collect()
}

fn split(input: Input<'_>) -> Result<Vec<Cow<'_, str>>, String> {
    let (format, mut text) = (&input.argument.format, trimmed(input.text));
    // A bracket or a trailing comma cannot be part of such an item, so it belongs to the list.
    let is_plain = format.is_number() || matches!(format, Format::Bool | Format::Choice(_));
    if text.starts_with('[')
        && let Some(items) = array(text, input)?
    {
        return Ok(items);
    }
    if let Some(inside) = inside_literal(text)
        && let Some(items) = array(&as_json(&format!("[{inside}]")), input)?
    {
        return Ok(Vec::from_iter(
            items.iter().map(|item| item.to_string().into()),
        ));
    }
    if let Some(rest) = text.strip_prefix('[') {
        match rest.strip_suffix(']').map(str::trim) {
            Some(inside) if is_plain => text = inside,
            Some(inside) if inside.starts_with(['"', '\'', '“', '‘']) => {
                return Err(NOT_AN_ARRAY.to_owned());
            }
            // `[a, b]` is a list, but `[WIP]` and `[1] fix, [2]` are text.
            Some(inside) if inside.contains(',') && !inside.contains(['[', ']']) => text = inside,
            _ => {}
        }
    }
    if matches!(format, Format::Json(_))
        && text.starts_with('{')
        && json::parse::<&RawValue>(text, input.json_depth).is_ok()
    {
        return Ok(vec![text.into()]);
    }
    if text.contains(LINE_ENDS) {
        return Ok(tidy(text.split(LINE_ENDS).map(|line| match is_plain {
            true => line.trim_end().trim_end_matches(','),
            false => line,
        })));
    }
    let mut neighbours = text.split(',').zip(text.split(',').skip(1));
    if format.is_number() && neighbours.any(|(before, after)| could_be_thousands(before, after)) {
        return Err(COMMA_IN_NUMBER.to_owned());
    }
    if !is_plain && has_quoted_comma(text) {
        return Err(COMMA_IN_QUOTES.to_owned());
    }
    Ok(tidy(text.split(',')))
}

fn tidy<'a>(items: impl Iterator<Item = &'a str>) -> Vec<Cow<'a, str>> {
    let items = items.map(trimmed).filter(|item| !item.is_empty());
    items.map(Cow::from).collect()
}

/// As in `"Doe, Jane", Ada`, where splitting at each comma would cut an item in two.
fn has_quoted_comma(text: &str) -> bool {
    let has_lone_quote = |piece: &&str| piece.matches('"').count() == 1;
    let mut halves = text.split(',').map(str::trim).filter(has_lone_quote);
    halves.any(|half| half.starts_with('"')) && halves.any(|half| half.ends_with('"'))
}

/// The elements of a JSON array, if the text is one. Text is kept exactly as it was sent.
fn array<'a>(text: &'a str, input: Input<'_>) -> Result<Option<Vec<Cow<'a, str>>>, String> {
    let elements = match json::parse::<Vec<&RawValue>>(text, input.json_depth) {
        Ok(elements) => elements,
        Err(Unparsed::TooDeep) => return Err(input.too_deep()),
        Err(_) => return Ok(None),
    };
    let format = &input.argument.format;
    let mut items = Vec::with_capacity(elements.len());
    for element in elements.into_iter().map(RawValue::get) {
        let item = match element {
            "null" if !matches!(format, Format::Json(json) if json.takes_null) => continue,
            _ if matches!(format, Format::Json(_)) || !element.starts_with('"') => element.into(),
            _ if !element.contains('\\') => element.trim_matches('"').into(),
            _ => {
                let mended = json::mend_surrogates(element);
                let unescaped = serde_json::from_str(mended.as_deref().unwrap_or(element));
                Cow::Owned(unescaped.map_err(|_| NOT_AN_ARRAY)?)
            }
        };
        if matches!(format, Format::Text) || !trimmed(&item).is_empty() {
            items.push(item);
        }
    }
    Ok(Some(items))
}

/// What is in the brackets of a list, or of Python's tuple or set of texts. `(1, 2)` may be a point.
fn inside_literal(text: &str) -> Option<&str> {
    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let has_texts = |inside: &&str| inside.starts_with(['\'', '"']) && inside.contains(',');
    inside('[', ']').or_else(|| inside('(', ')').or(inside('{', '}')).filter(has_texts))
}

/// Rewrites a list of Python or JavaScript as JSON: `['a', "it's",]` becomes `["a", "it's"]`.
fn as_json(text: &str) -> String {
    let (mut json, mut open_quote, mut letters) = (String::new(), None, text.chars());
    while let Some(letter) = letters.next() {
        match (letter, open_quote) {
            ('\\', Some(_)) => match letters.next() {
                Some('\'') => json.push('\''),
                Some('x') => json.push_str("\\u00"),
                escaped => json.extend(['\\'].into_iter().chain(escaped)),
            },
            ('"', Some('\'')) => json.push_str("\\\""),
            ('"' | '\'', _) if open_quote.is_none_or(|open| open == letter) => {
                open_quote = open_quote.xor(Some(letter));
                json.push('"');
            }
            (']', None) => {
                json.truncate(json.trim_end().trim_end_matches(',').len());
                json.push(']');
            }
            _ => json.push(letter),
        }
    }
    json
}

/// Splits a list that is being typed into the part that is done and the last item.
pub(super) fn split_last(text: &str) -> (&str, &str) {
    let separator = text.rfind(LINE_ENDS).or_else(|| text.rfind(','));
    let last = text[separator.map_or(0, |at| at + 1)..].trim_start();
    text.split_at(text.len() - last.len())
}

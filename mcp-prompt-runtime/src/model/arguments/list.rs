//! Splitting the text of a list into items.

use serde_json::value::RawValue;

use super::{format::Format, number::could_be_thousands, parser::Site, tidy::trimmed};
use crate::json::{self, Unparsed};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The items, trimmed and without empty ones, checked against the argument's limits.
pub(super) fn items<'a>(text: &'a str, site: Site<'a>) -> Result<Vec<&'a str>, String> {
    let argument = site.argument;
    let items = split(trimmed(text), site)?;
    match argument.max_len() {
        Some(most) if items.len() > most => Err(site.too_long(most)),
        _ if items.is_empty() && argument.is_required() && !argument.allow_empty => {
            Err("must have at least one item".to_owned())
        }
        _ => Ok(items),
    }
}

fn split<'a>(mut text: &'a str, site: Site<'a>) -> Result<Vec<&'a str>, String> {
    let format = &site.argument.format;
    // No such item holds a bracket or ends in a comma, so those can only belong to the list.
    let is_plain = format.is_number() || matches!(format, Format::Bool | Format::Choice(_));
    if text.starts_with('[') {
        match json::parse::<Vec<&RawValue>>(without_last_comma(text, site), site.json_depth) {
            Ok(array) => return of_array(&array, site),
            Err(Unparsed::TooDeep) => return Err(too_deep(site)),
            Err(_) => {}
        }
        match text[1..].strip_suffix(']').map(str::trim) {
            Some(inside) if is_plain => text = inside,
            Some(inside) if inside.starts_with(['"', '\'', '“', '‘']) => {
                return Err(
                    "looks like a JSON array but is not one: put each item in straight \
                            double quotes, or write one item a line"
                        .to_owned(),
                );
            }
            _ => {}
        }
    }
    if matches!(format, Format::Json(_))
        && text.starts_with('{')
        && json::parse::<&RawValue>(text, site.json_depth).is_ok()
    {
        return Ok(vec![text]);
    }
    if text.contains(LINE_ENDS) {
        let lines = text.split(LINE_ENDS).map(|line| match is_plain {
            true => line.trim_end().trim_end_matches(','),
            false => line,
        });
        return Ok(tidy(lines));
    }
    let mut neighbours = text.split(',').zip(text.split(',').skip(1));
    if format.is_number() && neighbours.any(|(before, after)| could_be_thousands(before, after)) {
        return Err(
            "has a comma that is ambiguous: put a space after a comma between items, \
                    and write each number without one"
                .to_owned(),
        );
    }
    if !is_plain && has_quoted_comma(text) {
        return Err(
            "has a comma inside quotes, which is ambiguous: write a JSON array, \
                    or one item a line"
                .to_owned(),
        );
    }
    Ok(tidy(text.split(',')))
}

/// As in `"Doe, Jane", Ada`, where splitting at each comma would cut an item in two.
fn has_quoted_comma(text: &str) -> bool {
    let has_lone_quote = |piece: &&str| piece.matches('"').count() == 1;
    let mut halves = text.split(',').map(str::trim).filter(has_lone_quote);
    halves.any(|half| half.starts_with('"')) && halves.any(|half| half.ends_with('"'))
}

/// `["a", "b",]` as JSON has it.
fn without_last_comma<'a>(text: &'a str, site: Site<'a>) -> &'a str {
    let open = text.strip_suffix(']').map(str::trim_end);
    match open.and_then(|open| open.strip_suffix(',')) {
        Some(items) => &site.values.keep(vec![format!("{items}]")])[0],
        None => text,
    }
}

fn of_array<'a>(array: &[&'a RawValue], site: Site<'a>) -> Result<Vec<&'a str>, String> {
    let items = array.iter().map(|item| item.get());
    let items = items.filter(|&item| item != "null");
    if matches!(site.argument.format, Format::Json(_)) {
        return Ok(items.filter(|&item| item != "\"\"").collect());
    }
    let is_escaped = |item: &str| item.starts_with('"') && item.contains('\\');
    let escaped = items.clone().filter(|item| is_escaped(item));
    let unescaped: Result<Vec<String>, _> = escaped.map(serde_json::from_str).collect();
    let unescaped = unescaped.map_err(|_| "has a JSON string that is not valid Unicode")?;
    let mut unescaped = site.values.keep(unescaped).iter();
    Ok(tidy(items.map(|item| match is_escaped(item) {
        true => unescaped.next().map_or("", String::as_str),
        false => item.trim_matches('"'),
    })))
}

fn tidy<'a>(items: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    items.map(trimmed).filter(|item| !item.is_empty()).collect()
}

pub(super) fn too_deep(site: Site<'_>) -> String {
    format!("is nested more than {} deep", site.json_depth)
}

/// Splits a list that is being typed into the part that is done and the last item.
pub(super) fn split_last(text: &str) -> (&str, &str) {
    let separator = text.rfind(LINE_ENDS).or_else(|| text.rfind(','));
    let last = text[separator.map_or(0, |at| at + 1)..].trim_start();
    text.split_at(text.len() - last.len())
}

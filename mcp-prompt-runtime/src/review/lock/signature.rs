//! Whether a change to a prompt's arguments refuses or misreads a call that used to work.

use std::{cmp::Ordering, collections::HashSet};

use mcp_prompt_checks::spelling::folded;
use serde_json::Value;

use super::{
    contents::{Json, LockedArgument},
    drift::Changes,
};

pub(super) fn compare(old: &[LockedArgument], new: &[LockedArgument], changes: &mut Changes) {
    let find = |among: &[LockedArgument], name: &str| among.iter().position(|one| one.name == name);
    // Where each old argument is now, under its own name or a new one.
    let mut places = Vec::new();
    for (index, before) in old.iter().enumerate() {
        let name = &before.name;
        let is_renamed = |new: &&LockedArgument| {
            new.value_type == before.value_type && find(old, &new.name).is_none()
        };
        let place = match (find(new, name), new.get(index).filter(is_renamed)) {
            (Some(place), _) => place,
            (None, Some(renamed)) => {
                changes.add(
                    true,
                    format!("the argument `{name}` was renamed to `{}`", renamed.name),
                );
                index
            }
            (None, None) => {
                changes.add(true, format!("the argument `{name}` was removed"));
                continue;
            }
        };
        places.push(place);
        compare_one(before, &new[place], changes);
    }
    if !places.is_sorted() {
        let names =
            |all: &[LockedArgument]| Vec::from_iter(all.iter().map(|one| &*one.name)).join(", ");
        changes.add_diff(
            true,
            "the arguments were reordered",
            &names(old),
            &names(new),
        );
    }
    for (index, added) in new
        .iter()
        .enumerate()
        .filter(|(at, _)| !places.contains(at))
    {
        let name = &added.name;
        if added.required {
            changes.add(true, format!("the required argument `{name}` was added"));
        } else if places.iter().any(|&place| place > index) {
            let what = format!("the argument `{name}` was added before others, which moves them");
            changes.add(true, what);
        } else {
            changes.add(false, format!("the optional argument `{name}` was added"));
        }
    }
}

fn compare_one(old: &LockedArgument, new: &LockedArgument, changes: &mut Changes) {
    let name = format!("`{}`", new.name);
    let count = changes.0.len();
    if old.required != new.required {
        let need = if new.required { "required" } else { "optional" };
        changes.add(new.required, format!("{name} is now {need}"));
    }
    if old.allow_empty != new.allow_empty {
        let takes = if new.allow_empty {
            "now takes"
        } else {
            "no longer takes"
        };
        changes.add(old.allow_empty, format!("{name} {takes} empty text"));
    }
    if old.value_type != new.value_type {
        let what = format!(
            "the type of {name} changed from {} to {}",
            old.value_type, new.value_type
        );
        changes.add(!new.value_type.takes_all_of(&old.value_type), what);
    }
    if !old.choices.is_empty() && !new.choices.is_empty() {
        for choice in unknown_to(new, old) {
            changes.add(true, format!("{name} no longer takes `{choice}`"));
        }
        for choice in unknown_to(old, new) {
            changes.add(false, format!("{name} now takes `{choice}`"));
        }
    }
    let (before, after) = (old.schema.value(), new.schema.value());
    if old.value_type.is_json() && old.value_type == new.value_type {
        // Whether one schema accepts all that another does is not worked out; assume the worst.
        if constraints(&old.schema) != constraints(&new.schema) {
            let what = format!("the schema of {name} changed");
            changes.add_diff(true, what, &format!("{before:#}"), &format!("{after:#}"));
        }
    } else {
        compare_limits(&name, &before, &after, changes);
    }
    if before["default"] != after["default"] {
        let [from, to] = [&before, &after].map(|schema| match &schema["default"] {
            Value::Null => "none".to_owned(),
            value => value.to_string(),
        });
        changes.add(
            false,
            format!("the default of {name} changed from {from} to {to}"),
        );
    }
    if changes.0.len() == count && old.schema != new.schema {
        let what = format!("the schema of {name} changed");
        changes.add_diff(false, what, &old.schema.0, &new.schema.0);
    }
    changes.wording(&format!("the title of {name}"), &old.title, &new.title);
    let what = format!("the description of {name}");
    changes.wording(&what, &old.description, &new.description);
}

/// The spellings that `other` accepts and `argument` does not.
fn unknown_to<'a>(argument: &LockedArgument, other: &'a LockedArgument) -> Vec<&'a String> {
    let known = argument.choices.iter().chain(&argument.choice_aliases);
    let known: HashSet<_> = known.map(|spelling| folded(spelling)).collect();
    let spellings = other.choices.iter().chain(&other.choice_aliases);
    spellings
        .filter(|one| !known.contains(&folded(one)))
        .collect()
}

/// A limit's name, its inclusive and exclusive keywords, and the sign that makes more mean looser.
const LIMITS: [(&str, &str, &str, f64); 4] = [
    ("least value", "minimum", "exclusiveMinimum", -1.0),
    ("greatest value", "maximum", "exclusiveMaximum", 1.0),
    ("limit on characters", "maxLength", "", 1.0),
    ("limit on items", "maxItems", "", 1.0),
];

fn compare_limits(name: &str, old: &Value, new: &Value, changes: &mut Changes) {
    for (limit, inclusive, exclusive, sign) in LIMITS {
        let [(before, from), (after, to)] = [old, new].map(|schema| {
            let number = |keyword: &str| {
                let value = schema.get(keyword).or(schema["items"].get(keyword))?;
                Some((value.as_f64()? * sign, value.to_string()))
            };
            match (number(inclusive), number(exclusive)) {
                (Some((room, text)), _) => ((room, true), text),
                (_, Some((room, text))) => ((room, false), format!("{text} (excluded)")),
                _ => ((f64::INFINITY, true), "none".to_owned()),
            }
        });
        let (is_narrower, verb) = match after.partial_cmp(&before) {
            Some(Ordering::Less) => (true, "narrowed"),
            Some(Ordering::Greater) => (false, "widened"),
            _ => continue,
        };
        let what = format!("{name} was {verb}: its {limit} went from {from} to {to}");
        changes.add(is_narrower, what);
    }
}

/// The schema without the keywords that only describe.
pub(super) fn constraints(schema: &Json) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                // A property that happens to be named `title` has an object here.
                let describes = |key: &str| matches!(key, "title" | "description" | "default");
                fields.retain(|key, value| !describes(key) || value.is_object());
                fields.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut value = schema.value();
    strip(&mut value);
    value
}

//! A default as a caller would type it, by whichever trait its type has.

use std::{fmt::Display, marker::PhantomData};

use serde::Serialize;
use serde_json::Value;

use crate::model::arguments::Choice;

/// Probes the type of a default.
pub struct Show<T, const RUNG: u8>(PhantomData<T>);
super::rungs!(Show[T]: 0 1 2 3);

impl<T> Show<T, 0> {
    /// Starts at the first rung.
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }
}

impl<T: Serialize> Show<T, 0> {
    /// For `#[arg(serde)]`, where JSON comes first.
    pub fn json(&self, value: &T) -> Option<String> {
        as_json(value)
    }
}

// A choice's `Display` may be the author's own, and need not give its name.
impl<T: Choice> Show<T, 0> {
    pub fn text(&self, value: &T) -> Option<String> {
        Some(value.name().to_owned())
    }
}

impl<T: Choice> Show<Vec<T>, 0> {
    pub fn text(&self, items: &[T]) -> Option<String> {
        as_list(items.iter().map(|item| item.name().to_owned()).collect())
    }
}

impl<T> Show<T, 1> {
    /// For `#[arg(serde)]` on a type that cannot be serialized.
    pub fn json(&self, _: &T) -> Option<String> {
        None
    }
}

impl<T: Display> Show<T, 1> {
    pub fn text(&self, value: &T) -> Option<String> {
        Some(value.to_string())
    }
}

impl<T: Display> Show<Vec<T>, 2> {
    pub fn text(&self, items: &[T]) -> Option<String> {
        as_list(items.iter().map(T::to_string).collect())
    }
}

impl<T: Serialize> Show<T, 3> {
    /// By `Serialize`, as for a path.
    pub fn text(&self, value: &T) -> Option<String> {
        as_json(value)
    }
}

impl<T> Show<T, 4> {
    /// The default goes unmentioned.
    pub fn text(&self, _: &T) -> Option<String> {
        None
    }
}

/// Text that reads back as the same items.
fn as_list(items: Vec<String>) -> Option<String> {
    let needs_quotes = |item: &String| {
        item.is_empty() || item.trim() != item || item.contains([',', '[', '\n', '\r'])
    };
    match items.iter().any(needs_quotes) {
        true => as_json(&items),
        false => Some(items.join(", ")),
    }
}

fn as_json(value: &impl Serialize) -> Option<String> {
    let mut json = serde_json::to_value(value).ok()?;
    // A `HashMap` has another order in every process.
    json.sort_all_objects();
    Some(match json {
        Value::String(text) => text,
        other => other.to_string(),
    })
}

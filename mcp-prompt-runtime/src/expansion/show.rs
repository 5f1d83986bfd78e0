//! A default as a caller would type it, by whichever trait its type has.

use std::{fmt::Display, marker::PhantomData};

use serde::Serialize;
use serde_json::Value;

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

impl<T> Show<T, 1> {
    /// For `#[arg(serde)]` on a type that cannot be serialized.
    pub fn json(&self, _: &T) -> Option<String> {
        None
    }
}

impl<T: Display> Show<T, 1> {
    /// By `Display`.
    pub fn text(&self, value: &T) -> Option<String> {
        Some(value.to_string())
    }
}

impl<T: Display> Show<Vec<T>, 2> {
    /// As a list that reads back as the same items.
    pub fn text(&self, items: &[T]) -> Option<String> {
        let items: Vec<_> = items.iter().map(T::to_string).collect();
        match items
            .iter()
            .any(|item| item.contains([',', '[', '\n', '\r']))
        {
            true => as_json(&items),
            false => Some(items.join(", ")),
        }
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

fn as_json(value: &impl Serialize) -> Option<String> {
    let mut json = serde_json::to_value(value).ok()?;
    // A `HashMap` has another order in every process.
    json.sort_all_objects();
    Some(match json {
        Value::String(text) => text,
        other => other.to_string(),
    })
}

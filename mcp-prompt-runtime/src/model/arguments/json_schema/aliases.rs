//! Finding out whether a name that the schema does not list is a `#[serde(alias)]`.
//!
//! A schema lists no aliases, yet a field's limits must hold under each of its names, and a
//! variant's alias must not be refused. So this has serde [read](super::rereading) altered
//! copies of the caller's JSON.
//!
//! To test a key, it is given twice. serde skips an unknown key both times, but reports an alias as
//! a duplicate of the field that it stands for, also under `flatten` and in tagged enums.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::HashMap,
    ptr,
};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    elements,
    rereading::{IsDoubled, Reading},
};

/// The most JSON that is deserialized again to test the keys of one argument. Deep JSON counts
/// several times, since serde copies it at each level of an untagged enum.
const MOST_BYTES: usize = 64 << 20;

/// Answers questions about the aliases in one argument's JSON, and remembers the answers.
pub(crate) struct Aliases<'a> {
    json: &'a Value,
    /// Deserializes the argument's type.
    read: fn(&Value, IsDoubled<'_>) -> Reading,
    as_sent: OnceCell<Reading>,
    bytes: usize,
    /// Worked out when first needed, since most arguments are never read again.
    readings_left: OnceCell<Cell<usize>>,
    /// For each key tested so far, the result of `duplicates` with it doubled in every object.
    by_key: RefCell<HashMap<String, Option<Vec<&'static str>>>>,
    /// For each schema tested so far, whether its Rust type is an enum rather than a `String`.
    by_schema: RefCell<HashMap<*const Value, bool>>,
}

impl<'a> Aliases<'a> {
    /// For `json` that is a valid `T`. Its size in `bytes` limits how often it is read again.
    pub(crate) fn of<T: DeserializeOwned>(json: &'a Value, bytes: usize) -> Self {
        Self {
            json,
            read: Reading::of::<T>,
            as_sent: OnceCell::new(),
            bytes,
            readings_left: OnceCell::new(),
            by_key: RefCell::default(),
            by_schema: RefCell::default(),
        }
    }

    /// The reading of the JSON as it was sent.
    pub(super) fn as_sent(&self) -> &Reading {
        (self.as_sent).get_or_init(|| (self.read)(self.json, &|_, _| false))
    }

    /// Whether `key`, which holds `value`, is an alias of `field`. `None` if that cannot be found
    /// out.
    pub(super) fn names(&self, key: &str, value: &Value, field: &str) -> Option<bool> {
        // Doubling the key in every object at once settles most keys with one reading. Only if it
        // turns out to be an alias of another field somewhere is this one entry tested alone.
        let mut by_key = self.by_key.borrow_mut();
        let anywhere = (by_key.entry(key.to_owned()))
            .or_insert_with(|| self.duplicates(&|other, _| other == key));
        match anywhere.as_deref() {
            Some([]) => Some(false),
            Some(fields) if fields.contains(&field) => Some(true),
            _ => (self.duplicates(&|_, other| ptr::eq(other, value)))
                .map(|fields| fields.contains(&field)),
        }
    }

    /// Whether any of the chosen keys may be an alias. One reading settles them all.
    pub(super) fn may_be_among(&self, is_chosen: impl Fn(&str) -> bool) -> bool {
        let fields = self.duplicates(&|key, _| is_chosen(key));
        fields.is_none_or(|fields| !fields.is_empty())
    }

    /// Whether `text`, which its schema does not list, went into an enum and so names a variant.
    ///
    /// Nonsense text and then an object are put in its place. A `String` accepts only the text. An
    /// enum accepts neither, or both if it has a `#[serde(other)]` variant.
    pub(super) fn is_variant(&self, schema: &Value, text: &Value) -> bool {
        let mut by_schema = self.by_schema.borrow_mut();
        *by_schema.entry(schema).or_insert_with(|| {
            let takes = |other: Value| self.reads_alike(text, &other);
            !takes(json!("\0")) || takes(json!({"\0": null}))
        })
    }

    /// Whether `list` went into a list and not into a struct, which would refuse one more item.
    pub(super) fn is_list(&self, list: &Value) -> bool {
        let longer = elements(list)
            .chain(elements(list).last())
            .cloned()
            .collect();
        self.spend_reading().is_some() && self.reads_alike(list, &longer)
    }

    /// Whether serde reads the JSON in the same way with `new` in place of its part `old`.
    fn reads_alike(&self, old: &Value, new: &Value) -> bool {
        let reading = (self.read)(&replaced(self.json, old, new), &|_, _| false);
        // Success is not enough: serde may have moved on to another variant, or to `None`.
        reading.is_ok && reading.errors == self.as_sent().errors
    }

    /// `None` once `MOST_BYTES` is used up.
    fn spend_reading(&self) -> Option<()> {
        let most = || MOST_BYTES / self.bytes.max(1) / depth(self.json).div_ceil(4).max(1);
        let left = self.readings_left.get_or_init(|| Cell::new(most()));
        left.get().checked_sub(1).map(|fewer| left.set(fewer))
    }

    /// The fields that serde reports as duplicates when the chosen entries are given twice. `None`
    /// if the reading fails for another reason, or `MOST_BYTES` is used up.
    fn duplicates(&self, is_doubled: IsDoubled<'_>) -> Option<Vec<&'static str>> {
        self.spend_reading()?;
        let reading = (self.read)(self.json, is_doubled);
        Some(reading.duplicates).filter(|fields| reading.is_ok || !fields.is_empty())
    }
}

fn depth(json: &Value) -> usize {
    let deepest = match json {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(fields) => fields.values().map(depth).max(),
        _ => None,
    };
    deepest.map_or(0, |deepest| deepest + 1)
}

/// A copy of `json` with `new` in place of its part `old`.
fn replaced(json: &Value, old: &Value, new: &Value) -> Value {
    let copy = |inner| replaced(inner, old, new);
    match json {
        _ if ptr::eq(json, old) => new.clone(),
        Value::Array(items) => items.iter().map(copy).collect(),
        Value::Object(fields) => fields.iter().map(|(key, it)| (key, copy(it))).collect(),
        _ => json.clone(),
    }
}

//! Finding out whether a name that the schema does not list is a `#[serde(alias)]`.
//!
//! A schema lists no aliases, yet a field's limits must hold under each of its names, and a
//! variant's alias must not be refused. serde cannot be asked for them, so this deserializes
//! altered copies of the caller's JSON and watches which errors serde makes.
//!
//! To test a key, it is given twice. serde skips an unknown key both times, but reports an alias as
//! a duplicate of the field that it stands for, also under `flatten` and in tagged enums.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    fmt,
    iter::repeat_n,
    ptr,
};

use serde::{
    Deserializer,
    de::{
        self, DeserializeOwned, IntoDeserializer, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
};
use serde_json::{Map, Value, json};

/// The most JSON that is deserialized again to test the keys of one argument.
const MOST_BYTES: usize = 64 << 20;

thread_local! {
    /// The fields that serde has reported as duplicates. The error cannot carry them, since an
    /// untagged enum or a flattened `Option` discards the errors from inside it.
    static DUPLICATES: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    /// How many other errors serde has made, counting those that it discarded.
    static ERRORS: Cell<usize> = const { Cell::new(0) };
}

/// Answers questions about the aliases in one argument's JSON, and remembers the answers.
pub(crate) struct Aliases<'a> {
    json: &'a Value,
    /// Deserializes the argument's type, and says whether that succeeded.
    read: fn(Doubled<'_>) -> bool,
    readings_left: Cell<usize>,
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
            read: |json| T::deserialize(json).is_ok(),
            readings_left: Cell::new(MOST_BYTES / bytes.max(1)),
            by_key: RefCell::default(),
            by_schema: RefCell::default(),
        }
    }

    /// Whether `key`, which holds `value`, is an alias of `field`. If that cannot be found out, the
    /// answer is yes, so that the field's limits still apply.
    pub(super) fn may_name(&self, key: &str, value: &Value, field: &str) -> bool {
        // Doubling the key in every object at once settles most keys with one reading. Only if it
        // turns out to be an alias of another field somewhere is this one entry tested alone.
        let mut by_key = self.by_key.borrow_mut();
        let anywhere = (by_key.entry(key.to_owned()))
            .or_insert_with(|| self.duplicates(&|other, _| other == key));
        match anywhere.as_deref() {
            Some([]) => false,
            Some(fields) if fields.contains(&field) => true,
            _ => (self.duplicates(&|_, other| ptr::eq(other, value)))
                .is_none_or(|fields| fields.contains(&field)),
        }
    }

    /// Whether `text`, which its schema does not list, went into an enum and so names a variant.
    ///
    /// Nonsense text and then an object are put in its place. A `String` accepts only the text. An
    /// enum accepts neither, or both if it has a `#[serde(other)]` variant.
    pub(super) fn is_variant(&self, schema: &Value, text: &Value) -> bool {
        let mut by_schema = self.by_schema.borrow_mut();
        *by_schema.entry(schema).or_insert_with(|| {
            // Success is not enough: serde may have moved on to another variant, or to `None`.
            let as_sent = self.discarded_errors(self.json);
            let takes = |other: Value| {
                let errors = self.discarded_errors(&replaced(self.json, text, &other));
                errors.is_some() && errors == as_sent
            };
            !takes(json!("\0")) || takes(json!({"\0": null}))
        })
    }

    /// How many errors serde discards while it reads this JSON. `None` if the reading fails.
    fn discarded_errors(&self, json: &Value) -> Option<usize> {
        ERRORS.set(0);
        (self.read)(Doubled::Value(json, &|_, _| false)).then(|| ERRORS.get())
    }

    /// The fields that serde reports as duplicates when the chosen entries are given twice. `None`
    /// if the reading fails for another reason, or `MOST_BYTES` is used up.
    fn duplicates(&self, is_doubled: IsDoubled<'_>) -> Option<Vec<&'static str>> {
        let left = &self.readings_left;
        left.set(left.get().checked_sub(1)?);
        let is_read = (self.read)(Doubled::Value(self.json, is_doubled));
        Some(DUPLICATES.take()).filter(|fields| is_read || !fields.is_empty())
    }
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

/// Chooses, by key and value, the entries of objects that are given twice.
type IsDoubled<'a> = &'a dyn Fn(&str, &Value) -> bool;

/// A deserializer for a key or a value of the JSON, which gives serde the chosen entries twice.
#[derive(Clone, Copy)]
enum Doubled<'a> {
    Key(&'a str),
    Value(&'a Value, IsDoubled<'a>),
}

/// An object's entries, with the chosen ones repeated.
fn entries<'a>(
    fields: &'a Map<String, Value>,
    is_doubled: IsDoubled<'a>,
) -> MapDeserializer<'a, impl Iterator<Item = (Doubled<'a>, Doubled<'a>)>, Failure> {
    MapDeserializer::new(fields.iter().flat_map(move |(key, value)| {
        let entry = (Doubled::Key(key), Doubled::Value(value, is_doubled));
        repeat_n(entry, 1 + usize::from(is_doubled(key, value)))
    }))
}

/// Deserializes numbers and bools. As a map's key they are text, like the `"1"` in `{"1": true}`.
macro_rules! parse_keys {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
            let read = match self {
                Self::Key(key) => serde_json::Deserializer::from_str(key).$method(visitor),
                Self::Value(value, _) => value.$method(visitor),
            };
            read.map_err(|_| Failure)
        }
    )*};
}

impl<'a> Deserializer<'a> for Doubled<'a> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self {
            Self::Key(key) => visitor.visit_borrowed_str(key),
            Self::Value(Value::Object(fields), is_doubled) => {
                visitor.visit_map(entries(fields, is_doubled))
            }
            Self::Value(Value::Array(items), is_doubled) => {
                let items = items.iter().map(|item| Self::Value(item, is_doubled));
                visitor.visit_seq(SeqDeserializer::new(items))
            }
            Self::Value(scalar, _) => scalar.deserialize_any(visitor).map_err(|_| Failure),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self {
            Self::Value(Value::Null, _) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        match self {
            Self::Key(key) => visitor.visit_enum(key.into_deserializer()),
            Self::Value(Value::Object(one), is_doubled) => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(one, is_doubled)))
            }
            Self::Value(other, _) => {
                (other.deserialize_enum(name, variants, visitor)).map_err(|_| Failure)
            }
        }
    }

    parse_keys! {
        deserialize_bool deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Failure> for Doubled<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The error type of `Doubled`. serde's calls to make one are how its errors are watched.
#[derive(Debug)]
struct Failure;

impl de::Error for Failure {
    fn custom<T: fmt::Display>(_: T) -> Self {
        ERRORS.set(ERRORS.get().wrapping_add(1));
        Self
    }

    fn duplicate_field(field: &'static str) -> Self {
        DUPLICATES.with_borrow_mut(|fields| fields.push(field));
        Self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value cannot be read")
    }
}

impl std::error::Error for Failure {}

//! Deserializing an argument again, to watch which errors serde makes on the way.
//!
//! serde cannot be asked for a type's aliases, nor which variant of an untagged enum it took. Its
//! errors give both away, even those that it discards.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    fmt,
};

use serde::{
    Deserializer,
    de::{
        self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
};
use serde_json::{Map, Value};

thread_local! {
    /// An error cannot carry this, since an untagged enum or a flattened `Option` discards the
    /// errors from inside it.
    static READING: RefCell<Reading> = RefCell::default();
}

/// What serde did while it read some JSON.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) is_ok: bool,
    pub(super) errors: usize,
    /// The fields that it reported as duplicates.
    pub(super) duplicates: Vec<&'static str>,
    /// For each list of variants, the texts that named none. The empty list stands for `char`.
    pub(super) refused_texts: HashMap<&'static [&'static str], HashSet<String>>,
    /// The required fields that some object lacked.
    pub(super) missed_fields: HashSet<&'static str>,
    /// The lengths of the tuples and arrays that turned down a list of another length.
    pub(super) missed_lengths: HashSet<u64>,
    /// The untagged variants with named fields that were offered a list.
    pub(super) variants_that_refused_arrays: HashSet<String>,
    /// Whether a type turned down a value by a check of its own, which no schema shows.
    pub(super) has_failed_own_check: bool,
}

impl Reading {
    pub(super) fn of<T: DeserializeOwned>(json: &Value, is_doubled: IsDoubled<'_>) -> Self {
        READING.take();
        let is_ok = T::deserialize(Doubled::Value(json, is_doubled)).is_ok();
        Self {
            is_ok,
            ..READING.take()
        }
    }
}

/// Chooses, by key and value, the entries of objects that are given twice.
pub(super) type IsDoubled<'a> = &'a dyn Fn(&str, &Value) -> bool;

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
        let entry = |value| (Doubled::Key(key), Doubled::Value(value, is_doubled));
        // Repeats within repeats would multiply, and serde reports a duplicate before its value.
        let repeat = is_doubled(key, value).then(|| match has_doubled(value, is_doubled) {
            true => entry(&Value::Null),
            false => entry(value),
        });
        [entry(value)].into_iter().chain(repeat)
    }))
}

fn has_doubled(json: &Value, is_doubled: IsDoubled<'_>) -> bool {
    let has_any = |value| has_doubled(value, is_doubled);
    match json {
        Value::Array(items) => items.iter().any(has_any),
        Value::Object(fields) => {
            (fields.iter()).any(|(key, it)| is_doubled(key, it) || has_any(it))
        }
        _ => false,
    }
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

/// The error type of `Doubled`. Making one adds to the [`Reading`].
#[derive(Debug)]
struct Failure;

impl Failure {
    fn noting(note: impl FnOnce(&mut Reading)) -> Self {
        READING.with_borrow_mut(|reading| {
            reading.errors += 1;
            note(reading);
        });
        Self
    }

    /// An error that follows from the schema alone.
    fn of_shape() -> Self {
        Self::noting(|_| {})
    }

    fn of_text(text: &str, variants: &'static [&'static str]) -> Self {
        Self::noting(|reading| {
            let texts = reading.refused_texts.entry(variants).or_default();
            texts.insert(text.to_owned());
        })
    }
}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        match (message.to_string()).starts_with("data did not match any variant") {
            true => Self::of_shape(),
            false => Self::noting(|reading| reading.has_failed_own_check = true),
        }
    }

    fn invalid_value(value: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match value {
            Unexpected::Str(text) if expected.to_string() == "a character" => {
                Self::of_text(text, &[])
            }
            // Too large or too small for its integer type.
            Unexpected::Unsigned(1..) | Unexpected::Signed(..0) => Self::of_shape(),
            _ => Self::custom(value),
        }
    }

    fn invalid_type(value: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = (value == Unexpected::Seq).then(|| expected.to_string());
        let variant = expected.filter(|it| it.starts_with("struct variant"));
        Self::noting(|reading| reading.variants_that_refused_arrays.extend(variant))
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        // Such as "a tuple of size 2" or "2 elements in sequence".
        let expected = expected.to_string();
        let length = expected.split(' ').find_map(|it| it.parse::<u64>().ok());
        Self::noting(|reading| reading.missed_lengths.extend(length))
    }

    fn unknown_variant(name: &str, variants: &'static [&'static str]) -> Self {
        Self::of_text(name, variants)
    }

    fn unknown_field(_: &str, _: &[&str]) -> Self {
        Self::of_shape()
    }

    fn missing_field(field: &'static str) -> Self {
        Self::noting(|reading| reading.missed_fields.extend([field]))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::noting(|reading| reading.duplicates.push(field))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value cannot be read")
    }
}

impl std::error::Error for Failure {}

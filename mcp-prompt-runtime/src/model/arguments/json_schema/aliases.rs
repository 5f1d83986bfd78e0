//! Telling a serde alias from an unknown field or text. Neither is in a schema.
//!
//! For a field, the value is read again with the key given twice. serde skips an unknown key both times, and
//! calls an alias a duplicate of the field that it stands for. That holds also where serde reads
//! from a copy of its own, as under `flatten` and in tagged enums.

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

/// The most JSON that is read again for one value.
const MOST_BYTES: usize = 64 << 20;

thread_local! {
    /// Kept beside the error, which an untagged enum or a flattened `Option` would drop.
    static DUPLICATES: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// The aliases in one value.
pub(crate) struct Aliases<'a> {
    json: &'a Value,
    read: fn(Doubled<'_>) -> bool,
    readings_left: Cell<usize>,
    /// What serde said when a key was doubled throughout the value.
    by_key: RefCell<HashMap<String, Option<Vec<&'static str>>>>,
    /// Whether the text that a schema describes is read as an enum.
    by_schema: RefCell<HashMap<*const Value, bool>>,
}

impl<'a> Aliases<'a> {
    /// `json` was read as a `T`, from so many bytes.
    pub(crate) fn of<T: DeserializeOwned>(json: &'a Value, bytes: usize) -> Self {
        Self {
            json,
            read: |json| T::deserialize(json).is_ok(),
            readings_left: Cell::new(MOST_BYTES / bytes.max(1)),
            by_key: RefCell::default(),
            by_schema: RefCell::default(),
        }
    }

    /// Whether this entry of an object may stand for the field. In doubt it may.
    pub(super) fn may_name(&self, key: &str, value: &Value, field: &str) -> bool {
        // One reading settles most keys, in however many objects they are.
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

    /// Whether serde took this text for a variant, though its schema does not list it. A `String`
    /// takes any text and no object. An enum takes neither, or with `#[serde(other)]` both.
    pub(super) fn is_variant(&self, schema: &Value, text: &Value) -> bool {
        let takes = |other: Value| {
            let json = replaced(self.json, text, &other);
            (self.read)(Doubled::Value(&json, &|_, _| false))
        };
        let mut by_schema = self.by_schema.borrow_mut();
        let is_enum = || !takes(json!("\0")) || takes(json!({"\0": null}));
        *by_schema.entry(schema).or_insert_with(is_enum)
    }

    /// The fields that serde finds twice if these entries are doubled, if that can be told.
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

type IsDoubled<'a> = &'a dyn Fn(&str, &Value) -> bool;

/// A part of the JSON, in which some entries come twice.
#[derive(Clone, Copy)]
enum Doubled<'a> {
    Key(&'a str),
    Value(&'a Value, IsDoubled<'a>),
}

fn entries<'a>(
    fields: &'a Map<String, Value>,
    is_doubled: IsDoubled<'a>,
) -> MapDeserializer<'a, impl Iterator<Item = (Doubled<'a>, Doubled<'a>)>, Failure> {
    MapDeserializer::new(fields.iter().flat_map(move |(key, value)| {
        let entry = (Doubled::Key(key), Doubled::Value(value, is_doubled));
        repeat_n(entry, 1 + usize::from(is_doubled(key, value)))
    }))
}

/// Methods for the types that a map's key holds as JSON text.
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

/// An error that notes each duplicate field.
#[derive(Debug)]
struct Failure;

impl de::Error for Failure {
    fn custom<T: fmt::Display>(_: T) -> Self {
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

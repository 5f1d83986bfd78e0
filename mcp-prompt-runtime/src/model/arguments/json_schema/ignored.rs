//! Telling an unknown field from a serde alias. Neither is in a schema, but serde skips only one.

use std::{cell::RefCell, collections::HashSet, ptr};

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, IntoDeserializer, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
};
use serde_json::{Error, Map, Value};

/// A copy of `json` with `null`, which meets every limit, for each value that `T` is seen to skip.
pub(crate) fn without_ignored<T: DeserializeOwned>(json: &Value) -> Value {
    let ignored = RefCell::default();
    drop(T::deserialize(Watched(json, &ignored)));
    copy_without(json, &ignored.into_inner())
}

fn copy_without(value: &Value, ignored: &HashSet<*const Value>) -> Value {
    let copy = |inner| copy_without(inner, ignored);
    match value {
        _ if ignored.contains(&ptr::from_ref(value)) => Value::Null,
        Value::Array(items) => items.iter().map(copy).collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(name, field)| (name.clone(), copy(field)))
            .collect(),
        _ => value.clone(),
    }
}

/// A value, and where to note the address of each part of it that is skipped.
#[derive(Clone, Copy)]
struct Watched<'a>(&'a Value, &'a RefCell<HashSet<*const Value>>);

impl<'a> Watched<'a> {
    fn entries(
        self,
        fields: &'a Map<String, Value>,
    ) -> MapDeserializer<'a, impl Iterator<Item = (&'a str, Self)>, Error> {
        let entry = move |(name, value): (&'a String, _)| (name.as_str(), Self(value, self.1));
        MapDeserializer::new(fields.iter().map(entry))
    }
}

impl<'a> Deserializer<'a> for Watched<'a> {
    type Error = Error;

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.1.borrow_mut().insert(self.0);
        visitor.visit_unit()
    }

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Object(fields) => visitor.visit_map(self.entries(fields)),
            Value::Array(items) => {
                let items = items.iter().map(|item| Self(item, self.1));
                visitor.visit_seq(SeqDeserializer::new(items))
            }
            scalar => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::Object(one) => visitor.visit_enum(MapAccessDeserializer::new(self.entries(one))),
            other => other.deserialize_enum(name, variants, visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'a> IntoDeserializer<'a, Error> for Watched<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

//! Converting a `Serialize` value for a template.
//!
//! minijinja's own serializer widens an `f32` bit for bit, so that 0.1 prints as
//! 0.10000000149011612, and makes `None` a value that prints its own name.

use std::{any::type_name, fmt::Error};

use minijinja::{ErrorKind, Value, value::Tuple};
use serde::{Serialize, Serializer, de::DeserializeOwned, ser};

use super::{
    absent::absent,
    attachment::Attachment,
    values::{Named, Record, TemplateValues},
};
use crate::model::content::{Content, Message};

/// The value, or one that fails the render if it is used. The failure's text could quote a value.
pub(crate) fn to_value<T: Serialize + ?Sized>(value: &T) -> Value {
    let converted = match as_attachment(value) {
        Some(attachment) => Ok(Value::from_object(attachment)),
        None => value.serialize(ToValue),
    };
    converted.unwrap_or_else(|_| minijinja::Error::from(ErrorKind::BadSerialization).into())
}

/// Content or a message in a struct or a map, which would otherwise print as JSON with its data in
/// base64.
fn as_attachment<T: Serialize + ?Sized>(value: &T) -> Option<Attachment> {
    let (role, content) = match copy_if_is::<Message, T>(value) {
        Some(message) => (Some(message.role), message.content),
        None => (None, copy_if_is::<Content, T>(value)?),
    };
    Some(Attachment { role, content })
}

/// Serde gives no way to a field's type but its name.
fn copy_if_is<U: DeserializeOwned, T: Serialize + ?Sized>(value: &T) -> Option<U> {
    if type_name::<T>().trim_start_matches('&') != type_name::<U>() {
        return None;
    }
    serde_json::from_value(serde_json::to_value(value).ok()?).ok()
}

struct ToValue;

/// A list, tuple, map or struct whose parts are still arriving.
#[derive(Default)]
struct Parts {
    /// The enum variant that it is the data of.
    variant: Option<&'static str>,
    /// Items, or a map's keys and values in turn.
    items: Vec<Value>,
    fields: Vec<Named>,
}

impl Parts {
    fn of_variant(name: &'static str) -> Result<Self, Error> {
        let variant = Some(name);
        Ok(Self {
            variant,
            ..Self::default()
        })
    }
}

/// An enum's data, under its variant's name as in JSON.
fn tagged(variant: Option<&'static str>, value: Value) -> Result<Value, Error> {
    Ok(match variant {
        Some(name) => Value::from_pairs([(name, value)]),
        None => value,
    })
}

macro_rules! as_they_are {
    ($($method:ident: $ty:ty,)*) => {$(
        fn $method(self, value: $ty) -> Result<Value, Error> {
            Ok(value.into())
        }
    )*};
}

impl Serializer for ToValue {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    as_they_are! {
        serialize_bool: bool, serialize_char: char, serialize_str: &str, serialize_f64: f64,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64,
        serialize_i128: i128, serialize_u128: u128,
    }

    fn serialize_f32(self, value: f32) -> Result<Value, Error> {
        Ok(value.to_string().parse().unwrap_or(f64::from(value)).into())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<Value, Error> {
        Ok(Value::from_bytes(value.to_vec()))
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(absent())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        Ok(to_value(value))
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok(absent())
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Value, Error> {
        Ok(absent())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Value, Error> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<Value, Error> {
        Ok(to_value(value))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Value, Error> {
        tagged(Some(variant), to_value(value))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts, Error> {
        Parts::of_variant(variant)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts, Error> {
        Ok(Parts::default())
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts, Error> {
        Parts::of_variant(variant)
    }
}

macro_rules! with_items {
    ($($kind:ident: $($method:ident)* => $finish:expr,)*) => {$(
        impl ser::$kind for Parts {
            type Ok = Value;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
                self.items.push(to_value(item));
                Ok(())
            })*

            fn end(self) -> Result<Value, Error> {
                tagged(self.variant, $finish(self.items).into())
            }
        }
    )*};
}

with_items! {
    SerializeSeq: serialize_element => Value::from,
    SerializeTuple: serialize_element => Tuple::from,
    SerializeTupleStruct: serialize_field => Value::from,
    SerializeTupleVariant: serialize_field => Value::from,
    SerializeMap: serialize_key serialize_value => paired,
}

fn paired(items: Vec<Value>) -> Value {
    let mut items = items.into_iter();
    Value::from_pairs(std::iter::from_fn(|| items.next().zip(items.next())))
}

macro_rules! with_fields {
    ($($kind:ident)*) => {$(
        impl ser::$kind for Parts {
            type Ok = Value;
            type Error = Error;

            fn serialize_field<T>(&mut self, name: &'static str, value: &T) -> Result<(), Error>
            where
                T: Serialize + ?Sized,
            {
                self.fields.push(Named::untyped(name, to_value(value)));
                Ok(())
            }

            fn end(self) -> Result<Value, Error> {
                tagged(self.variant, Value::from_object(Record(TemplateValues(self.fields))))
            }
        }
    )*};
}

with_fields!(SerializeStruct SerializeStructVariant);

//! What serde knows of a type and schemars does not, such as the order of its fields and variants.

use std::iter::once;

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, Error as _, IntoDeserializer, Visitor,
        value::{Error, MapDeserializer, SeqDeserializer},
    },
};

/// The names that a type declares to serde. They are found by deserializing the type from this,
/// which records what it is asked for and then fails.
#[derive(Default)]
pub(crate) struct SerdeNames<'a> {
    pub(crate) is_string: bool,
    pub(crate) variants: &'static [&'static str],
    pub(crate) fields: &'static [&'static str],
    field_to_enter: Option<&'a str>,
    /// Bounded, since a type may hold itself.
    wrappers_to_enter: u8,
}

impl<'a> SerdeNames<'a> {
    pub(crate) fn of<T: DeserializeOwned>() -> Self {
        Self::default().record::<T>()
    }

    /// The names for a struct's field, or else for `T` itself, inside any `Option` and list.
    #[cfg(feature = "input")]
    pub(crate) fn of_field<T: DeserializeOwned>(field: &'a str) -> Self {
        let names = Self {
            field_to_enter: Some(field),
            wrappers_to_enter: 2,
            ..Self::default()
        };
        names.record::<T>()
    }

    fn record<T: DeserializeOwned>(mut self) -> Self {
        drop(T::deserialize(&mut self));
        self
    }

    fn enter_wrapper(&mut self) -> Result<(), Error> {
        self.wrappers_to_enter = self.wrappers_to_enter.checked_sub(1).ok_or_else(no_value)?;
        Ok(())
    }
}

fn no_value() -> Error {
    Error::custom("there is no value")
}

impl<'de> Deserializer<'de> for &mut SerdeNames<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(no_value())
    }

    fn deserialize_str<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.is_string = true;
        Err(no_value())
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.enter_wrapper()?;
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.enter_wrapper()?;
        visitor.visit_seq(SeqDeserializer::new(once(self)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.fields = fields;
        let field = self.field_to_enter.take().ok_or_else(no_value)?;
        visitor.visit_map(MapDeserializer::new(once((field, self))))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Error> {
        self.variants = variants;
        Err(no_value())
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char bytes byte_buf unit unit_struct tuple
        tuple_struct map identifier ignored_any
    }
}

impl IntoDeserializer<'_> for &mut SerdeNames<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

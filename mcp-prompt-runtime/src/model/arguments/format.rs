//! The kinds of value that an argument takes, and how each is put in words.

use std::sync::Arc;

use super::{
    range::Range,
    types::{
        choice::{self, Variant},
        json::JsonFormat,
    },
};

/// What the text of one value must look like.
#[derive(Clone)]
pub enum Format {
    /// Anything, byte for byte.
    Text,
    /// A whole number, within the range of its type.
    Integer(fn() -> Range),
    /// A finite number.
    Float,
    /// Yes or no.
    Bool,
    /// One of some names.
    Choice(Arc<[Variant]>),
    /// What the `FromStr` type of this name accepts.
    Named(&'static str),
    /// What the author's own function accepts.
    Custom,
    /// What a `Deserialize` type accepts.
    Json(Arc<JsonFormat>),
}

impl Format {
    /// A `FromStr` type, by its name without path or parameters.
    pub(crate) fn named<T>() -> Self {
        let path = std::any::type_name::<T>();
        let path = path.split('<').next().unwrap_or(path);
        Self::Named(path.rsplit("::").next().unwrap_or(path))
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            _ if !self.variants().is_empty() => "choice",
            Self::Text | Self::Custom | Self::Choice(_) => "text",
            Self::Integer(_) => "whole number",
            Self::Float => "number",
            Self::Bool => "true or false",
            Self::Named(name) => name,
            Self::Json(_) => "JSON",
        }
    }

    pub(crate) fn variants(&self) -> &[Variant] {
        match self {
            Self::Choice(variants) => variants,
            Self::Json(json) => &json.variants,
            _ => &[],
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::Float)
    }

    /// What a value must be, worded to follow "must be"; nothing if any text may do.
    pub(crate) fn hint(&self, range: Option<Range>) -> Option<String> {
        Some(match (self, range) {
            _ if !self.variants().is_empty() => {
                choice::one_of(self.variants().iter().map(|variant| &*variant.name))
            }
            (Self::Text | Self::Custom | Self::Choice(_), _) => return None,
            (Self::Integer(_) | Self::Float, Some(range)) => {
                format!("a {} {range}", self.name())
            }
            (Self::Integer(_) | Self::Float, None) => format!("a {}", self.name()),
            (Self::Bool, _) => self.name().to_owned(),
            (Self::Named(name), _) => format!("a valid {name}"),
            (Self::Json(json), _) => return json.hint(),
        })
    }
}

//! An argument's type as a lock file records it, and which types take all the values of others.

use std::fmt;

use serde::Deserialize;

use crate::model::arguments::{Argument, Format};

#[derive(Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub(super) struct ValueType {
    is_list: bool,
    /// The type of the value, or of each item of a list.
    item: Item,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Item {
    Text,
    /// Text that the author's function reads, and may refuse.
    ParsedText,
    Integer,
    Float,
    Bool,
    Choice,
    Json,
    /// A `FromStr` type, by its name.
    Named(String),
}

/// How the file format spells each type. These are fixed, whatever words people are shown elsewhere.
const KEYWORDS: [(Item, &str); 7] = [
    (Item::Text, "text"),
    (Item::ParsedText, "parsed text"),
    (Item::Integer, "whole number"),
    (Item::Float, "number"),
    (Item::Bool, "true or false"),
    (Item::Choice, "choice"),
    (Item::Json, "JSON"),
];
const LIST_KEYWORD: &str = "list of ";

impl ValueType {
    pub(super) fn of(argument: &Argument) -> Self {
        let item = match &argument.format {
            _ if argument.choices().len() > 0 => Item::Choice,
            Format::Text | Format::Choice(_) => Item::Text,
            Format::Custom => Item::ParsedText,
            Format::Integer(_) => Item::Integer,
            Format::Float => Item::Float,
            Format::Bool => Item::Bool,
            Format::Json(_) => Item::Json,
            Format::Named(name) => Item::from_keyword(name),
        };
        let is_list = argument.is_list();
        Self { is_list, item }
    }

    pub(super) fn is_json(&self) -> bool {
        self.item == Item::Json
    }

    /// Whether it reads every value that `old` did. Ranges and lengths are compared separately.
    pub(super) fn takes_all_of(&self, old: &Self) -> bool {
        let takes_item = self.item == old.item
            || self.item == Item::Text
            || (self.item == Item::Float && old.item == Item::Integer);
        match (old.is_list, self.is_list) {
            (true, false) => self.item == Item::Text,
            // Text with a comma would become several items.
            (false, true) => takes_item && old.item != Item::Text,
            _ => takes_item,
        }
    }
}

impl Item {
    fn from_keyword(keyword: &str) -> Self {
        let known = KEYWORDS.into_iter().find(|(_, own)| *own == keyword);
        known.map_or_else(|| Self::Named(keyword.to_owned()), |(item, _)| item)
    }
}

impl From<String> for ValueType {
    fn from(written: String) -> Self {
        let item = written.strip_prefix(LIST_KEYWORD);
        Self {
            is_list: item.is_some(),
            item: Item::from_keyword(item.unwrap_or(&written)),
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_list {
            f.write_str(LIST_KEYWORD)?;
        }
        if let Item::Named(name) = &self.item {
            return f.write_str(name);
        }
        let mut own = KEYWORDS.iter().filter(|(item, _)| *item == self.item);
        own.try_for_each(|(_, keyword)| f.write_str(keyword))
    }
}

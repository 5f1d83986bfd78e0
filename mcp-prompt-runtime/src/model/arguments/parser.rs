//! Turning the text of one argument into a value.

use std::{borrow::Cow, fmt::Display, marker::PhantomData, str::FromStr, sync::Arc};

use super::{Argument, Values, format::Format, list, tidy::trimmed};

/// The argument that is being read, and what reading it may need.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub(crate) argument: &'a Argument,
    pub(crate) values: &'a Values,
    pub(crate) json_depth: usize,
}

impl Site<'_> {
    /// Says what was expected, since a type's own error often quotes the value.
    pub(crate) fn unexpected(self) -> String {
        match self.argument.format.hint(self.argument.allowed()) {
            Some(hint) => format!("must be {hint}"),
            None => "is not valid".to_owned(),
        }
    }

    /// Checks `max_len` on anything but a list.
    #[inline]
    pub(crate) fn check_length(self, text: &str) -> Result<(), String> {
        match self.argument.max_len() {
            Some(most) if !self.argument.is_list && text.len() > most => text
                .chars()
                .nth(most)
                .map_or(Ok(()), |_| Err(self.too_long(most))),
            _ => Ok(()),
        }
    }

    pub(super) fn too_long(self, most: usize) -> String {
        format!("must have at most {}", self.argument.length(most))
    }
}

/// Reads one type of value. A refusal is worded to follow the argument's name.
pub trait Parser: Clone + Send + Sync + 'static {
    /// The value, which may borrow from the request.
    type Value<'a>;
    /// The value, or one item of a list.
    type Item;
    /// [`Textual`] or [`Typed`].
    type Literal;
    /// Whether it reads a list.
    const IS_LIST: bool = false;

    /// Reads the text, within the argument's range.
    fn parse<'a>(&self, text: &'a str, site: Site<'a>) -> Result<Self::Value<'a>, String>;
}

/// Marks the types whose default may be written as a string.
pub struct Textual;
/// Marks the types that have literals of their own, which rustc can check.
pub struct Typed;

/// A type with a parser of ours.
pub trait Scalar {
    /// What reads it.
    type Parser: Parser;

    /// What reads it, and what that accepts.
    fn parser() -> (Self::Parser, Format);
}

/// Reads a value that borrows nothing.
pub struct Owned<T, L = Textual>(fn(&str, Site<'_>) -> Result<T, String>, PhantomData<fn(L)>);

impl<T, L> Owned<T, L> {
    pub(crate) fn new(parse: fn(&str, Site<'_>) -> Result<T, String>) -> Self {
        Self(parse, PhantomData)
    }
}

impl<T: FromStr> Owned<T> {
    pub(crate) fn through_from_str() -> (Self, Format) {
        let parser = Self::new(|text, site| trimmed(text).parse().map_err(|_| site.unexpected()));
        (parser, Format::named::<T>())
    }
}

impl<T, L> Clone for Owned<T, L> {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl<T: 'static, L: 'static> Parser for Owned<T, L> {
    type Value<'a> = T;
    type Item = T;
    type Literal = L;

    fn parse(&self, text: &str, site: Site<'_>) -> Result<T, String> {
        self.0(text, site)
    }
}

macro_rules! owned_text {
    ($($text:ty),*) => {$(
        impl Scalar for $text {
            type Parser = Owned<Self>;

            fn parser() -> (Self::Parser, Format) {
                (Owned::new(|text, _| Ok(text.into())), Format::Text)
            }
        }
    )*};
}
owned_text!(String, Box<str>, Arc<str>);

macro_rules! borrowed_text {
    ($($parser:ident: $text:ty => $item:ty),*) => {$(
        /// Reads text without copying it.
        #[derive(Clone)]
        pub struct $parser;

        impl Parser for $parser {
            type Value<'a> = $text;
            type Item = $item;
            type Literal = Textual;

            #[inline]
            fn parse<'a>(&self, text: &'a str, _: Site<'a>) -> Result<$text, String> {
                Ok(text.into())
            }
        }

        impl<'a> Scalar for $text {
            type Parser = $parser;

            fn parser() -> ($parser, Format) {
                ($parser, Format::Text)
            }
        }
    )*};
}
borrowed_text!(Str: &'a str => &'static str, CowStr: Cow<'a, str> => Cow<'static, str>);

/// Reads a list with the parser of its items.
#[derive(Clone)]
pub struct List<K>(pub(crate) K);

impl<K: Parser> Parser for List<K> {
    type Value<'a> = Vec<K::Value<'a>>;
    type Item = K::Item;
    type Literal = K::Literal;
    const IS_LIST: bool = true;

    fn parse<'a>(&self, text: &'a str, site: Site<'a>) -> Result<Self::Value<'a>, String> {
        let parse = |(index, item)| {
            let parsed = self.0.parse(item, site);
            parsed.map_err(|problem| format!("has a bad item: item {} {problem}", index + 1))
        };
        list::items(text, site)?
            .into_iter()
            .enumerate()
            .map(parse)
            .collect()
    }
}

/// Words the error of an author's `parse` or `validate` to follow the argument's name.
pub fn authors_verdict<T, E: Display>(result: Result<T, E>) -> Result<T, String> {
    result.map_err(|error| after_name(error.to_string()))
}

fn after_name(text: String) -> String {
    const VERBS: [&str; 8] = [
        "must", "is", "has", "needs", "should", "cannot", "may", "does",
    ];
    match text.split_once(' ') {
        Some((first, _)) if VERBS.contains(&first) => text,
        _ => format!("is not valid: {text}"),
    }
}

//! Reading the text of one argument. Each error is worded to follow the argument's name.

use std::any::{Any, TypeId, type_name};

use super::{Argument, DefaultValue, Format, tidy::trimmed, types::choice};
use crate::limits::Limits;

/// The text that was given for an argument, or for one item of a list.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub(crate) argument: &'a Argument,
    pub(crate) text: &'a str,
    pub(super) json_depth: usize,
    /// It came as a string in a tool call, where values have JSON types.
    pub(super) is_json_string: bool,
}

impl<'a> Input<'a> {
    /// Text from outside any request, such as a default.
    pub(crate) fn new(argument: &'a Argument, text: &'a str) -> Self {
        Self {
            argument,
            text,
            json_depth: Limits::default().json_depth,
            is_json_string: false,
        }
    }

    /// The argument's default, if that is text.
    pub(super) fn of_default(argument: &'a Argument) -> Option<Self> {
        match &argument.options().default {
            Some(DefaultValue::Text(text)) => Some(Self::new(argument, text)),
            _ => None,
        }
    }

    /// Parses the text and runs every check. `T` is the argument's declared type.
    #[inline]
    pub(crate) fn read<T: 'static>(self) -> Result<T, String> {
        let parser = self.argument.parser.downcast::<T>();
        parser.ok_or_else(|| self.unexpected())?.read(self)
    }

    /// Reads a text argument without copying it. For a choice, it gives the listed spelling.
    #[inline]
    pub(crate) fn read_str(self) -> Result<&'a str, String> {
        self.check_length()?;
        let text = match &self.argument.format {
            Format::Choice(variants) => choice::listed_name(variants, self.text)?,
            _ => self.text,
        };
        self.argument.run_checks(text)?;
        Ok(text)
    }

    /// Reads the text only to learn whether it is valid.
    pub(super) fn check(self) -> Result<(), String> {
        match self.argument.is_text() && self.argument.options().checks.is_empty() {
            true => self.check_length(),
            false => self.argument.parser.check(self),
        }
    }

    /// One item of this list.
    pub(super) fn item(self, text: &'a str) -> Self {
        Self {
            text,
            is_json_string: false,
            ..self
        }
    }

    /// Whether the text counts as a value. Hosts send `""` or `null` for a field left alone.
    #[inline]
    pub(super) fn is_given(self) -> bool {
        let argument = self.argument;
        if argument.is_text() {
            return argument.allow_empty || !self.text.is_empty();
        }
        match trimmed(self.text) {
            "" => argument.allow_empty,
            text if text.eq_ignore_ascii_case("null") && !argument.is_required() => {
                self.takes_null_as_text()
            }
            _ => true,
        }
    }

    /// A path may be `null`, and so may the name of a choice.
    #[cold]
    fn takes_null_as_text(self) -> bool {
        let is_json = matches!(&self.argument.format, Format::Json(json) if !json.is_string());
        let is_json_null = self.argument.is_list || (is_json && !self.is_json_string);
        !is_json_null && self.check().is_ok()
    }

    /// Says what was expected. A type's own error is not used, since it often quotes the value.
    pub(super) fn unexpected(self) -> String {
        match self.argument.format.hint(self.argument.options().range) {
            Some(hint) => format!("must be {hint}"),
            None => "is not valid".to_owned(),
        }
    }

    pub(super) fn too_deep(self) -> String {
        format!("is nested more than {} deep", self.json_depth)
    }

    pub(super) fn too_long(self, most: usize) -> String {
        format!("must have at most {}", self.argument.length(most))
    }

    /// Checks `max_len` on anything but a list, whose items are counted when it is split.
    #[inline]
    fn check_length(self) -> Result<(), String> {
        let is_over = |most| self.text.len() > most && self.text.chars().nth(most).is_some();
        match self.argument.max_len() {
            Some(most) if !self.argument.is_list && is_over(most) => Err(self.too_long(most)),
            _ => Ok(()),
        }
    }
}

type ParseFn<T> = dyn Fn(Input<'_>) -> Result<T, String> + Send + Sync;

/// Turns text into a `T`.
pub(super) struct Parser<T>(pub(super) Box<ParseFn<T>>);

impl<T: 'static> Parser<T> {
    #[inline]
    pub(super) fn read(&self, input: Input<'_>) -> Result<T, String> {
        input.check_length()?;
        let value = self.0(input)?;
        input.argument.run_checks(&value)?;
        Ok(value)
    }
}

/// A [`Parser`] of any type, so that [`Argument`] needs no type parameter.
pub(super) trait AnyParser: Any + Send + Sync {
    fn check(&self, input: Input<'_>) -> Result<(), String>;
    fn value_type(&self) -> (TypeId, &'static str);
}

impl<T: 'static> AnyParser for Parser<T> {
    fn check(&self, input: Input<'_>) -> Result<(), String> {
        self.read(input).map(drop)
    }

    fn value_type(&self) -> (TypeId, &'static str) {
        (TypeId::of::<T>(), type_name::<T>())
    }
}

impl dyn AnyParser {
    #[inline]
    pub(super) fn downcast<T: 'static>(&self) -> Option<&Parser<T>> {
        (self as &dyn Any).downcast_ref()
    }
}

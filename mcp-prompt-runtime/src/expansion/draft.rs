//! An argument while its `#[arg]` keys are applied, with their types checked.

use std::{borrow::Cow, ops::RangeBounds, sync::Arc};

use super::slot::{Presence, Required, Slot};
use crate::model::{
    arguments::{
        Argument, Fallback, Values,
        format::Format,
        number::{Number, Ranged},
        parser::{Parser, Site, Textual},
        refused_default,
    },
    prompt::PromptBuilder,
};

pub struct Draft<K: Parser, P> {
    argument: Argument,
    slot: Slot<K, P>,
}

impl<K: Parser, P: Presence> Draft<K, P> {
    pub(super) fn new(name: &str, parser: K, format: Format) -> Self {
        let mut argument = Argument::with_format(name.to_owned(), format, K::IS_LIST);
        argument.optional = P::IS_OPTIONAL;
        let slot = Slot::new(parser);
        Self { argument, slot }
    }

    fn map(mut self, change: impl FnOnce(Argument) -> Argument) -> Self {
        self.argument = change(self.argument);
        self
    }

    pub fn title(self, title: &str) -> Self {
        self.map(|argument| argument.with_title(title))
    }

    pub fn description(self, description: &str) -> Self {
        self.map(|argument| argument.with_description(description))
    }

    pub fn docs(self, lines: &[&str]) -> Self {
        self.description(&super::docs::doc_text(lines))
    }

    pub fn max_len(self, most: usize) -> Self {
        self.map(|argument| argument.with_max_len(most))
    }

    pub fn allow_empty(self) -> Self {
        self.map(Argument::allow_empty)
    }

    pub fn range<N: Copy + Into<Number>>(self, range: impl RangeBounds<N>) -> Self
    where
        K::Item: Ranged<N>,
    {
        self.map(|argument| argument.with_range(range))
    }

    pub fn validate(
        mut self,
        validate: for<'a> fn(&'a (), &K::Value<'a>) -> Result<(), String>,
    ) -> Self {
        self.slot.validate = Some(validate);
        self
    }

    pub fn default_text(self, text: &str) -> Self
    where
        P: TakesDefault,
        K::Literal: TakesText<K::Item>,
    {
        self.map(|argument| argument.with_default(text))
    }

    /// The value is there for rustc to check; the text is what is read.
    pub fn default_literal<D>(self, _: D, text: &str) -> Self
    where
        P: TakesDefault,
        K::Value<'static>: FromDefault<D>,
    {
        self.map(|argument| argument.with_default(text))
    }

    pub fn default(
        mut self,
        make: for<'a> fn(&'a ()) -> K::Value<'a>,
        show: fn(&K::Value<'static>) -> Option<String>,
    ) -> Self
    where
        P: TakesDefault,
    {
        self.argument.options_mut().default = Some(Fallback::Value(show(&make(&()))));
        self.slot.default = Some(make);
        self
    }

    pub fn declare(mut self, prompt: &mut PromptBuilder) -> Slot<K, P> {
        if let Err(problem) = self.check_default() {
            self.argument
                .options_mut()
                .flaws
                .push(refused_default(&problem));
        }
        self.slot.index = prompt.0.arguments.len();
        prompt.0.arguments.push(self.argument);
        self.slot
    }

    fn check_default(&self) -> Result<(), String> {
        let values = Values::default();
        let site = Site::of_default(&self.argument, &values);
        // What `Display` gives for another's type need not be what its parser reads.
        let is_ours =
            matches!(site.argument.format, Format::Text) || site.argument.format.is_number();
        match (self.slot.default, site.argument.default_text()) {
            (None, Some(text)) => self.slot.parse(text, site).map(drop),
            (Some(_), Some(text)) if is_ours => self.slot.parse(text, site).map(drop),
            (Some(make), _) => self.slot.check(&make(&())),
            (None, None) => Ok(()),
        }
    }
}

/// Calls an author's closure so that the type of its parameter is inferred.
pub fn apply<T: ?Sized, R>(value: &T, closure: impl FnOnce(&T) -> R) -> R {
    closure(value)
}

#[diagnostic::on_unimplemented(
    message = "an `Option` cannot have a default, since it would never be `None`",
    label = "remove this, or the `Option`"
)]
pub trait TakesDefault {}

#[diagnostic::do_not_recommend]
impl TakesDefault for Required {}

#[diagnostic::on_unimplemented(
    message = "the default of a `{T}` cannot be a string",
    label = "write a value of the parameter's type, without quotes"
)]
pub trait TakesText<T> {}

#[diagnostic::do_not_recommend]
impl<T> TakesText<T> for Textual {}

/// Like `From`, but narrow enough that `10` is inferred as the parameter's type.
#[diagnostic::on_unimplemented(
    message = "the default of a `{Self}` cannot be a `{D}`",
    label = "write a value of the parameter's type"
)]
pub trait FromDefault<D> {
    /// Converts the default.
    fn from_default(default: D) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T> FromDefault<T> for T {
    fn from_default(default: T) -> T {
        default
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromDefault<D>, D, const N: usize> FromDefault<[D; N]> for Vec<T> {
    fn from_default(items: [D; N]) -> Self {
        items.map(T::from_default).into()
    }
}

// So that `default = 1` needs no point, as a `range` needs none.
#[diagnostic::do_not_recommend]
impl FromDefault<i32> for f64 {
    fn from_default(whole: i32) -> Self {
        whole.into()
    }
}

#[diagnostic::do_not_recommend]
impl FromDefault<i32> for f32 {
    fn from_default(whole: i32) -> Self {
        whole as Self
    }
}

macro_rules! text_from_default {
    ($($text:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a> FromDefault<&'a str> for $text {
            fn from_default(text: &'a str) -> Self {
                text.into()
            }
        }
    )*};
}
text_from_default!(String, Box<str>, Arc<str>, Cow<'a, str>);

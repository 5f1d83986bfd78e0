//! Applying `#[arg]` keys to an [`Argument`]. Each method is the builder's, with bounds that have
//! rustc check the key against the parameter's type.

use std::{borrow::Cow, marker::PhantomData, ops::RangeBounds, sync::Arc};

use super::{
    binding::{Binding, Presence, Required},
    view::{Validate, View},
};
use crate::model::{
    arguments::{
        Argument,
        range::Number,
        types::{Quoted, number::Ranged},
    },
    prompt::PromptBuilder,
};

/// The argument of a parameter, while it is declared.
pub struct Declaration<V, P>(Argument, Binding<V, P>);

impl<V: View, P: Presence> Declaration<V, P> {
    pub(super) fn new(name: &'static str, mut argument: Argument) -> Self {
        argument.optional = P::IS_OPTIONAL;
        let types = PhantomData;
        Self(argument, Binding { name, types })
    }

    pub fn title(self, title: &str) -> Self {
        Self(self.0.with_title(title), self.1)
    }

    pub fn description(self, description: &str) -> Self {
        Self(self.0.with_description(description), self.1)
    }

    pub fn docs(self, lines: &[&str]) -> Self {
        self.description(&super::docs::doc_text(lines))
    }

    pub fn max_len(self, most: usize) -> Self {
        Self(self.0.with_max_len(most), self.1)
    }

    pub fn allow_empty(self) -> Self {
        Self(self.0.allow_empty(), self.1)
    }

    pub fn range<N: Copy + Into<Number>>(self, range: impl RangeBounds<N>) -> Self
    where
        V::Item: Ranged<N>,
    {
        Self(self.0.with_range(range), self.1)
    }

    pub fn choices(self, names: &[&str]) -> Self
    where
        V::Item: Text,
    {
        Self(self.0.with_choices(names.iter().copied()), self.1)
    }

    pub fn validate(self, validate: Validate<V>) -> Self {
        Self(V::with_check(self.0, validate), self.1)
    }

    pub fn default_text(self, text: &str) -> Self
    where
        P: TakesDefault,
        V::Literal: TakesText<V::Item>,
    {
        Self(self.0.with_default(text), self.1)
    }

    /// The value is there for rustc to check; the text is what is read.
    pub fn default_literal<D>(self, _: D, text: &str) -> Self
    where
        P: TakesDefault,
        V::Value<'static>: FromDefault<D>,
    {
        Self(self.0.with_default(text), self.1)
    }

    pub fn default(
        self,
        make: fn() -> V::Value<'static>,
        show: fn(&V::Value<'static>) -> Option<String>,
    ) -> Self
    where
        P: TakesDefault,
    {
        let text = show(&make());
        let make = Box::new(move || V::into_declared(make()));
        Self(self.0.with_computed_default(make, text), self.1)
    }

    pub fn declare(self, prompt: &mut PromptBuilder) -> Binding<V, P> {
        prompt.0.arguments.push(self.0);
        self.1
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
impl<T> TakesText<T> for Quoted {}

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

#[diagnostic::on_unimplemented(
    message = "`choices` is for text, not for `{Self}`",
    label = "take a `&str` or a `String`, or check the value with `validate`"
)]
pub trait Text {}

#[diagnostic::do_not_recommend]
impl Text for &str {}

macro_rules! texts {
    ($($text:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a> Text for $text {}

        #[diagnostic::do_not_recommend]
        impl<'a> FromDefault<&'a str> for $text {
            fn from_default(text: &'a str) -> Self {
                text.into()
            }
        }
    )*};
}
texts!(String, Box<str>, Arc<str>, Cow<'a, str>);

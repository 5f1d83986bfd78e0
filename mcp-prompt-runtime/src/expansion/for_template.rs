//! Converting a value for a template, by whichever trait its type has.

use std::fmt::Display;

use minijinja::{Value, value::Serde};
use serde::Serialize;

use super::{
    binding::{Optional, Required},
    probe::{Probe, probe, refusal},
    view::{Many, One},
};
use crate::model::{
    arguments::Choice,
    template::{absent::absent, values::Converted},
};

/// Starts probing the type of a value.
pub fn probe_of<T>(_: &T) -> Probe<T, Required, One, 0> {
    probe()
}

/// The `Option` and `Vec` around a `T`, as a probe found them.
pub trait Wrapping<T> {
    type Whole;

    fn convert(whole: &Self::Whole, item: fn(&T) -> Value) -> Value;
}

impl<T> Wrapping<T> for (Required, One) {
    type Whole = T;

    fn convert(whole: &T, item: fn(&T) -> Value) -> Value {
        item(whole)
    }
}

impl<T> Wrapping<T> for (Required, Many) {
    type Whole = Vec<T>;

    fn convert(whole: &Vec<T>, item: fn(&T) -> Value) -> Value {
        whole.iter().map(item).collect()
    }
}

impl<T, L> Wrapping<T> for (Optional, L)
where
    (Required, L): Wrapping<T>,
{
    type Whole = Option<<(Required, L) as Wrapping<T>>::Whole>;

    fn convert(whole: &Self::Whole, item: fn(&T) -> Value) -> Value {
        whole
            .as_ref()
            .map_or_else(absent, |given| <(Required, L)>::convert(given, item))
    }
}

/// Types that would come out wrong through `Serialize`.
pub trait AsTyped {
    fn as_typed(&self) -> Value;
}

impl<T: Choice> AsTyped for T {
    fn as_typed(&self) -> Value {
        self.name().into()
    }
}

impl AsTyped for f32 {
    // Widened bit for bit, 0.1 would print as 0.10000000149011612.
    fn as_typed(&self) -> Value {
        self.to_string().parse().unwrap_or(f64::from(*self)).into()
    }
}

macro_rules! rung {
    ($rung:literal, $bound:ident, $item:expr) => {
        impl<T: $bound, P, L> Probe<T, P, L, $rung>
        where
            (P, L): Wrapping<T>,
        {
            pub fn for_template(&self, whole: &<(P, L) as Wrapping<T>>::Whole) -> Converted {
                Converted(<(P, L)>::convert(whole, $item))
            }
        }
    };
}
rung!(0, AsTyped, T::as_typed);
rung!(1, Serialize, |item| Serde(item).into());
rung!(2, Display, |item| item.to_string().into());

impl<T, P, L> Probe<T, P, L, 3> {
    pub fn for_template<W>(&self, _: &W) -> Converted
    where
        T: TemplateValue,
    {
        Converted(Value::UNDEFINED)
    }
}

refusal! {
    #[diagnostic::on_unimplemented(
        message = "a template cannot show a `{Self}`",
        label = "needs `Serialize` or `Display`",
        note = "or hand over the parts that the template needs, as in `values! {{ tone = style.tone }}`"
    )]
    trait TemplateValue;
}

//! Converting a value for a template by whichever trait its type has, and checking the template
//! against that type.
//!
//! Generated code says `conversion(x).convert(x).named("x")`. Each rung of [`Conversion`] derefs to
//! the next, so method lookup takes the first whose bound holds.

use std::{fmt::Display, marker::PhantomData, ops::Deref, rc::Rc, sync::Arc};

use mcp_prompt_checks::template::{Kind, Usage};
use minijinja::Value;
use serde::Serialize;

use super::{probe::refusal, shape::ConstError};
use crate::model::{
    arguments::Choice,
    content::{Content, Message, Rendered},
    template::{Attachment, Named, Record, TemplateValues, absent, explained, to_value},
};

/// A type that a template can be checked against. The derives implement it.
pub trait Known {
    /// What the checks know of it.
    const KIND: Kind<'static> = Kind::Unknown;
}

/// Stands for every other type.
pub struct Untyped;

impl Known for Untyped {}

/// A type that would come out wrong through `Serialize`.
pub trait Typed: Known {
    /// The value as a template sees it.
    fn to_template(&self) -> Converted<Untyped>;
}

/// A struct that derives `Arguments`.
pub trait Fields: Known {
    /// Each field under its name.
    fn fields(&self) -> TemplateValues;
}

/// A value of the type `T`, converted.
pub struct Converted<T: ?Sized>(Value, PhantomData<fn(&T)>);

fn converted<T: ?Sized>(value: impl Into<Value>) -> Converted<T> {
    Converted(value.into(), PhantomData)
}

impl<T: Known + ?Sized> Converted<T> {
    /// Gives it its name. With an empty one, a struct's fields stand for themselves.
    pub fn named(self, name: &'static str) -> Named {
        Named {
            // `stringify!` keeps the prefix of a raw identifier.
            name: name.trim_start_matches("r#"),
            value: self.0,
            kind: const { &T::KIND },
        }
    }

    /// Tells the compiler which type a constant's `KindOf` is for.
    pub fn checked(self, _: KindOf<T>) -> Self {
        self
    }
}

/// A choice, as its name.
pub fn choice(value: &impl Choice) -> Converted<Untyped> {
    converted(value.name())
}

/// A struct of arguments, as its fields.
fn fields<T: Fields + ?Sized>(value: &T) -> Converted<T> {
    converted(Value::from_object(Record(value.fields())))
}

impl Known for Content {}

impl Typed for Content {
    fn to_template(&self) -> Converted<Untyped> {
        let (role, content) = (None, self.clone());
        converted(Value::from_object(Attachment { role, content }))
    }
}

impl Known for Message {}

impl Typed for Message {
    fn to_template(&self) -> Converted<Untyped> {
        let (role, content) = (Some(self.role), self.content.clone());
        converted(Value::from_object(Attachment { role, content }))
    }
}

impl Known for Rendered {}

impl Typed for Rendered {
    fn to_template(&self) -> Converted<Untyped> {
        self.messages.to_template()
    }
}

impl<T: Known> Known for Option<T> {
    const KIND: Kind<'static> = T::KIND;
}

impl<T: Typed> Typed for Option<T> {
    fn to_template(&self) -> Converted<Untyped> {
        self.as_ref()
            .map_or_else(|| converted(absent()), T::to_template)
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty,)*) => {$(
        impl<T: Known, $($generics)*> Known for $list {
            const KIND: Kind<'static> = Kind::List(&T::KIND);
        }

        impl<T: Typed, $($generics)*> Typed for $list {
            fn to_template(&self) -> Converted<Untyped> {
                // An empty list of messages must print nothing, rather than `[]`.
                match (self.is_empty(), T::KIND) {
                    (true, Kind::Unknown) => converted(absent()),
                    _ => converted(Value::from_iter(self.iter().map(|item| item.to_template().0))),
                }
            }
        }
    )*};
}
lists!([] [T], [] Vec<T>, [const N: usize] [T; N],);

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T: Known + ?Sized> Known for $pointer {
            const KIND: Kind<'static> = T::KIND;
        }

        impl<T: Typed + ?Sized> Typed for $pointer {
            fn to_template(&self) -> Converted<Untyped> {
                T::to_template(self)
            }
        }

        impl<T: Fields + ?Sized> Fields for $pointer {
            fn fields(&self) -> TemplateValues {
                T::fields(self)
            }
        }
    )*};
}
pointers!(&T, Box<T>, Rc<T>, Arc<T>);

/// The type `T`, at the rung `N` of the search for its conversion.
pub struct Conversion<T: ?Sized, const N: u8>(PhantomData<fn(&T)>);

macro_rules! conversions {
    ($($rung:literal: [$($bounds:tt)*] $ty:ty => $known:ty, $convert:expr;)*) => {$(
        impl<$($bounds)*> Conversion<$ty, $rung> {
            /// Converts the value.
            pub fn convert(&self, value: &$ty) -> Converted<$known> {
                converted($convert(value))
            }

            /// The same for a struct's field, which the template may never use.
            pub fn convert_field(&self, value: &$ty) -> Converted<$known> {
                self.convert(value)
            }
        }

        impl<T: ?Sized> Deref for Conversion<T, $rung> {
            type Target = Conversion<T, { $rung + 1 }>;

            fn deref(&self) -> &Self::Target {
                &Conversion(PhantomData)
            }
        }
    )*};
}

conversions! {
    0: [T: Typed + ?Sized] T => T, |value: &T| value.to_template().0;
    1: [T: Serialize + ?Sized] T => Untyped, to_value;
    2: [T: Display + ?Sized] T => Untyped, shown;
    3: [T: Display] Option<T> => Untyped, |it: &Option<T>| it.as_ref().map_or_else(absent, shown);
    4: [T: Display] Vec<T> => Untyped, |items: &Vec<T>| all_shown(items);
    5: [T: Display] Option<Vec<T>> => Untyped, |it: &Option<Vec<T>>| it.as_deref().map_or_else(absent, all_shown);
    6: [T: Fields + ?Sized] T => T, |value: &T| fields(value).0;
}

fn shown<T: Display + ?Sized>(value: &T) -> Value {
    value.to_string().into()
}

fn all_shown<T: Display>(items: &[T]) -> Value {
    items.iter().map(shown).collect()
}

impl<T: Fields + ?Sized> Conversion<T, 0> {
    /// Converts a flattened struct to its fields, whatever other traits it has.
    pub fn fields(&self, value: &T) -> Converted<T> {
        fields(value)
    }
}

impl<T: ?Sized> Conversion<T, 7> {
    /// For a type that cannot be flattened, which is reported elsewhere.
    pub fn fields(&self, value: &T) -> Converted<Untyped> {
        self.convert_field(value)
    }

    /// Fails to compile, in our words.
    pub fn convert(&self, value: &T) -> Converted<Untyped>
    where
        T: TemplateValue,
    {
        self.convert_field(value)
    }

    /// A value that fails the render if it is used.
    pub fn convert_field(&self, _: &T) -> Converted<Untyped> {
        converted(explained(
            "a template cannot show a field that has neither `Serialize` nor `Display`",
        ))
    }
}

/// Starts the search for a value's conversion.
pub fn conversion<T: ?Sized>(_: &T) -> Conversion<T, 0> {
    Conversion(PhantomData)
}

refusal! {
    #[diagnostic::on_unimplemented(
        message = "a template cannot show a `{Self}`",
        label = "needs `Serialize` or `Display`",
        note = "or hand over the parts that the template needs, as in `values! {{ tone = style.tone }}`"
    )]
    trait TemplateValue;
}

/// Gives a constant the `Kind` of `T`. Where `T` is `Known`, the inherent constant hides that of
/// the trait.
pub struct KindOf<T: ?Sized>(PhantomData<fn(&T)>);

impl<T: ?Sized> Known for KindOf<T> {}

impl<T: Known + ?Sized> KindOf<T> {
    /// What the checks know of `T`.
    pub const KIND: Kind<'static> = T::KIND;
    /// For a `T` that is left to inference.
    pub const INFERRED: Self = Self(PhantomData);

    /// [`Self::KIND`], for a `T` that is left to inference.
    pub const fn kind(&self) -> Kind<'static> {
        T::KIND
    }
}

/// The complaint and the right choices, if the usage of these values is a mistake.
pub const fn check_usage(
    values: &[(&str, Kind<'_>)],
    path: &[&str],
    compared_with: Option<&str>,
    complaint: &str,
) -> ConstError {
    let Some(mut choices) = Kind::Fields(values).refuses(Usage {
        path,
        compared_with,
    }) else {
        return ConstError::NONE;
    };
    let (mut error, mut separator) = (ConstError::NONE.and(&[complaint]), "");
    while let [name, others @ ..] = choices {
        error = error.and(&[separator, name]);
        (choices, separator) = (others, ", ");
    }
    error
}

//! How a parameter holds its argument's value: it owns it, or it borrows the request's text.
//!
//! An [`Argument`] always has an owned type. A `&str` parameter is declared as a `String`, and
//! read through the same checks without the copy.

use std::{borrow::Cow, marker::PhantomData};

use crate::model::arguments::{Argument, Call, Input, list, types::Quoted};

pub type Validate<V> = fn(&<V as View>::Value<'_>) -> Result<(), String>;

/// Converts between a parameter's type and its argument's.
pub trait View: 'static {
    /// The parameter's type, without any `Option`.
    type Value<'a>;
    /// The argument's type.
    type Declared: 'static;
    /// The value, or one item of a list.
    type Item;
    /// How its default is written; see `Scalar::Literal`.
    type Literal;

    fn read<'a>(input: Input<'a>, call: Call<'a>) -> Result<Self::Value<'a>, String>;
    fn from_declared(value: Self::Declared, call: Call<'_>) -> Self::Value<'_>;
    fn into_declared(value: Self::Value<'_>) -> Self::Declared;
    fn with_check(argument: Argument, validate: Validate<Self>) -> Argument;
}

/// Whether a parameter is a `Vec`.
pub trait Arity: 'static {
    /// The whole, given the type of an item.
    type Of<T: 'static>: 'static;

    /// The argument for the whole, given that for an item.
    fn argument<T: 'static>(item: Argument) -> Argument;
}

pub struct One;
pub struct Many;

impl Arity for One {
    type Of<T: 'static> = T;

    fn argument<T>(item: Argument) -> Argument {
        item
    }
}

impl Arity for Many {
    type Of<T: 'static> = Vec<T>;

    fn argument<T: 'static>(item: Argument) -> Argument {
        item.list::<T>()
    }
}

/// A `T` or a `Vec<T>` that borrows nothing.
pub struct Owned<T, L, Literal = Quoted>(PhantomData<(T, L, Literal)>);

impl<T: 'static, L: Arity, Literal: 'static> View for Owned<T, L, Literal> {
    type Value<'a> = L::Of<T>;
    type Declared = L::Of<T>;
    type Item = T;
    type Literal = Literal;

    fn read(input: Input<'_>, _: Call<'_>) -> Result<L::Of<T>, String> {
        input.read()
    }

    fn from_declared(value: L::Of<T>, _: Call<'_>) -> L::Of<T> {
        value
    }

    fn into_declared(value: L::Of<T>) -> L::Of<T> {
        value
    }

    fn with_check(argument: Argument, validate: fn(&L::Of<T>) -> Result<(), String>) -> Argument {
        argument.with_check(validate)
    }
}

/// A type that can borrow text.
pub trait TextRef: 'static {
    type Of<'a>: From<&'a str> + Into<String>;
}

impl TextRef for &'static str {
    type Of<'a> = &'a str;
}

impl TextRef for Cow<'static, str> {
    type Of<'a> = Cow<'a, str>;
}

/// A [`TextRef`], or a `Vec` of them.
pub struct Borrowed<T, L>(PhantomData<(T, L)>);

impl<T: TextRef> View for Borrowed<T, One> {
    type Value<'a> = T::Of<'a>;
    type Declared = String;
    type Item = T;
    type Literal = Quoted;

    fn read<'a>(input: Input<'a>, _: Call<'a>) -> Result<T::Of<'a>, String> {
        input.read_str().map(Into::into)
    }

    fn from_declared(text: String, call: Call<'_>) -> T::Of<'_> {
        call.values.keep(vec![text])[0].as_str().into()
    }

    fn into_declared(text: T::Of<'_>) -> String {
        text.into()
    }

    fn with_check(argument: Argument, validate: Validate<Self>) -> Argument {
        argument.with_check(move |text: &str| validate(&text.into()))
    }
}

impl<T: TextRef> View for Borrowed<T, Many> {
    type Value<'a> = Vec<T::Of<'a>>;
    type Declared = Vec<String>;
    type Item = T;
    type Literal = Quoted;

    fn read<'a>(input: Input<'a>, call: Call<'a>) -> Result<Self::Value<'a>, String> {
        list::read_strs(input, call.values).map(borrow_each::<T, _>)
    }

    fn from_declared(items: Vec<String>, call: Call<'_>) -> Self::Value<'_> {
        borrow_each::<T, _>(call.values.keep(items))
    }

    fn into_declared(items: Self::Value<'_>) -> Vec<String> {
        items.into_iter().map(Into::into).collect()
    }

    fn with_check(argument: Argument, validate: Validate<Self>) -> Argument {
        argument.with_check(move |items: &Vec<String>| validate(&borrow_each::<T, _>(items)))
    }
}

fn borrow_each<'a, T: TextRef, S: AsRef<str> + ?Sized + 'a>(
    items: impl IntoIterator<Item = &'a S>,
) -> Vec<T::Of<'a>> {
    items.into_iter().map(|item| item.as_ref().into()).collect()
}

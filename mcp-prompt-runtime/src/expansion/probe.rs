//! Choosing a parameter's kind of [`Argument`] by its type, so that aliases work.
//!
//! Generated code says `probe::<T>().option().list().leaf(name)`. The rungs for `leaf` are injected
//! types, built-in types, and `FromStr` types. The last rung matches every type and has a bound
//! that fails, so that the error is in our words.

use std::{borrow::Cow, marker::PhantomData, str::FromStr};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{
    Arguments,
    binding::{Binding, Injected, Optional, Presence, Required},
    declaration::Declaration,
    group::Group,
    view::{Arity, Borrowed, Many, One, Owned, View},
};
use crate::model::{
    arguments::{Argument, types::Scalar},
    inject::Inject,
    prompt::PromptBuilder,
};

/// The type `T` of a parameter, or of what is inside its `Option` (`P`) and its `Vec` (`L`).
pub struct Probe<T, P, L, const RUNG: u8>(PhantomData<(T, P, L)>);
super::rungs!(Probe[T, P, L]: 0 1 2);

/// The probe of a parameter that already has an error. It takes any type, to add no second error.
pub struct Invalid<T, P, L>(PhantomData<(T, P, L)>);

type Name = &'static str;
type Declared<T, P, L> = Declaration<Owned<T, L>, P>;
type Parse<T> = fn(&str) -> Result<T, String>;

/// Starts probing a parameter's type.
pub fn probe<T>() -> Probe<T, Required, One, 0> {
    Probe(PhantomData)
}

/// The body of a method that only code with a compile error calls.
fn never_runs() -> ! {
    unreachable!("the call of this does not compile")
}

impl<T> Probe<Option<T>, Required, One, 0> {
    pub fn option(&self) -> Probe<T, Optional, One, 0> {
        Probe(PhantomData)
    }
}

impl<T, P> Probe<Vec<T>, P, One, 0> {
    pub fn list(&self) -> Probe<T, P, Many, 0> {
        Probe(PhantomData)
    }
}

impl<T: Arguments> Probe<T, Required, One, 0> {
    pub fn flatten(&self, prompt: &mut PromptBuilder) -> Group<T> {
        T::declare(prompt)
    }
}

impl<T: Inject, P: Presence> Probe<T, P, One, 0> {
    pub fn leaf(&self, _: Name) -> Injected<T, P> {
        Injected(PhantomData)
    }

    pub fn unnamed(&self) -> Injected<T, P> {
        Injected(PhantomData)
    }

    pub fn argument(&self) -> Invalid<T, P, One>
    where
        T: TakesArgKeys,
    {
        never_runs()
    }
}

impl<T, P: Presence, L: Arity> Probe<T, P, L, 1> {
    pub fn option(&self) -> Probe<T, P, L, 0> {
        Probe(PhantomData)
    }

    pub fn list(&self) -> Probe<T, P, L, 0> {
        Probe(PhantomData)
    }

    /// For a parameter with `#[arg]`, which cannot be injected.
    pub fn argument(&self) -> Probe<T, P, L, 1> {
        Probe(PhantomData)
    }

    /// For a parameter whose `#[arg]` has a mistake.
    pub fn invalid(&self) -> Invalid<T, P, L> {
        never_runs()
    }
}

impl<T: 'static, P: Presence, L: Arity> Probe<T, P, L, 1> {
    /// For a pattern that gives no name.
    pub fn unnamed(&self) -> Declared<T, P, L>
    where
        T: NeedsNoName,
    {
        never_runs()
    }

    pub fn flatten(&self, _: &mut PromptBuilder) -> Binding<Owned<T, L>, P>
    where
        T: Flattened,
    {
        never_runs()
    }

    /// For `#[arg(parse = ..)]`, whose function reads the whole `Vec` or one item.
    pub fn parse<R>(&self, name: Name, parse: Parse<R>) -> Declared<T, P, L>
    where
        L::Of<T>: ParsedAs<R>,
    {
        Declaration::new(name, <L::Of<T>>::argument(name, parse))
    }
}

impl<T: Scalar, P: Presence, L: Arity> Probe<T, P, L, 1> {
    pub fn leaf(&self, name: Name) -> Declaration<Owned<T, L, T::Literal>, P> {
        Declaration::new(name, L::argument::<T>(Argument::of::<T>(name)))
    }
}

macro_rules! borrowed_text {
    ($($text:ty),*) => {$(
        impl<P: Presence, L: Arity> Probe<$text, P, L, 1>
        where
            Borrowed<$text, L>: View,
        {
            pub fn leaf(&self, name: Name) -> Declaration<Borrowed<$text, L>, P> {
                Declaration::new(name, L::argument::<String>(Argument::new(name)))
            }
        }
    )*};
}
borrowed_text!(&'static str, Cow<'static, str>);

impl<T: DeserializeOwned + JsonSchema + 'static, P: Presence, L: Arity> Probe<T, P, L, 1> {
    pub fn serde(&self, name: Name) -> Declared<T, P, L> {
        Declaration::new(name, L::argument::<T>(Argument::json::<T>(name)))
    }
}

impl<T: FromStr + 'static, P: Presence, L: Arity> Probe<T, P, L, 2> {
    pub fn leaf(&self, name: Name) -> Declared<T, P, L> {
        Declaration::new(name, L::argument::<T>(Argument::parsed::<T>(name)))
    }
}

impl<T: DeserializeOwned + 'static, P: Presence, L: Arity> Probe<T, P, L, 2> {
    pub fn serde(&self, name: Name) -> Declared<T, P, L> {
        let item = Argument::json_without_schema::<T>(name);
        Declaration::new(name, L::argument::<T>(item))
    }
}

impl<T, P, L> Probe<T, P, L, 3> {
    pub fn leaf(&self, _: Name) -> Declared<T, P, L>
    where
        T: Parameter,
    {
        never_runs()
    }

    pub fn serde(&self, _: Name) -> Declared<T, P, L>
    where
        T: SerdeParameter,
    {
        never_runs()
    }
}

impl<T, P, L> Invalid<T, P, L> {
    pub fn leaf(&self, _: Name) -> Declared<T, P, L> {
        never_runs()
    }

    pub fn unnamed(&self) -> Declared<T, P, L> {
        never_runs()
    }

    pub fn serde(&self, _: Name) -> Declared<T, P, L> {
        never_runs()
    }

    pub fn parse<R>(&self, _: Name, _: Parse<R>) -> Declared<T, P, L> {
        never_runs()
    }
}

#[diagnostic::on_unimplemented(
    message = "this `parse` function gives `{R}`, but the parameter needs `{Self}`",
    label = "must return a `Result` of the parameter's type"
)]
pub trait ParsedAs<R> {
    fn argument(name: Name, parse: Parse<R>) -> Argument;
}

#[diagnostic::do_not_recommend]
impl<T: 'static> ParsedAs<T> for T {
    fn argument(name: Name, whole: Parse<T>) -> Argument {
        Argument::parsed_with(name, whole)
    }
}

#[diagnostic::do_not_recommend]
impl<T: 'static> ParsedAs<T> for Vec<T> {
    fn argument(name: Name, item: Parse<T>) -> Argument {
        Argument::parsed_with(name, item).list::<T>()
    }
}

/// Declares a trait that only carries a message. Its one hidden impl keeps rustc from advising the
/// author to implement it.
macro_rules! refusal {
    ($($(#[$message:meta])* trait $name:ident;)*) => {$(
        $(#[$message])*
        pub trait $name {}

        #[diagnostic::do_not_recommend]
        impl $name for $crate::expansion::probe::Invalid<(), (), ()> {}
    )*};
}
pub(super) use refusal;

refusal! {
    #[diagnostic::on_unimplemented(
        message = "`{Self}` cannot be read from a caller's text",
        label = "not a type of argument",
        note = "implement `FromStr` for it, derive `Choice` for an enum, or add `#[arg(serde)]` to read JSON",
        note = "only `&str` can be borrowed; take others by value, as `Vec<T>`, `PathBuf` or `Context`",
        note = "to inject it instead, take `mcp_prompt::State<T>` or implement `Inject`; for a struct of arguments, add `#[arg(flatten)]`"
    )]
    trait Parameter;

    #[diagnostic::on_unimplemented(
        message = "`#[arg(serde)]` cannot read `{Self}`",
        label = "must implement `Deserialize`, and borrow nothing"
    )]
    trait SerdeParameter;

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is injected, so it is not an argument",
        label = "remove this `#[arg]`"
    )]
    trait TakesArgKeys;

    #[diagnostic::on_unimplemented(
        message = "this argument has no name for callers to send",
        label = "write a plain name here, or add `#[arg(rename = \"name\")]`"
    )]
    trait NeedsNoName;

    #[diagnostic::on_unimplemented(
        message = "`{Self}` cannot be flattened",
        label = "must be a struct with `#[derive(Arguments)]`"
    )]
    trait Flattened;
}

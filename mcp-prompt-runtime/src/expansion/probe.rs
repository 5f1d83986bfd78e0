//! Choosing how to read a parameter from its type, so that aliases work.
//!
//! Generated code says `probe::<T>().option().list().leaf(name)`. The last rung of each ladder
//! matches every type and has a bound that fails, so that the error is in our words.

use std::{marker::PhantomData, str::FromStr};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{
    draft::Draft,
    group::Group,
    slot::{Injected, Optional, Presence, Required, Slot},
};
use crate::{
    expansion::Arguments,
    model::{
        arguments::{
            format::Format,
            parser::{List, Owned, Parser, Scalar, Site, Textual},
            tidy::trimmed,
        },
        inject::Inject,
        prompt::PromptBuilder,
    },
};

/// The type `T` of a parameter, or of what is inside its `Option` (`P`) and its `Vec` (`L`).
pub struct Probe<T, P, L, const RUNG: u8>(PhantomData<(T, P, L)>);
super::rungs!(Probe[T, P, L]: 0 1 2);

/// A parameter that is already in error. Nothing more is asked of its type.
pub struct Excused<T, P, L>(PhantomData<(T, P, L)>);

/// Starts probing a parameter's type.
pub fn probe<T>() -> Probe<T, Required, One, 0> {
    Probe(PhantomData)
}

/// Whether a parameter is a `Vec`.
pub trait Arity {
    /// The parser of the whole, given that of an item.
    type Parser<K: Parser>: Parser;
    /// The whole, given an item.
    type Of<T>;

    /// Makes the parser of the whole.
    fn parser<K: Parser>(item: K) -> Self::Parser<K>;
}

/// Not a `Vec`.
pub struct One;
/// A `Vec`.
pub struct Many;

impl Arity for One {
    type Parser<K: Parser> = K;
    type Of<T> = T;

    fn parser<K: Parser>(item: K) -> K {
        item
    }
}

impl Arity for Many {
    type Parser<K: Parser> = List<K>;
    type Of<T> = Vec<T>;

    fn parser<K: Parser>(item: K) -> List<K> {
        List(item)
    }
}

type Drafted<K, P, L> = Draft<<L as Arity>::Parser<K>, P>;

fn draft<K: Parser, P: Presence, L: Arity>(
    name: &str,
    (item, format): (K, Format),
) -> Drafted<K, P, L> {
    Draft::new(name, L::parser(item), format)
}

/// For code that has already failed to compile.
fn unreadable<T: 'static, P: Presence, L: Arity>(name: &str) -> Drafted<Owned<T>, P, L> {
    let parser = Owned::new(|_, site| Err(site.unexpected()));
    draft::<_, P, L>(name, (parser, Format::Custom))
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

impl<T: 'static> Probe<T, Required, One, 1> {
    pub fn flatten(&self, prompt: &mut PromptBuilder) -> Slot<Owned<T>, Required>
    where
        T: Flattened,
    {
        unreadable::<T, Required, One>("").declare(prompt)
    }
}

impl<T: Inject, P: Presence> Probe<T, P, One, 0> {
    pub fn leaf(&self, _name: &str) -> Injected<T, P> {
        Injected::new()
    }

    pub fn unnamed(&self) -> Injected<T, P> {
        Injected::new()
    }

    pub fn argument(&self) -> Excused<T, P, One>
    where
        T: TakesArgKeys,
    {
        Excused(PhantomData)
    }
}

impl<T, P: Presence, L: Arity> Probe<T, P, L, 1> {
    pub fn option(&self) -> Probe<T, P, L, 0> {
        Probe(PhantomData)
    }

    pub fn list(&self) -> Probe<T, P, L, 0> {
        Probe(PhantomData)
    }

    /// For a parameter with `#[arg]`.
    pub fn argument(&self) -> Probe<T, P, L, 1> {
        Probe(PhantomData)
    }

    /// For a parameter whose `#[arg]` has a mistake.
    pub fn excused(&self) -> Excused<T, P, L> {
        Excused(PhantomData)
    }

    /// For a pattern that gives no name.
    pub fn unnamed(&self) -> Drafted<Owned<T>, P, L>
    where
        T: NeedsNoName + 'static,
    {
        unreadable::<T, P, L>("")
    }

    /// For `#[arg(parse = ..)]`, whose function reads the whole `Vec` or one item.
    pub fn parse<R>(
        &self,
        name: &str,
        parse: fn(&str) -> Result<R, String>,
    ) -> Draft<<L::Of<T> as ParsedAs<R>>::Parser, P>
    where
        L::Of<T>: ParsedAs<R>,
    {
        Draft::new(name, <L::Of<T>>::parser(Custom(parse)), Format::Custom)
    }
}

impl<T: Scalar, P: Presence, L: Arity> Probe<T, P, L, 1> {
    pub fn leaf(&self, name: &str) -> Drafted<T::Parser, P, L> {
        draft::<_, P, L>(name, T::parser())
    }
}

impl<T: DeserializeOwned + JsonSchema + 'static, P: Presence, L: Arity> Probe<T, P, L, 1> {
    pub fn serde(&self, name: &str) -> Drafted<Owned<T>, P, L> {
        draft::<_, P, L>(name, Owned::through_serde_with_schema())
    }
}

impl<T: FromStr + 'static, P: Presence, L: Arity> Probe<T, P, L, 2> {
    pub fn leaf(&self, name: &str) -> Drafted<Owned<T>, P, L> {
        draft::<_, P, L>(name, Owned::through_from_str())
    }
}

impl<T: DeserializeOwned + 'static, P: Presence, L: Arity> Probe<T, P, L, 2> {
    pub fn serde(&self, name: &str) -> Drafted<Owned<T>, P, L> {
        draft::<_, P, L>(name, Owned::through_serde())
    }
}

impl<T: 'static, P: Presence, L: Arity> Probe<T, P, L, 3> {
    pub fn leaf(&self, name: &str) -> Drafted<Owned<T>, P, L>
    where
        T: Parameter,
    {
        unreadable::<T, P, L>(name)
    }

    pub fn serde(&self, name: &str) -> Drafted<Owned<T>, P, L>
    where
        T: SerdeParameter,
    {
        unreadable::<T, P, L>(name)
    }
}

impl<T: 'static, P: Presence, L: Arity> Excused<T, P, L> {
    pub fn leaf(&self, name: &str) -> Drafted<Owned<T>, P, L> {
        unreadable::<T, P, L>(name)
    }

    pub fn unnamed(&self) -> Drafted<Owned<T>, P, L> {
        self.leaf("")
    }

    pub fn serde(&self, name: &str) -> Drafted<Owned<T>, P, L> {
        self.leaf(name)
    }

    pub fn parse<R>(
        &self,
        name: &str,
        _: fn(&str) -> Result<R, String>,
    ) -> Drafted<Owned<T>, P, L> {
        self.leaf(name)
    }
}

/// Reads with the author's own function.
pub struct Custom<T>(fn(&str) -> Result<T, String>);

impl<T> Clone for Custom<T> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<T: 'static> Parser for Custom<T> {
    type Value<'a> = T;
    type Item = T;
    type Literal = Textual;

    fn parse(&self, text: &str, _: Site<'_>) -> Result<T, String> {
        self.0(trimmed(text))
    }
}

#[diagnostic::on_unimplemented(
    message = "this `parse` function gives `{R}`, but the parameter needs `{Self}`",
    label = "must return a `Result` of the parameter's type"
)]
pub trait ParsedAs<R> {
    type Parser: Parser;

    fn parser(custom: Custom<R>) -> Self::Parser;
}

#[diagnostic::do_not_recommend]
impl<T: 'static> ParsedAs<T> for T {
    type Parser = Custom<T>;

    fn parser(whole: Custom<T>) -> Custom<T> {
        whole
    }
}

#[diagnostic::do_not_recommend]
impl<T: 'static> ParsedAs<T> for Vec<T> {
    type Parser = List<Custom<T>>;

    fn parser(item: Custom<T>) -> Self::Parser {
        List(item)
    }
}

/// Declares a trait that only carries a message. Its one hidden impl keeps rustc from advising the
/// author to implement it.
macro_rules! refusal {
    ($($(#[$message:meta])* trait $name:ident;)*) => {$(
        $(#[$message])*
        pub trait $name {}

        #[diagnostic::do_not_recommend]
        impl $name for std::convert::Infallible {}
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

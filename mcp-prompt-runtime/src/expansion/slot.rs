//! Reading one parameter from a call.
//!
//! Each kind of slot has `read`, for a get, and `peek`, for a completion hook.

use std::marker::PhantomData;

use crate::model::{
    arguments::{
        parser::{Parser, Site},
        reader::Reader,
    },
    context::Context,
    error::PromptError,
    inject::{Inject, Needs},
    prompt::{Call, PromptBuilder},
};

/// Whether a parameter is an `Option`.
pub trait Presence: 'static {
    const IS_OPTIONAL: bool;
    /// The parameter's type, given that of its value.
    type Of<T>;

    /// `None` if a value is needed and there is none.
    fn wrap<T>(value: Option<T>) -> Option<Self::Of<T>>;
    fn inject<T: Inject>(context: &Context) -> Result<Self::Of<T>, PromptError>;
}

pub struct Required;
pub struct Optional;

impl Presence for Required {
    const IS_OPTIONAL: bool = false;
    type Of<T> = T;

    fn wrap<T>(value: Option<T>) -> Option<T> {
        value
    }

    fn inject<T: Inject>(context: &Context) -> Result<T, PromptError> {
        T::inject(context)
    }
}

impl Presence for Optional {
    const IS_OPTIONAL: bool = true;
    type Of<T> = Option<T>;

    fn wrap<T>(value: Option<T>) -> Option<Option<T>> {
        Some(value)
    }

    fn inject<T: Inject>(context: &Context) -> Result<Option<T>, PromptError> {
        T::inject_optional(context)
    }
}

type Validate<K> = for<'a> fn(&'a (), &<K as Parser>::Value<'a>) -> Result<(), String>;

/// An argument. The `&'a ()` of its functions only names the lifetime of the request.
pub struct Slot<K: Parser, P> {
    /// Its position among the prompt's arguments.
    pub(super) index: usize,
    parser: K,
    pub(super) default: Option<for<'a> fn(&'a ()) -> K::Value<'a>>,
    pub(super) validate: Option<Validate<K>>,
    presence: PhantomData<fn(P)>,
}

impl<K: Parser, P: Presence> Slot<K, P> {
    pub(super) fn new(parser: K) -> Self {
        Self {
            index: 0,
            parser,
            default: None,
            validate: None,
            presence: PhantomData,
        }
    }

    pub(super) fn parse<'a>(&self, text: &'a str, site: Site<'a>) -> Result<K::Value<'a>, String> {
        site.check_length(text)?;
        let value = self.parser.parse(text, site)?;
        self.check(&value)?;
        Ok(value)
    }

    pub(super) fn check(&self, value: &K::Value<'_>) -> Result<(), String> {
        self.validate
            .map_or(Ok(()), |validate| validate(&(), value))
    }

    /// `None` only when the reader has noted a problem.
    pub fn read<'a>(&self, reader: &mut Reader<'a>) -> Option<P::Of<K::Value<'a>>> {
        let value = match reader.text(self.index) {
            Some((text, site)) => {
                let parsed = self.parse(text, site);
                Some(
                    parsed
                        .map_err(|problem| reader.refuse(self.index, problem))
                        .ok()?,
                )
            }
            None => self.default.map(|make| make(&())),
        };
        let value = P::wrap(value);
        if value.is_none() {
            reader.refuse_missing(self.index);
        }
        value
    }

    pub fn peek<'a>(&self, call: Call<'a>) -> Result<Option<K::Value<'a>>, PromptError> {
        let text = call.sent(self.index);
        Ok(text.and_then(|text| self.parse(text, call.site(self.index)).ok()))
    }

    pub fn index(&self) -> usize {
        self.index
    }

    /// A copy, for a hook to own.
    pub fn share(&self) -> Self {
        Self {
            parser: self.parser.clone(),
            ..*self
        }
    }
}

/// A parameter that is not an argument.
pub struct Injected<T, P>(PhantomData<fn(T, P)>);

impl<T: Inject, P: Presence> Injected<T, P> {
    pub(super) fn new() -> Self {
        Self(PhantomData)
    }

    pub fn docs(self, _lines: &[&str]) -> Self {
        self
    }

    pub fn declare(self, prompt: &mut PromptBuilder) -> Self {
        if !P::IS_OPTIONAL {
            T::needs(&mut Needs(&mut prompt.0.states));
        }
        self
    }

    pub fn read(&self, reader: &mut Reader<'_>) -> Option<P::Of<T>> {
        P::inject(reader.context())
            .map_err(|error| reader.fail(error))
            .ok()
    }

    pub fn peek(&self, call: Call<'_>) -> Result<P::Of<T>, PromptError> {
        P::inject(call.context)
    }

    pub fn share(&self) -> Self {
        Self::new()
    }
}

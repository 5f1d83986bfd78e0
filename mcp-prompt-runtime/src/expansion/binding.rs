//! Getting one parameter's value from a call: `read` for a get, and `peek` for a completion hook.

use std::{any::type_name, marker::PhantomData};

use super::view::View;
use crate::model::{
    arguments::{Call, reader::Reader},
    context::Context,
    error::PromptError,
    inject::{Inject, Needs},
    prompt::PromptBuilder,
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

/// Ties a parameter to its argument. It goes by name, since a hook may be cloned with its
/// `Argument` into a prompt whose other arguments differ.
pub struct Binding<V, P> {
    pub name: &'static str,
    pub(super) types: PhantomData<fn(V, P)>,
}

impl<V: View, P: Presence> Binding<V, P> {
    /// In a get, it is `None` only when the reader has noted a problem.
    pub fn read<'a>(&self, reader: &mut Reader<'a>) -> Option<P::Of<V::Value<'a>>> {
        let call = reader.call;
        let Some(index) = reader.position(self.name) else {
            return P::wrap(None);
        };
        let value = reader.read(index, |input| V::read(input, call))?;
        let default = || {
            Some(V::from_declared(
                call.arguments[index].computed_default()?,
                call,
            ))
        };
        P::wrap(value.or_else(default))
    }

    /// What the caller has sent, if it is valid.
    pub fn peek<'a>(&self, call: Call<'a>) -> Result<Option<V::Value<'a>>, PromptError> {
        let sent = call.argument(self.name).and_then(|own| call.sent(own));
        Ok(sent.and_then(|input| V::read(input, call).ok()))
    }

    /// A copy, for a hook to own.
    pub fn share(&self) -> Self {
        Self { ..*self }
    }
}

/// The binding of a parameter that is not an argument.
pub struct Injected<T, P>(pub(super) PhantomData<fn(T, P)>);

impl<T: Inject, P: Presence> Injected<T, P> {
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
        let injected = self.peek(reader.call);
        injected.map_err(|error| reader.fail(error)).ok()
    }

    pub fn peek(&self, call: Call<'_>) -> Result<P::Of<T>, PromptError> {
        P::inject(call.context)
    }

    pub fn share(&self) -> Self {
        Self(PhantomData)
    }
}

/// The `&self` of a method, which is the server's state of that type.
pub fn receiver<T: 'static>(call: Call<'_>) -> Result<&T, PromptError> {
    let state = call.context.environment.states.get();
    Ok(state.ok_or_else(|| format!("the server has no state of type `{}`", type_name::<T>()))?)
}

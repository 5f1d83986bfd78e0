//! A struct of arguments under `#[arg(flatten)]`.

use std::sync::Arc;

use super::shape::Shape;
use crate::model::{
    arguments::{Call, reader::Reader},
    error::PromptError,
    prompt::PromptBuilder,
};

/// A struct of arguments that prompts take with `#[arg(flatten)]`. It can only be derived; the page
/// of `#[derive(Arguments)]` has an example.
pub trait Arguments {
    /// The struct, borrowing from a request.
    #[doc(hidden)]
    type Value<'a>;

    #[doc(hidden)]
    const SHAPE: Shape;

    #[doc(hidden)]
    fn declare(prompt: &mut PromptBuilder) -> Group<Self>;
}

type ReadFn<A> =
    dyn for<'a> Fn(&mut Reader<'a>) -> Option<<A as Arguments>::Value<'a>> + Send + Sync;

/// The binding of a flattened struct.
pub struct Group<A: Arguments + ?Sized>(Arc<ReadFn<A>>);

impl<A: Arguments + ?Sized> Group<A> {
    /// From the function that reads every field.
    pub fn new(
        read: impl for<'a> Fn(&mut Reader<'a>) -> Option<A::Value<'a>> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(read))
    }

    /// `None` only when the reader has noted a problem.
    pub fn read<'a>(&self, reader: &mut Reader<'a>) -> Option<A::Value<'a>> {
        self.0(reader)
    }

    /// The struct, if all of it can be read yet.
    pub fn peek<'a>(&self, call: Call<'a>) -> Result<Option<A::Value<'a>>, PromptError> {
        Ok(self.read(&mut Reader::new(call)))
    }

    /// A copy, for a hook to own.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }
}

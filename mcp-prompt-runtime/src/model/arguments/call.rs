use std::{
    any::{TypeId, type_name},
    fmt,
    pin::Pin,
};

use super::{Argument, Values, parser::Site, reader::Reader};
use crate::model::{context::Context, error::PromptError};

/// A future as async prompts and hooks return it: `Box::pin(async move { .. })`.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// One request to a prompt: its arguments and its [`Context`].
///
/// A render function gets it after every argument has been checked. A completion hook gets the
/// other arguments as far as they are filled in.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(crate) arguments: &'a [Argument],
    pub(crate) values: &'a Values,
    pub(crate) context: &'a Context,
}

impl<'a> Call<'a> {
    /// The caller, the server's state and the rest of the request.
    pub fn context(self) -> &'a Context {
        self.context
    }

    /// An argument's text as it was sent, or else its default. It is not copied.
    pub fn text(self, name: &str) -> Option<&'a str> {
        let index = self.position(name)?;
        self.sent(index)
            .or(self.site(index).argument.default_text())
    }

    /// The value of an argument that is required or has a default.
    ///
    /// # Errors
    ///
    /// An internal one, if it has no value, or is not declared with this name and type.
    pub fn value<T: 'static>(self, name: &str) -> Result<T, PromptError> {
        self.optional(name)?.ok_or_else(|| {
            PromptError::internal(format!(
                "`{name}` has no value; read it with `Call::optional`"
            ))
        })
    }

    /// The value of an argument, if it has one. In a hook, text that does not parse is `None`.
    ///
    /// # Errors
    ///
    /// An internal one, if it is not declared with this name and type.
    pub fn optional<T: 'static>(self, name: &str) -> Result<Option<T>, PromptError> {
        let site = self.position(name).map(|index| self.site(index));
        let declared = site.and_then(|site| Some((site, site.argument.dynamic.as_ref()?)));
        let (site, dynamic) = declared.ok_or_else(|| format!("no argument is named `{name}`"))?;
        if dynamic.type_id != TypeId::of::<T>() {
            let (declared, asked) = (dynamic.type_name, type_name::<T>());
            return Err(format!("`{name}` is declared as `{declared}`, not `{asked}`").into());
        }
        let value = self
            .text(name)
            .and_then(|text| dynamic.read(text, site).ok());
        Ok(value.and_then(|value| Some(*value.downcast().ok()?)))
    }

    fn position(self, name: &str) -> Option<usize> {
        let mut arguments = self.arguments.iter();
        arguments.position(|argument| argument.name() == name)
    }

    #[inline]
    pub(crate) fn site(self, index: usize) -> Site<'a> {
        Site {
            argument: &self.arguments[index],
            values: self.values,
            json_depth: self.context.limits().json_depth,
        }
    }

    /// What the caller gave for the argument at this position.
    pub(crate) fn sent(self, index: usize) -> Option<&'a str> {
        let argument = &self.arguments[index];
        let (_, text) = self
            .values
            .iter()
            .find(|(name, _)| *name == argument.name())?;
        argument.is_given(text).then_some(text)
    }

    /// Checks every argument of a prompt that was made at run time.
    pub(crate) fn check(self) -> Result<(), PromptError> {
        let mut reader = Reader::new(self);
        for (index, argument) in self.arguments.iter().enumerate() {
            match (reader.text(index), &argument.dynamic) {
                (Some((text, site)), Some(dynamic)) => {
                    if let Err(problem) = dynamic.check(text, site) {
                        reader.refuse(index, problem);
                    }
                }
                (None, _) if argument.is_required() => reader.refuse_missing(index),
                _ => {}
            }
        }
        reader.finish()
    }
}

/// Without the arguments' values, which are kept out of logs.
impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").finish_non_exhaustive()
    }
}

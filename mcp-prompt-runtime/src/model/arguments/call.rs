//! One request's arguments and context, as a render function or a hook reads them.

use std::{
    any::{TypeId, type_name},
    fmt,
    pin::Pin,
};

use super::{Argument, Input, Values, reader::Reader};
use crate::model::{context::Context, error::PromptError};

/// A future as async prompts and hooks return it: `Box::pin(async move { .. })`.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// One request to a prompt: its arguments and its [`Context`].
///
/// A render function gets it after every argument has been checked. A completion hook gets the
/// other arguments as far as they are filled in.
///
/// ```
/// use mcp_prompt::{Argument, Call, Prompt, PromptError};
///
/// fn plan(call: Call<'_>) -> Result<String, PromptError> {
///     let city = call.text("city").unwrap_or_default();
///     let days = call.value::<u32>("days")?;
///     Ok(match call.optional::<f64>("budget")? {
///         Some(budget) => format!("Plan {days} days in {city} for {budget} euros."),
///         None => format!("Plan {days} days in {city}."),
///     })
/// }
///
/// let trip = Prompt::builder("trip")
///     .argument(Argument::new("city"))
///     .argument(Argument::of::<u32>("days").with_default(3))
///     .argument(Argument::of::<f64>("budget").optional())
///     .render(plan);
/// ```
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
        let argument = self.argument(name)?;
        let sent = self.sent(argument).map(|input| input.text);
        sent.or(argument.default_text())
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
        let argument = self.argument(name);
        let argument = argument.ok_or_else(|| format!("no argument is named `{name}`"))?;
        let (type_id, declared) = argument.parser.value_type();
        if type_id != TypeId::of::<T>() {
            let asked = type_name::<T>();
            return Err(format!("`{name}` is declared as `{declared}`, not `{asked}`").into());
        }
        Ok(match self.sent(argument).or(Input::of_default(argument)) {
            Some(input) => input.read().ok(),
            None => argument.computed_default(),
        })
    }

    pub(crate) fn argument(self, name: &str) -> Option<&'a Argument> {
        self.arguments.iter().find(|known| known.name() == name)
    }

    /// What the caller sent for an argument, if it counts as a value.
    pub(crate) fn sent(self, argument: &'a Argument) -> Option<Input<'a>> {
        let mut values = self.values.iter();
        let (_, text) = values.find(|&(name, _)| name == argument.name())?;
        self.given(argument, text)
    }

    #[inline]
    pub(super) fn given(self, argument: &'a Argument, text: &'a str) -> Option<Input<'a>> {
        let input = Input {
            argument,
            text,
            json_depth: self.context.limits().json_depth,
            is_json_string: self.values.is_json_string(argument.name()),
        };
        input.is_given().then_some(input)
    }

    /// Checks every argument, for a render function that reads them by name.
    pub(crate) fn check(self) -> Result<(), PromptError> {
        let mut reader = Reader::new(self);
        for index in 0..self.arguments.len() {
            reader.read(index, Input::check);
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

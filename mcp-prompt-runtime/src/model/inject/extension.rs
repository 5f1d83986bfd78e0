//! Injecting a value that HTTP middleware attached to the request.

use std::{any::type_name, ops::Deref};

use super::Inject;
use crate::model::{context::Context, error::PromptError};

/// A parameter that takes a clone of the `T` that middleware put in the HTTP request's extensions.
///
/// Without one the request fails, as a fault of the server's; `Option<Extension<T>>` does not.
///
/// ```standalone_crate
/// use mcp_prompt::{Caller, Extension, Server, prompt};
///
/// #[derive(Clone)]
/// struct Locale(&'static str);
///
/// #[prompt]
/// fn greet(Extension(locale): Extension<Locale>) -> String {
///     format!("Greet me in {}.", locale.0)
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// // A test adds the value that middleware would.
/// let caller = Caller::default().with_extension(Locale("cy-GB"));
/// let server = Server::builder("hello", "1.0.0").build()?.with_caller(caller);
/// assert_eq!(server.get("greet", []).await?.text(), "Greet me in cy-GB.");
/// # Ok(()) }
/// ```
#[derive(Debug, Clone, Copy, Default)]
#[cfg(feature = "extensions")]
pub struct Extension<T>(pub T);

impl<T> Deref for Extension<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone + Send + Sync + 'static> Inject for Extension<T> {
    fn inject(context: &Context) -> Result<Self, PromptError> {
        let missing = || {
            format!(
                "the request has no extension of type `{}`",
                type_name::<T>()
            )
        };
        Ok(Self::inject_optional(context)?.ok_or_else(missing)?)
    }

    fn inject_optional(context: &Context) -> Result<Option<Self>, PromptError> {
        Ok(context.extension().cloned().map(Self))
    }
}

//! Parameters that come from the server and the request, and never from a caller's arguments.

#[cfg(feature = "extensions")]
mod extension;
mod state;

use std::any::{TypeId, type_name};

#[cfg(feature = "extensions")]
pub use extension::Extension;
pub use state::State;

use crate::model::{
    context::{Context, Principal},
    error::{Failure, PromptError},
};

/// A type that a prompt can take as a parameter without it being an argument.
///
/// It is made for each get, and for each completion whose hook names the parameter.
///
/// ```standalone_crate
/// use mcp_prompt::{Context, Inject, Principal, PromptError, Server, prompt};
///
/// struct Tenant(String);
///
/// impl Inject for Tenant {
///     fn inject(context: &Context) -> Result<Self, PromptError> {
///         let tenant = context.principal().and_then(Principal::tenant);
///         Ok(Self(tenant.ok_or_else(|| PromptError::invalid("Sign in first."))?.to_owned()))
///     }
/// }
///
/// #[prompt]
/// fn usage(Tenant(tenant): Tenant) -> String {
///     format!("Summarise the usage of {tenant}.")
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::builder("accounts", "1.0.0").build()?;
/// assert_eq!(server.get("usage", []).await.unwrap_err().message(), "Sign in first.");
///
/// let server = server.with_caller(Principal::new("user-17").with_tenant("acme"));
/// assert_eq!(server.get("usage", []).await?.text(), "Summarise the usage of acme.");
/// # Ok(()) }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be injected",
    note = "implement `Inject` for it"
)]
pub trait Inject: Sized + 'static {
    /// Makes the value. An error refuses the request before the prompt runs.
    fn inject(context: &Context) -> Result<Self, PromptError>;

    /// Makes the value for an `Option<Self>` parameter. By default [`PromptError::invalid`] gives
    /// `None`, and any other error still refuses the request.
    fn inject_optional(context: &Context) -> Result<Option<Self>, PromptError> {
        match Self::inject(context) {
            Err(PromptError(Failure::Invalid(_))) => Ok(None),
            injected => injected.map(Some),
        }
    }

    /// Names the state that [`inject`](Self::inject) reads, so that `build()` reports its absence.
    fn needs(needs: &mut Needs<'_>) {
        let _ = needs;
    }
}

/// The state that a prompt cannot run without.
#[derive(Debug)]
pub struct Needs<'a>(pub(crate) &'a mut Vec<(TypeId, &'static str)>);

impl Needs<'_> {
    /// Adds the state of this type.
    pub fn state<T: Send + Sync + 'static>(&mut self) {
        let state = (TypeId::of::<T>(), type_name::<T>());
        if !self.0.contains(&state) {
            self.0.push(state);
        }
    }
}

impl Inject for Context {
    fn inject(context: &Context) -> Result<Self, PromptError> {
        Ok(context.clone())
    }
}

impl Inject for Principal {
    fn inject(context: &Context) -> Result<Self, PromptError> {
        let principal = context.principal().cloned();
        principal.ok_or_else(|| PromptError::invalid("This prompt needs an authenticated caller."))
    }

    fn inject_optional(context: &Context) -> Result<Option<Self>, PromptError> {
        Ok(context.principal().cloned())
    }
}

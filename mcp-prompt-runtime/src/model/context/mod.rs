//! What a prompt can learn about the request that it serves.

pub(crate) mod caller;
mod principal;
mod progress;

use std::{any::Any, fmt, sync::Arc};

pub use caller::Caller;
pub(crate) use caller::Peer;
pub use principal::Principal;
pub use progress::Progress;
pub(crate) use progress::Reporter;

use crate::{limits::Limits, type_map::TypeMap};

/// The request that a prompt or a completion hook is serving. Take it as a parameter.
///
/// It has the caller, the server's state and the trace, and it reports progress. With the `input`
/// feature, it also asks the user questions.
///
/// ```standalone_crate
/// use mcp_prompt::{Context, Principal, Server, prompt};
///
/// #[prompt]
/// fn welcome(cx: Context) -> String {
///     format!("Welcome {}.", cx.principal().map_or("a guest", Principal::subject))
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::builder("desk", "1.0.0").build()?.with_caller(Principal::new("the admin"));
/// assert_eq!(server.get("welcome", []).await?.text(), "Welcome the admin.");
///
/// // A unit test can call the function itself.
/// assert_eq!(welcome(Context::default()), "Welcome a guest.");
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Context {
    pub(crate) environment: Arc<Environment>,
    pub(crate) caller: Caller,
    pub(crate) extras: Option<Arc<Extras>>,
}

/// What only some requests carry, kept apart so that the others allocate nothing.
#[derive(Default)]
pub(crate) struct Extras {
    pub(crate) traceparent: Option<Arc<str>>,
    pub(crate) reporter: Option<Arc<Reporter>>,
    /// The round of questions, whose type belongs to the `input` feature.
    pub(crate) round: Option<Arc<dyn Any + Send + Sync>>,
}

/// What is the same for every request to a server.
#[derive(Default)]
pub(crate) struct Environment {
    pub(crate) states: TypeMap,
    pub(crate) limits: Limits,
}

impl Context {
    /// Who is calling, if they are known.
    pub fn principal(&self) -> Option<&Principal> {
        self.caller.principal()
    }

    /// The value of this type that was given to
    /// [`ServerBuilder::state`](crate::ServerBuilder::state).
    ///
    /// ```
    /// use mcp_prompt::{Prompt, Server};
    ///
    /// struct Style { guide: &'static str }
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let edit = Prompt::builder("edit").render(|call| {
    ///     call.context().state::<Style>().map_or("Edit freely.", |style| style.guide)
    /// });
    /// let builder = Server::builder("editor", "1.0.0").without_registered().prompt(edit);
    /// let server = builder.state(Style { guide: "Write plainly." }).build()?;
    /// assert_eq!(server.get("edit", []).await?.text(), "Write plainly.");
    /// # Ok(()) }
    /// ```
    pub fn state<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        self.environment.states.get_shared()
    }

    /// The value of this type in the HTTP request's extensions.
    #[cfg(feature = "extensions")]
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.caller.extension()
    }

    /// The W3C `traceparent` that came with the request, to pass on to other services.
    pub fn traceparent(&self) -> Option<&str> {
        self.extras.as_ref()?.traceparent.as_deref()
    }

    /// Tells the caller how far a long prompt has come, if they asked to be told.
    ///
    /// It never waits. A report that does not advance is dropped, and when reports come faster
    /// than they can be sent, only the latest is.
    pub fn progress(&self, progress: impl Into<Progress>) {
        if let Some(reporter) = self
            .extras
            .as_ref()
            .and_then(|extras| extras.reporter.as_ref())
        {
            reporter.report(progress.into());
        }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.environment.limits
    }
}

/// An anonymous caller and no state, for calling a prompt's function from a unit test.
impl Default for Context {
    fn default() -> Self {
        Self {
            environment: Arc::default(),
            caller: Caller::default(),
            extras: None,
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut context = f.debug_struct("Context");
        context
            .field("caller", &self.caller)
            .finish_non_exhaustive()
    }
}

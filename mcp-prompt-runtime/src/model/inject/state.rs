//! Injecting a value that the server was built with.

use std::{any::type_name, ops::Deref, sync::Arc};

use super::{Inject, Needs};
use crate::model::{context::Context, error::PromptError};

/// A parameter that takes the `T` given to [`ServerBuilder::state`](crate::ServerBuilder::state).
/// Without one, `build()` fails.
///
/// ```standalone_crate
/// use mcp_prompt::{Server, State, prompt};
///
/// struct Glossary { terms: Vec<&'static str> }
///
/// #[prompt]
/// fn translate(State(glossary): State<Glossary>, text: &str) -> String {
///     format!("Translate, keeping {}: {text}", glossary.terms.join(", "))
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::builder("words", "1.0.0").state(Glossary { terms: vec!["MCP"] }).build()?;
/// let rendered = server.get("translate", [("text", "Hello")]).await?;
/// assert_eq!(rendered.text(), "Translate, keeping MCP: Hello");
/// # Ok(()) }
/// ```
#[derive(Debug, Default)]
pub struct State<T>(pub Arc<T>);

impl<T> State<T> {
    /// Wraps a value, for calling a prompt's function from a unit test.
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for State<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for State<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Send + Sync + 'static> Inject for State<T> {
    fn inject(context: &Context) -> Result<Self, PromptError> {
        let missing = || format!("the server has no state of type `{}`", type_name::<T>());
        Ok(Self(context.state().ok_or_else(missing)?))
    }

    fn inject_optional(context: &Context) -> Result<Option<Self>, PromptError> {
        Ok(context.state().map(Self))
    }

    fn needs(needs: &mut Needs<'_>) {
        needs.state::<T>();
    }
}

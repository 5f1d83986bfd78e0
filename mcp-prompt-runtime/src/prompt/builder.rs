use std::sync::Arc;

use super::{BoxFuture, Call, Location, Prompt, Render, definition::About};
use crate::{Argument, IntoRendered};

/// Makes a [`Prompt`] at run time. `#[prompt]` expands to these same calls.
#[must_use]
pub struct PromptBuilder(About);

impl Prompt {
    /// Starts a prompt. One of the `render` methods finishes it.
    #[track_caller]
    pub fn builder(name: impl Into<String>) -> PromptBuilder {
        let caller = std::panic::Location::caller();
        PromptBuilder(About {
            name: name.into(),
            aliases: Vec::new(),
            title: None,
            description: None,
            icons: Vec::new(),
            meta: serde_json::Map::new(),
            arguments: Vec::new(),
            examples: Vec::new(),
            tags: Vec::new(),
            scopes: Vec::new(),
            visible: None,
            timeout: None,
            states: Vec::new(),
            location: Location {
                file: caller.file(),
                line: caller.line(),
                module: "",
            },
            revision: None,
        })
    }
}

impl PromptBuilder {
    /// Adds an argument.
    pub fn argument(mut self, argument: Argument) -> Self {
        self.0.arguments.push(argument);
        self
    }

    /// Finishes with a function that runs inline, as tokio code does.
    pub fn render<R: IntoRendered>(
        self,
        render: impl Fn(Call<'_>) -> R + Send + Sync + 'static,
    ) -> Prompt {
        let render = Render::Inline(Arc::new(move |call| render(call).into_rendered()));
        Prompt {
            about: self.0,
            render,
        }
    }

    /// Finishes with an async function: `|call| Box::pin(async move { .. })`.
    pub fn render_async<R: IntoRendered + 'static>(
        self,
        render: impl Fn(Call<'_>) -> BoxFuture<'_, R> + Send + Sync + 'static,
    ) -> Prompt {
        let render = Render::Async(Arc::new(move |call| {
            let future = render(call);
            Box::pin(async { future.await.into_rendered() })
        }));
        Prompt {
            about: self.0,
            render,
        }
    }
}

//! Making a prompt, at run time or from the code that `#[prompt]` generates.

use std::{fmt, future, sync::Arc, time::Duration};

use serde_json::Value;

use super::{Example, Icon, Location, Prompt, Render, ToolHints, about::About};
use crate::model::{
    arguments::{Argument, BoxFuture, Call},
    content::IntoRendered,
    context::Principal,
    inject::{Inject, Needs},
};

/// Makes a [`Prompt`] at run time, as from the rows of a database. Start with [`Prompt::builder`].
///
/// ```
/// use mcp_prompt::{Argument, Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let rows = [("shorten", "Halve this text"), ("simplify", "Put this in plain words")];
/// let prompts = rows.map(|(name, instruction)| {
///     Prompt::builder(name)
///         .description(instruction)
///         .argument(Argument::new("text"))
///         .render(move |call| format!("{instruction}: {}", call.text("text").unwrap_or_default()))
/// });
///
/// let server = Server::builder("editor", "1.0.0").without_registered().prompts(prompts).build()?;
/// assert_eq!(server.get("shorten", [("text", "Hi.")]).await?.text(), "Halve this text: Hi.");
/// # Ok(()) }
/// ```
///
/// [`Argument`] declares what it takes, and [`Call`] reads it. Finish with
/// [`render`](Self::render), [`render_async`](Self::render_async) or
/// [`render_blocking`](Self::render_blocking). A mistake in the definition is reported when the
/// prompt is added to a server.
#[must_use]
pub struct PromptBuilder(pub(crate) About);

impl Prompt {
    /// Starts a prompt. One of the `render` methods finishes it.
    #[track_caller]
    pub fn builder(name: impl Into<String>) -> PromptBuilder {
        let caller = std::panic::Location::caller();
        PromptBuilder(About {
            name: name.into(),
            description: None,
            arguments: Vec::new(),
            location: Location {
                file: caller.file(),
                line: caller.line(),
                module: "",
            },
            details: None,
        })
    }
}

impl PromptBuilder {
    /// Adds other names that reach it. They are not listed.
    pub fn aliases(mut self, aliases: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.aliases.extend(aliases.into_iter().map(Into::into));
        self
    }

    /// Gives a name for people.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.0.title = Some(title.into()).filter(|title| !title.is_empty());
        self
    }

    /// Says what it is for.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.0.description = Some(description.into()).filter(|text| !text.is_empty());
        self
    }

    /// Adds an icon, or the URI of one.
    pub fn icon(mut self, icon: impl Into<Icon>) -> Self {
        self.0.icons.push(icon.into());
        self
    }

    /// Adds an entry to its descriptor's `_meta`.
    pub fn meta(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.0.meta.insert(key.into(), value.into());
        self
    }

    /// Adds tags, by which servers select it. Callers never see them.
    pub fn tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.tags.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Hides it from callers who lack any of these scopes.
    pub fn scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.scopes.extend(scopes.into_iter().map(Into::into));
        self
    }

    /// Hides it from callers for whom this is false. With several, all must be true.
    pub fn visible(
        mut self,
        visible: impl Fn(Option<&Principal>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.0.visible = Some(match self.0.visible.take() {
            Some(earlier) => Arc::new(move |caller| earlier(caller) && visible(caller)),
            None => Arc::new(visible),
        });
        self
    }

    /// Gives it a deadline other than the server's. A plain function then always runs on the pool.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.0.timeout = Some(timeout);
        self
    }

    /// Says what it does beyond making text, for when it is offered as a tool.
    pub fn tool_hints(mut self, hints: ToolHints) -> Self {
        self.0.tool_hints = hints;
        self
    }

    /// Adds an argument.
    pub fn argument(mut self, argument: Argument) -> Self {
        self.0.arguments.push(argument);
        self
    }

    /// Adds an example: names with their texts, as a caller would send them.
    pub fn example(
        mut self,
        arguments: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let arguments = arguments
            .into_iter()
            .map(|(name, text)| (name.into(), text.into()));
        let arguments = arguments.collect();
        self.0.examples.push(Example { arguments });
        self
    }

    /// Says that it injects a `T`, such as `State<Db>`, so that missing state is an error when the
    /// prompt is added to a server.
    ///
    /// ```
    /// use mcp_prompt::{Prompt, Server, State};
    ///
    /// struct Database;
    ///
    /// let report = Prompt::builder("report").needs::<State<Database>>().render(|_| "Report.");
    /// let builder = || Server::builder("sales", "1.0.0").without_registered().prompt(report.clone());
    /// assert!(builder().build().is_err());
    /// assert!(builder().state(Database).build().is_ok());
    /// ```
    pub fn needs<T: Inject>(mut self) -> Self {
        T::needs(&mut Needs(&mut self.0.states));
        self
    }

    /// Names this version of its content, for audit records and lock files. Change it whenever the
    /// content changes.
    pub fn revision(mut self, revision: impl Into<String>) -> Self {
        self.0.content_version = Some(revision.into());
        self
    }

    /// Finishes with a plain function. If it is slow, it is moved to a pool of threads.
    pub fn render<R: IntoRendered>(
        self,
        render: impl Fn(Call<'_>) -> R + Send + Sync + 'static,
    ) -> Prompt {
        self.finish(Render::Plain(checked(render)))
    }

    /// Finishes with a function that always runs on the pool, where it may call `block_on`.
    pub fn render_blocking<R: IntoRendered>(
        self,
        render: impl Fn(Call<'_>) -> R + Send + Sync + 'static,
    ) -> Prompt {
        self.finish(Render::Blocking(checked(render)))
    }

    /// Finishes with an async function.
    ///
    /// ```
    /// use mcp_prompt::{Argument, Prompt, PromptError, Server};
    /// # async fn title_of(_id: u32) -> std::io::Result<&'static str> { Ok("Login fails") }
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let ticket = Prompt::builder("ticket")
    ///     .argument(Argument::of::<u32>("id"))
    ///     .render_async(|call| Box::pin(async move {
    ///         let title = title_of(call.value("id")?).await?;
    ///         Ok::<_, PromptError>(format!("Plan a fix for: {title}"))
    ///     }));
    ///
    /// let server = Server::builder("desk", "1.0.0").without_registered().prompt(ticket).build()?;
    /// assert_eq!(server.get("ticket", [("id", "7")]).await?.text(), "Plan a fix for: Login fails");
    /// # Ok(()) }
    /// ```
    pub fn render_async<R: IntoRendered + 'static>(
        self,
        render: impl Fn(Call<'_>) -> BoxFuture<'_, R> + Send + Sync + 'static,
    ) -> Prompt {
        self.finish(Render::Async(Arc::new(move |call| {
            if let Err(error) = call.check() {
                return Box::pin(future::ready(Err(error)));
            }
            let future = render(call);
            Box::pin(async { future.await.into_rendered() })
        })))
    }

    pub(crate) fn finish(self, render: Render) -> Prompt {
        let mut about = self.0;
        about.arguments.shrink_to_fit();
        Prompt {
            about,
            render,
            paces: Default::default(),
        }
    }
}

/// Wraps a render function so that every argument is checked before it runs.
fn checked<R: IntoRendered>(
    render: impl Fn(Call<'_>) -> R + Send + Sync + 'static,
) -> Arc<super::RenderFn> {
    Arc::new(move |call| {
        call.check()?;
        render(call).into_rendered()
    })
}

impl fmt::Debug for PromptBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut builder = f.debug_struct("PromptBuilder");
        builder.field("name", &self.0.name).finish_non_exhaustive()
    }
}

//! A request to render a prompt: what every interface builds and sends.

use std::{fmt, pin::pin, sync::Arc};

use tracing::Span;

use super::{CallError, IntoArguments, Server, into_arguments::values_of, rounds::Dialogue, trace};
use crate::{
    model::{
        arguments::Values,
        content::Rendered,
        context::{Progress, Reporter},
        prompt::Prompt,
    },
    wire::{Client, descriptor::Listing},
};

/// A request to render a prompt, from [`Server::request`].
///
/// ```
/// use mcp_prompt::{Argument, Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let digest = Prompt::builder("digest").argument(Argument::new("feed")).render(|call| {
///     call.context().progress((1, 1));
///     format!("Summarise {}.", call.text("feed").unwrap_or_default())
/// });
/// let server = Server::builder("news", "1.0.0").without_registered().prompt(digest).build()?;
///
/// let request = server.request("digest").arguments([("feed", "rust")]);
/// let request = request.on_progress(|progress| assert_eq!(progress.done, 1.0));
/// assert_eq!(request.render().await?.text(), "Summarise rust.");
/// # Ok(()) }
/// ```
#[must_use]
pub struct GetRequest {
    pub(super) server: Server,
    /// The prompt, or why the look-up failed. The error is given when the request is sent, so that
    /// it is audited like any other.
    pub(super) prompt: Result<Arc<Prompt>, CallError>,
    pub(super) listing: Listing,
    /// Shared with the thread that runs a plain function.
    pub(super) values: Arc<Values>,
    pub(super) client: Option<Client>,
    pub(super) span: Span,
    pub(super) traceparent: Option<Arc<str>>,
    pub(super) reporter: Option<Arc<Reporter>>,
    /// Present once the caller can answer questions.
    pub(super) dialogue: Option<Box<Dialogue>>,
}

/// How one round of a request ended, from [`GetRequest::send`].
///
/// ```
/// use mcp_prompt::{InputSupport, Outcome, Prompt, PromptError, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let greet = Prompt::builder("greet").render_async(|call| Box::pin(async move {
///     let language = call.context().ask::<String>("language", "Which language?").await?;
///     Ok::<_, PromptError>(format!("Greet me in {}.", language.accepted()?))
/// }));
/// let server = Server::builder("hello", "1.0.0").without_registered().prompt(greet).build()?;
///
/// let outcome = server.request("greet").supporting(InputSupport::ALL).send().await?;
/// let Outcome::InputRequired { questions, .. } = outcome else { panic!("it asks first") };
/// assert_eq!(questions[0].key(), "language");
/// # Ok(()) }
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// The prompt is done.
    Rendered(Rendered),
    /// The prompt needs answers first. Send the request again with them and the `state`.
    #[cfg(feature = "input")]
    #[non_exhaustive]
    InputRequired {
        /// What it asked.
        questions: Vec<crate::model::input::Question>,
        /// The `requestState`: the answers so far, sealed.
        state: String,
    },
}

impl Server {
    /// Renders a prompt, with the same parsing, checks, limits and audit as a remote request.
    ///
    /// Each argument is the text that a person would type. Write `[]` for none.
    ///
    /// ```
    /// # use mcp_prompt::{Argument, Prompt, PromptError, Server};
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let quiz = Prompt::builder("quiz")
    /// #     .argument(Argument::of::<u32>("questions").with_default(5))
    /// #     .render(|call| Ok::<_, PromptError>(format!("Ask {}.", call.value::<u32>("questions")?)));
    /// # let server = Server::builder("tutor", "1.0.0").without_registered().prompt(quiz).build()?;
    /// assert_eq!(server.get("quiz", [("questions", "3")]).await?.text(), "Ask 3.");
    /// assert_eq!(server.get("quiz", []).await?.text(), "Ask 5.");
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// Whatever a remote caller would be told.
    pub fn get<A: IntoArguments>(
        &self,
        name: &str,
        arguments: A,
    ) -> impl Future<Output = Result<Rendered, CallError>> + Send + use<A> {
        let request = self.request_with(Listing::Prompts, name, values_of(arguments).into());
        request.in_own_span(name).render()
    }

    /// Starts a request that can also report progress and answer questions.
    pub fn request(&self, name: &str) -> GetRequest {
        let request = self.request_with(Listing::Prompts, name, Arc::default());
        request.in_own_span(name)
    }

    /// Starts a request without opening a span; the dispatcher has opened one.
    pub(crate) fn request_with(
        &self,
        listing: Listing,
        name: &str,
        values: Arc<Values>,
    ) -> GetRequest {
        // A model can call a tool in a loop, while a person picks each prompt.
        let admitted = match listing {
            Listing::Tools => self.check_rate(&self.shared.tool_rate),
            _ => Ok(()),
        };
        let prompt = admitted.and_then(|()| self.find(listing, name));
        GetRequest::new(self, prompt, listing, values)
    }

    /// Skips only the visibility check, so that `check` and `lock` cover every prompt.
    pub(crate) fn request_even_if_hidden(&self, prompt: &Arc<Prompt>) -> GetRequest {
        let request = GetRequest::new(self, Ok(prompt.clone()), Listing::Prompts, Arc::default());
        request.in_own_span(prompt.name())
    }
}

impl GetRequest {
    pub(super) fn new(
        server: &Server,
        prompt: Result<Arc<Prompt>, CallError>,
        listing: Listing,
        values: Arc<Values>,
    ) -> Self {
        Self {
            server: server.clone(),
            prompt,
            listing,
            values,
            client: None,
            span: Span::none(),
            traceparent: None,
            reporter: None,
            dialogue: None,
        }
    }

    /// Adds arguments, each as the text that a person would type.
    pub fn arguments(
        mut self,
        arguments: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        let values = Arc::make_mut(&mut self.values);
        for (name, value) in arguments {
            values.push(name.as_ref(), value.as_ref());
        }
        self
    }

    /// Says which client it comes from. The result is then fitted to that client, and the prompt
    /// may ask the kinds of question that it declared.
    pub fn client(mut self, client: Client) -> Self {
        self.allow_questions_to(&client);
        self.client = Some(client);
        self
    }

    /// Gives the prompt a W3C `traceparent`. A malformed one is ignored.
    pub fn traceparent(self, traceparent: &str) -> Self {
        self.trace_context(|name| (name == "traceparent").then_some(traceparent))
    }

    /// Like [`traceparent`](Self::traceparent), with the rest of the W3C context. `field` gives
    /// the request's `traceparent`, `tracestate` and `baggage` by those names.
    pub fn trace_context<'a>(mut self, field: impl Fn(&str) -> Option<&'a str>) -> Self {
        trace::join_caller(&self.span, &field);
        let traceparent = field("traceparent").filter(|text| trace::is_traceparent(text));
        self.traceparent = traceparent.map(Arc::from).or(self.traceparent);
        self
    }

    /// Calls `listener` whenever the prompt reports progress.
    pub fn on_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.reporter = Some(Arc::new(Reporter::new(listener)));
        self
    }

    /// Renders the prompt to its end.
    ///
    /// # Errors
    ///
    /// Whatever a remote caller would be told.
    pub async fn render(mut self) -> Result<Rendered, CallError> {
        trace::traced(self.span.clone(), pin!(self.run_to_end())).await
    }

    /// Renders the prompt until it ends or asks a question that has no answer yet, as a server of
    /// the stateless revision does.
    ///
    /// # Errors
    ///
    /// Whatever a remote caller would be told.
    pub async fn send(mut self) -> Result<Outcome, CallError> {
        trace::traced(self.span.clone(), pin!(self.run_until_asked())).await
    }

    fn in_own_span(mut self, name: &str) -> Self {
        self.span = trace::request_span(self.method(), Some(name));
        self
    }

    pub(super) fn method(&self) -> &'static str {
        match self.listing {
            Listing::Prompts => "prompts/get",
            Listing::Tools => "tools/call",
            Listing::Skills | Listing::Resources => "resources/read",
        }
    }
}

/// Leaves out the arguments, whose values stay out of logs.
impl fmt::Debug for GetRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prompt = self.prompt.as_ref().map(|prompt| prompt.name());
        f.debug_struct("GetRequest")
            .field("prompt", &prompt.ok())
            .finish_non_exhaustive()
    }
}

//! The one path that renders a prompt, for every interface.

use std::{fmt, sync::Arc};

use tracing::Span;

use super::{
    CallError, Server,
    checks::{check_result, check_sizes},
    contain,
    plain::PlainRun,
    trace,
};
use crate::{
    model::{
        arguments::Values,
        content::Rendered,
        context::{Context, Extras, Progress, Reporter},
        prompt::{Prompt, Render},
    },
    server::catalog::Listing,
};

/// A request to render a prompt, from [`Server::request`].
#[must_use]
pub struct GetRequest {
    pub(super) server: Server,
    pub(super) prompt: Result<Arc<Prompt>, CallError>,
    pub(super) listing: Listing,
    pub(super) values: Values,
    pub(super) span: Span,
    pub(super) traceparent: Option<Arc<str>>,
    reporter: Option<Arc<Reporter>>,
    #[cfg(feature = "input")]
    pub(super) dialogue: Option<Box<super::rounds::Dialogue>>,
}

/// How one round of a request ended.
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
    /// # Errors
    ///
    /// Whatever a remote caller would be told.
    pub fn get<'a, A: IntoIterator<Item = (&'a str, &'a str)>>(
        &self,
        name: &str,
        arguments: A,
    ) -> impl Future<Output = Result<Rendered, CallError>> + Send + use<'a, A> {
        self.request(name).arguments(arguments).render()
    }

    /// Starts a request that can also report progress and answer questions.
    pub fn request(&self, name: &str) -> GetRequest {
        self.request_with(Listing::Prompts, name, Values::default())
            .in_own_span(name)
    }

    /// For the protocol, which has a span of its own.
    pub(crate) fn request_with(&self, listing: Listing, name: &str, values: Values) -> GetRequest {
        // A model can call a tool in a loop, while a person picks each prompt.
        let admitted = match listing {
            Listing::Prompts => Ok(()),
            Listing::Tools => self.check_rate(&self.shared.tool_rate),
        };
        self.request_for(
            admitted.and_then(|()| self.find(listing, name)),
            listing,
            values,
        )
    }

    /// Skips only the visibility check, so that `check` and `lock` cover every prompt.
    #[cfg(feature = "cli")]
    pub(crate) fn request_even_if_hidden(&self, prompt: &Arc<Prompt>) -> GetRequest {
        self.request_for(Ok(prompt.clone()), Listing::Prompts, Values::default())
            .in_own_span(prompt.name())
    }

    fn request_for(
        &self,
        prompt: Result<Arc<Prompt>, CallError>,
        listing: Listing,
        values: Values,
    ) -> GetRequest {
        GetRequest {
            server: self.clone(),
            prompt,
            listing,
            values,
            span: Span::none(),
            traceparent: None,
            reporter: None,
            #[cfg(feature = "input")]
            dialogue: None,
        }
    }
}

impl GetRequest {
    /// Adds arguments, each as the text that a person would type.
    pub fn arguments(
        mut self,
        arguments: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        for (name, value) in arguments {
            self.values.push(name.as_ref(), value.as_ref());
        }
        self
    }

    /// Gives the prompt a W3C `traceparent`. A malformed one is ignored.
    pub fn traceparent(mut self, traceparent: &str) -> Self {
        if trace::is_traceparent(traceparent) {
            self.span.record("traceparent", traceparent);
            self.traceparent = Some(traceparent.into());
        }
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
        #[cfg(feature = "input")]
        if self.dialogue.is_some() {
            return Box::pin(self.render_scripted()).await;
        }
        match trace::traced(self.span.clone(), self.round()).await? {
            Outcome::Rendered(rendered) => Ok(rendered),
            #[cfg(feature = "input")]
            Outcome::InputRequired { .. } => unreachable!("only a dialogue can ask"),
        }
    }

    /// Runs one round, as a server of the stateless revision does.
    ///
    /// # Errors
    ///
    /// Whatever a remote caller would be told.
    pub async fn send(mut self) -> Result<Outcome, CallError> {
        trace::traced(self.span.clone(), self.round()).await
    }

    /// One run of the prompt, with its audit record.
    pub(crate) async fn round(&mut self) -> Result<Outcome, CallError> {
        #[cfg(feature = "audit")]
        let audit = self.begin_audit();
        let outcome = match self {
            #[cfg(feature = "input")]
            Self {
                dialogue: Some(_), ..
            } => Box::pin(self.asking_round()).await,
            _ => self.run(&self.context()).await.map(Outcome::Rendered),
        };
        #[cfg(feature = "audit")]
        if let Some(audit) = audit {
            audit.end(&outcome);
        }
        outcome
    }

    fn in_own_span(mut self, name: &str) -> Self {
        self.span = trace::request_span(self.method(), Some(name));
        self
    }

    pub(super) fn method(&self) -> &'static str {
        match self.listing {
            Listing::Prompts => "prompts/get",
            Listing::Tools => "tools/call",
        }
    }

    fn context(&self) -> Context {
        let has_extras = self.traceparent.is_some() || self.reporter.is_some();
        self.server
            .context(has_extras.then(|| Arc::new(self.extras())))
    }

    pub(super) fn extras(&self) -> Extras {
        Extras {
            traceparent: self.traceparent.clone(),
            reporter: self.reporter.clone(),
            #[cfg(feature = "input")]
            round: None,
        }
    }

    /// Runs the prompt's code once, with every check before and after it.
    pub(super) async fn run(&self, context: &Context) -> Result<Rendered, CallError> {
        let (prompt, values) = (
            self.prompt.as_ref().map_err(CallError::clone)?,
            &self.values,
        );
        check_sizes(values.len(), values.iter(), context.limits())?;
        let limit = prompt.about.timeout.unwrap_or(context.limits().render_time);
        let ended = match &prompt.render {
            Render::Async(render) => {
                contain::within(limit, async { render(prompt.call(values, context)).await }).await
            }
            Render::Inline(render) | Render::Blocking(render) => {
                let render = render.clone();
                let run = PlainRun {
                    prompt,
                    hook: None,
                    values,
                    context,
                    limit,
                };
                run.run(move |prompt, values, context| render(prompt.call(values, context)))
                    .await
            }
        };
        let rendered = CallError::unless_done(prompt, ended)?;
        check_result(prompt, &rendered, context.limits())?;
        for hook in &self.server.shared.settings.after_render {
            CallError::unless_done(prompt, contain::call(|| hook(prompt, &rendered, context)))?;
        }
        Ok(rendered)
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

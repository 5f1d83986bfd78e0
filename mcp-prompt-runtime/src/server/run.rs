//! The one path that runs a prompt, for every interface, so that each check stands once.

use std::{any::Any, sync::Arc};

use super::{
    CallError, GetRequest, Outcome,
    checks::{check_result, check_sizes},
    contain,
    plain::PlainRun,
};
use crate::{
    limits::RESULT_BYTES,
    model::{
        content::Rendered,
        context::{Context, Extras},
        prompt::Render,
    },
};

/// The audit's hook. It is called as a round begins, and returns the closure to call with the
/// round's outcome. If the request is cancelled, that closure is dropped without a call.
pub(super) type Observer = fn(&GetRequest) -> Box<OnRoundEnd>;
pub(super) type OnRoundEnd = dyn FnOnce(&Result<Outcome, CallError>) + Send;

impl GetRequest {
    /// Whether its prompt had to wait when it last ran, and so probably will again.
    pub(crate) fn is_likely_to_wait(&self) -> bool {
        self.prompt
            .as_ref()
            .is_ok_and(|prompt| prompt.pace(None).waited())
    }

    /// Runs the prompt once, to its result or its next questions.
    pub(super) async fn round(&mut self) -> Result<Outcome, CallError> {
        let on_end = self
            .server
            .shared
            .settings
            .observer
            .map(|begin| begin(self));
        let fitted = self.begin_fit();
        let mut outcome = match self.dialogue {
            Some(_) => Box::pin(self.asking_round()).await,
            None => self.run(&self.context(None)).await.map(Outcome::Rendered),
        };
        if let Some(on_end) = on_end {
            on_end(&outcome);
        }
        // Last, so that hooks and the audit see the result as its author made it.
        if let Some(round) = fitted {
            outcome = self.end_fit(*round, outcome);
        }
        if let (Ok(Outcome::Rendered(rendered)), Some(client)) = (&mut outcome, &self.client) {
            client.revision.fit(rendered);
        }
        outcome
    }

    /// Runs the prompt's code, with every check before and after it.
    pub(super) async fn run(&self, context: &Context) -> Result<Rendered, CallError> {
        let prompt = self.prompt.as_ref().map_err(CallError::clone)?;
        let (values, limits) = (&self.values, context.limits());
        check_sizes(values.len(), values.iter(), limits)?;

        let limit = prompt.about.timeout.unwrap_or(limits.render_time);
        let ended = match &prompt.render {
            Render::Async(render) => {
                let pace = prompt.pace(None);
                let render = async { pace.observe(render(prompt.call(values, context))).await };
                contain::within(limit, RESULT_BYTES.scope(limits.result_bytes, render)).await
            }
            Render::Plain(render) | Render::Blocking(render) => {
                let render = render.clone();
                let run = PlainRun {
                    prompt,
                    hook: None,
                    values,
                    context,
                    limit,
                };
                let size_of = |rendered: &Rendered| rendered.size(str::len);
                run.run(size_of, move |prompt, values, context| {
                    let call = || render(prompt.call(values, context));
                    RESULT_BYTES.sync_scope(context.limits().result_bytes, call)
                })
                .await
            }
        };
        let rendered = CallError::unless_done(prompt, ended)?;

        check_result(prompt, &rendered, limits)?;
        for hook in &self.server.shared.settings.after_render {
            CallError::unless_done(prompt, contain::call(|| hook(prompt, &rendered, context)))?;
        }
        Ok(rendered)
    }

    /// What the prompt can learn of this request, and of this round of questions if it may ask.
    pub(super) fn context(&self, round: Option<Arc<dyn Any + Send + Sync>>) -> Context {
        let has_extras = self.traceparent.is_some() || self.reporter.is_some() || round.is_some();
        let extras = || Extras {
            traceparent: self.traceparent.clone(),
            reporter: self.reporter.clone(),
            round,
        };
        self.server.context(has_extras.then(extras).map(Arc::new))
    }
}

//! Running a plain `fn`, a prompt's or a hook's, so that a slow one holds up no other request.

use std::{sync::Arc, time::Duration};

use tokio::{
    runtime::{Handle, RuntimeFlavor},
    time::Instant,
};
use tracing::{Dispatch, Span, dispatcher};

use super::{
    contain::{self, Interrupted},
    pool::{BACKGROUND, TRIALS},
};
use crate::{
    model::{arguments::Values, context::Context, error::PromptError, prompt::Prompt},
    pace::Place,
};

/// How long the caller's thread waits for a trial run before it goes on with other requests.
const TRIAL_TIME: Duration = Duration::from_millis(20);

/// One run of a plain function, with all that it reads.
pub(super) struct PlainRun<'a> {
    pub(super) prompt: &'a Arc<Prompt>,
    /// The position of the argument whose hook this is, or `None` for the prompt's own function.
    pub(super) hook: Option<usize>,
    pub(super) values: &'a Values,
    pub(super) context: &'a Context,
    pub(super) limit: Duration,
}

impl PlainRun<'_> {
    /// Runs `function` where its earlier runs allow; see [`crate::pace`].
    pub(super) async fn run<T: Send + 'static>(
        &self,
        size_of: fn(&T) -> usize,
        function: impl FnOnce(&Prompt, &Values, &Context) -> Result<T, PromptError> + Send + 'static,
    ) -> Result<Result<T, PromptError>, Interrupted> {
        let place = match self.is_always_on_pool() {
            true => Place::Background,
            false => self.prompt.pace(self.hook).place(),
        };
        // Outside a runtime there is no timer, and no other request to hold up.
        if place != Place::Inline
            && let Ok(host) = Handle::try_current()
        {
            let work = self.on_pool(place, host, size_of, function);
            return Box::pin(contain::within(self.limit, work)).await?;
        }
        let work = || function(self.prompt, self.values, self.context);
        match timed(self.prompt, self.hook, work)? {
            (_, time) if time > self.limit => Err(Interrupted::Deadline(self.limit)),
            (output, _) => Ok(output),
        }
    }

    /// A `timeout` of its own could not be kept inline.
    fn is_always_on_pool(&self) -> bool {
        self.hook.is_none() && (self.prompt.is_blocking() || self.prompt.about.timeout.is_some())
    }

    async fn on_pool<T: Send + 'static>(
        &self,
        place: Place,
        host: Handle,
        size_of: fn(&T) -> usize,
        function: impl FnOnce(&Prompt, &Values, &Context) -> Result<T, PromptError> + Send + 'static,
    ) -> Result<Result<T, PromptError>, Interrupted> {
        let _run = self.prompt.pace(self.hook).throttle.admit().await;
        let (prompt, hook) = (self.prompt.clone(), self.hook);
        let (values, context) = (self.values.clone(), self.context.clone());
        let (dispatch, span) = (dispatcher::get_default(Dispatch::clone), Span::current());
        let work = move || {
            let call = || function(&prompt, &values, &context);
            let work = || timed(&prompt, hook, || prompt.pace(hook).count_on_pool(call));
            let traced = || dispatcher::with_default(&dispatch, || span.in_scope(work));
            let _host = host.enter();
            let ended = match hook.is_none() && prompt.is_blocking() {
                true => traced(),
                false => as_if_inline(&host, traced),
            };
            ended.inspect(|(output, _)| {
                prompt
                    .pace(hook)
                    .throttle
                    .record(output.as_ref().map_or(0, size_of))
            })
        };
        let pool = match place {
            Place::Trial => &TRIALS,
            // Stuck functions must not stop one that merely takes a few milliseconds.
            _ if BACKGROUND.is_full()
                && !self.is_always_on_pool()
                && !self.prompt.pace(hook).is_on_pool() =>
            {
                &TRIALS
            }
            _ => &BACKGROUND,
        };
        let mut job = pool.start(work);
        if place == Place::Trial && !job.ends_within(TRIAL_TIME) {
            self.prompt.pace(hook).doubt();
        }
        let (output, _) = job.output().await??;
        Ok(output)
    }
}

/// Adds the run to the function's record.
fn timed<T>(
    prompt: &Prompt,
    hook: Option<usize>,
    work: impl FnOnce() -> Result<T, PromptError>,
) -> Result<(Result<T, PromptError>, Duration), Interrupted> {
    let began = Instant::now();
    let ended = contain::call(work);
    let time = began.elapsed();
    prompt.pace(hook).record(time, matches!(ended, Ok(Ok(_))));
    Ok((ended?, time))
}

/// Runs `work` as async code of the host's runtime would, so that tokio refuses on the pool
/// exactly what it refuses inline, such as a nested `block_on`.
fn as_if_inline<T>(host: &Handle, work: impl FnOnce() -> T) -> T {
    let work = async {
        let _host = host.enter();
        work()
    };
    match host.runtime_flavor() {
        // `Handle::block_on` would allow `block_in_place`, which this flavour's own thread does not.
        RuntimeFlavor::CurrentThread => TRIALS.runtime.block_on(work),
        _ => host.block_on(work),
    }
}

//! Running a plain `fn`, a prompt's or a hook's, so that a slow one holds up no other request.

use std::{sync::Arc, time::Duration};

use tokio::{
    runtime::{Handle, RuntimeFlavor},
    sync::oneshot,
    time::Instant,
};
use tracing::{Dispatch, Span, dispatcher};

use super::{
    contain::{self, Interrupted},
    convoy,
    deputy::Deputy,
    pool::{BACKGROUND, RESERVE},
    relay,
    watchdog::{self, Rescue, Watch},
};
use crate::{
    model::{
        arguments::Values,
        context::{Context, Peer},
        error::PromptError,
        prompt::Prompt,
    },
    pace::{Pace, Place, STALL_TIME},
};

/// What a function gave, unless it was interrupted.
type Ended<T> = Result<Result<T, PromptError>, Interrupted>;

/// A prompt's function or a hook.
pub(super) trait Function<T>:
    FnOnce(&Prompt, &Values, &Context) -> Result<T, PromptError> + Send + 'static
{
}

impl<T, F> Function<T> for F where
    F: FnOnce(&Prompt, &Values, &Context) -> Result<T, PromptError> + Send + 'static
{
}

/// One run of a plain function, with all that it reads.
pub(super) struct PlainRun<'a> {
    pub(super) prompt: &'a Arc<Prompt>,
    /// The position of the argument whose hook this is, or `None` for the prompt's own function.
    pub(super) hook: Option<usize>,
    pub(super) values: &'a Arc<Values>,
    pub(super) context: &'a Context,
    pub(super) limit: Duration,
}

impl PlainRun<'_> {
    /// Runs `function` where its thread and its earlier runs allow; see [`crate::pace`].
    pub(super) async fn run<T: Send + 'static>(
        &self,
        size_of: fn(&T) -> usize,
        function: impl Function<T>,
    ) -> Ended<T> {
        let place = self.place();
        if place != Place::Background && self.may_use_relay() {
            return self.on_relay(function).await;
        }
        // Outside a runtime there is no timer, and no other request to hold up.
        let Ok(host) = Handle::try_current() else {
            return self.call(function);
        };
        if place == Place::Inline
            && !relay::is_polling()
            && watchdog::is_running()
            && let Some(watch) = self.watch_inline(&host)
        {
            let ended = self.call(function);
            watch.end();
            return ended;
        }
        let work = self.on_other_thread(place, host, size_of, function);
        Box::pin(contain::within(self.limit, work)).await?
    }

    fn pace(&self) -> &Pace {
        self.prompt.pace(self.hook)
    }

    fn place(&self) -> Place {
        match self.is_always_on_pool() {
            true => Place::Background,
            false => self.pace().place(),
        }
    }

    /// A `timeout` of its own could not be kept inline.
    fn is_always_on_pool(&self) -> bool {
        self.hook.is_none() && (self.prompt.is_blocking() || self.prompt.about.timeout.is_some())
    }

    /// Not for a call in process: its caller may block the reading thread, and the job would never
    /// run.
    fn may_use_relay(&self) -> bool {
        self.context.caller.peer != Peer::InProcess
            && relay::can_set_job()
            && watchdog::is_running()
    }

    /// Calls the function on this thread, and adds the run to its record.
    fn call<T>(&self, function: impl Function<T>) -> Ended<T> {
        let began = Instant::now();
        self.pace().begin();
        let ended = contain::call(|| function(self.prompt, self.values, self.context));
        let time = began.elapsed();
        self.pace().end(time, matches!(ended, Ok(Ok(_))));
        match ended? {
            _ if time > self.limit => Err(Interrupted::Deadline(self.limit)),
            output => Ok(output),
        }
    }

    /// The same call, to be made later or on another thread.
    fn job<T, F: Function<T>>(&self, function: F) -> impl FnOnce() -> Ended<T> + Send + use<T, F> {
        let (prompt, values) = (self.prompt.clone(), self.values.clone());
        let (context, span) = (self.context.clone(), Span::current());
        let (hook, limit) = (self.hook, self.limit);
        move || {
            let run = PlainRun {
                prompt: &prompt,
                hook,
                values: &values,
                context: &context,
                limit,
            };
            span.in_scope(|| run.call(function))
        }
    }

    async fn on_relay<T: 'static>(&self, function: impl Function<T>) -> Ended<T> {
        let (job, (deliver, mut output)) = (self.job(function), oneshot::channel());
        relay::set_job(move || drop(deliver.send(job())));
        relay::give_way().await;
        if let Ok(ended) = output.try_recv() {
            return ended;
        }
        self.pace().doubt();
        let rest = self.limit.saturating_sub(STALL_TIME);
        match Box::pin(contain::within(rest, output)).await {
            Ok(Ok(ended)) => ended,
            Err(Interrupted::Deadline(_)) => Err(Interrupted::Deadline(self.limit)),
            _ => Err(Interrupted::Panic),
        }
    }

    /// Puts a run on one of the runtime's threads under watch. No other thread can take that one's
    /// place, so this is `None` unless the server is busy enough to gain, and a stall would hold up
    /// no other request.
    fn watch_inline(&self, host: &Handle) -> Option<Watch> {
        let most = host.metrics().num_workers() - 1;
        // A stream's other requests would wait with this one.
        if most == 0 || self.context.caller.is_on_stream {
            return None;
        }
        let run = InlineRun {
            prompt: self.prompt.clone(),
            hook: self.hook,
            host: host.clone(),
        };
        Watch::begin_if_busy(most, Box::new(run))
    }

    async fn on_other_thread<T: Send + 'static>(
        &self,
        place: Place,
        host: Handle,
        size_of: fn(&T) -> usize,
        function: impl Function<T>,
    ) -> Ended<T> {
        // A relay runs its jobs within `Handle::block_on`, whatever the flavour.
        let is_current_thread =
            host.runtime_flavor() == RuntimeFlavor::CurrentThread && !relay::is_polling();
        let joins_convoy = place == Place::Inline && self.gains_from_convoy(&host);
        let _run = self.pace().throttle.admit().await;
        let (prompt, hook, job) = (self.prompt.clone(), self.hook, self.job(function));
        let dispatch = dispatcher::get_default(Dispatch::clone);
        let mut work = move || {
            let traced = || {
                let _host = host.enter();
                dispatcher::with_default(&dispatch, job)
            };
            // As async code, so that tokio refuses here exactly what it refuses inline: a nested
            // `block_on`, and on a current-thread runtime's own thread also `block_in_place`.
            let ended = match hook.is_none() && prompt.is_blocking() {
                true => traced(),
                false if is_current_thread => RESERVE.runtime.block_on(async { traced() }),
                false => host.block_on(async { traced() }),
            };
            let throttle = &prompt.pace(hook).throttle;
            ended.inspect(|output| throttle.record(output.as_ref().map_or(0, size_of)))
        };
        if joins_convoy {
            match convoy::join(work).await {
                Ok(output) => return self.receive(output).await,
                Err(unstarted) => work = unstarted,
            }
        }
        if self.place() != Place::Background
            && let Some(deputy) = Deputy::get()
        {
            return match deputy.run(work) {
                Ok(ended) => ended,
                Err(stalled) => self.receive(stalled).await,
            };
        }
        // Stuck functions must not stop one that merely takes a few milliseconds.
        let may_use_reserve = !self.is_always_on_pool() && !self.pace().is_running();
        let pool = match BACKGROUND.is_full() && may_use_reserve {
            true => &RESERVE,
            false => &BACKGROUND,
        };
        pool.start(work)?.output().await?
    }

    /// A stream, or a caller in process, would only wait for itself.
    fn gains_from_convoy(&self, host: &Handle) -> bool {
        let bytes = self.values.iter().map(|(_, value)| value.len());
        host.metrics().num_workers() == 1
            && !self.context.caller.is_on_stream
            && self.context.caller.peer != Peer::InProcess
            && bytes.sum::<usize>() <= convoy::MOST_BYTES
    }

    /// Awaits a run on the deputy, which has stalled if it has not ended yet.
    async fn receive<T>(&self, output: oneshot::Receiver<Ended<T>>) -> Ended<T> {
        if output.is_empty() {
            self.pace().doubt();
        }
        output.await.unwrap_or(Err(Interrupted::Panic))
    }
}

/// A run on one of the runtime's threads.
struct InlineRun {
    prompt: Arc<Prompt>,
    hook: Option<usize>,
    host: Handle,
}

impl Rescue for InlineRun {
    fn rescue(&mut self) -> bool {
        self.prompt.pace(self.hook).doubt();
        // Wakes a worker, since idle ones may have left the sockets to the one that has stalled.
        self.host.spawn(async {});
        true
    }
}

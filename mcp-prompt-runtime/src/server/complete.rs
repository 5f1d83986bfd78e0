//! The one path that completes an argument.

use std::{
    pin::pin,
    sync::Arc,
    task::{self, Poll, Waker},
};

use super::{
    CallError, IntoArguments, Server, checks::check_sizes, contain, into_arguments::values_of,
    plain::PlainRun, trace,
};
use crate::{
    json,
    model::{
        arguments::{Hook, Values, reader::unknown},
        completion::Completion,
        context::Extras,
    },
    wire::descriptor::Listing,
};

impl Server {
    /// Suggests values for one argument, given what was typed and the other arguments so far.
    ///
    /// [`Completion`] has an example.
    ///
    /// # Errors
    ///
    /// An unknown prompt or argument, a failing hook, or a remote caller over the rate limit.
    pub async fn complete(
        &self,
        prompt: &str,
        argument: &str,
        typed: &str,
        others: impl IntoArguments,
    ) -> Result<Completion, CallError> {
        self.complete_in_trace(prompt, argument, typed, others, |_| None)
            .await
    }

    /// Like [`complete`](Self::complete), for an adapter whose request is part of a trace.
    /// `field` is as for [`GetRequest::trace_context`](super::GetRequest::trace_context).
    ///
    /// # Errors
    ///
    /// As for [`complete`](Self::complete).
    pub async fn complete_in_trace<'a>(
        &self,
        prompt: &str,
        argument: &str,
        typed: &str,
        others: impl IntoArguments,
        field: impl Fn(&str) -> Option<&'a str>,
    ) -> Result<Completion, CallError> {
        let span = trace::request_span("completion/complete", Some(prompt));
        let traceparent = field("traceparent").filter(|text| trace::is_traceparent(text));
        trace::join_caller(&span, field);
        let work = self.completion(
            prompt,
            (argument, typed),
            values_of(others).into(),
            traceparent,
        );
        trace::traced(span, pin!(work)).await
    }

    /// The future owns all that it needs, so that a transport can let go of the request's bytes.
    pub(crate) fn completion(
        &self,
        prompt: &str,
        (argument, typed): (&str, &str),
        others: Arc<Values>,
        traceparent: Option<&str>,
    ) -> impl Future<Output = Result<Completion, CallError>> + Send + use<> {
        let limits = self.limits();
        let prepared = self
            .check_rate(&self.shared.completion_rate)
            .and_then(|()| {
                let prompt = self.find(Listing::Prompts, prompt)?;
                let declared = prompt.arguments();
                let index = declared.iter().position(|known| known.name() == argument);
                let index =
                    index.ok_or_else(|| CallError::arguments(vec![unknown(argument, declared)]))?;
                check_sizes(1, [(argument, typed)], limits)?;
                check_sizes(others.len(), others.iter(), limits)?;
                Ok((prompt, index, typed.to_owned()))
            });
        let extras = traceparent.map(|traceparent| {
            Arc::new(Extras {
                traceparent: Some(traceparent.into()),
                ..Extras::default()
            })
        });
        let (context, limit) = (self.context(extras), limits.completion_time);
        async move {
            let (prompt, index, typed) = prepared?;
            let argument = &prompt.arguments()[index];
            let ended = if matches!(argument.options().hook, Some(Hook::Plain(_))) {
                let run = PlainRun {
                    prompt: &prompt,
                    hook: Some(index),
                    values: &others,
                    context: &context,
                    limit,
                };
                // A completion keeps at most a hundred values.
                run.run(
                    |_| 0,
                    move |prompt, values, context| {
                        at_once(
                            prompt.arguments()[index]
                                .complete(prompt.call(values, context), &typed),
                        )
                    },
                )
                .await
            } else {
                contain::within(
                    limit,
                    argument.complete(prompt.call(&others, &context), &typed),
                )
                .await
            };
            let completion = CallError::unless_done(&prompt, ended)?;
            match context.limits().result_bytes {
                most if is_larger_than(&completion, most) => {
                    Err(CallError::too_large(&prompt, most))
                }
                _ => Ok(completion),
            }
        }
    }
}

/// Whether the values, as JSON, take more than `limit` bytes.
fn is_larger_than(completion: &Completion, limit: usize) -> bool {
    let punctuation = completion.values().len() * r#""","#.len();
    let at_most = |measure: fn(&str) -> usize| measure(completion.with_gaps().0);
    let exact = |measure| completion.values().map(measure).sum::<usize>() + punctuation;
    json::is_larger_than(limit, at_most) && json::is_larger_than(limit, exact)
}

/// The output of a completion whose hook is a plain function, and so never waits.
fn at_once<T>(completion: impl Future<Output = T>) -> T {
    match pin!(completion).poll(&mut task::Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => unreachable!("only an async hook can wait"),
    }
}

//! The one path that completes an argument.

use std::sync::Arc;

use super::{CallError, Server, checks::check_sizes, contain, trace};
use crate::{
    json,
    model::{
        arguments::{Values, reader::unknown},
        completion::Completion,
        context::Extras,
        prompt::Call,
    },
    server::catalog::Listing,
};

impl Server {
    /// Suggests values for one argument, given what was typed and the other arguments so far.
    ///
    /// # Errors
    ///
    /// An unknown prompt or argument, a failing hook, or a remote caller over the rate limit.
    pub async fn complete(
        &self,
        prompt: &str,
        argument: &str,
        typed: &str,
        others: impl IntoIterator<Item = (&str, &str)>,
    ) -> Result<Completion, CallError> {
        let span = trace::request_span("completion/complete", Some(prompt));
        let work = self.completion(prompt, (argument, typed), Values::from_iter(others), None);
        trace::traced(span, work).await
    }

    /// The future owns all that it needs, so that a transport can let go of the request's bytes.
    pub(crate) fn completion(
        &self,
        prompt: &str,
        (argument, typed): (&str, &str),
        others: Values,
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
            let call = Call {
                arguments: prompt.arguments(),
                values: &others,
                context: &context,
            };
            let hook = prompt.arguments()[index].complete(call, &typed);
            let completion = contain::verdict(&prompt, contain::within(limit, hook).await)?;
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
    let size = |len: fn(&str) -> usize| -> usize {
        let with_quotes_and_comma = |value| len(value) + 3;
        completion.values().map(with_quotes_and_comma).sum()
    };
    // Escaping makes no byte more than six, so most completions need no closer look.
    size(str::len).saturating_mul(6) > limit && size(json::escaped_len) > limit
}

//! `prompts/get`, and `tools/call` for the prompts that are offered as tools.

use std::sync::Arc;

use super::{
    Exchange, Later, Reply, RpcError,
    methods::required,
    reply::{Replier, Started, Status},
};
use crate::{
    server::{CallError, ErrorKind, GetRequest, Outcome, trace},
    wire::{Client, descriptor::Listing, id, message::Params, notifications},
};

pub(super) type StartedGet = Started<Result<Outcome, CallError>>;

/// Starts a request whose questions, if it has any, go back in its result.
#[inline]
pub(super) fn start_unattended(mut request: GetRequest) -> StartedGet {
    let is_likely_to_wait = request.is_likely_to_wait();
    Started::new(
        async move { request.run_until_asked().await },
        is_likely_to_wait,
    )
}

impl Exchange<'_> {
    pub(super) async fn get(
        &mut self,
        listing: Listing,
        params: &mut Params<'_>,
        client: Client,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        let mut values = params.arguments.take().unwrap_or_default();
        if listing == Listing::Tools {
            Arc::make_mut(&mut values).is_tool_call = true;
        }
        let name = required(params.name.as_deref(), "name")?;
        let mut request = self.server.request_with(listing, name, values);
        if let Some(traceparent) = self.traceparent(params) {
            request = request.traceparent(traceparent);
        }
        let write = move |replier: &Replier<'_>, out: &mut Vec<u8>, outcome| {
            write_outcome(replier, out, listing, outcome)
        };

        let token = params
            .meta
            .progress_token
            .filter(|token| id::is_valid(token));
        let Some((token, outbox)) = token.and_then(|token| Some((token, self.transport.outbox()?)))
        else {
            let work = self.start(request, client, params)?.after_jobs().await;
            return Ok(replier.now_or_later(out, work, write));
        };
        let (request, reports) = request.paced_progress();
        let work = self.start(request, client, params)?.after_jobs().await;
        let is_rendered = matches!(work, Started::Done(_));
        if is_rendered && !reports.has_unsent() {
            return Ok(replier.now_or_later(out, work, write));
        }
        // Later even if it is done, so that the reply queues behind the progress.
        let token = token.to_owned();
        let work = async move {
            let send = |progress| outbox.send(notifications::progress(&token, &progress));
            reports.during(work.finish(), send).await
        };
        Ok(Reply::Later(Later {
            is_rendered,
            ..replier.later(work, write)
        }))
    }
}

fn write_outcome(
    replier: &Replier<'_>,
    out: &mut Vec<u8>,
    listing: Listing,
    outcome: Result<Outcome, CallError>,
) -> Status {
    let envelope = replier.envelope;
    match outcome {
        Ok(Outcome::Rendered(rendered)) => envelope.rendered(out, listing, &rendered),
        #[cfg(feature = "input")]
        Ok(Outcome::InputRequired { questions, state }) => {
            envelope.input_required(out, &questions, &state)
        }
        Err(error) if listing == Listing::Tools && is_for_the_model(error.kind()) => {
            envelope.tool_failed(out, error.message());
            trace::record_tool_error(replier.span, error.kind().class());
        }
        Err(error) => return replier.error(out, error),
    }
    Status::Ok
}

/// A tool's own failures are results, so that the model can read them and try again.
fn is_for_the_model(kind: ErrorKind) -> bool {
    use ErrorKind::{InvalidState, MissingCapability, RateLimited, UnknownPrompt};
    !matches!(
        kind,
        UnknownPrompt | InvalidState | MissingCapability | RateLimited
    )
}

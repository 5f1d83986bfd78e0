//! `prompts/get`, and `tools/call` for the prompts that are offered as tools.

use std::mem;

use super::{
    Exchange, Later, Outbox, Reply, RpcError,
    parse::Params,
    reply::{Begun, Replier, Status, notification},
    results::required,
    salvage::is_valid_id,
};
use crate::{
    json::{Verbatim, WriteJson},
    model::{
        content::{Content, Rendered, Role},
        context::Progress,
    },
    server::{CallError, ErrorKind, GetRequest, Outcome, PacedProgress, catalog::Listing},
};

pub(super) type Work = Begun<Result<Outcome, CallError>>;

#[inline]
pub(super) fn one_round(mut request: GetRequest) -> Work {
    Begun::new(Box::pin(async move { request.round().await }))
}

impl Exchange<'_> {
    pub(super) fn get(
        &mut self,
        listing: Listing,
        params: &mut Params<'_>,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        let values = params.arguments.take().unwrap_or_default();
        let mut request =
            self.server
                .request_with(listing, required(&params.name, "name")?, values);
        if let Some(traceparent) = self.traceparent(params) {
            request = request.traceparent(traceparent);
        }
        let limit = self.server.limits().result_bytes;
        let write = move |replier: &Replier<'_>, out: &mut Vec<u8>, outcome| {
            write_outcome(replier, out, listing, limit, outcome)
        };
        let token = params
            .meta
            .progress_token
            .filter(|token| is_valid_id(token));
        let Some((token, outbox)) = token.and_then(|token| Some((token, (self.outbox)()?))) else {
            return Ok(replier.now_or_later(out, self.start(request, params, replier)?, write));
        };
        let (request, reports) = request.paced_progress();
        let work = self.start(request, params, replier)?;
        let is_rendered = matches!(work, Begun::Done(_));
        if is_rendered && !reports.has_unsent() {
            return Ok(replier.now_or_later(out, work, write));
        }
        // Later even if it is done, so that the reply queues behind the progress.
        let work = with_progress(work, reports, token.to_owned(), outbox);
        Ok(Reply::Later(Later {
            is_rendered,
            ..replier.later(work, write)
        }))
    }

    #[cfg(not(feature = "input"))]
    fn start(
        &mut self,
        request: GetRequest,
        _: &Params<'_>,
        _: &Replier<'_>,
    ) -> Result<Work, CallError> {
        Ok(one_round(request))
    }
}

async fn with_progress(
    work: Work,
    reports: PacedProgress,
    token: String,
    outbox: Outbox,
) -> Result<Outcome, CallError> {
    let send = |progress: Progress| {
        outbox.send(notification("progress", |out| {
            out.raw(r#","progressToken":"#).raw(&token);
            out.raw(r#","progress":"#).value(&progress.done);
            if let Some(total) = progress.total {
                out.raw(r#","total":"#).value(&total);
            }
            out.optional(r#","message":"#, progress.message.as_deref());
        }))
    };
    reports.during(work.finish(), send).await
}

fn write_outcome(
    replier: &Replier<'_>,
    out: &mut Vec<u8>,
    listing: Listing,
    limit: usize,
    outcome: Result<Outcome, CallError>,
) -> Status {
    match outcome {
        Ok(Outcome::Rendered(mut rendered)) => {
            replier.revision.fit(&mut rendered);
            // The limit was checked with our escapes, and the caller's may be longer.
            let verbatim = replier
                .verbatim
                .filter(|_| rendered.fits_however_escaped(limit));
            let fields = |out: &mut _| match listing {
                Listing::Prompts => rendered.write_fields(out, verbatim),
                Listing::Tools => write_tool_content(&rendered, out, verbatim),
            };
            replier.result_with(out, "complete", fields, |out| {
                for (key, value) in &rendered.meta {
                    out.raw(",").string(key).raw(":").value(value);
                }
            })
        }
        #[cfg(feature = "input")]
        Ok(Outcome::InputRequired { questions, state }) => {
            super::questions::write_input_required(replier, out, &questions, &state)
        }
        Err(error) if listing == Listing::Tools && is_for_the_model(error.kind()) => {
            let text = Content::text(error.message());
            RpcError::from(error).record(replier.span);
            replier.result(out, |out| {
                text.write_json(out.raw(r#","isError":true,"content":["#), None);
                out.raw("]");
            })
        }
        Err(error) => replier.error(out, error),
    }
}

/// A tool's own failures are results, so that the model can read them and try again.
fn is_for_the_model(kind: ErrorKind) -> bool {
    use ErrorKind::{InvalidState, MissingCapability, RateLimited, UnknownPrompt};
    !matches!(
        kind,
        UnknownPrompt | InvalidState | MissingCapability | RateLimited
    )
}

/// A tool's result has no roles, so a conversation gets a label wherever the speaker changes.
fn write_tool_content(rendered: &Rendered, out: &mut Vec<u8>, verbatim: Option<&Verbatim<'_>>) {
    let mut speaker = Role::User;
    out.raw(r#","content":"#)
        .array(&rendered.messages, |out, message| {
            if mem::replace(&mut speaker, message.role) != message.role {
                Content::text(format!("[{}]", message.role.as_str())).write_json(out, None);
                out.raw(",");
            }
            message.content.write_json(out, verbatim);
        });
}

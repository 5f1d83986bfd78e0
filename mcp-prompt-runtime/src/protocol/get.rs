//! `prompts/get`, and `tools/call` for the prompts that are offered as tools.

use std::{mem, pin::pin, time::Duration};

use tokio::sync::watch;

use super::{
    Exchange, Outbox, Reply, RpcError,
    parse::Params,
    reply::{Replier, Status, notification},
    results::required,
    salvage::is_valid_id,
};
use crate::{
    BoxFuture, CallError, Content, ErrorKind, GetRequest, Outcome, Progress, Rendered, Role,
    catalog::Listing, json::WriteJson,
};

/// The least time between two progress notifications.
const PROGRESS_GAP: Duration = Duration::from_millis(10);

pub(super) type Work = BoxFuture<'static, Result<Outcome, CallError>>;

impl Exchange<'_> {
    pub(super) fn get(
        &mut self,
        listing: Listing,
        params: &mut Params<'_>,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        let values = mem::take(&mut params.arguments);
        let mut request =
            self.server
                .request_with(listing, required(&params.name, "name")?, values);
        if let Some(traceparent) = self.traceparent(params) {
            request = request.traceparent(traceparent);
        }
        let write = move |replier: &Replier<'_>, out: &mut Vec<u8>, outcome| {
            write_outcome(replier, out, listing, outcome)
        };
        let token = params
            .meta
            .progress_token
            .filter(|token| is_valid_id(token));
        let Some((token, outbox)) = token.and_then(|token| Some((token, (self.outbox)()?))) else {
            return Ok(replier.now_or_later(out, self.start(request, params, replier)?, write));
        };
        let (sender, reports) = watch::channel(Progress::new(0));
        let request = request.on_progress(move |progress| drop(sender.send_replace(progress)));
        let work = self.start(request, params, replier)?;
        // Always later, so that the reply takes the same queue as the progress and stays behind it.
        let work = with_progress(work, reports, token.to_owned(), outbox);
        Ok(Reply::Later(replier.later(work, write)))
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

pub(super) fn one_round(mut request: GetRequest) -> Work {
    Box::pin(async move { request.round().await })
}

async fn with_progress(
    mut work: Work,
    mut reports: watch::Receiver<Progress>,
    token: String,
    outbox: Outbox,
) -> Result<Outcome, CallError> {
    let message = |progress: &Progress| {
        notification("progress", |out| {
            out.raw(r#","progressToken":"#).raw(&token);
            out.raw(r#","progress":"#).value(&progress.done);
            if let Some(total) = progress.total {
                out.raw(r#","total":"#).value(&total);
            }
            out.optional(r#","message":"#, progress.message.as_deref());
        })
    };
    let outcome = {
        let forward = pin!(async {
            while reports.changed().await.is_ok() {
                // Unseen again until it is queued, so that the last report is never lost.
                reports.mark_changed();
                let Ok(slot) = outbox.reserve().await else {
                    break;
                };
                slot.send(message(&reports.borrow_and_update()));
                tokio::time::sleep(PROGRESS_GAP).await;
            }
        });
        tokio::select! {
            biased;
            outcome = &mut work => outcome,
            () = forward => work.await,
        }
    };
    let unsent = Some(reports.borrow())
        .filter(watch::Ref::has_changed)
        .map(|last| message(&last));
    if let Some(last) = unsent {
        let _ = outbox.send(last).await;
    }
    outcome
}

fn write_outcome(
    replier: &Replier<'_>,
    out: &mut Vec<u8>,
    listing: Listing,
    outcome: Result<Outcome, CallError>,
) -> Status {
    match outcome {
        Ok(Outcome::Rendered(mut rendered)) => {
            replier.revision.fit(&mut rendered);
            let fields = |out: &mut _| match listing {
                Listing::Prompts => rendered.write_fields(out),
                Listing::Tools => write_tool_content(&rendered, out),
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
                text.write_json(out.raw(r#","isError":true,"content":["#));
                out.raw("]");
            })
        }
        Err(error) => replier.error(out, error),
    }
}

/// A tool's own failures are results, so that the model can read them and try again.
fn is_for_the_model(kind: ErrorKind) -> bool {
    use ErrorKind::{InvalidState, MissingCapability, UnknownPrompt};
    !matches!(kind, UnknownPrompt | InvalidState | MissingCapability)
}

/// A tool's result has no roles, so a conversation gets a label wherever the speaker changes.
fn write_tool_content(rendered: &Rendered, out: &mut Vec<u8>) {
    let mut speaker = Role::User;
    out.raw(r#","content":"#)
        .array(&rendered.messages, |out, message| {
            if mem::replace(&mut speaker, message.role) != message.role {
                Content::text(format!("[{}]", message.role.as_str())).write_json(out);
                out.raw(",");
            }
            message.content.write_json(out);
        });
}

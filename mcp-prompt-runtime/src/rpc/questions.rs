//! A prompt's questions on the wire: `input_required`, or requests from the server to clients that
//! opened with `initialize`.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use serde_json::{Map, Value};
use tokio::sync::oneshot;

use super::{
    Exchange, Outbox, Via,
    get::{Work, one_round},
    parse::Params,
    reply::{Replier, Status, notification},
    revision::Revision,
    session::Ending,
};
use crate::{
    buffer::Buffer,
    json::{self, WriteJson},
    model::input::{Answer, InputSupport, Question},
    server::{CallError, GetRequest, Outcome},
};

pub(super) fn support(capabilities: Option<&str>, revision: Revision) -> InputSupport {
    /// Clients may declare anything else, at any size, and none of it is built.
    #[derive(serde::Deserialize)]
    struct Declared {
        elicitation: Option<Modes>,
        roots: Option<Present>,
        sampling: Option<Present>,
    }
    #[derive(serde::Deserialize)]
    struct Modes {
        form: Option<Present>,
        url: Option<Present>,
    }
    #[derive(serde::Deserialize)]
    struct Present {}

    let declared = capabilities
        .filter(|json| *json != "{}")
        .map(serde_json::from_str::<Declared>);
    let Some(Ok(declared)) = declared else {
        return InputSupport::default();
    };
    let modes = declared
        .elicitation
        .map(|modes| (modes.form.is_some(), modes.url.is_some()));
    InputSupport::of(
        modes,
        declared.roots.is_some(),
        declared.sampling.is_some(),
        revision.as_str(),
    )
}

impl Exchange<'_> {
    pub(super) fn start(
        &mut self,
        mut request: GetRequest,
        params: &Params<'_>,
        replier: &Replier<'_>,
    ) -> Result<Work, CallError> {
        let limits = self.server.limits();
        let (depth, most_bytes) = (limits.json_depth, limits.argument_bytes);
        if replier.revision.is_stateless() {
            request = request.supporting(support(params.meta.capabilities, replier.revision));
            if params.input_responses.is_some() || params.request_state.is_some() {
                let responses = params.input_responses.unwrap_or("{}");
                let responses = read_object(responses, depth, most_bytes).ok_or_else(|| {
                    CallError::invalid(format!(
                        "`inputResponses` must be an object of at most {most_bytes} bytes and \
                         {depth} levels."
                    ))
                })?;
                request = request.resume(
                    responses,
                    params.request_state.as_deref().map(str::to_owned),
                );
            }
        } else if let Via::Stream(session) = &self.via
            && session.input_support != InputSupport::default()
            && let Some(outbox) = (self.outbox)()
        {
            let request = request.supporting(session.input_support);
            let client = Client {
                open: session.questions.clone(),
                ending: session.ending(self.server),
                outbox,
                depth,
                most_bytes,
            };
            return Ok(Work::new(Box::pin(async move {
                let rendered = request.converse(|questions| client.ask(questions)).await;
                rendered.map(Outcome::Rendered)
            })));
        }
        Ok(one_round(request))
    }
}

/// A tree takes many times the size of its text, so answers have the limit of one argument.
fn read_object(text: &str, depth: usize, most_bytes: usize) -> Option<Map<String, Value>> {
    (text.len() <= most_bytes).then(|| json::parse(text, depth).ok())?
}

pub(super) fn write_input_required(
    replier: &Replier<'_>,
    out: &mut Vec<u8>,
    questions: &[Question],
    state: &str,
) -> Status {
    let fields = |out: &mut Vec<u8>| {
        out.raw(r#","inputRequests":"#).object(|out| {
            for question in questions {
                out.raw(",").string(question.key());
                out.raw(r#":{"method":"#).string(question.method());
                out.raw(r#","params":"#).raw(question.params()).raw("}");
            }
        });
        out.raw(r#","requestState":"#).string(state);
    };
    replier.result_with(out, "input_required", fields, |_| {})
}

/// The requests that one stream's client has yet to answer. `None` is an error in response.
#[derive(Default)]
pub(super) struct OpenQuestions(Mutex<HashMap<u64, oneshot::Sender<Option<String>>>>);

impl OpenQuestions {
    fn lock(&self) -> MutexGuard<'_, HashMap<u64, oneshot::Sender<Option<String>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn respond(&self, id: Option<&str>, result: Option<&str>) {
        if let Some(waiter) = id.and_then(|id| self.lock().remove(&id.parse().ok()?)) {
            let _ = waiter.send(result.map(str::to_owned));
        }
    }
}

struct Client {
    open: Arc<OpenQuestions>,
    ending: Ending,
    outbox: Outbox,
    depth: usize,
    most_bytes: usize,
}

/// Withdraws a question that is still open when its request ends, so that its dialog closes.
struct Asked<'a> {
    id: u64,
    client: &'a Client,
}

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        if self.client.open.lock().remove(&self.id).is_some() {
            let _ = self
                .client
                .outbox
                .try_send(notification("cancelled", |out| {
                    out.raw(r#","requestId":"#).value(&self.id);
                }));
        }
    }
}

impl Client {
    async fn ask(&self, questions: Vec<Question>) -> Result<Map<String, Value>, CallError> {
        tokio::select! {
            biased;
            responses = self.gather(questions) => Ok(responses),
            () = self.ending.wait() => Err(CallError::invalid("The stream ended before an answer came.")),
        }
    }

    async fn gather(&self, questions: Vec<Question>) -> Map<String, Value> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let mut waiting = Vec::new();
        for question in questions {
            let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
            let (sender, response) = oneshot::channel();
            self.open.lock().insert(id, sender);
            let asked = Asked { id, client: self };
            let mut out = Buffer::small();
            out.raw(r#"{"jsonrpc":"2.0","id":"#).value(&id);
            out.raw(r#","method":"#).string(question.method());
            out.raw(r#","params":"#)
                .raw(&question.handshake_params(&id.to_string()))
                .raw("}");
            let _ = self.outbox.send(out).await;
            waiting.push((question, response, asked));
        }
        let mut responses = Map::new();
        for (question, response, _asked) in waiting {
            let response = match response.await.ok().flatten() {
                Some(text) => read_object(&text, self.depth, self.most_bytes).map(Value::Object),
                // An error is how these revisions' clients refuse, as when a user denies sampling.
                None => Some(question.response(Answer::Cancelled)),
            };
            responses.extend(response.map(|response| (question.key().to_owned(), response)));
        }
        responses
    }
}

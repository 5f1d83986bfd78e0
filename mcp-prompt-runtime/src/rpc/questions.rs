//! Getting a prompt's questions to the client: in an `input_required` result, or as requests of the
//! server's own to a client that opened with `initialize`.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use serde_json::{Map, Value};
use tokio::{
    runtime::Handle,
    sync::{mpsc::error::TrySendError, oneshot},
};

use super::{
    Exchange, Outbox, Session,
    get::{StartedGet, start_unattended},
    reply::Started,
};
use crate::{
    limits::Limits,
    model::input::{Answer, InputSupport, Question},
    server::{CallError, GetRequest, Outcome, Server},
    wire::{Client, message::Params, notifications, questions},
};

impl Exchange<'_> {
    /// Starts a get, with the means to ask this client what it can answer.
    pub(super) fn start(
        &mut self,
        request: GetRequest,
        client: Client,
        params: &Params<'_>,
    ) -> Result<StartedGet, CallError> {
        let (revision, support) = (client.revision, InputSupport::of(&client));
        let mut request = request.client(client);
        if revision.is_stateless() {
            return Ok(start_unattended(resumed(
                request,
                params,
                self.server.limits(),
            )?));
        }
        if support != InputSupport::default()
            && let Some(session) = self.transport.session()
            && let Some(outbox) = self.transport.outbox()
        {
            let (server, bytes) = (self.server.clone(), self.bytes);
            let asker = Asker {
                server,
                session,
                outbox,
                bytes,
            };
            let is_likely_to_wait = request.is_likely_to_wait();
            let conversation = async move {
                let rendered = request.run_asking(|questions| asker.ask(questions)).await;
                rendered.map(Outcome::Rendered)
            };
            return Ok(Started::new(conversation, is_likely_to_wait));
        }
        Ok(start_unattended(
            request.supporting(InputSupport::default()),
        ))
    }
}

/// Adds the answers and the state with which a client sends its request again.
fn resumed(
    request: GetRequest,
    params: &Params<'_>,
    limits: &Limits,
) -> Result<GetRequest, CallError> {
    if params.input_responses.is_none() && params.request_state.is_none() {
        return Ok(request);
    }
    let responses =
        read_object(params.input_responses.unwrap_or("{}"), limits).ok_or_else(|| {
            CallError::invalid(format!(
                "`inputResponses` must be an object of at most {} bytes and {} levels.",
                limits.argument_bytes, limits.json_depth
            ))
        })?;
    Ok(request.resume(
        responses,
        params.request_state.as_deref().map(str::to_owned),
    ))
}

/// A tree takes many times the size of its text, so answers have the limit of one argument.
fn read_object(text: &str, limits: &Limits) -> Option<Map<String, Value>> {
    (text.len() <= limits.argument_bytes)
        .then(|| questions::read_object(text, limits.json_depth))?
}

/// Asks one request's questions as requests of the server's own.
struct Asker {
    server: Server,
    session: Arc<Session>,
    outbox: Outbox,
    /// The length of the request.
    bytes: usize,
}

impl Asker {
    async fn ask(&self, questions: Vec<Question>) -> Result<Map<String, Value>, CallError> {
        let _waiting = self.server.wait_on_user(self.bytes)?;
        let ended = || {
            Err(CallError::invalid(
                "The stream ended before an answer came.",
            ))
        };
        tokio::select! {
            biased;
            responses = self.gather(questions) => Ok(responses),
            () = self.session.ended() => ended(),
            () = self.server.stopping() => ended(),
        }
    }

    async fn gather(&self, questions: Vec<Question>) -> Map<String, Value> {
        let mut waiting = Vec::new();
        for question in questions {
            let Ok(slot) = self.outbox.reserve().await else {
                break;
            };
            let (id, (sender, response)) = (next_question_id(), oneshot::channel());
            self.session.questions().insert(id, sender);
            slot.send(question.to_request(id));
            waiting.push((question, response, OpenQuestion { id, asker: self }));
        }
        let mut responses = Map::new();
        for (question, response, _open) in waiting {
            let response = match response.await.ok().flatten() {
                Some(text) => read_object(&text, self.server.limits()).map(Value::Object),
                // An error is how these revisions' clients refuse, as when a user denies sampling.
                None => Some(question.response(Answer::Cancelled)),
            };
            responses.extend(response.map(|response| (question.key().to_owned(), response)));
        }
        responses
    }
}

/// Each process starts at a random id, since a session outlives it, and a late answer to one
/// process must not pass for the answer to another. Some clients keep ids in 32 bits.
fn next_question_id() -> u64 {
    static NEXT: LazyLock<AtomicU64> =
        LazyLock::new(|| (RandomState::new().hash_one(()) % (1 << 30) + 1).into());
    NEXT.fetch_add(1, Relaxed)
}

/// Withdraws a question that is unanswered when its request ends, so that its dialog closes.
struct OpenQuestion<'a> {
    id: u64,
    asker: &'a Asker,
}

impl Drop for OpenQuestion<'_> {
    fn drop(&mut self) {
        let Asker {
            session, outbox, ..
        } = self.asker;
        if session.questions().remove(&self.id).is_none() {
            return;
        }
        let withdrawal = notifications::cancelled(&self.id.to_string(), None);
        // A destructor cannot wait for room in the queue, so a task does.
        if let Err(TrySendError::Full(withdrawal)) = outbox.try_send(withdrawal)
            && let Ok(runtime) = Handle::try_current()
        {
            let outbox = outbox.clone();
            runtime.spawn(async move { outbox.send(withdrawal).await });
        }
    }
}

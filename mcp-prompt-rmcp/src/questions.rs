//! A prompt's questions: `input_required`, or requests to a client that opened with `initialize`.

use std::sync::atomic::{AtomicU64, Ordering};

use mcp_prompt::{Answer, CallError, InputSupport, Outcome, adapter::Question, server::GetRequest};
use rmcp::{
    ErrorData, Peer, RoleServer, ServiceError,
    model::{
        CancelledNotificationParam, GetPromptRequestParams, GetPromptResponse, InputRequiredResult,
        PrimitiveSchemaDefinition, ProtocolVersion, RequestId,
    },
    service::{PeerRequestOptions, RequestContext},
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{convert, get::response, with_prompts::http_head};

const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";

pub(crate) async fn run(
    mut request: GetRequest,
    params: &mut GetPromptRequestParams,
    version: &ProtocolVersion,
    context: &RequestContext<RoleServer>,
) -> Result<GetPromptResponse, ErrorData> {
    if version.has_initialize() {
        let request = request.supporting(handshake_support(version, context));
        let conversation = Box::pin(request.converse(|questions| ask(&context.peer, questions)));
        return response(conversation.await.map_err(convert::error)?);
    }
    let declares_any =
        |capabilities: &&Value| capabilities.as_object().is_some_and(|all| !all.is_empty());
    if let Some(capabilities) = context.meta.get(CAPABILITIES_KEY).filter(declares_any) {
        request = request.supporting(InputSupport::declared(capabilities, version.as_str()));
    }
    if params.input_responses.is_some() || params.request_state.is_some() {
        let responses = params
            .input_responses
            .take()
            .into_iter()
            .flatten()
            .collect();
        request = request.resume(responses, params.request_state.take());
    }
    match request.send().await.map_err(convert::error)? {
        Outcome::Rendered(rendered) => response(rendered),
        Outcome::InputRequired {
            questions, state, ..
        } => {
            let entry = |question: &Question| {
                let request = rmcp_request(question.method(), &question.params())?;
                Some((question.key().to_owned(), request))
            };
            let requests = questions.iter().map(entry).collect::<Option<_>>();
            let requests = requests.ok_or_else(convert::inexpressible)?;
            Ok(InputRequiredResult::new(Some(requests), Some(state)).into())
        }
        _ => Err(convert::inexpressible()),
    }
}

fn handshake_support(
    version: &ProtocolVersion,
    context: &RequestContext<RoleServer>,
) -> InputSupport {
    // Over HTTP, only a session brings the client's response back.
    let can_answer =
        http_head(context).is_none_or(|head| head.headers.contains_key("mcp-session-id"));
    match context.peer.peer_info() {
        Some(client) if can_answer => {
            InputSupport::declared(&json!(client.capabilities), version.as_str())
        }
        _ => InputSupport::default(),
    }
}

/// A question as one of rmcp's types for a request.
fn rmcp_request<T: DeserializeOwned>(method: &str, params: &str) -> Option<T> {
    let mut params: Value = params.parse().ok()?;
    if let Some(Value::Object(fields)) = params.pointer_mut("/requestedSchema/properties") {
        let fields = fields.values_mut().filter_map(Value::as_object_mut);
        fields.for_each(drop_unrepresentable_numbers);
    }
    serde_json::from_value(json!({"method": method, "params": params})).ok()
}

/// Leaves out each number of a form's field that does not fit rmcp's type for it, as a `maximum`
/// of `u64::MAX` does not fit an `i64`. Answers are still checked against the whole schema.
fn drop_unrepresentable_numbers(field: &mut Map<String, Value>) {
    let Some(kind) = field.get("type").filter(|&kind| kind != "array").cloned() else {
        return;
    };
    field.retain(|keyword, value| {
        let alone = || json!({"type": kind, keyword: value});
        !value.is_number() || serde_json::from_value::<PrimitiveSchemaDefinition>(alone()).is_ok()
    });
}

async fn ask(
    peer: &Peer<RoleServer>,
    questions: Vec<Question>,
) -> Result<Map<String, Value>, CallError> {
    let ended = |_| CallError::invalid("The connection ended before an answer came.");
    let mut waiting = Vec::new();
    for question in questions {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = format!("prompt-{}", NEXT_ID.fetch_add(1, Ordering::Relaxed));
        let request = rmcp_request(question.method(), &question.handshake_params(&id))
            .ok_or_else(|| CallError::invalid(convert::inexpressible().message))?;
        let sent = peer.send_cancellable_request(request, PeerRequestOptions::no_options());
        let sent = sent.await.map_err(ended)?;
        let open = OpenQuestion {
            peer,
            id: Some(sent.id.clone()),
        };
        waiting.push((question, sent, open));
    }
    let mut responses = Map::new();
    for (question, sent, mut open) in waiting {
        let response = sent.await_response().await;
        open.id.take();
        let response = match response {
            Ok(result) => json!(result),
            // An error is how these revisions' clients refuse, as when a user denies sampling.
            Err(ServiceError::McpError(_)) => question.response(Answer::Cancelled),
            Err(error) => return Err(ended(error)),
        };
        responses.insert(question.key().to_owned(), response);
    }
    Ok(responses)
}

/// Withdraws a question that is still open when its request ends, so that its dialog closes.
struct OpenQuestion<'a> {
    peer: &'a Peer<RoleServer>,
    id: Option<RequestId>,
}

impl Drop for OpenQuestion<'_> {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) = (self.id.take(), tokio::runtime::Handle::try_current()) {
            let (peer, notice) = (
                self.peer.clone(),
                CancelledNotificationParam::new(Some(id), None),
            );
            runtime.spawn(async move { peer.notify_cancelled(notice).await });
        }
    }
}

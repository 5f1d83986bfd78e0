//! From one message to the method that answers it.

use std::pin::pin;

use tracing::{Instrument, Span};

use super::{Reply, RpcError, Transport, methods, reply::Replier};
use crate::{
    json,
    server::{CallError, Server, trace},
    wire::{
        Client, Revision,
        descriptor::Listing,
        id::{self, LONGEST_ID},
        message::{self, Message, Params},
    },
};

/// One incoming message, with all that answering it needs.
pub(crate) struct Exchange<'a> {
    /// Acting for this message's caller.
    pub(super) server: &'a Server,
    pub(super) transport: &'a mut dyn Transport,
    /// The message's length.
    pub(super) bytes: usize,
}

impl<'a> Exchange<'a> {
    /// Answers a message or a batch. A reply that is ready is appended to `out`.
    ///
    /// It waits for nothing but a plain function's run on a relay, which is cut short if it stalls.
    pub(crate) async fn answer(
        server: &'a Server,
        transport: &'a mut dyn Transport,
        message: &[u8],
        out: &mut Vec<u8>,
    ) -> Reply {
        let (bytes, message) = (message.len(), message::trimmed(message));
        let mut exchange = Self {
            server,
            transport,
            bytes,
        };
        match simdutf8::basic::from_utf8(message) {
            Ok(text) if text.starts_with('[') => Box::pin(exchange.batch(text, out)).await,
            Ok(text) => exchange.single(text, out, false).await,
            Err(_) => {
                let error = RpcError::parse("The message is not UTF-8.");
                Reply::Written(error.write(id::find(message).as_deref(), out))
            }
        }
    }

    pub(super) async fn single(
        &mut self,
        text: &str,
        out: &mut Vec<u8>,
        is_batched: bool,
    ) -> Reply {
        let mut message = Message::default();
        if let Err(error) = message.read(text, self.server.limits().arguments) {
            return match mended(text) {
                Some(mended) => Box::pin(self.single(&mended, out, is_batched)).await,
                None => {
                    let id = id::find(text.as_bytes());
                    Reply::Written(RpcError::not_json(&error).write(id.as_deref(), out))
                }
            };
        }
        let handled = match (&message.method, message.response, message.id) {
            (None, Some(result), id) => self.response(id, result),
            (.., None) => check_envelope(&message).and_then(|()| self.notification(&message)),
            (.., Some(id)) => match check_envelope(&message) {
                Ok(()) => return self.request(id, &mut message, out, is_batched).await,
                Err(error) => {
                    let id = Some(id).filter(|id| id::is_echoable(id));
                    return Reply::Written(error.write(id, out));
                }
            },
        };
        handled.map_or_else(
            |error| Reply::Written(error.write(None, out)),
            |()| Reply::None,
        )
    }

    /// Answers a request within its span.
    async fn request(
        &mut self,
        id: &str,
        message: &mut Message<'_>,
        out: &mut Vec<u8>,
        is_batched: bool,
    ) -> Reply {
        let params = &message.params;
        let target = params.name.as_deref().or(params.ref_name.as_deref());
        let span = trace::request_span(message.method(), target);
        trace::join_caller(&span, |name| self.trace_field(params, name));
        let replied = match self.client_of(message, is_batched) {
            Ok(client) => {
                describe(&span, id, client.revision);
                let replier = Replier::new(self.server, id, client.revision, &span);
                let method = message.method.as_deref().unwrap_or_default();
                let call = pin!(self.call(method, &mut message.params, client, &replier, out));
                call.instrument(span.clone()).await
            }
            Err(error) => Err(error),
        };
        match replied {
            Ok(Reply::Later(later)) => Reply::Later(match self.transport.session() {
                Some(session) => session.cancellable(id, later),
                None => later,
            }),
            Ok(reply) => reply,
            Err(error) => {
                error.record(&span);
                Reply::Written(error.write(Some(id), out))
            }
        }
    }

    /// The table of methods.
    async fn call(
        &mut self,
        method: &str,
        params: &mut Params<'_>,
        client: Client,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        let (server, envelope) = (self.server, replier.envelope);
        // An unknown method is reported before a flaw in its parameters.
        let params = match params.flaw {
            Some((field, problem)) => Err(CallError::invalid(format!("{field} {problem}."))),
            None => Ok(params),
        };
        match (method, client.revision.is_stateless()) {
            ("prompts/get", _) => {
                return self
                    .get(Listing::Prompts, params?, client, replier, out)
                    .await;
            }
            ("tools/call", _) if server.has_tools() => {
                return self
                    .get(Listing::Tools, params?, client, replier, out)
                    .await;
            }
            ("completion/complete", _) => return self.complete(params?, replier, out).await,
            ("subscriptions/listen", true) => return self.listen(params?, replier),
            ("prompts/list", _) => methods::list(server, Listing::Prompts, params?, envelope, out)?,
            ("tools/list", _) if server.has_tools() => {
                methods::list(server, Listing::Tools, params?, envelope, out)?;
            }
            _ if self.is_skill_method(method, client.revision) => {
                return self.skill_method(method, params?, replier, out).await;
            }
            ("server/discover", true) => methods::discover(server, envelope, out),
            ("initialize", false) => self.initialize(params?, client, envelope, out)?,
            ("ping", false) => envelope.result(out, |_| {}),
            // Some hosts send these whatever was declared, and drop a server that refuses.
            ("logging/setLevel", false) => envelope.result(out, |_| {}),
            ("tools/list", false) => envelope.empty_list(out, "tools"),
            ("resources/list", false) => envelope.empty_list(out, "resources"),
            ("resources/templates/list", false) => envelope.empty_list(out, "resourceTemplates"),
            _ => return Err(RpcError::unknown_method(client.revision)),
        }
        Ok(Reply::OK)
    }

    fn notification(&mut self, message: &Message<'_>) -> Result<(), RpcError> {
        self.transport.client()?;
        if message.method() == "notifications/cancelled"
            && let Some(id) = message.params.request_id
            && let Some(session) = self.transport.session()
        {
            session.cancel(id);
        }
        Ok(())
    }

    /// Takes the client's response to a question of ours: its result, or `None` for an error.
    fn response(&mut self, id: Option<&str>, result: Option<&str>) -> Result<(), RpcError> {
        if matches!(self.transport.client()?, Some(client) if client.revision.is_stateless()) {
            return Err(RpcError::invalid_request(
                "This protocol version takes no responses.",
            ));
        }
        if let Some((id, session)) = id.zip(self.transport.session()) {
            session.respond(id, result);
        }
        Ok(())
    }

    /// The W3C `traceparent` in `_meta`, or else in the headers.
    pub(super) fn traceparent<'p>(&'p self, params: &Params<'p>) -> Option<&'p str> {
        let in_meta = params.meta.traceparent.map(|json| json.trim_matches('"'));
        let in_header = || str::from_utf8(self.transport.headers()?.traceparent?).ok();
        in_meta
            .or_else(in_header)
            .filter(|text| trace::is_traceparent(text))
    }

    /// One field of the W3C context. All come from `_meta` if its `traceparent` does.
    fn trace_field(&self, params: &Params<'_>, name: &str) -> Option<String> {
        let meta = &params.meta;
        let json = match name {
            "traceparent" => return self.traceparent(params).map(str::to_owned),
            "tracestate" => meta.tracestate,
            _ => meta.baggage,
        };
        match json {
            None if meta.traceparent.is_none() => self.transport.list_header(name),
            json => serde_json::from_str(json?).ok(),
        }
    }
}

fn describe(span: &Span, id: &str, revision: Revision) {
    if !span.is_disabled() {
        span.record("jsonrpc.request.id", id.trim_matches('"'));
        span.record("mcp.protocol.version", revision.as_str());
    }
}

/// The message without halves of surrogate pairs, if that makes it JSON-RPC. An id must stay as it
/// is, or its sender would not know the reply.
fn mended(text: &str) -> Option<String> {
    let mended = json::mend_surrogates(text)?;
    let mut message = Message::default();
    message.read(&mended, 0).ok()?;
    let is_usable = message.jsonrpc.is_some() && message.id.is_none_or(|id| text.contains(id));
    is_usable.then_some(mended)
}

/// Checks what JSON-RPC asks of a request or a notification.
fn check_envelope(message: &Message<'_>) -> Result<(), RpcError> {
    let problem = if let Some((field, problem)) = message.flaw {
        format!("Not a request: {field} {problem}.")
    } else if message.method.is_none() {
        "Not a request: it has no `method`.".to_owned()
    } else if message.jsonrpc.as_deref() != Some("2.0") {
        r#"Not a request: `jsonrpc` must be "2.0"."#.to_owned()
    } else if message.id.is_some_and(|id| !id::is_valid(id)) {
        format!("A request's `id` must be a string or an integer of at most {LONGEST_ID} bytes.")
    } else {
        return Ok(());
    };
    Err(RpcError::invalid_request(problem))
}

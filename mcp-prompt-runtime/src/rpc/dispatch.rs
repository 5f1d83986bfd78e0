//! From one message to the method that answers it, under the right revision.

use tracing::Span;

use super::{
    Outbox, Reply, RpcError, Session,
    headers::Headers,
    parse::{self, CAPABILITIES_KEY, Message, Params, VERSION_KEY},
    reply::Replier,
    results,
    revision::Revision,
    salvage::{self, LONGEST_ID},
};
use crate::server::{CallError, Server, catalog::Listing, trace};

/// One incoming message's surroundings.
pub(crate) struct Exchange<'a> {
    /// Acting for this message's caller.
    pub(crate) server: &'a Server,
    pub(crate) via: Via<'a>,
    /// Gives `None` if the client can take nothing but the reply.
    pub(crate) outbox: &'a mut (dyn FnMut() -> Option<Outbox> + Send),
}

pub(crate) enum Via<'a> {
    Stream(&'a mut Session),
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    Http(Headers<'a>),
}

impl Exchange<'_> {
    pub(crate) fn receive(&mut self, bytes: &[u8], out: &mut Vec<u8>) -> Reply {
        let bytes = parse::trimmed(bytes);
        match simdutf8::basic::from_utf8(bytes) {
            Ok(text) if text.starts_with('[') => self.batch(text, out),
            Ok(text) => self.single(text, out, false),
            Err(_) => refuse(bytes, &RpcError::parse("The message is not UTF-8."), out),
        }
    }

    pub(super) fn single(&mut self, text: &str, out: &mut Vec<u8>, is_batched: bool) -> Reply {
        let mut message = Message::default();
        let last_meta = match &mut self.via {
            Via::Stream(session) => Some(&mut session.last_meta),
            Via::Http(_) => None,
        };
        let most_arguments = self.server.limits().arguments;
        if let Err(error) = parse::read_into(&mut message, text, most_arguments, last_meta) {
            return refuse(text.as_bytes(), &not_json(&error), out);
        }
        if message.method.is_none()
            && let Some(result) = message.response
        {
            return self.response(message.id, result, out);
        }
        if let Err(problem) = check_envelope(&message) {
            let id = message.id.filter(|id| salvage::is_echoable(id));
            return Reply::Written(RpcError::invalid_request(problem).write(id, out));
        }
        let method = message.method.as_deref().unwrap_or_default();
        let Some(id) = message.id else {
            return self.notification(method, &message.params, out);
        };

        let target = message
            .params
            .name
            .as_deref()
            .or(message.params.ref_name.as_deref());
        let span = trace::request_span(method, target);
        let _entered = span.enter();
        let replied = self.revision_of(&message, is_batched).and_then(|revision| {
            self.describe(&span, id, revision, &message.params);
            let server_info = self.server.info_json();
            let replier = Replier {
                id,
                revision,
                span: &span,
                server_info,
                // A batch's limit counts bytes as written, and must not depend on their spelling.
                verbatim: message.verbatim.as_ref().filter(|_| !is_batched),
            };
            let method = message.method.as_deref().unwrap_or_default();
            self.request(method, &mut message.params, &replier, out)
        });
        match (replied, &mut self.via) {
            (Ok(Reply::Later(later)), Via::Stream(session)) => {
                Reply::Later(session.cancellable(id, later))
            }
            (Ok(reply), _) => reply,
            (Err(error), _) => {
                error.record(&span);
                Reply::Written(error.write(Some(id), out))
            }
        }
    }

    fn request(
        &mut self,
        method: &str,
        params: &mut Params<'_>,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        let (server, is_stateless) = (self.server, replier.revision.is_stateless());
        let well_formed = match params.flaw {
            Some((field, problem)) => Err(CallError::invalid(format!("{field} {problem}."))),
            None => Ok(params),
        };
        let status = match (method, is_stateless) {
            ("prompts/get", _) => return self.get(Listing::Prompts, well_formed?, replier, out),
            ("tools/call", _) if server.has_tools() => {
                return self.get(Listing::Tools, well_formed?, replier, out);
            }
            ("completion/complete", _) => return self.complete(well_formed?, replier, out),
            ("subscriptions/listen", true) => return self.listen(well_formed?, replier),
            ("prompts/list", _) => {
                results::list(server, Listing::Prompts, well_formed?, replier, out)?
            }
            ("tools/list", _) if server.has_tools() => {
                results::list(server, Listing::Tools, well_formed?, replier, out)?
            }
            ("server/discover", true) => results::discover(server, replier, out),
            ("initialize", false) => self.initialize(well_formed?, replier, out)?,
            ("ping", false) => replier.result(out, |_| {}),
            // Some hosts ask for these whatever was declared, and drop a server that refuses.
            ("tools/list", false) => results::empty_list("tools", replier, out),
            ("resources/list", false) => results::empty_list("resources", replier, out),
            ("resources/templates/list", false) => {
                results::empty_list("resourceTemplates", replier, out)
            }
            _ => return Err(RpcError::unknown_method(replier.revision)),
        };
        Ok(Reply::Written(status))
    }

    fn revision_of(&self, message: &Message<'_>, is_batched: bool) -> Result<Revision, RpcError> {
        let (method, params) = (
            message.method.as_deref().unwrap_or_default(),
            &message.params,
        );
        if is_batched && (method == "initialize" || params.meta.version.is_some()) {
            return Err(RpcError::invalid_request(
                "This request cannot be part of a batch.",
            ));
        }
        let revision = match (&params.meta.version, method) {
            (Some(version), _) => self.stateless_revision(version, params)?,
            (None, "initialize") => {
                Revision::negotiated(params.offered_version.as_deref().unwrap_or_default())
            }
            (None, _) => match (self.standing_revision()?, method) {
                (None, "ping") => Revision::V2025_11_25,
                (Some(revision), _) if !revision.is_stateless() && method != "server/discover" => {
                    revision
                }
                _ => {
                    return Err(RpcError::bad_meta(format!(
                        "Put `{VERSION_KEY}` and `{CAPABILITIES_KEY}` in `params._meta`, or open \
                         with `initialize` for a version before {}.",
                        Revision::STATELESS.as_str()
                    )));
                }
            },
        };
        if let Via::Http(headers) = &self.via {
            headers.check_route(message, revision)?;
        }
        Ok(revision)
    }

    fn stateless_revision(&self, version: &str, params: &Params<'_>) -> Result<Revision, RpcError> {
        if let Via::Http(headers) = &self.via {
            headers.check_version(version)?;
        }
        let revision = Revision::named(version).filter(|revision| revision.is_stateless());
        let revision = revision.ok_or_else(|| RpcError::unsupported_version(version))?;
        match params.meta.capabilities {
            Some(capabilities) if capabilities.starts_with('{') => Ok(revision),
            _ => Err(RpcError::bad_meta(format!(
                "`params._meta` needs the object `{CAPABILITIES_KEY}`."
            ))),
        }
    }

    /// The revision that the handshake or the headers give.
    pub(super) fn standing_revision(&self) -> Result<Option<Revision>, RpcError> {
        match &self.via {
            Via::Stream(session) => Ok(session.revision()),
            Via::Http(headers) => headers.revision().map(Some),
        }
    }

    fn notification(&mut self, method: &str, params: &Params<'_>, out: &mut Vec<u8>) -> Reply {
        match (&mut self.via, method, params.request_id) {
            (Via::Stream(session), "notifications/cancelled", Some(id)) => session.cancel(id),
            (Via::Http(headers), ..) => {
                if let Err(error) = headers.revision() {
                    return Reply::Written(error.write(None, out));
                }
            }
            _ => {}
        }
        Reply::None
    }

    #[cfg_attr(not(feature = "input"), expect(unused_variables))]
    fn response(&mut self, id: Option<&str>, result: Option<&str>, out: &mut Vec<u8>) -> Reply {
        match &self.via {
            #[cfg(feature = "input")]
            Via::Stream(session) => session.questions.respond(id, result),
            Via::Http(headers) if headers.revision().is_ok_and(Revision::is_stateless) => {
                let error = RpcError::invalid_request("This protocol version takes no responses.");
                return Reply::Written(error.write(None, out));
            }
            _ => {}
        }
        Reply::None
    }

    pub(super) fn traceparent<'p>(&'p self, params: &Params<'p>) -> Option<&'p str> {
        let in_meta = params.meta.traceparent.map(|json| json.trim_matches('"'));
        let in_header = || match &self.via {
            Via::Http(headers) => str::from_utf8(headers.traceparent?).ok(),
            Via::Stream(_) => None,
        };
        in_meta
            .or_else(in_header)
            .filter(|text| trace::is_traceparent(text))
    }

    fn describe(&self, span: &Span, id: &str, revision: Revision, params: &Params<'_>) {
        if !span.is_disabled() {
            span.record("jsonrpc.request.id", id.trim_matches('"'));
            span.record("mcp.protocol.version", revision.as_str());
            span.record("traceparent", self.traceparent(params));
        }
    }
}

fn check_envelope(message: &Message<'_>) -> Result<(), String> {
    match message {
        Message {
            flaw: Some((field, problem)),
            ..
        } => Err(format!("Not a request: {field} {problem}.")),
        Message { method: None, .. } => Err("Not a request: it has no `method`.".to_owned()),
        _ if message.jsonrpc.as_deref() != Some("2.0") => {
            Err(r#"Not a request: `jsonrpc` must be "2.0"."#.to_owned())
        }
        Message { id: Some(id), .. } if !salvage::is_valid_id(id) => Err(format!(
            "A request's `id` must be a string or an integer of at most {LONGEST_ID} bytes."
        )),
        _ => Ok(()),
    }
}

/// jiter's errors give a position and never quote the input.
pub(super) fn not_json(error: &jiter::JiterError) -> RpcError {
    RpcError::parse(format!("The message is not JSON: {error}."))
}

fn refuse(bytes: &[u8], error: &RpcError, out: &mut Vec<u8>) -> Reply {
    Reply::Written(error.write(salvage::id_in(bytes).as_deref(), out))
}

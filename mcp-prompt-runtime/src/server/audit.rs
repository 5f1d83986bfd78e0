//! A record of each get, made only when somebody listens.

use std::{
    net::IpAddr,
    time::{Duration, Instant, SystemTime},
};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use super::{
    CallError, ErrorKind, GetRequest, Outcome, Server, ServerBuilder, contain, run::OnRoundEnd,
};
use crate::{
    buffer::Buffer,
    digest, log,
    model::context::{Peer, Principal},
};

#[derive(Default)]
struct Settings {
    listeners: Vec<Box<ListenerFn>>,
    key: Option<[u8; 32]>,
    build_id: Option<String>,
}

type ListenerFn = dyn Fn(&AuditRecord) + Send + Sync;

#[cfg(feature = "audit")]
impl ServerBuilder {
    /// Calls `listener` after each get, whatever its end. It runs inline, so hand slow work on.
    pub fn audit(mut self, listener: impl Fn(&AuditRecord) + Send + Sync + 'static) -> Self {
        self.settings.observer = Some(observe);
        let audit: &mut Settings = self.settings.features.get_or_default();
        audit.listeners.push(Box::new(listener));
        match audit.key.map_or_else(digest::random_key, Ok) {
            Ok(key) => audit.key = Some(key),
            Err(error) => self
                .problems
                .push(format!("cannot make an audit key: {error}")),
        }
        self
    }

    /// Sets the key of the digests in audit records, so that they compare across replicas and
    /// restarts. By default it is random for each server.
    pub fn audit_key(mut self, key: &[u8; 32]) -> Self {
        self.settings.features.get_or_default::<Settings>().key = Some(*key);
        self
    }

    /// Names this build, as by its commit, in audit records.
    pub fn build_id(mut self, id: impl Into<String>) -> Self {
        self.settings.features.get_or_default::<Settings>().build_id = Some(id.into());
        self
    }
}

/// What happened in one get, or in one round of one. It holds no argument's value.
///
/// ```
/// use mcp_prompt::{Principal, Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let (log, lines) = std::sync::mpsc::channel();
/// let server = Server::builder("incidents", "1.0.0")
///     .without_registered()
///     .prompt(Prompt::builder("triage").render(|_| "Triage the incident."))
///     .audit(move |record| drop(log.send(record.to_json())))
///     .build()?;
///
/// server.with_caller(Principal::new("on-call")).get("triage", []).await?;
/// let line = lines.try_recv()?;
/// assert_eq!(line["prompt"], "triage");
/// assert_eq!(line["subject"], "on-call");
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
#[cfg(feature = "audit")]
pub struct AuditRecord {
    /// When it began.
    pub time: SystemTime,
    /// The server's name.
    pub server: String,
    /// The server's version.
    pub version: String,
    /// From [`ServerBuilder::build_id`].
    pub build_id: Option<String>,
    /// From [`ServerBuilder::policy_revision`].
    pub policy_revision: Option<String>,
    /// `prompts/get`, `tools/call`, or `resources/read` for a skill.
    pub method: &'static str,
    /// The prompt's name, never an alias; `None` if it is unknown to this caller.
    pub prompt: Option<String>,
    /// The hash of the prompt's source and template.
    pub prompt_revision: Option<String>,
    /// Who called.
    pub principal: Option<Principal>,
    /// The `name` of the client's `clientInfo`, which is the client's own word.
    pub client: Option<String>,
    /// The address that an HTTP request came from.
    pub peer: Option<IpAddr>,
    /// The request's W3C trace context.
    pub traceparent: Option<String>,
    /// HMAC-SHA-256 of the arguments under the audit key, in hex.
    pub arguments_digest: String,
    /// HMAC-SHA-256 of [`Rendered::to_json`](crate::Rendered::to_json) under the audit key, in
    /// hex. It is keyed because a plain hash would confirm a guess at the arguments.
    pub result_hash: Option<String>,
    /// The length of that JSON.
    pub result_bytes: Option<usize>,
    /// The URIs of the linked and embedded resources.
    pub resources: Vec<String>,
    /// Whether the round ended with a question.
    pub input_required: bool,
    /// Why it failed.
    pub error: Option<ErrorKind>,
    /// How long it took.
    pub duration: Duration,
}

impl AuditRecord {
    /// The record as a JSON object, for a log.
    pub fn to_json(&self) -> Value {
        let principal = self.principal.as_ref();
        json!({
            "time": humantime::format_rfc3339_millis(self.time.max(SystemTime::UNIX_EPOCH)).to_string(),
            "server": self.server,
            "version": self.version,
            "build_id": self.build_id,
            "policy_revision": self.policy_revision,
            "method": self.method,
            "prompt": self.prompt,
            "prompt_revision": self.prompt_revision,
            "subject": principal.map(Principal::subject),
            "tenant": principal.and_then(Principal::tenant),
            "client": self.client,
            "peer": self.peer,
            "traceparent": self.traceparent,
            "arguments_digest": self.arguments_digest,
            "result_hash": self.result_hash,
            "result_bytes": self.result_bytes,
            "resources": self.resources,
            "input_required": self.input_required,
            "error": self.error.map(ErrorKind::class),
            "duration_ms": self.duration.as_secs_f64() * 1e3,
        })
    }
}

/// The record of a round in progress. It goes to the listeners when it is dropped, so that a
/// cancelled request is recorded too.
struct OpenRecord {
    server: Server,
    mac: Hmac<Sha256>,
    started: Instant,
    record: AuditRecord,
}

fn observe(request: &GetRequest) -> Box<OnRoundEnd> {
    let record = request.begin_audit();
    Box::new(|outcome| record.into_iter().for_each(|record| record.end(outcome)))
}

impl GetRequest {
    fn begin_audit(&self) -> Option<Box<OpenRecord>> {
        let settings = &self.server.shared.settings;
        let audit: &Settings = self.server.feature()?;
        let key = audit.key?;
        let started = Instant::now();
        let mac = Hmac::<Sha256>::new_from_slice(&key).expect("HMAC takes any key");
        let mut arguments = mac.clone();
        digest::feed_arguments(&mut arguments, self.values.iter());
        let prompt = self.prompt.as_ref().ok();
        let record = AuditRecord {
            time: SystemTime::now(),
            server: settings.name.clone(),
            version: settings.version.clone(),
            build_id: audit.build_id.clone(),
            policy_revision: settings.policy_revision.clone(),
            method: self.method(),
            prompt: prompt.map(|prompt| prompt.name().to_owned()),
            prompt_revision: prompt
                .and_then(|prompt| prompt.revision())
                .map(str::to_owned),
            principal: self.server.caller.principal().cloned(),
            client: self
                .client
                .as_ref()
                .and_then(|client| client.name())
                .map(str::to_owned),
            peer: match self.server.caller.peer {
                Peer::Address(address) => Some(address.to_canonical()),
                _ => None,
            },
            traceparent: self.traceparent.as_deref().map(str::to_owned),
            arguments_digest: hex(arguments),
            result_hash: None,
            result_bytes: None,
            resources: Vec::new(),
            input_required: false,
            error: Some(ErrorKind::Cancelled),
            duration: Duration::ZERO,
        };
        Some(Box::new(OpenRecord {
            server: self.server.clone(),
            mac,
            started,
            record,
        }))
    }
}

impl OpenRecord {
    fn end(mut self: Box<Self>, outcome: &Result<Outcome, CallError>) {
        self.record.error = outcome.as_ref().err().map(CallError::kind);
        #[cfg(feature = "input")]
        {
            self.record.input_required = matches!(outcome, Ok(Outcome::InputRequired { .. }));
        }
        if let Ok(Outcome::Rendered(rendered)) = outcome {
            let mut json = Buffer::new();
            rendered.write_json(&mut json);
            self.record.result_hash = Some(hex(self.mac.clone().chain_update(&*json)));
            self.record.result_bytes = Some(json.len());
            let uris = rendered
                .messages
                .iter()
                .filter_map(|message| message.content.uri());
            self.record.resources = uris.map(str::to_owned).collect();
        }
    }
}

impl Drop for OpenRecord {
    fn drop(&mut self) {
        self.record.duration = self.started.elapsed();
        let audit = self.server.feature::<Settings>();
        for listener in audit.iter().flat_map(|audit| &audit.listeners) {
            if contain::call(|| listener(&self.record)).is_err() {
                log::fault(
                    "panic",
                    self.record.prompt.as_deref(),
                    "an audit hook panicked",
                );
            }
        }
    }
}

fn hex(mac: Hmac<Sha256>) -> String {
    digest::hex(&mac.finalize().into_bytes())
}

//! A prompt's questions as requests to the client, and the client's responses.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Client, envelope::Envelope};
use crate::{
    buffer::Buffer,
    json::{self, WriteJson},
    model::input::{Answer, InputSupport, Question, QuestionKind, Request, Response, Sample},
};

impl InputSupport {
    /// What a client's `capabilities` declare, less what its protocol version lacks.
    pub fn declared(capabilities: &Value, version: &str) -> Self {
        Self::of(&Client::new(version).with_capabilities(capabilities))
    }

    pub(crate) fn of(client: &Client) -> Self {
        let (declared, revision) = (client.capabilities, client.revision);
        let is_recent = revision.has_url_questions_and_form_lists();
        Self {
            forms: declared.forms && revision.has_forms(),
            form_lists: declared.forms && is_recent,
            urls: declared.urls && is_recent,
            roots: declared.roots,
            sampling: declared.sampling,
        }
    }
}

/// The client capability that a kind of question needs.
pub(crate) fn capability(kind: QuestionKind) -> Value {
    match kind {
        QuestionKind::Form => json!({"elicitation": {"form": {}}}),
        QuestionKind::Url => json!({"elicitation": {"url": {}}}),
        QuestionKind::Roots => json!({"roots": {}}),
        QuestionKind::Sampling => json!({"sampling": {}}),
    }
}

impl Question {
    /// The request's method.
    pub fn method(&self) -> &'static str {
        match self.kind() {
            QuestionKind::Form | QuestionKind::Url => "elicitation/create",
            QuestionKind::Roots => "roots/list",
            QuestionKind::Sampling => "sampling/createMessage",
        }
    }

    /// The request's `params`, as JSON. It is text so that a form's fields keep their order.
    pub fn params(&self) -> String {
        json::to_string(|out| self.write_params(out, None))
    }

    /// The `params` for a client that opened with `initialize`. `id` must be unique on this server.
    pub fn handshake_params(&self, id: &str) -> String {
        json::to_string(|out| self.write_params(out, Some(id)))
    }

    /// The response that a client would send for this answer.
    ///
    /// An accepted value is, for a form, an object of its fields or the value of its only field;
    /// for roots, an array of URIs; for sampling, the model's text; for a URL, anything.
    pub fn response(&self, answer: Answer<Value>) -> Value {
        let value = match answer {
            Answer::Accepted(value) => value,
            Answer::Declined => return json!({"action": "decline"}),
            Answer::Cancelled => return json!({"action": "cancel"}),
        };
        match (self.kind(), self.fields()) {
            (QuestionKind::Form, [only]) if !value.is_object() => {
                json!({"action": "accept", "content": {only: value}})
            }
            (QuestionKind::Form, _) => json!({"action": "accept", "content": value}),
            (QuestionKind::Url, _) => json!({"action": "accept"}),
            (QuestionKind::Roots, _) => {
                let root = |uri| json!({"uri": uri});
                json!({"roots": value.as_array().map(|uris| Value::from_iter(uris.iter().map(root)))})
            }
            (QuestionKind::Sampling, _) => {
                json!({"role": "assistant", "model": "", "content": {"type": "text", "text": value}})
            }
        }
    }

    /// The whole request, for a client that opened with `initialize`.
    pub(crate) fn to_request(&self, id: u64) -> Buffer {
        let mut out = Buffer::small();
        out.raw(r#"{"jsonrpc":"2.0","id":"#).value(&id);
        self.write_call(&mut out, Some(&id.to_string()));
        out.raw("}");
        out
    }

    fn write_call(&self, out: &mut Vec<u8>, elicitation_id: Option<&str>) {
        out.raw(r#","method":"#).string(self.method());
        self.write_params(out.raw(r#","params":"#), elicitation_id);
    }

    fn write_params(&self, out: &mut Vec<u8>, elicitation_id: Option<&str>) {
        out.object(|out| match &self.request {
            // Without `mode`, which defaults to forms and which 2025-06-18 lacks.
            Request::Form {
                message, schema, ..
            } => {
                out.raw(r#","message":"#).string(message);
                out.raw(r#","requestedSchema":"#).raw(schema);
            }
            Request::Url { message, url } => {
                out.optional(r#","elicitationId":"#, elicitation_id);
                out.raw(r#","message":"#).string(message);
                out.raw(r#","mode":"url","url":"#).string(url);
            }
            Request::Roots => {}
            Request::Sampling { text, max_tokens } => {
                let message = json!({"role": "user", "content": {"type": "text", "text": text}});
                out.raw(r#","maxTokens":"#).value(max_tokens);
                out.raw(r#","messages":"#).value(&[message]);
            }
        });
    }
}

impl Envelope<'_> {
    /// The result that asks questions under a stateless revision.
    pub(crate) fn input_required(self, out: &mut Vec<u8>, questions: &[Question], state: &str) {
        let fields = |out: &mut Vec<u8>| {
            out.raw(r#","inputRequests":"#).object(|out| {
                for question in questions {
                    out.raw(",").string(question.key()).raw(":");
                    out.object(|out| question.write_call(out, None));
                }
            });
            out.raw(r#","requestState":"#).string(state);
        };
        self.result_with(out, "input_required", fields, |_| {});
    }
}

/// An object that a client sent, nested at most `depth` deep. `[]` is an empty one.
pub(crate) fn read_object(text: &str, depth: usize) -> Option<Map<String, Value>> {
    match json::parse(text, depth).ok()? {
        Value::Object(object) => Some(object),
        Value::Array(items) if items.is_empty() => Some(Map::new()),
        _ => None,
    }
}

/// What a client's response to any kind of question says, if it says anything.
pub(crate) fn read_response(mut json: Value) -> Option<Answer<Response>> {
    let response = match json["action"].as_str() {
        Some("decline") => return Some(Answer::Declined),
        Some("cancel") => return Some(Answer::Cancelled),
        Some("accept") => match json["content"].take() {
            Value::Array(items) if items.is_empty() => Response::Agreed(Value::Null),
            content => Response::Agreed(content),
        },
        _ if json["roots"].is_array() => Response::Roots(Vec::deserialize(&json["roots"]).ok()?),
        _ => Response::Sample(read_sample(&json)?),
    };
    Some(Answer::Accepted(response))
}

fn read_sample(json: &Value) -> Option<Sample> {
    let blocks = match &json["content"] {
        Value::Array(blocks) => blocks.as_slice(),
        block => std::slice::from_ref(block),
    };
    let texts: Vec<_> = blocks
        .iter()
        .filter_map(|block| block["text"].as_str())
        .collect();
    let model = json["model"].as_str().filter(|_| !texts.is_empty())?;
    Some(Sample {
        text: texts.concat(),
        model: model.to_owned(),
    })
}

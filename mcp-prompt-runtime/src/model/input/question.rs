use serde_json::{Value, json};

use super::Answer;

/// The kinds of input that a prompt can ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[cfg(feature = "input")]
pub enum QuestionKind {
    /// The user fills in a form.
    Form,
    /// The user visits a URL.
    Url,
    /// The client lists its roots.
    Roots,
    /// The client asks its model.
    Sampling,
}

impl QuestionKind {
    /// The client capability that it needs.
    pub(crate) fn capability(self) -> Value {
        match self {
            Self::Form => json!({"elicitation": {"form": {}}}),
            Self::Url => json!({"elicitation": {"url": {}}}),
            Self::Roots => json!({"roots": {}}),
            Self::Sampling => json!({"sampling": {}}),
        }
    }
}

/// Which kinds of question a client can answer. The default is none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg(feature = "input")]
pub struct InputSupport {
    kinds: [bool; 4],
    /// Forms had no multiple choice before 2025-11-25.
    pub(super) form_lists: bool,
}

impl InputSupport {
    /// Every kind.
    pub const ALL: Self = Self {
        kinds: [true; 4],
        form_lists: true,
    };

    /// What a client's `capabilities` declare, less what its protocol version lacks.
    pub fn declared(capabilities: &Value, version: &str) -> Self {
        let has = |value: &Value, key: &str| value[key].is_object();
        let modes = Some(&capabilities["elicitation"]).filter(|modes| modes.is_object());
        let modes = modes.map(|modes| (has(modes, "form"), has(modes, "url")));
        Self::of(
            modes,
            has(capabilities, "roots"),
            has(capabilities, "sampling"),
            version,
        )
    }

    /// `modes` says, if elicitation is declared, whether it names forms and URLs.
    pub(crate) fn of(
        modes: Option<(bool, bool)>,
        roots: bool,
        sampling: bool,
        version: &str,
    ) -> Self {
        // With no mode named, the protocol means forms.
        let (form, url) = modes.map_or((false, false), |(form, url)| (form || !url, url));
        let has_modes = version >= "2025-11-25";
        Self {
            kinds: [
                form && version >= "2025-06-18",
                url && has_modes,
                roots,
                sampling,
            ],
            form_lists: form && has_modes,
        }
    }

    /// Less one kind.
    #[must_use]
    pub fn without(mut self, kind: QuestionKind) -> Self {
        self.kinds[kind as usize] = false;
        self
    }

    /// Whether the client can answer this kind.
    pub fn allows(self, kind: QuestionKind) -> bool {
        self.kinds[kind as usize]
    }
}

/// What a prompt asked, as a request to the client.
#[derive(Debug, Clone)]
#[cfg(feature = "input")]
pub struct Question {
    pub(super) key: String,
    pub(super) kind: QuestionKind,
    /// Text, not a tree, so that a form's fields keep their order.
    pub(super) params: String,
    /// A form's fields, in declaration order.
    pub(super) fields: Vec<String>,
}

impl Question {
    /// The name that the prompt gave it.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// What it asks for.
    pub fn kind(&self) -> QuestionKind {
        self.kind
    }

    /// The request's method.
    pub fn method(&self) -> &'static str {
        match self.kind {
            QuestionKind::Form | QuestionKind::Url => "elicitation/create",
            QuestionKind::Roots => "roots/list",
            QuestionKind::Sampling => "sampling/createMessage",
        }
    }

    /// The request's `params`, as JSON.
    pub fn params(&self) -> &str {
        &self.params
    }

    /// The `params` for a client that opened with `initialize`. `id` must be unique on this server.
    pub fn handshake_params(&self, id: &str) -> String {
        match (self.kind, self.params().strip_prefix('{')) {
            (QuestionKind::Url, Some(rest)) => format!(r#"{{"elicitationId":{},{rest}"#, json!(id)),
            _ => self.params().to_owned(),
        }
    }

    /// The names of a form's fields, in declaration order.
    pub fn fields(&self) -> &[String] {
        &self.fields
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
        match (self.kind, self.fields.as_slice()) {
            (QuestionKind::Form, [only]) if !value.is_object() => {
                json!({"action": "accept", "content": {only: value}})
            }
            (QuestionKind::Form, _) => json!({"action": "accept", "content": value}),
            (QuestionKind::Url, _) => json!({"action": "accept"}),
            (QuestionKind::Roots, _) => {
                let roots = value
                    .as_array()
                    .map(|uris| uris.iter().map(|uri| json!({"uri": uri})));
                json!({"roots": roots.map(Value::from_iter)})
            }
            (QuestionKind::Sampling, _) => {
                json!({"role": "assistant", "model": "", "content": {"type": "text", "text": value}})
            }
        }
    }
}

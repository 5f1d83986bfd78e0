//! What a prompt can ask, and which of it a client can answer.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Root, Sample};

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

/// Which kinds of question a client can answer. The default is none.
///
/// Give it to [`GetRequest::supporting`](crate::GetRequest::supporting), as to test a prompt's
/// fallback for a client that lacks one kind.
///
/// ```
/// use mcp_prompt::{InputSupport, QuestionKind};
///
/// let support = InputSupport::ALL.without(QuestionKind::Url);
/// assert!(support.allows(QuestionKind::Form) && !support.allows(QuestionKind::Url));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg(feature = "input")]
pub struct InputSupport {
    pub(crate) forms: bool,
    /// Forms with multiple choice.
    pub(crate) form_lists: bool,
    pub(crate) urls: bool,
    pub(crate) roots: bool,
    pub(crate) sampling: bool,
}

impl InputSupport {
    /// Every kind.
    pub const ALL: Self = Self {
        forms: true,
        form_lists: true,
        urls: true,
        roots: true,
        sampling: true,
    };

    /// Less one kind.
    #[must_use]
    pub fn without(mut self, kind: QuestionKind) -> Self {
        *self.flag(kind) = false;
        self
    }

    /// Whether the client can answer this kind.
    pub fn allows(mut self, kind: QuestionKind) -> bool {
        *self.flag(kind)
    }

    fn flag(&mut self, kind: QuestionKind) -> &mut bool {
        match kind {
            QuestionKind::Form => &mut self.forms,
            QuestionKind::Url => &mut self.urls,
            QuestionKind::Roots => &mut self.roots,
            QuestionKind::Sampling => &mut self.sampling,
        }
    }
}

/// What a prompt asked, as a request to the client.
#[derive(Debug, Clone)]
#[cfg(feature = "input")]
pub struct Question {
    pub(super) key: String,
    pub(crate) request: Request,
}

/// All that a question shows to whoever answers it.
#[derive(Debug, Clone, Serialize)]
pub(crate) enum Request {
    Form {
        message: String,
        /// JSON Schema, as text, so that the fields keep their order.
        schema: String,
        fields: Vec<String>,
    },
    Url {
        message: String,
        url: String,
    },
    Roots,
    Sampling {
        text: String,
        max_tokens: u32,
    },
}

/// What a client gave for a question that it did not refuse.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Response {
    /// The user agreed. For a form, this holds its fields.
    Agreed(Value),
    Roots(Vec<Root>),
    Sample(Sample),
}

impl Question {
    /// The name that the prompt gave it.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// What it asks for.
    pub fn kind(&self) -> QuestionKind {
        match self.request {
            Request::Form { .. } => QuestionKind::Form,
            Request::Url { .. } => QuestionKind::Url,
            Request::Roots => QuestionKind::Roots,
            Request::Sampling { .. } => QuestionKind::Sampling,
        }
    }

    /// The names of a form's fields, in declaration order.
    pub fn fields(&self) -> &[String] {
        match &self.request {
            Request::Form { fields, .. } => fields,
            _ => &[],
        }
    }
}

//! What a prompt gets back from a question.

use std::{error::Error, fmt};

use serde::{Deserialize, Serialize};

use super::QuestionKind;

/// What the user did with a question, from [`Context::ask`](crate::Context::ask).
///
/// ```
/// use mcp_prompt::Answer;
///
/// // Fall back where the prompt can do without the answer; elsewhere, use `.accepted()?`.
/// let language = |answer| match answer {
///     Answer::Accepted(language) => language,
///     Answer::Declined | Answer::Cancelled => "English",
/// };
/// assert_eq!(language(Answer::Accepted("Welsh")), "Welsh");
/// assert_eq!(language(Answer::Declined), "English");
/// assert!(Answer::<bool>::Declined.accepted().is_err());
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[must_use = "the user may have declined"]
#[cfg(feature = "input")]
pub enum Answer<T> {
    /// They answered.
    Accepted(T),
    /// They said no.
    Declined,
    /// They dismissed the question without choosing.
    Cancelled,
}

impl<T> Answer<T> {
    /// The value.
    ///
    /// # Errors
    ///
    /// The user declined or cancelled. Through `?`, the caller gets a -32602 that says so.
    pub fn accepted(self) -> Result<T, AskError> {
        match self {
            Self::Accepted(value) => Ok(value),
            Self::Declined => Err(AskError(Unanswered::Declined)),
            Self::Cancelled => Err(AskError(Unanswered::Cancelled)),
        }
    }
}

/// A folder or file that the client lets servers work in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg(feature = "input")]
pub struct Root {
    /// A `file:` URI.
    pub uri: String,
    /// A name for people.
    pub name: Option<String>,
}

/// What the client's model said.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg(feature = "input")]
pub struct Sample {
    /// The text of the reply.
    pub text: String,
    /// The model that the client used.
    pub model: String,
}

/// Why a question has no answer. Pass it on with `?`, and the caller is told why.
///
/// ```
/// use mcp_prompt::Context;
///
/// # #[tokio::main] async fn main() {
/// // This context has no client, so nobody can be asked.
/// let cx = Context::default();
/// let error = cx.ask::<String>("language", "Which language?").await.unwrap_err();
/// assert!(error.is_unsupported());
/// # }
/// ```
#[derive(Debug, Clone)]
#[cfg(feature = "input")]
pub struct AskError(pub(super) Unanswered);

#[derive(Debug, Clone)]
pub(crate) enum Unanswered {
    Unsupported(QuestionKind),
    Declined,
    Cancelled,
    /// The author's mistake.
    Misuse(String),
}

impl AskError {
    /// Whether the client cannot answer this kind of question. Through `?`, it gets -32021.
    pub fn is_unsupported(&self) -> bool {
        matches!(self.0, Unanswered::Unsupported(_))
    }
}

impl fmt::Display for AskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a question got no answer")
    }
}

impl Error for AskError {
    // The server finds `Unanswered` in the chain of sources, even if `anyhow` has wrapped this
    // error.
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&self.0)
    }
}

impl fmt::Display for Unanswered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(kind) => {
                let need = match kind {
                    QuestionKind::Form => "ask you a question",
                    QuestionKind::Url => "send you to a web page",
                    QuestionKind::Roots => "know which folders you have open",
                    QuestionKind::Sampling => "ask your model something first",
                };
                write!(
                    f,
                    "This prompt needs to {need}, and this app does not let it. Give any optional \
                     arguments that the prompt has, or run it in another app."
                )
            }
            Self::Declined => f.write_str("The prompt needs an answer that was declined."),
            Self::Cancelled => f.write_str("The prompt needs an answer that was cancelled."),
            Self::Misuse(problem) => f.write_str(problem),
        }
    }
}

impl Error for Unanswered {}

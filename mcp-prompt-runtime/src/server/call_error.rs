//! A failed request, as its caller sees it.

use std::fmt;

use serde_json::Value;

use super::{contain::Interrupted, pool::MOST_THREADS, rounds};
use crate::{
    log,
    model::{
        error::{ArgumentProblem, Failure, PromptError},
        prompt::Prompt,
    },
    wire::envelope,
};

/// Why a request failed. It displays what a remote caller is told, and nothing more.
///
/// ```
/// use mcp_prompt::{Argument, ErrorKind, Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let trip = Prompt::builder("trip").argument(Argument::of::<u32>("days")).render(|_| "Plan it.");
/// let server = Server::builder("travel", "1.0.0").without_registered().prompt(trip).build()?;
///
/// let error = server.get("trip", [("days", "a few")]).await.unwrap_err();
/// assert_eq!((error.kind(), error.code()), (ErrorKind::InvalidArguments, -32602));
/// assert_eq!(error.problems()[0].argument, "days");
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
pub struct CallError(Box<Parts>);

#[derive(Debug, Clone)]
struct Parts {
    kind: ErrorKind,
    message: String,
    problems: Vec<ArgumentProblem>,
    required_capabilities: Option<Value>,
    detail: Option<String>,
}

/// The class of a [`CallError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No such prompt, or one that this caller may not see.
    UnknownPrompt,
    /// Missing, unknown or bad arguments; see [`CallError::problems`].
    InvalidArguments,
    /// [`PromptError::invalid`], or another mistake in the request.
    Invalid,
    /// A `requestState` that is damaged, expired or made for another request.
    InvalidState,
    /// The prompt asked for a kind of input that the client did not declare.
    MissingCapability,
    /// Too many completions or tool calls from this caller.
    RateLimited,
    /// Too many requests, subscriptions, open questions or slow plain functions at once.
    Overloaded,
    /// The prompt or a hook returned an error.
    Handler,
    /// The prompt or a hook panicked.
    Panic,
    /// The prompt or a hook took too long.
    Deadline,
    /// The result is over the size limit.
    ResultTooLarge,
    /// The result has a bad MIME type, URI, priority or `_meta` key.
    MalformedResult,
    /// The caller cancelled or went away. Only audit records carry this.
    Cancelled,
}

impl ErrorKind {
    /// The stable name that errors carry as `data.class`, and spans as `error.type`.
    pub fn class(self) -> &'static str {
        self.class_and_code().0
    }

    /// The JSON-RPC error code.
    pub fn code(self) -> i32 {
        self.class_and_code().1
    }

    fn class_and_code(self) -> (&'static str, i32) {
        /// Outside the range that JSON-RPC reserves; named after HTTP's 429.
        const OVER_LIMIT: i32 = -31429;
        match self {
            Self::UnknownPrompt => ("unknown_prompt", -32602),
            Self::InvalidArguments => ("invalid_arguments", -32602),
            Self::Invalid => ("invalid", -32602),
            Self::InvalidState => ("invalid_state", -32602),
            Self::MissingCapability => ("missing_capability", -32021),
            Self::RateLimited => ("rate_limited", OVER_LIMIT),
            Self::Overloaded => ("overloaded", OVER_LIMIT),
            Self::Handler => ("handler_error", -32603),
            Self::Panic => ("panic", -32603),
            Self::Deadline => ("deadline", -32603),
            Self::ResultTooLarge => ("result_too_large", -32603),
            Self::MalformedResult => ("malformed_result", -32603),
            Self::Cancelled => ("cancelled", -32603),
        }
    }
}

impl CallError {
    /// A mistake of the caller's, told to them in these words.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(super) fn bad_cursor() -> Self {
        Self::invalid("The cursor is not valid; list again without one.")
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            kind,
            message: message.into(),
            problems: Vec::new(),
            required_capabilities: None,
            detail: None,
        }))
    }

    /// Names the client capabilities that the request lacked.
    pub(super) fn requiring(mut self, capabilities: Value) -> Self {
        self.0.required_capabilities = Some(capabilities);
        self
    }

    pub(crate) fn arguments(problems: Vec<ArgumentProblem>) -> Self {
        let mut error = Self::new(
            ErrorKind::InvalidArguments,
            ArgumentProblem::sentences(&problems),
        );
        error.0.problems = problems;
        error
    }

    /// A fault of the server's: `detail` is logged, and the caller gets only `message`.
    pub(super) fn fault(kind: ErrorKind, prompt: &Prompt, message: &str, detail: String) -> Self {
        log::failed_request(kind.class(), prompt.name(), &detail);
        let mut error = Self::new(kind, message);
        error.0.detail = Some(detail);
        error
    }

    pub(super) fn failed(kind: ErrorKind, prompt: &Prompt, detail: String) -> Self {
        Self::fault(
            kind,
            prompt,
            "The prompt failed; the server's log says why.",
            detail,
        )
    }

    pub(super) fn too_large(prompt: &Prompt, limit: usize) -> Self {
        let message = format!("The result is over the limit of {limit} bytes.");
        Self::fault(ErrorKind::ResultTooLarge, prompt, &message, message.clone())
    }

    /// The output of a prompt's code, or the error for its failure, panic or missed deadline.
    pub(super) fn unless_done<T>(
        prompt: &Prompt,
        ended: Result<Result<T, PromptError>, Interrupted>,
    ) -> Result<T, Self> {
        let told = |kind, message: String| Self::fault(kind, prompt, &message, message.clone());
        match ended {
            Ok(result) => result.map_err(|error| Self::from_prompt(prompt, error)),
            // The panic's message may quote an argument, so only the panic hook gets it.
            Err(Interrupted::Panic) => {
                Err(Self::failed(ErrorKind::Panic, prompt, "panicked".into()))
            }
            Err(Interrupted::Deadline(limit)) => Err(told(
                ErrorKind::Deadline,
                format!("The prompt did not finish within its limit of {limit:?}."),
            )),
            Err(Interrupted::NoThread) => Err(told(
                ErrorKind::Overloaded,
                format!(
                    "The server is at its limit of {MOST_THREADS} slow prompts; try again soon."
                ),
            )),
        }
    }

    fn from_prompt(prompt: &Prompt, error: PromptError) -> Self {
        if let Failure::Internal(cause) = &error.0
            && let Some(refusal) = rounds::unanswered(cause.as_ref())
        {
            return refusal;
        }
        match error.0 {
            Failure::Invalid(text) => Self::invalid(text),
            Failure::Arguments(problems) => Self::arguments(problems),
            Failure::Internal(_) => Self::failed(ErrorKind::Handler, prompt, error.to_string()),
        }
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The JSON-RPC error code.
    pub fn code(&self) -> i32 {
        self.0.kind.code()
    }

    /// What a remote caller is told.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Each missing, unknown or bad argument, in declaration order.
    pub fn problems(&self) -> &[ArgumentProblem] {
        &self.0.problems
    }

    /// What was logged about a fault of the server's. It is not for remote callers.
    pub fn detail(&self) -> Option<&str> {
        self.0.detail.as_deref()
    }

    /// The `data` of the JSON-RPC error.
    pub fn data(&self) -> Value {
        let lacking = self.0.required_capabilities.as_ref();
        envelope::error_data(self.0.kind.class(), &self.0.problems, lacking)
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for CallError {}

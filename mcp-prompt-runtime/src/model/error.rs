//! The errors that a prompt's own code and its arguments can end in.

use std::{error::Error, fmt};

use mcp_prompt_checks::spelling::clipped;

/// Why a prompt or a hook failed.
///
/// [`PromptError::invalid`] reaches the caller. Any other error that arrives through `?`, `anyhow`
/// included, is logged, and the caller learns only that the server failed.
///
/// ```
/// use mcp_prompt::PromptError;
///
/// fn ticket(id: u32) -> Result<String, PromptError> {
///     if id == 0 {
///         return Err(PromptError::invalid("Tickets are numbered from 1."));
///     }
///     Ok(std::fs::read_to_string(format!("tickets/{id}.md"))?)
/// }
///
/// assert_eq!(ticket(0).unwrap_err().to_string(), "Tickets are numbered from 1.");
/// ```
pub struct PromptError(pub(crate) Failure);

pub(crate) enum Failure {
    Invalid(String),
    /// In declaration order.
    Arguments(Vec<ArgumentProblem>),
    Internal(Box<dyn Error + Send + Sync>),
}

impl PromptError {
    /// A mistake of the caller's. They get this text, with the code -32602.
    pub fn invalid(text: impl Into<String>) -> Self {
        Self(Failure::Invalid(text.into()))
    }

    /// A fault of the server's. It is logged, and the caller gets -32603 without its text.
    pub fn internal(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(Failure::Internal(error.into()))
    }

    /// The refusal that `error` stands for, if it is an `ErrorData` of rmcp's that blames the caller.
    #[cfg_attr(not(feature = "rmcp"), expect(unused_variables))]
    pub(crate) fn from_rmcp(error: &(dyn Error + 'static)) -> Option<Self> {
        #[cfg(feature = "rmcp")]
        if let Some(rmcp::ErrorData { code, message, .. }) = error.downcast_ref() {
            use rmcp::model::ErrorCode as Code;
            let callers = [
                Code::INVALID_PARAMS,
                Code::INVALID_REQUEST,
                Code::RESOURCE_NOT_FOUND,
            ];
            return callers.contains(code).then(|| Self::invalid(&**message));
        }
        None
    }

    pub(crate) fn arguments(problems: Vec<ArgumentProblem>) -> Self {
        Self(Failure::Arguments(problems))
    }
}

// This is why `PromptError` cannot itself be an `Error`: the two `From`s would overlap.
impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for PromptError {
    fn from(error: E) -> Self {
        let error = error.into();
        Self::from_rmcp(&*error).unwrap_or_else(|| Self::internal(error))
    }
}

impl fmt::Display for PromptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Failure::Invalid(text) => f.write_str(text),
            Failure::Arguments(problems) => f.write_str(&ArgumentProblem::sentences(problems)),
            Failure::Internal(error) => f.write_str(&with_causes(&**error)),
        }
    }
}

impl fmt::Debug for PromptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The error's text, followed by that of each of its sources.
pub(crate) fn with_causes(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |&cause| cause.source());
    let texts: Vec<_> = chain.map(ToString::to_string).collect();
    texts.join(": ")
}

/// What is wrong with one argument of a request. It never holds the argument's value.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgumentProblem {
    /// The argument's name.
    pub argument: String,
    /// What is wrong, worded to follow the name: `is required`, `must be from 1 to 50`.
    pub problem: String,
}

impl ArgumentProblem {
    pub(crate) fn new(argument: &str, problem: impl Into<String>) -> Self {
        Self {
            argument: clipped(argument).to_owned(),
            problem: problem.into(),
        }
    }

    /// One sentence for each problem.
    pub(crate) fn sentences(problems: &[Self]) -> String {
        let sentence = |Self { argument, problem }: &Self| {
            format!(
                "`{}` {}.",
                argument.escape_debug(),
                problem.trim_end_matches('.')
            )
        };
        problems.iter().map(sentence).collect::<Vec<_>>().join(" ")
    }
}

//! Why a server could not be built, changed or served.

use std::{fmt, io};

/// Why a server could not be built, changed or served.
///
/// ```
/// use mcp_prompt::{Error, Prompt, Server, server::ProblemKind};
///
/// let greeting = || Prompt::builder("greet").render(|_| "Hello.");
/// let builder = Server::builder("twice", "1.0.0").without_registered();
/// let Err(Error::Invalid(problems)) = builder.prompts([greeting(), greeting()]).build() else {
///     panic!("two prompts cannot share a name");
/// };
/// assert_eq!(problems[0].kind, ProblemKind::DuplicateName);
/// assert_eq!(problems[0].prompt.as_deref(), Some("greet"));
/// ```
#[non_exhaustive]
pub enum Error {
    /// Every problem with the prompts or the settings.
    Invalid(Vec<Problem>),
    /// A socket or a stream failed.
    Io(io::Error),
}

/// One thing that is wrong with a prompt or a setting. It displays as one sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What sort of problem it is.
    pub kind: ProblemKind,
    /// The name of the prompt that has it.
    pub prompt: Option<String>,
    /// The file, and the line from 1, where it is.
    pub place: Option<(String, u32)>,
    /// What is wrong, and what to do about it.
    pub message: String,
}

/// The sorts of [`Problem`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The builder was given a bad value, or values that conflict.
    Setting,
    /// A prompt's definition has a mistake.
    Definition,
    /// Two prompts share a name or an alias.
    DuplicateName,
    /// A prompt takes state that the server was not given.
    MissingState,
    /// An update or a selection names a prompt that does not exist.
    UnknownPrompt,
    /// The lock file cannot be read or made, or the prompts differ from it.
    Lock,
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            prompt: None,
            place: None,
            message: message.into(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = &self.place {
            write!(f, "{file}:{line}: ")?;
        }
        if let Some(prompt) = &self.prompt {
            write!(f, "prompt `{prompt}`: ")?;
        }
        f.write_str(&self.message)
    }
}

impl Error {
    /// Succeeds if there are no problems.
    pub(crate) fn unless_empty(problems: Vec<Problem>) -> Result<(), Self> {
        match problems.is_empty() {
            true => Ok(()),
            false => Err(Self::Invalid(problems)),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Invalid(problems) => match problems.as_slice() {
                [only] => only.fmt(f),
                all => {
                    write!(f, "{} problems:", all.len())?;
                    all.iter().try_for_each(|one| write!(f, "\n  - {one}"))
                }
            },
        }
    }
}

// `main` prints this form, so it is the readable one.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

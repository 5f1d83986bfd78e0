//! Why a server could not be built, changed or served.

use std::{fmt, io};

/// Why a server could not be built, changed or served.
#[non_exhaustive]
pub enum Error {
    /// Every problem with the prompts or the settings, a sentence each.
    Invalid(Vec<String>),
    /// A socket or a stream failed.
    Io(io::Error),
}

impl Error {
    pub(crate) fn unless_empty(problems: Vec<String>) -> Result<(), Self> {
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
                [only] => f.write_str(only),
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

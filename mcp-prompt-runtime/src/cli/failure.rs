//! How a command ends when it does not succeed.

use std::{io, process::ExitCode};

use super::screen::{BAD, Screen};
use crate::{error::Error, review::examples::cause, server::CallError};

pub(super) enum Failure {
    /// A wrong command line, or a request for help or the version.
    Usage(clap::Error),
    Message(String),
    /// The command's own output says what is wrong.
    Reported,
}

impl Failure {
    pub(super) fn report(self) -> ExitCode {
        // There is nowhere left to report a failure to print.
        match self {
            Self::Usage(usage) => {
                let _ = usage.print();
                return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
            }
            Self::Reported => {}
            Self::Message(message) => {
                let mut screen = Screen::stderr();
                screen.styled(BAD, "error:").text(" ").line(message);
                let _ = screen.print();
            }
        }
        ExitCode::FAILURE
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        Self::Message(cause(&error).to_owned())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Message(error.to_string())
    }
}

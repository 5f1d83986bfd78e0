//! Letting a prompt return `Box<dyn Error>`. It is not `Send`, so it does not convert into a
//! [`PromptError`], and an impl of its own would overlap with the one for all that do.

use std::{error::Error, marker::PhantomData};

use crate::model::error::{PromptError, with_causes};

pub struct Returned<R, const RUNG: u8>(PhantomData<R>);
super::rungs!(Returned[R]: 0);

/// Starts probing the type that a prompt returned.
pub fn returned<R>(_: &R) -> Returned<R, 0> {
    Returned(PhantomData)
}

impl<T> Returned<Result<T, Box<dyn Error>>, 0> {
    pub fn sendable(&self, result: Result<T, Box<dyn Error>>) -> Result<T, PromptError> {
        result.map_err(sendable)
    }
}

impl<R> Returned<R, 1> {
    pub fn sendable(&self, output: R) -> R {
        output
    }
}

fn sendable(error: Box<dyn Error>) -> PromptError {
    // An unanswered question is the caller's doing, which the server tells by its type.
    #[cfg(feature = "input")]
    let error = match error.downcast::<crate::model::input::AskError>() {
        Ok(unanswered) => return PromptError::internal(*unanswered),
        Err(other) => other,
    };
    PromptError::from_rmcp(&*error).unwrap_or_else(|| PromptError::internal(with_causes(&*error)))
}

//! The limits on what goes into a prompt and what comes out.

use super::{CallError, ErrorKind};
use crate::{
    limits::Limits,
    model::{content::Rendered, error::ArgumentProblem, prompt::Prompt},
};

pub(super) fn check_sizes<'a>(
    count: usize,
    values: impl IntoIterator<Item = (&'a str, &'a str)>,
    limits: &Limits,
) -> Result<(), CallError> {
    let Limits {
        arguments,
        argument_bytes,
        ..
    } = *limits;
    if count > arguments {
        let message = format!("The request is over the limit of {arguments} arguments.");
        return Err(CallError::new(ErrorKind::InvalidArguments, message));
    }
    let mut problems = Vec::new();
    for (name, value) in values {
        if value.len() > argument_bytes {
            let problem = format!("is over the limit of {argument_bytes} bytes for one argument");
            problems.push(ArgumentProblem::new(name, problem));
        }
    }
    match problems.is_empty() {
        true => Ok(()),
        false => Err(CallError::arguments(problems)),
    }
}

pub(super) fn check_result(
    prompt: &Prompt,
    rendered: &Rendered,
    limits: &Limits,
) -> Result<(), CallError> {
    if rendered.is_larger_than(limits.result_bytes) {
        return Err(CallError::too_large(prompt, limits.result_bytes));
    }
    let checked = rendered.check();
    checked.map_err(|problem| CallError::failed(ErrorKind::MalformedResult, prompt, problem))
}

//! Matching what a caller sent with what a prompt declares, and gathering every problem.

use mcp_prompt_checks::spelling;
use smallvec::{SmallVec, smallvec};

use super::{Argument, Call, Values, argument::Fallback, parser::Site};
use crate::{
    limits::Limits,
    model::{
        context::Context,
        error::{ArgumentProblem, PromptError},
    },
};

/// Sorts the problems of unknown names after those of declared arguments.
const UNDECLARED: usize = usize::MAX;

/// The arguments of one call, while they are read.
pub struct Reader<'a> {
    call: Call<'a>,
    /// The text for each declared argument.
    sent: SmallVec<[Option<&'a str>; 8]>,
    /// Each with its argument's position.
    problems: Vec<(usize, ArgumentProblem)>,
    failure: Option<PromptError>,
}

impl<'a> Reader<'a> {
    /// Notes unknown and repeated names.
    pub fn new(call: Call<'a>) -> Self {
        let arguments = call.arguments;
        let mut reader = Self {
            call,
            sent: smallvec![None; arguments.len()],
            problems: Vec::new(),
            failure: None,
        };
        for (name, text) in call.values.iter() {
            match arguments.iter().position(|known| known.name() == name) {
                Some(index) if reader.sent[index].is_some() => {
                    reader.refuse(index, "is given more than once".to_owned());
                }
                Some(index) => reader.sent[index] = Some(text),
                None => reader.problems.push((UNDECLARED, unknown(name, arguments))),
            }
        }
        reader
    }

    pub(crate) fn context(&self) -> &'a Context {
        self.call.context
    }

    /// The text to read for an argument: the caller's, or else a default that is text.
    #[inline]
    pub(crate) fn text(&self, index: usize) -> Option<(&'a str, Site<'a>)> {
        let site = self.call.site(index);
        let sent = self.sent[index].filter(|text| site.argument.is_given(text));
        match (sent, &site.argument.options().default) {
            (Some(text), _) => Some((text, site)),
            (None, Some(Fallback::Text(text))) => Some((text, site)),
            (None, _) => None,
        }
    }

    #[cold]
    pub(crate) fn refuse(&mut self, index: usize, mut problem: String) {
        let argument = &self.call.arguments[index];
        let is_typed = argument.format.hint(None).is_some();
        if is_typed && self.sent[index].is_some_and(is_placeholder) {
            problem.push_str(". It looks like a `$` placeholder that the host did not fill in");
        }
        self.problems
            .push((index, ArgumentProblem::new(argument.name(), problem)));
    }

    #[cold]
    pub(crate) fn refuse_missing(&mut self, index: usize) {
        let problem = match self.sent[index] {
            Some(_) => "is required, and cannot be empty",
            None => "is required",
        };
        self.refuse(index, problem.to_owned());
    }

    /// Notes that a parameter could not be injected, which outranks any problem of an argument.
    #[cold]
    pub(crate) fn fail(&mut self, error: PromptError) {
        self.failure.get_or_insert(error);
    }

    /// One error for all that went wrong.
    #[inline]
    pub fn finish(&mut self) -> Result<(), PromptError> {
        match self.failure.is_none() && self.problems.is_empty() {
            true => Ok(()),
            false => Err(self.error()),
        }
    }

    #[cold]
    fn error(&mut self) -> PromptError {
        self.failure.take().unwrap_or_else(|| {
            self.problems.sort_by_key(|&(index, _)| index);
            self.problems
                .dedup_by(|(_, a), (_, b)| a.argument == b.argument);
            PromptError::arguments(
                self.problems
                    .drain(..)
                    .map(|(_, problem)| problem)
                    .collect(),
            )
        })
    }
}

impl<'a> Site<'a> {
    /// For reading a default while no request is at hand.
    pub(crate) fn of_default(argument: &'a Argument, values: &'a Values) -> Self {
        let json_depth = Limits::default().json_depth;
        Self {
            argument,
            values,
            json_depth,
        }
    }
}

#[cold]
pub(crate) fn unknown(name: &str, arguments: &[Argument]) -> ArgumentProblem {
    let names = arguments.iter().map(Argument::name);
    let advice = match spelling::nearest(name, names.clone()) {
        Some(nearest) => format!("the nearest is `{nearest}`"),
        None if arguments.is_empty() => "it takes none".to_owned(),
        None => format!("it takes `{}`", names.collect::<Vec<_>>().join("`, `")),
    };
    ArgumentProblem::new(name, format!("is not an argument of this prompt; {advice}"))
}

/// `$1`, `${1}` or `$ARGUMENTS`, which some hosts send when they list a prompt as a command.
fn is_placeholder(text: &str) -> bool {
    text.trim().strip_prefix('$').is_some_and(|name| {
        let name = name.trim_start_matches('{').trim_end_matches('}');
        name == "ARGUMENTS" || (name.len() <= 2 && name.parse::<u8>().is_ok())
    })
}

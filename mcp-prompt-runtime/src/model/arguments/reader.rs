//! Matching what a caller sent with what a prompt declares, and gathering every problem.

use mcp_prompt_checks::spelling;
use smallvec::{SmallVec, smallvec};

use super::{Argument, Call, Input};
use crate::model::error::{ArgumentProblem, PromptError};

/// Sorts the problems of unknown names after those of declared arguments.
const UNDECLARED: usize = usize::MAX;

/// The arguments of one call, while they are read.
pub struct Reader<'a> {
    pub(crate) call: Call<'a>,
    /// The text for each declared argument.
    sent: SmallVec<[Option<&'a str>; 8]>,
    /// The position after the last that was looked up.
    next: usize,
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
            next: 0,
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

    /// The position of the argument with this name. They are mostly read in order, so the one after
    /// the last is tried first.
    #[inline]
    pub(crate) fn position(&mut self, name: &str) -> Option<usize> {
        let arguments = self.call.arguments;
        let mut positions = (self.next..arguments.len()).chain(0..self.next);
        let position = positions.find(|&at| arguments[at].name() == name)?;
        self.next = position + 1;
        Some(position)
    }

    /// Reads an argument from the caller's text, or else from a default that is text.
    ///
    /// It gives `None` after noting a problem, and `Some(None)` if there is no text to read.
    #[inline]
    pub(crate) fn read<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(Input<'a>) -> Result<T, String>,
    ) -> Option<Option<T>> {
        let (argument, sent) = (&self.call.arguments[index], self.sent[index]);
        let given = sent.and_then(|text| self.call.given(argument, text));
        let result = match given.or_else(|| Input::of_default(argument)) {
            Some(input) => read(input).map(Some),
            None if !argument.is_required() => Ok(None),
            None if sent.is_some() => Err("is required, and cannot be empty".to_owned()),
            None => Err("is required".to_owned()),
        };
        result.map_err(|problem| self.refuse(index, problem)).ok()
    }

    #[cold]
    fn refuse(&mut self, index: usize, mut problem: String) {
        let argument = &self.call.arguments[index];
        let is_typed = argument.format.hint(None).is_some();
        if is_typed && self.sent[index].is_some_and(is_placeholder) {
            problem.push_str(". It looks like a `$` placeholder that the host did not fill in");
        }
        self.problems
            .push((index, ArgumentProblem::new(argument.name(), problem)));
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

/// The problem of a name that is not among the arguments.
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

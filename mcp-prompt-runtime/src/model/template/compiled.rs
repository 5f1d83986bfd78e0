//! A template that is ready to render, and what the log says when a render fails.

use std::{error::Error as _, fmt};

use mcp_prompt_checks::template::{
    Checked, File, Input, Kind, MOST_SHOWN, Problem, Usage, after_lines, check, split_path,
};
use minijinja::{Environment, Error, ErrorKind, Value};

use super::{budget, engine, output, serialize::to_value};
use crate::model::{content::Rendered, error::PromptError};

/// The most of a template's line that the log quotes.
const MOST_QUOTED_CHARS: usize = 400;

/// A checked template with its partials.
pub(crate) struct Compiled {
    environment: Environment<'static>,
    /// The main template comes first.
    files: Vec<File>,
    used: Vec<String>,
}

impl Compiled {
    /// Checks and compiles the `body` of the file at `path`, which has `lines_before` it. Each
    /// argument comes with its choices, if it has any. `read` gives the text of a partial.
    pub(crate) fn load(
        path: &str,
        body: &str,
        lines_before: usize,
        arguments: &[(&str, &[&str])],
        read: &mut dyn FnMut(&str) -> Result<String, String>,
    ) -> Result<Self, Vec<Problem>> {
        let names: Vec<_> = arguments.iter().map(|&(name, _)| name).collect();
        let checked = check(Input {
            path,
            read: &mut |name| match name == split_path(path).1 {
                true => Ok(after_lines(lines_before, body)),
                false => read(name),
            },
            supplied: &names,
            how_to_supply: |_| "add it to `arguments`".to_owned(),
        });
        let limited = arguments.iter().filter(|(_, choices)| !choices.is_empty());
        let kinds: Vec<_> = limited
            .map(|&(name, choices)| (name, Kind::Choice(choices)))
            .collect();
        Self::new(checked, Kind::Fields(&kinds))
    }

    /// Compiles a template, unless it has problems or compares a choice with other text.
    pub(super) fn new(checked: Checked, values: Kind<'_>) -> Result<Self, Vec<Problem>> {
        let mut problems = checked.problems;
        for mut comparison in checked.comparisons {
            let path: Vec<_> = comparison.path.iter().map(String::as_str).collect();
            let compared_with = Some(comparison.text.as_str());
            if let Some(choices) = values.refuses(Usage {
                path: &path,
                compared_with,
            }) {
                comparison.problem.text += &choices.join(", ");
                problems.push(comparison.problem);
            }
        }
        if !problems.is_empty() {
            problems.truncate(MOST_SHOWN);
            return Err(problems);
        }
        let mut environment = engine::environment();
        for file in &checked.files {
            // Guards add to the nesting, which the parser limits.
            if let Err(error) = environment.add_template_owned(file.name.clone(), file.prepared()) {
                return Err(vec![Problem {
                    file: file.name.clone(),
                    line: error.line(),
                    text: error.detail().unwrap_or("cannot be compiled").to_owned(),
                    unsupplied: None,
                }]);
            }
        }
        Ok(Self {
            environment,
            files: checked.files,
            used: checked.used,
        })
    }

    /// Whether the template reads the value of this name.
    pub(crate) fn uses(&self, name: &str) -> bool {
        self.used.iter().any(|used| used == name)
    }

    /// Renders with values as JSON, where `null` is one that was not given.
    pub(crate) fn render_json<'a>(
        &self,
        values: impl IntoIterator<Item = (&'a str, serde_json::Value)>,
        result_bytes: usize,
    ) -> Result<Rendered, PromptError> {
        let values = values
            .into_iter()
            .map(|(name, value)| (name, to_value(&value)));
        self.render(Value::from_pairs(values), result_bytes)
    }

    pub(super) fn render(
        &self,
        values: Value,
        result_bytes: usize,
    ) -> Result<Rendered, PromptError> {
        // Fuel is a setting of the environment, so a server with a raised limit needs a copy.
        let fuel = Some(budget::fuel(result_bytes));
        let mut copy = (fuel != self.environment.fuel()).then(|| self.environment.clone());
        copy.iter_mut().for_each(|copy| copy.set_fuel(fuel));
        let environment = copy.as_ref().unwrap_or(&self.environment);
        let rendered = output::collect(result_bytes, |writer| {
            let template = environment.get_template(&self.files[0].name)?;
            template.render_captured_to(values, writer).map(drop)
        });
        rendered.map_err(|error| PromptError::internal(self.describe(&error)))
    }

    /// Most of minijinja's details can quote a value, so the template's own line is given instead.
    fn describe(&self, error: &Error) -> String {
        let causes = std::iter::successors(Some(error), |&error| error.source()?.downcast_ref());
        let cause = causes.clone().last().unwrap_or(error);
        let placed = causes.filter(|error| error.line().is_some()).last();
        let name = placed.and_then(Error::name).unwrap_or(&self.files[0].name);
        let line = placed.and_then(Error::line).unwrap_or(1);
        let reason = cause
            .source()
            .and_then(|source| source.downcast_ref::<Reason>());
        let what = match (cause.kind(), cause.detail(), reason) {
            (_, _, Some(reason)) => reason.to_string(),
            (ErrorKind::WriteFailure, ..) => {
                return format!("{name}: the result is over the `result_bytes` limit");
            }
            (ErrorKind::OutOfFuel, ..) => {
                "the render needs more work or memory than the `result_bytes` limit allows"
                    .to_owned()
            }
            // These name a field or a method, as the template spells it.
            (kind @ (ErrorKind::UndefinedError | ErrorKind::UnknownMethod), Some(detail), _) => {
                format!("{kind}: {detail}")
            }
            (kind, ..) => {
                let file = self.files.iter().find(|file| file.name == name);
                let text = file.and_then(|file| file.text.lines().nth(line.saturating_sub(1)));
                let text = text.unwrap_or_default().trim();
                format!("{kind} in `{text:.MOST_QUOTED_CHARS$}`")
            }
        };
        format!("{name}:{line}: {what}")
    }
}

/// An error whose reason is ours, and so holds no value and may be logged.
pub(crate) fn explained(reason: &'static str) -> Error {
    Error::from(ErrorKind::InvalidOperation).with_source(Reason(reason))
}

#[derive(Debug)]
struct Reason(&'static str);

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Reason {}

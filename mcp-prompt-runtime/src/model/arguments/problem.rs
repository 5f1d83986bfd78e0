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
            argument: mcp_prompt_checks::spelling::clipped(argument).to_owned(),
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

//! What is wrong with a file, for the log and for `check`.

use std::fmt;

use mcp_prompt_checks::front_matter::Mistake;

use crate::{
    error::{Problem, ProblemKind},
    log,
};

/// One error or warning about a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct FileFinding {
    pub(crate) file: String,
    pub(crate) line: u32,
    /// The name of the prompt that the file is, or would be.
    pub(crate) prompt: String,
    /// An error fails `check`, and a warning only `check --strict`.
    pub(crate) is_error: bool,
    /// A stable name for the kind of finding.
    pub(crate) rule: &'static str,
    pub(crate) message: String,
}

impl FileFinding {
    /// The rule for a `SKILL.md` that is no valid skill. It is logged even as a warning.
    pub(super) const NOT_A_SKILL: &str = "not-a-skill";

    pub(super) fn is_logged(&self) -> bool {
        self.is_error || self.rule == Self::NOT_A_SKILL
    }

    pub(super) fn log(&self) {
        log::warning(self.rule, None, &self.to_string());
    }

    pub(super) fn error(file: &str, prompt: &str, rule: &'static str, mistake: Mistake) -> Self {
        Self {
            file: file.to_owned(),
            line: mistake.line,
            prompt: prompt.to_owned(),
            is_error: true,
            rule,
            message: mistake.message,
        }
    }
}

impl fmt::Display for FileFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)
    }
}

impl From<FileFinding> for Problem {
    fn from(finding: FileFinding) -> Self {
        Self {
            prompt: Some(finding.prompt),
            place: Some((finding.file, finding.line)),
            ..Self::new(ProblemKind::Definition, finding.message)
        }
    }
}

/// The file cannot be served. Its [`Notes`] say why.
pub(super) struct Refused;

/// Collects the findings about one file.
pub(super) struct Notes<'a> {
    pub(super) file: &'a str,
    pub(super) prompt: &'a str,
    pub(super) findings: &'a mut Vec<FileFinding>,
}

impl Notes<'_> {
    pub(super) fn refuse(&mut self, mistake: Mistake) -> Refused {
        self.error("bad-file", mistake);
        Refused
    }

    pub(super) fn error(&mut self, rule: &'static str, mistake: Mistake) {
        let finding = FileFinding::error(self.file, self.prompt, rule, mistake);
        self.findings.push(finding);
    }

    pub(super) fn warn(&mut self, rule: &'static str, mistake: Mistake) {
        self.findings.push(FileFinding {
            is_error: false,
            ..FileFinding::error(self.file, self.prompt, rule, mistake)
        });
    }
}

//! The checks that a prompt must pass to join a server's catalog.

use crate::{error::ProblemKind, model::prompt::Prompt, type_map::TypeMap};

/// The server's settings that apply to every prompt in its catalog.
#[derive(Default)]
pub(crate) struct Rules {
    pub(crate) tool_tags: Vec<String>,
    pub(crate) schema_meta_key: Option<String>,
    pub(crate) is_public: bool,
}

impl Rules {
    pub(crate) fn is_tool(&self, prompt: &Prompt) -> bool {
        self.tool_tags.iter().any(|tag| prompt.has_tag(tag))
    }

    pub(super) fn problems(&self, prompt: &Prompt, states: &TypeMap) -> Vec<(ProblemKind, String)> {
        let mut problems = prompt.problems();
        if self.is_public && prompt.is_restricted() {
            problems.push("it is hidden from some callers, so drop `public_list()`".to_owned());
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        if self.is_tool(prompt)
            && (prompt.name().len() > 128 || !prompt.name().chars().all(is_plain))
        {
            problems.push("a tool's name is at most 128 letters, digits, `_`, `-` and `.`".into());
        }
        let needed = prompt.about.states.iter();
        let missing = needed.filter(|(id, _)| !states.contains(*id)).map(|(_, name)| {
            let message = format!("it takes `State<{name}>`; give the builder one with `.state(..)`, or with `.shared_state(..)` if it is in an `Arc`");
            (ProblemKind::MissingState, message)
        });
        let mistakes = problems
            .into_iter()
            .map(|message| (ProblemKind::Definition, message));
        mistakes.chain(missing).collect()
    }
}

//! Which of the program's `#[prompt]`s a server takes.

use std::sync::Arc;

use crate::{
    error::{Problem, ProblemKind},
    model::{prompt, prompt::Prompt},
};

const UNLINKED: &str =
    "a crate of prompts that the source never names is left out, so add `use that_crate as _;`";

#[derive(Default)]
pub(super) struct Selection {
    pub(super) selectors: Vec<Selector>,
    pub(super) takes_none: bool,
}

pub(super) enum Selector {
    Module(String),
    Tag(String),
}

impl Selector {
    fn matches(&self, prompt: &Prompt) -> bool {
        match self {
            Self::Tag(tag) => prompt.has_tag(tag),
            Self::Module(path) => {
                let rest = prompt.location().module.strip_prefix(path.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
            }
        }
    }

    fn found_nothing(&self) -> String {
        match self {
            Self::Tag(tag) => format!("no `#[prompt]` has the tag `{tag}`; {UNLINKED}"),
            Self::Module(path) => format!(
                "no `#[prompt]` is in the module `{path}` (paths start with the crate's name, as \
                 in `module_path!()`); {UNLINKED}"
            ),
        }
    }
}

impl Selection {
    /// The selected prompts, in source order, since the linker's order changes between builds.
    pub(super) fn prompts(
        &self,
        has_others: bool,
        problems: &mut Vec<Problem>,
    ) -> Vec<Arc<Prompt>> {
        let takes_all = self.selectors.is_empty();
        if takes_all && self.takes_none {
            return Vec::new();
        }
        let is_selected = |p: &Prompt| takes_all || self.selectors.iter().any(|s| s.matches(p));
        let mut prompts: Vec<_> = prompt::registered()
            .filter(is_selected)
            .map(Arc::new)
            .collect();
        prompts.sort_by(|a, b| (a.location(), a.name()).cmp(&(b.location(), b.name())));
        let unmatched = self
            .selectors
            .iter()
            .filter(|s| !prompts.iter().any(|p| s.matches(p)));
        let unknown = |message| Problem::new(ProblemKind::UnknownPrompt, message);
        problems.extend(unmatched.map(Selector::found_nothing).map(unknown));
        if takes_all && prompts.is_empty() && !has_others {
            problems.push(unknown(format!(
                "the program has no `#[prompt]`; {UNLINKED}"
            )));
        }
        prompts
    }
}

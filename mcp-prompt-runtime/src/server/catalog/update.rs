//! Changes to a catalog, checked together and applied all or not at all.

use std::sync::Arc;

use super::Wording;
use crate::model::prompt::Prompt;

/// Changes for [`Server::update`](crate::Server::update), applied in order.
///
/// Each update copies the list of prompts, so put many changes in one.
///
/// ```
/// use mcp_prompt::{Prompt, Server, Update};
///
/// let prompt = |name| Prompt::builder(name).render(|_| "Hello.");
/// let server = Server::builder("live", "1.0.0").without_registered().prompt(prompt("old")).build()?;
///
/// server.update(Update::new().remove("old").add(prompt("new")))?;
/// assert!(server.has_prompt("new") && !server.has_prompt("old"));
/// # Ok::<(), mcp_prompt::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Update(pub(super) Vec<Step>);

#[derive(Debug)]
pub(super) enum Step {
    Add(Arc<Prompt>),
    Replace(Arc<Prompt>),
    Remove(String),
    Clear,
    Reword(String, Box<Wording>),
}

impl Step {
    /// The name of the prompt that it changes. Empty for a step that changes them all.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Add(prompt) | Self::Replace(prompt) => prompt.name(),
            Self::Remove(name) | Self::Reword(name, _) => name,
            Self::Clear => "",
        }
    }
}

impl Update {
    /// No changes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a prompt, whose name must be free.
    #[expect(clippy::should_implement_trait, reason = "this is not arithmetic")]
    pub fn add(self, prompt: Prompt) -> Self {
        self.then(Step::Add(Arc::new(prompt)))
    }

    /// Adds a prompt, in place of the one with its name if there is one.
    pub fn replace(self, prompt: Prompt) -> Self {
        self.then(Step::Replace(Arc::new(prompt)))
    }

    /// Removes the prompt with this name, which must exist.
    pub fn remove(self, name: impl Into<String>) -> Self {
        self.then(Step::Remove(name.into()))
    }

    /// Removes every prompt, so that those added next make up the whole catalog.
    pub fn clear(self) -> Self {
        self.then(Step::Clear)
    }

    /// Overrides a descriptor's wording, also for any prompt that later takes this name.
    pub fn reword(self, name: impl Into<String>, wording: Wording) -> Self {
        self.then(Step::Reword(name.into(), Box::new(wording)))
    }

    pub(crate) fn adding(prompts: impl Iterator<Item = Arc<Prompt>>) -> Self {
        Self(prompts.map(Step::Add).collect())
    }

    /// Like [`add`](Self::add), for a prompt that its source keeps too.
    #[cfg(feature = "files")]
    pub(crate) fn add_shared(self, prompt: Arc<Prompt>) -> Self {
        self.then(Step::Add(prompt))
    }

    fn then(mut self, step: Step) -> Self {
        self.0.push(step);
        self
    }
}

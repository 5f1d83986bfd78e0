//! What `list` and `show` need to know of skills.

use std::sync::Arc;

use crate::{model::prompt::Prompt, server::Server, wire::descriptor::Listing};

impl Server {
    /// The skills that the caller may see and that are no prompts.
    pub(super) fn only_skills(&self) -> Vec<Arc<Prompt>> {
        let snapshot = self.catalog().snapshot();
        let skills = self.visible(&snapshot, Listing::Skills);
        skills
            .filter(|skill| skill.is_only_skill())
            .cloned()
            .collect()
    }

    /// The prompt's entry in `skills/list` as JSON, if it is a skill.
    pub(super) fn entry_of(&self, prompt: &Prompt) -> Option<String> {
        self.skill_entry(&prompt.skill_uri()?).ok()
    }
}

//! A function that is also a skill.

use std::sync::Arc;

use mcp_prompt_checks::skill::{description_problem, name_problem};

use crate::model::prompt::{Prompt, PromptBuilder, skill::Skill};

#[cfg(feature = "skills")]
impl PromptBuilder {
    /// Also offers it as a skill, whose text is made for each caller who reads it. It needs a
    /// description, and no required argument.
    ///
    /// In the skill's name, `_` becomes `-`. What comes before a `.` becomes a folder of its URI,
    /// so `ops.daily_report` is at `skill://ops/daily-report/SKILL.md`.
    pub fn skill(mut self) -> Self {
        let (folders, name) = (self.0.name.rsplit_once('.')).unwrap_or(("", &self.0.name));
        self.0.skill = Some(Arc::new(Skill {
            root: Skill::root_of(&folders.replace('.', "/"), &name.replace('_', "-")),
            is_prompt: true,
            manifest: None,
        }));
        self.0.more_problems = Some(Arc::new(problems));
        self
    }
}

fn problems(prompt: &Prompt) -> Vec<String> {
    let name = name_problem(prompt.as_skill().map_or("", Skill::name));
    let name = name.map(|problem| format!("as a skill's, its name {problem}"));
    let description = description_problem(prompt.description().unwrap_or_default());
    let description = description.map(|problem| format!("as a skill's, its description {problem}"));
    let required = prompt.arguments().iter().filter(|one| one.is_required());
    let required = required.map(|argument| {
        let name = argument.name();
        format!("a skill is read without arguments, so give `{name}` a default or make it optional")
    });
    name.into_iter()
        .chain(description)
        .chain(required)
        .collect()
}

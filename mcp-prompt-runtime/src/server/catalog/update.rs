//! Changes to a catalog, checked together and applied all or not at all.

use std::{collections::HashMap, sync::Arc};

use mcp_prompt_checks::spelling;

use super::{Rules, Snapshot, Wording, names::Names};
use crate::{
    error::{Error, Problem, ProblemKind},
    model::prompt::Prompt,
    type_map::TypeMap,
};

/// Changes for [`Server::update`](crate::Server::update), applied in order.
#[derive(Debug, Default)]
#[must_use]
pub struct Update(Vec<Step>);

#[derive(Debug)]
enum Step {
    Add(Arc<Prompt>),
    Replace(Arc<Prompt>),
    Remove(String),
    Clear,
    Reword(String, Box<Wording>),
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

    fn then(mut self, step: Step) -> Self {
        self.0.push(step);
        self
    }

    pub(super) fn applied_to(
        self,
        before: &Snapshot,
        rules: &Rules,
        states: &TypeMap,
    ) -> Result<Snapshot, Error> {
        let mut draft = Draft {
            prompts: before.names.with_room_for(self.0.len()),
            wordings: before.wordings.clone(),
            problems: Vec::new(),
            rules,
            states,
        };
        for step in self.0 {
            match step {
                Step::Add(prompt) => draft.insert(prompt, false),
                Step::Replace(prompt) => draft.insert(prompt, true),
                Step::Remove(name) => drop(draft.take(&name, "remove")),
                Step::Clear => draft.prompts = Names::default(),
                Step::Reword(name, wording) => draft.reword(name, *wording),
            }
        }
        draft.finish()
    }
}

struct Draft<'a> {
    prompts: Names,
    wordings: HashMap<String, Vec<Wording>>,
    problems: Vec<Problem>,
    rules: &'a Rules,
    states: &'a TypeMap,
}

impl Draft<'_> {
    fn insert(&mut self, mut prompt: Arc<Prompt>, may_replace: bool) {
        for (kind, problem) in self.rules.problems(&prompt, self.states) {
            self.problems.push(about(&prompt, kind, problem));
        }
        for wording in self.wordings.get(prompt.name()).into_iter().flatten() {
            wording.apply(Arc::make_mut(&mut prompt));
        }
        match self.prompts.get(prompt.name()) {
            Some(holder) if !may_replace => {
                self.problems.push(taken(prompt.name(), &prompt, holder))
            }
            _ => self.shelve(prompt),
        }
    }

    fn shelve(&mut self, mut prompt: Arc<Prompt>) {
        if let Some(key) = &self.rules.schema_meta_key {
            let schema = prompt.input_schema();
            Arc::make_mut(&mut prompt)
                .about
                .meta
                .insert(key.clone(), schema);
        }
        self.prompts.insert(prompt);
    }

    fn take(&mut self, name: &str, action: &str) -> Option<Arc<Prompt>> {
        let prompt = self.prompts.remove(name);
        if prompt.is_none() {
            let sorted = self.prompts.sorted();
            let nearest = spelling::nearest(name, sorted.iter().map(|prompt| prompt.name()));
            let hint = nearest
                .map(|n| format!("; did you mean `{n}`?"))
                .unwrap_or_default();
            self.problems.push(Problem::new(
                ProblemKind::UnknownPrompt,
                format!("there is no prompt `{name}` to {action}{hint}"),
            ));
        }
        prompt
    }

    fn reword(&mut self, name: String, wording: Wording) {
        let Some(mut prompt) = self.take(&name, "reword") else {
            return;
        };
        for (argument, _) in &wording.arguments {
            if prompt.arguments().iter().all(|own| own.name() != argument) {
                let problem = format!("it has no argument `{argument}` to reword");
                self.problems
                    .push(about(&prompt, ProblemKind::Definition, problem));
            }
        }
        wording.apply(Arc::make_mut(&mut prompt));
        self.shelve(prompt);
        let history = self.wordings.entry(name).or_default();
        history.retain(|earlier| !wording.covers(earlier));
        history.push(wording);
    }

    fn finish(mut self) -> Result<Snapshot, Error> {
        let sorted = self.prompts.sorted();
        for prompt in &sorted {
            for alias in prompt.aliases() {
                if let Some(holder) = self.prompts.get(alias) {
                    self.problems.push(taken(alias, prompt, holder));
                }
                self.prompts.add_alias(alias, prompt);
            }
        }
        Error::unless_empty(self.problems)?;
        Ok(Snapshot::new(
            sorted,
            self.prompts,
            self.wordings,
            self.rules,
        ))
    }
}

fn about(prompt: &Prompt, kind: ProblemKind, message: String) -> Problem {
    let location = prompt.location();
    Problem {
        prompt: Some(prompt.name().to_owned()),
        place: Some((location.file.to_owned(), location.line)),
        ..Problem::new(kind, message)
    }
}

fn taken(name: &str, prompt: &Prompt, holder: &Prompt) -> Problem {
    let problem = format!("the name `{name}` is also used at {}", holder.location());
    about(prompt, ProblemKind::DuplicateName, problem)
}

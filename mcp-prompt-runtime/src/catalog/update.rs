//! Changes to a catalog, checked together and applied all or not at all.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::Snapshot;
use crate::{Error, Prompt, context::States, spelling};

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
    Reword(String, Wording),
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
        self.then(Step::Reword(name.into(), wording))
    }

    fn then(mut self, step: Step) -> Self {
        self.0.push(step);
        self
    }

    pub(super) fn applied_to(
        self,
        before: &Snapshot,
        rules: &Rules,
        states: &States,
    ) -> Result<Snapshot, Error> {
        let prompts = before.sorted(super::Listing::Prompts).iter();
        let mut draft = Draft {
            prompts: prompts.map(|p| (p.name().to_owned(), p.clone())).collect(),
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
                Step::Clear => draft.prompts.clear(),
                Step::Reword(name, wording) => draft.reword(name, wording),
            }
        }
        draft.finish()
    }
}

/// A deployment's own words for a descriptor. What is not set stays as the author wrote it, and
/// empty text leaves a field out.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Wording {
    title: Option<String>,
    description: Option<String>,
    arguments: Vec<(String, Wording)>,
}

impl Wording {
    /// Changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the title.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Sets the description.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = Some(description.into());
        self
    }

    /// Sets the title or description of one argument.
    pub fn argument(mut self, name: impl Into<String>, wording: Self) -> Self {
        self.arguments.push((name.into(), wording));
        self
    }

    fn apply(&self, prompt: &mut Prompt) {
        let about = &mut prompt.about;
        self.overwrite(&mut about.title, &mut about.description);
        for (name, wording) in &self.arguments {
            if let Some(argument) = about.arguments.iter_mut().find(|a| a.name() == name) {
                wording.overwrite(&mut argument.title, &mut argument.description);
            }
        }
    }

    fn overwrite(&self, title: &mut Option<String>, description: &mut Option<String>) {
        for (own, listed) in [(&self.title, title), (&self.description, description)] {
            if own.is_some() {
                *listed = own.clone().filter(|text| !text.is_empty());
            }
        }
    }

    /// Whether this sets everything that `earlier` does.
    fn covers(&self, earlier: &Self) -> bool {
        let covered = |(name, earlier): &(String, Self)| {
            self.arguments
                .iter()
                .any(|(own, later)| own == name && later.covers(earlier))
        };
        (self.title.is_some() || earlier.title.is_none())
            && (self.description.is_some() || earlier.description.is_none())
            && earlier.arguments.iter().all(covered)
    }
}

/// The server's settings that bear on every prompt it takes in.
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

    fn problems(&self, prompt: &Prompt, states: &States) -> Vec<String> {
        let mut problems = prompt.problems();
        let missing = prompt
            .about
            .states
            .iter()
            .filter(|(id, _)| !states.contains(*id));
        problems.extend(missing.map(|(_, name)| {
            format!("it takes `State<{name}>`; give the builder one with `.state(..)`")
        }));
        if self.is_public && prompt.is_restricted() {
            problems.push("it is hidden from some callers, so drop `public_list()`".to_owned());
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        if self.is_tool(prompt)
            && (prompt.name().len() > 128 || !prompt.name().chars().all(is_plain))
        {
            problems.push("a tool's name is at most 128 letters, digits, `_`, `-` and `.`".into());
        }
        problems
    }
}

struct Draft<'a> {
    prompts: BTreeMap<String, Arc<Prompt>>,
    wordings: HashMap<String, Vec<Wording>>,
    problems: Vec<String>,
    rules: &'a Rules,
    states: &'a States,
}

impl Draft<'_> {
    fn insert(&mut self, mut prompt: Arc<Prompt>, may_replace: bool) {
        for problem in self.rules.problems(&prompt, self.states) {
            self.problems.push(about(&prompt, &problem));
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
        self.prompts.insert(prompt.name().to_owned(), prompt);
    }

    fn take(&mut self, name: &str, action: &str) -> Option<Arc<Prompt>> {
        let prompt = self.prompts.remove(name);
        if prompt.is_none() {
            let nearest = spelling::nearest(name, self.prompts.keys().map(String::as_str));
            let hint = nearest
                .map(|n| format!("; did you mean `{n}`?"))
                .unwrap_or_default();
            self.problems
                .push(format!("there is no prompt `{name}` to {action}{hint}"));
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
                self.problems.push(about(&prompt, &problem));
            }
        }
        wording.apply(Arc::make_mut(&mut prompt));
        self.shelve(prompt);
        let history = self.wordings.entry(name).or_default();
        history.retain(|earlier| !wording.covers(earlier));
        history.push(wording);
    }

    fn finish(mut self) -> Result<Snapshot, Error> {
        let prompts: Vec<_> = self.prompts.into_values().collect();
        let mut by_name: HashMap<Box<str>, _> = prompts
            .iter()
            .map(|p| (p.name().into(), p.clone()))
            .collect();
        for prompt in &prompts {
            for alias in prompt.aliases() {
                if let Some(holder) = by_name.insert(alias.as_str().into(), prompt.clone()) {
                    self.problems.push(taken(alias, prompt, &holder));
                }
            }
        }
        Error::unless_empty(self.problems)?;
        Ok(Snapshot::new(prompts, by_name, self.wordings, self.rules))
    }
}

fn about(prompt: &Prompt, problem: &str) -> String {
    format!(
        "{}: prompt `{}`: {problem}",
        prompt.location(),
        prompt.name()
    )
}

fn taken(name: &str, prompt: &Prompt, holder: &Prompt) -> String {
    let problem = format!("the name `{name}` is also used at {}", holder.location());
    about(prompt, &problem)
}

//! Working out the snapshot that an update leads to, or everything that is wrong with the update.

use std::sync::Arc;

use super::{Rules, Snapshot, Update, Wording, snapshot::Wordings, update::Step};
use crate::{
    error::{Error, Problem, ProblemKind},
    model::prompt::Prompt,
    type_map::TypeMap,
    wire::descriptor::Listing,
};

pub(super) fn snapshot_after(
    Update(mut steps): Update,
    before: &Snapshot,
    rules: &Rules,
    states: &TypeMap,
) -> Result<Snapshot, Error> {
    // Steps for different names do not affect each other. Sorting those between two `Clear`s lets
    // one pass merge them into the sorted prompts.
    for steps in steps.split_mut(|step| matches!(step, Step::Clear)) {
        // Comparing numbers is far quicker than reaching names, and leaves little to the second sort.
        steps.sort_by_cached_key(|step| leading_bytes(step.name()));
        steps.sort_by(|a, b| a.name().cmp(b.name()));
    }
    let unmerged = before.sorted(Listing::Prompts);
    let mut merge = Merge {
        merged: Vec::with_capacity(unmerged.len() + steps.len()),
        unmerged,
        wordings: before.wordings.clone(),
        missing: Vec::new(),
        problems: Vec::new(),
        rules,
        states,
    };
    for step in steps {
        merge.apply(step);
    }
    merge.finish()
}

/// A number that sorts as the first 16 bytes of the name do.
fn leading_bytes(name: &str) -> u128 {
    let mut bytes = [0; 16];
    let length = name.len().min(bytes.len());
    bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
    u128::from_be_bytes(bytes)
}

/// An update that is partly applied.
struct Merge<'a> {
    /// The new catalog, up to the name of the last step.
    merged: Vec<Arc<Prompt>>,
    /// The old catalog after that name.
    unmerged: &'a [Arc<Prompt>],
    wordings: Arc<Wordings>,
    /// Each name that a step needed and did not find, with what the step was to do.
    missing: Vec<(String, &'static str)>,
    problems: Vec<Problem>,
    rules: &'a Rules,
    states: &'a TypeMap,
}

impl Merge<'_> {
    fn apply(&mut self, step: Step) {
        let current = self.take(step.name());
        match (step, current) {
            (Step::Add(prompt), Some(holder)) => {
                self.check(&prompt);
                let problem = name_taken(prompt.name(), &prompt, &holder);
                self.problems.push(problem);
                self.merged.push(holder);
            }
            (Step::Add(mut prompt) | Step::Replace(mut prompt), _) => {
                self.check(&prompt);
                for wording in self.wordings.get(prompt.name()).into_iter().flatten() {
                    wording.apply(Arc::make_mut(&mut prompt));
                }
                self.push(prompt);
            }
            (Step::Reword(name, wording), Some(prompt)) => self.reword(name, prompt, *wording),
            (Step::Reword(name, _), None) => self.missing.push((name, "reword")),
            (Step::Remove(_), Some(_)) => {}
            (Step::Remove(name), None) => self.missing.push((name, "remove")),
            (Step::Clear, _) => {
                self.merged.clear();
                self.unmerged = &[];
            }
        }
    }

    /// Merges the prompts before this name, and takes out the one that has it.
    fn take(&mut self, name: &str) -> Option<Arc<Prompt>> {
        let count = (self.unmerged).partition_point(|prompt| prompt.name() <= name);
        let (reached, later) = self.unmerged.split_at(count);
        self.merged.extend_from_slice(reached);
        self.unmerged = later;
        self.merged.pop_if(|prompt| prompt.name() == name)
    }

    fn check(&mut self, prompt: &Prompt) {
        for (kind, message) in self.rules.problems(prompt, self.states) {
            self.problems.push(problem_with(prompt, kind, message));
        }
    }

    fn push(&mut self, mut prompt: Arc<Prompt>) {
        if let Some(key) = &self.rules.schema_meta_key {
            let schema = prompt.input_schema();
            let meta = &mut Arc::make_mut(&mut prompt).about.meta;
            meta.insert(key.clone(), schema);
        }
        self.merged.push(prompt);
    }

    fn reword(&mut self, name: String, mut prompt: Arc<Prompt>, wording: Wording) {
        for (argument, _) in &wording.arguments {
            if prompt.arguments().iter().all(|own| own.name() != argument) {
                let message = format!("it has no argument `{argument}` to reword");
                let problem = problem_with(&prompt, ProblemKind::Definition, message);
                self.problems.push(problem);
            }
        }
        wording.apply(Arc::make_mut(&mut prompt));
        self.push(prompt);
        let history = Arc::make_mut(&mut self.wordings).entry(name).or_default();
        history.retain(|earlier| !wording.covers(earlier));
        history.push(wording);
    }

    fn finish(mut self) -> Result<Snapshot, Error> {
        self.merged.extend_from_slice(self.unmerged);
        let snapshot = Snapshot::new(self.merged, self.wordings, self.rules);

        for (name, action) in self.missing {
            let nearest = snapshot.nearest(Listing::Prompts, &name, |other| other.name() != name);
            let hint = nearest.map_or_else(String::new, |name| format!("; did you mean `{name}`?"));
            let message = format!("there is no prompt `{name}` to {action}{hint}");
            let problem = Problem::new(ProblemKind::UnknownPrompt, message);
            self.problems.push(problem);
        }
        for same in snapshot.aliases.chunk_by(|a, b| a.name() == b.name()) {
            let name = same[0].name();
            let (holder, others) = match snapshot.with_own_name(name) {
                Some(holder) => (holder, same),
                None => (&same[0].prompt, &same[1..]),
            };
            for alias in others {
                self.problems.push(name_taken(name, &alias.prompt, holder));
            }
        }
        for pair in snapshot.skills_by_root.windows(2) {
            if let [a, b] = pair
                && a.skill_root() == b.skill_root()
            {
                // Both are named, so that a directory can tell which file to leave out.
                let problems = [(a, b), (b, a)].map(|(a, b)| name_taken(a.skill_root(), a, b));
                self.problems.extend(problems);
            }
        }
        Error::unless_empty(self.problems)?;
        Ok(snapshot)
    }
}

fn problem_with(prompt: &Prompt, kind: ProblemKind, message: String) -> Problem {
    let location = prompt.location();
    Problem {
        prompt: Some(prompt.name().to_owned()),
        place: Some((location.file.to_owned(), location.line)),
        ..Problem::new(kind, message)
    }
}

fn name_taken(name: &str, prompt: &Prompt, holder: &Prompt) -> Problem {
    let problem = format!("the name `{name}` is also used at {}", holder.location());
    problem_with(prompt, ProblemKind::DuplicateName, problem)
}

//! Decides which file gets each name.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use mcp_prompt_checks::front_matter::Mistake;

use super::{directory::Directory, finding::FileFinding};
use crate::{model::prompt::Prompt, server::catalog::Snapshot};

/// The prompts that the directories have in the catalog, by name.
pub(super) type Served = BTreeMap<String, Arc<Prompt>>;

/// Whether this prompt of the catalog came from a file, and not from the program.
pub(super) fn is_served(served: &Served, prompt: &Prompt) -> bool {
    (served.get(prompt.name())).is_some_and(|own| own.location() == prompt.location())
}

/// The prompts to serve, chosen one at a time.
pub(super) struct Choice<'a> {
    catalog: &'a Snapshot,
    before: &'a Served,
    /// Each name that is taken, with its prompt and the number of its directory.
    taken: HashMap<&'a str, (&'a Prompt, usize)>,
    pub(super) served: Served,
    pub(super) findings: Vec<FileFinding>,
}

impl<'a> Choice<'a> {
    /// `refused` are the prompts that the catalog would not take.
    pub(super) fn among(
        directories: &'a [Directory],
        refused: &[Arc<Prompt>],
        catalog: &'a Snapshot,
        before: &'a Served,
    ) -> Self {
        let mut choice = Self {
            catalog,
            before,
            taken: HashMap::new(),
            served: Served::new(),
            findings: Vec::new(),
        };
        let refused: HashSet<_> = refused.iter().map(Arc::as_ptr).collect();
        let is_accepted = |prompt: &Arc<Prompt>| !refused.contains(&Arc::as_ptr(prompt));
        let by_file = before.values().map(|last| (last.location().file, last));
        let by_file: HashMap<_, _> = by_file.collect();
        for (number, directory) in directories.iter().enumerate().rev() {
            let mut offers: Vec<_> = directory.offers().collect();
            // The name on disk wins, and then the file that already has the name.
            offers.sort_by_cached_key(|offer| {
                (!offer.has_name_on_disk, !is_served(before, &offer.prompt))
            });
            // Names go before aliases, so that no alias can displace a file.
            let prompts = offers.iter().map(|offer| &offer.prompt);
            let (named, mut left_out): (Vec<_>, Vec<_>) =
                prompts.partition(|prompt| is_accepted(prompt) && choice.take_name(prompt, number));
            for prompt in named {
                if !choice.take_other_names(prompt, number) {
                    left_out.push(prompt);
                }
            }
            // An edit that made a file unfit leaves its last good version.
            for prompt in left_out {
                if let Some(last) = by_file.get(prompt.location().file)
                    && !Arc::ptr_eq(last, prompt)
                    && is_accepted(last)
                    && !choice.taken.contains_key(last.name())
                    && choice.take_name(last, number)
                {
                    choice.take_other_names(last, number);
                }
            }
        }
        choice
    }

    fn take_name(&mut self, prompt: &'a Prompt, directory: usize) -> bool {
        let name = prompt.name();
        let is_overridden = (self.taken.get(name)).is_some_and(|&(_, own)| own > directory);
        if is_overridden || !self.is_free(name, prompt) {
            return false;
        }
        self.taken.insert(name, (prompt, directory));
        true
    }

    /// Serves the prompt if all its aliases are free, and otherwise gives up its name.
    fn take_other_names(&mut self, prompt: &'a Arc<Prompt>, directory: usize) -> bool {
        let others = prompt.aliases().iter().map(String::as_str);
        if !others.clone().all(|name| self.is_free(name, prompt)) {
            self.taken.remove(prompt.name());
            return false;
        }
        (self.taken).extend(others.map(|name| (name, (&**prompt, directory))));
        self.served.insert(prompt.name().to_owned(), prompt.clone());
        true
    }

    /// Notes who has the name, if it is not free.
    fn is_free(&mut self, name: &str, prompt: &Prompt) -> bool {
        let of_program = (self.catalog.named(name).map(Arc::as_ref))
            .filter(|holder| !is_served(self.before, holder));
        let of_file = self.taken.get(name).map(|&(holder, _)| holder);
        let Some(holder) = of_program.or(of_file) else {
            return true;
        };
        let (file, holder) = (prompt.location().file, holder.location());
        let mistake = Mistake::new(1, format!("the name `{name}` is also used at {holder}"));
        let finding = FileFinding::error(file, prompt.name(), "duplicate-name", mistake);
        self.findings.push(finding);
        false
    }
}

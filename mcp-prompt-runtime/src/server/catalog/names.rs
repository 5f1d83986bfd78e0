//! Finding a prompt by its name or an alias.

use std::{
    borrow::Borrow,
    hash::{Hash, Hasher},
    sync::Arc,
};

// Callers only look names up, so they cannot crowd a table with a fast hash.
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::prompt::Prompt;

#[derive(Default)]
pub(super) struct Names {
    prompts: FxHashSet<Named>,
    aliases: FxHashMap<Box<str>, Arc<Prompt>>,
}

impl Names {
    /// The same prompts, without their aliases, which an update works out again when it is done.
    pub(super) fn with_room_for(&self, more: usize) -> Self {
        let mut prompts = self.prompts.clone();
        prompts.reserve(more);
        Self {
            prompts,
            ..Self::default()
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Arc<Prompt>> {
        let own = self.prompts.get(name).map(|named| &named.0);
        own.or_else(|| self.aliases.get(name))
    }

    pub(super) fn insert(&mut self, prompt: Arc<Prompt>) {
        self.prompts.replace(Named(prompt));
    }

    pub(super) fn add_alias(&mut self, alias: &str, prompt: &Arc<Prompt>) {
        self.aliases.insert(alias.into(), prompt.clone());
    }

    pub(super) fn remove(&mut self, name: &str) -> Option<Arc<Prompt>> {
        self.prompts.take(name).map(|named| named.0)
    }

    pub(super) fn sorted(&self) -> Vec<Arc<Prompt>> {
        let mut sorted: Vec<_> = self
            .prompts
            .iter()
            .map(|named| (named.0.name(), &named.0))
            .collect();
        sorted.sort_unstable_by_key(|&(name, _)| name);
        sorted
            .into_iter()
            .map(|(_, prompt)| prompt.clone())
            .collect()
    }
}

/// A prompt that is its own key, so that no name is copied.
#[derive(Clone)]
struct Named(Arc<Prompt>);

impl Borrow<str> for Named {
    fn borrow(&self) -> &str {
        self.0.name()
    }
}

impl Hash for Named {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name().hash(state);
    }
}

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.0.name() == other.0.name()
    }
}

impl Eq for Named {}

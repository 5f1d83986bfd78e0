//! The catalog at one moment, with its descriptors serialised once.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{
    Rules, Wording,
    similar::{self, LetterPairs},
};
use crate::{
    model::prompt::Prompt,
    wire::{
        Revision,
        descriptor::{DescriptorCache, Listing},
    },
};

/// The overrides for each prompt's name, oldest first.
pub(super) type Wordings = HashMap<String, Vec<Wording>>;

/// The catalog at one moment.
#[derive(Default)]
pub(crate) struct Snapshot {
    prompts: SortedPrompts,
    tools: SortedPrompts,
    skills: SortedPrompts,
    resources: SortedPrompts,
    /// The skills again, sorted by URI.
    pub(crate) skills_by_root: Vec<Arc<Prompt>>,
    /// Sorted by alias.
    pub(super) aliases: Vec<Alias>,
    /// Kept so that a prompt's replacement gets the deployment's wording too.
    pub(super) wordings: Arc<Wordings>,
    /// Whether any prompt has `scopes` or `visible`, or is only a skill.
    pub(crate) has_restrictions: bool,
}

/// The prompts of one listing, sorted by name.
#[derive(Default)]
struct SortedPrompts {
    prompts: Vec<Arc<Prompt>>,
    /// An entry for each prompt, to find the nearest name. Made when a name is first mistyped.
    letter_pairs: OnceLock<Vec<LetterPairs>>,
    descriptors: DescriptorCache,
}

/// One of a prompt's aliases.
pub(super) struct Alias {
    pub(super) prompt: Arc<Prompt>,
    index: usize,
}

impl Alias {
    pub(super) fn name(&self) -> &str {
        &self.prompt.aliases()[self.index]
    }
}

impl Snapshot {
    /// `prompts` are sorted by name.
    pub(super) fn new(prompts: Vec<Arc<Prompt>>, wordings: Arc<Wordings>, rules: &Rules) -> Self {
        let mut snapshot = Self {
            wordings,
            ..Self::default()
        };
        // One pass, since reaching each prompt in memory is most of what an update costs.
        for prompt in &prompts {
            snapshot.has_restrictions |= prompt.is_restricted() || prompt.is_only_skill();
            if prompt.as_skill().is_some() {
                snapshot.skills.prompts.push(prompt.clone());
            }
            if rules.is_tool(prompt) {
                snapshot.tools.prompts.push(prompt.clone());
            }
            for index in 0..prompt.aliases().len() {
                let prompt = prompt.clone();
                snapshot.aliases.push(Alias { prompt, index });
            }
        }
        snapshot.aliases.sort_by(|a, b| a.name().cmp(b.name()));
        snapshot.resources.prompts = snapshot.skills.prompts.clone();
        snapshot.skills_by_root = snapshot.skills.prompts.clone();
        (snapshot.skills_by_root).sort_by(|a, b| a.skill_root().cmp(b.skill_root()));
        snapshot.prompts.prompts = prompts;
        snapshot
    }

    /// The prompt with this name, or else with this alias.
    pub(crate) fn named(&self, name: &str) -> Option<&Arc<Prompt>> {
        self.with_own_name(name).or_else(|| {
            let at = self.aliases.partition_point(|alias| alias.name() < name);
            let alias = self.aliases.get(at).filter(|alias| alias.name() == name)?;
            Some(&alias.prompt)
        })
    }

    pub(super) fn with_own_name(&self, name: &str) -> Option<&Arc<Prompt>> {
        let prompts = self.sorted(Listing::Prompts);
        // Names are short, so a call to `memcmp` costs more than comparing them here.
        let at = prompts.binary_search_by(|prompt| prompt.name().bytes().cmp(name.bytes()));
        Some(&prompts[at.ok()?])
    }

    /// The name that `typed` most likely meant, among the prompts that `is_eligible` accepts.
    pub(crate) fn nearest(
        &self,
        listing: Listing,
        typed: &str,
        is_eligible: impl Fn(&Prompt) -> bool,
    ) -> Option<&str> {
        let listed = self.listed(listing);
        let pairs = listed.letter_pairs.get_or_init(|| {
            let names = listed.prompts.iter().map(|prompt| prompt.name());
            names.map(LetterPairs::of).collect()
        });
        similar::nearest(typed, &listed.prompts, pairs, is_eligible)
    }

    pub(crate) fn sorted(&self, listing: Listing) -> &[Arc<Prompt>] {
        &self.listed(listing).prompts
    }

    /// Appends the descriptors at these positions of a listing as a JSON array.
    pub(crate) fn write_descriptors(
        &self,
        out: &mut Vec<u8>,
        listing: Listing,
        positions: &[Range<usize>],
        revision: Revision,
    ) {
        let listed = self.listed(listing);
        listed
            .descriptors
            .write(out, &listed.prompts, positions, listing, revision);
    }

    fn listed(&self, listing: Listing) -> &SortedPrompts {
        match listing {
            Listing::Prompts => &self.prompts,
            Listing::Tools => &self.tools,
            Listing::Skills => &self.skills,
            Listing::Resources => &self.resources,
        }
    }
}

impl Prompt {
    pub(super) fn is_restricted(&self) -> bool {
        !self.scopes().is_empty() || self.about.visible.is_some()
    }
}

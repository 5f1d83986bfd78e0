//! The catalog at one moment, with its descriptors serialised once.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{
    Detail, Listing, Rules, Wording,
    similar::{self, LetterPairs},
};
use crate::{buffer, model::prompt::Prompt};

/// Room for the rest of a reply, so that a long list is not moved for it.
const AFTER_LIST: usize = 1 << 10;

/// The overrides for each prompt's name, oldest first.
pub(super) type Wordings = HashMap<String, Vec<Wording>>;

/// The catalog at one moment.
#[derive(Default)]
pub(crate) struct Snapshot {
    prompts: SortedPrompts,
    tools: SortedPrompts,
    /// Sorted by alias.
    pub(super) aliases: Vec<Alias>,
    /// Kept so that a prompt's replacement gets the deployment's wording too.
    pub(super) wordings: Arc<Wordings>,
    /// Whether any prompt has `scopes` or `visible`.
    pub(crate) has_restrictions: bool,
}

/// The prompts of one listing, sorted by name.
#[derive(Default)]
struct SortedPrompts {
    prompts: Vec<Arc<Prompt>>,
    /// For each prompt, made when a name is first mistyped.
    letter_pairs: OnceLock<Vec<LetterPairs>>,
    /// For each [`Detail`], made when first asked for.
    serialised: [OnceLock<Descriptors>; 3],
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

/// All descriptors end to end, each after a comma, so that a run of them is one copy.
pub(crate) struct Descriptors {
    json: Vec<u8>,
    starts: Vec<usize>,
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
            snapshot.has_restrictions |= prompt.is_restricted();
            if rules.is_tool(prompt) {
                snapshot.tools.prompts.push(prompt.clone());
            }
            for index in 0..prompt.aliases().len() {
                let prompt = prompt.clone();
                snapshot.aliases.push(Alias { prompt, index });
            }
        }
        snapshot.aliases.sort_by(|a, b| a.name().cmp(b.name()));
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
        let at = prompts.binary_search_by(|prompt| prompt.name().cmp(name));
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

    pub(crate) fn descriptors(&self, listing: Listing, detail: Detail) -> &Descriptors {
        let listed = self.listed(listing);
        listed.serialised[detail as usize].get_or_init(|| {
            let (mut json, mut starts) = (Vec::new(), vec![0]);
            for prompt in &listed.prompts {
                json.push(b',');
                prompt.write_descriptor(&mut json, listing, detail);
                starts.push(json.len());
            }
            Descriptors { json, starts }
        })
    }

    fn listed(&self, listing: Listing) -> &SortedPrompts {
        match listing {
            Listing::Prompts => &self.prompts,
            Listing::Tools => &self.tools,
        }
    }
}

impl Descriptors {
    /// Appends the descriptors at these positions as a JSON array.
    pub(crate) fn write(&self, runs: &[Range<usize>], out: &mut Vec<u8>) {
        let size = |run: &Range<usize>| self.starts[run.end] - self.starts[run.start];
        buffer::reserve(out, runs.iter().map(size).sum::<usize>() + AFTER_LIST);
        out.push(b'[');
        let mut first_comma = 1;
        for run in runs.iter().filter(|run| !run.is_empty()) {
            let start = self.starts[run.start] + std::mem::take(&mut first_comma);
            out.extend_from_slice(&self.json[start..self.starts[run.end]]);
        }
        out.push(b']');
    }
}

impl Prompt {
    pub(super) fn is_restricted(&self) -> bool {
        !self.scopes().is_empty() || self.about.visible.is_some()
    }
}

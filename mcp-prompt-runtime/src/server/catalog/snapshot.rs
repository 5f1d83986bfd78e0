//! The catalog at one moment, with its descriptors serialised once.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{Detail, Listing, Rules, Wording, names::Names};
use crate::{buffer, model::prompt::Prompt};

/// Room for the rest of a reply, so that a long list is not moved for it.
const AFTER_LIST: usize = 1 << 10;

/// The catalog at one moment.
#[derive(Default)]
pub(crate) struct Snapshot {
    prompts: Shelf,
    tools: Shelf,
    pub(super) names: Names,
    /// Kept so that a prompt's replacement gets the deployment's wording too.
    pub(super) wordings: HashMap<String, Vec<Wording>>,
    /// Whether any prompt has `scopes` or `visible`.
    pub(crate) has_restrictions: bool,
}

/// The prompts of one listing, sorted by name.
#[derive(Default)]
struct Shelf {
    prompts: Vec<Arc<Prompt>>,
    /// For each [`Detail`], made when first asked for.
    serialised: [OnceLock<Descriptors>; 3],
}

/// All descriptors end to end, each after a comma, so that a run of them is one copy.
pub(crate) struct Descriptors {
    json: Vec<u8>,
    starts: Vec<usize>,
}

impl Snapshot {
    /// `prompts` are sorted by name.
    pub(super) fn new(
        prompts: Vec<Arc<Prompt>>,
        names: Names,
        wordings: HashMap<String, Vec<Wording>>,
        rules: &Rules,
    ) -> Self {
        let shelf = |prompts| Shelf {
            prompts,
            serialised: Default::default(),
        };
        let tools = prompts.iter().filter(|prompt| rules.is_tool(prompt));
        Self {
            has_restrictions: prompts.iter().any(|prompt| prompt.is_restricted()),
            tools: shelf(tools.cloned().collect()),
            prompts: shelf(prompts),
            names,
            wordings,
        }
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Arc<Prompt>> {
        self.names.get(name)
    }

    pub(crate) fn sorted(&self, listing: Listing) -> &[Arc<Prompt>] {
        &self.shelf(listing).prompts
    }

    pub(crate) fn descriptors(&self, listing: Listing, detail: Detail) -> &Descriptors {
        let shelf = self.shelf(listing);
        shelf.serialised[detail as usize].get_or_init(|| {
            let (mut json, mut starts) = (Vec::new(), vec![0]);
            for prompt in &shelf.prompts {
                json.push(b',');
                prompt.write_descriptor(&mut json, listing, detail);
                starts.push(json.len());
            }
            Descriptors { json, starts }
        })
    }

    fn shelf(&self, listing: Listing) -> &Shelf {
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

//! What a completion gives its caller.

use std::fmt;

use super::{kept::Kept, matching::Rank};

/// The suggestions for an argument, best first.
#[derive(Clone, Default)]
pub struct Completion {
    pub(crate) kept: Kept,
    pub(super) total: usize,
}

impl Completion {
    /// Puts `lead` before every value.
    pub(crate) fn after(mut self, lead: &str) -> Self {
        if !lead.is_empty() {
            for value in std::mem::take(&mut self.kept).values() {
                self.kept.push(Rank::Exact, &[lead, value].concat());
            }
        }
        self
    }

    /// At most 100 values.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &str> {
        self.kept.values()
    }

    /// How many candidates matched in all.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Whether more matched than are given.
    pub fn has_more(&self) -> bool {
        self.total > self.kept.len()
    }
}

impl fmt::Debug for Completion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Completion")
            .field("values", &self.values().collect::<Vec<_>>())
            .field("total", &self.total)
            .finish()
    }
}

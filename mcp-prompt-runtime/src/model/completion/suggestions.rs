//! Keeping the best hundred candidates while counting all that match.

use std::fmt;

use super::{
    Completion,
    kept::{Kept, MOST_VALUES},
    matching::{Matcher, RANKS, Rank},
};

/// Collects the candidates for one completion, and keeps those that best match what was typed.
pub struct Suggestions {
    matcher: Matcher,
    kept: Kept,
    /// How many of each rank are kept.
    counts: [usize; RANKS],
    /// The ranks from this one on can no longer reach the best hundred.
    first_unwanted: usize,
    total: usize,
    /// The default, if it leads.
    leader: Option<String>,
}

impl Suggestions {
    pub(crate) fn new(typed: &str) -> Self {
        Self {
            matcher: Matcher::new(typed),
            kept: Kept::for_a_page(),
            counts: [0; RANKS],
            first_unwanted: RANKS,
            total: 0,
            leader: None,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.total == 0
    }

    /// Puts the default first. It is skipped if it is offered again.
    pub(crate) fn lead_with(&mut self, default: &str) {
        self.count(Rank::Exact, default);
        self.leader = Some(default.to_owned());
    }

    /// Offers a name at the best rank that it or one of its aliases has.
    pub(crate) fn offer_with_aliases(&mut self, name: &str, aliases: &[&str]) {
        let spellings = aliases.iter().chain([&name]);
        let ranks = spellings.filter_map(|spelling| self.matcher.rank(spelling, false));
        if let Some(rank) = ranks.min() {
            self.count(rank, name);
        }
    }

    /// Offers a candidate, which is dropped unless it matches. Ties keep the order of offering.
    #[inline(never)]
    pub fn offer(&mut self, candidate: &str) {
        let only_exact_matters = !self.wants(Rank::Prefix);
        if let Some(rank) = self.matcher.rank(candidate, only_exact_matters) {
            self.count(rank, candidate);
        }
    }

    /// Adds a candidate that was matched and ordered elsewhere, as by a database search.
    pub fn offer_ranked(&mut self, candidate: &str) {
        self.count(Rank::Exact, candidate);
    }

    /// Marked so that the loop around it keeps its own values in registers.
    #[cold]
    fn offer_aside(&mut self, candidate: &str) {
        self.offer(candidate);
    }

    fn wants(&self, rank: Rank) -> bool {
        (rank as usize) < self.first_unwanted
    }

    #[inline]
    fn count(&mut self, rank: Rank, candidate: &str) {
        if self.leader.as_deref() == Some(candidate) {
            return;
        }
        self.total += 1;
        if self.wants(rank) {
            self.kept.push(rank, candidate);
            self.counts[rank as usize] += 1;
            if self.kept.len() >= MOST_VALUES {
                self.narrow();
            }
        }
    }

    fn narrow(&mut self) {
        let mut better = 0;
        let is_open = |count: &&usize| {
            better += **count;
            better < MOST_VALUES
        };
        self.first_unwanted = self.counts.iter().take_while(is_open).count();
    }

    pub(crate) fn finish(self) -> Completion {
        Completion {
            kept: self.kept.best(),
            total: self.total,
        }
    }
}

/// Offers each candidate in turn.
impl<T: AsRef<str>> Extend<T> for Suggestions {
    fn extend<I: IntoIterator<Item = T>>(&mut self, candidates: I) {
        let is_prefix = self.matcher.prefix_test();
        let mut candidates = candidates.into_iter();
        while self.wants(Rank::Prefix) || self.leader.is_some() {
            match candidates.next().as_ref().map(T::as_ref) {
                Some(text) if is_prefix(text) => self.count(Rank::Prefix, text),
                Some(text) => self.offer(text),
                None => return,
            }
        }
        // The page is full of such matches, so the rest of them are only counted.
        let mut prefixed = 0;
        for candidate in candidates {
            match candidate.as_ref() {
                text if is_prefix(text) => prefixed += 1,
                text => self.offer_aside(text),
            }
        }
        self.total += prefixed;
    }
}

/// Candidates that a `complete` hook has matched and ordered itself, as with a database search.
/// They are capped at 100, but neither filtered nor sorted.
#[derive(Debug, Clone)]
pub struct Ranked<I>(pub I);

impl<I: IntoIterator> IntoIterator for Ranked<I> {
    type Item = I::Item;
    type IntoIter = I::IntoIter;

    fn into_iter(self) -> I::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Debug for Suggestions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut suggestions = f.debug_struct("Suggestions");
        suggestions
            .field("total", &self.total)
            .finish_non_exhaustive()
    }
}

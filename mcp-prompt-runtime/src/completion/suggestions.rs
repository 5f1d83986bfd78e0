//! Keeping the best hundred candidates while counting all that match.

use std::{fmt, ops::Range};

use super::matching::{Matcher, RANKS, Rank};

/// The most values that the protocol allows in one reply.
const MOST_VALUES: usize = 100;

/// Collects the candidates for one completion, and keeps those that best match what was typed.
pub struct Suggestions {
    matcher: Matcher,
    kept: Completion,
    /// For each rank, where its values end in `kept.values`.
    ends: [usize; RANKS],
    /// The length of the default at the start of `kept.text`, if one leads.
    leader: Option<usize>,
}

impl Suggestions {
    pub(crate) fn new(typed: &str) -> Self {
        Self {
            matcher: Matcher::new(typed),
            kept: Completion {
                text: String::with_capacity(MOST_VALUES * 10),
                values: Vec::with_capacity(MOST_VALUES + 1),
                total: 0,
            },
            ends: [0; RANKS],
            leader: None,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.kept.total == 0
    }

    /// Puts the default first. It is skipped if it is offered again.
    pub(crate) fn lead_with(&mut self, default: &str) {
        self.count(Rank::Exact, default);
        self.leader = Some(default.len());
    }

    /// Offers a name at the best rank that it or one of its aliases has.
    pub(crate) fn offer_with_aliases(&mut self, name: &str, aliases: &[&str]) {
        let spellings = aliases.iter().chain([&name]);
        let ranks = spellings.filter_map(|spelling| self.matcher.rank(spelling));
        if let Some(rank) = ranks.min_by_key(|&rank| rank as usize) {
            self.count(rank, name);
        }
    }

    /// Offers a candidate, which is dropped unless it matches. Ties keep the order of offering.
    #[inline]
    pub fn offer(&mut self, candidate: &str) {
        if let Some(rank) = self.matcher.rank(candidate) {
            self.count(rank, candidate);
        }
    }

    /// Adds a candidate that was matched and ordered elsewhere, as by a database search.
    pub fn offer_ranked(&mut self, candidate: &str) {
        self.count(Rank::Exact, candidate);
    }

    #[inline]
    fn count(&mut self, rank: Rank, candidate: &str) {
        if self
            .leader
            .is_some_and(|end| self.kept.text[..end] == *candidate)
        {
            return;
        }
        self.kept.total += 1;
        if self.ends[rank as usize] < MOST_VALUES {
            self.keep(rank, candidate);
        }
    }

    fn keep(&mut self, rank: Rank, candidate: &str) {
        let Completion { text, values, .. } = &mut self.kept;
        let start = text.len();
        text.push_str(candidate);
        values.insert(self.ends[rank as usize], start..text.len());
        values.truncate(MOST_VALUES);
        for end in &mut self.ends[rank as usize..] {
            *end += 1;
        }
    }

    pub(crate) fn finish(self) -> Completion {
        self.kept
    }
}

/// Offers each candidate in turn.
impl<T: AsRef<str>> Extend<T> for Suggestions {
    fn extend<I: IntoIterator<Item = T>>(&mut self, candidates: I) {
        for candidate in candidates {
            self.offer(candidate.as_ref());
        }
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
        self.kept.fmt(f)
    }
}

/// The suggestions for an argument, best first.
#[derive(Clone, Default)]
pub struct Completion {
    text: String,
    values: Vec<Range<usize>>,
    total: usize,
}

impl Completion {
    /// Puts `lead` before every value.
    pub(crate) fn after(mut self, lead: &str) -> Self {
        if !lead.is_empty() {
            let bare = std::mem::take(&mut self.text);
            for range in &mut self.values {
                let start = self.text.len();
                self.text.extend([lead, &bare[range.clone()]]);
                *range = start..self.text.len();
            }
        }
        self
    }

    /// Whether the values, as JSON, take more than `limit` bytes.
    pub(crate) fn is_larger_than(&self, limit: usize) -> bool {
        let size = |value| crate::json::escaped_len(value) + r#""","#.len();
        // No byte grows more than sixfold, so most completions need no closer look.
        (self.text.len() + self.values.len()).saturating_mul(6) > limit
            && self.values().map(size).sum::<usize>() > limit
    }

    /// At most 100 values.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &str> {
        self.values.iter().map(|range| &self.text[range.clone()])
    }

    /// How many candidates matched in all.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Whether more matched than are given.
    pub fn has_more(&self) -> bool {
        self.total > self.values.len()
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

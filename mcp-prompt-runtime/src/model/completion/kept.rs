//! The values of a completion, stored so that a run of them is written as JSON in one copy.

use std::ops::Range;

use super::matching::Rank;
use crate::json::{self, WriteJson};

/// The most values that the protocol allows in one reply.
pub(super) const MOST_VALUES: usize = 100;
/// What stands between two strings in a JSON array.
const BETWEEN: &str = r#"",""#;

#[derive(Clone, Default)]
pub(crate) struct Kept {
    /// Each value that was ever pushed, followed by [`BETWEEN`].
    text: String,
    pushed: usize,
    values: Vec<(Rank, Range<usize>)>,
}

impl Kept {
    pub(super) fn for_a_page() -> Self {
        Self {
            text: String::with_capacity(MOST_VALUES * 24),
            pushed: 0,
            values: Vec::with_capacity(MOST_VALUES),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub(super) fn push(&mut self, rank: Rank, value: &str) {
        let start = self.text.len();
        self.text.push_str(value);
        self.values.push((rank, start..self.text.len()));
        self.text.push_str(BETWEEN);
        self.pushed += 1;
    }

    /// Ties keep their order.
    pub(super) fn best(mut self) -> Self {
        self.values.sort_by_key(|&(rank, _)| rank);
        self.values.truncate(MOST_VALUES);
        self
    }

    pub(super) fn values(&self) -> impl ExactSizeIterator<Item = &str> {
        self.values
            .iter()
            .map(|(_, range)| &self.text[range.clone()])
    }

    /// Whether the values, as JSON, take more than `limit` bytes.
    pub(crate) fn is_larger_than(&self, limit: usize) -> bool {
        let size = |value| json::escaped_len(value) + BETWEEN.len();
        // No byte grows more than sixfold, so most completions need no closer look.
        self.text.len().saturating_mul(6) > limit && self.values().map(size).sum::<usize>() > limit
    }

    /// Appends a JSON array.
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let is_plain = json::bytes_to_escape(&self.text) == 2 * self.pushed;
        if !is_plain {
            out.array(self.values(), |out, value| _ = out.string(value));
            return;
        }
        let runs = self
            .values
            .chunk_by(|(_, a), (_, b)| a.end + BETWEEN.len() == b.start);
        out.array(runs, |out, run| {
            let whole = run[0].1.start..run[run.len() - 1].1.end;
            out.raw("\"").raw(&self.text[whole]).raw("\"");
        });
    }
}

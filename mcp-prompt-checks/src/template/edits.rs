//! Changes to a text, gathered by position and made at once.

use std::{borrow::Cow, ops::Range};

/// Ranges that do not overlap, each with its replacement.
#[derive(Default)]
pub(super) struct Edits(Vec<(Range<usize>, Cow<'static, str>)>);

impl Edits {
    /// Insertions at one position come out in the order in which they were made.
    pub fn insert(&mut self, at: usize, text: impl Into<Cow<'static, str>>) {
        self.0.push((at..at, text.into()));
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.0.push((range, "".into()));
    }

    pub fn apply(sets: [&Self; 2], text: &str) -> String {
        let mut edits: Vec<_> = sets.iter().flat_map(|set| &set.0).collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
        for (range, replacement) in edits {
            edited.extend([&text[copied..range.start], replacement]);
            copied = range.end;
        }
        edited + &text[copied..]
    }
}

//! Finding the prompt that a mistyped name meant, quickly even in a very large catalog.
//!
//! An edit distance for every name would let one request take a tenth of a second. So names are
//! first compared by their pairs of adjacent letters, and only the likeliest get the full test.

use std::{collections::BinaryHeap, sync::Arc};

use mcp_prompt_checks::spelling;

use crate::model::prompt::Prompt;

/// How many names get the full test.
const SHORTLIST_LEN: usize = 64;

/// A name's pairs of adjacent letters, each hashed to one bit. A slip changes only a few bits.
#[derive(Clone, Copy)]
pub(super) struct LetterPairs(u128);

impl LetterPairs {
    pub(super) fn of(name: &str) -> Self {
        let (mut bits, mut previous) = (0, 0);
        // Bytes are near enough for a shortlist, and far quicker than folding characters.
        let letters = name.bytes().filter(|byte| !b"-_ ".contains(byte));
        for letter in letters.map(|byte| byte.to_ascii_lowercase()).chain([0]) {
            let pair = (previous << 8) | u32::from(letter);
            // Fibonacci hashing, down to the seven bits that number a `u128`'s.
            bits |= 1 << (pair.wrapping_mul(0x9e37_79b9) >> 25);
            previous = u32::from(letter);
        }
        Self(bits)
    }

    fn difference(self, other: Self) -> u32 {
        (self.0 ^ other.0).count_ones()
    }
}

/// The name that `typed` most likely meant. `pairs` has an entry for each of `prompts`. A prompt
/// that `is_eligible` refuses has no effect on the result.
pub(super) fn nearest<'a>(
    typed: &str,
    prompts: &'a [Arc<Prompt>],
    pairs: &[LetterPairs],
    is_eligible: impl Fn(&Prompt) -> bool,
) -> Option<&'a str> {
    let typed_pairs = LetterPairs::of(spelling::clipped(typed));
    let mut shortlist = BinaryHeap::new();
    let mut to_beat = u32::MAX;
    for (at, pairs) in pairs.iter().enumerate() {
        let difference = pairs.difference(typed_pairs);
        if difference < to_beat && is_eligible(&prompts[at]) {
            shortlist.push((difference, at));
            if shortlist.len() > SHORTLIST_LEN {
                to_beat = shortlist.pop().map_or(to_beat, |(worst, _)| worst);
            }
        }
    }
    // Back in the order of names, which settles ties.
    let mut shortlist = shortlist.into_vec();
    shortlist.sort_unstable_by_key(|&(_, at)| at);
    spelling::nearest(typed, shortlist.iter().map(|&(_, at)| prompts[at].name()))
}

//! Ruling out most candidates in one pass over their bytes, with no branch on what they hold.

use super::letter::Letter;

/// A state is the number of letters found so far, times this.
const STATE_BITS: usize = u64::BITS.ilog2() as usize;
/// Of more letters only the last are looked for, since candidates tend to start alike.
pub(super) const MOST_LETTERS: usize = u64::BITS as usize / STATE_BITS - 1;

/// An automaton that finds the last byte of each letter in turn. For ASCII text that is the test
/// for a subsequence itself; other text may pass without being one.
pub(super) struct Sieve {
    /// For each byte, the next state from each state, at the bit which that state names.
    steps: [u64; 256],
    goal: u64,
}

impl Sieve {
    pub(super) fn new(letters: &[Letter]) -> Box<Self> {
        let letters = &letters[letters.len().saturating_sub(MOST_LETTERS)..];
        let state = |found: usize| (found * STATE_BITS) as u64;
        let stay = (0..=letters.len())
            .map(|found| state(found) << state(found))
            .sum();
        let mut sieve = Box::new(Self {
            steps: [stay; 256],
            goal: state(letters.len()),
        });
        for (found, letter) in letters.iter().enumerate() {
            let change = (state(found) ^ state(found + 1)) << state(found);
            for byte in letter.last_bytes() {
                let step = &mut sieve.steps[usize::from(byte)];
                *step = (*step & !change) | (!stay & change);
            }
        }
        sieve
    }

    #[inline]
    pub(super) fn passes(&self, candidate: &str) -> bool {
        let step = |state: u64, byte: u8| self.steps[usize::from(byte)].wrapping_shr(state as u32);
        candidate.bytes().fold(0, step) % u64::from(u64::BITS) == self.goal
    }
}

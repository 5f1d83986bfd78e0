//! How well one candidate matches what was typed, ignoring case.

use super::{
    letter::{Letter, lower},
    sieve::{self, Sieve},
};

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Exact,
    Prefix,
    WordStart,
    Substring,
    Subsequence,
}

pub(super) const RANKS: usize = Rank::Subsequence as usize + 1;

pub(super) struct Matcher {
    /// What was typed, in lower case.
    needle: String,
    start: Start,
    /// Made for the first candidate that needs more than a look at its start.
    search: Option<Search>,
}

impl Matcher {
    pub(super) fn new(typed: &str) -> Self {
        let needle: String = typed.trim().chars().map(lower).collect();
        Self {
            start: Start::of(needle.as_bytes()),
            needle,
            search: None,
        }
    }

    /// The common case, a few letters that start a longer candidate, in one comparison. It may
    /// miss such a match, but finds no other kind.
    pub(super) fn prefix_test(&self) -> impl Fn(&str) -> bool + use<> {
        let (start, shortest) = (self.start, size_of::<u64>().max(self.needle.len() + 1));
        move |candidate| candidate.len() >= shortest && start.matches(candidate.as_bytes())
    }

    /// With `only_exact_matters`, a lesser match may be ranked lower than it deserves.
    #[inline]
    pub(super) fn rank(&mut self, candidate: &str, only_exact_matters: bool) -> Option<Rank> {
        if self.needle.is_empty() {
            return Some(Rank::Prefix);
        }
        // First, so that very long text is never prepared for a search.
        if candidate.len() < self.needle.len() / char::MAX.len_utf8() {
            return None;
        }
        let search = self.search.get_or_insert_with(|| Search::new(&self.needle));
        // Every kind of match is a subsequence.
        match search.sieve.passes(candidate) {
            true => search.rank(candidate, only_exact_matters),
            false => None,
        }
    }
}

struct Search {
    letters: Vec<Letter>,
    sieve: Box<Sieve>,
    /// Reused for each candidate that is not ASCII.
    characters: Vec<char>,
}

impl Search {
    fn new(needle: &str) -> Self {
        let letters: Vec<_> = needle.chars().map(Letter::new).collect();
        Self {
            sieve: Sieve::new(&letters),
            letters,
            characters: Vec::new(),
        }
    }

    /// For a candidate that has passed the sieve.
    fn rank(&mut self, candidate: &str, only_exact_matters: bool) -> Option<Rank> {
        let (letters, is_ascii) = (&self.letters, candidate.is_ascii());
        if !is_ascii || letters.len() > sieve::MOST_LETTERS {
            let mut rest = candidate.chars();
            letters
                .iter()
                .try_for_each(|letter| rest.find(|&c| letter.is(c)).map(drop))?;
        }
        Some(match is_ascii {
            true if only_exact_matters && candidate.len() > letters.len() => Rank::Subsequence,
            true => {
                let ([small, capital, _], bytes) = (letters[0].last_bytes(), candidate.as_bytes());
                rank_match(letters, bytes, memchr::memchr2_iter(small, capital, bytes))
            }
            false => {
                self.characters.clear();
                self.characters.extend(candidate.chars());
                rank_match(letters, &self.characters, 0..self.characters.len())
            }
        })
    }
}

/// A needle of up to eight bytes as one word, to compare with the start of a candidate.
#[derive(Clone, Copy)]
struct Start {
    word: u64,
    /// The bits of the needle's bytes, less the one that tells an ASCII letter's case.
    significant: u64,
}

impl Start {
    fn of(needle: &[u8]) -> Self {
        if needle.len() > size_of::<u64>() {
            return Self {
                word: u64::MAX,
                significant: 0,
            };
        }
        let word_of = |byte: fn(u8) -> u8| {
            u64::from_le_bytes(std::array::from_fn(|at| {
                needle.get(at).copied().map_or(0, byte)
            }))
        };
        let significant = word_of(|byte| if byte.is_ascii_lowercase() { !0x20 } else { !0 });
        Self {
            word: word_of(|byte| byte) & significant,
            significant,
        }
    }

    /// May miss a match, as when the needle is long or the candidate short.
    #[inline]
    fn matches(&self, candidate: &[u8]) -> bool {
        let start = candidate.first_chunk().copied().map(u64::from_le_bytes);
        start.is_some_and(|start| start & self.significant == self.word)
    }
}

/// The rank of a candidate that holds the letters as a subsequence, and as a run at none but
/// these places.
fn rank_match<C: Copy + Into<char>>(
    letters: &[Letter],
    candidate: &[C],
    places: impl Iterator<Item = usize>,
) -> Rank {
    let mut best = Rank::Subsequence;
    for (at, window) in places.map_while(|at| Some((at, candidate.get(at..at + letters.len())?))) {
        if window
            .iter()
            .zip(letters)
            .all(|(&c, letter)| letter.is(c.into()))
        {
            best = match at {
                0 if candidate.len() == letters.len() => return Rank::Exact,
                0 => return Rank::Prefix,
                _ if starts_word(candidate[at - 1].into(), candidate[at].into()) => {
                    return Rank::WordStart;
                }
                _ => Rank::Substring,
            };
        }
    }
    best
}

fn starts_word(before: char, first: char) -> bool {
    !before.is_alphanumeric() || (before.is_lowercase() && first.is_uppercase())
}

//! Matching hundreds of candidates at a time.
//!
//! The candidates are cut into blocks, and a set of a block's candidates is one bit for each. For
//! every letter, the index holds the set that has that letter at each position. Matching is then
//! `&` and `|` on the sets of the typed letters, and reads no candidate's text.

use std::{array, collections::HashMap};

use super::matching::{Lowercase, Rank, starts_word};

const WORDS_PER_SET: usize = 16;
/// How many candidates a block holds.
pub(super) const BLOCK_LEN: usize = WORDS_PER_SET * 64;

/// Some of a block's candidates.
#[derive(Clone, Copy, Default)]
pub(super) struct Set([u64; WORDS_PER_SET]);

impl Set {
    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|at| operation(self.0[at], other.0[at])))
    }

    fn union(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    pub(super) fn intersection(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    pub(super) fn without(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    pub(super) fn is_empty(self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub(super) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The candidates' offsets in their block, in order.
    pub(super) fn offsets(self) -> impl Iterator<Item = usize> {
        let words = (0..).step_by(64).zip(self.0);
        words.flat_map(|(first, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros())?;
                word &= word - 1;
                Some(first + bit as usize)
            })
        })
    }
}

/// What a candidate can have at a position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symbol {
    /// A letter, in lower case.
    Letter(char),
    /// A letter that also starts a word other than the first.
    WordStart(char),
    /// The position after the last letter.
    End,
}

/// For each position in order, the candidates of one block that have something there. Positions
/// where none does are left out.
type Positions = Vec<(usize, Set)>;

pub(super) struct Index {
    /// For each symbol, its positions in each block up to the last block that has it.
    symbols: HashMap<Symbol, Vec<Positions>>,
    /// The length of the longest candidate, in bytes.
    longest: usize,
}

impl Index {
    pub(super) fn new(candidates: &[String]) -> Self {
        let mut index = HashMap::<Symbol, Vec<Positions>>::new();
        let mut lowercase = Lowercase::default();
        for (block, candidates) in candidates.chunks(BLOCK_LEN).enumerate() {
            // Going through the block a position at a time keeps every list in order.
            let mut unfinished: Vec<_> = (candidates.iter().enumerate())
                .map(|(offset, candidate)| (offset, None, candidate.chars()))
                .collect();
            let mut position = 0;
            while !unfinished.is_empty() {
                unfinished.retain_mut(|(offset, previous, rest)| {
                    let mut record = |symbol| {
                        let blocks = index.entry(symbol).or_default();
                        blocks.resize_with(block + 1, Vec::new);
                        insert(&mut blocks[block], position, *offset);
                    };
                    let Some(c) = rest.next() else {
                        record(Symbol::End);
                        return false;
                    };
                    record(Symbol::Letter(lowercase.of(c)));
                    if previous.replace(c).is_some_and(|b| starts_word(b, c)) {
                        record(Symbol::WordStart(lowercase.of(c)));
                    }
                    true
                });
                position += 1;
            }
        }
        index.values_mut().flatten().for_each(Vec::shrink_to_fit);
        Self {
            symbols: index,
            longest: candidates.iter().map(String::len).max().unwrap_or(0),
        }
    }

    /// Prepares a search for `first` and the letters after it. `None` if no candidate can match.
    pub(super) fn search(&self, first: char, rest: &[char]) -> Option<Search<'_>> {
        if rest.len() >= self.longest {
            return None;
        }
        let blocks = |symbol| self.symbols.get(&symbol).map(Vec::as_slice);
        let letter = |&letter: &char| blocks(Symbol::Letter(letter));
        Some(Search {
            first: letter(&first)?,
            first_at_word_start: blocks(Symbol::WordStart(first)).unwrap_or_default(),
            rest: rest.iter().map(letter).collect::<Option<_>>()?,
            end: blocks(Symbol::End)?,
            matched: Vec::new(),
            extended: Vec::new(),
        })
    }
}

fn insert(positions: &mut Positions, position: usize, offset: usize) {
    if positions.last().is_none_or(|&(last, _)| last != position) {
        positions.push((position, Set::default()));
    }
    if let Some((_, set)) = positions.last_mut() {
        set.0[offset / 64] |= 1 << (offset % 64);
    }
}

/// The parts of an [`Index`] that one typed text needs.
pub(super) struct Search<'a> {
    first: &'a [Positions],
    first_at_word_start: &'a [Positions],
    rest: Vec<&'a [Positions]>,
    end: &'a [Positions],
    /// Where the letters so far end, in the candidates that match them.
    matched: Positions,
    /// The same after one more letter. Both are kept to reuse their memory.
    extended: Positions,
}

impl Search<'_> {
    /// The candidates of a block that match with this rank or a better one. For
    /// [`Rank::WordStart`], prefixes may be missing.
    pub(super) fn matches(&mut self, block: usize, rank: Rank) -> Set {
        fn in_block(blocks: &[Positions], block: usize) -> &[(usize, Set)] {
            blocks.get(block).map_or(&[], Vec::as_slice)
        }
        let first = in_block(self.first, block);
        let starts = match rank {
            Rank::Exact | Rank::Prefix => &first[..first.partition_point(|&(at, _)| at == 0)],
            Rank::WordStart => in_block(self.first_at_word_start, block),
            Rank::Substring | Rank::Subsequence => first,
        };
        self.matched.clear();
        self.matched.extend_from_slice(starts);

        let end = (rank == Rank::Exact).then_some(self.end);
        for symbol in self.rest.iter().copied().chain(end) {
            if self.matched.is_empty() {
                break;
            }
            let extend = match rank {
                Rank::Subsequence => extend_anywhere,
                _ => extend_adjacent,
            };
            self.extended.clear();
            extend(&self.matched, in_block(symbol, block), &mut self.extended);
            std::mem::swap(&mut self.matched, &mut self.extended);
        }
        let sets = self.matched.iter().map(|&(_, set)| set);
        sets.fold(Set::default(), Set::union)
    }
}

/// Extends the matches that have the `next` symbol right after them.
fn extend_adjacent(matched: &[(usize, Set)], next: &[(usize, Set)], extended: &mut Positions) {
    let mut next = next.iter().peekable();
    for &(end, matching) in matched {
        while next.next_if(|&&(at, _)| at <= end).is_some() {}
        if let Some(&(at, having)) = next.next_if(|&&(at, _)| at == end + 1) {
            let found = matching.intersection(having);
            if !found.is_empty() {
                extended.push((at, found));
            }
        }
    }
}

/// Extends each match to the first place after it that has the `next` symbol.
fn extend_anywhere(matched: &[(usize, Set)], next: &[(usize, Set)], extended: &mut Positions) {
    let mut matched = matched.iter().peekable();
    let mut waiting = Set::default();
    for &(at, having) in next {
        while let Some(&(_, set)) = matched.next_if(|&&(end, _)| end < at) {
            waiting = waiting.union(set);
        }
        let found = waiting.intersection(having);
        if !found.is_empty() {
            extended.push((at, found));
            waiting = waiting.without(found);
        }
    }
}

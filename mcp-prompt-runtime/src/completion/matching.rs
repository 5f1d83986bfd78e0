//! How well one candidate matches what was typed, ignoring case.

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
    /// Reused for candidates that are not ASCII: each character, and its lower case.
    letters: Vec<(char, char)>,
    needle_letters: Vec<char>,
}

impl Matcher {
    pub(super) fn new(typed: &str) -> Self {
        let needle: String = typed.trim().chars().map(lower).collect();
        Self {
            start: Start::of(needle.as_bytes()),
            needle,
            letters: Vec::new(),
            needle_letters: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn rank(&mut self, candidate: &str) -> Option<Rank> {
        // The common case, a few letters that start a longer candidate, takes one comparison.
        if candidate.len() > self.needle.len() && self.start.matches(candidate.as_bytes()) {
            return Some(Rank::Prefix);
        }
        self.rank_anywhere(candidate)
    }

    fn rank_anywhere(&mut self, candidate: &str) -> Option<Rank> {
        if self.needle.is_empty() {
            return Some(Rank::Prefix);
        }
        // Every kind of match is a subsequence, so most candidates leave after one pass.
        if candidate.is_ascii() {
            let (needle, bytes) = (self.needle.as_bytes(), candidate.as_bytes());
            needle.iter().try_fold(bytes, |rest, &letter| {
                let at = memchr::memchr2(letter, letter.to_ascii_uppercase(), rest)?;
                Some(&rest[at + 1..])
            })?;
            return Some(rank_match(
                needle,
                bytes,
                |b| b.to_ascii_lowercase(),
                char::from,
            ));
        }
        if self.needle_letters.is_empty() {
            self.needle_letters.extend(self.needle.chars());
        }
        self.letters.clear();
        self.letters
            .extend(candidate.chars().map(|c| (c, lower(c))));
        let (needle, mut rest) = (&self.needle_letters, self.letters.iter());
        let is_subsequence = needle.iter().all(|&letter| rest.any(|c| c.1 == letter));
        is_subsequence.then(|| rank_match(needle, &self.letters, |c| c.1, |c| c.0))
    }
}

/// A needle of up to eight bytes as one word, to compare with the start of a candidate.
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

/// One character for one, so that positions in the original and the lower case agree.
fn lower(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        'ς' => 'σ',
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// The rank of a candidate that holds the needle as a subsequence.
#[inline]
fn rank_match<L: Copy, N: Copy + PartialEq>(
    needle: &[N],
    letters: &[L],
    lowered: impl Fn(L) -> N,
    original: impl Fn(L) -> char,
) -> Rank {
    let mut best = Rank::Subsequence;
    for (at, window) in letters.windows(needle.len()).enumerate() {
        if window.iter().zip(needle).all(|(&l, &n)| lowered(l) == n) {
            best = match at {
                0 if letters.len() == needle.len() => return Rank::Exact,
                0 => return Rank::Prefix,
                _ if starts_word(original(letters[at - 1]), original(letters[at])) => {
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

//! How well one candidate matches what was typed, ignoring case.

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Exact,
    Prefix,
    WordStart,
    Substring,
    Subsequence,
}

impl Rank {
    pub(super) const ALL: [Self; 5] = [
        Self::Exact,
        Self::Prefix,
        Self::WordStart,
        Self::Substring,
        Self::Subsequence,
    ];
}

/// Ranks candidates against one typed text.
pub(super) struct Matcher {
    /// What was typed, trimmed and in lower case.
    letters: Vec<char>,
    prefix: ShortPrefix,
    lowercase: Lowercase,
    /// The last candidate that was not ASCII, as it is and in lower case. Kept to reuse the memory.
    characters: Vec<(char, char)>,
}

impl Matcher {
    pub(super) fn new(typed: &str) -> Self {
        let mut lowercase = Lowercase::default();
        Self {
            letters: typed.trim().chars().map(|c| lowercase.of(c)).collect(),
            prefix: ShortPrefix::new(typed.trim()),
            lowercase,
            characters: Vec::new(),
        }
    }

    pub(super) fn letters(&self) -> &[char] {
        &self.letters
    }

    #[inline]
    pub(super) fn prefix(&self) -> ShortPrefix {
        self.prefix
    }

    /// The candidate's best rank, or `None` if it does not match.
    pub(super) fn rank(&mut self, candidate: &str) -> Option<Rank> {
        if self.letters.is_empty() {
            return Some(Rank::Prefix);
        }
        // Every kind of match is a subsequence, so that one pass rules out most candidates.
        if candidate.is_ascii() {
            let lower = |byte: u8| char::from(byte.to_ascii_lowercase());
            return is_ascii_subsequence(&self.letters, candidate.as_bytes())
                .then(|| best_rank(&self.letters, candidate.as_bytes(), lower, char::from));
        }
        let lowered = candidate.chars().map(|c| self.lowercase.of(c));
        if !is_subsequence(&self.letters, lowered) {
            return None;
        }
        self.characters.clear();
        let pairs = candidate.chars().map(|c| (c, self.lowercase.of(c)));
        self.characters.extend(pairs);
        let (lower, original) = (|(_, lower)| lower, |(c, _)| c);
        Some(best_rank(&self.letters, &self.characters, lower, original))
    }
}

fn is_subsequence(letters: &[char], mut text: impl Iterator<Item = char>) -> bool {
    letters.iter().all(|&letter| text.any(|c| c == letter))
}

/// The same, many bytes at a time.
fn is_ascii_subsequence(letters: &[char], text: &[u8]) -> bool {
    let after = |rest: &[u8], letter: char| {
        let letter = u8::try_from(letter).ok()?;
        memchr::memchr2(letter, letter.to_ascii_uppercase(), rest).map(|at| at + 1)
    };
    let mut letters = letters.iter();
    (letters.try_fold(text, |rest, &letter| rest.get(after(rest, letter)?..))).is_some()
}

/// Ranks a candidate that matches, and is held as bytes or as characters. `letters` is not empty.
fn best_rank<C: Copy>(
    letters: &[char],
    candidate: &[C],
    lower: impl Fn(C) -> char,
    original: impl Fn(C) -> char,
) -> Rank {
    let mut best = Rank::Subsequence;
    for (at, window) in candidate.windows(letters.len()).enumerate() {
        if window
            .iter()
            .zip(letters)
            .all(|(&c, &letter)| lower(c) == letter)
        {
            match at {
                0 if candidate.len() == letters.len() => return Rank::Exact,
                0 => return Rank::Prefix,
                _ if starts_word(original(candidate[at - 1]), original(window[0])) => {
                    return Rank::WordStart;
                }
                _ => best = Rank::Substring,
            }
        }
    }
    best
}

/// A shortcut for the commonest match, a few letters that start a longer candidate. It compares
/// the first eight bytes as one number.
#[derive(Clone, Copy)]
pub(super) struct ShortPrefix {
    bytes: u64,
    /// The bits that must agree: those of the typed bytes, less the case bit of ASCII letters.
    mask: u64,
    /// A shorter candidate may be an exact match. `usize::MAX` if the typed text is too long.
    shortest_candidate: usize,
}

impl ShortPrefix {
    fn new(typed: &str) -> Self {
        let (mut bytes, mut mask) = ([0; 8], [0; 8]);
        for (at, byte) in typed.bytes().take(8).enumerate() {
            mask[at] = if byte.is_ascii_alphabetic() {
                !0x20
            } else {
                !0
            };
            bytes[at] = byte & mask[at];
        }
        Self {
            bytes: u64::from_le_bytes(bytes),
            mask: u64::from_le_bytes(mask),
            shortest_candidate: if typed.len() <= 8 {
                typed.len() + 1
            } else {
                usize::MAX
            },
        }
    }

    /// When this is false, the candidate may still be a prefix match.
    #[inline]
    pub(super) fn starts(self, candidate: &str) -> bool {
        let start = candidate.as_bytes().first_chunk();
        candidate.len() >= self.shortest_candidate
            && start.is_some_and(|&start| u64::from_le_bytes(start) & self.mask == self.bytes)
    }
}

/// Whether `first` starts a word, as `c` does in `a-cat` and `C` in `bobCat`.
pub(super) fn starts_word(before: char, first: char) -> bool {
    !before.is_alphanumeric() || (before.is_lowercase() && first.is_uppercase())
}

/// Puts characters in lower case, one for one, so that positions do not move.
///
/// It remembers recent characters outside ASCII, since looking one up in Unicode's tables takes
/// several times as long as the rest of matching.
#[derive(Default)]
pub(super) struct Lowercase {
    recent: Vec<(char, char)>,
}

impl Lowercase {
    const REMEMBERED: usize = 256;

    #[inline]
    pub(super) fn of(&mut self, c: char) -> char {
        if c.is_ascii() {
            return c.to_ascii_lowercase();
        }
        match self.recent.get(c as usize % Self::REMEMBERED) {
            Some(&(seen, lower)) if seen == c => lower,
            _ => self.look_up(c),
        }
    }

    fn look_up(&mut self, c: char) -> char {
        let lower = match c {
            // Greek has two small sigmas for one capital.
            'ς' => 'σ',
            _ => c.to_lowercase().next().unwrap_or(c),
        };
        self.recent.resize(Self::REMEMBERED, Default::default());
        self.recent[c as usize % Self::REMEMBERED] = (c, lower);
        lower
    }
}

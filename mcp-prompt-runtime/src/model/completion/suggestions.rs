//! Keeping the best hundred candidates while counting all that match.

use std::fmt;

use mcp_prompt_checks::spelling;

use super::{
    Candidates, Completion,
    index::{BLOCK_LEN, Search},
    matching::{Matcher, Rank},
};

/// The most values that the protocol allows in one reply.
const MOST_VALUES: usize = 100;

/// Collects the candidates for one completion, and keeps those that best match what was typed.
///
/// A hook given to [`Argument::with_completion`](crate::Argument::with_completion) gets one.
///
/// ```
/// use mcp_prompt::Argument;
///
/// let branch = Argument::new("branch").with_completion(|_call, _typed, suggestions| {
///     suggestions.offer("main");
///     suggestions.extend(["release-1", "release-2"]);
///     Ok(())
/// });
/// assert!(branch.has_completion());
/// ```
pub struct Suggestions {
    matcher: Matcher,
    /// The candidates that may be among the best, in the order offered.
    stored: Completion,
    /// The rank of each stored candidate.
    ranks: Vec<Rank>,
    /// For each rank, how many stored candidates have that rank or a better one.
    at_least_as_good: [usize; Rank::ALL.len()],
    /// How many candidates matched, stored or not.
    total: usize,
    /// The argument's default, if it was put first.
    default: Option<String>,
}

impl Suggestions {
    pub(crate) fn new(typed: &str) -> Self {
        Self {
            matcher: Matcher::new(typed),
            stored: Completion::with_capacity(MOST_VALUES),
            ranks: Vec::with_capacity(MOST_VALUES),
            at_least_as_good: Default::default(),
            total: 0,
            default: None,
        }
    }

    /// Offers a candidate, which is dropped unless it matches. Ties keep the order of offering.
    #[inline]
    pub fn offer(&mut self, candidate: &str) {
        match self.matcher.prefix().starts(candidate) {
            true => self.add(Rank::Prefix, candidate),
            false => self.rank_and_add(candidate),
        }
    }

    /// Offers every value of an indexed list.
    pub fn offer_all(&mut self, candidates: &Candidates) {
        let values = candidates.values();
        match (self.matcher.letters(), candidates.index()) {
            ([first, rest @ ..], Some(index)) => {
                if let Some(search) = index.search(*first, rest) {
                    self.add_found(values, search);
                }
            }
            // Empty text matches everything equally, so the first values fill the page.
            ([], _) if self.default.is_none() && values.len() > MOST_VALUES => {
                self.extend(&values[..MOST_VALUES]);
                self.total += values.len() - MOST_VALUES;
            }
            _ => self.extend(values),
        }
    }

    /// Adds a candidate that was matched and ordered elsewhere, as by a database search.
    pub fn offer_ranked(&mut self, candidate: &str) {
        self.add(Rank::Exact, candidate);
    }

    /// Puts the default first. It is skipped if it is offered again.
    pub(crate) fn lead_with(&mut self, default: &str) {
        self.add(Rank::Exact, default);
        self.default = Some(default.to_owned());
    }

    /// Offers a name at the best rank that it or one of its aliases has.
    pub(crate) fn offer_with_aliases(&mut self, name: &str, aliases: &[impl AsRef<str>]) {
        let spellings = aliases.iter().map(AsRef::as_ref).chain([name]);
        let ranks = spellings.filter_map(|spelling| self.matcher.rank(spelling));
        if let Some(rank) = ranks.min() {
            self.add(rank, name);
        }
    }

    /// Calls `offer`, and if nothing matches, calls it again without the separators that were
    /// typed. Reading a choice ignores them, so `type_s` is on its way to `type-script`.
    pub(crate) fn offer_choices(&mut self, typed: &str, offer: impl Fn(&mut Self)) {
        offer(self);
        if self.total == 0 {
            self.matcher = Matcher::new(&spelling::folded(typed));
            offer(self);
        }
    }

    pub(crate) fn finish(mut self) -> Completion {
        self.stored.total = self.total;
        if self.ranks.len() <= MOST_VALUES && self.ranks.is_sorted() {
            return self.stored;
        }
        let mut order = Vec::from_iter(0..self.ranks.len());
        // The sort is stable, so ties keep their order.
        order.sort_by_key(|&index| self.ranks[index]);
        let best = order.into_iter().take(MOST_VALUES);
        (self.stored).with_values(best.map(|index| self.stored.value(index)))
    }

    /// Counts what an index finds among `values`, and stores the best.
    fn add_found(&mut self, values: &[String], mut search: Search<'_>) {
        for (block, values) in values.chunks(BLOCK_LEN).enumerate() {
            let mut unranked = search.matches(block, Rank::Subsequence);
            self.total += unranked.len();
            // Every better match is a substring, so one search that finds none saves three more.
            // It is skipped once only prefixes are wanted, which are quick to search for anyway.
            let is_needed = self.room_for(Rank::WordStart) > 0 && !unranked.is_empty();
            let substrings = match is_needed {
                true => search.matches(block, Rank::Substring),
                false => unranked,
            };
            for rank in Rank::ALL {
                if self.room_for(rank) == 0 {
                    break;
                }
                let found = match rank {
                    Rank::Subsequence => unranked,
                    _ if rank == Rank::Substring || substrings.is_empty() => substrings,
                    _ => search.matches(block, rank),
                };
                let found = found.intersection(unranked);
                for offset in found.offsets().take(self.room_for(rank)) {
                    self.store(rank, &values[offset]);
                }
                unranked = unranked.without(found);
            }
        }
    }

    #[inline(never)]
    fn rank_and_add(&mut self, candidate: &str) {
        if let Some(rank) = self.matcher.rank(candidate) {
            self.add(rank, candidate);
        }
    }

    /// Counts a match, and stores it if it can be among the best.
    #[inline]
    fn add(&mut self, rank: Rank, candidate: &str) {
        if self.default.as_deref() != Some(candidate) {
            self.total += 1;
            if self.room_for(rank) > 0 {
                self.store(rank, candidate);
            }
        }
    }

    /// How many more candidates of this rank can be among the best.
    #[inline]
    fn room_for(&self, rank: Rank) -> usize {
        MOST_VALUES.saturating_sub(self.at_least_as_good[rank as usize])
    }

    #[inline]
    fn store(&mut self, rank: Rank, candidate: &str) {
        self.stored.push(candidate);
        self.ranks.push(rank);
        for count in &mut self.at_least_as_good[rank as usize..] {
            *count += 1;
        }
    }
}

/// Offers each candidate in turn.
impl<T: AsRef<str>> Extend<T> for Suggestions {
    fn extend<I: IntoIterator<Item = T>>(&mut self, candidates: I) {
        let mut candidates = candidates.into_iter();
        while self.room_for(Rank::Prefix) > 0 || self.default.is_some() {
            let Some(candidate) = candidates.next() else {
                return;
            };
            self.offer(candidate.as_ref());
        }
        // The page is full of prefix matches, so further ones are only counted.
        let (prefix, mut prefixed) = (self.matcher.prefix(), 0);
        for candidate in candidates {
            match prefix.starts(candidate.as_ref()) {
                true => prefixed += 1,
                false => self.rank_and_add(candidate.as_ref()),
            }
        }
        self.total += prefixed;
    }
}

/// Candidates that a `complete` hook has matched and ordered itself, as with a database search.
/// They are capped at 100, but neither filtered nor sorted.
///
/// ```standalone_crate
/// use mcp_prompt::{Ranked, Server, prompt};
///
/// fn search(typed: &str) -> Vec<&'static str> {
///     if typed == "nyc" { vec!["New York", "Newark"] } else { vec![] }
/// }
///
/// #[prompt]
/// fn trip(#[arg(complete = Ranked(search(typed)))] city: &str) -> String {
///     format!("Plan three days in {city}.")
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::builder("travel", "1.0.0").build()?;
/// let found = server.complete("trip", "city", "nyc", []).await?;
/// assert!(found.values().eq(["New York", "Newark"]));
/// # Ok(()) }
/// ```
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

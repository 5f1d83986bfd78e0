//! What a completion gives its caller.

use std::fmt;

/// The suggestions for an argument, best first, from [`Server::complete`](crate::Server::complete).
///
/// ```
/// use mcp_prompt::{Argument, Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let city = Argument::new("city").with_suggestions(["Oslo", "Lima", "Lisbon"]);
/// let trip = Prompt::builder("trip").argument(city).render(|_| "Plan a trip.");
/// let server = Server::builder("travel", "1.0.0").without_registered().prompt(trip).build()?;
///
/// let completion = server.complete("trip", "city", "li", []).await?;
/// assert!(completion.values().eq(["Lima", "Lisbon"]));
/// assert!(!completion.has_more());
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
pub struct Completion {
    /// The values share one string, which saves a hundred allocations for each request.
    text: String,
    /// Where each value ends in `text`.
    ends: Vec<usize>,
    pub(super) total: usize,
}

impl Completion {
    /// What follows each value in the text. A writer of JSON can then copy the text whole, and
    /// fill in the punctuation.
    pub(crate) const GAP: &str = "   ";

    pub(super) fn with_capacity(values: usize) -> Self {
        Self {
            text: String::with_capacity(values * 24),
            ends: Vec::with_capacity(values),
            total: 0,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, value: &str) {
        self.text.push_str(value);
        self.ends.push(self.text.len());
        self.text.push_str(Self::GAP);
    }

    pub(super) fn value(&self, index: usize) -> &str {
        let start = index
            .checked_sub(1)
            .map_or(0, |it| self.ends[it] + Self::GAP.len());
        &self.text[start..self.ends[index]]
    }

    /// The same total with other values.
    pub(super) fn with_values(&self, values: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let mut completion = Self::with_capacity(self.ends.len());
        values.for_each(|value| completion.push(value.as_ref()));
        completion.total = self.total;
        completion
    }

    /// Puts `prefix` before every value.
    pub(crate) fn after(self, prefix: &str) -> Self {
        match prefix {
            "" => self,
            _ => self.with_values(self.values().map(|value| [prefix, value].concat())),
        }
    }

    /// The values in order, each followed by [`GAP`](Self::GAP), and where each of those gaps starts.
    pub(crate) fn with_gaps(&self) -> (&str, &[usize]) {
        (&self.text, &self.ends)
    }

    /// At most 100 values.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.value(index))
    }

    /// How many candidates matched in all.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Whether more matched than are given.
    pub fn has_more(&self) -> bool {
        self.total > self.ends.len()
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

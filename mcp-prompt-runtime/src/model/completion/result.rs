//! What a completion gives its caller.

use std::{fmt, ops::Range};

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
    pub(super) text: String,
    /// Where each value is in `text`.
    pub(super) values: Vec<Range<usize>>,
    pub(super) total: usize,
}

impl Completion {
    /// Puts `prefix` before every value.
    pub(crate) fn after(self, prefix: &str) -> Self {
        if prefix.is_empty() {
            return self;
        }
        let mut text = String::new();
        let values = self.values().map(|value| {
            let start = text.len();
            text.extend([prefix, value]);
            start..text.len()
        });
        Self {
            values: values.collect(),
            text,
            total: self.total,
        }
    }

    /// Text that holds every value, for a check of them all in one pass.
    pub(crate) fn all_text(&self) -> &str {
        &self.text
    }

    /// At most 100 values.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &str> {
        self.values.iter().map(|range| &self.text[range.clone()])
    }

    /// How many candidates matched in all.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Whether more matched than are given.
    pub fn has_more(&self) -> bool {
        self.total > self.values.len()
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

//! A list of candidates that is indexed once and searched many times.

use std::{fmt, sync::Arc};

use super::index::Index;

/// A shorter list is searched quickly enough without an index, which would cost memory.
const FEWEST_INDEXED: usize = 64;
/// Long texts seldom have the same letter at the same position, so their index would be huge.
const LONGEST_MEAN: usize = 256;

/// A list of candidates that is indexed once, for a `complete` hook to offer many times.
///
/// The suggestions are the same as from the plain list, and come many times sooner when it
/// is long. Keep it in the server's state or in a `static`, and make a new one when the list
/// changes. Clones share the list.
///
/// ```standalone_crate
/// use mcp_prompt::{Candidates, Server, State, prompt};
///
/// struct Repository { paths: Candidates }
///
/// #[prompt]
/// fn explain(State(repo): State<Repository>, #[arg(complete = &repo.paths)] path: &str) -> String {
///     format!("Explain {path}.")
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let paths = (0..10_000).map(|n| format!("src/module_{n}.rs")).collect();
/// let server = Server::builder("code", "1.0.0").state(Repository { paths }).build()?;
/// let found = server.complete("explain", "path", "mod9999", []).await?;
/// assert!(found.values().eq(["src/module_9999.rs"]));
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
pub struct Candidates {
    values: Arc<[String]>,
    index: Option<Arc<Index>>,
}

impl Candidates {
    /// Indexes the values. Those that match equally well are suggested in this order.
    pub fn new(values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let values: Arc<[String]> = values.into_iter().map(Into::into).collect();
        let bytes: usize = values.iter().map(String::len).sum();
        let is_worth_it = values.len() >= FEWEST_INDEXED && bytes / values.len() <= LONGEST_MEAN;
        let index = is_worth_it.then(|| Arc::new(Index::new(&values)));
        Self { values, index }
    }

    /// The values, in the order given.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    pub(super) fn index(&self) -> Option<&Index> {
        self.index.as_deref()
    }
}

impl<T: Into<String>> FromIterator<T> for Candidates {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::new(values)
    }
}

impl fmt::Debug for Candidates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Candidates")
            .field("len", &self.values.len())
            .finish_non_exhaustive()
    }
}

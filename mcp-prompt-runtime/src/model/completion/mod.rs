//! Ranking and capping the candidates for an argument.

mod candidates;
mod index;
mod matching;
mod result;
mod suggestions;

pub use candidates::Candidates;
pub use result::Completion;
pub use suggestions::{Ranked, Suggestions};

//! Ranking and capping the candidates for an argument.

mod kept;
mod letter;
mod matching;
mod result;
mod sieve;
mod suggestions;

pub use result::Completion;
pub use suggestions::{Ranked, Suggestions};

//! Ranking and capping the candidates for an argument.

mod matching;
mod suggestions;

pub use suggestions::{Completion, Ranked, Suggestions};

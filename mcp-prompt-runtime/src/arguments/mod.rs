//! Arguments: what is declared, what a caller sent, and reading one as the other.

mod argument;
mod problem;
mod values;

pub use argument::Argument;
pub use problem::ArgumentProblem;
pub(crate) use values::Values;

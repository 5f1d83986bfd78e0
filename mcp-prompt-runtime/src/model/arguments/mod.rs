//! Arguments: what is declared, what a caller sent, and reading one as the other.

mod argument;
mod call;
pub(crate) mod choice;
mod complete;
mod declare;
pub(crate) mod deserialize;
pub(crate) mod expected;
pub(crate) mod format;
mod list;
pub(crate) mod number;
pub(crate) mod parser;
pub(crate) mod reader;
mod schema;
pub(crate) mod tidy;
mod values;

pub use argument::Argument;
pub(crate) use argument::Fallback;
pub use call::{BoxFuture, Call};
pub use choice::{Choice, UnknownChoice};
pub(crate) use complete::Hook;
pub use declare::ArgumentType;
pub(crate) use declare::refused_default;
pub(crate) use format::Format;
pub(crate) use schema::input_schema;
pub(crate) use values::Values;

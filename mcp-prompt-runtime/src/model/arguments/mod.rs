//! The one engine that reads and checks arguments.
//!
//! An [`Argument`] holds its parser and all of its limits. `#[prompt]`, the builder, prompt files
//! and the command line each declare `Argument`s, and read a caller's text through an [`Input`].

mod argument;
mod builder;
mod call;
mod complete;
mod format;
mod input;
pub(crate) mod json_schema;
pub(crate) mod list;
pub(crate) mod range;
pub(crate) mod reader;
mod tidy;
pub(crate) mod types;
mod values;

pub use argument::Argument;
pub(crate) use argument::DefaultValue;
pub use builder::author_error;
pub use call::{BoxFuture, Call};
pub(crate) use complete::{Hook, HookFn};
pub(crate) use format::Format;
pub use input::Input;
pub(crate) use json_schema::input_schema;
pub use types::{
    ArgumentType,
    choice::{Choice, UnknownChoice},
};
pub(crate) use values::Values;

//! A prompt: its descriptor, who may see it, and the code that renders it.

mod builder;
mod call;
mod definition;
mod error;
mod meta;
mod registry;

pub use builder::PromptBuilder;
pub use call::{BoxFuture, Call};
pub(crate) use definition::Render;
pub use definition::{Example, Icon, Location, Prompt};
pub(crate) use error::Failure;
pub use error::PromptError;
pub(crate) use meta::meta_key_problem;
pub(crate) use registry::registered;

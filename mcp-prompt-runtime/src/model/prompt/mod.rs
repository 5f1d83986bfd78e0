//! A prompt: its descriptor, who may see it, and the code that renders it.

mod about;
mod builder;
mod definition;
pub(crate) mod icon;
mod problems;
pub(crate) mod registry;
pub(crate) mod skill;
mod tool_hints;

pub use builder::PromptBuilder;
pub use definition::{Example, Location, Prompt};
pub(crate) use definition::{Render, RenderFn};
pub use icon::Icon;
pub(crate) use registry::registered;
pub use tool_hints::ToolHints;

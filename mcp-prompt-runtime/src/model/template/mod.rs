//! Rendering prompts from minijinja templates, which `mcp_prompt_checks::template` has checked.

mod absent;
mod attachment;
mod budget;
pub(crate) mod compiled;
mod embedded;
mod engine;
mod filters;
mod guards;
mod output;
mod serialize;
mod text;
mod values;
mod watch;

#[cfg(feature = "cli")]
pub(crate) use self::embedded::linked;
pub(crate) use self::{
    absent::absent, attachment::Attachment, compiled::explained, serialize::to_value,
    values::Record, watch::watch,
};
pub use self::{
    embedded::{Linked, Template},
    values::{Named, TemplateValues},
};

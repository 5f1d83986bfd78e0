//! The runtime of `mcp-prompt`. Depend on that crate, which re-exports this one.
#![cfg_attr(docsrs, feature(doc_cfg))]

// What authors and the macros' output touch.
mod arguments;
mod completion;
mod content;
mod context;
mod expansion;
mod inject;
mod prompt;
#[cfg(feature = "templates")]
mod template;

pub use arguments::{Argument, ArgumentProblem, ArgumentType, Choice, UnknownChoice};
pub use completion::{Completion, Ranked, Suggestions};
pub use content::{
    Annotations, Blob, Body, Content, IntoRendered, Message, Rendered, ResourceLink, Role,
    untrusted,
};
pub use context::{Caller, Context, Principal};
pub use expansion::Arguments;
#[cfg(feature = "extensions")]
pub use inject::Extension;
pub use inject::{Inject, Needs, State};
pub use prompt::{BoxFuture, Call, Example, Icon, Location, Prompt, PromptBuilder, PromptError};
#[cfg(feature = "templates")]
pub use template::TemplateValues;

/// What the macros' output calls. It is not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::expansion::exports::*;
}

// Used by every layer.
mod buffer;
mod json;
mod limits;
mod spelling;

pub use limits::Limits;
pub use {schemars, serde, serde_json};

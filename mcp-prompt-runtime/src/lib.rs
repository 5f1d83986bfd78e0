//! The runtime of `mcp-prompt`. Depend on that crate, which re-exports this one.
#![cfg_attr(docsrs, feature(doc_cfg))]

// What authors and the macros' output touch.
mod arguments;
mod completion;
mod content;
mod context;
mod prompt;

pub use arguments::{Argument, ArgumentProblem};
pub use completion::{Completion, Suggestions};
pub use content::{
    Annotations, Blob, Body, Content, IntoRendered, Message, Rendered, ResourceLink, Role,
    untrusted,
};
pub use context::{Caller, Context, Principal};
pub use prompt::{BoxFuture, Call, Example, Icon, Location, Prompt, PromptBuilder, PromptError};

// Used by every layer.
mod buffer;
mod json;
mod limits;
mod spelling;

pub use limits::Limits;
pub use {schemars, serde, serde_json};

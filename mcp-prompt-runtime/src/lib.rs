//! The runtime of `mcp-prompt`. Depend on that crate, which re-exports this one.
#![cfg_attr(docsrs, feature(doc_cfg))]

// A public item or `impl` in a module behind a feature repeats the `#[cfg]`. Only its own reaches
// the docs of `mcp-prompt`, where it becomes the label that names the feature.

// What authors and the macros' output touch.
mod arguments;
mod completion;
mod content;
mod context;
mod expansion;
mod inject;
#[cfg(feature = "input")]
mod input;
mod prompt;
#[cfg(feature = "templates")]
mod template;

pub use arguments::{Argument, ArgumentProblem, ArgumentType, Choice, UnknownChoice};
pub use completion::{Completion, Ranked, Suggestions};
pub use content::{
    Annotations, Blob, Body, Content, IntoRendered, Message, Rendered, ResourceLink, Role,
    untrusted,
};
pub use context::{Caller, Context, Principal, Progress};
pub use expansion::Arguments;
#[cfg(feature = "extensions")]
pub use inject::Extension;
pub use inject::{Inject, Needs, State};
#[cfg(feature = "input")]
pub use input::{Answer, AskError, InputSupport, Question, QuestionKind, Root, Sample};
pub use prompt::{BoxFuture, Call, Example, Icon, Location, Prompt, PromptBuilder, PromptError};
#[cfg(feature = "templates")]
pub use template::TemplateValues;

/// What the macros' output calls. It is not part of the API.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "cli")]
    pub use crate::cli::parse_lock;
    pub use crate::expansion::exports::*;
}

// Who may see what, limits, deadlines and audit.
mod catalog;
mod server;

pub use catalog::{Update, Wording};
#[cfg(feature = "audit")]
pub use server::AuditRecord;
#[cfg(feature = "http")]
pub use server::{AuthError, ProtectedResource, RequestHead};
pub use server::{
    CallError, Change, Changes, Checkpoint, ErrorKind, GetRequest, Outcome, PacedProgress, Page,
    Server, ServerBuilder,
};

// JSON-RPC and the wire's shapes, without I/O.
mod protocol;

// Bytes and I/O.
#[cfg(feature = "cli")]
mod cli;
mod transport;

#[cfg(feature = "http")]
pub use transport::{HttpService, ResponseBody};

// Used by every layer.
mod buffer;
mod digest;
mod error;
mod json;
mod limits;
mod spelling;

pub use error::Error;
pub use limits::Limits;
pub use {schemars, serde, serde_json};

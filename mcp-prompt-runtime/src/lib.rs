//! The runtime of `mcp-prompt`. Depend on that crate, which re-exports this one.
#![cfg_attr(docsrs, feature(doc_cfg))]
// The core has items that only some features call. What no feature calls is still reported.
#![cfg_attr(
    not(all(
        feature = "audit",
        feature = "cli",
        feature = "http",
        feature = "input",
        feature = "skills"
    )),
    allow(dead_code)
)]

// A public item or `impl` in a module behind a feature repeats the `#[cfg]`. Only its own reaches
// the docs of `mcp-prompt`, where it becomes the label that names the feature.

// The layers, from the top. Each imports only those after it.
#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
mod review;

#[cfg(feature = "files")]
mod files;

#[cfg(feature = "http")]
mod http;
mod stream;

mod rpc;

mod server;

mod hosts;

mod wire;

mod expansion;

mod model;

mod buffer;
mod digest;
mod error;
mod json;
mod limits;
mod log;
mod pace;
mod throttle;
mod type_map;

pub use error::{Error, Problem, ProblemKind};
pub use expansion::Arguments;
pub use limits::Limits;
#[cfg(feature = "extensions")]
pub use model::inject::Extension;
#[cfg(feature = "input")]
pub use model::input::{Answer, AskError, InputSupport, Question, QuestionKind, Root, Sample};
#[cfg(feature = "templates")]
pub use model::template::TemplateValues;
pub use model::{
    arguments::{Argument, ArgumentType, BoxFuture, Call, Choice, UnknownChoice},
    completion::{Candidates, Completion, Ranked, Suggestions},
    content::{
        Annotations, Blob, Body, Content, IntoRendered, Message, Rendered, ResourceLink, Role,
        untrusted,
    },
    context::{Caller, Context, Principal, Progress},
    error::{ArgumentProblem, PromptError},
    inject::{Inject, Needs, State},
    prompt::{Example, Icon, Location, Prompt, PromptBuilder, ToolHints},
};
pub use schemars;
pub use serde;
pub use serde_json;
#[cfg(feature = "audit")]
pub use server::AuditRecord;
pub use server::{
    CallError, Change, Changes, Checkpoint, ErrorKind, GetRequest, IntoArguments, Outcome,
    PacedProgress, Page, Server, ServerBuilder,
    catalog::{Update, Wording},
};
pub use wire::Client;

#[cfg(feature = "http")]
pub use self::http::{AuthError, HttpService, ProtectedResource, RequestHead, ResponseBody};

/// What the macros' output calls. It is not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::expansion::exports::*;
    #[cfg(feature = "skills")]
    pub use crate::files::embedded_skill;
    #[cfg(feature = "cli")]
    pub use crate::review::lock::parse_lock;
}

//! Write [Model Context Protocol](https://modelcontextprotocol.io) prompts as annotated functions.
//!
//! [`#[prompt]`](macro@prompt) makes the descriptor, argument parsing and completion from a
//! function's signature and doc comments. A [`Server`] finds every prompt in the program.
//!
//! ```standalone_crate
//! use mcp_prompt::{Choice, Server, prompt, untrusted};
//!
//! #[derive(Choice, Clone, Copy)]
//! enum Tone { Formal, Friendly }
//!
//! /// Rewrite a text.
//! #[prompt]
//! fn rewrite(
//!     /// The text to rewrite.
//!     text: &str,
//!     /// How it should sound.
//!     #[arg(default = Tone::Friendly)]
//!     tone: Tone,
//! ) -> String {
//!     format!("Rewrite this in a {tone} tone.\n\n{}", untrusted("text", text))
//! }
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let server = Server::builder("writing", "1.0.0").build()?;
//! let rendered = server.get("rewrite", [("text", "hi"), ("tone", "FORMAL")]).await?;
//! assert!(rendered.text().starts_with("Rewrite this in a formal tone."));
//! # Ok(()) }
//! ```
//!
//! The whole manual is in [`guide`].
//!
//! | To | Use | Read | Feature |
//! |---|---|---|---|
//! | Return messages, images or resources | [`Message`], [`Content`], [`Rendered`] | [Writing prompts](guide::writing_prompts) | |
//! | Take numbers, lists, enums or JSON | [`#[arg]`](macro@prompt), [`Choice`](macro@Choice) | [Arguments](guide::arguments) | |
//! | Suggest values | `#[arg(complete = ..)]`, [`Candidates`] | [Completion](guide::completion) | |
//! | Reach state or the caller | [`#[prompts]`](macro@prompts), [`State`], [`Principal`], [`Context`] | [Methods](guide::methods) | |
//! | Make prompts at run time | [`Prompt::builder`], [`Server::update`] | [Writing prompts](guide::writing_prompts#prompts-made-at-run-time) | |
//! | Serve a host that starts your program | `Server::serve_stdio` | [Hosts](guide::hosts) | `stdio` (default) |
//! | Give your binary a command line | `Server::run_cli` | [Command line](guide::command_line) | `cli` |
//! | Serve HTTP, or mount in a router | `Server::serve_http`, `Server::http_service` | [Services](guide::services) | `http` |
//! | Keep a prompt's text in a template | `template!` | [Templates](guide::templates) | `templates` |
//! | Serve a folder of Markdown prompts | `ServerBuilder::directory` | [Files](guide::files) | `files` |
//! | Serve skills | `skill!` | [Skills](guide::skills) | `skills` |
//! | Ask the user a question | `Context::ask` | [Asking for input](guide::asking_for_input) | `input` |
//! | Record each get | `ServerBuilder::audit` | [Services](guide::services#audit) | `audit` |
//! | Join the caller's trace | | [Services](guide::services) | `opentelemetry` |
//!
//! The feature `full` turns all of them on.
#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod guide;

// The macros. Each one's page is a page of the manual, which `guide` doctests.

/// Makes a struct a group of arguments, which prompts take with `#[arg(flatten)]`.
#[cfg_attr(not(doctest), doc = mcp_prompt_macros::manual_page!("shared-arguments"))]
#[doc(inline)]
pub use mcp_prompt_macros::Arguments;
/// Makes an enum of unit variants an argument.
#[cfg_attr(not(doctest), doc = mcp_prompt_macros::manual_page!("choices"))]
#[doc(inline)]
pub use mcp_prompt_macros::Choice;
/// Makes a function an MCP prompt.
#[cfg_attr(not(doctest), doc = mcp_prompt_macros::manual_page!("attributes"))]
#[doc(inline)]
pub use mcp_prompt_macros::prompt;
/// Makes the methods of an `impl` MCP prompts.
#[cfg_attr(not(doctest), doc = mcp_prompt_macros::manual_page!("methods"))]
#[doc(inline)]
pub use mcp_prompt_macros::prompts;
/// Embeds a folder as a skill, and registers it as `#[prompt]` registers a function.
#[cfg_attr(not(doctest), doc = mcp_prompt_macros::manual_page!("skills"))]
#[cfg(feature = "skills")]
#[doc(inline)]
pub use mcp_prompt_macros::skill;

/// Renders a template, from a file or from its source, to messages.
#[cfg_attr(not(doctest), doc = mcp_prompt_macros::manual_page!("templates"))]
#[cfg(feature = "templates")]
#[macro_export]
macro_rules! template {
    // The procedural macro cannot learn this crate's name by itself.
    ($($input:tt)*) => { $crate::__template!($crate $($input)*) };
}

#[cfg(feature = "templates")]
#[doc(hidden)]
pub use mcp_prompt_macros::template as __template;
#[doc(hidden)]
pub use mcp_prompt_runtime::__private;

// What a prompt takes and returns.
#[doc(inline)]
pub use mcp_prompt_runtime::{
    Arguments, Body, Candidates, Choice, Content, Context, Inject, IntoRendered, Message, Needs,
    Principal, Progress, PromptError, Ranked, Rendered, ResourceLink, Role, State, ToolHints,
    untrusted,
};

// The server, and prompts made at run time.
#[doc(inline)]
pub use mcp_prompt_runtime::{
    Argument, Call, CallError, Caller, Error, ErrorKind, Limits, Outcome, Prompt, PromptBuilder,
    Server, ServerBuilder, Update, Wording,
};

// What features add.
#[cfg(feature = "extensions")]
#[doc(inline)]
pub use mcp_prompt_runtime::Extension;
#[cfg(feature = "input")]
#[doc(inline)]
pub use mcp_prompt_runtime::{Answer, AskError, InputSupport, QuestionKind, Root, Sample};
#[cfg(feature = "http")]
#[doc(inline)]
pub use mcp_prompt_runtime::{AuthError, HttpService, ProtectedResource};
#[cfg(feature = "templates")]
#[doc(inline)]
pub use mcp_prompt_runtime::{TemplateValues, values};

// The versions that this crate's API uses.
#[doc(no_inline)]
pub use mcp_prompt_runtime::{schemars, serde, serde_json};

/// The parts of a [`Prompt`] and an [`Argument`], for making them at run time and reading them.
pub mod builder {
    #[doc(inline)]
    pub use mcp_prompt_runtime::{
        ArgumentType, BoxFuture, Example, Icon, Location, Suggestions, UnknownChoice,
    };
}

/// What the methods of a [`Server`] and its hooks take and give.
pub mod server {
    #[cfg(feature = "audit")]
    #[doc(inline)]
    pub use mcp_prompt_runtime::AuditRecord;
    #[doc(inline)]
    pub use mcp_prompt_runtime::{
        ArgumentProblem, Change, Changes, Completion, GetRequest, IntoArguments, Problem,
        ProblemKind,
    };
    #[cfg(feature = "http")]
    #[doc(inline)]
    pub use mcp_prompt_runtime::{RequestHead, ResponseBody};
}

/// For serving prompts through another library's transport, as `mcp-prompt-rmcp` does.
pub mod adapter {
    #[cfg(feature = "input")]
    #[doc(inline)]
    pub use mcp_prompt_runtime::Question;
    #[doc(inline)]
    pub use mcp_prompt_runtime::{Annotations, Blob, Checkpoint, Client, PacedProgress, Page};
}

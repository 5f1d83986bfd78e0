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
//! | To | See | Feature |
//! |---|---|---|
//! | Return messages, images or resources | [`Message`], [`Content`], [`Rendered`] | |
//! | Reach state or the caller | [`State`], [`Principal`], [`Context`] | |
//! | Make prompts at run time | [`Prompt::builder`], [`Server::update`] | |
//! | Serve a host that starts your program | `Server::serve_stdio` | `stdio` (default) |
//! | Serve HTTP, or mount in a router | `Server::serve_http`, `Server::http_service` | `http` |
//! | Read an HTTP request's extensions | `Extension` | `extensions`, which `http` includes |
//! | Give your binary a command line | `Server::run_cli` | `cli` |
//! | Ask the user a question | `Context::ask` | `input` |
//! | Keep a prompt's text in a file | `template!` | `templates` |
//! | Serve a folder of Markdown prompts, live | `ServerBuilder::directory` | `files` |
//! | Offer skills | `skill!`, `#[prompt(skill)]` | `skills` |
//! | Record each get | `ServerBuilder::audit` | `audit` |
//!
//! The feature `full` turns all of them on. The manual is in the repository's `docs` folder.
#![cfg_attr(docsrs, feature(doc_cfg))]

/// Makes a struct a group of arguments, which prompts take with `#[arg(flatten)]`.
///
/// [arg-keys]: macro@prompt#arg
///
#[doc = include_str!("../docs/shared-arguments.md")]
#[doc(inline)]
pub use mcp_prompt_macros::Arguments;
/// Makes an enum of unit variants an argument.
///
/// [arg-keys]: macro@prompt#arg
///
#[doc = include_str!("../docs/choices.md")]
#[doc(inline)]
pub use mcp_prompt_macros::Choice;
/// Makes a function an MCP prompt.
///
/// [choices]: macro@Choice
/// [methods]: macro@prompts
/// [shared-arguments]: macro@Arguments
/// [skills]: macro@skill
///
#[doc = include_str!("../docs/attributes.md")]
#[doc(inline)]
pub use mcp_prompt_macros::prompt;
/// Makes the methods of an `impl` MCP prompts.
///
/// [attributes]: macro@prompt
///
#[doc = include_str!("../docs/methods.md")]
#[doc(inline)]
pub use mcp_prompt_macros::prompts;
/// Embeds a folder as a skill, and registers it as `#[prompt]` registers a function.
///
#[doc = include_str!("../docs/skills.md")]
#[cfg(feature = "skills")]
#[doc(inline)]
pub use mcp_prompt_macros::skill;
#[doc(inline)]
pub use mcp_prompt_runtime::*;

#[cfg(feature = "templates")]
#[doc(hidden)]
pub use mcp_prompt_macros::template as __template;

#[doc = include_str!("../docs/templates.md")]
#[cfg(feature = "templates")]
#[macro_export]
macro_rules! template {
    // The procedural macro cannot learn this crate's name by itself.
    ($($input:tt)*) => { $crate::__template!($crate $($input)*) };
}

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/security.md")]
    struct Security;
    #[doc = include_str!("../docs/arguments.md")]
    struct Arguments;
    #[doc = include_str!("../docs/asking-for-input.md")]
    struct AskingForInput;
    #[doc = include_str!("../docs/command-line.md")]
    struct CommandLine;
    #[doc = include_str!("../docs/completion.md")]
    struct Completion;
    #[doc = include_str!("../docs/hosts.md")]
    struct Hosts;
    #[doc = include_str!("../docs/files.md")]
    struct Files;
    #[doc = include_str!("../docs/replicas.md")]
    struct Replicas;
    #[doc = include_str!("../docs/testing.md")]
    struct Testing;
    #[doc = include_str!("../docs/writing-prompts.md")]
    struct WritingPrompts;
}

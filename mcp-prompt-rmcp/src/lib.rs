//! Adds [`mcp_prompt`]'s prompts to a server that is built on [`rmcp`], the official SDK.
//!
//! ```no_run
//! use mcp_prompt::{Server, prompt};
//! use mcp_prompt_rmcp::ServerHandlerExt;
//! use rmcp::{ServerHandler, ServiceExt, transport::stdio};
//!
//! struct Tools;
//! impl ServerHandler for Tools {}
//!
//! /// Explain a term.
//! #[prompt]
//! fn explain(term: &str) -> String {
//!     format!("Explain {term} in plain words.")
//! }
//!
//! #[tokio::main]
//! async fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let prompts = Server::builder("glossary", "1.0.0").build()?;
//!     Tools.with_prompts(&prompts).serve(stdio()).await?.waiting().await?;
//!     Ok(())
//! }
//! ```
//!
//! The default feature `input` lets prompts ask the user questions.
#![cfg_attr(docsrs, feature(doc_cfg))]

mod changes;
mod convert;
mod get;
mod handler;
mod list;
#[cfg(feature = "input")]
mod questions;
mod skills;
mod with_prompts;

pub use with_prompts::{ServerHandlerExt, WithPrompts};

#[cfg(doctest)]
#[doc = include_str!("../../docs/from-rmcp.md")]
struct Manual;

// Here, since its comparison needs rmcp.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

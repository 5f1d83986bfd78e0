//! Write Model Context Protocol prompts as annotated functions.
#![cfg_attr(docsrs, feature(doc_cfg))]

#[doc(inline)]
pub use mcp_prompt_macros::{Arguments, Choice, prompt};
#[doc(inline)]
pub use mcp_prompt_runtime::*;

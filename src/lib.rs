//! Write Model Context Protocol prompts as annotated functions.
#![cfg_attr(docsrs, feature(doc_cfg))]

#[doc(inline)]
pub use mcp_prompt_macros::{Arguments, Choice, prompt};
#[doc(inline)]
pub use mcp_prompt_runtime::*;

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/arguments.md")]
    struct Arguments;
    #[doc = include_str!("../docs/attributes.md")]
    struct Attributes;
    #[doc = include_str!("../docs/completion.md")]
    struct Completion;
    #[doc = include_str!("../docs/templates.md")]
    struct Templates;
    #[doc = include_str!("../docs/writing-prompts.md")]
    struct WritingPrompts;
}

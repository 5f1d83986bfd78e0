//! What a prompt is made of, with no server and no protocol.

pub(crate) mod arguments;
pub(crate) mod completion;
pub(crate) mod content;
pub(crate) mod context;
pub(crate) mod error;
pub(crate) mod inject;
#[cfg(feature = "input")]
pub(crate) mod input;
pub(crate) mod prompt;
#[cfg(feature = "templates")]
pub(crate) mod template;

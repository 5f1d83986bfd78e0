//! The macros of `mcp-prompt`.

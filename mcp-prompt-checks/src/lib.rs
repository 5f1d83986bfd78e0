//! The checks that `mcp-prompt` makes both at compile time and at run time. They stand here once,
//! for the macros and the runtime alike. Depend on `mcp-prompt`; this crate has no stable API.

pub mod front_matter;
pub mod spelling;

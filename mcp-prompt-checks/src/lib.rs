//! The checks that `mcp-prompt` makes both at compile time and at run time. They stand here once,
//! for the macros and the runtime alike. Depend on `mcp-prompt`; this crate has no stable API.

pub mod front_matter;
#[cfg(feature = "skills")]
pub mod skill;
pub mod spelling;
#[cfg(feature = "templates")]
pub mod template;

/// What to tell an author who asks for a system message.
pub const NO_SYSTEM_ROLE: &str = "MCP has no system role, since the host owns the system prompt; \
                                  put instructions in the first user message";

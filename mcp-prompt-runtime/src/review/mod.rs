//! Reviewing a server's prompts: `check` looks for problems, and `lock` records them and reports
//! changes. Nothing here prints.

pub(crate) mod check;
pub(crate) mod examples;
mod hosts;
mod lints;
pub(crate) mod lock;
pub(crate) mod text;

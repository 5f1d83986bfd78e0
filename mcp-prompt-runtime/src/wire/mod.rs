//! Every JSON shape of the protocol, and what each of its revisions has.
//!
//! Messages are read in one pass and written straight into a buffer, with no tree in between.

mod client;
pub(crate) mod content;
pub(crate) mod descriptor;
pub(crate) mod envelope;
mod fields;
pub(crate) mod id;
pub(crate) mod message;
pub(crate) mod notifications;
#[cfg(feature = "input")]
pub(crate) mod questions;
mod read_content;
mod reader;
pub(crate) mod results;
mod revision;
#[cfg(feature = "rmcp")]
mod rmcp;
#[cfg(feature = "skills")]
pub(crate) mod skills;

pub(crate) use client::Capabilities;
pub use client::Client;
pub(crate) use revision::{Revision, link_as_text};

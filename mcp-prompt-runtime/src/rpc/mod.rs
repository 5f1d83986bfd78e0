//! JSON-RPC, the protocol's revisions and its wire shapes, with no I/O.
//!
//! A transport gives each message to an [`Exchange`]. Most replies are written to its buffer at
//! once; the rest come back as a future for the transport to drive.

mod batch;
mod dispatch;
mod error;
mod get;
mod headers;
mod last_meta;
mod listen;
mod parse;
#[cfg(feature = "input")]
mod questions;
mod reply;
mod results;
mod revision;
mod salvage;
mod session;

pub(crate) use dispatch::{Exchange, Via};
pub(crate) use error::RpcError;
#[cfg(feature = "http")]
pub(crate) use headers::Headers;
pub(crate) use parse::is_request;
#[cfg(feature = "http")]
pub(crate) use reply::Status;
pub(crate) use reply::{Later, Outbox, Reply};
pub(crate) use salvage::{id_at_end, id_in};
pub(crate) use session::Session;

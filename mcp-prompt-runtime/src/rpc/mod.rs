//! JSON-RPC: reading a message, dispatching it and answering it, with no I/O.
//!
//! A transport gives each message to an [`Exchange`]. Most replies are written to its buffer at
//! once; the rest come back as a future for the transport to drive.

mod batch;
mod dispatch;
mod error;
mod get;
mod headers;
mod listen;
mod methods;
mod negotiation;
#[cfg_attr(not(feature = "input"), path = "no_questions.rs")]
mod questions;
mod reply;
mod session;
#[cfg_attr(not(feature = "skills"), path = "no_skills.rs")]
mod skills;
mod transport;

pub(crate) use dispatch::Exchange;
pub(crate) use error::RpcError;
pub(crate) use listen::notify_of_changes;
pub(crate) use reply::{Later, Reply};
pub(crate) use session::Session;
pub(crate) use transport::{Outbox, Transport};
#[cfg(feature = "http")]
pub(crate) use {headers::Headers, listen::change_stream, reply::Status};

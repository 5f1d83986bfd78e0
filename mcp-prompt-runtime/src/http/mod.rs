//! Streamable HTTP: a tower `Service`, and a server for it on hyper.
//!
//! `service.rs` lets a request in, once `access.rs` has checked its host and origin and `auth/` its
//! token. `methods.rs` reads the message and hands it to `rpc`, whose answers `messages.rs` gathers
//! and `response.rs` writes. `listener.rs`, `connections.rs`, `eager.rs` and `spare_worker.rs` are
//! only for `serve_http`.

pub(crate) mod access;
mod auth;
mod connections;
mod eager;
mod headers;
pub(crate) mod listener;
mod messages;
mod methods;
mod refusal;
mod request_body;
mod response;
mod service;
mod session_id;
mod sessions;
mod spare_worker;
mod transport;

pub use auth::{AuthError, ProtectedResource, RequestHead};
pub use response::ResponseBody;
pub use service::HttpService;

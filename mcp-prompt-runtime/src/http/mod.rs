//! Streamable HTTP: a tower `Service`, and a server for it on hyper.
//!
//! `service.rs` takes a request through its steps: `access.rs` checks the host and origin, `auth/`
//! the token, `headers.rs` the rest of the head, and `request_body.rs` reads the message. What
//! `rpc` answers is gathered in `messages.rs` and written by `response.rs`.
//! `listener.rs` and `connections.rs` are only for `serve_http`.

pub(crate) mod access;
mod auth;
mod connections;
mod eager;
mod headers;
pub(crate) mod listener;
mod messages;
mod refusal;
mod request_body;
mod response;
mod service;
mod transport;

pub use auth::{AuthError, ProtectedResource, RequestHead};
pub use response::ResponseBody;
pub use service::HttpService;

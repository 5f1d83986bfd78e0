//! Streamable HTTP: a tower `Service`, and a server for it on hyper.

mod access;
mod auth;
mod authentication;
mod body;
mod eager;
mod gate;
mod listener;
mod messages;
mod refusal;
mod request_body;
mod service;
mod stall;

pub use authentication::{AuthError, ProtectedResource, RequestHead};
pub use body::ResponseBody;
pub use service::HttpService;

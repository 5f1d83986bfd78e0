//! What a prompt returns.

mod annotations;
mod body;
mod check;
mod message;
mod rendered;
mod to_json;
mod untrusted;

pub use annotations::Annotations;
pub use body::{Blob, Body, Content, ResourceLink};
#[cfg(feature = "templates")]
pub(crate) use check::MESSAGE_FRAME;
pub(crate) use check::is_uri;
pub use message::{Message, Role};
pub use rendered::{IntoRendered, Rendered};
pub use untrusted::untrusted;

//! What a prompt returns.

mod annotations;
mod blob;
mod body;
mod check;
mod link;
mod message;
pub(crate) mod meta;
mod rendered;
pub(crate) mod timestamp;
mod untrusted;
mod uri;

pub use annotations::Annotations;
pub use blob::Blob;
pub(crate) use body::Relayed;
pub use body::{Body, Content};
#[cfg(feature = "templates")]
pub(crate) use check::MESSAGE_FRAME;
pub use link::ResourceLink;
pub use message::{Message, Role};
pub use rendered::{IntoRendered, Rendered};
pub use untrusted::untrusted;
pub(crate) use uri::{encoded_uri, is_uri};

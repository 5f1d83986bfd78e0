//! What answering a message needs from the transport that brought it.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::{RpcError, Session, headers::Headers};
use crate::{buffer::Buffer, wire::Client};

/// Takes the messages that go to the client before a request's reply.
pub(crate) type Outbox = mpsc::Sender<Buffer>;

/// A byte stream, or one HTTP request.
pub(crate) trait Transport: Send {
    /// The client that opened with `initialize`, as far as the transport knows of one.
    fn client(&self) -> Result<Option<Client>, RpcError>;

    /// Takes note of an `initialize`, and says whether this client will be told of changes.
    fn shake_hands(&mut self, client: Client) -> bool;

    /// Where to send what goes before the reply, unless the client can take nothing else.
    fn outbox(&mut self) -> Option<Outbox>;

    /// The client's open requests and questions, if later messages can refer to them. It is asked
    /// for only when needed, so a transport may make it then.
    fn session(&mut self) -> Option<Arc<Session>>;

    /// The headers of an HTTP request.
    fn headers(&self) -> Option<Headers<'_>> {
        None
    }

    /// An HTTP header that holds a list, with its lines joined.
    fn list_header(&self, _name: &str) -> Option<String> {
        None
    }
}

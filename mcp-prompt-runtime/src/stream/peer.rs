//! The client at the other end of a byte stream.

use std::sync::Arc;

use tokio::sync::mpsc::WeakSender;

use crate::{
    buffer::Buffer,
    rpc::{self, Outbox, RpcError, Session, Transport},
    server::{Changes, Server},
    wire::Client,
};

/// What a stream remembers of its client. Dropping it ends the session, as at the end of input.
pub(super) struct StreamPeer<'a> {
    server: &'a Server,
    /// Weak, so that a shutdown need not wait for the next read.
    outbox: WeakSender<Buffer>,
    session: Arc<Session>,
    client: Option<Client>,
    /// The subscription that the handshake opens, until [`take_notifier`](Self::take_notifier).
    changes: Option<Changes>,
}

impl<'a> StreamPeer<'a> {
    pub(super) fn new(server: &'a Server, outbox: WeakSender<Buffer>) -> Self {
        Self {
            server,
            outbox,
            session: Arc::default(),
            client: None,
            changes: None,
        }
    }

    /// The task that sends the client change notices, given once after a handshake. Start it only
    /// when the handshake's reply has been written.
    pub(super) fn take_notifier(&mut self) -> Option<impl Future<Output = ()> + Send + use<>> {
        let changes = self.changes.take()?;
        Some(rpc::notify_of_changes(
            changes,
            self.outbox()?,
            self.session.clone(),
        ))
    }
}

impl Transport for StreamPeer<'_> {
    fn client(&self) -> Result<Option<Client>, RpcError> {
        Ok(self.client.clone())
    }

    fn shake_hands(&mut self, client: Client) -> bool {
        if self.client.replace(client).is_none() {
            self.changes = Some(self.server.uncounted_changes());
        }
        true
    }

    fn outbox(&mut self) -> Option<Outbox> {
        self.outbox.upgrade()
    }

    fn session(&mut self) -> Option<Arc<Session>> {
        Some(self.session.clone())
    }
}

impl Drop for StreamPeer<'_> {
    fn drop(&mut self) {
        self.session.end();
    }
}

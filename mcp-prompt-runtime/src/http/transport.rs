//! One HTTP request as the protocol sees it.

use std::sync::Arc;

use tokio::sync::mpsc;

use crate::{
    buffer::Buffer,
    rpc::{Headers, Outbox, RpcError, Session, Transport},
    wire::Client,
};

pub(super) struct HttpTransport<'a> {
    pub(super) headers: Headers<'a>,
    pub(super) accepts_events: bool,
    /// Made only on demand: few requests send anything before their reply.
    pub(super) channel: Option<(Outbox, mpsc::Receiver<Buffer>)>,
}

impl Transport for HttpTransport<'_> {
    fn client(&self) -> Result<Option<Client>, RpcError> {
        Ok(Some(Client::of(self.headers.revision()?)))
    }

    fn shake_hands(&mut self, _: Client) -> bool {
        false
    }

    fn outbox(&mut self) -> Option<Outbox> {
        let channel = self
            .accepts_events
            .then(|| self.channel.get_or_insert_with(|| mpsc::channel(1)));
        channel.map(|(outbox, _)| outbox.clone())
    }

    fn session(&mut self) -> Option<Arc<Session>> {
        None
    }

    fn headers(&self) -> Option<Headers<'_>> {
        Some(self.headers)
    }
}

//! One HTTP request as the protocol sees it.

use std::sync::Arc;

use http::{HeaderMap, HeaderValue};
use tokio::sync::mpsc;

use super::{
    headers::{self, Accepted},
    session_id,
    sessions::{SessionKey, Sessions},
};
use crate::{
    buffer::Buffer,
    model::context::Caller,
    rpc::{Headers, Outbox, RpcError, Session, Transport},
    wire::{Client, Revision},
};

pub(super) struct HttpTransport<'a> {
    all_headers: &'a HeaderMap,
    headers: Headers<'a>,
    accepted: Accepted,
    sessions: &'a Sessions,
    session: SessionHeader,
    /// Made only on demand: few requests send anything before their reply.
    pub(super) channel: Option<(Outbox, mpsc::Receiver<Buffer>)>,
    /// The id to send back, if the request was an `initialize`.
    pub(super) issued_id: Option<HeaderValue>,
}

enum SessionHeader {
    Absent,
    /// It is not an id of ours, or its session was deleted.
    Unknown,
    Known(Client, SessionKey),
}

impl<'a> HttpTransport<'a> {
    pub(super) fn new(
        all_headers: &'a HeaderMap,
        accepted: Accepted,
        sessions: &'a Sessions,
        caller: &Caller,
    ) -> Result<Self, RpcError> {
        let headers = headers::of_mcp(all_headers)?;
        // The stateless revision has no sessions, and says to ignore the header.
        let has_sessions = |_: &_| !headers.revision().is_ok_and(Revision::is_stateless);
        let session = match headers.session_id.filter(has_sessions) {
            None | Some([]) => SessionHeader::Absent,
            Some(id) => match session_id::read(id).zip(sessions.key(id, caller)) {
                Some((client, key)) => SessionHeader::Known(client, key),
                None => SessionHeader::Unknown,
            },
        };
        Ok(Self {
            all_headers,
            headers,
            accepted,
            sessions,
            session,
            channel: None,
            issued_id: None,
        })
    }

    pub(super) fn session_key(&self) -> Option<SessionKey> {
        match self.session {
            SessionHeader::Known(_, key) => Some(key),
            _ => None,
        }
    }
}

impl Transport for HttpTransport<'_> {
    fn client(&self) -> Result<Option<Client>, RpcError> {
        let revision = self.headers.revision()?;
        let mut client = match &self.session {
            SessionHeader::Absent => Client::of(revision),
            SessionHeader::Unknown => return Err(RpcError::unknown_session()),
            SessionHeader::Known(client, _) => client.clone(),
        };
        if self.headers.version.is_some() {
            client.revision = revision;
        }
        Ok(Some(client))
    }

    fn shake_hands(&mut self, client: Client) -> bool {
        self.issued_id = session_id::issue(client);
        self.issued_id.is_some()
    }

    fn outbox(&mut self) -> Option<Outbox> {
        if !self.accepted.events {
            return None;
        }
        let (outbox, _) = self.channel.get_or_insert_with(|| mpsc::channel(1));
        Some(outbox.clone())
    }

    fn session(&mut self) -> Option<Arc<Session>> {
        Some(self.sessions.open(self.session_key()?))
    }

    fn headers(&self) -> Option<Headers<'_>> {
        Some(self.headers)
    }

    fn list_header(&self, name: &str) -> Option<String> {
        let lines = self.all_headers.get_all(name).into_iter();
        let lines: Vec<_> = lines.filter_map(|line| line.to_str().ok()).collect();
        (!lines.is_empty()).then(|| lines.join(","))
    }
}

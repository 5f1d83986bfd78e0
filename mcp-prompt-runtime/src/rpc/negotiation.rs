//! Working out which client a request comes from, and under which revision.

use super::{Exchange, RpcError};
use crate::wire::{
    Client, Revision,
    message::{CAPABILITIES_KEY, Message, Meta, Params, VERSION_KEY},
};

impl Exchange<'_> {
    /// From the request's own `_meta`, or else from the handshake.
    pub(super) fn client_of(
        &self,
        message: &Message<'_>,
        is_batched: bool,
    ) -> Result<Client, RpcError> {
        let (method, params) = (message.method(), &message.params);
        if is_batched && (method == "initialize" || params.meta.version.is_some()) {
            return Err(RpcError::invalid_request(
                "This request cannot be part of a batch.",
            ));
        }
        let client = match (&params.meta.version, method) {
            (Some(version), _) => self.stateless_client(version, &params.meta)?,
            (None, "initialize") => initializing_client(params),
            (None, _) => self.handshake_client(method)?,
        };
        if let Some(headers) = self.transport.headers() {
            headers.check_route(message, client.revision)?;
        }
        Ok(client)
    }

    fn stateless_client(&self, version: &str, meta: &Meta<'_>) -> Result<Client, RpcError> {
        if let Some(headers) = self.transport.headers() {
            headers.check_version(version)?;
        }
        let revision = Revision::named(version).filter(|revision| revision.is_stateless());
        let mut client =
            Client::of(revision.ok_or_else(|| RpcError::unsupported_version(version))?);
        client.capabilities = meta.capabilities.ok_or_else(|| {
            RpcError::bad_meta(format!(
                "`params._meta` needs the object `{CAPABILITIES_KEY}`."
            ))
        })?;
        // Under this revision only the audit has a use for the name.
        Ok(match &meta.client_name {
            Some(name) if self.server.is_observed() => client.with_name(name),
            _ => client,
        })
    }

    fn handshake_client(&self, method: &str) -> Result<Client, RpcError> {
        match (self.transport.client()?, method) {
            (None, "ping") => Ok(Client::of(Revision::NEWEST_HANDSHAKE)),
            (Some(client), _) if !client.revision.is_stateless() && method != "server/discover" => {
                Ok(client)
            }
            _ => Err(RpcError::bad_meta(format!(
                "Put `{VERSION_KEY}` and `{CAPABILITIES_KEY}` in `params._meta`, or open with \
                 `initialize` for a version before {}.",
                Revision::NEWEST.as_str()
            ))),
        }
    }
}

fn initializing_client(params: &Params<'_>) -> Client {
    let offered = params.protocol_version.as_deref().unwrap_or_default();
    let mut client = Client::of(Revision::negotiated(offered));
    client.capabilities = params.capabilities.unwrap_or_default();
    match &params.client_name {
        Some(name) => client.with_name(name),
        None => client,
    }
}

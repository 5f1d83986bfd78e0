//! The HTTP headers that mirror a request's body, which must agree with it.

use std::borrow::Cow;

use base64::{Engine, engine::general_purpose::STANDARD};

use super::RpcError;
use crate::wire::{Revision, message::Message};

#[derive(Clone, Copy, Default)]
pub(crate) struct Headers<'a> {
    pub(crate) version: Option<&'a [u8]>,
    pub(crate) method: Option<&'a [u8]>,
    pub(crate) name: Option<&'a [u8]>,
    pub(crate) session_id: Option<&'a [u8]>,
    pub(crate) traceparent: Option<&'a [u8]>,
}

impl Headers<'_> {
    /// The revision of a request that has none in its `_meta`.
    pub(crate) fn revision(&self) -> Result<Revision, RpcError> {
        let Some(version) = self.version.map(String::from_utf8_lossy) else {
            return Ok(Revision::WITHOUT_HEADER);
        };
        Revision::named(&version).ok_or_else(|| RpcError::unsupported_version(&version))
    }

    pub(super) fn check_version(&self, in_body: &str) -> Result<(), RpcError> {
        compare("MCP-Protocol-Version", self.version, in_body, true)
    }

    /// The older revisions need neither header, but a gateway may have trusted one that was sent.
    pub(super) fn check_route(
        &self,
        message: &Message<'_>,
        revision: Revision,
    ) -> Result<(), RpcError> {
        let method = message.method();
        compare("Mcp-Method", self.method, method, revision.is_stateless())?;
        let name = match method {
            "prompts/get" | "tools/call" => &message.params.name,
            "resources/read" => &message.params.uri,
            _ => return Ok(()),
        };
        let sent = self.name.map(decoded).transpose()?;
        // With a name in neither place, the method's own error says more.
        let is_required = revision.is_stateless() && name.is_some();
        let name = name.as_deref().unwrap_or_default();
        compare("Mcp-Name", sent.as_deref(), name, is_required)
    }
}

fn compare(
    header: &str,
    sent: Option<&[u8]>,
    in_body: &str,
    is_required: bool,
) -> Result<(), RpcError> {
    let problem = match sent {
        Some(sent) if sent != in_body.as_bytes() => "does not match the body",
        None if is_required => "is missing",
        _ => return Ok(()),
    };
    Err(RpcError::header_mismatch(format!(
        "The `{header}` header {problem}."
    )))
}

fn decoded(name: &[u8]) -> Result<Cow<'_, [u8]>, RpcError> {
    let decoded = match name
        .strip_prefix(b"=?base64?")
        .and_then(|rest| rest.strip_suffix(b"?="))
    {
        Some(encoded) => STANDARD.decode(encoded).ok().map(Cow::Owned),
        None => name.is_ascii().then_some(Cow::Borrowed(name)),
    };
    let problem = "The `Mcp-Name` header is neither ASCII nor of the form `=?base64?…?=`.";
    decoded.ok_or_else(|| RpcError::header_mismatch(problem))
}

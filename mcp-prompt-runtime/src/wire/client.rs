//! What a client has said of itself.

use std::sync::Arc;

use mcp_prompt_checks::spelling::clipped;
use serde_json::Value;

use super::{
    Revision,
    reader::{Read, Reader, fields},
};

/// The client that a request comes from: its protocol version, its name and what it can do.
///
/// This crate's transports make one from `initialize` or from a request's `_meta`. An adapter makes
/// its own, and gives it to `GetRequest::client`.
///
/// ```
/// use mcp_prompt::{Content, Prompt, Server, adapter::Client};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let notes = Prompt::builder("notes").render(|_| Content::link("file:///a.md", "a"));
/// let server = Server::builder("files", "1.0.0").without_registered().prompt(notes).build()?;
///
/// // This version has no links.
/// let rendered = server.request("notes").client(Client::new("2024-11-05")).render().await?;
/// assert_eq!(rendered.text(), "[Resource link: a <file:///a.md>]");
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
pub struct Client {
    pub(crate) revision: Revision,
    pub(crate) capabilities: Capabilities,
    name: Option<Arc<str>>,
}

impl Client {
    /// A client of this protocol version, such as `2025-11-25`, with no name and no capabilities.
    /// An unknown version counts as the newest.
    pub fn new(version: &str) -> Self {
        Self::of(Revision::named(version).unwrap_or(Revision::NEWEST))
    }

    pub(crate) fn of(revision: Revision) -> Self {
        Self {
            revision,
            capabilities: Capabilities::default(),
            name: None,
        }
    }

    /// Gives the `name` of its `clientInfo`. Only the first 128 bytes are kept.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        self.name = Some(clipped(name).into());
        self
    }

    /// Gives the `capabilities` that it declared.
    #[must_use]
    pub fn with_capabilities(mut self, capabilities: &Value) -> Self {
        let json = capabilities.to_string();
        let read = Capabilities::read(&mut Reader::new(&json));
        self.capabilities = read.ok().flatten().unwrap_or_default();
        self
    }

    /// The `name` of its `clientInfo`. It is the client's own word, so never grant anything by it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

/// The capabilities that this server can use, as declared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Capabilities {
    pub(crate) forms: bool,
    pub(crate) urls: bool,
    pub(crate) roots: bool,
    pub(crate) sampling: bool,
}

impl Capabilities {
    /// Reads the next value, if it is an object. Whatever else it declares is passed over.
    pub(super) fn read(reader: &mut Reader<'_>) -> Read<Option<Self>> {
        let mut found = Self::default();
        let is_object = fields!(reader, {
            "elicitation" => {
                let is_declared = fields!(reader, {
                    "form" => found.forms = fields!(reader, {}),
                    "url" => found.urls = fields!(reader, {}),
                });
                // With no mode named, the protocol means forms.
                found.forms |= is_declared && !found.urls;
            },
            "roots" => found.roots = fields!(reader, {}),
            "sampling" => found.sampling = fields!(reader, {}),
        });
        Ok(is_object.then_some(found))
    }
}

//! The protected-resource metadata, through which OAuth clients find where to get a token.

use http::Uri;
use serde_json::{Value, json};

pub(super) const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

/// What OAuth clients are told about this server (RFC 9728).
///
/// ```
/// use mcp_prompt::ProtectedResource;
///
/// let resource = ProtectedResource::new("https://example.com/mcp", ["https://id.example.com"])
///     .with_scopes(["prompts:read"]);
/// ```
#[derive(Debug, Clone)]
#[cfg(feature = "http")]
pub struct ProtectedResource {
    pub(super) url: String,
    pub(super) authorization_servers: Vec<String>,
    pub(super) scopes: Vec<String>,
}

impl ProtectedResource {
    /// The server's public URL, such as `https://example.com/mcp`, and the issuers of its tokens.
    pub fn new(
        url: impl Into<String>,
        authorization_servers: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            url: url.into(),
            authorization_servers: authorization_servers.into_iter().map(Into::into).collect(),
            scopes: Vec::new(),
        }
    }

    /// The scopes that clients should ask for.
    #[must_use]
    pub fn with_scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.scopes.extend(scopes.into_iter().map(Into::into));
        self
    }

    /// The document that is served at [`metadata_url`](Self::metadata_url).
    pub(super) fn metadata(&self) -> Value {
        let mut metadata = json!({
            "resource": self.url,
            "authorization_servers": self.authorization_servers,
            "bearer_methods_supported": ["header"],
        });
        if !self.scopes.is_empty() {
            metadata["scopes_supported"] = json!(self.scopes);
        }
        metadata
    }

    pub(super) fn metadata_url(&self) -> Option<Uri> {
        let url = self
            .url
            .parse::<Uri>()
            .ok()
            .filter(|_| !self.url.contains(['#', '?']))?;
        let (scheme, authority) = (url.scheme()?, url.authority()?);
        let path = url.path().trim_end_matches('/');
        format!("{scheme}://{authority}{WELL_KNOWN}{path}")
            .parse()
            .ok()
    }
}

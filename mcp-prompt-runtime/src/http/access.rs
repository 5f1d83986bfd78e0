//! Who may reach the server over HTTP, and from which hosts and origins.

use http::{Uri, uri::Authority};

use super::authentication::Authentication;
use crate::server::{Server, ServerBuilder};

#[derive(Default)]
pub(crate) struct HttpAccess {
    pub(crate) hosts: Vec<Authority>,
    /// In lower case, without a default port, as browsers send them.
    pub(crate) origins: Vec<String>,
    pub(crate) authentication: Option<Authentication>,
}

impl Server {
    pub(crate) fn http_access(&self) -> &HttpAccess {
        static DEFAULT: HttpAccess = HttpAccess {
            hosts: Vec::new(),
            origins: Vec::new(),
            authentication: None,
        };
        self.feature().unwrap_or(&DEFAULT)
    }
}

impl ServerBuilder {
    pub(super) fn http_access(&mut self) -> &mut HttpAccess {
        self.settings.features.get_or_default()
    }
}

#[cfg(feature = "http")]
impl ServerBuilder {
    /// Accepts requests whose `Host` is this, as well as loopback. Without a port, any port will do.
    pub fn allow_host(mut self, host: impl AsRef<str>) -> Self {
        let host = host.as_ref().trim();
        match host
            .parse::<Uri>()
            .ok()
            .and_then(|uri| uri.into_parts().authority)
        {
            Some(authority) if !host.contains(['*', '@']) => {
                self.http_access().hosts.push(authority)
            }
            _ => self.problems.push(format!(
                "`allow_host` takes one host, such as `mcp.example.com`, not `{host}`"
            )),
        }
        self
    }

    /// Accepts requests from web pages of this origin, such as `https://app.example.com`, as well
    /// as from loopback and the server's own origin.
    pub fn allow_origin(mut self, origin: impl AsRef<str>) -> Self {
        let origin = origin.as_ref().trim().to_ascii_lowercase();
        let uri = origin.parse::<Uri>().unwrap_or_default();
        match (uri.scheme_str(), uri.authority()) {
            (Some(scheme), Some(authority)) if !origin.contains(['*', '@']) => {
                let authority = match (scheme, authority.port_u16()) {
                    ("https", Some(443)) | ("http", Some(80)) => authority.host(),
                    _ => authority.as_str(),
                };
                self.http_access()
                    .origins
                    .push(format!("{scheme}://{authority}"));
            }
            _ => self.problems.push(format!(
                "`allow_origin` takes one origin, such as `https://app.example.com`, not `{origin}`"
            )),
        }
        self
    }
}

//! The hosts and origins from which the server may be reached. Checking them stops DNS rebinding,
//! and requests from other sites' pages.

use std::net::IpAddr;

use http::{
    HeaderValue, Request, Uri,
    header::{HOST, ORIGIN},
};

use super::headers::unjoined;
use crate::server::ServerBuilder;

#[cfg(feature = "http")]
impl ServerBuilder {
    /// Accepts requests whose `Host` is this, as well as loopback.
    ///
    /// Without a port, any port will do. `*.example.com` stands for every name under
    /// `example.com`, but not for that name itself.
    ///
    /// ```
    /// let builder = mcp_prompt::Server::builder("reviews", "1.0.0")
    ///     .allow_host("reviews:8080")
    ///     .allow_host("*.example.com");
    /// ```
    pub fn allow_host(self, host: impl AsRef<str>) -> Self {
        self.allow("allow_host", |allowed| allowed.add_host(host.as_ref()))
    }

    /// Accepts requests from web pages of this origin, such as `https://app.example.com` or
    /// `https://*.example.com`, as well as from loopback and the server's own origin. All of
    /// those get CORS headers.
    pub fn allow_origin(self, origin: impl AsRef<str>) -> Self {
        self.allow("allow_origin", |allowed| {
            allowed.add_origin(origin.as_ref())
        })
    }

    fn allow(mut self, method: &str, add: impl FnOnce(&mut Allowed) -> Result<(), String>) -> Self {
        if let Err(problem) = add(self.settings.features.get_or_default()) {
            self.problems.push(format!("`{method}` {problem}"));
        }
        self
    }
}

/// What is allowed besides loopback.
#[derive(Clone, Default)]
pub(crate) struct Allowed {
    hosts: Vec<Site>,
    /// Each with its scheme, and without a default port, as browsers send them.
    origins: Vec<(String, Site)>,
}

/// The header that a request was refused for, and its value.
pub(super) enum NotAllowed<'a> {
    Host(&'a str),
    Origin(&'a str),
}

impl Allowed {
    /// The error completes a sentence that begins with the setting's name.
    pub(crate) fn add_host(&mut self, host: &str) -> Result<(), String> {
        let (_, site) = Site::parse(host).ok_or_else(|| {
            format!("takes one host, such as `mcp.example.com` or `*.example.com`, not `{host}`")
        })?;
        self.hosts.push(site);
        Ok(())
    }

    /// The error completes a sentence that begins with the setting's name.
    pub(crate) fn add_origin(&mut self, origin: &str) -> Result<(), String> {
        let (scheme, mut site) = match Site::parse(origin) {
            Some((Some(scheme), site)) => (scheme, site),
            Some((None, site)) if site.is_wildcard => ("https".to_owned(), site),
            _ => {
                return Err(format!(
                    "takes one origin, such as `https://app.example.com` or \
                     `https://*.example.com`, not `{origin}`"
                ));
            }
        };
        site.port
            .take_if(|port| matches!((&*scheme, &**port), ("https", "443") | ("http", "80")));
        self.origins.push((scheme, site));
        Ok(())
    }

    pub(super) fn check<'a, B>(&self, request: &'a Request<B>) -> Result<(), NotAllowed<'a>> {
        let text =
            |value: &'a HeaderValue| str::from_utf8(unjoined(value.as_bytes())).unwrap_or_default();
        // HTTP/2 has the host in the URI.
        let in_uri = || request.uri().authority().map_or("", |host| host.as_str());
        let host = request.headers().get(HOST).map_or_else(in_uri, text);
        if !self.has_host(host) {
            return Err(NotAllowed::Host(host));
        }
        let mut origins = request.headers().get_all(ORIGIN).into_iter().map(text);
        match origins.find(|origin| !self.has_origin(origin, host)) {
            Some(origin) => Err(NotAllowed::Origin(origin)),
            None => Ok(()),
        }
    }

    fn has_host(&self, host: &str) -> bool {
        let (name, port) = split_port(host);
        let matches = |site: &Site| {
            site.has_name(name) && (site.port.is_none() || site.port.as_deref() == port)
        };
        is_loopback(name) || self.hosts.iter().any(matches)
    }

    fn has_origin(&self, origin: &str, own_host: &str) -> bool {
        let Some((scheme, host)) = origin.split_once("://") else {
            return false;
        };
        let (name, port) = split_port(host);
        let matches = |(allowed_scheme, site): &(String, Site)| {
            allowed_scheme.eq_ignore_ascii_case(scheme)
                && site.has_name(name)
                && site.port.as_deref() == port
        };
        is_loopback(name) || host.eq_ignore_ascii_case(own_host) || self.origins.iter().any(matches)
    }
}

/// A name, or every name under one, and perhaps a port.
#[derive(Clone)]
struct Site {
    /// Without the `*.` of a wildcard.
    name: String,
    is_wildcard: bool,
    port: Option<String>,
}

impl Site {
    /// Reads a host or a whole URL, and gives its scheme too.
    fn parse(text: &str) -> Option<(Option<String>, Self)> {
        let text = text.trim().to_ascii_lowercase();
        let uri = text.trim_end_matches('/').parse::<Uri>().ok()?;
        let (name, port) = split_port(uri.authority()?.as_str());
        let parent = name.strip_prefix("*.");
        let site = Self {
            name: parent.unwrap_or(name).trim_end_matches('.').to_owned(),
            is_wildcard: parent.is_some(),
            port: port.map(str::to_owned),
        };
        let is_valid = is_dns_name(&site.name) || ip_address(name).is_some();
        is_valid.then(|| (uri.scheme_str().map(str::to_owned), site))
    }

    fn has_name(&self, name: &str) -> bool {
        let name = name.strip_suffix('.').unwrap_or(name);
        let start = name.len().saturating_sub(self.name.len());
        name.split_at_checked(start).is_some_and(|(labels, rest)| {
            rest.eq_ignore_ascii_case(&self.name)
                && match self.is_wildcard {
                    true => labels.strip_suffix('.').is_some_and(is_dns_name),
                    false => labels.is_empty(),
                }
        })
    }
}

fn split_port(host: &str) -> (&str, Option<&str>) {
    match host.rsplit_once(':') {
        Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => (name, Some(port)),
        _ => (host, None),
    }
}

/// With `_`, which the names of containers may have.
fn is_dns_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    name.split('.')
        .all(|label| !label.is_empty() && label.bytes().all(is_allowed))
}

fn ip_address(name: &str) -> Option<IpAddr> {
    let in_brackets = name.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    in_brackets.unwrap_or(name).parse().ok()
}

fn is_loopback(name: &str) -> bool {
    name.eq_ignore_ascii_case("localhost") || ip_address(name).is_some_and(|ip| ip.is_loopback())
}

//! Who sent a request, and over what.

use std::net::IpAddr;

use super::Principal;

/// Where a request comes from. The default is anonymous; a [`Principal`] converts into one.
///
/// The transports make one for each request. Make your own for
/// [`Server::with_caller`](crate::Server::with_caller), in a test or an adapter.
///
/// ```
/// use mcp_prompt::{Caller, Principal, Server};
///
/// let server = Server::builder("desk", "1.0.0").without_registered().build()?;
/// assert_eq!(server.caller().principal(), None);
///
/// let caller = Caller::from(Principal::new("user-17")).remote(Some("192.0.2.1".parse()?));
/// let server = server.with_caller(caller);
/// assert_eq!(server.caller().principal().map(Principal::subject), Some("user-17"));
/// # Ok::<_, Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Caller {
    principal: Option<Principal>,
    pub(crate) peer: Peer,
    /// Its requests share one byte stream, whichever `peer` the program gave it.
    pub(crate) is_on_stream: bool,
    #[cfg(feature = "extensions")]
    extensions: Option<std::sync::Arc<http::Extensions>>,
}

/// The other end of a transport, which tells anonymous callers apart for rate limits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Peer {
    /// The program itself, which is not limited.
    #[default]
    InProcess,
    /// One byte stream, by its serial number.
    Stream(u64),
    Address(IpAddr),
    Unknown,
}

impl Caller {
    /// Who is calling, if they are known.
    pub fn principal(&self) -> Option<&Principal> {
        self.principal.as_ref()
    }

    /// Says who is calling.
    #[must_use]
    pub fn with_principal(mut self, principal: Principal) -> Self {
        self.principal = Some(principal);
        self
    }

    pub(crate) fn is_anonymous_remote(&self) -> bool {
        self.principal.is_none() && matches!(self.peer, Peer::Address(_) | Peer::Unknown)
    }

    /// Marks the caller as outside this process, so that rate limits apply.
    #[must_use]
    pub fn remote(mut self, address: Option<IpAddr>) -> Self {
        self.peer = address.map_or(Peer::Unknown, Peer::Address);
        self
    }
}

#[cfg(feature = "extensions")]
impl Caller {
    /// The caller of an HTTP request, with the [`Principal`] and the peer's
    /// [`SocketAddr`](std::net::SocketAddr) that its extensions hold. With the `http` feature,
    /// axum's `ConnectInfo` of one will do.
    pub fn from_extensions(extensions: http::Extensions) -> Self {
        let address = peer_address(&extensions);
        let caller = Self {
            principal: extensions.get().cloned(),
            peer: Peer::Unknown,
            is_on_stream: false,
            extensions: (!extensions.is_empty()).then(|| extensions.into()),
        };
        caller.remote(address)
    }

    /// Adds a value for `Extension<T>` parameters, as HTTP middleware would.
    #[must_use]
    pub fn with_extension<T: Clone + Send + Sync + 'static>(mut self, value: T) -> Self {
        std::sync::Arc::make_mut(self.extensions.get_or_insert_default()).insert(value);
        self
    }

    /// The value of this type in the HTTP request's extensions.
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.extensions.as_ref()?.get()
    }
}

/// The caller's address. One that middleware set wins over the connection's, which may be a
/// proxy's.
#[cfg(feature = "extensions")]
pub(crate) fn peer_address(extensions: &http::Extensions) -> Option<IpAddr> {
    use std::net::SocketAddr;
    let address = extensions.get::<SocketAddr>();
    #[cfg(feature = "http")]
    let address = address.or_else(|| Some(&extensions.get::<axum::extract::ConnectInfo<_>>()?.0));
    address.map(SocketAddr::ip)
}

impl From<Principal> for Caller {
    fn from(principal: Principal) -> Self {
        Self::default().with_principal(principal)
    }
}

//! The authentication hook: what it is given, how it refuses, and what OAuth clients are told.

use std::{error::Error, fmt, ops::Deref, sync::Arc};

use http::{Uri, header::AUTHORIZATION, request::Parts};

use crate::{
    model::{context::Principal, error::PromptError, prompt::BoxFuture},
    server::ServerBuilder,
};

pub(crate) struct Authentication {
    pub(crate) hook: Box<HookFn>,
    pub(crate) resource: ProtectedResource,
    pub(crate) metadata_url: Uri,
}

type HookFn = dyn Fn(RequestHead) -> BoxFuture<'static, Result<Principal, AuthError>> + Send + Sync;

#[cfg(feature = "http")]
impl ServerBuilder {
    /// Authenticates every HTTP request with `hook`, before its body is read.
    ///
    /// Refusals point clients to `resource`'s metadata, which is served too, and `resource`'s host
    /// is allowed. The hook must check that a token was issued for this resource.
    pub fn authenticate<F>(
        mut self,
        resource: ProtectedResource,
        hook: impl Fn(RequestHead) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Principal, AuthError>> + Send + 'static,
    {
        if resource.authorization_servers.is_empty() {
            self.problems
                .push("a `ProtectedResource` needs an authorization server".to_owned());
        }
        let Some(metadata_url) = resource.metadata_url() else {
            self.problems.push(format!(
                "a `ProtectedResource` needs a URL such as `https://example.com/mcp`, not `{}`",
                resource.url
            ));
            return self;
        };
        self.http_access()
            .hosts
            .extend(metadata_url.authority().cloned());
        self.settings.needs_principal = true;
        let hook: Box<HookFn> = Box::new(move |head| Box::pin(hook(head)));
        self.http_access().authentication = Some(Authentication {
            hook,
            resource,
            metadata_url,
        });
        self
    }
}

/// What OAuth clients are told about this server (RFC 9728).
#[derive(Debug, Clone)]
#[cfg(feature = "http")]
pub struct ProtectedResource {
    pub(crate) url: String,
    pub(crate) authorization_servers: Vec<String>,
    pub(crate) scopes: Vec<String>,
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

    fn metadata_url(&self) -> Option<Uri> {
        let url = self
            .url
            .parse::<Uri>()
            .ok()
            .filter(|_| !self.url.contains(['#', '?']))?;
        let (scheme, authority) = (url.scheme()?, url.authority()?);
        let path = url.path().trim_end_matches('/');
        format!("{scheme}://{authority}/.well-known/oauth-protected-resource{path}")
            .parse()
            .ok()
    }
}

/// An HTTP request without its body. It dereferences to [`http::request::Parts`].
#[derive(Clone)]
#[cfg(feature = "http")]
pub struct RequestHead(pub(crate) Arc<Parts>);

impl RequestHead {
    /// The token in `Authorization: Bearer …`.
    ///
    /// # Errors
    ///
    /// [`AuthError::missing`], so that `?` gives the right refusal.
    pub fn bearer_token(&self) -> Result<&str, AuthError> {
        let value = self
            .headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok());
        match value.and_then(|value| value.trim().split_once(' ')) {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
            _ => Err(AuthError::missing()),
        }
    }
}

impl Deref for RequestHead {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

/// Leaves out the headers and the query, which may hold credentials.
impl fmt::Debug for RequestHead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RequestHead")
            .field("method", &self.method)
            .field("path", &self.uri.path())
            .finish_non_exhaustive()
    }
}

/// Why the authentication hook refused a request.
///
/// Another error that arrives through `?` is a fault of the server's: it is logged, and the
/// request gets a 500.
#[cfg(feature = "http")]
pub struct AuthError(pub(crate) Refusal);

#[derive(Debug)]
pub(crate) enum Refusal {
    Missing,
    InvalidToken,
    InsufficientScope(Vec<String>),
    Failed(PromptError),
}

impl AuthError {
    /// There are no credentials: 401.
    pub fn missing() -> Self {
        Self(Refusal::Missing)
    }

    /// The token is malformed, expired or meant for another resource: 401.
    pub fn invalid_token() -> Self {
        Self(Refusal::InvalidToken)
    }

    /// The token is good but lacks these scopes: 403.
    pub fn insufficient_scope(needed: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(Refusal::InsufficientScope(
            needed.into_iter().map(Into::into).collect(),
        ))
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for AuthError {
    fn from(error: E) -> Self {
        Self(Refusal::Failed(PromptError::internal(error)))
    }
}

impl fmt::Debug for AuthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

//! What the authentication hook is given, and how it refuses.

use std::{error::Error, fmt, ops::Deref, sync::Arc};

use http::{header::AUTHORIZATION, request::Parts};

use crate::{http::headers::unjoined, model::error::PromptError};

/// An HTTP request without its body. It dereferences to [`http::request::Parts`].
#[derive(Clone)]
#[cfg(feature = "http")]
pub struct RequestHead(pub(super) Arc<Parts>);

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
            .filter(|value| value.as_bytes().is_ascii())
            .and_then(|value| str::from_utf8(unjoined(value.as_bytes())).ok());
        match value.and_then(|value| value.split_once(' ')) {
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
///
/// ```
/// use mcp_prompt::{AuthError, Principal};
///
/// fn check(token: &str) -> Result<Principal, AuthError> {
///     # let look_up = |token| match token {
///     #     "reader's" => Some(Principal::new("reader").with_scopes(["prompts:read"])),
///     #     "guest's" => Some(Principal::new("guest")),
///     #     _ => None,
///     # };
///     let user: Principal = look_up(token).ok_or_else(AuthError::invalid_token)?;
///     match user.has_scope("prompts:read") {
///         true => Ok(user),
///         false => Err(AuthError::insufficient_scope(["prompts:read"])),
///     }
/// }
///
/// assert!(check("reader's").is_ok());
/// assert!(check("guest's").is_err() && check("expired").is_err());
/// ```
#[cfg(feature = "http")]
pub struct AuthError(pub(super) Reason);

#[derive(Debug)]
pub(super) enum Reason {
    Missing,
    InvalidToken,
    InsufficientScope(Vec<String>),
    Failed(PromptError),
}

impl AuthError {
    /// There are no credentials: 401.
    pub fn missing() -> Self {
        Self(Reason::Missing)
    }

    /// The token is malformed, expired or meant for another resource: 401.
    pub fn invalid_token() -> Self {
        Self(Reason::InvalidToken)
    }

    /// The token is good but lacks these scopes: 403.
    pub fn insufficient_scope(needed: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(Reason::InsufficientScope(
            needed.into_iter().map(Into::into).collect(),
        ))
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for AuthError {
    fn from(error: E) -> Self {
        Self(Reason::Failed(PromptError::internal(error)))
    }
}

impl fmt::Debug for AuthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

//! Authentication: running the author's hook, and the challenges that its refusals become.

mod hook;
mod resource;

use std::{sync::Arc, time::Duration};

use hook::Reason;
pub use hook::{AuthError, RequestHead};
use http::{HeaderValue, Response, StatusCode, Uri, header::WWW_AUTHENTICATE, request::Parts};
pub use resource::ProtectedResource;

use super::{
    refusal::Refusal,
    response::{self, ResponseBody},
};
use crate::{
    log,
    model::{arguments::BoxFuture, context::Principal, prompt::Prompt},
    rpc::RpcError,
    server::{Server, ServerBuilder, contain, contain::Interrupted},
};

pub(super) struct Authentication {
    hook: Box<HookFn>,
    resource: ProtectedResource,
    metadata_url: Uri,
}

type HookFn = dyn Fn(RequestHead) -> BoxFuture<'static, Result<Principal, AuthError>> + Send + Sync;

#[cfg(feature = "http")]
impl ServerBuilder {
    /// Authenticates every HTTP request with `hook`, before its body is read.
    ///
    /// Refusals point clients to `resource`'s metadata, which is served too, and `resource`'s host
    /// is allowed. The hook must check that a token was issued for this resource.
    ///
    /// ```
    /// use mcp_prompt::{AuthError, Principal, ProtectedResource, Server};
    /// # async fn user_of(_token: &str) -> std::io::Result<Option<String>> { Ok(None) }
    ///
    /// let resource = ProtectedResource::new("https://example.com/mcp", ["https://id.example.com"]);
    /// let builder = Server::builder("reviews", "1.0.0").authenticate(resource, |head| async move {
    ///     let user = user_of(head.bearer_token()?).await?;
    ///     user.map(Principal::new).ok_or_else(AuthError::invalid_token)
    /// });
    /// ```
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
        let host = metadata_url.authority().map(ToString::to_string);
        self.settings.needs_principal = true;
        *self.settings.features.get_or_default() = Some(Authentication {
            hook: Box::new(move |head| Box::pin(hook(head))),
            resource,
            metadata_url,
        });
        self.allow_host(host.unwrap_or_default())
    }
}

impl Server {
    pub(super) fn authentication(&self) -> Option<&Authentication> {
        self.feature::<Option<Authentication>>()?.as_ref()
    }

    /// The scopes that a prompt needs and that the protected resource, if any, does not list.
    pub(crate) fn unadvertised_scopes<'a>(&self, prompt: &'a Prompt) -> Vec<&'a String> {
        let lacks = |scope| {
            self.authentication()
                .is_some_and(|it| !it.resource.scopes.contains(scope))
        };
        prompt
            .scopes()
            .iter()
            .filter(|scope| lacks(scope))
            .collect()
    }
}

impl Authentication {
    pub(super) fn metadata_path(&self) -> &str {
        self.metadata_url.path()
    }

    /// Clients also look at the root's path, without the resource's own.
    pub(super) fn is_metadata_path(&self, path: &str) -> bool {
        path == resource::WELL_KNOWN || path == self.metadata_path()
    }

    pub(super) fn metadata(&self) -> Response<ResponseBody> {
        let json = self.resource.metadata().to_string();
        response::json(StatusCode::OK, json.into_bytes().into(), None)
    }

    /// Gives the head back with the hook's principal in its extensions.
    pub(super) async fn authenticate(
        &self,
        head: Parts,
        limit: Duration,
    ) -> Result<Parts, Refusal> {
        let head = Arc::new(head);
        let hook = async { (self.hook)(RequestHead(head.clone())).await };
        let principal = match contain::within(limit, hook).await {
            Ok(Ok(principal)) => principal,
            Ok(Err(AuthError(reason))) => return Err(self.refuse(reason)),
            Err(Interrupted::Deadline(_)) => return Err(failed("deadline", "took too long")),
            Err(_) => return Err(failed("panic", "panicked")),
        };
        let mut head = Arc::unwrap_or_clone(head);
        head.extensions.insert(principal);
        Ok(head)
    }

    fn refuse(&self, reason: Reason) -> Refusal {
        let advertised = &self.resource.scopes;
        match reason {
            Reason::Missing => Refusal::new(
                StatusCode::UNAUTHORIZED,
                "This server needs a bearer token.",
            )
            .header(WWW_AUTHENTICATE, self.challenge("", advertised))
            .logged("missing_token", "a request had no bearer token".to_owned()),
            Reason::InvalidToken => {
                Refusal::new(StatusCode::UNAUTHORIZED, "The token is not valid.")
                    .header(
                        WWW_AUTHENTICATE,
                        self.challenge("invalid_token", advertised),
                    )
                    .logged("refused_token", "the hook found a token invalid".to_owned())
            }
            Reason::InsufficientScope(needed) => {
                let line = format!("a token lacks one of the scopes `{}`", needed.join(" "));
                Refusal::new(StatusCode::FORBIDDEN, "The token lacks a scope.")
                    .header(
                        WWW_AUTHENTICATE,
                        self.challenge("insufficient_scope", &needed),
                    )
                    .logged("refused_token", line)
            }
            Reason::Failed(error) => failed("handler_error", &error.to_string()),
        }
    }

    /// The value of `WWW-Authenticate` (RFC 6750). Empty parameters are left out.
    fn challenge(&self, error: &str, scopes: &[String]) -> HeaderValue {
        let (url, scopes) = (self.metadata_url.to_string(), scopes.join(" "));
        let parameters = [
            ("resource_metadata", &*url),
            ("error", error),
            ("scope", &scopes),
        ];
        let given = parameters.iter().filter(|(_, value)| !value.is_empty());
        let quoted =
            given.map(|(name, value)| format!("{name}=\"{}\"", value.replace(needs_escape, "")));
        let challenge = format!("Bearer {}", quoted.collect::<Vec<_>>().join(", "));
        HeaderValue::try_from(challenge).expect("only printable ASCII is left")
    }
}

/// No scope or URL may hold these, and they would break out of the header's quotes.
fn needs_escape(c: char) -> bool {
    !matches!(c, ' '..='~') || matches!(c, '"' | '\\')
}

fn failed(class: &'static str, detail: &str) -> Refusal {
    log::fault(class, None, &format!("the authentication hook: {detail}"));
    let error = RpcError::internal("Authentication failed; the server's log says why.");
    Refusal::with_error(StatusCode::INTERNAL_SERVER_ERROR, &error, None)
}

//! The authentication hook's refusals, and the metadata that they point to.

use std::{sync::Arc, time::Duration};

use http::{HeaderValue, Method, Response, StatusCode, header::WWW_AUTHENTICATE, request::Parts};
use serde_json::json;

use super::{
    ResponseBody,
    authentication::{AuthError, Authentication, Refusal, RequestHead},
    body::json_response,
    refusal::Refused,
};
use crate::{
    buffer::Buffer,
    json::WriteJson,
    log,
    rpc::RpcError,
    server::contain::{self, Interrupted},
};

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

impl Authentication {
    pub(super) fn is_metadata_path(&self, path: &str) -> bool {
        path == WELL_KNOWN || path == self.metadata_url.path()
    }

    pub(super) fn metadata(&self, head: &Parts) -> Option<Response<ResponseBody>> {
        if head.method != Method::GET || !self.is_metadata_path(head.uri.path()) {
            return None;
        }
        let mut metadata = json!({
            "resource": self.resource.url,
            "authorization_servers": self.resource.authorization_servers,
            "bearer_methods_supported": ["header"],
        });
        if !self.resource.scopes.is_empty() {
            metadata["scopes_supported"] = json!(self.resource.scopes);
        }
        let mut json = Buffer::small();
        json.value(&metadata);
        Some(json_response(StatusCode::OK, json, None))
    }

    /// Gives the head back with the hook's principal in its extensions.
    pub(super) async fn authenticate(
        &self,
        head: Parts,
        limit: Duration,
    ) -> Result<Parts, Refused> {
        let head = Arc::new(head);
        let hook = async { (self.hook)(RequestHead(head.clone())).await };
        let principal = match contain::within(limit, hook).await {
            Ok(Ok(principal)) => principal,
            Ok(Err(AuthError(refusal))) => return Err(self.refuse(refusal)),
            Err(Interrupted::Deadline(_)) => return Err(failed("deadline", "took too long")),
            Err(_) => return Err(failed("panic", "panicked")),
        };
        let mut head = Arc::unwrap_or_clone(head);
        head.extensions.insert(principal);
        Ok(head)
    }

    fn refuse(&self, refusal: Refusal) -> Refused {
        let usual = &self.resource.scopes;
        let (status, error, scopes, message) = match &refusal {
            Refusal::Missing => (
                StatusCode::UNAUTHORIZED,
                None,
                usual,
                "This server needs a bearer token.",
            ),
            Refusal::InvalidToken => (
                StatusCode::UNAUTHORIZED,
                Some("invalid_token"),
                usual,
                "The token is not valid.",
            ),
            Refusal::InsufficientScope(needed) => (
                StatusCode::FORBIDDEN,
                Some("insufficient_scope"),
                needed,
                "The token lacks a scope.",
            ),
            Refusal::Failed(error) => return failed("handler_error", &error.to_string()),
        };
        let (url, scopes) = (self.metadata_url.to_string(), scopes.join(" "));
        let parameters = [
            ("resource_metadata", &*url),
            ("error", error.unwrap_or_default()),
            ("scope", &scopes),
        ];
        let given = parameters.iter().filter(|(_, value)| !value.is_empty());
        let quoted =
            given.map(|(name, value)| format!("{name}=\"{}\"", value.replace(needs_escape, "")));
        let challenge = format!("Bearer {}", quoted.collect::<Vec<_>>().join(", "));
        let challenge = HeaderValue::try_from(challenge).expect("only printable ASCII is left");
        Refused::new(status, message).header(WWW_AUTHENTICATE, challenge)
    }
}

/// No scope or URL may hold these, and they would break out of the header's quotes.
fn needs_escape(c: char) -> bool {
    !matches!(c, ' '..='~') || matches!(c, '"' | '\\')
}

fn failed(class: &'static str, detail: &str) -> Refused {
    log::fault(class, None, &format!("the authentication hook: {detail}"));
    let error = RpcError::internal("Authentication failed; the server's log says why.");
    Refused::with_error(StatusCode::INTERNAL_SERVER_ERROR, &error, None)
}

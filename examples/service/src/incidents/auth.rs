//! The service's own authentication. All that the prompts need of it is the `Principal`.

use std::sync::Arc;

use anyhow::ensure;
use axum::{
    Json,
    extract::{Request, State},
    http::{
        StatusCode,
        header::{AUTHORIZATION, WWW_AUTHENTICATE},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use mcp_prompt::Principal;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::api::Links;

/// Where MCP clients look for the issuer of a server's tokens (RFC 9728).
pub const METADATA_PATH: &str = "/.well-known/oauth-protected-resource/mcp";
const TOKEN_SECONDS: u64 = 3600;

#[derive(Deserialize)]
struct Claims {
    sub: String,
    tenant: String,
    #[serde(default)]
    scope: String,
}

pub struct Tokens {
    signing: EncodingKey,
    checking: DecodingKey,
    validation: Validation,
    issuer: String,
    audience: String,
    challenge: String,
}

impl Tokens {
    pub fn new(secret: &str, issuer: String, links: &Links) -> anyhow::Result<Self> {
        ensure!(
            secret.len() >= 32,
            "INCIDENTS_SECRET must have at least 32 bytes"
        );
        let audience = links.to("/mcp");
        let mut validation = Validation::new(Algorithm::HS256);
        validation.set_issuer(&[&issuer]);
        validation.set_audience(&[&audience]);
        // A claim that is absent is not checked unless it is required.
        validation.set_required_spec_claims(&["exp", "iss", "aud"]);
        validation.validate_nbf = true;
        let metadata = links.to(METADATA_PATH);
        Ok(Self {
            signing: EncodingKey::from_secret(secret.as_bytes())?,
            checking: DecodingKey::from_secret(secret.as_bytes())?,
            challenge: format!(r#"Bearer resource_metadata="{metadata}", scope="incidents:read""#),
            validation,
            issuer,
            audience,
        })
    }

    /// Stands in for the issuer, so that the example can be tried without one.
    pub fn issue(&self, subject: &str, tenant: &str, scopes: &[String]) -> anyhow::Result<String> {
        let claims = json!({
            "iss": self.issuer,
            "aud": self.audience,
            "exp": jsonwebtoken::get_current_timestamp() + TOKEN_SECONDS,
            "sub": subject,
            "tenant": tenant,
            "scope": scopes.join(" "),
        });
        Ok(jsonwebtoken::encode(
            &Header::default(),
            &claims,
            &self.signing,
        )?)
    }

    fn principal(&self, request: &Request) -> Option<Principal> {
        let header = request.headers().get(AUTHORIZATION)?.to_str().ok()?;
        let (_, token) = header
            .split_once(' ')
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))?;
        let token = jsonwebtoken::decode(token.trim(), &self.checking, &self.validation).ok()?;
        let Claims { sub, tenant, scope } = token.claims;
        Some(
            Principal::new(sub)
                .with_tenant(tenant)
                .with_scopes(scope.split_whitespace()),
        )
    }
}

pub async fn authenticate(
    State(tokens): State<Arc<Tokens>>,
    mut request: Request,
    next: Next,
) -> Response {
    let Some(principal) = tokens.principal(&request) else {
        let challenge = [(WWW_AUTHENTICATE, tokens.challenge.as_str())];
        return (StatusCode::UNAUTHORIZED, challenge).into_response();
    };
    request.extensions_mut().insert(principal);
    next.run(request).await
}

pub async fn metadata(State(tokens): State<Arc<Tokens>>) -> Json<Value> {
    Json(json!({"resource": tokens.audience, "authorization_servers": [tokens.issuer]}))
}

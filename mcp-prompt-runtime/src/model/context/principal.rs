//! The identity of an authenticated caller.

use std::sync::Arc;

/// An authenticated caller: who they are, their tenant, and what they may see.
///
/// Your authentication hook or middleware makes one. A prompt that takes it as a parameter refuses
/// anonymous callers; `Option<Principal>` serves them too.
///
/// ```
/// use mcp_prompt::Principal;
///
/// // From the claims of a token that you have checked.
/// let (subject, scope) = ("user-17", "prompts:read billing");
/// let caller = Principal::new(subject).with_tenant("acme").with_scopes(scope.split_whitespace());
///
/// assert_eq!(caller.tenant(), Some("acme"));
/// assert!(caller.has_scope("billing") && !caller.has_scope("prompts"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Principal(Arc<Identity>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Identity {
    subject: String,
    tenant: Option<String>,
    scopes: Vec<String>,
}

impl Principal {
    /// A caller with no tenant and no scopes.
    pub fn new(subject: impl Into<String>) -> Self {
        Self(Arc::new(Identity {
            subject: subject.into(),
            tenant: None,
            scopes: Vec::new(),
        }))
    }

    /// Grants scopes, in addition to any granted before.
    #[must_use]
    pub fn with_scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let granted = &mut Arc::make_mut(&mut self.0).scopes;
        granted.extend(scopes.into_iter().map(Into::into));
        self
    }

    /// Places the caller in a tenant.
    #[must_use]
    pub fn with_tenant(mut self, tenant: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.0).tenant = Some(tenant.into());
        self
    }

    /// Who the caller is, such as a token's `sub`.
    pub fn subject(&self) -> &str {
        &self.0.subject
    }

    /// The caller's tenant.
    pub fn tenant(&self) -> Option<&str> {
        self.0.tenant.as_deref()
    }

    /// The scopes granted.
    pub fn scopes(&self) -> &[String] {
        &self.0.scopes
    }

    /// Whether exactly this scope was granted.
    pub fn has_scope(&self, scope: &str) -> bool {
        self.0.scopes.iter().any(|granted| granted == scope)
    }
}

//! The annotations of a prompt that is offered as a tool.

/// What a host is told about a prompt that is offered as a tool, to decide whether its user must
/// approve each call.
///
/// By default a prompt only makes text: it is read-only, not destructive, and idempotent. Say
/// otherwise for one that changes something.
///
/// ```
/// use mcp_prompt::{Prompt, ToolHints};
///
/// let prompt = Prompt::builder("claim_ticket")
///     .tool_hints(ToolHints::default().with_read_only(false).with_destructive(false))
///     .render(|_| "The ticket is yours. Plan the fix.");
/// assert_eq!(prompt.tool_hints().read_only, false);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct ToolHints {
    /// Whether it changes nothing.
    pub read_only: bool,
    /// Whether it may delete or overwrite. Unless this is set, only a read-only tool is said not to.
    pub destructive: Option<bool>,
    /// Whether a repeated call changes nothing more. Unless this is set, only a read-only tool is
    /// said to be.
    pub idempotent: Option<bool>,
    /// Whether it reaches outside systems, such as the web. Unless this is set, hosts assume so.
    pub open_world: Option<bool>,
}

impl Default for ToolHints {
    fn default() -> Self {
        Self {
            read_only: true,
            destructive: None,
            idempotent: None,
            open_world: None,
        }
    }
}

impl ToolHints {
    /// Sets [`read_only`](Self::read_only).
    pub fn with_read_only(mut self, read_only: bool) -> Self {
        self.read_only = read_only;
        self
    }

    /// Sets [`destructive`](Self::destructive).
    pub fn with_destructive(mut self, destructive: bool) -> Self {
        self.destructive = Some(destructive);
        self
    }

    /// Sets [`idempotent`](Self::idempotent).
    pub fn with_idempotent(mut self, idempotent: bool) -> Self {
        self.idempotent = Some(idempotent);
        self
    }

    /// Sets [`open_world`](Self::open_world).
    pub fn with_open_world(mut self, open_world: bool) -> Self {
        self.open_world = Some(open_world);
        self
    }
}

//! A message, and who speaks it.

use super::Content;

/// Who speaks a message. MCP has no system role: the host owns the system prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// The person using the host.
    User,
    /// The model.
    Assistant,
}

impl Role {
    /// `user` or `assistant`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
        }
    }
}

/// One turn of a rendered prompt.
///
/// ```
/// use mcp_prompt::{Content, Message, Role};
///
/// let example = [
///     Message::user(Content::link("file:///src/main.rs", "main.rs")),
///     Message::assistant("I have read it. What should I look for?"),
/// ];
/// assert_eq!(example[1].role, Role::Assistant);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// Who speaks.
    pub role: Role,
    /// What they say or attach.
    pub content: Content,
}

impl Message {
    /// A message in the given role.
    pub fn new(role: Role, content: impl Into<Content>) -> Self {
        let content = content.into();
        Self { role, content }
    }

    /// A message from the user: text or a [`Content`].
    pub fn user(content: impl Into<Content>) -> Self {
        Self::new(Role::User, content)
    }

    /// A message from the model: text or a [`Content`].
    pub fn assistant(content: impl Into<Content>) -> Self {
        Self::new(Role::Assistant, content)
    }

    /// The text, if this is a text message.
    pub fn text(&self) -> Option<&str> {
        self.content.as_text()
    }
}

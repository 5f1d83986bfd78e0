//! Hints for the host about a piece of content.

use super::Role;

/// Hints for the host about a piece of content. Set them through [`Content`](super::Content).
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Annotations {
    /// Whom it is meant for; empty when not said.
    pub audience: Vec<Role>,
    /// From 0 (optional) to 1 (required).
    pub priority: Option<f64>,
    /// When it last changed, in the form `2026-01-12T15:00:58Z`.
    pub last_modified: Option<String>,
}

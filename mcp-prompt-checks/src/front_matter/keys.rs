//! Finds keys that were meant to be ours and would be ignored.

use super::{FrontMatter, Mistake, Value};
use crate::spelling;

/// The keys that a prompt file may have. Any other is for a host.
const KEYS: [&str; 11] = [
    "name",
    "title",
    "description",
    "argument-hint",
    "arguments",
    "tags",
    "scopes",
    "aliases",
    "examples",
    "template",
    "user-invocable",
];

/// A key that is written wrongly.
pub struct BadKey {
    /// Where it is, and what was meant.
    pub mistake: Mistake,
    /// Whether it may have been meant to hide the prompt, which must then not be served.
    pub loses_scopes: bool,
}

impl FrontMatter<'_> {
    /// Each key that is one slip from ours, and a `scopes` with no value.
    pub fn bad_keys(&self) -> impl Iterator<Item = BadKey> {
        self.entries.iter().filter_map(|(written, node)| {
            let is_empty = matches!(node.value, Value::Null)
                || node.scalar().is_some_and(|text| text.trim().is_empty());
            let (message, loses_scopes) = match written.as_str() {
                "scopes" if is_empty => (
                    "`scopes` is empty; list them, or remove the key".into(),
                    true,
                ),
                key if KEYS.contains(&key) => return None,
                _ => {
                    let key = spelling::one_slip_from(written, KEYS)?;
                    let message =
                        format!("the key `{written}` looks like a slip; did you mean `{key}`?");
                    (message, key == "scopes")
                }
            };
            Some(BadKey {
                mistake: Mistake::new(node.line, message),
                loses_scopes,
            })
        })
    }
}

use super::Prompt;

/// Every `#[prompt]` linked into this program, in an order that changes between builds.
pub(crate) fn registered() -> impl Iterator<Item = Prompt> {
    std::iter::empty()
}

//! Finding every `#[prompt]` that is linked into the program.

use super::Prompt;

/// What `#[prompt]` leaves in the program: the function that makes its prompt.
pub struct Registration(pub fn() -> Prompt);

inventory::collect!(Registration);

/// Every `#[prompt]` linked into this program, in an order that changes between builds.
pub(crate) fn registered() -> impl Iterator<Item = Prompt> {
    inventory::iter::<Registration>().map(|registration| registration.0())
}

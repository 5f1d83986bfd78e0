//! Makes skills: from a folder on the disk, from one that `skill!` embedded, and from a function.

mod draft;
mod embedded;
mod folder;
mod function;
mod on_disk;

pub use embedded::embedded_skill;
#[cfg(feature = "cli")]
pub(super) use embedded::findings_of_embedded;
pub(super) use folder::{Kept, load};

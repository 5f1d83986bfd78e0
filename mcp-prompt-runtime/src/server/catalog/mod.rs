//! The prompts that a server offers: an immutable snapshot, swapped whole.

mod cursor;
mod descriptor;
mod names;
mod rules;
mod snapshot;
mod update;
mod wording;

use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use cursor::{cursor_after, name_in_cursor};
pub(crate) use descriptor::{Detail, Listing};
pub(crate) use rules::Rules;
pub(crate) use snapshot::Snapshot;
use tokio::sync::watch;
pub use update::Update;
pub use wording::Wording;

use crate::{error::Error, type_map::TypeMap};

pub(crate) struct Catalog {
    current: watch::Sender<Arc<Snapshot>>,
    /// Updates take turns, while requests go on reading the current snapshot.
    updating: Mutex<()>,
    pub(crate) rules: Rules,
}

impl Catalog {
    pub(crate) fn new(rules: Rules) -> Self {
        Self {
            current: watch::Sender::default(),
            updating: Mutex::default(),
            rules,
        }
    }

    /// For a quick look. An update waits while this is held.
    pub(crate) fn peek(&self) -> watch::Ref<'_, Arc<Snapshot>> {
        self.current.borrow()
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        self.peek().clone()
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<Arc<Snapshot>> {
        self.current.subscribe()
    }

    pub(crate) fn apply(&self, update: Update, states: &TypeMap) -> Result<(), Error> {
        let _turn = self.updating.lock().unwrap_or_else(PoisonError::into_inner);
        let next = update.applied_to(&self.snapshot(), &self.rules, states)?;
        self.current.send_replace(Arc::new(next));
        Ok(())
    }
}

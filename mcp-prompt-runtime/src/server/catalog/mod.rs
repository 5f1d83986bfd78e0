//! The prompts that a server offers: an immutable snapshot, swapped whole.

mod cursor;
mod next;
mod rules;
mod similar;
mod snapshot;
mod update;
mod wording;

use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use cursor::{cursor_after, name_in_cursor};
pub(crate) use rules::Rules;
pub(crate) use snapshot::Snapshot;
use tokio::sync::watch;
pub use update::Update;
pub use wording::Wording;

use crate::{error::Error, type_map::TypeMap};

pub(crate) struct Catalog {
    current: watch::Sender<Arc<Snapshot>>,
    /// Held during an update, so that updates take turns while requests go on reading.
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

    /// Borrows the current snapshot. An update waits while this is held, so use it briefly.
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
        let next = next::snapshot_after(update, &self.snapshot(), &self.rules, states)?;
        self.current.send_replace(Arc::new(next));
        Ok(())
    }
}

//! Telling one listener when the prompts that they may see have changed.

use std::sync::Arc;

use tokio::sync::watch;

use super::{CallError, Server, Ticket};
use crate::catalog::{Listing, Snapshot};

/// A subscription to the catalog, from [`Server::changes`].
pub struct Changes {
    server: Server,
    seen: Arc<Snapshot>,
    latest: watch::Receiver<Arc<Snapshot>>,
    _ticket: Option<Ticket>,
}

/// Which lists have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The list of prompts.
    pub prompts: bool,
    /// The list of prompts that are offered as tools.
    pub tools: bool,
}

impl Server {
    /// Subscribes to changes of the prompts that the caller may see.
    ///
    /// # Errors
    ///
    /// As many subscriptions are open as the limit allows.
    pub fn changes(&self) -> Result<Changes, CallError> {
        Ok(self.changes_with(Some(self.shared.load.subscribe()?)))
    }

    pub(crate) fn changes_with(&self, ticket: Option<Ticket>) -> Changes {
        let mut latest = self.shared.catalog.subscribe();
        let seen = latest.borrow_and_update().clone();
        Changes {
            server: self.clone(),
            seen,
            latest,
            _ticket: ticket,
        }
    }
}

impl Changes {
    /// Waits for a change; those made since the last call count as one. `None` after
    /// [`Server::shutdown`]. Cancelling this future loses no change.
    pub async fn next(&mut self) -> Option<Change> {
        loop {
            tokio::select! {
                biased;
                changed = self.latest.changed() => changed.ok()?,
                () = self.server.stopping() => return None,
            }
            let now = self.latest.borrow_and_update().clone();
            let differs = |listing| {
                let visible = |snapshot| self.server.visible(snapshot, listing).map(Arc::as_ptr);
                !visible(&self.seen).eq(visible(&now))
            };
            let change = Change {
                prompts: differs(Listing::Prompts),
                tools: differs(Listing::Tools),
            };
            self.seen = now;
            if change.prompts || change.tools {
                return Some(change);
            }
        }
    }
}

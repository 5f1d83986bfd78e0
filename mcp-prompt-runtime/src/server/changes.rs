//! Telling one listener when the prompts that they may see have changed.

use std::{fmt, sync::Arc};

use tokio::sync::watch;

use super::{CallError, Server, Ticket, load::Resource};
use crate::{server::catalog::Snapshot, wire::descriptor::Listing};

/// A subscription to the catalog, from [`Server::changes`].
///
/// ```
/// use mcp_prompt::{Prompt, Server, Update};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::builder("team", "1.0.0").without_registered().build()?;
/// let mut changes = server.changes()?;
///
/// server.update(Update::new().add(Prompt::builder("retro").render(|_| "Plan a retro.")))?;
/// assert!(changes.next().await.is_some_and(|change| change.prompts));
///
/// server.shutdown();
/// assert_eq!(changes.next().await, None);
/// # Ok(()) }
/// ```
pub struct Changes {
    server: Server,
    seen: Arc<Snapshot>,
    latest: watch::Receiver<Arc<Snapshot>>,
    _ticket: Option<Ticket>,
}

/// The catalog as it was at one moment, from [`Server::checkpoint`].
#[derive(Clone)]
pub struct Checkpoint(Arc<Snapshot>);

/// Which lists have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The list of prompts.
    pub prompts: bool,
    /// The list of prompts that are offered as tools.
    pub tools: bool,
    /// The list of skills, or a file of one.
    pub skills: bool,
}

impl Server {
    /// Subscribes to changes of the prompts that the caller may see.
    ///
    /// # Errors
    ///
    /// As many subscriptions are open as the limit allows.
    pub fn changes(&self) -> Result<Changes, CallError> {
        self.changes_since(self.checkpoint())
    }

    /// Records the catalog as it is now, for [`changes_since`](Self::changes_since). An adapter
    /// that acknowledges a subscription before it can open it thus misses no change.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.shared.catalog.snapshot())
    }

    /// Like [`changes`](Self::changes), beginning with those made since `checkpoint`.
    ///
    /// # Errors
    ///
    /// As many subscriptions are open as the limit allows.
    pub fn changes_since(&self, checkpoint: Checkpoint) -> Result<Changes, CallError> {
        let mut ticket = self.ticket();
        ticket.try_add(Resource::Subscriptions, 1)?;
        Ok(self.subscribe(checkpoint, Some(ticket)))
    }

    /// A subscription outside the limit. A stream that sent `initialize` gets change notices
    /// without asking for them, so there is no request to refuse.
    pub(crate) fn uncounted_changes(&self) -> Changes {
        self.subscribe(self.checkpoint(), None)
    }

    fn subscribe(&self, Checkpoint(seen): Checkpoint, ticket: Option<Ticket>) -> Changes {
        let mut latest = self.shared.catalog.subscribe();
        if !Arc::ptr_eq(&latest.borrow(), &seen) {
            latest.mark_changed();
        }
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
                skills: differs(Listing::Resources),
            };
            self.seen = now;
            if change.prompts || change.tools || change.skills {
                return Some(change);
            }
        }
    }
}

impl fmt::Debug for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Changes").finish_non_exhaustive()
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").finish_non_exhaustive()
    }
}

//! The prompts that a caller may see, whole or a page at a time.

use std::{fmt, ops::Range, sync::Arc, time::Duration};

use smallvec::SmallVec;

use super::{CallError, Server, trace};
use crate::{
    model::prompt::Prompt,
    server::catalog::{Snapshot, cursor_after, name_in_cursor},
    wire::{Revision, descriptor::Listing},
};

/// One page of the prompts that a caller may see, from [`Server::page`].
///
/// ```
/// use mcp_prompt::{Prompt, Server};
///
/// let prompts = ["plan", "review", "test"].map(|name| Prompt::builder(name).render(|_| "Go."));
/// let builder = Server::builder("work", "1.0.0").without_registered().prompts(prompts);
/// let server = builder.page_size(2).build()?;
///
/// let first = server.page(None)?;
/// let second = server.page(first.next_cursor())?;
/// assert!(second.prompts().map(|prompt| prompt.name()).eq(["test"]));
/// assert_eq!(second.next_cursor(), None);
/// # Ok::<_, Box<dyn std::error::Error>>(())
/// ```
pub struct Page {
    snapshot: Arc<Snapshot>,
    listing: Listing,
    /// The page's positions in the sorted listing. Hidden prompts leave gaps between the ranges.
    runs: SmallVec<[Range<usize>; 4]>,
    next_cursor: Option<String>,
}

impl Page {
    /// The prompts, sorted by name.
    pub fn prompts(&self) -> impl Iterator<Item = &Arc<Prompt>> {
        let sorted = self.snapshot.sorted(self.listing);
        self.runs.iter().flat_map(|run| &sorted[run.clone()])
    }

    /// What to pass for the next page, if there is one.
    pub fn next_cursor(&self) -> Option<&str> {
        self.next_cursor.as_deref()
    }

    pub(crate) fn write_descriptors(&self, out: &mut Vec<u8>, revision: Revision) {
        self.snapshot
            .write_descriptors(out, self.listing, &self.runs, revision);
    }
}

/// Shows nothing of the snapshot but this page, since the rest may be hidden from the caller.
impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.prompts().map(|prompt| prompt.name()).collect();
        f.debug_struct("Page")
            .field("prompts", &names)
            .field("next_cursor", &self.next_cursor)
            .finish()
    }
}

impl Server {
    /// Every prompt that the caller may see, sorted by name.
    pub fn list(&self) -> Vec<Arc<Prompt>> {
        let _span = trace::request_span("prompts/list", None).entered();
        self.visible(&self.shared.catalog.snapshot(), Listing::Prompts)
            .cloned()
            .collect()
    }

    /// One page of [`list`](Self::list): the first, or the one that `cursor` names.
    ///
    /// # Errors
    ///
    /// The cursor is not one that a page gave.
    pub fn page(&self, cursor: Option<&str>) -> Result<Page, CallError> {
        let _span = trace::request_span("prompts/list", None).entered();
        self.page_of(Listing::Prompts, cursor)
    }

    /// How long clients may reuse a list.
    pub fn list_ttl(&self) -> Duration {
        self.shared.settings.list_ttl
    }

    /// Whether shared caches may serve the list to anyone.
    pub fn is_list_public(&self) -> bool {
        self.shared.catalog.rules.is_public
    }

    pub(crate) fn has_tools(&self) -> bool {
        !self.shared.catalog.rules.tool_tags.is_empty()
    }

    pub(crate) fn page_of(
        &self,
        listing: Listing,
        cursor: Option<&str>,
    ) -> Result<Page, CallError> {
        let snapshot = self.shared.catalog.snapshot();
        let sorted = snapshot.sorted(listing);
        let start = match cursor.map(name_in_cursor) {
            None => 0,
            Some(Some(last)) => sorted.partition_point(|prompt| prompt.name() <= last.as_str()),
            Some(None) => return Err(CallError::bad_cursor()),
        };
        let size = self.limits().page_size;
        let mut runs = SmallVec::<[Range<usize>; 4]>::new();
        let has_more = if self.hides_nothing(&snapshot) {
            let end = sorted.len().min(start.saturating_add(size));
            runs.push(start..end);
            end < sorted.len()
        } else {
            let mut visible =
                (start..sorted.len()).filter(|&at| self.is_shown(listing, &sorted[at]));
            for at in visible.by_ref().take(size) {
                match runs.last_mut() {
                    Some(run) if run.end == at => run.end += 1,
                    _ => runs.push(at..at + 1),
                }
            }
            visible.next().is_some()
        };
        let last = runs
            .last()
            .filter(|_| has_more)
            .map(|run| &sorted[run.end - 1]);
        let next_cursor = last.map(|prompt| cursor_after(prompt.name()));
        Ok(Page {
            snapshot,
            listing,
            runs,
            next_cursor,
        })
    }
}

//! The one visibility check, and the lists and look-ups that are built on it.

use std::{ops::Range, sync::Arc, time::Duration};

use smallvec::SmallVec;

use super::{CallError, ErrorKind, Server, contain, trace};
use crate::{
    Prompt,
    catalog::{Detail, Listing, Snapshot, cursor_after, name_in_cursor},
    spelling,
};

/// One page of the prompts that a caller may see.
pub struct Page {
    snapshot: Arc<Snapshot>,
    listing: Listing,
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

    pub(crate) fn write_descriptors(&self, detail: Detail, out: &mut Vec<u8>) {
        self.snapshot
            .descriptors(self.listing, detail)
            .write(&self.runs, out);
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

    /// The prompt with this name or alias, if the caller may see it.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::UnknownPrompt`], with the nearest name that the caller may see.
    pub fn prompt(&self, name: &str) -> Result<Arc<Prompt>, CallError> {
        self.find(Listing::Prompts, name)
    }

    /// Whether [`prompt`](Self::prompt) would find one, without the search for the nearest name.
    pub fn has_prompt(&self, name: &str) -> bool {
        self.look_up(Listing::Prompts, name).is_some()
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

    /// An adapter cannot run the authentication hook, and must not be a way around it.
    fn is_locked_out(&self) -> bool {
        #[cfg(feature = "http")]
        if self.shared.settings.http.authentication.is_some() && self.caller.is_anonymous_remote() {
            static LOGGED: std::sync::Once = std::sync::Once::new();
            let detail = "the server has an authentication hook, which adapters do not run, so \
                          their callers see no prompts until they are given a `Principal`";
            LOGGED.call_once(|| trace::log_fault("unauthenticated", None, detail));
            return true;
        }
        false
    }

    /// Fails closed: a check that panics hides the prompt.
    pub(super) fn may_see(&self, prompt: &Prompt) -> bool {
        let principal = self.caller.principal();
        let is_granted = |scope: &String| principal.is_some_and(|who| who.has_scope(scope));
        let authors_checks = || {
            let filter = self.shared.settings.filter.as_ref();
            prompt
                .about
                .visible
                .as_ref()
                .is_none_or(|visible| visible(principal))
                && filter.is_none_or(|filter| filter(principal, prompt))
        };
        !self.is_locked_out()
            && prompt.scopes().iter().all(is_granted)
            && contain::call(authors_checks).unwrap_or_else(|_| {
                trace::log_fault("panic", Some(prompt.name()), "a visibility check panicked");
                false
            })
    }

    pub(super) fn visible<'a>(
        &self,
        snapshot: &'a Snapshot,
        listing: Listing,
    ) -> impl Iterator<Item = &'a Arc<Prompt>> {
        snapshot
            .sorted(listing)
            .iter()
            .filter(|prompt| self.may_see(prompt))
    }

    pub(super) fn find(&self, listing: Listing, name: &str) -> Result<Arc<Prompt>, CallError> {
        self.look_up(listing, name)
            .ok_or_else(|| self.unknown(listing, name))
    }

    fn look_up(&self, listing: Listing, name: &str) -> Option<Arc<Prompt>> {
        let catalog = &self.shared.catalog;
        let named = catalog.peek().named(name).cloned();
        let is_listed =
            |prompt: &Prompt| listing == Listing::Prompts || catalog.rules.is_tool(prompt);
        named.filter(|prompt| is_listed(prompt) && self.may_see(prompt))
    }

    /// Built only from what the caller may see, so a hidden prompt reads as an absent one.
    fn unknown(&self, listing: Listing, name: &str) -> CallError {
        let snapshot = self.shared.catalog.snapshot();
        let names = self.visible(&snapshot, listing).map(|prompt| prompt.name());
        let hint = spelling::nearest(name, names).map(|name| format!(" Did you mean `{name}`?"));
        let noun = match listing {
            Listing::Prompts => "prompt",
            Listing::Tools => "tool",
        };
        let message = format!(
            "There is no {noun} of that name.{}",
            hint.unwrap_or_default()
        );
        CallError::new(ErrorKind::UnknownPrompt, message)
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
            Some(None) => {
                return Err(CallError::invalid(
                    "The cursor is not valid; list again without one.",
                ));
            }
        };
        let size = self.limits().page_size;
        let mut runs = SmallVec::<[Range<usize>; 4]>::new();
        let may_hide = snapshot.has_restrictions || self.shared.settings.filter.is_some();
        let has_more = if may_hide || self.is_locked_out() {
            let mut visible = (start..sorted.len()).filter(|&at| self.may_see(&sorted[at]));
            for at in visible.by_ref().take(size) {
                match runs.last_mut() {
                    Some(run) if run.end == at => run.end += 1,
                    _ => runs.push(at..at + 1),
                }
            }
            visible.next().is_some()
        } else {
            let end = sorted.len().min(start.saturating_add(size));
            runs.push(start..end);
            end < sorted.len()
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

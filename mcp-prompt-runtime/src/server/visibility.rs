//! The one visibility check, and the look-ups that are built on it.

use std::sync::Arc;

use super::{CallError, ErrorKind, Server, contain};
use crate::{log, model::prompt::Prompt, server::catalog::Snapshot, wire::descriptor::Listing};

impl Server {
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

    /// Whether the caller is sure to see all of this snapshot, so that a list needs no checks.
    pub(super) fn hides_nothing(&self, snapshot: &Snapshot) -> bool {
        !snapshot.has_restrictions && self.shared.settings.filter.is_none() && !self.is_locked_out()
    }

    /// Whether the caller must see nothing: it is remote and anonymous, on a server that has an
    /// authentication hook. An adapter cannot run that hook, and must not be a way around it.
    fn is_locked_out(&self) -> bool {
        if self.shared.settings.needs_principal && self.caller.is_anonymous_remote() {
            static LOGGED: std::sync::Once = std::sync::Once::new();
            let detail = "the server has an authentication hook, which adapters do not run, so \
                          their callers see no prompts until they are given a `Principal`";
            LOGGED.call_once(|| log::fault("unauthenticated", None, detail));
            return true;
        }
        false
    }

    /// Whether `scopes`, `visible` and the filter all allow it. A check that panics hides the
    /// prompt.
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
                log::fault("panic", Some(prompt.name()), "a visibility check panicked");
                false
            })
    }

    /// Whether the caller finds this prompt in this listing.
    pub(super) fn is_shown(&self, listing: Listing, prompt: &Prompt) -> bool {
        listing.shows(prompt) && self.may_see(prompt)
    }

    pub(crate) fn visible<'a>(
        &self,
        snapshot: &'a Snapshot,
        listing: Listing,
    ) -> impl Iterator<Item = &'a Arc<Prompt>> {
        snapshot
            .sorted(listing)
            .iter()
            .filter(move |prompt| self.is_shown(listing, prompt))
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
        named.filter(|prompt| is_listed(prompt) && self.is_shown(listing, prompt))
    }

    /// The error for an unknown name. It suggests only names that the caller may see, so a hidden
    /// prompt cannot be told from an absent one.
    fn unknown(&self, listing: Listing, name: &str) -> CallError {
        let snapshot = self.shared.catalog.snapshot();
        let nearest = snapshot.nearest(listing, name, |prompt| self.is_shown(listing, prompt));
        let hint = nearest.map(|name| format!(" Did you mean `{name}`?"));
        let noun = match listing {
            Listing::Tools => "tool",
            _ => "prompt",
        };
        let message = format!(
            "There is no {noun} of that name.{}",
            hint.unwrap_or_default()
        );
        CallError::new(ErrorKind::UnknownPrompt, message)
    }
}

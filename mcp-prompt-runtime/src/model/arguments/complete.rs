//! Where an argument's suggestions come from.

use std::sync::Arc;

use super::{Argument, BoxFuture, Call, format::Format, list};
use crate::model::{
    completion::{Completion, Suggestions},
    error::PromptError,
};

/// Each suggestion for a list repeats the items before it, so a long list gets none.
const LONGEST_LIST: usize = 4 << 10;

pub type HookFn = dyn Fn(Call<'_>, &str, &mut Suggestions) -> Result<(), PromptError> + Send + Sync;
type AsyncHookFn = dyn for<'a> Fn(Call<'a>, &'a str, &'a mut Suggestions) -> BoxFuture<'a, Result<(), PromptError>>
    + Send
    + Sync;

#[derive(Clone)]
pub(crate) enum Hook {
    Plain(Arc<HookFn>),
    Async(Arc<AsyncHookFn>),
}

impl Argument {
    /// Completes `typed`. The call's values are the other arguments, as far as they are filled in.
    pub(crate) async fn complete(
        &self,
        call: Call<'_>,
        typed: &str,
    ) -> Result<Completion, PromptError> {
        let (done, typed) = if self.is_list {
            list::split_last(typed)
        } else {
            ("", typed)
        };
        if !self.has_completion() || done.len() > LONGEST_LIST {
            return Ok(Completion::default());
        }
        let mut suggestions = Suggestions::new(typed);
        if let Some(default) = self.default_text().filter(|default| !default.is_empty())
            && done.is_empty()
            && typed.trim().is_empty()
        {
            suggestions.lead_with(default);
        }
        match (&self.options().hook, &self.format) {
            (Some(Hook::Plain(hook)), _) => hook(call, typed, &mut suggestions)?,
            (Some(Hook::Async(hook)), _) => hook(call, typed, &mut suggestions).await?,
            (None, Format::Bool) => {
                suggestions.offer_with_aliases("true", &["yes"]);
                suggestions.offer_with_aliases("false", &["no"]);
            }
            (None, format) => suggestions.offer_choices(typed, |suggestions| {
                for variant in format.variants() {
                    suggestions.offer_with_aliases(&variant.name, variant.aliases);
                }
            }),
        }
        // A host replaces the whole field with the suggestion.
        Ok(suggestions.finish().after(done))
    }
}

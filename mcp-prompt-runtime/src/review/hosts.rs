//! `check --host`: where a prompt meets a host's quirk, and whether fitting mends it.

use super::examples::PromptRuns;
use crate::{
    hosts::{Case, placeholders},
    model::{
        arguments::{Argument, Format},
        content::{Body, Message, Role},
    },
};

/// A place where a prompt meets a quirk.
pub(super) struct Instance {
    /// Where, or what to do about it.
    pub(super) detail: String,
    /// Whether nothing is lost once the result is fitted to the host.
    pub(super) is_mended: bool,
}

impl Case {
    /// The name of its rule in the findings of `check`.
    pub(super) fn rule(self) -> &'static str {
        match self {
            Self::NotATool => "not-a-tool",
            Self::PastFirstPage => "past-first-page",
            Self::SeveralArguments => "several-arguments",
            Self::ArgumentWithSpaces => "argument-with-spaces",
            Self::Question => "question",
            Self::Placeholders => "typed-argument",
            Self::UndeclaredArguments => "no-arguments",
            Self::NotText => "not-text",
            Self::Audio => "audio",
            Self::Link => "link",
            Self::Embedded => "embedded",
            Self::UncommonBinary => "embedded-binary",
            Self::SeveralMessages => "several-messages",
            Self::AssistantMessage => "assistant-message",
            Self::RolesOutOfTurn => "roles-out-of-turn",
            Self::ActiveText => "active-text",
        }
    }

    /// The prompt's worst instance of this case, if it has any.
    pub(super) fn find(self, runs: &PromptRuns, is_past_first_page: bool) -> Option<Instance> {
        let lost = |detail| Instance {
            detail,
            is_mended: false,
        };
        let mended = |detail| Instance {
            detail,
            is_mended: true,
        };
        let prompt = &runs.prompt;
        let arguments = |test: &dyn Fn(&Argument) -> bool| {
            let found = prompt.arguments().iter().filter(|one| test(one));
            let found: Vec<_> = found.map(|one| format!("`{}`", one.name())).collect();
            (!found.is_empty()).then(|| found.join(", "))
        };
        let message = |test: &dyn Fn(usize, &Message) -> bool| {
            runs.results().find_map(|(example, rendered)| {
                let mut numbered = (1..).zip(&rendered.messages);
                let (number, _) = numbered.find(|(number, one)| test(*number, one))?;
                Some(format!("message {number} of example {example}"))
            })
        };
        let is_text = |argument: &Argument| matches!(argument.format, Format::Text);
        match self {
            Self::NotATool => (!runs.is_tool).then(|| lost("offer it with `.tools(tag)`".into())),
            Self::PastFirstPage => is_past_first_page.then(|| lost("raise `page_size`".into())),
            Self::SeveralArguments => {
                let count = prompt.arguments().len();
                (count > 1).then(|| lost(format!("it has {count}")))
            }
            // Examples show which text has spaces; without any, all text may.
            Self::ArgumentWithSpaces => arguments(&|one| {
                let mut given = prompt.examples().iter().flat_map(|e| &e.arguments);
                (prompt.examples().is_empty() && is_text(one))
                    || given.any(|(name, text)| {
                        name == one.name() && text.trim().contains(char::is_whitespace)
                    })
            })
            .map(lost),
            Self::Question => {
                let (key, _) = runs
                    .examples
                    .iter()
                    .flatten()
                    .find(|run| run.rendered.is_none())?
                    .questions
                    .first()?;
                Some(lost(format!("it cannot do without an answer to `{key}`")))
            }
            Self::Placeholders => {
                let required = arguments(&|one| !is_text(one) && one.is_required());
                required
                    .map(lost)
                    .or_else(|| arguments(&|one| !is_text(one)).map(mended))
            }
            Self::UndeclaredArguments => prompt
                .arguments()
                .is_empty()
                .then(|| mended("it has none".into())),
            Self::NotText | Self::Audio | Self::Link | Self::Embedded | Self::UncommonBinary => {
                let has_text =
                    |body: &Body| matches!(body, Body::Link(_) | Body::EmbeddedText { .. });
                let binary =
                    message(&|_, one| self.loses(&one.content) && !has_text(one.content.body()));
                binary
                    .map(lost)
                    .or_else(|| message(&|_, one| self.loses(&one.content)).map(mended))
            }
            Self::SeveralMessages => {
                let (example, rendered) = runs.results().find(|(_, r)| r.messages.len() > 1)?;
                Some(mended(format!(
                    "example {example} has {}",
                    rendered.messages.len()
                )))
            }
            Self::AssistantMessage => message(&|_, one| one.role == Role::Assistant).map(mended),
            Self::RolesOutOfTurn => {
                message(&|number, one| (one.role == Role::User) != (number % 2 == 1)).map(mended)
            }
            Self::ActiveText => {
                message(&|_, one| one.text().is_some_and(placeholders::is_active)).map(mended)
            }
        }
    }
}

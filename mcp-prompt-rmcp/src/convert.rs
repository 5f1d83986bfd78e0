//! Errors, descriptors and completions as rmcp's types.

use mcp_prompt::{Argument, CallError, Prompt, builder::Icon, server::Completion};
use rmcp::{ErrorData, model};

pub(crate) fn error(error: CallError) -> ErrorData {
    ErrorData::new(
        model::ErrorCode(error.code()),
        error.message().to_owned(),
        Some(error.data()),
    )
}

/// For what a later mcp-prompt can produce and this adapter does not know.
pub(crate) fn inexpressible() -> ErrorData {
    ErrorData::internal_error(
        "This version of mcp-prompt-rmcp cannot send what the prompt produced.",
        None,
    )
}

pub(crate) fn descriptor(prompt: &Prompt) -> model::Prompt {
    let mut listed = model::Prompt::new(
        prompt.name(),
        prompt.description(),
        each(prompt.arguments(), argument),
    );
    listed.title = prompt.title().map(str::to_owned);
    listed.icons = each(prompt.icons(), icon);
    listed.meta = (!prompt.meta().is_empty()).then(|| prompt.meta().clone().into());
    listed
}

/// An empty list is left out.
fn each<T, U>(items: &[T], convert: impl Fn(&T) -> U) -> Option<Vec<U>> {
    (!items.is_empty()).then(|| items.iter().map(convert).collect())
}

fn argument(argument: &Argument) -> model::PromptArgument {
    let mut listed =
        model::PromptArgument::new(argument.name()).with_required(argument.is_required());
    listed.title = argument.title().map(str::to_owned);
    listed.description = argument.listed_description();
    listed
}

fn icon(icon: &Icon) -> model::Icon {
    let mut listed = model::Icon::new(&icon.src);
    listed.mime_type.clone_from(&icon.mime_type);
    listed.sizes = each(&icon.sizes, String::clone);
    listed.theme = match icon.theme.as_deref() {
        Some("light") => Some(model::IconTheme::Light),
        Some("dark") => Some(model::IconTheme::Dark),
        _ => None,
    };
    listed
}

pub(crate) fn completion(completion: Completion) -> model::CompleteResult {
    let mut result = model::CompleteResult::default();
    result.completion.values = completion.values().map(str::to_owned).collect();
    result.completion.total = completion.total().try_into().ok();
    result.completion.has_more = Some(completion.has_more());
    result
}

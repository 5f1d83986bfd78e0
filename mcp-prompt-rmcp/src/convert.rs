//! Our types as rmcp's. A result's text is moved, never copied.

use base64::{Engine, engine::general_purpose::STANDARD};
use mcp_prompt::{
    Annotations, Argument, Body, CallError, Completion, Content, Icon, Prompt, Rendered,
    ResourceLink, Role,
};
use rmcp::{
    ErrorData,
    model::{self, ContentBlock, ResourceContents},
};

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

pub(crate) fn result(rendered: Rendered) -> Result<model::GetPromptResult, ErrorData> {
    let messages = rendered.messages.into_iter().map(|message| {
        Ok(model::PromptMessage::new(
            role(&message.role),
            content(message.content)?,
        ))
    });
    let mut result = model::GetPromptResult::new(messages.collect::<Result<_, ErrorData>>()?);
    result.description = rendered.description;
    result.meta = (!rendered.meta.is_empty()).then(|| rendered.meta.into());
    Ok(result)
}

fn role(role: &Role) -> model::Role {
    match role {
        Role::User => model::Role::User,
        Role::Assistant => model::Role::Assistant,
    }
}

fn content(content: Content) -> Result<ContentBlock, ErrorData> {
    let hints = content.annotations().map(annotations);
    macro_rules! block {
        ($kind:ident, $parts:expr) => {{
            let mut parts = $parts;
            parts.annotations = hints;
            ContentBlock::$kind(parts)
        }};
    }
    let embedded = |resource: ResourceContents, mime_type: String| {
        model::EmbeddedResource::new(resource.with_mime_type(mime_type))
    };
    Ok(match content.into_body() {
        Body::Text(text) => block!(Text, model::TextContent::new(text)),
        Body::Image {
            data, mime_type, ..
        } => block!(
            Image,
            model::ImageContent::new(STANDARD.encode(&*data), mime_type)
        ),
        Body::Audio {
            data, mime_type, ..
        } => block!(
            Audio,
            model::AudioContent::new(STANDARD.encode(&*data), mime_type)
        ),
        Body::Link(link) => block!(ResourceLink, resource(*link)),
        Body::EmbeddedText {
            uri,
            mime_type,
            text,
            ..
        } => block!(
            Resource,
            embedded(ResourceContents::text(text, uri), mime_type)
        ),
        Body::EmbeddedBlob {
            uri,
            mime_type,
            data,
            ..
        } => {
            let blob = ResourceContents::blob(STANDARD.encode(&*data), uri);
            block!(Resource, embedded(blob, mime_type))
        }
        _ => return Err(inexpressible()),
    })
}

fn resource(link: ResourceLink) -> model::Resource {
    let mut resource = model::Resource::new(link.uri, link.name);
    (resource.title, resource.description) = (link.title, link.description);
    (resource.mime_type, resource.size) = (link.mime_type, link.size);
    resource
}

fn annotations(annotations: &Annotations) -> model::Annotations {
    let mut hints = model::Annotations::default();
    hints.audience = each(&annotations.audience, role);
    hints.priority = annotations.priority.map(|priority| priority as f32);
    hints.last_modified.clone_from(&annotations.last_modified);
    hints
}

//! rmcp's types as a prompt's result and parameter. `mcp-prompt-rmcp` turns this on, and cannot
//! hold it: a trait is implemented either by its own crate or by the type's.

use std::sync::Arc;

use rmcp::{
    RoleServer,
    model::{self, ContentBlock, GetPromptResult, PromptMessage},
    service::RequestContext,
};
use serde::{Serialize, de::DeserializeOwned};

use crate::model::{
    content::{Body, Content, IntoRendered, Message, Rendered, Role},
    context::Context,
    error::PromptError,
    inject::Inject,
};

/// Only through the adapter. Elsewhere the request fails, unless the parameter is an `Option`.
#[diagnostic::do_not_recommend]
impl Inject for RequestContext<RoleServer> {
    fn inject(context: &Context) -> Result<Self, PromptError> {
        let missing =
            "it takes rmcp's `RequestContext`, and this request did not come through rmcp";
        Ok(Self::inject_optional(context)?.ok_or(missing)?)
    }

    fn inject_optional(context: &Context) -> Result<Option<Self>, PromptError> {
        let request = context.extension::<Arc<Self>>();
        Ok(request.map(|request| Self::clone(request)))
    }
}

#[diagnostic::do_not_recommend]
impl IntoRendered for GetPromptResult {
    fn into_rendered(self) -> Result<Rendered, PromptError> {
        let mut rendered = self.messages.into_rendered()?;
        rendered.description = self.description;
        rendered.meta = self.meta.unwrap_or_default().0;
        Ok(rendered)
    }
}

#[diagnostic::do_not_recommend]
impl IntoRendered for Vec<PromptMessage> {
    fn into_rendered(self) -> Result<Rendered, PromptError> {
        self.into_iter().map(from_rmcp).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<const N: usize> IntoRendered for [PromptMessage; N] {
    fn into_rendered(self) -> Result<Rendered, PromptError> {
        self.into_iter().map(from_rmcp).collect()
    }
}

#[diagnostic::do_not_recommend]
impl IntoRendered for PromptMessage {
    fn into_rendered(self) -> Result<Rendered, PromptError> {
        [self].into_rendered()
    }
}

impl TryFrom<Rendered> for GetPromptResult {
    type Error = serde_json::Error;

    fn try_from(rendered: Rendered) -> Result<Self, Self::Error> {
        let messages = rendered.messages.into_iter().map(to_rmcp);
        let mut result = Self::new(messages.collect::<Result<_, _>>()?);
        result.description = rendered.description;
        result.meta = (!rendered.meta.is_empty()).then(|| rendered.meta.into());
        Ok(result)
    }
}

fn from_rmcp(message: PromptMessage) -> Result<Message, PromptError> {
    let role = match message.role {
        model::Role::User => Role::User,
        model::Role::Assistant => Role::Assistant,
    };
    let content = match message.content {
        ContentBlock::Text(plain) if plain.annotations.is_none() && plain.meta.is_none() => {
            Content::text(plain.text)
        }
        other => through_json(&other)?,
    };
    Ok(Message::new(role, content))
}

fn to_rmcp(Message { role, content }: Message) -> serde_json::Result<PromptMessage> {
    let role = match role {
        Role::User => model::Role::User,
        Role::Assistant => model::Role::Assistant,
    };
    let is_bare = content.is_bare();
    let content = match content {
        Content {
            body: Body::Text(text),
            ..
        } if is_bare => ContentBlock::text(text),
        other => serde_json::from_value(serde_json::to_value(other)?)?,
    };
    Ok(PromptMessage::new(role, content))
}

/// Goes by way of text, since in a tree rmcp's `f32` of 0.1 would become 0.10000000149011612.
fn through_json<T: DeserializeOwned>(value: &impl Serialize) -> serde_json::Result<T> {
    serde_json::from_slice(&serde_json::to_vec(value)?)
}

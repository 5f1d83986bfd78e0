//! The wrapper, and whose request each one is.

use std::sync::Arc;

use http::request::Parts;
use mcp_prompt::{Caller, Server};
use rmcp::{RoleServer, ServerHandler, service::RequestContext};

use crate::changes::{Notifiers, Promises};

/// An rmcp handler with a [`Server`]'s prompts added. Everything else goes to the handler, and so
/// do prompts that the server lacks or hides from the caller.
///
/// Over HTTP, the caller is the [`Principal`](mcp_prompt::Principal) in the request's extensions.
/// On other transports, it is the one given to [`Server::with_caller`].
#[derive(Debug)]
pub struct WithPrompts<H> {
    pub(crate) inner: H,
    pub(crate) prompts: Server,
    pub(crate) notifiers: Notifiers,
    pub(crate) promises: Promises,
}

/// Gives every rmcp handler [`with_prompts`](Self::with_prompts).
pub trait ServerHandlerExt: ServerHandler {
    /// Serves these prompts beside whatever this handler serves.
    fn with_prompts(self, prompts: &Server) -> WithPrompts<Self> {
        WithPrompts {
            inner: self,
            prompts: prompts.with_caller(prompts.caller().clone().remote(None)),
            notifiers: Notifiers::default(),
            promises: Promises::default(),
        }
    }
}

impl<H: ServerHandler> ServerHandlerExt for H {}

impl<H: ServerHandler> WithPrompts<H> {
    /// The handler that was wrapped.
    pub fn inner(&self) -> &H {
        &self.inner
    }

    /// The prompts, as this request's caller may see them.
    pub(crate) fn prompts_for(&self, context: &RequestContext<RoleServer>) -> Server {
        match http_head(context) {
            Some(head) => {
                let caller = Caller::from_extensions(head.extensions.clone());
                self.prompts.with_caller(caller)
            }
            None => self.prompts.clone(),
        }
    }

    pub(crate) fn inner_has_prompts(&self) -> bool {
        self.inner.get_info().capabilities.prompts.is_some()
    }

    /// A hidden prompt takes the same way as an absent one, whichever side then answers.
    pub(crate) fn is_for_inner(&self, prompts: &Server, name: &str) -> bool {
        !prompts.has_prompt(name) && self.inner_has_prompts()
    }
}

impl<H: Clone> Clone for WithPrompts<H> {
    fn clone(&self) -> Self {
        Self {
            inner: self.inner.clone(),
            prompts: self.prompts.clone(),
            notifiers: Notifiers::default(),
            promises: Promises::default(),
        }
    }
}

pub(crate) fn http_head(context: &RequestContext<RoleServer>) -> Option<&Parts> {
    context.extensions.get()
}

/// One field of the request's W3C context: from `_meta`, or else from an HTTP header. All come
/// from `_meta` if its `traceparent` does.
pub(crate) fn trace_field<'a>(
    context: &'a RequestContext<RoleServer>,
    name: &str,
) -> Option<&'a str> {
    match context.meta.get(name) {
        None if context.meta.get_traceparent().is_none() => {
            http_head(context)?.headers.get(name)?.to_str().ok()
        }
        in_meta => in_meta?.as_str(),
    }
}

/// Lets prompts and their hooks take this request's context as a parameter.
pub(crate) fn with_context(prompts: &Server, context: &Arc<RequestContext<RoleServer>>) -> Server {
    prompts.with_caller(prompts.caller().clone().with_extension(context.clone()))
}

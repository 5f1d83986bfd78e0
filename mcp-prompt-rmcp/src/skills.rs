//! Skills and their resources: ours, then the inner handler's.

use mcp_prompt::{CallError, ErrorKind, Server};
use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{WithPrompts, convert, with_prompts::with_context};

type Request = RequestContext<RoleServer>;
type Reply<T> = Result<T, ErrorData>;

/// A page of either list. The inner handler's first page joins our last.
macro_rules! list_both {
    ($name:ident, $method:literal, $inner:ident -> $result:ty, $items:ident, $has_any:expr) => {
        pub(crate) async fn $name(
            &self,
            mut params: Option<PaginatedRequestParams>,
            context: Request,
        ) -> Reply<$result> {
            let cursor = params.as_ref().and_then(|params| params.cursor.as_deref());
            let inner_has_any = $has_any(&self.inner.get_info().capabilities);
            let ours = self.ours::<$result>($method, "", cursor, inner_has_any, &context);
            let Some(mut list) = ours.await? else {
                return self.inner.$inner(params, context).await;
            };
            if inner_has_any {
                list.cache_scope = Some(CacheScope::Private);
            }
            if inner_has_any && list.next_cursor.is_none() {
                params.iter_mut().for_each(|params| params.cursor = None);
                let theirs = self.inner.$inner(params, context).await?;
                list.$items.extend(theirs.$items);
                list.next_cursor = theirs.next_cursor;
                list.ttl_ms = list.ttl_ms.min(Some(theirs.ttl_ms.unwrap_or(0)));
            }
            Ok(list)
        }
    };
}

impl<H: ServerHandler> WithPrompts<H> {
    list_both!(list_all_skills, "skills/list", list_skills -> ListSkillsResult, skills, ServerCapabilities::supports_skills);
    list_both!(list_all_resources, "resources/list", list_resources -> ListResourcesResult, resources, has_resources);

    pub(crate) async fn get_any_skill(
        &self,
        params: GetSkillRequestParams,
        context: Request,
    ) -> Reply<GetSkillResult> {
        let inner_has_any = self.inner.get_info().capabilities.supports_skills();
        match self
            .ours("skills/get", &params.uri, None, inner_has_any, &context)
            .await?
        {
            Some(skill) => Ok(skill),
            None => self.inner.get_skill(params, context).await,
        }
    }

    pub(crate) async fn read_any_resource(
        &self,
        params: ReadResourceRequestParams,
        context: Request,
    ) -> Reply<ReadResourceResponse> {
        let inner_has_any = has_resources(&self.inner.get_info().capabilities);
        // A read that we cannot answer would be audited as a failure.
        if !inner_has_any || params.uri.starts_with("skill://") {
            let ours = self.ours("resources/read", &params.uri, None, inner_has_any, &context);
            if let Some(read) = ours.await? {
                return Ok(ReadResourceResult::into(read));
            }
        }
        self.inner.read_resource(params, context).await
    }

    pub(crate) async fn read_any_directory(
        &self,
        params: ReadResourceDirectoryRequestParams,
        context: Request,
    ) -> Reply<ReadResourceDirectoryResult> {
        let inner_has_any = self.inner.get_info().capabilities.supports_skills();
        let (uri, cursor) = (&params.uri, params.cursor.as_deref());
        match self
            .ours(
                "resources/directory/read",
                uri,
                cursor,
                inner_has_any,
                &context,
            )
            .await?
        {
            Some(directory) => Ok(directory),
            None => self.inner.read_resource_directory(params, context).await,
        }
    }

    /// Our result, or `None` if the request is for the inner handler. What is hidden from the
    /// caller takes the same way as what is absent.
    async fn ours<T: DeserializeOwned>(
        &self,
        method: &str,
        uri: &str,
        cursor: Option<&str>,
        inner_has_any: bool,
        context: &Request,
    ) -> Reply<Option<T>> {
        if !self.prompts.offers_skills() {
            return Ok(None);
        }
        let is_unknown = |error: &CallError| error.kind() == ErrorKind::Invalid;
        let prompts = with_context(&self.prompts_for(context), &context.clone().into());
        let reply = match Box::pin(prompts.skill_reply(method, uri, cursor)).await {
            Ok(reply) => reply,
            Err(error) if inner_has_any && is_unknown(&error) => return Ok(None),
            Err(error) => return Err(convert::error(error)),
        };
        let mut reply: Value = serde_json::from_slice(&reply).unwrap_or_default();
        // It holds our name, where the server's is the inner handler's.
        reply["result"]["_meta"] = Value::Null;
        let result = serde_json::from_value(reply["result"].take());
        result.map(Some).map_err(|_| convert::inexpressible())
    }
}

fn has_resources(capabilities: &ServerCapabilities) -> bool {
    capabilities.resources.is_some()
}

/// Adds the extension and `resources` to what the inner handler declares, if there may be skills.
pub(crate) fn declare(capabilities: &mut ServerCapabilities, prompts: &Server, notifies: bool) {
    if !prompts.offers_skills() {
        return;
    }
    let resources = capabilities.resources.get_or_insert_default();
    if notifies {
        resources.list_changed = Some(true);
    }
    // The inner handler's own setting stays, since it must hold for its skills too.
    let extensions = capabilities.extensions.get_or_insert_default();
    let settings = || object(json!({"directoryRead": true}));
    extensions
        .entry(SKILLS_EXTENSION_ID.to_owned())
        .or_insert_with(settings);
}

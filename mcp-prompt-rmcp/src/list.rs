//! One list of prompts: ours, then the inner handler's.

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{CacheScope, ListPromptsResult, PaginatedRequestParams},
    service::RequestContext,
};

use crate::{WithPrompts, convert};

impl<H: ServerHandler> WithPrompts<H> {
    pub(crate) async fn list_both(
        &self,
        mut params: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let prompts = self.prompts_for(&context);
        let cursor = params.as_ref().and_then(|params| params.cursor.as_deref());
        let is_first_page = cursor.is_none();
        let inner_has_prompts = self.inner_has_prompts();
        // Every page of a list must have the same scope, and the inner handler's is known only
        // on its own pages. So a list that it shares in is public only if it is a single page.
        let scope = |is_public: bool| match is_public && prompts.is_list_public() {
            true => Some(CacheScope::Public),
            false => Some(CacheScope::Private),
        };
        let mut list = ListPromptsResult {
            ttl_ms: Some(u64::try_from(prompts.list_ttl().as_millis()).unwrap_or(u64::MAX)),
            cache_scope: scope(!inner_has_prompts),
            ..ListPromptsResult::default()
        };
        match prompts.page(cursor) {
            Ok(page) => {
                list.prompts = page
                    .prompts()
                    .map(|prompt| convert::descriptor(prompt))
                    .collect();
                list.next_cursor = page.next_cursor().map(str::to_owned);
                if list.next_cursor.is_some() || !inner_has_prompts {
                    return Ok(list);
                }
                // Its first page joins our last, since several hosts read only one page.
                if let Some(params) = &mut params {
                    params.cursor = None;
                }
            }
            // A cursor that is not ours may be the inner handler's.
            Err(_) if inner_has_prompts => {}
            Err(error) => return Err(convert::error(error)),
        }

        let theirs = self.inner.list_prompts(params, context).await?;
        let reachable = theirs
            .prompts
            .into_iter()
            .filter(|prompt| !prompts.has_prompt(&prompt.name));
        list.prompts.extend(reachable);
        (list.next_cursor, list.meta) = (theirs.next_cursor, theirs.meta);
        list.ttl_ms = list.ttl_ms.min(Some(theirs.ttl_ms.unwrap_or(0)));
        let is_only_page = is_first_page && list.next_cursor.is_none();
        list.cache_scope = scope(is_only_page && theirs.cache_scope == Some(CacheScope::Public));
        Ok(list)
    }
}

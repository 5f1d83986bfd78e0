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
        let mut list = ListPromptsResult {
            ttl_ms: Some(
                prompts
                    .list_ttl()
                    .as_millis()
                    .try_into()
                    .unwrap_or(u64::MAX),
            ),
            cache_scope: Some(match prompts.is_list_public() {
                true => CacheScope::Public,
                false => CacheScope::Private,
            }),
            ..ListPromptsResult::default()
        };
        match prompts.page(params.as_ref().and_then(|params| params.cursor.as_deref())) {
            Ok(page) => {
                list.prompts = page
                    .prompts()
                    .map(|prompt| convert::descriptor(prompt))
                    .collect();
                list.next_cursor = page.next_cursor().map(str::to_owned);
                if list.next_cursor.is_some() || !self.inner_has_prompts() {
                    return Ok(list);
                }
                // Its first page joins our last, since several hosts read only one page.
                if let Some(params) = &mut params {
                    params.cursor = None;
                }
            }
            // A cursor that is not ours may be the inner handler's.
            Err(_) if self.inner_has_prompts() => {}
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
        if theirs.cache_scope != Some(CacheScope::Public) {
            list.cache_scope = Some(CacheScope::Private);
        }
        Ok(list)
    }
}

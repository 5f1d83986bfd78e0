//! Handlers to wrap, written with rmcp alone.

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::*,
    service::{RequestContext, SubscriptionContext},
    tool, tool_handler, tool_router,
};
use serde_json::{from_value, json};

#[derive(Clone)]
pub struct Tools;

#[tool_router]
impl Tools {
    #[tool]
    fn hello(&self) -> String {
        "Hello from a tool".into()
    }
}

#[tool_handler]
impl ServerHandler for Tools {}

/// Has prompts in two pages, resources, completions and subscriptions of its own.
pub struct Everything;

type Context = RequestContext<RoleServer>;

impl ServerHandler for Everything {
    fn get_info(&self) -> ServerConfig {
        let capabilities =
            json!({"prompts": {}, "completions": {}, "resources": {"listChanged": true}});
        ServerConfig::new(from_value(capabilities).unwrap())
    }

    async fn list_prompts(
        &self,
        params: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let page = match params.and_then(|params| params.cursor).as_deref() {
            None => {
                json!({"prompts": [{"name": "shared"}, {"name": "theirs_1"}], "nextCursor": "2"})
            }
            Some("2") => json!({"prompts": [{"name": "theirs_2"}]}),
            Some(_) => return Err(ErrorData::invalid_params("their bad cursor", None)),
        };
        Ok(from_value(page).unwrap())
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        owns(&params.name)?;
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, "theirs")]).into())
    }

    async fn complete(
        &self,
        params: CompleteRequestParams,
        _: Context,
    ) -> Result<CompleteResult, ErrorData> {
        if let Reference::Prompt(prompt) = params.r#ref {
            owns(&prompt.name)?;
        }
        Ok(CompleteResult::new(
            CompletionInfo::new(vec!["theirs".into()]).unwrap(),
        ))
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(ReadResourceResult::new(vec![ResourceContents::text("theirs", params.uri)]).into())
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(
            SubscriptionFilter::builder()
                .resources_list_changed()
                .build(),
        )
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        if context.sink().notify_resource_list_changed().await.is_ok() {
            context.cancelled().await;
        }
        Ok(())
    }
}

fn owns(name: &str) -> Result<(), ErrorData> {
    match name {
        "shared" | "theirs_1" | "theirs_2" => Ok(()),
        _ => Err(ErrorData::invalid_params("their unknown prompt", None)),
    }
}

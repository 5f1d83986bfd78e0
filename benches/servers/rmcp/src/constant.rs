//! The floor for anything that runs inside rmcp: a handler that looks nothing up and reads no
//! argument.

use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};

pub struct Constant;

impl ServerHandler for Constant {
    async fn get_prompt(
        &self,
        _: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let messages = vec![PromptMessage::new_text(Role::User, "Hello, World!")];
        Ok(GetPromptResult::new(messages).into())
    }
}

//! Every method of `ServerHandler`: ours, patched or forwarded.

use std::{borrow::Cow, sync::Arc};

use mcp_prompt::Server;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::*,
    service::{MaybeSendFuture, NotificationContext, RequestContext, SubscriptionContext},
};

use crate::{
    WithPrompts, convert, get, skills,
    with_prompts::{http_head, trace_field, with_context},
};

type Request = RequestContext<RoleServer>;
type Notice = NotificationContext<RoleServer>;
type Reply<T> = Result<T, ErrorData>;

macro_rules! forward {
    ($($(#[$attribute:meta])* $method:ident($($name:ident: $type:ty),*) -> $output:ty;)*) => {$(
        $(#[$attribute])*
        fn $method(&self, $($name: $type),*) -> impl Future<Output = $output> + MaybeSendFuture + '_ {
            self.inner.$method($($name),*)
        }
    )*};
}

// A method left out would silently take rmcp's default in place of the inner handler's.
#[deny(clippy::missing_trait_methods)]
impl<H: ServerHandler> ServerHandler for WithPrompts<H> {
    fn get_info(&self) -> ServerConfig {
        let mut info = self.inner.get_info();
        declare(&mut info.capabilities, &self.prompts, true);
        info
    }

    async fn initialize(
        &self,
        params: InitializeRequestParams,
        context: Request,
    ) -> Reply<InitializeResult> {
        // Over HTTP there may be no session, and so no stream to send these revisions' notices on.
        let notifies = http_head(&context).is_none();
        let (prompts, peer) = (self.prompts_for(&context), context.peer.clone());
        let mut result = self.inner.initialize(params, context).await?;
        let notifies = notifies && self.notifiers.start(&prompts, peer).is_ok();
        declare(&mut result.capabilities, &self.prompts, notifies);
        Ok(result)
    }

    fn negotiate_initialize(&self, params: &InitializeRequestParams) -> Reply<InitializeResult> {
        let mut result = self.inner.negotiate_initialize(params)?;
        declare(&mut result.capabilities, &self.prompts, false);
        Ok(result)
    }

    async fn discover(&self, context: Request) -> Reply<DiscoverResult> {
        let mut result = self.inner.discover(context).await?;
        declare(&mut result.capabilities, &self.prompts, true);
        Ok(result)
    }

    async fn list_prompts(
        &self,
        params: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Reply<ListPromptsResult> {
        Box::pin(self.list_both(params, context)).await
    }

    async fn get_prompt(
        &self,
        mut params: GetPromptRequestParams,
        context: Request,
    ) -> Reply<GetPromptResponse> {
        let prompts = self.prompts_for(&context);
        if self.is_for_inner(&prompts, &params.name) {
            return self.inner.get_prompt(params, context).await;
        }
        let context = Arc::new(context);
        let prompts = with_context(&prompts, &context);
        // rmcp keeps room for the largest of a handler's futures in every request's task.
        unless_cancelled(
            &context,
            Box::pin(get::get(&prompts, &mut params, &context)),
        )
        .await
    }

    async fn complete(
        &self,
        params: CompleteRequestParams,
        context: Request,
    ) -> Reply<CompleteResult> {
        let prompts = self.prompts_for(&context);
        let name = match &params.r#ref {
            Reference::Prompt(prompt) if !self.is_for_inner(&prompts, &prompt.name) => &prompt.name,
            _ => {
                return match self.inner.complete(params, context).await {
                    // Completions are now declared, whether or not the inner handler has any.
                    Err(error) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                        Ok(CompleteResult::default())
                    }
                    reply => reply,
                };
            }
        };
        let context = Arc::new(context);
        let prompts = with_context(&prompts, &context);
        let others = params
            .context
            .and_then(|others| others.arguments)
            .unwrap_or_default();
        let ArgumentInfo {
            name: argument,
            value: typed,
            ..
        } = &params.argument;
        let completion = async {
            let completion = prompts
                .complete_in_trace(name, argument, typed, others, |name| {
                    trace_field(&context, name)
                })
                .await;
            completion.map(convert::completion).map_err(convert::error)
        };
        unless_cancelled(&context, Box::pin(completion)).await
    }

    async fn list_resources(
        &self,
        params: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Reply<ListResourcesResult> {
        Box::pin(self.list_all_resources(params, context)).await
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        context: Request,
    ) -> Reply<ReadResourceResponse> {
        Box::pin(self.read_any_resource(params, context)).await
    }

    async fn read_resource_directory(
        &self,
        params: ReadResourceDirectoryRequestParams,
        context: Request,
    ) -> Reply<ReadResourceDirectoryResult> {
        Box::pin(self.read_any_directory(params, context)).await
    }

    async fn list_skills(
        &self,
        params: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Reply<ListSkillsResult> {
        Box::pin(self.list_all_skills(params, context)).await
    }

    async fn get_skill(
        &self,
        params: GetSkillRequestParams,
        context: Request,
    ) -> Reply<GetSkillResult> {
        Box::pin(self.get_any_skill(params, context)).await
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        self.promises.make(&self.prompts);
        let mut accepted = self
            .inner
            .accepted_subscription_filter(requested)
            .unwrap_or_default();
        accepted.prompts_list_changed = Some(true);
        if self.prompts.offers_skills() {
            accepted.resources_list_changed = Some(true);
        }
        Some(accepted)
    }

    async fn listen(&self, context: SubscriptionContext) -> Reply<()> {
        Box::pin(self.listen_to_both(context)).await
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.inner.supported_protocol_versions()
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.inner.get_tool(name)
    }

    forward! {
        ping(context: Request) -> Reply<()>;
        #[expect(deprecated)]
        set_level(params: SetLevelRequestParams, context: Request) -> Reply<()>;
        on_custom_request(request: CustomRequest, context: Request) -> Reply<CustomResult>;

        list_tools(params: Option<PaginatedRequestParams>, context: Request) -> Reply<ListToolsResult>;
        call_tool(params: CallToolRequestParams, context: Request) -> Reply<CallToolResponse>;

        list_resource_templates(params: Option<PaginatedRequestParams>, context: Request) -> Reply<ListResourceTemplatesResult>;
        #[expect(deprecated)]
        subscribe(params: SubscribeRequestParams, context: Request) -> Reply<()>;
        #[expect(deprecated)]
        unsubscribe(params: UnsubscribeRequestParams, context: Request) -> Reply<()>;

        get_task(params: GetTaskParams, context: Request) -> Reply<GetTaskResult>;
        update_task(params: UpdateTaskParams, context: Request) -> Reply<()>;
        cancel_task(params: CancelTaskParams, context: Request) -> Reply<()>;


        on_initialized(context: Notice) -> ();
        on_cancelled(params: CancelledNotificationParam, context: Notice) -> ();
        on_progress(params: ProgressNotificationParam, context: Notice) -> ();
        on_roots_list_changed(context: Notice) -> ();
        on_custom_notification(notification: CustomNotification, context: Notice) -> ();
    }
}

fn declare(capabilities: &mut ServerCapabilities, server: &Server, notifies: bool) {
    skills::declare(capabilities, server, notifies);
    capabilities.completions.get_or_insert_default();
    let prompts = capabilities.prompts.get_or_insert_default();
    if notifies {
        prompts.list_changed = Some(true);
    }
}

/// rmcp only fires a token when a request is cancelled; this drops the work.
async fn unless_cancelled<T>(context: &Request, work: impl Future<Output = Reply<T>>) -> Reply<T> {
    tokio::select! {
        biased;
        reply = work => reply,
        () = context.ct.cancelled() => Err(ErrorData::internal_error("The request was cancelled.", None)),
    }
}

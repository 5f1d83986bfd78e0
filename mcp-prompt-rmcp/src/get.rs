//! `prompts/get` for one of our prompts.

use mcp_prompt::{Client, GetRequest, Progress, Rendered, Server};
use rmcp::{
    ErrorData, RoleServer,
    model::{
        GetPromptRequestParams, GetPromptResponse, ProgressNotificationParam, ProtocolVersion,
    },
    service::RequestContext,
};
use serde_json::Value;

use crate::{convert, with_prompts::traceparent};

pub(crate) async fn get(
    prompts: &Server,
    mut params: GetPromptRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<GetPromptResponse, ErrorData> {
    let arguments = params.arguments.take().into_iter().flatten();
    let texts = arguments.filter_map(|(name, value)| Some((name, text_of(value)?)));
    let mut request = prompts.request(&params.name).arguments(texts);
    if let Some(traceparent) = traceparent(context) {
        request = request.traceparent(traceparent);
    }
    let Some(token) = context.meta.get_progress_token() else {
        return run(request, params, context).await;
    };
    let (request, reports) = request.paced_progress();
    let send = |progress: Progress| {
        let mut report = ProgressNotificationParam::new(token.clone(), progress.done);
        (report.total, report.message) = (progress.total, progress.message);
        context.peer.notify_progress(report)
    };
    Box::pin(reports.during(run(request, params, context), send)).await
}

/// rmcp has already built a tree, so this is the wire's rule for a tree: a string is its text,
/// `null` is absent, and anything else is its JSON.
fn text_of(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}

#[cfg_attr(not(feature = "input"), expect(unused_variables))]
async fn run(
    request: GetRequest,
    params: GetPromptRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<GetPromptResponse, ErrorData> {
    // As over HTTP without a version header.
    let version = context
        .protocol_version()
        .unwrap_or(ProtocolVersion::V_2025_03_26);
    let request = request.client(client(&version, context));
    #[cfg(feature = "input")]
    return crate::questions::run(request, params, &version, context).await;
    #[cfg(not(feature = "input"))]
    response(request.render().await.map_err(convert::error)?)
}

/// The client, by whose version and name the result is fitted.
fn client(version: &ProtocolVersion, context: &RequestContext<RoleServer>) -> Client {
    const INFO_KEY: &str = "io.modelcontextprotocol/clientInfo";
    let client = Client::new(version.as_str());
    // rmcp's `client_info()` would copy every field for each request.
    if let Some(name) = context
        .meta
        .get(INFO_KEY)
        .and_then(|info| info["name"].as_str())
    {
        return client.with_name(name);
    }
    match context
        .peer
        .peer_info()
        .filter(|_| version.has_initialize())
    {
        Some(handshake) => client.with_name(&handshake.client_info.name),
        None => client,
    }
}

pub(crate) fn response(rendered: Rendered) -> Result<GetPromptResponse, ErrorData> {
    let result = rendered.try_into().map_err(|_| convert::inexpressible())?;
    Ok(GetPromptResponse::Complete(result))
}

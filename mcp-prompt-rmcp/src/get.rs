//! `prompts/get` for one of our prompts.

use std::borrow::Cow;

use mcp_prompt::{Progress, Rendered, Server, adapter::Client, server::GetRequest};
use rmcp::{
    ErrorData, RoleServer,
    model::{
        GetPromptRequestParams, GetPromptResponse, ProgressNotificationParam, ProgressToken,
        ProtocolVersion,
    },
    service::RequestContext,
};
use serde_json::Value;

#[cfg(feature = "input")]
use crate::questions::run;
use crate::{convert, with_prompts::trace_field};

pub(crate) async fn get(
    prompts: &Server,
    params: &mut GetPromptRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<GetPromptResponse, ErrorData> {
    // As over HTTP without a version header.
    let version = context
        .protocol_version()
        .unwrap_or(ProtocolVersion::V_2025_03_26);
    let arguments = params.arguments.iter().flatten();
    let texts = arguments.filter_map(|(name, value)| Some((name, text_of(value)?)));
    let mut request = prompts
        .request(&params.name)
        .arguments(texts)
        .client(client(&version, context));
    request = request.trace_context(|name| trace_field(context, name));
    match context.meta.get_progress_token() {
        None => run(request, params, &version, context).await,
        Some(token) => Box::pin(run_reporting(request, token, params, &version, context)).await,
    }
}

/// rmcp has already built a tree, so this is the wire's rule for a tree: a string is its text,
/// `null` is absent, and anything else is its JSON.
fn text_of(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.into()),
        other => Some(other.to_string().into()),
    }
}

/// The client, to which the result is fitted. As on mcp-prompt's own transports, it has a name
/// only after `initialize`.
fn client(version: &ProtocolVersion, context: &RequestContext<RoleServer>) -> Client {
    let client = Client::new(version.as_str());
    match version.has_initialize().then(|| context.peer.peer_info()) {
        Some(Some(handshake)) => client.with_name(&handshake.client_info.name),
        _ => client,
    }
}

/// Runs the request, and sends the client its progress meanwhile.
async fn run_reporting(
    request: GetRequest,
    token: ProgressToken,
    params: &mut GetPromptRequestParams,
    version: &ProtocolVersion,
    context: &RequestContext<RoleServer>,
) -> Result<GetPromptResponse, ErrorData> {
    let (request, reports) = request.paced_progress();
    let send = |progress: Progress| {
        let mut report = ProgressNotificationParam::new(token.clone(), progress.done);
        (report.total, report.message) = (progress.total, progress.message);
        context.peer.notify_progress(report)
    };
    reports
        .during(run(request, params, version, context), send)
        .await
}

#[cfg(not(feature = "input"))]
async fn run(
    request: GetRequest,
    _: &mut GetPromptRequestParams,
    _: &ProtocolVersion,
    _: &RequestContext<RoleServer>,
) -> Result<GetPromptResponse, ErrorData> {
    response(request.render().await.map_err(convert::error)?)
}

pub(crate) fn response(rendered: Rendered) -> Result<GetPromptResponse, ErrorData> {
    let result = rendered.try_into().map_err(|_| convert::inexpressible())?;
    Ok(GetPromptResponse::Complete(result))
}

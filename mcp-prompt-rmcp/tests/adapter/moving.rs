//! Prompts that have moved over and still use rmcp's types.

use mcp_prompt::{Context, PromptError, prompt};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::{
    ErrorData, RoleServer,
    model::{ArgumentInfo, CompleteRequestParams, GetPromptResult, PromptMessage, Reference, Role},
    service::RequestContext,
};
use serde_json::{Value, from_value, json};

use crate::{builder, client::*, inner::Tools};

async fn connect(era: rmcp::model::ProtocolVersion) -> Client {
    let prompts = builder(module_path!()).build().unwrap();
    Host::new(era).connect(Tools.with_prompts(&prompts)).await
}

#[prompt]
fn messages(topic: &str) -> Vec<PromptMessage> {
    vec![PromptMessage::new_text(Role::User, topic)]
}

fn every_kind() -> Value {
    let meta = json!({"example.com/id": 7});
    let blocks = [
        json!({"type": "text", "text": "a", "_meta": meta}),
        json!({"type": "text", "text": "b", "annotations": {"priority": 0.5, "audience": ["user"]}}),
        json!({"type": "image", "data": "+/8=", "mimeType": "image/png"}),
        json!({"type": "audio", "data": "YWJj", "mimeType": "audio/wav"}),
        json!({"type": "resource_link", "uri": "urn:a:b", "name": "b", "size": 3, "icons": [{"src": "https://example.com/b.png"}]}),
        json!({"type": "resource", "resource": {"uri": "urn:a:c", "mimeType": "text/csv", "text": "c", "_meta": meta}}),
        json!({"type": "resource", "resource": {"uri": "urn:a:d", "mimeType": "application/pdf", "blob": "AQ=="}}),
    ];
    let messages = blocks.map(|content| json!({"role": "assistant", "content": content}));
    json!({"description": "All of them", "messages": messages, "_meta": meta})
}

#[prompt]
async fn whole_result() -> Result<GetPromptResult, ErrorData> {
    Ok(from_value(every_kind()).unwrap())
}

#[tokio::test]
async fn rmcps_own_results_arrive_unchanged() {
    for era in ERAS {
        let client = connect(era).await;
        let text = get(&client, "messages", json!({"topic": "DNS"})).await;
        assert_eq!(text.unwrap(), "DNS");
        let result = client.get_prompt(request("whole_result", json!({}))).await;
        let (result, expected) = (json!(result.unwrap()), every_kind());
        for field in ["description", "messages"] {
            assert_eq!(result[field], expected[field]);
        }
        assert_eq!(result["_meta"]["example.com/id"], 7);
    }
}

fn client_name(request: &RequestContext<RoleServer>) -> String {
    request.peer.peer_info().unwrap().client_info.name.clone()
}

#[prompt]
async fn who(
    request: RequestContext<RoleServer>,
    #[arg(complete = [client_name(&request)])] _name: Option<&str>,
) -> PromptMessage {
    PromptMessage::new_text(Role::User, client_name(&request))
}

#[prompt]
fn anywhere(request: Option<RequestContext<RoleServer>>) -> String {
    request.is_some().to_string()
}

#[tokio::test]
async fn a_prompt_and_its_hook_may_take_the_request_context() {
    let client = connect(HANDSHAKE).await;
    assert_eq!(get(&client, "who", json!({})).await.unwrap(), "test");
    assert_eq!(complete(&client, "who", "_name").await.unwrap(), ["test"]);
    for era in ERAS {
        let text = get(&connect(era).await, "anywhere", json!({})).await;
        assert_eq!(text.unwrap(), "true");
    }

    let alone = builder(module_path!()).build().unwrap();
    assert_eq!(alone.prompt("who").unwrap().arguments().len(), 1);
    assert_eq!(alone.get("anywhere", []).await.unwrap().text(), "false");
    let error = alone.get("who", []).await.unwrap_err();
    assert!(error.detail().unwrap().contains("`RequestContext`"));
}

fn refuse(how: &str) -> Result<Vec<String>, ErrorData> {
    Err(match how {
        "params" => ErrorData::invalid_params("No such ticket.", None),
        "request" => ErrorData::invalid_request("No such ticket.", None),
        "resource" => ErrorData::resource_not_found("No such ticket.", None),
        _ => ErrorData::internal_error("No such ticket.", None),
    })
}

#[prompt]
fn converted(#[arg(complete = refuse("params")?)] how: &str) -> Result<Vec<String>, PromptError> {
    Ok(refuse(how)?)
}

#[prompt]
async fn returned(how: &str) -> Result<Vec<String>, ErrorData> {
    refuse(how)
}

#[prompt]
fn boxed(how: &str) -> Result<Vec<String>, Box<dyn std::error::Error>> {
    Ok(refuse(how)?)
}

#[tokio::test]
async fn an_error_that_blames_the_caller_reaches_them_with_its_text() {
    let client = connect(STATELESS).await;
    for name in ["converted", "returned", "boxed"] {
        for how in ["params", "request", "resource"] {
            let error = get(&client, name, json!({"how": how})).await.unwrap_err();
            assert_eq!((error.code.0, &*error.message), (-32602, "No such ticket."));
        }
        let error = get(&client, name, json!({"how": "internal"}))
            .await
            .unwrap_err();
        assert!(error.code.0 == -32603 && !error.message.contains("ticket"));
    }
    let error = complete(&client, "converted", "how").await.unwrap_err();
    assert_eq!((error.code.0, &*error.message), (-32602, "No such ticket."));
}

#[prompt]
fn traced(cx: Context, #[arg(complete = cx.traceparent())] span: &str) -> String {
    format!("{span} {:?}", cx.traceparent())
}

#[tokio::test]
async fn a_completion_gets_its_traceparent() {
    let traceparent = format!("00-{}-{}-01", "4b".repeat(16), "f0".repeat(8));
    for era in ERAS {
        let argument = ArgumentInfo::new("span", "");
        let mut params = CompleteRequestParams::new(Reference::for_prompt("traced"), argument);
        params.meta = from_value(json!({"traceparent": traceparent})).unwrap();
        let found = connect(era).await.complete(params).await.unwrap();
        assert_eq!(found.completion.values, [traceparent.as_str()]);
    }
}

//! Building requests, and reading what comes back.

use serde_json::{Value, json};

pub const STATELESS: &str = "2026-07-28";
pub const HANDSHAKES: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
pub const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
pub const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
pub const SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";
pub const OVER_LIMIT: i64 = -31429;

/// A request with no `_meta`, as the handshake revisions send.
pub fn bare(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

/// A request of the stateless revision.
pub fn request(id: impl Into<Value>, method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({VERSION: STATELESS, CAPABILITIES: {}});
    bare(id, method, params)
}

pub fn get(id: impl Into<Value>, name: &str, arguments: Value) -> Value {
    request(
        id,
        "prompts/get",
        json!({"name": name, "arguments": arguments}),
    )
}

pub fn bare_get(id: impl Into<Value>, name: &str, arguments: Value) -> Value {
    bare(
        id,
        "prompts/get",
        json!({"name": name, "arguments": arguments}),
    )
}

pub fn echo(id: impl Into<Value>, text: &str) -> Value {
    get(id, "echo", json!({"text": text}))
}

pub fn list(id: impl Into<Value>) -> Value {
    request(id, "prompts/list", json!({}))
}

pub fn complete(id: impl Into<Value>, prompt: &str, argument: &str, typed: &str) -> Value {
    let params = json!({
        "ref": {"type": "ref/prompt", "name": prompt},
        "argument": {"name": argument, "value": typed},
    });
    request(id, "completion/complete", params)
}

pub fn listen(id: impl Into<Value>) -> Value {
    let params = json!({"notifications": {"promptsListChanged": true}});
    request(id, "subscriptions/listen", params)
}

pub fn initialize(version: &str, capabilities: Value) -> Value {
    let client = json!({"name": "test", "version": "1"});
    let params =
        json!({"protocolVersion": version, "capabilities": capabilities, "clientInfo": client});
    bare("hello", "initialize", params)
}

pub fn cancel(id: impl Into<Value>) -> Value {
    let params = json!({"requestId": id.into()});
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params})
}

pub fn with_param(mut request: Value, key: &str, value: impl Into<Value>) -> Value {
    request["params"][key] = value.into();
    request
}

pub fn with_meta(mut request: Value, key: &str, value: impl Into<Value>) -> Value {
    request["params"]["_meta"][key] = value.into();
    request
}

pub fn with_forms(request: Value) -> Value {
    with_meta(request, CAPABILITIES, json!({"elicitation": {}}))
}

/// The answer to a form of one field, which is named after its question.
pub fn accept(key: &str, value: impl Into<Value>) -> Value {
    json!({"action": "accept", "content": {key: value.into()}})
}

/// The request as JSON of exactly this many bytes, padded with spaces.
pub fn padded(request: &Value, bytes: usize) -> String {
    let text = request.to_string();
    let open = &text[..text.len() - 1];
    [open, &" ".repeat(bytes - text.len()), "}"].concat()
}

#[track_caller]
pub fn text(reply: &Value) -> &str {
    let text = reply["result"]["messages"][0]["content"]["text"].as_str();
    text.unwrap_or_else(|| panic!("no text in {reply}"))
}

#[track_caller]
pub fn code(reply: &Value) -> i64 {
    let code = reply["error"]["code"].as_i64();
    code.unwrap_or_else(|| panic!("no error in {:.300}", reply.to_string()))
}

#[track_caller]
pub fn assert_error(reply: &Value, wanted: i64, words: &str) {
    assert_eq!(code(reply), wanted, "{reply}");
    let message = reply["error"]["message"].as_str().unwrap();
    assert!(message.contains(words), "no `{words}` in {reply}");
}

/// The names in a page of prompts or tools.
#[track_caller]
pub fn names(reply: &Value) -> Vec<&str> {
    let result = &reply["result"];
    let page = result["prompts"].as_array().or(result["tools"].as_array());
    let page = page.unwrap_or_else(|| panic!("no list in {reply}"));
    page.iter().map(|it| it["name"].as_str().unwrap()).collect()
}

/// Parses what a server sent, which must be a JSON-RPC message or a batch of replies.
#[track_caller]
pub fn parse(bytes: &[u8]) -> Value {
    let message: Value = serde_json::from_slice(bytes)
        .unwrap_or_else(|error| panic!("{error} in {:.500}", String::from_utf8_lossy(bytes)));
    match message.as_array() {
        Some(batch) => assert!(!batch.is_empty() && batch.iter().all(is_valid), "{message}"),
        None => assert!(is_valid(&message), "{message}"),
    }
    message
}

fn is_valid(message: &Value) -> bool {
    let id = message.get("id");
    let is_whole = match ["result", "error", "method"].map(|key| message.get(key)) {
        [Some(result), None, None] => result.is_object() && id.is_some(),
        [None, Some(error), None] => error["code"].is_i64() && error["message"].is_string(),
        [None, None, Some(method)] => method.is_string() && message["params"].is_object(),
        _ => false,
    };
    is_whole && message["jsonrpc"] == "2.0" && id.is_none_or(|id| id.is_string() || id.is_number())
}

/// A valid message of each kind, to mutate.
pub fn samples() -> Vec<Value> {
    let typed = json!({"count": 5, "ratio": "1.5", "flag": true, "sizes": [1, 2], "colour": null});
    let greet = with_forms(get(7, "greet", json!({})));
    let others = json!({"arguments": {"colour": "red"}});
    vec![
        echo(1, "a \"b\"\n\u{1f600}"),
        get("two", "typed", typed.clone()),
        with_param(list(3), "cursor", "YWZ0ZXIoZWNobyk"),
        with_param(complete(4, "pick", "shade", "s"), "context", others),
        request(5, "server/discover", json!({})),
        listen(6),
        with_param(
            greet,
            "inputResponses",
            json!({"name": accept("name", "Ada")}),
        ),
        with_meta(get(8, "steps", json!({})), "progressToken", "t"),
        request(9, "tools/call", json!({"name": "media"})),
        initialize("2025-03-26", json!({"roots": {}})),
        bare_get(10, "typed", typed),
        json!([
            bare(11, "ping", json!({})),
            bare_get(12, "nap", json!({"text": "z"}))
        ]),
        cancel(6),
        json!({"jsonrpc": "2.0", "id": 1, "result": accept("name", "Ada")}),
    ]
}

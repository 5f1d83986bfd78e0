//! The tools bridge, and schemas in `_meta`.

use mcp_prompt::{Argument, Prompt, PromptError, Server, Update};
use mcp_prompt_wire::{add, builder, messages::*, service::*, stream::*};
use serde_json::{Value, json};

fn bridged() -> Server {
    builder().tools("tool").build().unwrap()
}

fn tool(name: &str, arguments: Value) -> Value {
    request(
        1,
        "tools/call",
        json!({"name": name, "arguments": arguments}),
    )
}

#[tokio::test]
async fn tagged_prompts_are_tools_in_every_revision() {
    let wanted = ["echo", "fails", "greet", "interview", "media", "typed"];
    let page = once(&bridged(), request(1, "tools/list", json!({}))).await;
    assert_eq!(names(&page), wanted);
    assert_eq!(
        page["result"]["tools"][0]["inputSchema"]["required"],
        json!(["text"])
    );
    let count = &page["result"]["tools"][5]["inputSchema"]["properties"]["count"];
    assert_eq!(
        (&count["type"], &count["maximum"]),
        (&json!("integer"), &json!(50))
    );
    for version in HANDSHAKES {
        let mut client = Client::of(&bridged());
        let hello = client.call(initialize(version, json!({}))).await;
        assert_eq!(
            hello["result"]["capabilities"]["tools"],
            json!({"listChanged": true})
        );
        assert_eq!(
            names(&client.call(bare(1, "tools/list", json!({}))).await),
            wanted
        );
        let params = json!({"name": "echo", "arguments": {"text": "a"}});
        let reply = client.call(bare(2, "tools/call", params)).await;
        assert_eq!(
            reply["result"],
            json!({"content": [{"type": "text", "text": "a"}]})
        );
    }
}

#[tokio::test]
async fn a_conversation_is_labelled_where_the_speaker_changes() {
    let reply = once(&bridged(), tool("media", json!({}))).await;
    let content = reply["result"]["content"].as_array().unwrap();
    let parts = content
        .iter()
        .map(|it| it.get("text").unwrap_or(&it["type"]));
    assert!(parts.eq(&["image", "[assistant]", "audio", "[user]", "resource_link"]));
}

#[tokio::test]
async fn a_tools_failure_is_a_result_and_an_unknown_tool_an_error() {
    for (request, words) in [
        (tool("typed", json!({"count": 0})), "count"),
        (tool("fails", json!({})), "log"),
    ] {
        let result = &once(&bridged(), request).await["result"];
        assert_eq!(result["isError"], true);
        assert!(
            result["content"][0]["text"]
                .as_str()
                .unwrap()
                .contains(words)
        );
    }
    assert_error(
        &once(&bridged(), tool("whoami", json!({}))).await,
        -32602,
        "no tool",
    );
    let mismatched = post(&tool("echo", json!({}))).with("mcp-name", "typed");
    assert_eq!(code(&call(&bridged(), mismatched).await.json()), -32020);
}

#[tokio::test]
async fn a_tool_may_ask_and_its_state_is_not_a_prompts() {
    let server = bridged();
    let request = with_forms(tool("greet", json!({})));
    let state = once(&server, &request).await["result"]["requestState"].take();
    let answered = |request| {
        let request = with_param(request, "requestState", state.clone());
        with_param(
            request,
            "inputResponses",
            json!({"name": accept("name", "Ada")}),
        )
    };
    let reply = once(&server, answered(request)).await;
    assert_eq!(reply["result"]["content"][0]["text"], "Hello Ada");
    let reply = once(&server, answered(with_forms(get(1, "greet", json!({}))))).await;
    assert_error(&reply, -32602, "requestState");
}

#[tokio::test]
async fn only_a_change_of_tools_is_told_as_one() {
    let server = bridged();
    let mut client = Client::of(&server);
    client
        .call(with_param(
            listen(1),
            "notifications",
            json!({"toolsListChanged": true}),
        ))
        .await;
    add(&server, "plain");
    client.assert_serves().await;
    let new = Prompt::builder("new").tags(["tool"]).render(|_| "x");
    server.update(Update::new().add(new)).unwrap();
    assert_eq!(
        client.receive().await["method"],
        "notifications/tools/list_changed"
    );
    assert_eq!(client.finish().await[0]["id"], 1);
}

#[tokio::test]
async fn schemas_go_in_meta_where_a_revision_has_it() {
    let server = builder()
        .schema_in_meta("com.example/schema")
        .build()
        .unwrap();
    let schema = |page: Value| {
        let at = names(&page)
            .iter()
            .position(|name| *name == "echo")
            .unwrap();
        page["result"]["prompts"][at]["_meta"]["com.example/schema"].clone()
    };
    assert_eq!(
        schema(once(&server, list(1)).await)["properties"]["text"]["type"],
        "string"
    );
    for version in HANDSHAKES {
        let mut client = Client::initialized(&server, version).await;
        let page = client.call(bare(1, "prompts/list", json!({}))).await;
        assert_eq!(schema(page).is_object(), version >= "2025-06-18");
    }
}

#[tokio::test(start_paused = true)]
async fn tool_calls_have_a_rate_limit_and_gets_do_not() {
    let limited = builder()
        .tools("tool")
        .limits(|limits| limits.tool_calls_per_second = 1);
    let mut client = Client::of(&limited.build().unwrap());
    let arguments = json!({"text": "hi"});
    let mut classes = Vec::new();
    for _ in 0..3 {
        let reply = client.call(tool("echo", arguments.clone())).await;
        classes.push(reply["error"]["data"]["class"].clone());
    }
    assert_eq!(json!(classes), json!([null, null, "rate_limited"]));
    assert_eq!(text(&client.call(get(1, "echo", arguments)).await), "hi");
}

#[tokio::test]
async fn a_json_string_stays_a_string_if_the_type_takes_one() {
    let prompt = Prompt::builder("json")
        .tags(["tool"])
        .argument(Argument::json::<Value>("any").optional())
        .argument(Argument::json::<(u8, u8)>("pair").optional())
        .render(|call| {
            let (any, pair) = (
                call.optional::<Value>("any")?,
                call.optional::<(u8, u8)>("pair")?,
            );
            Ok::<_, PromptError>(json!([any, pair]).to_string())
        });
    let server = builder().prompt(prompt).tools("tool").build().unwrap();
    for any in [
        json!("123"),
        json!(123),
        json!("null"),
        json!(" [1] "),
        json!("\"a\""),
    ] {
        let reply = once(&server, tool("json", json!({"any": any, "pair": "[1, 2]"}))).await;
        let expected = json!([any, [1, 2]]).to_string();
        assert_eq!(reply["result"]["content"][0]["text"], expected);
    }
    // A prompt's arguments are all strings, so there it is the JSON that was typed.
    let reply = once(&server, get(1, "json", json!({"any": "123"}))).await;
    assert_eq!(text(&reply), "[123,null]");
}

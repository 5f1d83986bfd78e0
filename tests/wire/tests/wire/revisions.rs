use mcp_prompt_wire::{builder, messages::*, server, service::*, stream::*};
use serde_json::{Value, json};

#[tokio::test]
async fn discovery_needs_no_handshake() {
    let server = builder().instructions("Be brief.").build().unwrap();
    let result = &once(&server, request(1, "server/discover", json!({}))).await["result"];
    let versions: Vec<_> = [STATELESS].into_iter().chain(HANDSHAKES).collect();
    assert_eq!(result["supportedVersions"], json!(versions));
    assert_eq!(
        result["capabilities"],
        json!({"completions": {}, "prompts": {"listChanged": true}})
    );
    assert_eq!(result["instructions"], "Be brief.");
    let info = &result["_meta"]["io.modelcontextprotocol/serverInfo"];
    assert_eq!(*info, json!({"name": "wire", "version": "1.0.0"}));
}

#[tokio::test]
async fn each_request_on_a_stream_is_served_under_its_own_revision() {
    for version in HANDSHAKES {
        let mut client = Client::initialized(&server(), version).await;
        for mut request in [echo(1, "a"), list(2), complete(3, "typed", "flag", "")] {
            assert_eq!(
                client.call(&request).await["result"]["resultType"],
                "complete"
            );
            request["params"].as_object_mut().unwrap().remove("_meta");
            let reply = client.call(&request).await;
            let result = reply["result"].as_object().unwrap();
            assert_eq!(result.len(), 1, "{version}: {reply}");
        }
        assert_eq!(
            client.call(bare(4, "ping", json!({}))).await["result"],
            json!({})
        );
    }
}

#[tokio::test]
async fn any_other_version_in_a_handshake_gets_the_newest_that_has_one() {
    for offered in [STATELESS, "2024-10-07", "2030-01-01", ""] {
        let result = &once(&server(), initialize(offered, json!({}))).await["result"];
        assert_eq!(result["protocolVersion"], "2025-11-25");
        assert_eq!(result["serverInfo"]["name"], "wire");
    }
    let reply = once(&server(), bare(1, "initialize", json!({}))).await;
    assert_error(&reply, -32602, "protocolVersion");
}

#[tokio::test]
async fn with_no_version_only_ping_is_served() {
    let mut client = Client::of(&server());
    client.assert_serves().await;
    assert_eq!(
        client.call(bare(1, "ping", json!({}))).await["result"],
        json!({})
    );
    for method in ["prompts/list", "server/discover", "nothing"] {
        let reply = client.call(bare(1, method, json!({}))).await;
        assert_error(&reply, -32602, VERSION);
        assert_error(&reply, -32602, "`initialize`");
    }
}

#[tokio::test]
async fn a_stateless_request_needs_a_known_version_and_capabilities() {
    let reply = once(&server(), with_meta(list(1), VERSION, "2030-01-01")).await;
    assert_eq!(code(&reply), -32022);
    assert_eq!(reply["error"]["data"]["requested"], "2030-01-01");
    assert_eq!(reply["error"]["data"]["supported"][0], STATELESS);

    let reply = once(&server(), with_meta(list(1), VERSION, HANDSHAKES[0])).await;
    assert_eq!(reply["error"]["data"]["supported"], json!([STATELESS]));

    for capabilities in [Value::Null, json!([1]), json!("all")] {
        let reply = once(&server(), with_meta(list(1), CAPABILITIES, capabilities)).await;
        assert_error(&reply, -32602, CAPABILITIES);
    }
}

#[tokio::test]
async fn each_era_has_its_own_methods() {
    let mut client = Client::initialized(&server(), HANDSHAKES[0]).await;
    for (method, result) in [
        ("tools/list", json!({"tools": []})),
        ("resources/list", json!({"resources": []})),
        ("resources/templates/list", json!({"resourceTemplates": []})),
        ("ping", json!({})),
    ] {
        assert_eq!(
            client.call(bare(1, method, json!({}))).await["result"],
            result
        );
        assert_eq!(
            code(&client.call(request(1, method, json!({}))).await),
            -32601
        );
    }
    for method in ["subscriptions/listen", "tools/call", "Prompts/List"] {
        assert_eq!(code(&client.call(bare(1, method, json!({}))).await), -32601);
    }
}

#[tokio::test]
async fn a_revision_gets_only_the_content_and_fields_that_it_has() {
    for (version, kinds, has_title, has_icons) in [
        ("2024-11-05", ["image", "text", "text"], false, false),
        ("2025-03-26", ["image", "audio", "text"], false, false),
        (
            "2025-06-18",
            ["image", "audio", "resource_link"],
            true,
            false,
        ),
        (
            "2025-11-25",
            ["image", "audio", "resource_link"],
            true,
            true,
        ),
    ] {
        let server = server();
        let mut client = Client::initialized(&server, version).await;
        let request = bare_get(1, "media", json!({}));
        let reply = client.call(&request).await;
        let over_http = call(
            &server,
            post(&request).with("mcp-protocol-version", version),
        )
        .await;
        assert_eq!(over_http.json(), reply);
        let messages = reply["result"]["messages"].as_array().unwrap();
        assert!(
            messages.iter().map(|it| &it["content"]["type"]).eq(&kinds),
            "{reply}"
        );
        assert!(messages[1].to_string().contains("audio/wav"));
        assert!(messages[2].to_string().contains("file:///notes.md"));

        let page = client.call(bare(2, "prompts/list", json!({}))).await;
        let at = names(&page)
            .iter()
            .position(|name| *name == "echo")
            .unwrap();
        let has = |field| page["result"]["prompts"][at].get(field).is_some();
        assert_eq!((has("title"), has("icons")), (has_title, has_icons));
    }
}

#[tokio::test]
async fn http_without_a_version_header_is_2025_03_26() {
    let request = || post(&bare_get(1, "media", json!({})));
    let named = call(
        &server(),
        request().with("mcp-protocol-version", "2025-03-26"),
    )
    .await;
    assert_eq!(call(&server(), request()).await.json(), named.json());
}

#[tokio::test]
async fn a_handshake_over_http_opens_a_session_with_notices() {
    for version in HANDSHAKES {
        let hello = initialize(version, json!({}));
        let response = call(&server(), post(&hello)).await;
        assert_ne!(response.header("mcp-session-id"), "");
        let result = &response.json()["result"];
        assert_eq!(result["protocolVersion"], version);
        assert_eq!(
            result["capabilities"],
            json!({"completions": {}, "prompts": {"listChanged": true}})
        );
        let result = &once(&server(), hello).await["result"];
        assert_eq!(
            result["capabilities"]["prompts"],
            json!({"listChanged": true})
        );
    }
}

#[tokio::test]
async fn a_traceparent_reaches_the_prompt_if_it_is_well_formed() {
    let good = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    for (sent, seen) in [(good, good), ("00-bad", "none")] {
        let request = get(1, "trace", json!({}));
        let response = call(&server(), post(&request).with("traceparent", sent)).await;
        assert_eq!(text(&response.json()), seen);
        assert_eq!(
            text(&once(&server(), with_meta(request, "traceparent", sent)).await),
            seen
        );
    }
}

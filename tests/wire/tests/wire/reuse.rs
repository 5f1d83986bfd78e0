//! What is reused to save time never shows in a reply.

use fastrand::Rng;
use mcp_prompt_wire::{messages::*, server, service::*, stream::*};
use serde_json::json;

#[tokio::test]
async fn a_request_is_answered_the_same_whichever_meta_came_before() {
    let plain = echo(1, "a");
    let meta = plain["params"]["_meta"].to_string();
    let with_params = |params: &str| {
        format!(r#"{{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{{{params}}}}}"#)
    };
    let traceparent = format!("00-{}-{}-01", "a".repeat(32), "b".repeat(16));
    let requests = [
        plain.to_string(),
        with_meta(plain.clone(), VERSION, "2026-07-29").to_string(),
        with_meta(plain.clone(), CAPABILITIES, "none").to_string(),
        with_meta(plain.clone(), "progressToken", 1).to_string(),
        with_meta(get(1, "trace", json!({})), "traceparent", traceparent).to_string(),
        get(1, "trace", json!({})).to_string(),
        get(1, "greet", json!({})).to_string(),
        with_forms(get(1, "greet", json!({}))).to_string(),
        plain.to_string().replace("2026", r"\u0032026"),
        with_params(&format!(r#""name":"trace","_meta": {meta}"#)),
        with_params(&format!(r#""_meta":{meta},"name":"trace","_meta":{meta}"#)),
        with_params(&format!(r#""_meta":{{}},"name":"trace","_meta":{meta}"#)),
        with_params(&format!(r#""_meta":{meta},"name":"trace" oops"#)),
        with_params(&format!(
            r#""name":"trace","_meta":{}"#,
            meta.replace("{}", &format!(r#"{{}},"{CAPABILITIES}":{{}}"#))
        )),
    ];
    let server = server();
    let without_state = |mut reply: serde_json::Value| {
        reply
            .pointer_mut("/result/requestState")
            .map(serde_json::Value::take);
        reply
    };
    for request in &requests {
        let alone = without_state(once(&server, request).await);
        for before in &requests {
            let mut client = Client::of(&server);
            client.call(before).await;
            assert_eq!(
                without_state(client.call(request).await),
                alone,
                "{before}\n{request}"
            );
        }
    }
}

#[tokio::test]
async fn large_and_small_requests_in_turn_get_only_their_own_text() {
    let (server, mut rng) = (server(), Rng::with_seed(1));
    let mut client = Client::of(&server);
    for kib in [1500, 0, 1100, 2000, 1, 1200, 300] {
        let sent = format!("{}\n", rng.alphabetic().to_string().repeat(1023)).repeat(kib);
        assert!(text(&client.call(echo(1, &sent)).await) == sent);
        assert!(text(&call(&server, post(&echo(1, &sent))).await.json()) == sent);
    }
}

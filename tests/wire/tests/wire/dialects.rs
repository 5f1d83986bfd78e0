//! What clients in other languages send, and what their line readers can take.

use mcp_prompt_wire::{messages::*, server, service::*, stream::*};
use serde_json::json;

#[tokio::test]
async fn an_empty_list_is_an_empty_map() {
    let server = server();
    let mut client = Client::initialized(&server, HANDSHAKES[0]).await;
    for request in [
        bare(1, "prompts/list", json!([])),
        bare(1, "prompts/list", json!({"_meta": []})),
        bare_get(1, "trace", json!([])),
        with_meta(get(1, "trace", json!({})), CAPABILITIES, json!([])),
        with_param(get(1, "trace", json!({})), "inputResponses", json!([])),
        with_param(complete(1, "pick", "word", ""), "context", json!([])),
        with_param(
            complete(1, "pick", "word", ""),
            "context",
            json!({"arguments": []}),
        ),
    ] {
        let reply = client.call(request.to_string().replace("[]", "[ ]")).await;
        assert!(reply["result"].is_object(), "{request} gave {reply}");
    }
    let with_forms = json!({"elicitation": []});
    let asked = client
        .call(with_meta(
            get(1, "greet", json!({})),
            CAPABILITIES,
            with_forms,
        ))
        .await;
    assert_eq!(asked["result"]["resultType"], "input_required");
    let acknowledged = client
        .call(with_param(listen(1), "notifications", json!([])))
        .await;
    assert_eq!(acknowledged["params"]["notifications"], json!({}));
    assert_error(
        &client.call(bare_get(2, "trace", json!([1]))).await,
        -32602,
        "must be an object",
    );
}

#[tokio::test]
async fn half_a_surrogate_pair_is_a_replacement_character() {
    for (sent, read) in [
        (r"a\ud83d", "a\u{fffd}"),
        (r"\uDE00a", "\u{fffd}a"),
        (r"\ud83d\ud83d\ude00\ud83d\n", "\u{fffd}😀\u{fffd}\n"),
        (r"\\ud83d\ud83d", "\\ud83d\u{fffd}"),
    ] {
        let request = echo(1, "TEXT").to_string().replace("TEXT", sent);
        assert_eq!(text(&once(&server(), request).await), read);
    }
    let mut client = Client::initialized(&server(), "2025-03-26").await;
    let batch = json!([bare_get(1, "echo", json!({"text": "TEXT"}))]).to_string();
    assert_eq!(
        text(&client.call(batch.replace("TEXT", r"\ud83d")).await[0]),
        "\u{fffd}"
    );
}

#[tokio::test]
async fn setting_the_log_level_succeeds_after_a_handshake() {
    let level = json!({"level": "debug"});
    let mut client = Client::initialized(&server(), HANDSHAKES[0]).await;
    assert_eq!(
        client
            .call(bare(1, "logging/setLevel", level.clone()))
            .await["result"],
        json!({})
    );
    assert_eq!(
        code(&client.call(request(1, "logging/setLevel", level)).await),
        -32601
    );
}

#[tokio::test]
async fn no_line_holds_a_character_that_line_readers_split_on() {
    const BREAKS: &str = "\u{b}\u{c}\u{1c}\u{1d}\u{1e}\u{85}\u{2028}\u{2029}";
    let (server, sent) = (server(), format!("é{BREAKS}…"));
    let is_one_line = |bytes: &[u8]| {
        !str::from_utf8(bytes)
            .unwrap()
            .contains(|c| BREAKS.contains(c))
    };
    let mut client = Client::of(&server);
    for request in [echo(&*sent, &sent), get(1, "nap", json!({"text": sent}))] {
        client.send(&request).await;
        let line = client.output.line().await.unwrap();
        assert!(is_one_line(&line) && text(&parse(&line)) == sent);
        let events = call(&server, post(&request).with("accept", "text/event-stream")).await;
        assert!(events.body().starts_with(b"data: ") && is_one_line(events.body()));
    }
}

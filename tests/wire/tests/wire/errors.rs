use mcp_prompt::Principal;
use mcp_prompt_wire::{builder, messages::*, server, stream::*, well_behaved};
use serde_json::{Value, json};

#[tokio::test]
async fn a_hidden_prompt_is_byte_for_byte_an_absent_one() {
    let hiding = well_behaved().tools("tool").build().unwrap();
    let lacking = well_behaved().tools("tool").build().unwrap();
    lacking
        .update(mcp_prompt::Update::new().remove("secret"))
        .unwrap();
    let (mut hiding, mut lacking) = (Client::of(&hiding), Client::of(&lacking));
    for request in [
        get(1, "secret", json!({})),
        get(2, "secrets", json!({})),
        get(3, "secret", json!({"unknown": 1})),
        complete(4, "secret", "place", ""),
        request(5, "tools/call", json!({"name": "secret"})),
    ] {
        hiding.send(&request).await;
        lacking.send(&request).await;
        let line = hiding.output.line().await.unwrap();
        assert_eq!(line, lacking.output.line().await.unwrap());
        assert_eq!(code(&parse(&line)), -32602);
    }
    let admin = server().with_caller(Principal::new("ada").with_scopes(["admin"]));
    assert_eq!(
        text(&once(&admin, get(1, "secret", json!({}))).await),
        "classified None"
    );
}

#[tokio::test]
async fn a_fault_has_a_class_and_no_detail_and_the_server_goes_on() {
    let server = builder().limits(|limits| limits.result_bytes = 1000);
    let mut client = Client::of(&server.build().unwrap());
    for (prompt, arguments, class) in [
        ("fails", json!({}), "handler_error"),
        ("panics", json!({}), "panic"),
        ("panics_later", json!({}), "panic"),
        ("panics_blocking", json!({}), "panic"),
        ("late", json!({}), "deadline"),
        ("late_blocking", json!({}), "deadline"),
        ("late_and_panics_when_dropped", json!({}), "deadline"),
        ("big", json!({"bytes": 1001}), "result_too_large"),
        ("big_later", json!({"bytes": 1001}), "result_too_large"),
        ("malformed", json!({}), "malformed_result"),
    ] {
        let reply = client.call(get(prompt, prompt, arguments)).await;
        assert_eq!((code(&reply), &reply["id"]), (-32603, &json!(prompt)));
        assert_eq!(reply["error"]["data"], json!({"class": class}));
        assert!(!reply.to_string().contains("swordfish"));
        client.assert_serves().await;
    }
    client.call(get(1, "release", json!({}))).await;
}

#[tokio::test]
async fn an_authors_refusal_reaches_the_caller() {
    let reply = once(&server(), get(1, "refuses", json!({}))).await;
    assert_error(&reply, -32602, "Try another.");
}

#[tokio::test]
async fn what_is_not_a_request_is_refused_with_its_id() {
    let deep = format!(
        r#"{{"params":{}1{},"id":7}}"#,
        "[".repeat(5000),
        "]".repeat(5000)
    );
    let cases: &[(&[u8], i64, Value)] = &[
        (b"hello", -32700, Value::Null),
        (br#"{"jsonrpc":"2.0","id":7,"method":"#, -32700, json!(7)),
        (br#"{"jsonrpc":"2.0","id":71"#, -32700, Value::Null),
        (
            br#"{"jsonrpc":"2.0","id":7,"method":"ping"} x"#,
            -32700,
            json!(7),
        ),
        (
            br#"{"jsonrpc":"2.0","id":7,"method":"ping",}"#,
            -32700,
            json!(7),
        ),
        (
            br#"{"jsonrpc":"2.0","id":NaN,"method":"ping"}"#,
            -32700,
            Value::Null,
        ),
        (b"{\"method\":\"\xff\",\"id\":\"a\"}", -32700, json!("a")),
        (
            b"{\"id\":\"\xff\",\"method\":\"ping\"}",
            -32700,
            Value::Null,
        ),
        (br#"{"method":"\ud800","id":7}"#, -32700, json!(7)),
        (br#"{"id":"\ud800","method":"ping"}"#, -32700, Value::Null),
        (
            br#"{"jsonrpc":"2.0","id":1e999,"method":"ping"}"#,
            -32600,
            Value::Null,
        ),
        (br#"{"id":18442e06744073709551616[4"#, -32700, Value::Null),
        (deep.as_bytes(), -32700, json!(7)),
        (
            br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#,
            -32600,
            Value::Null,
        ),
        (
            br#"{"jsonrpc":"2.0","id":true,"method":"ping"}"#,
            -32600,
            Value::Null,
        ),
        (
            br#"{"jsonrpc":"2.0","id":[1],"method":"ping"}"#,
            -32600,
            Value::Null,
        ),
        (
            br#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#,
            -32600,
            json!(1.5),
        ),
        (
            br#"{"jsonrpc":"2.0","id":7,"id":8,"method":"ping"}"#,
            -32600,
            json!(7),
        ),
        (
            br#"{"jsonrpc":"2.0","id":7,"method":"ping","params":{},"params":{}}"#,
            -32600,
            json!(7),
        ),
        (
            br#"{"jsonrpc":"1.0","id":7,"method":"ping"}"#,
            -32600,
            json!(7),
        ),
        (br#"{"id":7,"method":"ping"}"#, -32600, json!(7)),
        (br#"{"jsonrpc":"2.0","id":7,"method":5}"#, -32600, json!(7)),
        (br#"{"jsonrpc":"2.0","id":7}"#, -32600, json!(7)),
        (b"{}", -32600, Value::Null),
        (b"null", -32600, Value::Null),
        (b"42", -32600, Value::Null),
    ];
    let mut client = Client::of(&server());
    for (line, wanted, id) in cases {
        client.write([*line, b"\n"].concat()).await;
        let reply = client.receive().await;
        let line = String::from_utf8_lossy(line);
        assert_eq!((code(&reply), &reply["id"]), (*wanted, id), "{line:.80}");
        client.assert_serves().await;
    }
}

#[tokio::test]
async fn an_id_comes_back_byte_for_byte() {
    let mut client = Client::initialized(&server(), HANDSHAKES[0]).await;
    let wide = "123456789012345678901234567890";
    for id in [
        "0",
        "-1",
        "1.0",
        "1e2",
        wide,
        r#""""#,
        r#""7""#,
        r#""\u0061\"é""#,
    ] {
        for rest in [
            r#""method":"ping""#,
            r#""method":"nothing""#,
            r#""method":"prompts/get","params":{"name":"steps"}"#,
            r#""method":"prompts/get","params":{"name":"panics_later"}"#,
        ] {
            client
                .send(format!(r#"{{{rest}, "id" : {id} ,"jsonrpc":"2.0"}}"#))
                .await;
            let line = String::from_utf8(client.output.line().await.unwrap()).unwrap();
            assert!(line.contains(&format!(r#""id":{id},"#)), "{id}: {line}");
            assert!(!line.contains("-32600"), "{line}");
        }
    }
}

#[tokio::test]
async fn notifications_and_stray_responses_get_no_reply() {
    let mut client = Client::of(&server());
    for line in [
        r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#,
        r#"{"jsonrpc":"2.0","method":"prompts/get","params":{"name":"panics"}}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled"}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":{}}}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":7}"#,
        r#"{"jsonrpc":"2.0","id":5,"result":{}}"#,
        r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}"#,
    ] {
        client.send(line).await;
        client.assert_serves().await;
    }
}

#[tokio::test]
async fn an_error_stays_short_whatever_was_sent() {
    let long = &*"é".repeat(200_000);
    let mut client = Client::of(&server());
    for request in [
        get(1, long, json!({})),
        get(
            1,
            "typed",
            json!({long: 1, "colour": long, "sizes": "x,".repeat(100_000)}),
        ),
        complete(1, "pick", long, ""),
        request(1, long, json!({})),
        with_param(list(1), "cursor", long),
        with_meta(list(1), VERSION, long),
    ] {
        let reply = client.call(request).await;
        assert!(code(&reply) < 0 && reply.to_string().len() < 4000);
    }
}

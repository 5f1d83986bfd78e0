//! JSON values of every kind as arguments.

use mcp_prompt_wire::{messages::*, server, stream::*};
use serde_json::{Value, json};

/// `params` is JSON text, so that a test controls its every byte.
async fn raw_get(params: &str) -> Value {
    let mut client = Client::initialized(&server(), HANDSHAKES[0]).await;
    let request = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{params}}}"#);
    client.call(request).await
}

#[tokio::test]
async fn a_value_that_is_not_a_string_is_its_json_text() {
    let huge = "123456789012345678901234567890";
    for json in [
        "42",
        "-0",
        "1.50",
        "1E3",
        huge,
        "true",
        "false",
        "[1, \"a\"]",
        r#"{"b":1,"a":{}}"#,
    ] {
        let reply = raw_get(&format!(
            r#"{{"name":"echo","arguments":{{"text": {json} }}}}"#
        ))
        .await;
        assert_eq!(text(&reply), json);
    }
}

#[tokio::test]
async fn typed_arguments_take_json_values() {
    let given = json!({"count": 5.0, "ratio": 1e-7, "flag": 1, "sizes": [i64::MAX, "-2"]});
    let reply = once(&server(), get(1, "typed", given)).await;
    let sizes = "Some([9223372036854775807, -2])";
    assert_eq!(
        text(&reply),
        format!("5 Some(1e-7) Some(true) {sizes} None")
    );
}

#[tokio::test]
async fn null_is_absent() {
    for rest in [
        "",
        r#","arguments":null"#,
        r#","arguments":{"count":null,"flag":null}"#,
    ] {
        let reply = raw_get(&format!(r#"{{"name":"typed"{rest}}}"#)).await;
        assert_eq!(text(&reply), "3 None None None None");
    }
    let reply = once(&server(), get(1, "echo", json!({"text": null}))).await;
    assert_eq!(reply["error"]["data"]["problems"][0]["argument"], "text");
}

#[tokio::test]
async fn params_may_be_absent_or_null() {
    let mut client = Client::initialized(&server(), HANDSHAKES[0]).await;
    for params in ["", r#","params":null"#] {
        let request = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"prompts/list"{params}}}"#);
        assert!(names(&client.call(request).await).contains(&"echo"));
    }
}

#[tokio::test]
async fn a_key_given_twice_is_refused() {
    for params in [
        r#"{"name":"echo","arguments":{"text":"a","text":"b"}}"#,
        r#"{"name":"echo","arguments":{"text":"a","t\u0065xt":"a"}}"#,
        r#"{"name":"echo","arguments":{"text":"a"},"arguments":{"text":"b"}}"#,
        r#"{"name":"typed","arguments":{"count":1},"arguments":{"flag":true}}"#,
        r#"{"name":"typed","name":"echo","arguments":{"text":"a"}}"#,
    ] {
        assert_eq!(code(&raw_get(params).await), -32602, "{params}");
    }
}

#[tokio::test]
async fn only_completion_reads_the_context() {
    let reply = raw_get(r#"{"name":"typed","context":{"arguments":{"count":7}}}"#).await;
    assert_eq!(text(&reply), "3 None None None None");
    let request = with_param(
        complete(1, "pick", "shade", ""),
        "arguments",
        json!({"colour": "red"}),
    );
    let reply = once(&server(), request).await;
    assert_eq!(reply["result"]["completion"]["values"], json!(["None"]));
}

#[tokio::test]
async fn params_of_the_wrong_shape_are_named() {
    for (params, field) in [
        ("[1]", "`params`"),
        ("{}", "name"),
        (r#"{"name":5}"#, "`name`"),
        (r#"{"name":"echo","arguments":["a"]}"#, "`arguments`"),
        (r#"{"name":"echo","_meta":7}"#, "`_meta`"),
    ] {
        assert_error(&raw_get(params).await, -32602, field);
    }
}

#[tokio::test]
async fn one_error_has_every_problem_and_no_value() {
    let given = json!({"colour": "hunter2", "count": 987654, "flga": "hunter2"});
    let reply = once(&server(), get(1, "typed", given)).await;
    assert_error(&reply, -32602, "`flag`");
    let problems = reply["error"]["data"]["problems"].as_array().unwrap();
    let named: Vec<_> = problems.iter().map(|it| &it["argument"]).collect();
    assert_eq!(named, ["count", "colour", "flga"]);
    assert!(!reply.to_string().contains("hunter2") && !reply.to_string().contains("987654"));
}

use std::time::Duration;

use mcp_prompt::{Principal, Server, Update};
use mcp_prompt_wire::{add, builder, messages::*, named, server, stream::*};
use serde_json::{Value, json};

fn letters(names: &str) -> mcp_prompt::ServerBuilder {
    let builder = Server::builder("letters", "1").without_registered();
    builder.prompts(names.split(' ').map(named)).page_size(2)
}

fn after(page: &Value) -> Value {
    with_param(
        list(1),
        "cursor",
        page["result"]["nextCursor"].as_str().unwrap(),
    )
}

fn has_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_blank),
        Value::Object(fields) => fields.values().any(has_blank),
        other => other.is_null() || other == "",
    }
}

#[tokio::test]
async fn a_list_is_sorted_and_leaves_absent_fields_out() {
    let reply = once(&server(), list(1)).await;
    assert!(names(&reply).len() > 20 && names(&reply).is_sorted());
    assert!(!has_blank(&reply), "{reply}");
    assert_eq!(reply["result"].get("nextCursor"), None);
}

#[tokio::test]
async fn a_cursor_survives_changes_and_works_on_a_replica() {
    let server = letters("f b d h j").build().unwrap();
    let first = once(&server, list(1)).await;
    assert_eq!(names(&first), ["b", "d"]);

    let replica = letters("j h f d b").build().unwrap();
    assert_eq!(names(&once(&replica, after(&first)).await), ["f", "h"]);

    server.update(Update::new().remove("d")).unwrap();
    add(&server, "a");
    add(&server, "e");
    let second = once(&server, after(&first)).await;
    assert_eq!(names(&second), ["e", "f"]);
    let last = once(&server, after(&second)).await;
    assert_eq!(names(&last), ["h", "j"]);
    assert_eq!(last["result"].get("nextCursor"), None);

    server.update(Update::new().clear()).unwrap();
    assert_eq!(
        once(&server, after(&second)).await["result"]["prompts"],
        json!([])
    );
}

#[tokio::test]
async fn a_bad_cursor_is_refused() {
    let server = letters("a b c").build().unwrap();
    let page = once(&server, list(1)).await;
    let good = page["result"]["nextCursor"].as_str().unwrap();
    for cursor in [
        json!("b"),
        json!("!"),
        json!(2),
        json!(good[..good.len() - 2]),
    ] {
        let reply = once(&server, with_param(list(1), "cursor", cursor)).await;
        assert_error(&reply, -32602, "cursor");
    }
}

#[tokio::test]
async fn a_list_depends_on_the_caller() {
    let server = server();
    let admin = server.with_caller(Principal::new("ada").with_scopes(["admin"]));
    assert!(names(&once(&admin, list(1)).await).contains(&"secret"));
    assert!(!names(&once(&server, list(1)).await).contains(&"secret"));
}

#[tokio::test]
async fn only_lists_and_discovery_carry_cache_fields() {
    let public = letters("a").public_list().list_ttl(Duration::from_secs(90));
    for (server, scope, ttl) in [(letters("a"), "private", 0), (public, "public", 90_000)] {
        let server = server.build().unwrap();
        for method in ["prompts/list", "server/discover"] {
            let result = &once(&server, request(1, method, json!({}))).await["result"];
            assert_eq!(
                (&result["cacheScope"], &result["ttlMs"]),
                (&json!(scope), &json!(ttl))
            );
        }
        let result = &once(&server, get(1, "a", json!({}))).await["result"];
        assert_eq!(
            (result.get("cacheScope"), result.get("ttlMs")),
            (None, None)
        );
    }
}

#[test]
fn a_list_that_can_differ_cannot_be_public() {
    let error = builder().public_list().build().unwrap_err().to_string();
    assert!(error.contains("secret"), "{error}");
    assert!(
        letters("a")
            .public_list()
            .filter(|_, _| true)
            .build()
            .is_err()
    );
}

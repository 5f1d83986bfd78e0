//! Our prompts beside what the inner handler has.

use std::time::Duration;

use mcp_prompt::{Principal, Server, prompt};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::model::{CacheScope, PaginatedRequestParams, ReadResourceRequestParams};
use serde_json::json;

use crate::{
    builder,
    client::*,
    inner::{Everything, Tools},
    plain,
};

#[prompt(aliases = ["hi"])]
fn greet(#[arg(complete = ["en", "fr"])] language: Option<&str>) -> String {
    format!("Greet in {}", language.unwrap_or("en"))
}

#[prompt(scopes = ["admin"], aliases = ["classified"])]
fn secret(#[arg(complete = ["ours"])] topic: Option<&str>) -> String {
    format!("ours{}", topic.unwrap_or_default())
}

#[prompt(scopes = ["admin"])]
fn shared() -> &'static str {
    "ours"
}

fn prompts() -> Server {
    builder(module_path!()).build().unwrap()
}

fn admin() -> Principal {
    Principal::new("root").with_scopes(["admin"])
}

fn after(cursor: &str) -> Option<PaginatedRequestParams> {
    Some(PaginatedRequestParams::default().with_cursor(Some(cursor.into())))
}

#[tokio::test]
async fn tools_still_work() {
    for era in ERAS {
        let client = Host::new(era).connect(Tools.with_prompts(&prompts())).await;
        let expected = json!({"tools": {}, "completions": {}, "prompts": {"listChanged": true}});
        assert_eq!(capabilities(&client), expected);
        assert_eq!(client.list_all_tools().await.unwrap()[0].name, "hello");
        assert_eq!(call(&client, "hello", json!({})).await, "Hello from a tool");

        assert_eq!(names(&client).await, ["greet"]);
        assert_eq!(
            get(&client, "hi", json!({"language": "fr"})).await.unwrap(),
            "Greet in fr"
        );
        assert_eq!(
            complete(&client, "greet", "language").await.unwrap(),
            ["en", "fr"]
        );
        assert!(
            client
                .complete_resource_simple("file:///{path}", "path", "")
                .await
                .unwrap()
                .is_empty()
        );
        let error = get(&client, "gret", json!({})).await.unwrap_err();
        assert!(error.message.contains("Did you mean `greet`?"), "{error}");
        assert_eq!(
            refusal(client.list_prompts(after("x")).await.unwrap_err())
                .code
                .0,
            -32602
        );
    }
}

#[tokio::test]
async fn the_inner_handlers_prompts_resources_and_completions_still_work() {
    for era in ERAS {
        let client = Host::new(era)
            .connect(Everything.with_prompts(&prompts()))
            .await;
        assert_eq!(get(&client, "theirs_2", json!({})).await.unwrap(), "theirs");
        assert_eq!(
            complete(&client, "theirs_1", "any").await.unwrap(),
            ["theirs"]
        );
        assert_eq!(
            client
                .complete_resource_simple("file:///{path}", "path", "")
                .await
                .unwrap(),
            ["theirs"]
        );
        let read = client
            .read_resource(ReadResourceRequestParams::new("file:///a"))
            .await;
        assert_eq!(json!(read.unwrap().contents)[0]["text"], "theirs");
        assert_eq!(
            refusal(client.list_prompts(after("x")).await.unwrap_err()).message,
            "their bad cursor"
        );
    }
}

#[tokio::test]
async fn pages_run_through_both_lists_and_ours_wins_a_name() {
    for page_size in [1, 2, 3, 100] {
        let prompts = builder(module_path!())
            .page_size(page_size)
            .build()
            .unwrap();
        let handler = Everything.with_prompts(&prompts.with_caller(admin()));
        let client = Host::new(STATELESS).connect(handler).await;
        assert_eq!(
            names(&client).await,
            ["greet", "secret", "shared", "theirs_1", "theirs_2"]
        );
        assert_eq!(get(&client, "shared", json!({})).await.unwrap(), "ours");
    }
}

#[tokio::test]
async fn a_hidden_prompt_reads_as_an_absent_one() {
    let without = Server::builder("prompts", "1").without_registered();
    let without = without
        .prompt((*prompts().prompt("greet").unwrap()).clone())
        .build()
        .unwrap();
    for era in ERAS {
        let mut seen = Vec::new();
        for server in [prompts(), without.clone()] {
            let mut replies = Vec::new();
            for client in [
                Host::new(era.clone())
                    .connect(Tools.with_prompts(&server))
                    .await,
                Host::new(era.clone())
                    .connect(Everything.with_prompts(&server))
                    .await,
            ] {
                replies.push(json!(client.list_prompts(None).await.unwrap()));
                for name in ["secret", "classified", "secrt", "shared"] {
                    replies.push(json!(get(&client, name, json!({})).await));
                    replies.push(json!(complete(&client, name, "topic").await));
                }
            }
            seen.push(replies);
        }
        assert_eq!(seen[0], seen[1]);
        assert!(seen[0].contains(&json!({"Ok": "theirs"})));
    }
}

#[tokio::test]
async fn a_list_is_cached_no_longer_and_no_wider_than_either_side_allows() {
    let prompts = Server::builder("prompts", "1")
        .without_registered()
        .prompt(plain("a"));
    let prompts = prompts
        .list_ttl(Duration::from_secs(5))
        .public_list()
        .build()
        .unwrap();

    let client = Host::new(STATELESS)
        .connect(Tools.with_prompts(&prompts))
        .await;
    let list = client.list_prompts(None).await.unwrap();
    assert_eq!(
        (list.ttl_ms, list.cache_scope),
        (Some(5000), Some(CacheScope::Public))
    );

    let client = Host::new(STATELESS)
        .connect(Everything.with_prompts(&prompts))
        .await;
    let list = client.list_prompts(None).await.unwrap();
    assert_eq!(
        (list.ttl_ms, list.cache_scope),
        (Some(0), Some(CacheScope::Private))
    );
}

#[tokio::test]
async fn completions_are_rate_limited() {
    let prompts = builder(module_path!())
        .completions_per_second(1)
        .build()
        .unwrap();
    let client = Host::new(STATELESS)
        .connect(Tools.with_prompts(&prompts))
        .await;
    let mut codes = Vec::new();
    for _ in 0..100 {
        codes.push(
            complete(&client, "greet", "language")
                .await
                .err()
                .map(|error| error.code.0),
        );
    }
    assert_eq!(codes[0], None);
    assert!(codes.contains(&Some(-31429)));
}

#[tokio::test]
async fn an_endless_ttl_is_one_that_a_double_can_hold() {
    let prompts = Server::builder("prompts", "1").without_registered();
    let prompts = prompts.list_ttl(Duration::MAX).build().unwrap();
    let handler = Tools.with_prompts(&prompts);
    let client = Host::new(STATELESS).connect(handler).await;
    let list = client.list_prompts(None).await.unwrap();
    assert_eq!(list.ttl_ms, Some((1 << 53) - 1));
}

#[tokio::test]
async fn every_page_of_a_list_has_the_same_cache_scope() {
    async fn scopes(handler: impl rmcp::ServerHandler) -> Vec<Option<CacheScope>> {
        let client = Host::new(STATELESS).connect(handler).await;
        let mut page = client.list_prompts(None).await.unwrap();
        let mut scopes = vec![page.cache_scope];
        while let Some(cursor) = page.next_cursor {
            page = client.list_prompts(after(&cursor)).await.unwrap();
            scopes.push(page.cache_scope);
        }
        scopes
    }
    let prompts = Server::builder("prompts", "1").without_registered();
    let prompts = prompts.prompts([plain("a"), plain("b")]).page_size(1);
    let prompts = prompts.public_list().build().unwrap();
    assert_eq!(
        scopes(Tools.with_prompts(&prompts)).await,
        [Some(CacheScope::Public); 2]
    );
    assert_eq!(
        scopes(Everything.with_prompts(&prompts)).await,
        [Some(CacheScope::Private); 3]
    );
}

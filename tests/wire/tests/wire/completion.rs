use std::{net::SocketAddr, time::Duration};

use mcp_prompt::{Argument, Principal, Prompt};
use mcp_prompt_wire::{builder, messages::*, server, service::*, stream::*};
use serde_json::{Value, json};

async fn completion(request: Value) -> Value {
    once(&server(), request).await["result"]["completion"].take()
}

#[tokio::test]
async fn values_are_ranked() {
    for (argument, typed, values) in [
        (
            "word",
            "cat",
            json!(["CAT", "catalog", "cats", "a-cat", "concat", "chart"]),
        ),
        ("colour", "", json!(["blue", "red", "dark-green"])),
        ("colour", "GRE", json!(["dark-green"])),
        ("colours", "red, bl", json!(["red, blue"])),
    ] {
        let found = completion(complete(1, "pick", argument, typed)).await;
        assert_eq!(found["values"], values);
    }
    let found = completion(complete(1, "typed", "flag", "t")).await;
    assert_eq!(
        found,
        json!({"values": ["true"], "total": 1, "hasMore": false})
    );
}

#[tokio::test]
async fn values_stay_text_whatever_they_hold() {
    for odd in ["a\",\"b", "a\\", "a\n", "a\u{1}", "a,"] {
        let candidates = ["ba", "ab", odd, "ac", "a"];
        let argument = Argument::new("v").with_suggestions(candidates);
        let prompt = Prompt::builder("odd").argument(argument).render(|_| "");
        let server = builder().prompt(prompt).build().unwrap();
        let reply = once(&server, complete(1, "odd", "v", "a")).await;
        assert_eq!(
            reply["result"]["completion"]["values"],
            json!(["a", "ab", odd, "ac", "ba"])
        );
    }
}

#[tokio::test]
async fn at_most_a_hundred_come_with_the_true_total() {
    let found = completion(complete(1, "pick", "item", "")).await;
    assert_eq!(found["values"].as_array().unwrap().len(), 100);
    assert_eq!(
        (&found["total"], &found["hasMore"]),
        (&json!(250), &json!(true))
    );
}

#[tokio::test]
async fn no_hook_and_a_resource_give_an_empty_list() {
    let resource = json!({"type": "ref/resource", "uri": "file:///{x}"});
    let plain = complete(1, "echo", "text", "a");
    for request in [with_param(plain.clone(), "ref", resource), plain] {
        assert_eq!(completion(request).await["values"], json!([]));
    }
}

#[tokio::test]
async fn what_is_unknown_is_refused() {
    let good = complete(1, "pick", "item", "");
    for (request, words) in [
        (complete(1, "pik", "item", ""), "`pick`"),
        (complete(1, "pick", "itme", ""), "`item`"),
        (
            with_param(good.clone(), "ref", json!({"type": "ref/tool"})),
            "ref.type",
        ),
        (with_param(good, "argument", Value::Null), "argument.name"),
    ] {
        assert_error(&once(&server(), request).await, -32602, words);
    }
}

#[tokio::test]
async fn a_context_value_that_is_empty_or_bad_is_none() {
    for (colour, seen) in [("RED", "Some(Red)"), ("", "None"), ("mauve", "None")] {
        let context = json!({"arguments": {"colour": colour, "unheard-of": 1}});
        let request = with_param(complete(1, "pick", "shade", ""), "context", context);
        assert_eq!(completion(request).await["values"], json!([seen]));
    }
}

#[tokio::test(start_paused = true)]
async fn each_stream_gets_a_burst_and_then_a_rate() {
    let server = server();
    let (mut client, mut other) = (Client::of(&server), Client::of(&server));
    let request = complete(1, "typed", "flag", "");
    for allowed in [200, 100] {
        for _ in 0..allowed {
            assert!(client.call(&request).await["result"].is_object());
        }
        let refusal = client.call(&request).await;
        assert_error(&refusal, OVER_LIMIT, "100 completions a second");
        assert_eq!(refusal["error"]["data"]["class"], "rate_limited");
        client.assert_serves().await;
        assert!(other.call(&request).await["result"].is_object());
        tokio::time::advance(Duration::from_secs(1)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn http_callers_are_told_apart_by_key_then_principal_then_address() {
    let tenant = |caller: &mcp_prompt::Caller| Some(caller.principal()?.tenant()?.to_owned());
    let server = builder()
        .completions_per_second(1)
        .rate_key(tenant)
        .build()
        .unwrap();
    let from = |peer: &str| {
        post(&complete(1, "typed", "flag", "")).extended(peer.parse::<SocketAddr>().unwrap())
    };
    let by = |peer, who| from(peer).extended(Principal::new(who));
    let of_acme = |who| from("127.0.0.1:1").extended(Principal::new(who).with_tenant("acme"));
    for same_caller in [
        ["127.0.0.1:1", "127.0.0.1:2", "127.0.0.1:3"].map(from),
        ["127.0.0.2:1"; 3].map(from),
        ["127.0.0.1:1", "127.0.0.2:1", "127.0.0.3:1"].map(|peer| by(peer, "ada")),
        ["ada", "bob", "eve"].map(of_acme),
    ] {
        let mut codes = Vec::new();
        for request in same_caller {
            codes.push(call(&server, request).await.json()["error"]["code"].as_i64());
        }
        assert_eq!(codes, [None, None, Some(OVER_LIMIT)]);
    }
}

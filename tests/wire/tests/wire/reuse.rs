//! What is reused to save time never changes what a reply says.

use fastrand::Rng;
use mcp_prompt::{Argument, Content, Message, Prompt};
use mcp_prompt_wire::{builder, messages::*, server, service::*, stream::*};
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
async fn a_second_meta_adds_to_the_first_and_may_not_repeat_it() {
    let (version, capabilities) = (json!({VERSION: STATELESS}), json!({CAPABILITIES: {}}));
    let whole = &echo(1, "a")["params"]["_meta"];
    let twice = |first, second| {
        let params = format!(r#"{{"_meta":{first},"name":"trace","_meta":{second}}}"#);
        format!(r#"{{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{params}}}"#)
    };
    let mut client = Client::of(&server());
    for _ in 0..2 {
        assert_eq!(
            text(&client.call(twice(&version, &capabilities)).await),
            "none"
        );
        assert_error(
            &client.call(twice(whole, whole)).await,
            -32602,
            "given twice",
        );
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

#[tokio::test]
async fn a_long_argument_comes_back_whole_wherever_it_stands_and_however_it_was_escaped() {
    const PIECES: [&str; 12] = [
        "a",
        "aaaaaaaaaaaaaaaaaaaa",
        "é",
        "😀",
        "\n",
        "\"",
        "\\",
        "\u{1b}",
        "\u{8}",
        "/",
        "u",
        "<",
    ];
    let prompt = Prompt::builder("fill").argument(Argument::new("form"));
    let prompt = prompt
        .argument(Argument::new("a"))
        .argument(Argument::new("b"));
    let server = builder().prompt(prompt.render(|call| {
        let [form, a, b] = ["form", "a", "b"].map(|name| call.text(name).unwrap());
        [
            Message::user(fill(form, a, b)),
            Message::user(Content::embedded_text("file:///a", a, "text/plain")),
        ]
    }));
    let (mut client, mut rng) = (Client::of(&server.build().unwrap()), Rng::with_seed(2));
    for _ in 0..300 {
        let pieces: Vec<_> = (0..3).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let mut long = || -> String {
            (0..rng.usize(1..3000))
                .map(|_| pieces[rng.usize(..3)])
                .collect()
        };
        let (a, b) = (long(), long());
        let form: String = (0..rng.usize(1..5))
            .map(|_| rng.choice("ABC\"é\n".chars().collect::<Vec<_>>()).unwrap())
            .collect();
        let request = get(1, "fill", json!({"a": a, "b": b, "form": form})).to_string();
        let (usual, odd) = [
            ("<", r"\u003c"),
            ("é", r"\u00e9"),
            ("/", r"\/"),
            (r"\u001b", r"\u001B"),
            (r"\b", r"\u0008"),
            ("", ""),
        ][rng.usize(..6)];
        let reply = client.call(request.replace(usual, odd)).await;
        assert_eq!(text(&reply), fill(&form, &a, &b));
        assert_eq!(
            reply["result"]["messages"][1]["content"]["resource"]["text"],
            a
        );
    }
}

#[tokio::test]
async fn a_callers_escapes_do_not_take_a_result_past_its_limit() {
    let server = builder()
        .limits(|limits| limits.result_bytes = 10_500)
        .build()
        .unwrap();
    let sent = "<123456789".repeat(1000);
    let mut client = Client::of(&server);
    client
        .send(echo(1, &sent).to_string().replace('<', r"\u003c"))
        .await;
    let reply = client.output.line().await.unwrap();
    assert_eq!(text(&parse(&reply)), sent);
    assert!(reply.len() <= 10_500);
}

/// `A` and `B` stand for the two texts, and `C` for all but the end of the first.
fn fill(form: &str, a: &str, b: &str) -> String {
    let mut cut = a.to_owned();
    cut.pop();
    form.replace('A', a).replace('B', b).replace('C', &cut)
}

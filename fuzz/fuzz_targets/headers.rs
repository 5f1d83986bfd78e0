//! Any headers on a good request: the response is well formed, and a result comes only when the
//! host, the origin, the token, the session id and the mirrored headers are right.
#![no_main]

use std::{net::IpAddr, sync::LazyLock};

use base64::{Engine, engine::general_purpose::STANDARD};
use http::{HeaderMap, HeaderName, HeaderValue, Request};
use mcp_prompt::{AuthError, Principal, ProtectedResource, Server};
use mcp_prompt_fuzz::{builder, run};
use mcp_prompt_wire::{messages::*, service::*};
use serde_json::json;

static SERVER: LazyLock<Server> = LazyLock::new(|| {
    let resource = ProtectedResource::new("https://a.example/mcp", ["https://id.example"]);
    let builder = builder().authenticate(resource, |head| async move {
        match head.bearer_token()? {
            "good" => Ok(Principal::new("ada")),
            other => Err(AuthError::insufficient_scope([other])),
        }
    });
    builder.allow_origin("https://b.example").build().unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, lines)) = data.split_first() else {
        return;
    };
    let is_stateless = choice % 2 == 0;
    let message = if is_stateless { get } else { bare_get };
    let mut request = post(&message(1, "whoami", json!({}))).with("authorization", "Bearer good");
    if choice % 4 >= 2 {
        request = request.with("mcp-session-id", &session_id(lines));
    }
    let mut given = HeaderMap::new();
    for line in lines.split(|&byte| byte == b'\n') {
        let mut parts = line.splitn(2, |&byte| byte == b':');
        let Ok(name) = HeaderName::from_bytes(parts.next().unwrap()) else {
            continue;
        };
        request.headers_mut().remove(&name);
        if let Some(Ok(value)) = parts.next().map(HeaderValue::from_bytes) {
            given.append(name, value);
        }
    }
    request.headers_mut().extend(given);
    let headers = request.headers().clone();
    let all = |name| {
        let values = headers.get_all(name).into_iter();
        values.map(|value| unjoined(&String::from_utf8_lossy(value.as_bytes())))
    };

    let response = run(call(&SERVER, request));
    let reply = match response.header("content-type") {
        "text/event-stream" => response.events().pop().unwrap(),
        _ => response.json(),
    };
    if response.status() != 200 {
        assert!(response.status().is_client_error() && code(&reply) != -32603);
        assert_eq!(
            response.header("www-authenticate").matches('"').count() % 2,
            0
        );
        return;
    }
    assert_eq!(text(&reply), "ada in nowhere");
    assert!(all("host").next().is_some_and(|host| is_ours(&host)));
    assert!(all("authorization").next().unwrap().ends_with("good"));
    assert!(all("origin").all(|origin| {
        let site = origin.split_once("://").unwrap().1;
        is_ours(site)
            || origin
                .trim_end_matches('.')
                .eq_ignore_ascii_case("https://b.example")
    }));
    let encoded = format!("=?base64?{}?=", STANDARD.encode("whoami"));
    assert!(all("mcp-name").all(|name| name == "whoami" || name == encoded));
    assert!(all("mcp-method").all(|method| method == "prompts/get"));
    assert!(
        all("mcp-protocol-version").all(|version| match is_stateless {
            true => version == STATELESS,
            false => HANDSHAKES.contains(&version.as_str()),
        })
    );
    assert!(
        is_stateless || all("mcp-session-id").all(|id| HANDSHAKES.iter().any(|it| id.contains(it)))
    );
    let mirrored = ["mcp-name", "mcp-method", "mcp-protocol-version"];
    assert!(!is_stateless || mirrored.iter().all(|name| headers.contains_key(*name)));
});

/// The id that a client of this name is given, which the server must then accept.
fn session_id(name: &[u8]) -> String {
    let info = json!({"name": String::from_utf8_lossy(name), "version": "1"});
    let hello = with_param(
        initialize(HANDSHAKES[0], json!({"roots": {}})),
        "clientInfo",
        info,
    );
    let send =
        |request: Request<String>| run(call(&SERVER, request.with("authorization", "Bearer good")));
    let id = send(post(&hello)).header("mcp-session-id").to_owned();
    assert!(id.len() < 256 && id.bytes().all(|byte| byte.is_ascii_graphic()));
    let ping = post(&bare(1, "ping", json!({}))).with("mcp-session-id", &id);
    assert_eq!(send(ping).status(), 200);
    id
}

/// One value, if a proxy joined it with itself.
fn unjoined(value: &str) -> String {
    let mut parts: Vec<_> = value.split(',').map(str::trim_ascii).collect();
    parts.dedup();
    parts.join(",")
}

fn is_ours(site: &str) -> bool {
    let name = match site.rsplit_once(':') {
        Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => site,
    };
    // `::1` without its brackets reads as a name and a port.
    let is_loopback = |text: &str| {
        let address = text.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback())
    };
    matches!(
        &*name.to_ascii_lowercase(),
        "localhost" | "a.example" | "a.example."
    ) || is_loopback(name)
}

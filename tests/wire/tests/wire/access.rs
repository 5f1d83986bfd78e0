//! Who may reach the endpoint, and as whom. Host names here are only header values.

use std::{io, time::Duration};

use mcp_prompt::{AuthError, Principal, ProtectedResource, Server};
use mcp_prompt_wire::{builder, messages::*, prompts::Region, server, service::*, socket::*};
use serde_json::json;

const METADATA: &str = "/.well-known/oauth-protected-resource/mcp";

fn whoami() -> ::http::Request<String> {
    post(&get(1, "whoami", json!({})))
}

fn guarded() -> Server {
    let resource = ProtectedResource::new("https://mcp.example/mcp", ["https://id.example"]);
    let builder = builder().authenticate(resource.with_scopes(["read"]), |head| async move {
        match head.bearer_token()? {
            "ada" => Ok(Principal::new("ada").with_scopes(["admin"])),
            "bob" => Ok(Principal::new("bob")),
            "narrow" => Err(AuthError::insufficient_scope(["read", "wri\"te\r\n"])),
            "fail" => Err(io::Error::other("swordfish").into()),
            "panic" => panic!("swordfish"),
            "hang" => std::future::pending().await,
            _ => Err(AuthError::invalid_token()),
        }
    });
    builder.build().unwrap()
}

#[tokio::test]
async fn the_host_must_be_loopback_or_allowed() {
    let server = builder()
        .allow_host("Any.example")
        .allow_host("one.example:8443");
    let server = server.build().unwrap();
    let status = async |host| call(&server, whoami().with("host", host)).await.status();
    for host in [
        "LOCALHOST:80",
        "127.0.0.1",
        "127.9.9.9:1",
        "[::1]:80",
        "any.EXAMPLE:1",
        "one.example:8443",
    ] {
        assert_eq!(status(host).await, 200, "{host}");
    }
    for host in [
        "",
        "other.example",
        "localhost.other.example",
        "127.0.0.1.example",
        "localhost:80@other.example",
        "0.0.0.0",
        "one.example",
        "one.example:1",
        "x.any.example",
    ] {
        assert_eq!(status(host).await, 403, "{host}");
    }
    assert_eq!(call(&server, whoami().without("host")).await.status(), 403);
    let response = Connection::of(&server)
        .await
        .call(whoami().with("host", "other.example"))
        .await;
    assert_error(&response.json(), -32600, "allow_host");
}

#[tokio::test]
async fn the_origin_must_be_loopback_its_own_or_allowed() {
    let server = builder()
        .allow_host("mcp.example")
        .allow_origin("https://App.example:443/");
    let server = server.build().unwrap();
    let from = |origin| whoami().with("host", "mcp.example").with("origin", origin);
    for origin in [
        "http://localhost:5173",
        "http://[::1]",
        "https://mcp.example",
        "https://app.example",
    ] {
        assert_eq!(call(&server, from(origin)).await.status(), 200, "{origin}");
    }
    for origin in [
        "null",
        "",
        "localhost",
        "http://app.example",
        "https://app.example:8443",
        "https://mcp.example:8443",
        "http://localhost.other.example",
    ] {
        let response = call(&server, from(origin)).await;
        assert_eq!(response.status(), 403, "{origin}");
        assert_error(&response.json(), -32600, "allow_origin");
    }
}

#[tokio::test]
async fn the_caller_comes_from_the_requests_extensions_and_never_from_the_server() {
    let server = server().with_caller(Principal::new("root").with_scopes(["admin"]));
    let known = whoami()
        .extended(Principal::new("ada"))
        .extended(Region("Oslo"));
    assert_eq!(text(&call(&server, known).await.json()), "ada in Oslo");
    assert_eq!(
        text(&call(&server, whoami()).await.json()),
        "nobody in nowhere"
    );
    let response = Connection::of(&server).await.call(whoami()).await;
    assert_eq!(text(&response.json()), "nobody in nowhere");
}

#[tokio::test]
async fn one_connection_serves_each_token_its_own_view() {
    let mut connection = Connection::of(&guarded()).await;
    for (credentials, who) in [("Bearer ada", "ada"), ("bearer  bob", "bob")] {
        let response = connection
            .call(whoami().with("authorization", credentials))
            .await;
        assert_eq!(text(&response.json()), format!("{who} in nowhere"));
        let page = connection
            .call(post(&list(2)).with("authorization", credentials))
            .await;
        assert_eq!(names(&page.json()).contains(&"secret"), who == "ada");
    }
    assert_eq!(connection.call(whoami()).await.status(), 401);
}

#[tokio::test]
async fn the_hooks_principal_replaces_middlewares_and_other_extensions_stay() {
    let request = whoami()
        .extended(Principal::new("eve"))
        .extended(Region("Lima"));
    let response = call(&guarded(), request.with("authorization", "Bearer bob")).await;
    assert_eq!(text(&response.json()), "bob in Lima");
}

#[tokio::test]
async fn a_refusal_points_to_the_metadata() {
    for (credentials, status, rest) in [
        ("Basic YTpi", 401, r#"scope="read""#),
        (
            "Bearer stale",
            401,
            r#"error="invalid_token", scope="read""#,
        ),
        (
            "Bearer narrow",
            403,
            r#"error="insufficient_scope", scope="read write""#,
        ),
    ] {
        let mut connection = Connection::of(&guarded()).await;
        let response = connection
            .call(whoami().with("authorization", credentials))
            .await;
        assert_eq!(response.status(), status);
        let wanted = format!(r#"Bearer resource_metadata="https://mcp.example{METADATA}", {rest}"#);
        assert_eq!(response.header("www-authenticate"), wanted);
    }
}

#[tokio::test]
async fn the_metadata_needs_no_token() {
    let server = guarded();
    assert_eq!(server.http_service().metadata_path(), Some(METADATA));
    let mut connection = Connection::of(&server).await;
    for path in [METADATA, METADATA.trim_end_matches("/mcp")] {
        let response = connection
            .call(post_text("").to("GET", path).with("host", "mcp.example"))
            .await;
        let metadata: serde_json::Value = serde_json::from_slice(response.body()).unwrap();
        assert_eq!(metadata["resource"], "https://mcp.example/mcp");
        assert_eq!(
            metadata["authorization_servers"],
            json!(["https://id.example"])
        );
        assert_eq!(metadata["scopes_supported"], json!(["read"]));
    }
    assert_eq!(
        connection
            .call(whoami().to("POST", METADATA))
            .await
            .status(),
        401
    );
}

#[tokio::test(start_paused = true)]
async fn a_hook_that_fails_panics_or_hangs_lets_nobody_in() {
    let server = guarded();
    for credentials in ["Bearer fail", "Bearer panic", "Bearer hang"] {
        let calling = call(&server, whoami().with("authorization", credentials));
        let response = tokio::time::timeout(Duration::from_secs(31), calling)
            .await
            .unwrap();
        assert_eq!(
            (response.status().as_u16(), code(&response.json())),
            (500, -32603)
        );
        assert!(!response.json().to_string().contains("swordfish"));
    }
}

#[tokio::test]
async fn a_refusal_does_not_wait_for_the_body() {
    let mut connection = Connection::of(&guarded()).await;
    connection
        .write(&head(&whoami(), "content-length: 1000000"))
        .await;
    assert_eq!(connection.response().await.status(), 401);
}

#[tokio::test]
async fn a_client_that_sends_a_large_body_before_it_reads_still_sees_the_refusal() {
    let mut connection = Connection::of(&guarded()).await;
    let large = whoami().map(|body| body + &" ".repeat(15 << 20));
    assert_eq!(connection.call(large).await.status(), 401);
}

#[tokio::test]
async fn a_heads_debug_output_holds_no_token() {
    let (sender, shown) = std::sync::mpsc::channel();
    let resource = ProtectedResource::new("https://mcp.example/mcp", ["https://id.example"]);
    let server = builder().authenticate(resource, move |head| {
        sender.send(format!("{head:?}")).unwrap();
        async { Err(AuthError::invalid_token()) }
    });
    let request = whoami().with("authorization", "Bearer swordfish");
    call(&server.build().unwrap(), request).await;
    let shown = shown.try_recv().unwrap();
    assert!(
        shown.contains("POST") && !shown.contains("swordfish"),
        "{shown}"
    );
}

//! What a server meets once deployed: proxies, browsers, probes and routers.
//! Host names and addresses here are only values in requests.

use std::net::SocketAddr;

use axum::extract::ConnectInfo;
use mcp_prompt::{AuthError, Prompt, ProtectedResource, Server};
use mcp_prompt_wire::{builder, messages::*, server, service::*, socket::*, until_running};
use serde_json::json;

#[tokio::test]
async fn a_header_that_a_proxy_joined_with_itself_is_served() {
    let server = server();
    for (header, value, other) in [
        ("mcp-protocol-version", STATELESS, HANDSHAKES[0]),
        ("mcp-method", "prompts/get", "prompts/list"),
        ("mcp-name", "echo", "typed"),
        ("mcp-name", "=?base64?ZWNobw==?=", "typed"),
        ("content-type", "application/json", "text/plain"),
        ("origin", "http://localhost:1", "https://other.example"),
        ("host", "localhost", "other.example"),
    ] {
        let send =
            async |joined: String| call(&server, post(&echo(1, "a")).with(header, &joined)).await;
        for joined in [
            format!("{value}, {value}"),
            format!("{value},{value} ,\t{value}"),
        ] {
            assert_eq!(text(&send(joined).await.json()), "a", "{header}");
        }
        for joined in [format!("{value}, {other}"), format!("{other}, {value}")] {
            assert!(send(joined).await.status().is_client_error(), "{header}");
        }
    }
}

#[tokio::test]
async fn a_request_stops_counting_once_its_body_has_been_taken() {
    let server = builder().limits(|limits| {
        limits.requests_in_flight = 2;
        limits.bytes_in_flight = 3 << 20;
    });
    let (server, mut kept) = (server.build().unwrap(), Vec::new());
    for accept in ["application/json", "text/event-stream"] {
        for bytes in [1, 1, 1, 2 << 20, 2 << 20, 4 << 20] {
            let request = post(&get(1, "big", json!({"bytes": bytes}))).with("accept", accept);
            let response = open(&server, request).await;
            assert_eq!(response.status(), 200);
            let (mut body, mut length) = (response.into_body(), 0);
            while let Some(frame) = std::future::poll_fn(|cx| {
                http_body::Body::poll_frame(std::pin::Pin::new(&mut body), cx)
            })
            .await
            {
                let data = frame.unwrap().into_data().unwrap();
                length += data.len();
                kept.push(data);
            }
            assert!(length > bytes);
        }
    }
    let _unread = open(&server, post(&get(1, "big", json!({"bytes": 2 << 20})))).await;
    let second = call(&server, post(&get(1, "big", json!({"bytes": 2 << 20})))).await;
    assert_eq!(second.status(), 503);
}

#[tokio::test]
async fn more_bodies_can_be_kept_than_requests_may_be_in_flight() {
    let (server, mut kept) = (server(), Vec::new());
    for id in 0..1100 {
        let response = open(&server, post(&echo(id, "a"))).await;
        assert_eq!(response.status(), 200, "request {id}");
        let body = axum::body::Body::new(response.into_body());
        kept.push(axum::body::to_bytes(body, usize::MAX).await.unwrap());
    }
}

#[tokio::test]
async fn a_wildcard_stands_for_the_names_under_it() {
    let server = builder()
        .allow_host("*.Example.com")
        .allow_host("my_service");
    let server = server
        .allow_origin("https://*.app.example/")
        .build()
        .unwrap();
    for (header, value, status) in [
        ("host", "a.example.com", 200),
        ("host", "A.b.EXAMPLE.com.:8080", 200),
        ("host", "my_service:8080", 200),
        ("host", "example.com", 403),
        ("host", ".example.com", 403),
        ("host", "badexample.com", 403),
        ("host", "a.example.com.other.example", 403),
        ("host", "other.example/.example.com", 403),
        ("host", "é.example.com", 403),
        ("origin", "https://a.app.example", 200),
        ("origin", "http://a.app.example", 403),
        ("origin", "https://a.app.example:8443", 403),
        ("origin", "https://app.example", 403),
    ] {
        let response = call(&server, post(&list(1)).with(header, value)).await;
        assert_eq!(response.status(), status, "{value}");
    }
    for pattern in ["*", "*.", "a.*.com", "*example.com", "a@b", "", "a b"] {
        assert!(builder().allow_host(pattern).build().is_err(), "{pattern}");
        assert!(
            builder()
                .allow_origin(format!("https://{pattern}"))
                .build()
                .is_err()
        );
    }
}

#[tokio::test]
async fn an_allowed_page_gets_cors_even_without_a_token() {
    let resource = ProtectedResource::new("https://mcp.example/mcp", ["https://id.example"]);
    let server = builder().authenticate(resource, |_| async { Err(AuthError::missing()) });
    let server = server.allow_origin("https://app.example").build().unwrap();
    let mut connection = Connection::of(&server).await;
    let asked = "authorization,content-type,mcp-protocol-version";
    let preflight = post_text("")
        .to("OPTIONS", "/mcp")
        .with("access-control-request-method", "DELETE")
        .with("access-control-request-headers", asked);
    for origin in ["https://app.example", "http://localhost:6274"] {
        let response = connection
            .call(preflight.clone().with("origin", origin))
            .await;
        assert_eq!(response.status(), 200);
        assert_eq!(response.header("access-control-allow-origin"), origin);
        assert_eq!(response.header("access-control-allow-headers"), asked);
        assert!(
            response
                .header("access-control-allow-methods")
                .contains("DELETE")
        );

        let response = call(&server, post(&list(1)).with("origin", origin)).await;
        assert_eq!(response.status(), 401);
        assert_eq!(response.header("access-control-allow-origin"), origin);
        let exposed = response.header("access-control-expose-headers");
        assert!(exposed.contains("www-authenticate") && exposed.contains("mcp-session-id"));
    }
    let refused = connection
        .call(preflight.with("origin", "https://other.example"))
        .await;
    assert_eq!(refused.status(), 403);
    assert_eq!(refused.header("access-control-allow-origin"), "");
}

#[tokio::test]
async fn health_is_answered_for_any_host_until_the_shutdown() {
    let server = server();
    let (address, _serving) = serve(&server).await;
    let (mut probe, mut busy) = (Connection::to(address).await, Connection::to(address).await);
    let health = post_text("")
        .to("GET", "/health")
        .with("host", "10.1.2.3:8080");
    let response = probe.call(health.clone()).await;
    assert_eq!(
        (response.status().as_u16(), response.body().len()),
        (200, 0)
    );
    busy.send(&post(&get(1, "held", json!({})))).await;
    until_running(&server, 1).await;

    // Nothing here yields, so the server reads the probe only after the shutdown has begun.
    probe.0.get_ref().try_write(&encode(&health)).unwrap();
    server.shutdown();
    assert_eq!(probe.response().await.status(), 503);
}

#[tokio::test(start_paused = true)]
async fn anonymous_callers_in_axum_are_told_apart_by_connect_info() {
    let server = builder().completions_per_second(1).build().unwrap();
    for (peer, is_served) in [
        ("192.0.2.1:1", true),
        ("192.0.2.1:2", true),
        ("[::ffff:192.0.2.1]:3", false),
        ("192.0.2.2:1", true),
        ("[2001:db8::1]:1", true),
        ("[2001:db8::2]:1", true),
        ("[2001:db8::3]:1", false),
    ] {
        let info = ConnectInfo(peer.parse::<SocketAddr>().unwrap());
        let request = post(&complete(1, "typed", "flag", "")).extended(info);
        let reply = call(&server, request).await.json();
        assert_eq!(reply["result"].is_object(), is_served, "{peer}");
    }
}

#[tokio::test]
async fn check_warns_of_a_scope_that_no_client_would_ask_for() {
    let report = Prompt::builder("report")
        .description("Reports.")
        .scopes(["read", "billing"]);
    let resource = ProtectedResource::new("https://mcp.example/mcp", ["https://id.example"]);
    let server = Server::builder("reports", "1").without_registered();
    let server = server
        .prompts([report.render(|_| "Report.")])
        .authenticate(resource.with_scopes(["read"]), |_| async {
            Err(AuthError::missing())
        });
    let warnings = server
        .build()
        .unwrap()
        .check_prompts()
        .await
        .unwrap_err()
        .to_string();
    assert!(
        warnings.contains("scope `billing`") && !warnings.contains("`read`"),
        "{warnings}"
    );
}

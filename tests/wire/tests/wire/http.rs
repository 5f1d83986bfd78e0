//! Streamable HTTP, on a socket and as a tower service.

use ::http::{Request, Response};
use mcp_prompt_wire::{builder, messages::*, server, service::*, socket::*, soon, until_running};
use serde_json::json;

/// The socket's response, once the service has given the same.
async fn both(request: Request<String>) -> Response<Vec<u8>> {
    let server = server();
    let from_service = call(&server, request.clone()).await;
    let response = Connection::of(&server).await.call(request).await;
    assert_eq!(
        (response.status(), response.body()),
        (from_service.status(), from_service.body())
    );
    response
}

#[tokio::test]
async fn the_reply_is_json_whenever_accept_allows_it() {
    let request = || post(&get(1, "nap", json!({"text": "z"})));
    assert_eq!(text(&both(request().without("accept")).await.json()), "z");
    for accept in [
        "",
        "*/*",
        "application/*",
        "Application/JSON; charset=utf-8",
        "text/event-stream,application/json;q=0.1",
        "text/html, */*;q=0.8",
    ] {
        assert_eq!(
            text(&both(request().with("accept", accept)).await.json()),
            "z"
        );
    }
    for accept in ["text/event-stream", "*/*, application/json;q=0"] {
        assert_eq!(
            text(&both(request().with("accept", accept)).await.events()[0]),
            "z"
        );
    }
    assert_eq!(
        both(request().with("accept", "text/html")).await.status(),
        406
    );
}

#[tokio::test]
async fn the_body_must_not_be_declared_as_something_else() {
    for (media, status) in [
        ("APPLICATION/json ;charset=utf-8", 200),
        ("text/plain", 415),
    ] {
        assert_eq!(
            both(post(&list(1)).with("content-type", media))
                .await
                .status(),
            status
        );
    }
}

#[tokio::test]
async fn mirrored_headers_must_match_the_body() {
    let good = || post(&echo(7, "a"));
    let older = || post(&bare_get(7, "echo", json!({"text": "a"})));
    let mut twice = good();
    twice
        .headers_mut()
        .append("mcp-name", "typed".parse().unwrap());
    for request in [
        good().without("mcp-protocol-version"),
        good().without("mcp-method"),
        good().without("mcp-name"),
        post(&request(7, "prompts/get", json!({}))).with("mcp-name", "echo"),
        good().with("mcp-protocol-version", HANDSHAKES[0]),
        good().with("mcp-method", "Prompts/Get"),
        good().with("mcp-name", "Echo"),
        good().with("mcp-name", "=?base64?dHlwZWQ=?="),
        good().with("mcp-name", "=?base64?!!?="),
        good().with("mcp-name", "=?BASE64?ZWNobw==?="),
        post(&get(7, "é", json!({}))),
        older().with("mcp-name", "typed"),
        older().with("mcp-method", "prompts/list"),
        twice,
    ] {
        let headers = format!("{:?}", request.headers());
        let response = both(request).await;
        assert_eq!(response.status(), 400, "{headers}");
        assert_eq!(
            (code(&response.json()), &response.json()["id"]),
            (-32020, &json!(7))
        );
    }
    for name in ["=?base64?ZWNobw==?=", " echo "] {
        assert_eq!(text(&both(good().with("mcp-name", name)).await.json()), "a");
    }
}

#[tokio::test]
async fn each_error_has_its_status() {
    let older = || post(&bare(1, "prompts/list", json!({})));
    for (request, status, wanted) in [
        (
            post(&with_meta(list(1), VERSION, "2030-01-01")),
            400,
            -32022,
        ),
        (
            older().with("mcp-protocol-version", "2030-01-01"),
            400,
            -32022,
        ),
        (older().with("mcp-protocol-version", STATELESS), 400, -32602),
        (post(&with_meta(list(1), CAPABILITIES, ())), 400, -32602),
        (post(&get(1, "greet", json!({}))), 400, -32021),
        (post(&request(1, "nothing", json!({}))), 404, -32601),
        (post(&bare(1, "nothing", json!({}))), 200, -32601),
        (post(&get(1, "nothing", json!({}))), 200, -32602),
        (post(&get(1, "panics", json!({}))), 200, -32603),
        (post_text(r#"{"id":1,"#), 400, -32700),
        (post_text(r#"{"id":1}"#), 400, -32600),
    ] {
        let response = both(request).await;
        let reply = response.json();
        assert_eq!(
            (response.status().as_u16(), code(&reply)),
            (status, wanted),
            "{reply}"
        );
        assert_eq!(reply["id"], 1);
    }
    assert_eq!(code(&both(post_text("")).await.json()), -32700);
}

#[tokio::test]
async fn a_notification_gets_202_and_cancels_nothing() {
    let server = server();
    let mut waiting = Connection::of(&server).await;
    waiting.send(&post(&bare_get(1, "held", json!({})))).await;
    until_running(&server, 1).await;
    let response = Connection::of(&server).await.call(post(&cancel(1))).await;
    assert_eq!(
        (response.status().as_u16(), response.body().len()),
        (202, 0)
    );
    server.get("release", []).await.unwrap();
    assert_eq!(text(&waiting.response().await.json()), "0");
}

#[tokio::test]
async fn only_post_to_the_endpoint_is_served() {
    for method in ["GET", "DELETE", "PUT"] {
        let response = both(post_text("").to(method, "/mcp")).await;
        assert_eq!(
            (response.status().as_u16(), response.header("allow")),
            (405, "POST")
        );
    }
    for (path, status) in [
        ("/mcp/", 200),
        ("/mcp?a=b", 200),
        ("/", 404),
        ("/mcpx", 404),
    ] {
        let request = || post(&list(1)).to("POST", path);
        let mut connection = Connection::of(&server()).await;
        assert_eq!(connection.call(request()).await.status(), status);
        assert_eq!(call(&server(), request()).await.status(), 200);
    }
}

#[tokio::test]
async fn a_body_may_be_chunked_expected_pipelined_or_pretty() {
    let mut connection = Connection::of(&server()).await;
    let request = post(&echo(1, "a")).with("expect", "100-continue");
    connection
        .write(&head(&request, "transfer-encoding: chunked"))
        .await;
    assert_eq!(connection.head().await.status(), 100);
    for chunk in format!("{:#}", echo(1, "a"))
        .as_bytes()
        .chunks(7)
        .chain([&[][..]])
    {
        let size = format!("{:x}\r\n", chunk.len());
        connection
            .write(&[size.as_bytes(), chunk, b"\r\n"].concat())
            .await;
    }
    assert_eq!(text(&connection.response().await.json()), "a");

    let requests = [get(2, "nap", json!({"text": "b"})), echo(3, "c")];
    connection
        .write(&requests.map(|it| encode(&post(&it))).concat())
        .await;
    for wanted in ["b", "c"] {
        assert_eq!(text(&connection.response().await.json()), wanted);
    }
}

#[tokio::test]
async fn a_body_past_the_limit_gets_413() {
    let server = builder()
        .limits(|limits| limits.message_bytes = 500)
        .build()
        .unwrap();
    let request = post(&echo(7, &"x".repeat(500)));
    let response = call(&server, request.clone()).await;
    assert_eq!(response.status(), 413);
    assert_error(&response.json(), -32600, "500 bytes");

    let mut connection = Connection::of(&server).await;
    connection
        .write(&head(&request, "transfer-encoding: chunked"))
        .await;
    let body = request.body();
    connection
        .write(format!("{:x}\r\n{body}\r\n", body.len()).as_bytes())
        .await;
    let response = connection.response().await;
    assert_eq!(
        (response.status().as_u16(), &response.json()["id"]),
        (413, &json!(7))
    );
}

#[tokio::test]
async fn closing_the_connection_cancels_the_request() {
    let server = server();
    let plain = get(1, "hang", json!({}));
    let batch = json!([bare_get(1, "hang", json!({}))]);
    for request in [with_meta(plain.clone(), "progressToken", 1), plain, batch] {
        let mut connection = Connection::of(&server).await;
        connection.send(&post(&request)).await;
        until_running(&server, 1).await;
        drop(connection);
        until_running(&server, 0).await;
    }
}

#[tokio::test]
async fn shutdown_answers_what_is_in_flight_and_closes_idle_connections() {
    // Longer than the test waits, so that no timeout closes them.
    let patient = builder().limits(|limits| limits.http_read_time *= 100);
    let server = patient.build().unwrap();
    let (address, serving) = serve(&server).await;
    let silent = Connection::to(address).await;
    let (mut idle, mut busy) = (Connection::to(address).await, Connection::to(address).await);
    idle.assert_serves().await;
    busy.send(&post(&get(1, "held", json!({})))).await;
    until_running(&server, 1).await;

    server.shutdown();
    assert!(idle.until_closed().await.is_empty() && silent.until_closed().await.is_empty());
    assert!(!serving.is_finished());
    server.get("release", []).await.unwrap();
    assert_eq!(text(&busy.response().await.json()), "0");
    soon(serving).await.unwrap().unwrap();
}

#[tokio::test]
async fn shutdown_answers_requests_that_have_arrived_but_were_not_read() {
    let server = server();
    let (address, serving) = serve(&server).await;
    let mut kept = Connection::to(address).await;
    kept.assert_serves().await;

    // Nothing here yields, so the server has neither read the one nor accepted the other.
    let request = encode(&post(&echo(1, "in time")));
    assert_eq!(kept.0.get_ref().try_write(&request).unwrap(), request.len());
    let mut waiting = std::net::TcpStream::connect(address).unwrap();
    std::io::Write::write_all(&mut waiting, &request).unwrap();
    server.shutdown();

    waiting.set_nonblocking(true).unwrap();
    let waiting = tokio::net::TcpStream::from_std(waiting).unwrap();
    for mut connection in [kept, Connection(tokio::io::BufReader::new(waiting))] {
        let response = connection.response().await;
        assert_eq!(text(&response.json()), "in time");
        assert_eq!(response.header("connection"), "close");
    }
    soon(serving).await.unwrap().unwrap();
}

#[tokio::test]
async fn a_head_that_is_never_finished_delays_shutdown_only_for_its_time() {
    let brief = std::time::Duration::from_millis(500);
    let server = builder().limits(|limits| limits.http_read_time = brief);
    let server = server.build().unwrap();
    let (address, serving) = serve(&server).await;
    let mut unfinished = Connection::to(address).await;
    unfinished.write(b"POST /mcp HTTP/1.1\r\nhost: ").await;
    server.shutdown();
    soon(serving).await.unwrap().unwrap();
    assert!(unfinished.until_closed().await.is_empty());
}

#[tokio::test]
async fn the_longest_time_for_reading_means_no_limit() {
    let server = builder().limits(|limits| limits.http_read_time = std::time::Duration::MAX);
    let mut connection = Connection::of(&server.build().unwrap()).await;
    connection.assert_serves().await;
}

#[tokio::test]
async fn an_address_in_use_is_an_error() {
    let (address, _serving) = serve(&server()).await;
    assert!(server().serve_http(address).await.is_err());
}

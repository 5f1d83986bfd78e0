//! HTTP requests, and sending them to the tower service.

use std::{future::poll_fn, pin::Pin};

use http::{HeaderName, HeaderValue, Request, Response};
use http_body::Body;
use mcp_prompt::{Server, server::ResponseBody};
use serde_json::Value;
use tower_service::Service;

use crate::messages::{self, VERSION};

/// A request with the headers that a correct client would send for this message.
pub fn post(message: &Value) -> Request<String> {
    let mut request = post_text(message.to_string());
    if let Some(version) = message["params"]["_meta"][VERSION].as_str() {
        request = request
            .with("mcp-protocol-version", version)
            .with("mcp-method", message["method"].as_str().unwrap());
        if let Some(name) = message["params"]["name"].as_str() {
            request = request.with("mcp-name", name);
        }
    }
    request
}

pub fn post_text(body: impl Into<String>) -> Request<String> {
    let request = Request::post("/mcp").body(body.into()).unwrap();
    request
        .with("host", "localhost")
        .with("content-type", "application/json")
        .with("accept", "application/json, text/event-stream")
}

pub trait Edit {
    fn with(self, header: &'static str, value: &str) -> Self;
    fn without(self, header: &str) -> Self;
    fn extended(self, extension: impl Clone + Send + Sync + 'static) -> Self;
    fn to(self, method: &str, path: &str) -> Self;
}

impl Edit for Request<String> {
    fn with(mut self, header: &'static str, value: &str) -> Self {
        let value = HeaderValue::from_bytes(value.as_bytes()).unwrap();
        let name = HeaderName::from_static(header);
        self.headers_mut().insert(name, value);
        self
    }

    fn without(mut self, header: &str) -> Self {
        self.headers_mut().remove(header);
        self
    }

    fn extended(mut self, extension: impl Clone + Send + Sync + 'static) -> Self {
        self.extensions_mut().insert(extension);
        self
    }

    fn to(mut self, method: &str, path: &str) -> Self {
        *self.method_mut() = method.parse().unwrap();
        *self.uri_mut() = path.parse().unwrap();
        self
    }
}

pub async fn open(server: &Server, request: Request<String>) -> Response<ResponseBody> {
    let Ok(response) = server.http_service().call(request).await;
    response
}

pub async fn next_frame(body: &mut ResponseBody) -> Option<Vec<u8>> {
    let Ok(frame) = poll_fn(|cx| Pin::new(&mut *body).poll_frame(cx)).await?;
    Some(frame.into_data().unwrap().into())
}

/// The response, read to its end.
pub async fn call(server: &Server, request: Request<String>) -> Response<Vec<u8>> {
    let (head, mut body) = open(server, request).await.into_parts();
    let mut bytes = Vec::new();
    while let Some(frame) = next_frame(&mut body).await {
        bytes.extend(frame);
    }
    Response::from_parts(head, bytes)
}

pub trait Read {
    /// Empty if there is none.
    fn header(&self, name: &str) -> &str;
    fn json(&self) -> Value;
    fn events(&self) -> Vec<Value>;
}

impl Read for Response<Vec<u8>> {
    fn header(&self, name: &str) -> &str {
        let value = self.headers().get(name);
        value.map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.header("content-type"), "application/json");
        messages::parse(self.body())
    }

    #[track_caller]
    fn events(&self) -> Vec<Value> {
        assert_eq!(self.header("content-type"), "text/event-stream");
        let events = str::from_utf8(self.body()).unwrap().split_inclusive("\n\n");
        events.filter_map(|it| event(it.as_bytes())).collect()
    }
}

/// The message in one server-sent event, or `None` for a comment.
#[track_caller]
pub fn event(bytes: &[u8]) -> Option<Value> {
    let line = bytes.strip_suffix(b"\n\n").expect("a whole event");
    assert!(!line.contains(&b'\n') && !line.contains(&b'\r'));
    let data = || messages::parse(line.strip_prefix(b"data: ").expect("a data field"));
    (!line.starts_with(b":")).then(data)
}

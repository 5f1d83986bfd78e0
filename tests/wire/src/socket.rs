//! An HTTP/1.1 client that can stop at any byte, which a library's would not allow.

use std::net::SocketAddr;

use http::{Request, Response};
use mcp_prompt::{Error, Server};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpSocket, TcpStream},
    task::JoinHandle,
};

use crate::{
    messages,
    service::{self, Read, post},
    soon,
};

/// Serves on a free loopback port.
pub async fn serve(server: &Server) -> (SocketAddr, JoinHandle<Result<(), Error>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    (address, tokio::spawn(server.serve_listener(listener)))
}

/// The request's line and headers, and `framing`, which says how long the body is.
pub fn head(request: &Request<String>, framing: &str) -> Vec<u8> {
    let mut bytes = format!("{} {} HTTP/1.1\r\n", request.method(), request.uri()).into_bytes();
    for (name, value) in request.headers() {
        bytes.extend([name.as_ref(), &b": "[..], value.as_bytes(), b"\r\n"].concat());
    }
    bytes.extend(format!("{framing}\r\n\r\n").bytes());
    bytes
}

pub fn encode(request: &Request<String>) -> Vec<u8> {
    let mut bytes = head(
        request,
        &format!("content-length: {}", request.body().len()),
    );
    bytes.extend_from_slice(request.body().as_bytes());
    bytes
}

pub struct Connection(pub BufReader<TcpStream>);

impl Connection {
    pub async fn to(address: SocketAddr) -> Self {
        let socket = soon(TcpStream::connect(address)).await.unwrap();
        socket.set_nodelay(true).unwrap();
        Self(BufReader::new(socket))
    }

    /// A connection from `127.0.0.N`, which the server takes for another caller.
    pub async fn from_caller(n: u8, address: SocketAddr) -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, n], 0).into()).unwrap();
        Self(BufReader::new(soon(socket.connect(address)).await.unwrap()))
    }

    /// A connection to a new listener of this server.
    pub async fn of(server: &Server) -> Self {
        Self::to(serve(server).await.0).await
    }

    /// A subscription that has been acknowledged.
    pub async fn listening(address: SocketAddr, id: usize) -> Self {
        let mut connection = Self::to(address).await;
        connection.send(&post(&messages::listen(id))).await;
        let head = connection.head().await;
        assert_eq!(head.header("content-type"), "text/event-stream");
        let first = connection.event().await.unwrap();
        assert_eq!(first["method"], "notifications/subscriptions/acknowledged");
        assert_eq!(first["params"]["_meta"][messages::SUBSCRIPTION], id);
        connection
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        soon(self.0.write_all(bytes)).await.unwrap();
    }

    pub async fn send(&mut self, request: &Request<String>) {
        self.write(&encode(request)).await;
    }

    pub async fn call(&mut self, request: Request<String>) -> Response<Vec<u8>> {
        self.send(&request).await;
        self.response().await
    }

    /// The JSON reply to a correct request.
    pub async fn ask(&mut self, message: Value) -> Value {
        self.call(post(&message)).await.json()
    }

    pub async fn assert_serves(&mut self) {
        let reply = self.ask(messages::echo("next", "still here")).await;
        assert_eq!(messages::text(&reply), "still here");
    }

    pub async fn response(&mut self) -> Response<Vec<u8>> {
        let mut response = self.head().await;
        if response.header("transfer-encoding") == "chunked" {
            while let Some(chunk) = self.chunk().await {
                response.body_mut().extend(chunk);
            }
        } else {
            let length = response.header("content-length").parse().unwrap();
            *response.body_mut() = self.exactly(length).await;
        }
        response
    }

    /// The response with its body left unread.
    pub async fn head(&mut self) -> Response<Vec<u8>> {
        let mut response = Response::builder().status(&self.line().await[9..12]);
        while let Some((name, value)) = self.line().await.split_once(": ") {
            response = response.header(name, value);
        }
        response.body(Vec::new()).unwrap()
    }

    /// The next message of an event stream, or `None` at its proper end.
    pub async fn event(&mut self) -> Option<Value> {
        loop {
            if let Some(message) = service::event(&self.chunk().await?) {
                return Some(message);
            }
        }
    }

    /// Whatever arrives before the server closes or resets the connection.
    pub async fn until_closed(mut self) -> Vec<u8> {
        let mut rest = Vec::new();
        let _ = soon(self.0.read_to_end(&mut rest)).await;
        rest
    }

    async fn chunk(&mut self) -> Option<Vec<u8>> {
        let length = usize::from_str_radix(&self.line().await, 16).unwrap();
        let chunk = self.exactly(length).await;
        assert_eq!(self.line().await, "");
        (length > 0).then_some(chunk)
    }

    async fn exactly(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        soon(self.0.read_exact(&mut bytes)).await.unwrap();
        bytes
    }

    async fn line(&mut self) -> String {
        let mut line = String::new();
        soon(self.0.read_line(&mut line)).await.unwrap();
        let line = line.strip_suffix("\r\n").expect("the connection closed");
        line.to_owned()
    }
}

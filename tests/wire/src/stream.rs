//! A client on a byte stream.

use mcp_prompt::Server;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};

use crate::{messages, soon};

pub struct Client {
    pub input: Box<dyn AsyncWrite + Send + Unpin>,
    pub output: Replies,
}

pub struct Replies(BufReader<Box<dyn AsyncRead + Send + Unpin>>);

impl Replies {
    /// `None` at the end of the stream.
    pub async fn line(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        soon(self.0.read_until(b'\n', &mut line)).await.unwrap();
        assert_eq!(line.pop()?, b'\n', "the last line is cut short");
        Some(line)
    }

    pub async fn next(&mut self) -> Option<Value> {
        Some(messages::parse(&self.line().await?))
    }
}

impl Client {
    pub fn new(
        input: impl AsyncWrite + Send + Unpin + 'static,
        output: impl AsyncRead + Send + Unpin + 'static,
    ) -> Self {
        Self {
            input: Box::new(input),
            output: Replies(BufReader::with_capacity(64 << 10, Box::new(output))),
        }
    }

    /// Connects through `serve_io`, with 64 KiB of room each way.
    pub fn of(server: &Server) -> Self {
        let (input, reader) = tokio::io::duplex(64 << 10);
        let (writer, output) = tokio::io::duplex(64 << 10);
        let serving = server.serve_io(reader, writer);
        tokio::spawn(async { serving.await.unwrap() });
        Self::new(input, output)
    }

    pub async fn initialized(server: &Server, version: &str) -> Self {
        let mut client = Self::of(server);
        let reply = client.call(messages::initialize(version, json!({}))).await;
        assert_eq!(reply["result"]["protocolVersion"], version);
        client
    }

    pub async fn write(&mut self, bytes: impl AsRef<[u8]>) {
        soon(self.input.write_all(bytes.as_ref())).await.unwrap();
    }

    pub async fn send(&mut self, message: impl ToString) {
        self.write(message.to_string() + "\n").await;
    }

    pub async fn receive(&mut self) -> Value {
        self.output.next().await.expect("the stream ended")
    }

    /// Sends a message, and gives the next one that arrives.
    pub async fn call(&mut self, message: impl ToString) -> Value {
        self.send(message).await;
        self.receive().await
    }

    /// Also shows that nothing else was waiting to be read.
    pub async fn assert_serves(&mut self) {
        let reply = self.call(messages::echo("next", "still here")).await;
        assert_eq!(messages::text(&reply), "still here");
    }

    /// Ends the input, and gives everything that is still sent.
    pub async fn finish(mut self) -> Vec<Value> {
        self.input.shutdown().await.unwrap();
        drop(self.input);
        let mut rest = Vec::new();
        while let Some(message) = self.output.next().await {
            rest.push(message);
        }
        rest
    }
}

/// Serves all of `input`, and gives what was sent back.
pub async fn transcript(server: &Server, input: impl AsyncRead) -> Vec<Value> {
    let mut output = Vec::new();
    server.serve_io(input, &mut output).await.unwrap();
    assert!(output.is_empty() || output.ends_with(b"\n"));
    let lines = output.split_inclusive(|&byte| byte == b'\n');
    lines.map(messages::parse).collect()
}

/// One request on a stream of its own.
pub async fn once(server: &Server, request: impl ToString) -> Value {
    let mut replies = transcript(server, request.to_string().as_bytes()).await;
    assert_eq!(replies.len(), 1, "{replies:?}");
    replies.remove(0)
}

//! The sizes, counts and times past which a request is refused.

use std::time::Duration;

tokio::task_local! {
    /// The `result_bytes` of the server whose prompt is running, for `template!`, which is given no
    /// request.
    pub(crate) static RESULT_BYTES: usize;
}

/// What a server accepts at most. Change them with
/// [`ServerBuilder::limits`](crate::ServerBuilder::limits).
///
/// ```
/// use mcp_prompt::{ErrorKind, Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::builder("notes", "1.0.0")
///     .without_registered()
///     .prompt(Prompt::builder("history").render(|_| "word ".repeat(1_000)))
///     .limits(|limits| limits.result_bytes = 1 << 10)
///     .build()?;
/// assert_eq!(server.get("history", []).await.unwrap_err().kind(), ErrorKind::ResultTooLarge);
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one incoming message. Default: 16 MiB.
    pub message_bytes: usize,
    /// Bytes in one argument's value, or in one request's answers. Default: 4 MiB.
    pub argument_bytes: usize,
    /// Bytes in one result, as JSON, or in a batch's results together. Default: 32 MiB.
    pub result_bytes: usize,
    /// Arguments in one request. Default: 256.
    pub arguments: usize,
    /// Messages in one batch. Default: 100.
    pub batch_messages: usize,
    /// Nesting of the JSON in an argument or an answer. Default: 128.
    pub json_depth: usize,
    /// Time for each run of a prompt without a `timeout` of its own. Default: 60 s.
    pub render_time: Duration,
    /// Time for a completion hook. Default: 5 s.
    pub completion_time: Duration,
    /// Requests in flight. Default: 1,024.
    pub requests_in_flight: usize,
    /// Bytes of all requests in flight, and of HTTP replies that are not yet read. Default: 256 MiB.
    pub bytes_in_flight: usize,
    /// Open subscriptions and HTTP GET streams. Default: 10,000.
    pub subscriptions: usize,
    /// Connections to `serve_http`, or fewer if the process's limit on descriptors is low.
    /// Default: 16,384.
    pub connections: usize,
    /// Time to read an HTTP head or body, to authenticate it, or for a client to take more of a
    /// reply. Default: 30 s.
    pub http_read_time: Duration,
    /// Completions a second for each caller, in bursts of twice that. Default: 100.
    pub completions_per_second: u32,
    /// Tool calls a second for each caller, in bursts of twice that. Default: 100.
    pub tool_calls_per_second: u32,
    /// Prompts in one page of a list. Default: 1,000.
    pub page_size: usize,
    /// Time for a user to answer a question, which is the life of a `requestState`.
    /// Default: 10 minutes.
    pub answer_time: Duration,
    /// Requests that wait for a user's answer, which are not counted as in flight meanwhile.
    /// Default: 10,000.
    pub open_questions: usize,
    /// Rounds of questions in one request. Default: 16.
    pub question_rounds: u32,
    /// Bytes in a `requestState`, which carries the answers so far. Default: 256 KiB.
    pub state_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 16 << 20,
            argument_bytes: 4 << 20,
            result_bytes: 32 << 20,
            arguments: 256,
            batch_messages: 100,
            json_depth: 128,
            render_time: Duration::from_secs(60),
            completion_time: Duration::from_secs(5),
            requests_in_flight: 1024,
            bytes_in_flight: 256 << 20,
            subscriptions: 10_000,
            connections: 16_384,
            http_read_time: Duration::from_secs(30),
            completions_per_second: 100,
            tool_calls_per_second: 100,
            page_size: 1000,
            answer_time: Duration::from_secs(600),
            open_questions: 10_000,
            question_rounds: 16,
            state_bytes: 256 << 10,
        }
    }
}

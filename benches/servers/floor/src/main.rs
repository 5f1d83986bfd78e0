//! The limit of this machine: no MCP work at all. The first request picks the canned reply; after
//! that only the id is copied across, from the fixed place where the load driver puts it.
//!
//! With `--waits` each reply first sleeps on tokio's timer, and with `--axum` a router serves it.

use std::{
    convert::Infallible,
    fs::File,
    io::{BufRead, BufReader, BufWriter, Write},
    ops::Range,
    os::fd::AsFd,
    sync::{LazyLock, OnceLock},
};

use http_body_util::{BodyExt, Full};
use hyper::{Request, Response, body::Body, body::Bytes};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt},
    net::{TcpListener, unix::pipe},
    sync::mpsc,
};

/// Where the ten digits lie in `{"jsonrpc":"2.0","id":1000000000,`.
const ID: Range<usize> = 22..32;

static WAITS: LazyLock<bool> = LazyLock::new(|| common::flag("--waits"));

/// Everything in the reply after the id.
static TAIL: OnceLock<Vec<u8>> = OnceLock::new();

fn tail(first_request: &[u8]) -> &'static [u8] {
    TAIL.get_or_init(|| {
        let request: Value = serde_json::from_slice(first_request).expect("JSON");
        let arg = |name: &str| request["params"]["arguments"][name].as_str();
        let text = |role: &str, text: &str| json!({"role": role, "content": {"type": "text", "text": text}});
        let prompt = |name: &str, about: &str, args: &[(&str, &str)]| {
            let args = args.iter().map(|(name, about)| json!({"name": name, "description": about, "required": true}));
            json!({"name": name, "description": about, "arguments": args.collect::<Value>()})
        };
        let mut result = if request["method"] == "prompts/list" {
            let review = [
                ("language", "Programming language"),
                ("code", "The code to review"),
                ("focus", "What to look at"),
                ("max_findings", "Most findings to report"),
            ];
            let mut all = vec![
                prompt("greet", "Greet someone", &[("name", "Who to greet")]),
                prompt("code_review", "Review a piece of code", &review),
            ];
            all.extend(common::filler_names().map(|n| prompt(&n, common::FILLER_DESCRIPTION, &common::FILLER_ARGS)));
            json!({"prompts": all, "ttlMs": 0, "cacheScope": "public"})
        } else if request["method"] == "completion/complete" {
            let (values, total) = common::languages("lang0");
            json!({"completion": {"values": values, "total": total, "hasMore": true}})
        } else if let Some(code) = arg("code") {
            let review = common::review_text("rust", code, arg("focus"), Some(5));
            json!({"messages": [text("user", &review), text("assistant", "I will review it.")]})
        } else if *WAITS {
            json!({"messages": [text("user", "Done.")]})
        } else {
            json!({"messages": [text("user", "Hello, World!")]})
        };
        result["resultType"] = "complete".into();
        format!(",\"result\":{result}}}").into_bytes()
    })
}

fn stdio() -> std::io::Result<()> {
    let input = File::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(std::io::stdout().as_fd().try_clone_to_owned()?);
    let mut input = BufReader::with_capacity(1 << 16, input);
    let mut output = BufWriter::with_capacity(1 << 16, output);
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        output.write_all(&line[..ID.end])?;
        output.write_all(tail(&line))?;
        output.write_all(b"\n")?;
        if input.buffer().is_empty() {
            output.flush()?;
        }
        line.clear();
    }
    Ok(())
}

/// One task for each request, and one that writes whatever is ready.
async fn stdio_waiting() -> std::io::Result<()> {
    let input = pipe::Receiver::from_owned_fd(std::io::stdin().as_fd().try_clone_to_owned()?)?;
    let mut output = pipe::Sender::from_owned_fd(std::io::stdout().as_fd().try_clone_to_owned()?)?;
    let (outbox, mut queue) = mpsc::unbounded_channel::<Vec<u8>>();
    tokio::spawn(async move {
        let mut replies = Vec::new();
        while queue.recv_many(&mut replies, 1024).await > 0 {
            output.write_all(&replies.concat()).await.expect("write");
            replies.clear();
        }
    });
    let mut lines = tokio::io::BufReader::with_capacity(1 << 16, input).split(b'\n');
    while let Some(line) = lines.next_segment().await? {
        let outbox = outbox.clone();
        tokio::spawn(async move {
            tokio::time::sleep(common::wide::WAIT).await;
            outbox.send([&line[..ID.end], tail(&line), b"\n"].concat())
        });
    }
    Ok(())
}

async fn reply<B: Body>(request: Request<B>) -> Result<Response<Full<Bytes>>, Infallible> {
    let body = request
        .into_body()
        .collect()
        .await
        .map(|b| b.to_bytes())
        .unwrap_or_default();
    if *WAITS {
        tokio::time::sleep(common::wide::WAIT).await;
    }
    let reply = [&body[..ID.end], tail(&body)].concat();
    let response = Response::builder().header("content-type", "application/json");
    Ok(response.body(Full::new(reply.into())).expect("response"))
}

fn main() {
    let Some(addr) = common::http_addr() else {
        let served = match *WAITS {
            true => common::run(async { tokio::spawn(stdio_waiting()).await? }),
            false => stdio(),
        };
        return served.expect("stdio");
    };
    common::run(async {
        if common::flag("--axum") {
            let router =
                axum::Router::new().route("/mcp", axum::routing::post(reply::<axum::body::Body>));
            return common::serve_axum!(addr, router);
        }
        let listener = TcpListener::bind(addr).await.expect("bind");
        while let Ok((tcp, _)) = listener.accept().await {
            tcp.set_nodelay(true).expect("nodelay");

            let io = hyper_util::rt::TokioIo::new(tcp);
            let service = hyper::service::service_fn(reply);
            tokio::spawn(hyper::server::conn::http1::Builder::new().serve_connection(io, service));
        }
    })
}

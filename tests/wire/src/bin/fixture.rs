//! Serves the test prompts on stdio, or with `http` on a loopback port that it prints.
//!
//! Other arguments are `current-thread`, `axum` (with `http`), `child`, `io` (one request through `serve_io`),
//! `amplifying` (adds those templates), and `NAME=NUMBER` for a limit or the number of `workers`.

use std::{io, net::SocketAddr, time::Duration};

use mcp_prompt::{Context, Error, PromptError, Rendered, Update, prompt, template};
use mcp_prompt_wire::{
    PATIENCE, amplifying, builder,
    faulty::STEERED,
    messages::{get, text},
    stream::once,
};
use serde_json::json;
use tokio::{net::TcpListener, runtime::Builder};

#[prompt]
fn reads_a_file() -> io::Result<&'static str> {
    std::fs::File::open(std::env::current_exe()?).map(|_| "read")
}

#[prompt]
fn thread() -> String {
    std::thread::current().name().unwrap_or_default().to_owned()
}

#[prompt]
fn in_place(millis: u64) -> &'static str {
    tokio::task::block_in_place(|| sleep(millis))
}

#[prompt]
async fn yields() -> &'static str {
    for _ in 0..5 {
        tokio::task::yield_now().await;
    }
    "yielded"
}

fn sleep(millis: u64) -> &'static str {
    std::thread::sleep(Duration::from_millis(millis));
    "slept"
}

#[prompt]
fn sleeps(
    context: Context,
    #[arg(complete = [sleep(typed.parse().unwrap_or(0))])] millis: u64,
) -> &'static str {
    context.progress((0, millis));
    sleep(millis)
}

#[prompt]
async fn big_with_progress(context: Context, bytes: usize) -> String {
    context.progress((1, 2));
    tokio::task::yield_now().await;
    context.progress((2, 2));
    "x".repeat(bytes)
}

/// Says on stderr that it has begun, so that a test can tell without a request.
fn stall() -> [&'static str; 1] {
    eprintln!("stalled");
    std::thread::sleep(PATIENCE * 2);
    ["late"]
}

#[prompt]
fn stalls(#[arg(complete = stall())] _word: Option<&str>) -> &'static str {
    stall()[0]
}

#[prompt]
async fn interviews_about(context: Context, text: &str) -> Result<String, PromptError> {
    let name: String = context.ask("name", "Who?").await?.accepted()?;
    Ok(format!("{name} {}", text.len()))
}

#[prompt]
fn misspelt(title: &str, in_method: bool) -> Result<Rendered, PromptError> {
    let ticket = json!({"title": title});
    match in_method {
        true => template!(source = "{{ ticket.title.stirp() }}", ticket),
        false => template!(source = "{{ ticket.titel }}", ticket),
    }
}

fn main() -> Result<(), Error> {
    let has = |word| std::env::args().any(|argument| argument == word);
    if has("child") {
        let read = io::copy(&mut io::stdin(), &mut io::sink())?;
        println!("the child read {read} bytes");
        return Ok(());
    }
    #[cfg(target_os = "linux")]
    cap_resources()?;

    let millis = |name| setting(name).map(|millis| Duration::from_millis(millis as u64));
    let builder = builder().completions_per_second(u32::MAX).limits(|limits| {
        limits.http_read_time = millis("http_read_time").unwrap_or(limits.http_read_time);
        limits.render_time = millis("run_time").unwrap_or(limits.render_time);
        limits.completion_time = millis("run_time").unwrap_or(limits.completion_time);
        limits.bytes_in_flight = setting("bytes_in_flight").unwrap_or(limits.bytes_in_flight);
        limits.message_bytes = setting("message_bytes").unwrap_or(limits.message_bytes);
    });
    let server = builder.build()?;
    if has("amplifying") {
        server.update(
            amplifying::prompts()
                .into_iter()
                .fold(Update::new(), Update::add),
        )?;
    }
    STEERED.set(server.clone()).unwrap();

    let mut runtime = match has("current-thread") {
        true => Builder::new_current_thread(),
        false => Builder::new_multi_thread(),
    };
    let workers = setting("workers").unwrap_or(2);
    let runtime = runtime.worker_threads(workers).enable_all().build()?;
    runtime.block_on(async {
        if has("io") {
            let reply = once(&server, get(1, "noisy", json!({}))).await;
            println!("{}", text(&reply));
            return Ok(());
        }
        if !has("http") {
            return server.serve_stdio().await;
        }
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        println!("{}", listener.local_addr()?);
        if has("axum") {
            let router = axum::Router::new().route_service("/mcp", server.http_service());
            let service = router.into_make_service_with_connect_info::<SocketAddr>();
            return Ok(axum::serve(listener, service).await?);
        }
        server.serve_listener(listener).await
    })
}

fn setting(name: &str) -> Option<usize> {
    std::env::args().find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
}

/// A server that buffers without bound dies here, and does not take the machine with it.
#[cfg(target_os = "linux")]
fn cap_resources() -> io::Result<()> {
    use rustix::process::{Resource, getrlimit, setrlimit};

    for (resource, most) in [
        (Resource::Data, setting("memory_mib").unwrap_or(512) << 20),
        (Resource::Nofile, setting("descriptors").unwrap_or(16_384)),
    ] {
        let mut limit = getrlimit(resource);
        limit.current = Some(limit.maximum.unwrap_or(u64::MAX).min(most as u64));
        setrlimit(resource, limit)?;
    }
    Ok(())
}

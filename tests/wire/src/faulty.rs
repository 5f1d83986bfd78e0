//! Prompts and hooks that fail, hang or make noise, and those through which a test steers a server.

use std::{
    io::{self, Read},
    process::{Command, Stdio},
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use mcp_prompt::{Content, Context, PromptError, Ranked, Server, State, Update, prompt};
use tokio::{sync::watch, task::yield_now};

#[derive(Default)]
pub struct Probe {
    running: AtomicUsize,
    released: watch::Sender<bool>,
}

/// The server that `swap` and `stop` act on. Only the fixture process sets it.
pub static STEERED: OnceLock<Server> = OnceLock::new();

struct Running<'a>(&'a Probe);

impl<'a> Running<'a> {
    fn on(probe: &'a Probe) -> Self {
        probe.running.fetch_add(1, SeqCst);
        Self(probe)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.running.fetch_sub(1, SeqCst);
    }
}

#[prompt]
fn running(State(probe): State<Probe>) -> String {
    probe.running.load(SeqCst).to_string()
}

#[prompt]
async fn hang(State(probe): State<Probe>, context: Context) -> String {
    let _running = Running::on(&probe);
    context.progress((1, 2));
    std::future::pending().await
}

/// Waits for `release`.
#[prompt]
async fn held(State(probe): State<Probe>, text: Option<&str>) -> String {
    let _running = Running::on(&probe);
    let _ = probe.released.subscribe().wait_for(|&is| is).await;
    text.unwrap_or_default().len().to_string()
}

#[prompt]
fn release(State(probe): State<Probe>) -> &'static str {
    probe.released.send_replace(true);
    "released"
}

#[prompt]
fn swap(name: &str) -> Result<&'static str, PromptError> {
    let server = STEERED.get().ok_or("not the fixture")?;
    let update = match server.prompt(name) {
        Ok(_) => Update::new().remove(name),
        Err(_) => Update::new().add(crate::named(name)),
    };
    server.update(update)?;
    Ok("swapped")
}

#[prompt]
fn stop() -> Result<&'static str, PromptError> {
    STEERED.get().ok_or("not the fixture")?.shutdown();
    Ok("stopping")
}

#[prompt(tags = ["tool"])]
fn fails() -> io::Result<String> {
    Err(io::Error::other("the password is swordfish"))
}

#[prompt]
fn refuses() -> Result<String, PromptError> {
    Err(PromptError::invalid("Try another."))
}

#[prompt]
fn panics() -> String {
    panic!("swordfish")
}

#[prompt]
async fn panics_later() -> String {
    yield_now().await;
    panic!("swordfish")
}

#[prompt(blocking)]
fn panics_blocking() -> String {
    panic!("swordfish")
}

#[prompt(timeout = "20ms")]
async fn late() -> String {
    std::future::pending().await
}

struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("swordfish");
    }
}

#[prompt(timeout = "20ms")]
async fn late_and_panics_when_dropped() -> String {
    let _bomb = Bomb;
    std::future::pending().await
}

#[prompt]
async fn panics_at_a_question(context: Context) -> Result<String, PromptError> {
    let _bomb = Bomb;
    Ok(context.ask("name", "Who?").await?.accepted()?)
}

#[prompt(blocking, timeout = "20ms")]
fn late_blocking(State(probe): State<Probe>) -> &'static str {
    let began = std::time::Instant::now();
    while !*probe.released.borrow() && began.elapsed() < crate::PATIENCE * 2 {
        std::thread::sleep(Duration::from_millis(5));
    }
    "late"
}

#[prompt]
fn big(bytes: usize) -> String {
    "x".repeat(bytes)
}

#[prompt]
async fn big_later(bytes: usize) -> String {
    yield_now().await;
    big(bytes)
}

#[prompt]
fn malformed() -> Content {
    Content::image(&b"png"[..], "not a type")
}

async fn slowly(typed: &str) -> io::Result<[&'static str; 1]> {
    match typed {
        "fail" => return Err(io::Error::other("swordfish")),
        "panic" => panic!("swordfish"),
        "hang" => std::future::pending().await,
        millis => tokio::time::sleep(Duration::from_millis(millis.parse().unwrap_or(0))).await,
    }
    Ok(["done"])
}

#[prompt]
fn hooks(
    #[arg(complete = Ranked(slowly(typed).await?))] slow: &str,
    #[arg(complete = 0..200_000)] many: &str,
    #[arg(complete = Ranked(vec!["x".repeat(typed.parse().unwrap_or(0)); 100]))] wide: &str,
) -> String {
    format!("{slow}{many}{wide}")
}

/// Prints, reads stdin, and has a child do both.
#[prompt(blocking)]
fn noisy() -> io::Result<String> {
    println!("noise from the prompt");
    let read = io::stdin().read_to_end(&mut Vec::new())?;
    let mut child = Command::new(std::env::current_exe()?);
    let status = child.arg("child").stdin(Stdio::inherit()).status()?;
    Ok(format!("{read} {}", status.success()))
}

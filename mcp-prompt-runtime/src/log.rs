//! The log: `tracing` events if the program has a subscriber, and otherwise lines on stderr.
//!
//! A thread of its own writes those lines, since a write blocks for ever once a pipe that nobody
//! reads is full. Whoever logs waits for that thread only briefly, so that a log which keeps up
//! is in order and whole when the process exits.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::{
        LazyLock, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{self, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use tracing::{dispatcher, subscriber::NoSubscriber};

/// Lines beyond this many unwritten ones are dropped, and counted.
const MOST_QUEUED: usize = 1024;
/// A longer detail is cut, so that the queue's memory is bounded too.
const LONGEST_DETAIL: usize = 16 << 10;
/// The longest wait for the writing thread.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// Over time, waiting takes at most one part in this many.
const WAITING_SHARE: u32 = 20;

static DROPPED: AtomicUsize = AtomicUsize::new(0);
/// Set by a command that prints the cause of each failed request itself.
pub(crate) static COMMAND_PRINTS_FAILURES: AtomicBool = AtomicBool::new(false);

/// Logs a fault of the server's. `class` is a stable word, such as `panic`.
pub(crate) fn fault(class: &str, prompt: Option<&str>, detail: &str) {
    match has_subscriber() {
        true => tracing::error!(target: "mcp_prompt", class, prompt, detail, "request failed"),
        false => to_stderr(class, prompt, detail),
    }
}

/// Logs the fault that a request's error carries, unless stderr would then show it twice.
pub(crate) fn failed_request(class: &'static str, prompt: &str, detail: &str) {
    if has_subscriber() || !COMMAND_PRINTS_FAILURES.load(Relaxed) {
        fault(class, Some(prompt), detail);
    }
}

/// Logs what an operator should know of and is no fault of the server's, such as a refused caller.
pub(crate) fn warning(class: &str, prompt: Option<&str>, detail: &str) {
    match has_subscriber() {
        true => tracing::warn!(target: "mcp_prompt", class, prompt, detail),
        false => to_stderr(class, prompt, detail),
    }
}

/// Whether the log goes to `tracing`.
pub(crate) fn has_subscriber() -> bool {
    !dispatcher::get_default(|dispatch| dispatch.is::<NoSubscriber>())
}

fn to_stderr(class: &str, prompt: Option<&str>, detail: &str) {
    let prompt = prompt.map_or_else(String::new, |name| format!(" in prompt {name:?}"));
    let detail: String = detail.chars().take(LONGEST_DETAIL).collect();
    print(format_args!("mcp-prompt: {class}{prompt}: {detail:?}"));
}

/// Writes a line to stderr, whether or not there is a subscriber, and never blocks for long.
pub(crate) fn print(line: impl Display) {
    static QUEUE: LazyLock<SyncSender<(String, mpsc::Sender<()>)>> = LazyLock::new(|| {
        let (queue, lines) = mpsc::sync_channel(MOST_QUEUED);
        let thread = thread::Builder::new().name("mcp-log".to_owned());
        // Without the thread, each line is counted as dropped.
        let _ = thread.spawn(|| lines.into_iter().for_each(write_and_tell));
        queue
    });
    let (tell, written) = mpsc::channel();
    match QUEUE.try_send((format!("{line}\n"), tell)) {
        Ok(()) => wait_briefly(&written),
        Err(_) => drop(DROPPED.fetch_add(1, Relaxed)),
    }
}

fn write_and_tell((line, tell): (String, mpsc::Sender<()>)) {
    // Unlike `eprintln!`, this does not panic when the host has closed stderr.
    let write = |line: &str| drop(io::stderr().write_all(line.as_bytes()));
    write(&line);
    if let dropped @ 1.. = DROPPED.swap(0, Relaxed) {
        write(&format!(
            "mcp-prompt: {dropped} lines were dropped while stderr was not read\n"
        ));
    }
    let _ = tell.send(());
}

/// Waits out of an allowance that refills slowly, so that a slow reader cannot slow the server.
fn wait_briefly(written: &mpsc::Receiver<()>) {
    static FULL_AT: Mutex<Option<Instant>> = Mutex::new(None);
    let full_at = || FULL_AT.lock().unwrap_or_else(PoisonError::into_inner);
    let began = Instant::now();
    let spent = full_at().map_or(Duration::ZERO, |at| (at - began) / WAITING_SHARE);
    let _ = written.recv_timeout(LONGEST_WAIT.saturating_sub(spent));
    let mut full_at = full_at();
    *full_at = Some(full_at.map_or(began, |at| at.max(began)) + began.elapsed() * WAITING_SHARE);
}

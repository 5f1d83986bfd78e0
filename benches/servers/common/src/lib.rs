//! What every server shares, so that only the SDK differs between them.

pub mod files;
pub mod wide;

use std::{net::SocketAddr, sync::LazyLock};

pub const FILLER_DESCRIPTION: &str = "A filler prompt that pads the catalog to a realistic size";
pub const FILLER_ARGS: [(&str, &str); 3] = [
    ("topic", "What to write about"),
    ("audience", "Who will read it"),
    ("tone", "How it should sound"),
];

/// 100 of them, or as many as `--fillers` says.
pub fn filler_names() -> impl Iterator<Item = String> {
    let count = option("--fillers").map_or(100, |count| count.parse().expect("a number"));
    (0..count).map(|n| format!("filler_{n:03}"))
}

pub static LANGUAGES: LazyLock<Vec<String>> =
    LazyLock::new(|| (0..1000).map(|n| format!("lang{n:04}")).collect());

pub fn languages(prefix: &str) -> (Vec<String>, u32) {
    starting_with(&LANGUAGES, prefix)
}

/// The first 100 with this prefix, and how many match in all: what a peer's author would write.
pub fn starting_with(candidates: &[String], prefix: &str) -> (Vec<String>, u32) {
    let mut hits = candidates.iter().filter(|l| l.starts_with(prefix));
    let page: Vec<String> = hits.by_ref().take(100).cloned().collect();
    let total = page.len() + hits.count();
    (page, total as u32)
}

pub fn review_text(language: &str, code: &str, focus: Option<&str>, max: Option<u32>) -> String {
    let (focus, max) = (focus.unwrap_or("general"), max.unwrap_or(10));
    format!("Review this {language} code. Focus: {focus}. At most {max} findings.\n\n{code}")
}

pub fn flag(name: &str) -> bool {
    std::env::args().any(|a| a == name)
}

pub fn option(name: &str) -> Option<String> {
    std::env::args().skip_while(|a| a != name).nth(1)
}

/// The address after `--http`; `None` means stdio.
pub fn http_addr() -> Option<SocketAddr> {
    let text = option("--http")?;
    let addr: SocketAddr = text.parse().expect("--http takes 127.0.0.1:PORT");
    assert!(addr.ip().is_loopback(), "these servers bind loopback only");
    Some(addr)
}

/// Runs on tokio's current-thread runtime, or with `--multi` on the one `#[tokio::main]` builds.
pub fn run<T>(main: impl Future<Output = T>) -> T {
    let mut builder = if flag("--multi") {
        tokio::runtime::Builder::new_multi_thread()
    } else {
        tokio::runtime::Builder::new_current_thread()
    };
    builder
        .enable_all()
        .build()
        .expect("runtime")
        .block_on(main)
}

/// Serves an axum router with `TCP_NODELAY`. A macro, so that this crate needs no axum.
#[macro_export]
macro_rules! serve_axum {
    ($addr:expr, $app:expr) => {{
        use axum::serve::ListenerExt;
        let listener = tokio::net::TcpListener::bind($addr).await.expect("bind");
        let listener = listener.tap_io(|tcp| tcp.set_nodelay(true).expect("nodelay"));
        axum::serve(listener, $app.into_make_service())
            .await
            .expect("serve")
    }};
}

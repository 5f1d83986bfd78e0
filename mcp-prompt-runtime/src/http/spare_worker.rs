//! A second worker for `serve_http`, where the program's runtime has only one.
//!
//! That is what `#[tokio::main]` gives on one CPU. A plain function runs inline only while another
//! worker is free, and sending each run to another thread would make a small get cost half as much
//! again.

use std::{
    io,
    sync::{LazyLock, mpsc},
};

use tokio::runtime::{Builder, Handle, Runtime, RuntimeFlavor};

use crate::server::watchdog;

/// It is never dropped, so that what a prompt spawns or opens on it outlives the listener.
static TWO_WORKERS: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    let builder = builder.worker_threads(2).thread_name("mcp-http");
    let runtime = builder.enable_all().build()?;
    // Two workers on one CPU only slow each other, so one is kept out of the way until needed.
    let (tell, is_held) = mpsc::channel::<()>();
    runtime.spawn(async {
        drop(tell);
        watchdog::FIRST_STALL.wait();
    });
    let _ = is_held.recv();
    Ok(runtime)
});

/// The runtime for connections. A program that chose the current-thread runtime keeps it.
pub(super) fn runtime() -> Handle {
    let host = Handle::current();
    if host.runtime_flavor() == RuntimeFlavor::MultiThread
        && host.metrics().num_workers() == 1
        && let Ok(own) = &*TWO_WORKERS
    {
        return own.handle().clone();
    }
    host
}

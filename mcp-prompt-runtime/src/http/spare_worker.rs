//! A second worker for `serve_http`, where the program's runtime has only one.
//!
//! That is what `#[tokio::main]` gives on one CPU. A plain function runs inline only while another
//! worker is free, and sending each run to another thread would make a small get cost half as much
//! again.

use std::{future::pending, io, sync::mpsc, thread};

use tokio::runtime::{Builder, Handle, Runtime, RuntimeFlavor};

use crate::server::watchdog::WAKE_SPARE_WORKERS;

/// The runtime for a listener's connections. A program that chose the current-thread runtime keeps
/// it.
pub(super) fn runtime() -> io::Result<Handle> {
    let host = Handle::current();
    if host.runtime_flavor() != RuntimeFlavor::MultiThread || host.metrics().num_workers() > 1 {
        return Ok(host);
    }
    let mut builder = Builder::new_multi_thread();
    let builder = builder.worker_threads(2).thread_name("mcp-http");
    let runtime = builder.enable_all().build()?;
    // Two workers on one CPU only slow each other, so one is kept out of the way until needed.
    let (tell, is_held) = mpsc::channel::<()>();
    runtime.spawn(async {
        drop(tell);
        WAKE_SPARE_WORKERS.wait();
    });
    let _ = is_held.recv();
    let (handle, runtime) = (runtime.handle().clone(), EndsWithHost(Some(runtime)));
    host.spawn(async move {
        let _runtime = runtime;
        pending::<()>().await
    });
    Ok(handle)
}

/// Shuts our runtime down with the program's, so that what a prompt spawns lives just as long.
struct EndsWithHost(Option<Runtime>);

impl Drop for EndsWithHost {
    fn drop(&mut self) {
        let _ = WAKE_SPARE_WORKERS.set(());
        // tokio refuses to wait for a runtime on a thread of another.
        thread::scope(|scope| drop(scope.spawn(|| drop(self.0.take()))));
    }
}

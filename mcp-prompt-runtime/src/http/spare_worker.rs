//! A second worker for `serve_http`, where the program's runtime has only one.
//!
//! That is what `#[tokio::main]` gives on one CPU. A plain function runs inline only while another
//! worker is free, and sending each run to another thread would make a small get cost half as much
//! again.

use std::{future::pending, io, sync::mpsc};

use tokio::{
    runtime::{Builder, Handle, Id, Runtime, RuntimeFlavor},
    sync::{Mutex, oneshot},
};

use crate::server::watchdog::WAKE_SPARE_WORKERS;

/// Each of our runtimes, after the id of the program's that it works for.
static RUNTIMES: Mutex<Vec<(Id, Handle)>> = Mutex::const_new(Vec::new());

/// The runtime for connections. A program that chose the current-thread runtime keeps it.
pub(super) async fn runtime() -> io::Result<Handle> {
    let host = Handle::current();
    if host.runtime_flavor() != RuntimeFlavor::MultiThread || host.metrics().num_workers() > 1 {
        return Ok(host);
    }
    let (id, mut runtimes) = (host.id(), RUNTIMES.lock().await);
    if let Some((_, own)) = runtimes.iter().find(|(other, _)| *other == id) {
        return Ok(own.clone());
    }
    // Ours ends with the program's, which drops its tasks and then waits for its blocking work. So
    // what a prompt spawns lives just as long as it would there.
    let ((is_alive, end), (deliver, started)) = (mpsc::channel::<()>(), oneshot::channel());
    host.spawn(async move {
        let _is_alive = is_alive;
        pending::<()>().await
    });
    host.spawn_blocking(move || match with_two_workers() {
        Ok(runtime) => {
            let _ = deliver.send(Ok(runtime.handle().clone()));
            let _ = end.recv();
            let _ = WAKE_SPARE_WORKERS.set(());
            RUNTIMES.blocking_lock().retain(|(other, _)| *other != id);
        }
        Err(error) => drop(deliver.send(Err(error))),
    });
    let own = started.await.map_err(io::Error::other)??;
    runtimes.push((id, own.clone()));
    Ok(own)
}

/// Two workers on one CPU only slow each other, so one is kept out of the way until it is needed.
fn with_two_workers() -> io::Result<Runtime> {
    let mut builder = Builder::new_multi_thread();
    let builder = builder.worker_threads(2).thread_name("mcp-http");
    let runtime = builder.enable_all().build()?;
    let (tell, is_held) = mpsc::channel::<()>();
    runtime.spawn(async {
        drop(tell);
        WAKE_SPARE_WORKERS.wait();
    });
    let _ = is_held.recv();
    Ok(runtime)
}

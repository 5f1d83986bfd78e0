//! A second worker for `serve_http`, where the program's runtime has only one.
//!
//! That is what `#[tokio::main]` gives on one CPU. A plain function runs inline only while another
//! worker is free, and sending each run to another thread would cost a third of a small request.

use std::{io, sync::LazyLock};

use tokio::{
    net::TcpListener,
    runtime::{Builder, Handle, Runtime, RuntimeFlavor},
    task::JoinSet,
};
use tracing::Instrument;

/// It is never dropped, so that what a prompt spawns or opens on it outlives the listener.
static TWO_WORKERS: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    let builder = builder.worker_threads(2).thread_name("mcp-http");
    builder.enable_all().build()
});

/// Serves the listener on a runtime with a spare worker. A program that chose the current-thread
/// runtime keeps it.
pub(super) async fn serve<F: Future<Output = ()> + Send + 'static>(
    listener: TcpListener,
    serve: impl FnOnce(TcpListener) -> F + Send + 'static,
) -> io::Result<()> {
    let host = Handle::current();
    if host.runtime_flavor() == RuntimeFlavor::MultiThread
        && host.metrics().num_workers() == 1
        && let Ok(runtime) = &*TWO_WORKERS
    {
        let listener = listener.into_std()?;
        let work = async move { Ok(serve(TcpListener::from_std(listener)?).await) };
        // Dropping the set ends the task.
        let mut task = JoinSet::new();
        task.spawn_on(work.in_current_span(), runtime.handle());
        return task.join_all().await.into_iter().collect();
    }
    serve(listener).await;
    Ok(())
}

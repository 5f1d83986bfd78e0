//! Serving the process's standard streams.
//!
//! They are left in blocking mode, since `O_NONBLOCK` on an inherited descriptor would change it
//! for everyone who shares it. tokio's own stdin is slow and hangs shutdown, so a thread of ours
//! reads, and writes the replies that are ready at once. It is a [`relay`], so that a function which
//! stalls on it stops nothing else.

use std::{
    io::{self, IsTerminal},
    mem,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll},
};

use tokio::{
    io::{AsyncRead, ReadBuf},
    sync::{Mutex, oneshot},
};
use tracing::Instrument;

use super::{
    output::{Output, write_queued},
    pipe::Pipe,
    serve::{queue, read_requests, supervise},
    standard_streams,
};
use crate::{
    error::Error,
    log,
    server::{Server, contain, pool, relay},
};

#[cfg(feature = "stdio")]
impl Server {
    /// Serves the host that started this process, until its input ends or
    /// [`shutdown`](Self::shutdown) is called, and the requests in flight are answered.
    ///
    /// From here on, the protocol has the standard streams to itself: `println!` and child
    /// processes write to stderr, and read nothing from stdin.
    ///
    /// ```no_run
    /// #[tokio::main]
    /// async fn main() -> Result<(), mcp_prompt::Error> {
    ///     mcp_prompt::Server::builder("reviews", "1.0.0").build()?.serve_stdio().await
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// Reading or writing failed, or stdio was served before. A host that goes away is no error.
    pub fn serve_stdio(&self) -> impl Future<Output = Result<(), Error>> + Send + use<> {
        static TAKEN: AtomicBool = AtomicBool::new(false);
        let server = self.for_new_stream();
        async move {
            if TAKEN.swap(true, Ordering::Relaxed) {
                return Err(io::Error::other("a process can serve stdio only once").into());
            }
            if io::stdin().is_terminal() {
                let detail = "waiting for a host to send MCP messages on stdin; give this \
                              program's path to your host, or press Ctrl-C to stop";
                log::warning("stdio", None, detail);
            }
            contain::log_caught_panics();
            let (input, output) = standard_streams::take()?;
            let output = Arc::new(Mutex::new(Pipe::new(output)));
            let (outbox, queue) = queue();
            let reading = on_own_thread({
                let (server, outbox) = (server.clone(), outbox.downgrade());
                let output = FromOwnThread(output.clone());
                async move { read_requests(&server, Pipe::new(input), &output, outbox).await }
            })?;
            // A task, so that the thread which finishes a request also writes its reply.
            let writing = tokio::spawn(async { write_queued(queue, &FromTask(output)).await });
            supervise(&server, outbox, reading, async { writing.await? }).await
        }
    }
}

fn on_own_thread(
    work: impl Future<Output = io::Result<()>> + Send + 'static,
) -> io::Result<impl Future<Output = io::Result<()>>> {
    let (sender, result) = oneshot::channel();
    relay::spawn(async { drop(sender.send(work.await)) }.in_current_span())?;
    Ok(async { result.await.map_err(io::Error::other)? })
}

/// Blocks when polled, which is sound only on a thread of its own.
impl AsyncRead for Pipe {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let read = self.read(buffer.initialize_unfilled())?;
        buffer.advance(read);
        Poll::Ready(Ok(()))
    }
}

/// Stdout for the reading thread, which may block.
struct FromOwnThread(Arc<Mutex<Pipe>>);

impl Output for FromOwnThread {
    async fn write(&self, lines: &mut Vec<u8>) -> io::Result<()> {
        self.0.lock().await.write_all(lines)
    }
}

/// Stdout for a task, which may not. What would block is handed to another thread.
struct FromTask(Arc<Mutex<Pipe>>);

impl Output for FromTask {
    async fn write(&self, lines: &mut Vec<u8>) -> io::Result<()> {
        let mut pipe = self.0.clone().lock_owned().await;
        let written = pipe.write_without_blocking(lines)?;
        if written < lines.len() {
            let taken = mem::take(lines);
            *lines =
                pool::detached(move || pipe.write_all(&taken[written..]).map(|()| taken)).await??;
        }
        Ok(())
    }
}

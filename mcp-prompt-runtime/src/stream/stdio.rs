//! Serving the process's standard streams, from two threads that block on them.
//!
//! tokio's own stdin is slow and hangs shutdown, and setting `O_NONBLOCK` on an inherited
//! descriptor would change it for everyone who shares it.

use std::{
    fs::File,
    io::{self, Read, Write},
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll},
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    runtime::Handle,
    sync::{Mutex, oneshot},
};
use tracing::{Instrument, instrument::WithSubscriber};

use super::{
    serve::{queue, read_requests, supervise, write_queued},
    standard_streams::{self, Direction},
};
use crate::{
    error::Error,
    server::{Server, contain},
};

#[cfg(feature = "stdio")]
impl Server {
    /// Serves the host that started this process, until its input ends or
    /// [`shutdown`](Self::shutdown) is called, and the requests in flight are answered.
    ///
    /// From here on, the protocol has the standard streams to itself: `println!` and child
    /// processes write to stderr, and read nothing from stdin.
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
            contain::log_caught_panics();
            let (input, output) = standard_streams::take()?;
            let writer = Arc::new(Mutex::new(Box::pin(Blocking::new(output))));
            let (outbox, queue) = queue();
            let reading = on_own_thread("mcp-stdin", {
                let (server, writer, outbox) = (server.clone(), writer.clone(), outbox.downgrade());
                async move { read_requests(&server, Blocking::new(input), &writer, outbox).await }
            })?;
            let writing =
                on_own_thread(
                    "mcp-stdout",
                    async move { write_queued(queue, &writer).await },
                )?;
            supervise(&server, outbox, reading, writing).await
        }
    }
}

/// The thread is detached, so that one stuck in a read never holds up the process's exit.
fn on_own_thread(
    name: &str,
    work: impl Future<Output = io::Result<()>> + Send + 'static,
) -> io::Result<impl Future<Output = io::Result<()>>> {
    let (runtime, (sender, result)) = (Handle::current(), oneshot::channel());
    let work = work.in_current_span().with_current_subscriber();
    let thread = std::thread::Builder::new().name(name.to_owned());
    thread.spawn(move || sender.send(runtime.block_on(work)))?;
    Ok(async { result.await.map_err(io::Error::other)? })
}

/// Blocks when polled, which is sound only on a thread of its own.
struct Blocking {
    file: File,
    is_widened: bool,
}

impl Blocking {
    fn new(file: File) -> Self {
        Self {
            file,
            is_widened: false,
        }
    }

    /// Each time that a pipe fills, both processes must sleep and wake. Pipes count against a
    /// quota, so only one that has filled is widened.
    fn note_transfer(&mut self, bytes: usize) {
        if bytes >= standard_streams::USUAL_PIPE && !std::mem::replace(&mut self.is_widened, true) {
            standard_streams::widen(&self.file);
        }
    }

    fn retry(
        &self,
        direction: Direction,
        mut call: impl FnMut(&File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            match call(&self.file) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // The parent may have made the descriptor non-blocking.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    standard_streams::wait_until_ready(&self.file, direction);
                }
                result => return result,
            }
        }
    }
}

impl AsyncRead for Blocking {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let read = self.retry(Direction::In, |mut file| {
            file.read(buffer.initialize_unfilled())
        })?;
        buffer.advance(read);
        self.note_transfer(read);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Blocking {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.note_transfer(bytes.len());
        Poll::Ready(self.retry(Direction::Out, |mut file| file.write(bytes)))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

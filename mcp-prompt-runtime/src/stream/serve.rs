//! Serving a byte stream: one message a line, in both directions.
//!
//! The reading side answers what it can at once, and writes those replies itself, a batch at a
//! time. The rest run as tasks, whose messages queue for the writing side.

use std::{
    future::poll_fn,
    io,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::{Mutex, mpsc},
    task::{coop, yield_now},
};

use super::{
    backlog::Backlog,
    lines::{Line, Lines},
    output::{BATCH_BYTES, Output, write_queued},
    peer::StreamPeer,
};
use crate::{
    buffer::Buffer,
    error::Error,
    model::context::Peer,
    rpc::{Exchange, Later, Outbox, Reply, RpcError, Transport},
    server::Server,
    wire::message,
};

const QUEUED_MESSAGES: usize = 64;
/// Replies gather until the input that has arrived is used up, or they fill a batch, or the
/// first of them has waited this long.
const BATCH_TIME: Duration = Duration::from_millis(2);

impl Server {
    /// Serves one client over any byte stream, such as a socket, until its input ends or
    /// [`shutdown`](Self::shutdown) is called, and the requests in flight are answered.
    ///
    /// The process's own streams are left alone. Dropping the future cancels every request.
    ///
    /// # Errors
    ///
    /// Reading or writing failed. A client that goes away is no error.
    pub fn serve_io<R: AsyncRead, W: AsyncWrite>(
        &self,
        reader: R,
        writer: W,
    ) -> impl Future<Output = Result<(), Error>> + use<R, W> {
        let server = self.for_new_stream();
        async move {
            let writer = Mutex::new(Box::pin(writer));
            let (outbox, queue) = queue();
            let reading = read_requests(&server, reader, &writer, outbox.downgrade());
            supervise(&server, outbox, reading, write_queued(queue, &writer)).await?;
            let mut writer = writer.into_inner();
            // Everything is flushed, so a client that has already gone misses nothing.
            let _ = poll_fn(|cx| writer.as_mut().poll_shutdown(cx)).await;
            Ok(())
        }
    }

    pub(super) fn for_new_stream(&self) -> Self {
        static STREAMS: AtomicU64 = AtomicU64::new(0);
        let mut server = self.clone();
        server.caller.is_on_stream = true;
        if server.caller.peer == Peer::InProcess {
            server.caller.peer = Peer::Stream(STREAMS.fetch_add(1, Ordering::Relaxed));
        }
        server
    }
}

pub(super) fn queue() -> (Outbox, mpsc::Receiver<Buffer>) {
    mpsc::channel(QUEUED_MESSAGES)
}

/// Drives a stream's reading and writing until writing ends.
///
/// That is when the last `Outbox` is gone. This one is dropped at the end of input or a shutdown,
/// and each request in flight holds its own until it is answered.
pub(super) async fn supervise(
    server: &Server,
    outbox: Outbox,
    reading: impl Future<Output = io::Result<()>>,
    writing: impl Future<Output = io::Result<()>>,
) -> Result<(), Error> {
    let (mut reading, mut writing, mut stopping) =
        (pin!(reading), pin!(writing), pin!(server.stopping()));
    let (mut outbox, mut read) = (Some(outbox), None);
    let ended = loop {
        tokio::select! {
            biased;
            written = &mut writing => break written.and(read.unwrap_or(Ok(()))),
            result = &mut reading, if read.is_none() => match result {
                // Nobody is left to take the replies of the requests in flight.
                Err(error) if is_hang_up(&error) => break Ok(()),
                result => (outbox, read) = (None, Some(result)),
            },
            () = &mut stopping, if outbox.is_some() => outbox = None,
        }
    };
    match ended {
        Err(error) if !is_hang_up(&error) => Err(error.into()),
        _ => Ok(()),
    }
}

fn is_hang_up(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset};
    matches!(
        error.kind(),
        BrokenPipe | ConnectionReset | ConnectionAborted
    )
}

/// Reads and answers messages until the input ends or the server stops.
///
/// It holds no `Outbox` while it waits for input, so that a shutdown need not wait for a read.
pub(super) async fn read_requests(
    server: &Server,
    reader: impl AsyncRead,
    output: &impl Output,
    outbox: mpsc::WeakSender<Buffer>,
) -> io::Result<()> {
    let (mut reader, mut peer) = (pin!(reader), StreamPeer::new(server, outbox));
    let limit = server.limits().message_bytes;
    let (mut lines, mut out) = (Lines::new(limit), Vec::new());
    let backlog = Backlog::new(server.limits().result_bytes);
    // Each of this stream's requests in flight holds a clone.
    let (load, in_flight) = (server.load(), Arc::new(()));
    while !lines.is_ended() && !server.is_stopping() {
        lines.fill(reader.as_mut()).await?;
        let Some(outbox) = peer.outbox() else {
            break;
        };
        let mut batch_began = Instant::now();
        while let Some(line) = lines.next() {
            let message = match line {
                Line::Whole(message) => message,
                Line::TooLong { id } => {
                    RpcError::too_large(limit).write(id.as_deref(), &mut out);
                    out.push(b'\n');
                    continue;
                }
            };
            // A stream waits only for requests of its own, so that no other can freeze it.
            let is_idle = || Arc::strong_count(&in_flight) == 1;
            let may_start = || is_idle() || load.has_room(message.len());
            if !may_start() && message::may_start_work(message) {
                output.send(&mut out).await?;
                load.until(may_start).await;
            }
            if !is_idle() {
                backlog.until_within_limit().await;
            }
            // Renews tokio's budget. Without any, even a ready request would cost a task.
            if !coop::has_budget_remaining() {
                yield_now().await;
            }
            match Exchange::answer(server, &mut peer, message, &mut out).await {
                Reply::None => {}
                Reply::Written(_) => out.push(b'\n'),
                // The result is made already, so it is sent before more is read. As tasks, such
                // results would pile up while the client is not reading.
                Reply::Later(later) if later.is_rendered => {
                    output.send(&mut out).await?;
                    if let Some((_, reply)) = later.future.await {
                        backlog.send(reply, &outbox).await;
                    }
                }
                Reply::Later(later) => {
                    let counted = (later.requests > 0).then(|| {
                        let mut ticket = server.ticket();
                        ticket.add(later.requests, message.len());
                        (in_flight.clone(), ticket)
                    });
                    spawn_reply(later, counted, outbox.clone(), backlog.clone());
                }
            }
            if out.len() >= BATCH_BYTES || batch_began.elapsed() >= BATCH_TIME {
                output.send(&mut out).await?;
                batch_began = Instant::now();
            }
        }
        // Even with nothing to write, this waits while the client is not reading.
        output.send(&mut out).await?;
        if let Some(notifier) = peer.take_notifier() {
            spawn_while_open(outbox, notifier);
        }
    }
    Ok(())
}

/// Finishes a request in a task. `counted`, its part of the load, is held until its reply is
/// queued.
fn spawn_reply(later: Later, counted: impl Send + 'static, outbox: Outbox, backlog: Backlog) {
    spawn_while_open(outbox.clone(), async move {
        if let Some((_, reply)) = backlog.pace(later.future).await {
            backlog.send(reply, &outbox).await;
        }
        drop(counted);
    });
}

fn spawn_while_open(outbox: Outbox, work: impl Future<Output = ()> + Send + 'static) {
    tokio::spawn(async move {
        tokio::select! {
            biased;
            () = work => {}
            () = outbox.closed() => {}
        }
    });
}

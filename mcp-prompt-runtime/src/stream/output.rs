//! Writing a stream's messages, from its reading side and from its queue.

use std::{future::poll_fn, io, mem, pin::Pin};

use tokio::{io::AsyncWrite, sync::mpsc};

use crate::{
    buffer::{self, Buffer},
    json,
};

/// Messages are gathered into one write until it has this many bytes.
pub(super) const BATCH_BYTES: usize = 64 << 10;

/// Where a stream's messages go. The lines of two calls are never mixed.
pub(super) trait Output {
    /// Writes these lines and flushes them. Even with none, it waits for the call before it.
    async fn write(&self, lines: &mut Vec<u8>) -> io::Result<()>;

    /// Like [`write`](Self::write), but escapes Unicode line breaks first, and empties `lines`
    /// after.
    async fn send(&self, lines: &mut Vec<u8>) -> io::Result<()> {
        json::escape_line_breaks(lines);
        self.write(lines).await?;
        if lines.capacity() > buffer::LARGE {
            buffer::give_back(mem::take(lines));
        }
        lines.clear();
        Ok(())
    }
}

impl<W: AsyncWrite> Output for tokio::sync::Mutex<Pin<Box<W>>> {
    async fn write(&self, lines: &mut Vec<u8>) -> io::Result<()> {
        let (mut writer, mut rest) = (self.lock().await, lines.as_slice());
        if rest.is_empty() {
            return Ok(());
        }
        while !rest.is_empty() {
            match poll_fn(|cx| writer.as_mut().poll_write(cx, rest)).await? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => rest = &rest[written..],
            }
        }
        poll_fn(|cx| writer.as_mut().poll_flush(cx)).await
    }
}

/// Writes the messages of the requests in flight, until no sender is left.
pub(super) async fn write_queued(
    mut queue: mpsc::Receiver<Buffer>,
    output: &impl Output,
) -> io::Result<()> {
    while let Some(mut lines) = queue.recv().await {
        // Other requests may be about to finish, and one write for all is much cheaper.
        if queue.sender_strong_count() > FEW_SENDERS {
            tokio::task::yield_now().await;
        }
        lines.push(b'\n');
        while lines.len() < BATCH_BYTES
            && let Ok(next) = queue.try_recv()
        {
            lines.extend_from_slice(&next);
            lines.push(b'\n');
        }
        output.send(&mut lines).await?;
    }
    Ok(())
}

/// The queue has at most this many senders while about one request is in flight.
const FEW_SENDERS: usize = 5;

//! Holding back a stream's waiting requests while its client is not reading their replies.
//!
//! Without this, each of a thousand requests in flight could go on to make a large result.

use std::{future::poll_fn, pin::Pin, task::Poll};

use tokio::sync::watch;

use crate::{buffer::Buffer, rpc::Outbox};

/// Replies under this size are not counted: the limit on requests in flight bounds their total.
const LARGE: usize = 64 << 10;

/// The bytes of one stream's large replies that are made but not yet queued.
#[derive(Clone)]
pub(super) struct Backlog {
    bytes: watch::Sender<usize>,
    limit: usize,
}

impl Backlog {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            bytes: watch::Sender::new(0),
            limit,
        }
    }

    fn is_over_limit(&self) -> bool {
        *self.bytes.borrow() > self.limit
    }

    /// Advances `work` only while the backlog is within its limit.
    pub(super) async fn pace<T>(&self, mut work: impl Future<Output = T> + Unpin) -> T {
        loop {
            let step = poll_fn(|cx| match self.is_over_limit() {
                true => Poll::Ready(None),
                false => Pin::new(&mut work).poll(cx).map(Some),
            });
            if let Some(output) = step.await {
                return output;
            }
            self.until_within_limit().await;
        }
    }

    pub(super) async fn until_within_limit(&self) {
        if self.is_over_limit() {
            let _ = self
                .bytes
                .subscribe()
                .wait_for(|&bytes| bytes <= self.limit)
                .await;
        }
    }

    /// Queues a reply, and counts it while it waits.
    pub(super) async fn send(&self, reply: Buffer, outbox: &Outbox) {
        let size = reply.len();
        if size < LARGE {
            let _ = outbox.send(reply).await;
            return;
        }
        self.bytes.send_modify(|bytes| *bytes += size);
        // Waits for an empty queue, so that the queue holds one large reply at most.
        if let Ok(mut slots) = outbox.reserve_many(outbox.max_capacity()).await
            && let Some(slot) = slots.next()
        {
            slot.send(reply);
        }
        self.bytes.send_modify(|bytes| *bytes -= size);
    }
}

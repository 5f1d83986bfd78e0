//! Polling a connection again at once when it wakes itself.
//!
//! hyper passes each piece of a request's body through a channel, which wakes the connection's own
//! task at least once for every request. tokio takes such a wake for a yield: it rouses another
//! worker, at the cost of a system call, and runs all other connections first, so that their
//! half-read bodies pile up in memory.

use std::{
    future::poll_fn,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering::SeqCst},
    },
    task::{Context, Poll, Wake, Waker},
};

/// After this many polls in a row, the other tasks get their turn.
const MOST_POLLS: usize = 16;

const IDLE: u8 = 0;
const POLLING: u8 = 1;
const WOKEN: u8 = 2;

/// A waker that passes a wake on to the task only while the task is not being polled.
struct Relay {
    state: AtomicU8,
    task: Waker,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if self.state.swap(WOKEN, SeqCst) == IDLE {
            self.task.wake_by_ref();
        }
    }
}

/// Runs `work`, which must be a whole task, since its waker is read only once.
pub(super) async fn eagerly<T>(work: impl Future<Output = T>) -> T {
    let task = poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
    let relay = Arc::new(Relay {
        state: AtomicU8::new(IDLE),
        task,
    });
    let (mut work, waker) = (pin!(work), Waker::from(relay.clone()));
    poll_fn(|cx| {
        for _ in 0..MOST_POLLS {
            relay.state.store(POLLING, SeqCst);
            let polled = work.as_mut().poll(&mut Context::from_waker(&waker));
            if polled.is_ready() || relay.state.swap(IDLE, SeqCst) == POLLING {
                return polled;
            }
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}

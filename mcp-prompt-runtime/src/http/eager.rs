//! Polling a connection again at once when it wakes itself.
//!
//! hyper passes each piece of a body through a channel within the connection's own task. tokio takes
//! every such wake for a yield: it rouses another worker and runs all other connections first, so
//! that their half-read bodies pile up in memory.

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

/// Must be a whole task, so that its waker never changes.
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

//! Running authors' code so that a panic or a hang ends only its own request.

use std::{
    backtrace::{Backtrace, BacktraceStatus},
    cell::Cell,
    future::poll_fn,
    panic::{self, AssertUnwindSafe},
    pin::{Pin, pin},
    sync::Once,
    task::{Poll, ready},
    time::Duration,
};

use tokio::{task::unconstrained, time::Instant};

use crate::log;

/// Why code ended without a result.
pub(crate) enum Interrupted {
    Panic,
    /// It took longer than this.
    Deadline(Duration),
    /// It needed a thread of the pool, and none came free.
    NoThread,
}

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and catches its panic.
pub(crate) fn call<T>(work: impl FnOnce() -> T) -> Result<T, Interrupted> {
    let outer = IS_CONTAINED.replace(true);
    let ended = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(outer);
    ended.map_err(|_| Interrupted::Panic)
}

/// Runs `work` for at most `limit`, and catches its panic. Work that is done on its first poll
/// costs no timer.
pub(crate) async fn within<T>(
    limit: Duration,
    work: impl Future<Output = T>,
) -> Result<T, Interrupted> {
    let began = Instant::now();
    let work = pin!(Some(work));
    let (mut work, mut timer) = (DropGuard(work), None);
    poll_fn(|cx| {
        let work = work.0.as_mut().as_pin_mut().expect("emptied only on drop");
        let polled = call(|| match work.poll(cx) {
            // It blocked past its deadline, before there was a timer to say so.
            Poll::Ready(_) if timer.is_none() && began.elapsed() > limit => Poll::Ready(None),
            Poll::Ready(output) => Poll::Ready(Some(output)),
            Poll::Pending => {
                let sleep = || Box::pin(tokio::time::sleep(limit.saturating_sub(began.elapsed())));
                // The work may have used up the task's budget, which must not hide the deadline.
                let timer = pin!(unconstrained(timer.get_or_insert_with(sleep)));
                timer.poll(cx).map(|()| None)
            }
        });
        Poll::Ready(ready!(polled?).ok_or(Interrupted::Deadline(limit)))
    })
    .await
}

/// Catches a panic of the author's destructors, which run when work is dropped at a deadline, a
/// question or a cancellation.
struct DropGuard<'a, F>(Pin<&'a mut Option<F>>);

impl<F> Drop for DropGuard<'_, F> {
    fn drop(&mut self) {
        let _ = call(|| self.0.set(None));
    }
}

/// Sends the message of a panic that we catch to our log, where that is stderr. The standard hook
/// writes to stderr itself, and would block for ever if nobody read it. Other panics, and all
/// those of a program with a `tracing` subscriber, still reach the hook that was there.
pub(crate) fn log_caught_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CONTAINED.get() || log::has_subscriber() {
                return earlier(panic);
            }
            let backtrace = Backtrace::capture();
            let detail = match backtrace.status() {
                BacktraceStatus::Captured => format!("{panic}\n{backtrace}"),
                _ => panic.to_string(),
            };
            log::fault("panic", None, &detail);
        }));
    });
}

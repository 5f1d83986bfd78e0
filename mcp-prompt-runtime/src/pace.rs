//! Deciding, from how a function has run so far, where it runs next.
//!
//! Running inline is ten times cheaper than going to another thread, but holds up every other
//! request meanwhile. So a plain function has to earn it, except on stdio, where a new thread
//! can take over the reading.

use std::{
    future::poll_fn,
    pin::Pin,
    sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use crate::throttle::Throttle;

/// A run that is shorter than this counts towards running inline.
const QUICK: Duration = Duration::from_millis(2);
/// A run that is this long has stalled: nobody waits for it, nor for the next ones.
pub(crate) const STALL_TIME: Duration = Duration::from_millis(20);
/// One run that is this long keeps the function on the pool for good.
const SLOW: Duration = Duration::from_millis(100);

/// The score at which a function runs inline. Each quick run adds 1.
const PROVEN: i32 = 32;
/// What any other run takes off, after it has wiped out a score above 0.
const PENALTY: i32 = 4;
/// The score at which a function is no longer worth waiting for.
const DOUBTED: i32 = -32;
const SLOW_FOR_GOOD: i32 = i32::MIN;

/// Where a plain function runs next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// On the caller's thread, if the server is busy and can spare it; otherwise as a trial.
    Inline,
    /// On another thread, for which the caller waits a moment, so that replies keep their order.
    Trial,
    /// On another thread, while the caller goes on with other requests.
    Background,
}

/// The record of one function's runs.
#[derive(Default)]
pub(crate) struct Pace {
    score: AtomicI32,
    /// Its runs that are going on, even those that nobody waits for any more.
    running: AtomicU32,
    /// For an async function: whether its last run had to wait for something.
    waited: AtomicBool,
    /// For its runs on other threads.
    pub(crate) throttle: Throttle,
}

impl Pace {
    pub(crate) fn place(&self) -> Place {
        match self.score.load(Relaxed) {
            PROVEN.. => Place::Inline,
            ..=DOUBTED => Place::Background,
            _ => Place::Trial,
        }
    }

    /// Counts a run as going on, until [`end`](Self::end).
    pub(crate) fn begin(&self) {
        self.running.fetch_add(1, Relaxed);
    }

    pub(crate) fn end(&self, time: Duration, has_succeeded: bool) {
        self.running.fetch_sub(1, Relaxed);
        self.change(|score| match time {
            _ if time >= SLOW => SLOW_FOR_GOOD,
            _ if time >= STALL_TIME => (score - PENALTY).clamp(2 * DOUBTED, DOUBTED),
            _ if time >= QUICK => (score.min(0) - PENALTY).max(2 * DOUBTED),
            // A failure, as for a bad argument, may have come before the slow part.
            _ if !has_succeeded => score,
            // The run that raised the doubt may still be going on.
            _ if score <= DOUBTED && self.is_running() => score,
            _ => (score + 1).min(PROVEN),
        });
    }

    pub(crate) fn is_running(&self) -> bool {
        self.running.load(Relaxed) > 0
    }

    /// Notes that a run is taking long, before it is known how long.
    pub(crate) fn doubt(&self) {
        self.change(|score| score.min(DOUBTED));
    }

    pub(crate) fn waited(&self) -> bool {
        self.waited.load(Relaxed)
    }

    /// Runs an async function, and notes whether it had to wait.
    pub(crate) async fn observe<F: Future + Unpin>(&self, mut work: F) -> F::Output {
        let mut waited = false;
        poll_fn(|cx| {
            let polled = Pin::new(&mut work).poll(cx);
            waited |= polled.is_pending();
            if waited != self.waited() {
                self.waited.store(waited, Relaxed);
            }
            polled
        })
        .await
    }

    fn change(&self, next: impl Fn(i32) -> i32) {
        // Writing only a changed score keeps cores from contending for a proven function's.
        let _ = self.score.fetch_update(Relaxed, Relaxed, |score| {
            (score != SLOW_FOR_GOOD)
                .then(|| next(score))
                .filter(|&next| next != score)
        });
    }
}

/// A copy starts afresh.
impl Clone for Pace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

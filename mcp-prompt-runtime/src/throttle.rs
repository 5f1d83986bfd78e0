//! Keeping a function with large results from running many times at once.
//!
//! A result counts against the limit on bytes only once it is written as a reply. Without this, a
//! burst of small requests could have every thread of a pool make a large result before that.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{
    sync::Notify,
    time::{Instant, timeout},
};

/// What the runs of one function may be expected to hold together.
const MOST_BYTES: usize = 32 << 20;
/// One more run may start this long after the last, so that stuck runs do not stop all others.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Throttle {
    runs: Mutex<Runs>,
    ended: Notify,
}

#[derive(Default)]
struct Runs {
    count: usize,
    /// The size of a result, judging by the recent ones.
    expected_bytes: usize,
    last_start: Option<Instant>,
}

/// Counts a run until dropped.
pub(crate) struct Run<'a>(&'a Throttle);

impl Throttle {
    /// Waits until one more run may start.
    pub(crate) async fn admit(&self) -> Run<'_> {
        loop {
            let ended = self.ended.notified();
            if let Some(run) = self.try_admit() {
                return run;
            }
            let _ = timeout(LONGEST_PAUSE, ended).await;
        }
    }

    /// Notes the size of a result. A large one is forgotten only over several runs.
    pub(crate) fn record(&self, bytes: usize) {
        let expected = &mut self.runs().expected_bytes;
        *expected = bytes.max(*expected / 2);
    }

    fn try_admit(&self) -> Option<Run<'_>> {
        let mut runs = self.runs();
        let has_room = runs.count.saturating_mul(runs.expected_bytes) <= MOST_BYTES;
        let is_due = runs
            .last_start
            .is_none_or(|start| start.elapsed() >= LONGEST_PAUSE);
        (has_room || is_due).then(|| {
            runs.count += 1;
            runs.last_start = Some(Instant::now());
            Run(self)
        })
    }

    fn runs(&self) -> MutexGuard<'_, Runs> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.0.runs().count -= 1;
        self.0.ended.notify_waiters();
    }
}

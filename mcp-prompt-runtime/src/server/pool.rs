//! Threads for authors' code that may block.
//!
//! They are our own and are never joined. The program's blocking pool is waited for at exit, so
//! one prompt that hung there would keep the process alive, and many would starve its file I/O.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        LazyLock, Mutex, MutexGuard, PoisonError,
        mpsc::{self, TryRecvError},
    },
    thread,
    time::{Duration, Instant},
};

use tokio::{
    runtime::{Builder, Runtime},
    sync::oneshot,
    task::{AbortHandle, JoinHandle},
};

use super::contain::Interrupted;

pub(super) const MOST_THREADS: usize = 512;
/// A free thread starts within this time even on a busy machine.
const START_TIME: Duration = Duration::from_millis(100);
/// Work is refused once every thread has been taken for this long.
const LONGEST_FULL: Duration = Duration::from_millis(500);

/// For functions that are marked `blocking`, or have shown themselves to be slow.
pub(super) static BACKGROUND: LazyLock<Pool> = LazyLock::new(Pool::new);
/// For work that the stuck functions of the other pool must not stop.
pub(super) static RESERVE: LazyLock<Pool> = LazyLock::new(Pool::new);

/// Runs I/O of our own that may block for ever.
pub(crate) fn detached<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    RESERVE.runtime.spawn_blocking(work)
}

pub(super) struct Pool {
    pub(super) runtime: Runtime,
    usage: Mutex<Usage>,
}

#[derive(Default)]
struct Usage {
    busy: usize,
    full_since: Option<Instant>,
}

/// Work that was given to a pool. If this is dropped before the work starts, it never starts.
pub(super) struct Job<T> {
    pool: &'static Pool,
    task: AbortHandle,
    /// Gets a message when the work starts.
    signal: mpsc::Receiver<()>,
    has_started: bool,
    output: oneshot::Receiver<thread::Result<T>>,
}

impl Pool {
    fn new() -> Self {
        let runtime = Builder::new_current_thread()
            .thread_name("mcp-blocking")
            .max_blocking_threads(MOST_THREADS)
            .build();
        Self {
            runtime: runtime.expect("a runtime without drivers opens nothing"),
            usage: Mutex::default(),
        }
    }

    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_full(&self) -> bool {
        self.usage().full_since.is_some()
    }

    fn count(&self, change: isize) {
        let mut usage = self.usage();
        usage.busy = usage.busy.saturating_add_signed(change);
        usage.full_since = (usage.busy == MOST_THREADS).then(Instant::now);
    }

    /// Returns once a thread has taken the work, if one is free. Without that wait, a burst of
    /// requests would start a thread for each.
    pub(super) fn start<T: Send + 'static>(
        &'static self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Job<T> {
        let ((tell, signal), (deliver, output)) = (mpsc::channel(), oneshot::channel());
        let is_full = self.is_full();
        let task = self.runtime.spawn_blocking(move || {
            self.count(1);
            let _ = tell.send(());
            let ended = catch_unwind(AssertUnwindSafe(work));
            self.count(-1);
            let _ = deliver.send(ended);
        });
        let has_started = !is_full && signal.recv_timeout(START_TIME).is_ok();
        if !has_started {
            // The system may allow fewer threads than we do.
            self.usage().full_since.get_or_insert_with(Instant::now);
        }
        Job {
            pool: self,
            task: task.abort_handle(),
            signal,
            has_started,
            output,
        }
    }
}

impl<T> Job<T> {
    pub(super) async fn output(mut self) -> Result<T, Interrupted> {
        while !self.has_started && self.signal.try_recv() == Err(TryRecvError::Empty) {
            let full_since = self.pool.usage().full_since;
            if full_since.is_some_and(|since| since.elapsed() >= LONGEST_FULL) {
                return Err(Interrupted::NoThread);
            }
            tokio::time::sleep(LONGEST_FULL / 50).await;
        }
        let ended = (&mut self.output).await;
        ended.ok().and_then(Result::ok).ok_or(Interrupted::Panic)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.task.abort();
    }
}

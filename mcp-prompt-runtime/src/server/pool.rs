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
    time::timeout,
};

use super::contain::Interrupted;

pub(super) const MOST_THREADS: usize = 512;
/// How many jobs may be on their way to a thread before the caller waits.
const MOST_UNSTARTED: usize = 16;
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
    unstarted: usize,
    full_since: Option<Instant>,
}

/// Counts a job until a thread takes it, whether to run it or to find it cancelled.
struct Unstarted(&'static Pool);

impl Drop for Unstarted {
    fn drop(&mut self) {
        self.0.usage().unstarted -= 1;
        self.0.count(0);
    }
}

/// Work that was given to a pool. If this is dropped before the work starts, it never starts.
pub(super) struct Job<T> {
    pool: &'static Pool,
    task: AbortHandle,
    /// Is disconnected when the work starts.
    signal: mpsc::Receiver<()>,
    given: Instant,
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

    fn refuse_if_stuck(&self) -> Result<(), Interrupted> {
        match self.usage().full_since {
            Some(since) if since.elapsed() >= LONGEST_FULL => Err(Interrupted::NoThread),
            _ => Ok(()),
        }
    }

    fn count(&self, change: isize) {
        let mut usage = self.usage();
        usage.busy = usage.busy.saturating_add_signed(change);
        usage.full_since = (usage.busy == MOST_THREADS).then(Instant::now);
    }

    /// In a burst, this waits until a thread has taken the work, if one is free. Otherwise each
    /// request would start a thread.
    pub(super) fn start<T: Send + 'static>(
        &'static self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<Job<T>, Interrupted> {
        // Before it is queued, since only a free thread can take a job off the queue.
        self.refuse_if_stuck()?;
        let ((tell, signal), (deliver, output)) = (mpsc::channel(), oneshot::channel());
        self.usage().unstarted += 1;
        let unstarted = Unstarted(self);
        let task = self.runtime.spawn_blocking(move || {
            drop((unstarted, tell));
            self.count(1);
            let ended = catch_unwind(AssertUnwindSafe(work));
            self.count(-1);
            let _ = deliver.send(ended);
        });
        let job = Job {
            pool: self,
            task: task.abort_handle(),
            signal,
            given: Instant::now(),
            output,
        };
        let is_burst = self.usage().unstarted >= MOST_UNSTARTED;
        if is_burst && !self.is_full() {
            let _ = job.signal.recv_timeout(START_TIME);
            job.note_if_late();
        }
        Ok(job)
    }
}

impl<T> Job<T> {
    fn is_unstarted(&self) -> bool {
        self.signal.try_recv() == Err(TryRecvError::Empty)
    }

    /// The system may allow fewer threads than we do.
    fn note_if_late(&self) {
        if self.is_unstarted() && self.given.elapsed() >= START_TIME {
            self.pool
                .usage()
                .full_since
                .get_or_insert_with(Instant::now);
        }
    }

    pub(super) async fn output(mut self) -> Result<T, Interrupted> {
        let ended = loop {
            if !self.is_unstarted() {
                break (&mut self.output).await;
            }
            self.note_if_late();
            self.pool.refuse_if_stuck()?;
            if let Ok(ended) = timeout(START_TIME, &mut self.output).await {
                break ended;
            }
        };
        ended.ok().and_then(Result::ok).ok_or(Interrupted::Panic)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.task.abort();
    }
}

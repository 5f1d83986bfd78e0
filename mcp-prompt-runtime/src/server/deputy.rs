//! Running a function on a second thread while the first waits, so that the first can go on if
//! the function stalls.
//!
//! Each thread that serves requests keeps one such deputy. While runs come in quick succession,
//! both spin before they sleep, since waking a thread on another core costs far more than most
//! functions do.

use std::{
    cell::Cell,
    hint,
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, TryRecvError},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

use tokio::sync::oneshot;

use super::pool::MOST_THREADS;
use crate::pace::STALL_TIME;

/// Longer than waking both threads takes, or they would never find each other awake.
const SPIN_TIME: Duration = Duration::from_micros(100);
/// After this many spins in vain, the two threads probably share a core, and they stop spinning.
const MOST_MISSES: u16 = 4;
/// They try spinning again once in this many runs.
const RUNS_BETWEEN_TRIES: u16 = 1024;

static HAS_SECOND_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

/// The deputies that are alive, counting those that were left behind with a stalled run.
static THREADS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IDLE: Cell<Option<Deputy>> = const { Cell::new(None) };
}

/// Runs a function, and says how long the deputy should then spin for another.
type Job = Box<dyn FnOnce() -> Duration + Send>;

/// A detached thread, which ends when this is dropped and its job is done.
pub(super) struct Deputy {
    /// `None` tells it to end.
    jobs: mpsc::Sender<Option<Job>>,
    thread: Thread,
    /// How many runs in a row did not end within a spin.
    misses: u16,
    last_end: Instant,
}

impl Deputy {
    /// This thread's deputy, or `None` if there is no thread to be had.
    pub(super) fn get() -> Option<Self> {
        IDLE.try_with(Cell::take).ok()?.or_else(Self::start)
    }

    fn start() -> Option<Self> {
        if THREADS.load(Relaxed) >= MOST_THREADS {
            return None;
        }
        let (jobs, queue) = mpsc::channel();
        let thread = thread::Builder::new().name("mcp-deputy".to_owned());
        let thread = thread.spawn(move || {
            THREADS.fetch_add(1, Relaxed);
            let mut spin_time = Duration::ZERO;
            while let Some(job) = next_job(&queue, spin_time) {
                spin_time = job();
            }
            THREADS.fetch_sub(1, Relaxed);
        });
        Some(Self {
            jobs,
            thread: thread.ok()?.thread().clone(),
            misses: 0,
            last_end: Instant::now(),
        })
    }

    /// Blocks until `work` ends. If it stalls, this gives the means to await it instead.
    pub(super) fn run<T: Send + 'static>(
        mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, oneshot::Receiver<T>> {
        let ((deliver, mut output), caller) = (oneshot::channel(), thread::current());
        let may_gain = *HAS_SECOND_CORE && self.last_end.elapsed() < SPIN_TIME;
        let spins = may_gain && self.misses < MOST_MISSES;
        let spin_time = if spins { SPIN_TIME } else { Duration::ZERO };
        // tokio's time, since a test's paused clock would jump to the deadline if the caller went on.
        let began = tokio::time::Instant::now();
        let spin_end = Instant::now() + spin_time;
        self.send(Some(Box::new(move || {
            let _ = deliver.send(work());
            caller.unpark();
            spin_time
        })));
        if spin_until(spin_end, || !output.is_empty()) {
            self.misses = 0;
        } else if may_gain {
            self.misses = (self.misses + 1) % RUNS_BETWEEN_TRIES;
        }
        loop {
            if let Ok(ended) = output.try_recv() {
                self.last_end = Instant::now();
                IDLE.set(Some(self));
                return Ok(ended);
            }
            match STALL_TIME.checked_sub(began.elapsed()) {
                Some(rest) => thread::park_timeout(rest),
                None => return Err(output),
            }
        }
    }

    fn send(&self, job: Option<Job>) {
        let _ = self.jobs.send(job);
        self.thread.unpark();
    }
}

impl Drop for Deputy {
    fn drop(&mut self) {
        self.send(None);
    }
}

fn next_job(queue: &mpsc::Receiver<Option<Job>>, spin_time: Duration) -> Option<Job> {
    let mut next = Err(TryRecvError::Empty);
    let mut receive = || {
        next = queue.try_recv();
        !matches!(next, Err(TryRecvError::Empty))
    };
    if !spin_until(Instant::now() + spin_time, &mut receive) {
        while !receive() {
            thread::park();
        }
    }
    next.ok()?
}

/// Whether it was done in time.
fn spin_until(end: Instant, mut is_done: impl FnMut() -> bool) -> bool {
    while Instant::now() < end {
        if is_done() {
            return true;
        }
        hint::spin_loop();
    }
    false
}

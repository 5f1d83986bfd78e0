//! A thread that notices when a plain function stalls on a thread that serves requests.
//!
//! It looks a hundred times a second while functions are running, and otherwise sleeps.

use std::{
    any::Any,
    mem,
    sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError},
    thread::{self, Thread},
    time::Duration,
};

use crate::pace::STALL_TIME;

const TICK: Duration = Duration::from_millis(10);
/// How many times to check for a free worker. Most runs end within a few checks.
const TRIES: usize = 16;

static WATCHED: Mutex<Watched> = Mutex::new(Watched {
    runs: Vec::new(),
    last_id: 0,
    clock: Duration::ZERO,
    is_awake: false,
});

/// Is set when a run first stalls. Spare workers sleep until then.
pub(crate) static WAKE_SPARE_WORKERS: OnceLock<()> = OnceLock::new();

/// `None` if the system had no thread to give.
static THREAD: LazyLock<Option<Thread>> = LazyLock::new(|| {
    let thread = thread::Builder::new().name("mcp-watchdog".to_owned());
    Some(thread.spawn(keep_watch).ok()?.thread().clone())
});

/// Whether runs can be watched. The first call starts the thread.
pub(super) fn is_running() -> bool {
    THREAD.is_some()
}

/// What to do about a run that has stalled.
pub(super) trait Rescue: Any + Send {
    /// Gets the other requests going again. If it gives `false`, it is called again later.
    fn rescue(&mut self) -> bool;
}

struct Watched {
    runs: Vec<Run>,
    last_id: u64,
    /// The sum of the ticks so far, which is cheaper to read than the time.
    clock: Duration,
    is_awake: bool,
}

struct Run {
    id: u64,
    began: Duration,
    rescue: Box<dyn Rescue>,
    is_rescued: bool,
    holds_worker: bool,
}

/// The id of a run, which is under watch until [`end`](Self::end).
#[must_use]
pub(super) struct Watch(u64);

impl Watch {
    /// Watches the run that begins now on a thread of our own.
    pub(super) fn begin(rescue: Box<dyn Rescue>) -> Self {
        watched().add(rescue, false)
    }

    /// Watches a run on a worker of the runtime. `None` for the first run after a lull, and while
    /// `most` workers are held already.
    pub(super) fn begin_if_busy(most: usize, rescue: Box<dyn Rescue>) -> Option<Self> {
        for _ in 0..TRIES {
            match watched() {
                mut watched if !watched.is_awake => {
                    watched.wake();
                    break;
                }
                mut watched if watched.held_workers() < most => {
                    return Some(watched.add(rescue, true));
                }
                full => drop(full),
            }
            thread::yield_now();
        }
        None
    }

    /// Gives back the [`Rescue`].
    pub(super) fn end(self) -> Box<dyn Any> {
        let runs = &mut watched().runs;
        let own = runs.iter().position(|run| run.id == self.0);
        runs.swap_remove(own.expect("only this removes it")).rescue
    }
}

impl Watched {
    fn held_workers(&self) -> usize {
        self.runs.iter().filter(|run| run.holds_worker).count()
    }

    fn add(&mut self, rescue: Box<dyn Rescue>, holds_worker: bool) -> Watch {
        self.wake();
        self.last_id += 1;
        self.runs.push(Run {
            id: self.last_id,
            began: self.clock,
            rescue,
            is_rescued: false,
            holds_worker,
        });
        Watch(self.last_id)
    }

    fn wake(&mut self) {
        if !mem::replace(&mut self.is_awake, true) {
            THREAD.iter().for_each(Thread::unpark);
        }
    }

    /// Rescues the runs that have stalled. `seen_id` was the last id at the tick before.
    fn tick(&mut self, seen_id: &mut u64) {
        self.clock += TICK;
        self.is_awake = mem::replace(seen_id, self.last_id) != self.last_id;
        for run in self.runs.iter_mut().filter(|run| !run.is_rescued) {
            self.is_awake = true;
            if self.clock - run.began > STALL_TIME {
                let _ = WAKE_SPARE_WORKERS.set(());
                run.is_rescued = run.rescue.rescue();
            }
        }
    }
}

fn keep_watch() {
    let mut seen_id = 0;
    loop {
        thread::sleep(TICK);
        watched().tick(&mut seen_id);
        while !watched().is_awake {
            thread::park();
        }
    }
}

fn watched() -> MutexGuard<'static, Watched> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

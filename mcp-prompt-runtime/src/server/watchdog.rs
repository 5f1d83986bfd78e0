//! A thread that notices when a plain function stalls on a thread that serves requests.
//!
//! It looks a hundred times a second while functions are running, and otherwise sleeps.

use std::{
    mem,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    thread::{self, Thread},
    time::Duration,
};

const TICK: Duration = Duration::from_millis(10);
/// A run has stalled once it has lasted this long. It is noticed within one more tick.
pub(super) const STALL_TIME: Duration = Duration::from_millis(20);
/// How often to look for room before giving up. Most runs end within a few.
const TRIES: usize = 16;

static WATCHED: Mutex<Watched> = Mutex::new(Watched {
    runs: Vec::new(),
    last_id: 0,
    clock: Duration::ZERO,
    is_awake: false,
});

/// `None` if the system had no thread to give.
static THREAD: LazyLock<Option<Thread>> = LazyLock::new(|| {
    let thread = thread::Builder::new().name("mcp-watchdog".to_owned());
    Some(thread.spawn(keep_watch).ok()?.thread().clone())
});

struct Watched {
    runs: Vec<Run>,
    last_id: u64,
    /// The ticks so far, which are cheaper to read than the time.
    clock: Duration,
    is_awake: bool,
}

struct Run {
    id: u64,
    began: Duration,
    /// `None` once it has been called.
    rescue: Option<Box<dyn FnOnce() + Send>>,
}

/// Keeps the run with this id under watch until dropped.
pub(super) struct Watch(u64);

/// Has the watchdog call `rescue` if the run that begins now stalls.
pub(super) fn watch(rescue: impl FnOnce() + Send + 'static) -> Watch {
    let rescue = Box::new(rescue);
    watched().add(rescue)
}

/// Like [`watch`], but `None` for the first run after a lull, and while `most` others go on.
pub(super) fn watch_if_busy(most: usize, rescue: impl FnOnce() + Send + 'static) -> Option<Watch> {
    let rescue = Box::new(rescue);
    for _ in 0..TRIES {
        match watched() {
            mut watched if !watched.is_awake => {
                watched.wake();
                break;
            }
            mut watched if watched.runs.len() < most => return Some(watched.add(rescue)),
            full => drop(full),
        }
        thread::yield_now();
    }
    None
}

impl Watched {
    fn add(&mut self, rescue: Box<dyn FnOnce() + Send>) -> Watch {
        self.wake();
        self.last_id += 1;
        self.runs.push(Run {
            id: self.last_id,
            began: self.clock,
            rescue: Some(rescue),
        });
        Watch(self.last_id)
    }

    fn wake(&mut self) {
        if !mem::replace(&mut self.is_awake, true) {
            THREAD.iter().for_each(Thread::unpark);
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        watched().runs.retain(|run| run.id != self.0);
    }
}

fn keep_watch() {
    let mut seen_id = 0;
    loop {
        thread::sleep(TICK);
        let mut watched = watched();
        watched.clock += TICK;
        let (now, last_id) = (watched.clock, watched.last_id);
        let stalled = (watched.runs.iter_mut()).filter(|run| now - run.began > STALL_TIME);
        let rescues: Vec<_> = stalled.filter_map(|run| run.rescue.take()).collect();
        watched.is_awake = mem::replace(&mut seen_id, last_id) != last_id
            || watched.runs.iter().any(|run| run.rescue.is_some());
        drop(watched);
        rescues.into_iter().for_each(|rescue| rescue());
        while !self::watched().is_awake {
            thread::park();
        }
    }
}

fn watched() -> MutexGuard<'static, Watched> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

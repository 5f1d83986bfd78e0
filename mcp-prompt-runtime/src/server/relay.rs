//! Driving a future on a thread of our own, which passes it to a new thread if it stalls.
//!
//! The future does not call a plain function itself. It sets the call as a job and gives way, and
//! the thread runs the job between two polls. Nothing borrows the future meanwhile, so a new thread
//! can go on with it, and the future then awaits the job as it would one on the pool.

use std::{
    cell::{Cell, RefCell},
    future::poll_fn,
    io, mem,
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    task::Poll,
    thread,
};

use tokio::{runtime::Handle, task::unconstrained};
use tracing::{Dispatch, dispatcher};

use super::{
    pool::MOST_THREADS,
    watchdog::{Rescue, Watch},
};
use crate::model::arguments::BoxFuture;

type Job = Box<dyn FnOnce()>;

/// The threads that are alive. All but one for each relay are held by a job that has stalled.
static THREADS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Whether this thread is polling a relay's future.
    static IS_POLLING: Cell<bool> = const { Cell::new(false) };
    /// Whether it is within [`allowing_job`].
    static IS_JOB_ALLOWED: Cell<bool> = const { Cell::new(false) };
    static JOB: RefCell<Option<Job>> = const { RefCell::new(None) };
}

struct Relay {
    /// `None` once another thread has taken it.
    work: Option<BoxFuture<'static, ()>>,
    host: Handle,
    dispatch: Dispatch,
}

/// Starts `work`, which may block. Its threads are detached, so that one that is stuck never holds
/// up the process's exit.
pub(crate) fn spawn(work: impl Future<Output = ()> + Send + 'static) -> io::Result<()> {
    let mut relay = Relay {
        work: Some(Box::pin(work)),
        host: Handle::current(),
        dispatch: dispatcher::get_default(Dispatch::clone),
    };
    relay.pass_on()
}

/// Whether a relay's future is being polled.
pub(super) fn is_polling() -> bool {
    IS_POLLING.get()
}

/// Makes a poll that may call [`set_job`]. If it does, the caller must [`give_way`] and poll again.
#[inline]
pub(crate) fn allowing_job<T>(poll: impl FnOnce() -> T) -> T {
    let outer = IS_JOB_ALLOWED.replace(true);
    let polled = poll();
    IS_JOB_ALLOWED.set(outer);
    polled
}

pub(super) fn can_set_job() -> bool {
    is_polling() && IS_JOB_ALLOWED.get() && !has_job() && THREADS.load(Relaxed) <= MOST_THREADS
}

/// Whether a job waits for the future to [`give_way`].
pub(crate) fn has_job() -> bool {
    is_polling() && JOB.with_borrow(Option::is_some)
}

/// Sets the one job that the thread runs next.
pub(super) fn set_job(job: impl FnOnce() + 'static) {
    JOB.set(Some(Box::new(job)));
}

/// Lets the thread run the job. When this returns, the job has ended or stalled.
pub(crate) async fn give_way() {
    let mut is_first_poll = true;
    // The relay polls again without being woken.
    poll_fn(|_| match mem::take(&mut is_first_poll) {
        true => Poll::Pending,
        false => Poll::Ready(()),
    })
    .await
}

impl Relay {
    /// Gives the future to a new thread, or keeps it if there is none to be had.
    fn pass_on(&mut self) -> io::Result<()> {
        let (host, dispatch) = (self.host.clone(), self.dispatch.clone());
        let (sender, passed) = mpsc::channel();
        let thread = thread::Builder::new().name("mcp-relay".to_owned());
        thread.spawn(move || {
            let relay = Box::new(Self {
                work: passed.recv().ok().flatten(),
                host: host.clone(),
                dispatch: dispatch.clone(),
            });
            THREADS.fetch_add(1, Relaxed);
            dispatcher::with_default(&dispatch, || host.block_on(relay.drive()));
            THREADS.fetch_sub(1, Relaxed);
        })?;
        let _ = sender.send(self.work.take());
        Ok(())
    }

    /// Returns when the future has ended, or another thread has taken it.
    async fn drive(mut self: Box<Self>) {
        while let Some(work) = &mut self.work
            && let Some(job) = next_job(work).await
        {
            let watch = Watch::begin(self);
            // The job does not get what is left of the future's budget, which may be nothing.
            unconstrained(async { job() }).await;
            self = watch.end().downcast().expect("the same that was given");
        }
    }
}

impl Rescue for Relay {
    fn rescue(&mut self) -> bool {
        self.pass_on().is_ok()
    }
}

/// Polls `work` until it sets a job, or gives `None` at its end.
fn next_job(work: &mut BoxFuture<'static, ()>) -> impl Future<Output = Option<Job>> {
    poll_fn(|cx| {
        IS_POLLING.set(true);
        let polled = work.as_mut().poll(cx);
        IS_POLLING.set(false);
        match (polled, JOB.take()) {
            (Poll::Ready(()), _) => Poll::Ready(None),
            (Poll::Pending, None) => Poll::Pending,
            (Poll::Pending, job) => Poll::Ready(job),
        }
    })
}

//! Driving a future on a thread of our own, which passes it to a new thread if it stalls.
//!
//! The future does not call a plain function itself. It leaves the call as a job and gives way, and
//! the thread runs the job between two polls. Nothing borrows the future meanwhile, so a new thread
//! can go on with it, and the job is then like any other on the pool.

use std::{
    cell::{Cell, RefCell},
    future::poll_fn,
    io, mem,
    sync::{Arc, Mutex, PoisonError},
    task::Poll,
    thread,
};

use tokio::runtime::Handle;
use tracing::{Dispatch, dispatcher};

use super::{pool::as_if_inline, watchdog};
use crate::model::arguments::BoxFuture;

type Job = Box<dyn FnOnce()>;

thread_local! {
    /// Whether this thread is polling a relay's future.
    static IS_POLLING: Cell<bool> = const { Cell::new(false) };
    static JOB: RefCell<Option<Job>> = const { RefCell::new(None) };
}

/// Holds the future while its thread runs a job.
type Baton = Arc<Mutex<Option<BoxFuture<'static, ()>>>>;

/// What each thread in turn takes from the one that started the first.
struct Relay {
    host: Handle,
    dispatch: Dispatch,
}

/// Starts `work`, which may block. Its threads are detached, so that one that is stuck never holds
/// up the process's exit.
pub(crate) fn spawn(work: impl Future<Output = ()> + Send + 'static) -> io::Result<()> {
    let relay = Relay {
        host: Handle::current(),
        dispatch: dispatcher::get_default(Dispatch::clone),
    };
    Arc::new(relay).start_thread(Arc::new(Mutex::new(Some(Box::pin(work)))))
}

/// Whether a relay's future is being polled, and may [`leave`] a job.
pub(super) fn is_polling() -> bool {
    IS_POLLING.get()
}

/// Whether a job waits for the future to [`give_way`].
pub(crate) fn has_job() -> bool {
    is_polling() && JOB.with_borrow(Option::is_some)
}

/// Leaves the one job that the thread runs next.
pub(super) fn leave(job: impl FnOnce() + 'static) {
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
    fn start_thread(self: Arc<Self>, from: Baton) -> io::Result<()> {
        let thread = thread::Builder::new().name("mcp-relay".to_owned());
        let drive = move || {
            let drive = || as_if_inline(&self.host, self.drive(from));
            dispatcher::with_default(&self.dispatch, drive);
        };
        thread.spawn(drive).map(drop)
    }

    /// Returns when the future has ended, or another thread has taken it.
    async fn drive(self: &Arc<Self>, from: Baton) {
        let (own, mut held) = (Baton::default(), swap(&from, None));
        while let Some(work) = &mut held
            && let Some(job) = next_job(work).await
        {
            swap(&own, held);
            let (relay, baton) = (self.clone(), own.clone());
            // If there is no thread to be had, this one goes on when its job ends.
            let _watch = watchdog::watch(|| drop(relay.start_thread(baton)));
            job();
            held = swap(&own, None);
        }
    }
}

fn swap<T>(slot: &Mutex<T>, value: T) -> T {
    mem::replace(
        &mut slot.lock().unwrap_or_else(PoisonError::into_inner),
        value,
    )
}

/// Polls `work` until it leaves a job, or gives `None` at its end.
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

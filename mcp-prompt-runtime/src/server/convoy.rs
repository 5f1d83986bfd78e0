//! Sending the functions of all requests that are ready to the [`Deputy`] in one trip.
//!
//! A runtime with one worker runs no function inline, and under load the trips would cost more than
//! the requests.

use std::{
    cell::RefCell,
    sync::{Arc, Mutex},
};

use tokio::{sync::oneshot, task::yield_now};

use super::deputy::Deputy;

/// Larger arguments go alone, since holding many at once costs more than the trips.
pub(super) const MOST_BYTES: usize = 16 << 10;

thread_local! {
    static WAITING: RefCell<Vec<Box<dyn FnOnce() + Send>>> = const { RefCell::new(Vec::new()) };
}

/// Gives what receives the output of `work`, which has ended or stalled. If it could not start, as
/// behind another that stalled, it is given back.
pub(super) async fn join<T: Send + 'static, W: FnOnce() -> T + Send + 'static>(
    work: W,
) -> Result<oneshot::Receiver<T>, W> {
    let (unstarted, (deliver, output)) = (Arc::new(Mutex::new(Some(work))), oneshot::channel());
    let take = |unstarted: &Mutex<Option<W>>| unstarted.lock().ok()?.take();
    let unless_cancelled = Arc::downgrade(&unstarted);
    let job = move || {
        if let Some(work) = unless_cancelled.upgrade().and_then(|it| take(&it)) {
            let _ = deliver.send(work());
        }
    };
    WAITING.with_borrow_mut(|jobs| jobs.push(Box::new(job)));
    // Twice, since a transport answers the first by polling again at once.
    yield_now().await;
    yield_now().await;
    let jobs = WAITING.take();
    if !jobs.is_empty()
        && let Some(deputy) = Deputy::get()
    {
        let _ = deputy.run(|| jobs.into_iter().for_each(|job| job()));
    }
    take(&unstarted).map_or(Ok(output), Err)
}

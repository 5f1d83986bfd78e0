//! What is open between the server and one client: its requests, and our questions to it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tokio::sync::{oneshot, watch};

use super::Later;
use crate::wire::id;

/// Lets one message of a client's refer to another: a cancellation, or an answer.
#[derive(Default)]
pub(crate) struct Session {
    /// By id, what cancels each request. Finished ones are swept out now and then.
    requests: Mutex<HashMap<String, oneshot::Sender<()>>>,
    /// By id, what takes the result of each question, or `None` for an error.
    questions: Mutex<HashMap<u64, oneshot::Sender<Option<String>>>>,
    is_ended: watch::Sender<bool>,
}

impl Session {
    /// Says that the client will send no more, which ends its subscriptions and our questions.
    pub(crate) fn end(&self) {
        self.is_ended.send_replace(true);
    }

    pub(super) async fn ended(&self) {
        let _ = self
            .is_ended
            .subscribe()
            .wait_for(|&is_ended| is_ended)
            .await;
    }

    /// Lets [`cancel`](Self::cancel) stop this reply. The reply keeps the session alive.
    pub(super) fn cancellable(self: Arc<Self>, id: &str, later: Later) -> Later {
        let (cancel, cancelled) = oneshot::channel();
        let mut requests = lock(&self.requests);
        // Just before the table would grow, so that sweeping takes constant time on average.
        if requests.len() == requests.capacity() {
            requests.retain(|_, cancel| !cancel.is_closed());
            let open = requests.len();
            requests.reserve(open);
        }
        requests.insert(id::canonical(id), cancel);
        drop(requests);
        let future = Box::pin(async move {
            let _session = self;
            // The work first, so that even one that is cancelled at once has begun, and is audited.
            tokio::select! {
                biased;
                reply = later.future => reply,
                // Work that uses up its task's budget must not hide this.
                Ok(()) = tokio::task::unconstrained(cancelled) => None,
            }
        });
        Later { future, ..later }
    }

    pub(super) fn cancel(&self, id: &str) {
        if let Some(cancel) = lock(&self.requests).remove(&id::canonical(id)) {
            let _ = cancel.send(());
        }
    }

    pub(crate) fn cancel_all(&self) {
        for (_, cancel) in lock(&self.requests).drain() {
            let _ = cancel.send(());
        }
    }

    /// The questions that wait for a response.
    pub(super) fn questions(
        &self,
    ) -> MutexGuard<'_, HashMap<u64, oneshot::Sender<Option<String>>>> {
        lock(&self.questions)
    }

    /// Hands a response to the question with this id, if one waits for it.
    pub(super) fn respond(&self, id: &str, result: Option<&str>) {
        if let Some(waiter) = id.parse().ok().and_then(|id| self.questions().remove(&id)) {
            let _ = waiter.send(result.map(str::to_owned));
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Spawning a future only once what it waits for has happened.
//!
//! A spawn from the reading thread wakes a worker or two, only for the future to start waiting.
//! Whoever ends the wait is a worker that is awake already.

use std::{
    mem,
    sync::{Arc, Mutex, PoisonError},
    task::{Context, Wake, Waker},
};

use tokio::runtime::Handle;

use crate::model::arguments::BoxFuture;

/// The future's first waker, which owns it meanwhile.
struct Dormant {
    state: Mutex<State>,
    runtime: Handle,
}

enum State {
    FirstPoll,
    Waiting(BoxFuture<'static, ()>),
    Woken,
}

/// Polls `work` once here, and spawns it when it is woken.
pub(super) fn spawn(work: impl Future<Output = ()> + Send + 'static) {
    let dormant = Arc::new(Dormant {
        state: Mutex::new(State::FirstPoll),
        runtime: Handle::current(),
    });
    let (mut work, waker) = (Box::pin(work), Waker::from(dormant.clone()));
    let polled = work.as_mut().poll(&mut Context::from_waker(&waker));
    if polled.is_pending() && matches!(dormant.set(State::Waiting(work)), State::Woken) {
        dormant.wake();
    }
}

impl Dormant {
    /// Gives the state that was there.
    fn set(&self, state: State) -> State {
        let mut current = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        mem::replace(&mut current, state)
    }
}

impl Wake for Dormant {
    fn wake(self: Arc<Self>) {
        if let State::Waiting(work) = self.set(State::Woken) {
            self.runtime.spawn(work);
        }
    }
}

//! Running authors' code so that a panic or a hang ends only its own request.

use std::{
    future::poll_fn,
    panic::{AssertUnwindSafe, catch_unwind},
    pin::{Pin, pin},
    sync::LazyLock,
    task::Poll,
    time::Duration,
};

use tokio::runtime::{Builder, Handle, Runtime};

use super::{CallError, ErrorKind};
use crate::model::{error::PromptError, prompt::Prompt};

pub(crate) enum Broke {
    Panic,
    Deadline(Duration),
}

pub(crate) fn call<T>(work: impl FnOnce() -> T) -> Result<T, Broke> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Broke::Panic)
}

/// Sets no timer for work that finishes on its first poll.
pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Result<T, Broke> {
    let work = pin!(Some(work));
    let mut slot = Slot(work);
    let mut timer: Option<Pin<Box<tokio::time::Sleep>>> = None;
    poll_fn(|cx| {
        let work = slot.0.as_mut().as_pin_mut().expect("emptied only on drop");
        let polled = call(|| match work.poll(cx) {
            Poll::Ready(output) => Poll::Ready(Ok(output)),
            Poll::Pending => {
                let timer = timer.get_or_insert_with(|| Box::pin(tokio::time::sleep(limit)));
                // The work may have used up the task's budget, which must not hide the deadline.
                let timer = pin!(tokio::task::unconstrained(timer));
                timer.poll(cx).map(|()| Err(Broke::Deadline(limit)))
            }
        });
        polled.unwrap_or_else(|panic| Poll::Ready(Err(panic)))
    })
    .await
}

/// Work that ends early, at a deadline, a question or a cancellation, runs the author's
/// destructors, which may panic too.
struct Slot<'a, F>(Pin<&'a mut Option<F>>);

impl<F> Drop for Slot<'_, F> {
    fn drop(&mut self) {
        let _ = call(|| self.0.set(None));
    }
}

/// A blocking pool that is never shut down. The host's own waits for its threads at exit, so one
/// prompt that hangs would keep the process alive, and many would starve the host's file I/O.
static POOL: LazyLock<Runtime> = LazyLock::new(|| {
    let built = Builder::new_current_thread()
        .thread_name("mcp-blocking")
        .build();
    built.expect("a runtime without drivers opens nothing")
});

/// Runs on the blocking pool, within the current runtime's context. If dropped before it has
/// started, it never starts.
pub(super) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    struct AbortOnDrop<T>(tokio::task::JoinHandle<T>);
    impl<T> Drop for AbortOnDrop<T> {
        fn drop(&mut self) {
            self.0.abort();
        }
    }
    let (span, host) = (tracing::Span::current(), Handle::current());
    let mut task = AbortOnDrop(POOL.spawn_blocking(move || {
        let _host = host.enter();
        span.in_scope(work)
    }));
    // The panic goes on to `within`, like that of any other prompt.
    (&mut task.0)
        .await
        .unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}

/// What the caller is told of how a prompt's code ended.
pub(super) fn verdict<T>(
    prompt: &Prompt,
    ended: Result<Result<T, PromptError>, Broke>,
) -> Result<T, CallError> {
    match ended {
        Ok(result) => result.map_err(|error| CallError::from_prompt(prompt, error)),
        // The panic hook has the message, which may quote an argument.
        Err(Broke::Panic) => Err(CallError::failed(
            ErrorKind::Panic,
            prompt,
            "panicked".into(),
        )),
        Err(Broke::Deadline(limit)) => {
            let message = format!("The prompt did not finish within its limit of {limit:?}.");
            Err(CallError::fault(
                ErrorKind::Deadline,
                prompt,
                &message,
                message.clone(),
            ))
        }
    }
}

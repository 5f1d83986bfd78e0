//! The answers that one run of a prompt may use, and the questions that it leaves open.

use std::{
    collections::HashSet,
    mem,
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde_json::{Map, Value};
use tokio::sync::{Notify, Semaphore};

use super::{InputSupport, Question};

pub(crate) struct Round {
    pub(super) support: InputSupport,
    sheet: Mutex<Sheet>,
    asked: Notify,
    /// Has no permits; it is closed when the round is over.
    over: Semaphore,
}

/// Keeps a round going until it is dropped.
pub(crate) struct Running<'a>(&'a Round);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.over.close();
    }
}

struct Sheet {
    /// From the sealed state, or used in this round. The client cannot change these.
    settled: Map<String, Value>,
    fresh: Map<String, Value>,
    keys_used: HashSet<String>,
    open: Vec<Question>,
}

impl Round {
    pub(crate) fn new(
        support: InputSupport,
        settled: Map<String, Value>,
        fresh: Map<String, Value>,
    ) -> Self {
        let sheet = Sheet {
            settled,
            fresh,
            keys_used: HashSet::new(),
            open: Vec::new(),
        };
        Self {
            support,
            sheet: Mutex::new(sheet),
            asked: Notify::new(),
            over: Semaphore::new(0),
        }
    }

    fn sheet(&self) -> MutexGuard<'_, Sheet> {
        self.sheet.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether this is the first use of the key in this run.
    pub(super) fn claim(&self, key: &str) -> bool {
        self.sheet().keys_used.insert(key.to_owned())
    }

    /// The answer under this key, if there is one that `read` accepts. Only such answers are kept.
    pub(super) fn answer<T>(&self, key: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let response = {
            let mut sheet = self.sheet();
            sheet
                .settled
                .remove(key)
                .or_else(|| sheet.fresh.remove(key))?
        };
        let answer = read(&response)?;
        self.sheet().settled.insert(key.to_owned(), response);
        Some(answer)
    }

    pub(super) fn leave_open(&self, question: Question) {
        self.sheet().open.push(question);
        self.asked.notify_one();
    }

    pub(crate) async fn asked(&self) {
        self.asked.notified().await;
    }

    pub(crate) fn running(&self) -> Running<'_> {
        Running(self)
    }

    pub(super) async fn over(&self) {
        let _closed = self.over.acquire().await;
    }

    /// The open questions, and the answers to carry on.
    pub(crate) fn end(&self) -> (Vec<Question>, Map<String, Value>) {
        let mut sheet = self.sheet();
        (mem::take(&mut sheet.open), mem::take(&mut sheet.settled))
    }
}

//! One run of a prompt that asks: the answers that it may use, and the questions it leaves open.

use std::{
    collections::{HashMap, HashSet},
    mem,
    sync::{Mutex, MutexGuard, PoisonError},
};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::{Notify, Semaphore};

use super::{Answer, InputSupport, Question, Response};

/// Answers by the key of their question.
pub(crate) type Answers = HashMap<String, Answer<Response>>;

/// What a request carries from one round to the next.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct History {
    pub(crate) rounds: u32,
    /// For each key, a hash of the question that was last shown under it.
    shown: HashMap<String, String>,
    /// Those that the prompt has taken. The client cannot change them.
    answers: Answers,
}

/// What a running prompt and its request share.
pub(crate) struct Round {
    pub(super) support: InputSupport,
    state: Mutex<State>,
    asked: Notify,
    /// Has no permits; it is closed when the round is over.
    over: Semaphore,
}

#[derive(Default)]
struct State {
    history: History,
    /// What the client sent for this round.
    fresh: Answers,
    keys_used: HashSet<String>,
    open: Vec<Question>,
}

/// Ends a round when it is dropped.
pub(crate) struct RoundGuard<'a>(&'a Round);

impl Drop for RoundGuard<'_> {
    fn drop(&mut self) {
        self.0.over.close();
    }
}

impl Round {
    pub(crate) fn new(support: InputSupport, history: History, fresh: Answers) -> Self {
        let state = State {
            history,
            fresh,
            ..State::default()
        };
        Self {
            support,
            state: Mutex::new(state),
            asked: Notify::new(),
            over: Semaphore::new(0),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether this is the first use of the key in this run.
    pub(super) fn claim(&self, key: &str) -> bool {
        self.state().keys_used.insert(key.to_owned())
    }

    /// The answer to this question, if there is one that `read` accepts. One that was given to
    /// another question under the same key does not count.
    pub(super) fn answer<T>(
        &self,
        question: &Question,
        read: impl FnOnce(&Response) -> Option<T>,
    ) -> Option<Answer<T>> {
        let given = self.take_answer(question)?;
        let answer = match &given {
            Answer::Accepted(response) => Answer::Accepted(read(response)?),
            Answer::Declined => Answer::Declined,
            Answer::Cancelled => Answer::Cancelled,
        };
        self.state()
            .history
            .answers
            .insert(question.key.clone(), given);
        Some(answer)
    }

    fn take_answer(&self, Question { key, request }: &Question) -> Option<Answer<Response>> {
        let digest = Sha256::digest(serde_json::to_vec(request).ok()?);
        let hash = STANDARD_NO_PAD.encode(&digest[..16]);
        let State { history, fresh, .. } = &mut *self.state();
        let given = history.answers.remove(key).or_else(|| fresh.remove(key));
        let was_shown = history.shown.insert(key.clone(), hash.clone()) == Some(hash);
        // In a first round nothing was shown: its answers are the caller's own, like arguments.
        given.filter(|_| was_shown || history.rounds == 0)
    }

    pub(super) fn leave_open(&self, question: Question) {
        self.state().open.push(question);
        self.asked.notify_one();
    }

    /// Waits until a question is left open.
    pub(crate) async fn asked(&self) {
        self.asked.notified().await;
    }

    pub(crate) fn guard(&self) -> RoundGuard<'_> {
        RoundGuard(self)
    }

    /// Waits until the [`guard`](Self::guard) is dropped.
    pub(super) async fn over(&self) {
        let _closed = self.over.acquire().await;
    }

    /// The open questions, and the history for the next round.
    pub(crate) fn end(&self) -> (Vec<Question>, History) {
        let mut state = self.state();
        state.history.rounds += 1;
        (mem::take(&mut state.open), mem::take(&mut state.history))
    }
}

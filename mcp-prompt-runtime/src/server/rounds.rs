//! Requests whose prompt asks questions: it runs again, from the top, with each round of answers.

use std::{collections::HashMap, mem, sync::Arc};

use serde_json::{Map, Value};

use super::{CallError, GetRequest, Outcome, contain, request_state::History, trace};
use crate::model::{
    content::Rendered,
    context::Extras,
    input::{Answer, InputSupport, Question, Round},
};

#[derive(Default)]
pub(super) struct Dialogue {
    support: InputSupport,
    responses: Map<String, Value>,
    memory: Memory,
    script: HashMap<String, Answer<Value>>,
}

/// Where the earlier rounds are between one round and the next.
enum Memory {
    /// With the client, as its `requestState`.
    Sealed(Option<String>),
    /// Here, since the request stays open while the client answers.
    Kept(History),
}

impl Default for Memory {
    fn default() -> Self {
        Self::Sealed(None)
    }
}

#[cfg(feature = "input")]
impl GetRequest {
    /// Says which kinds of question the caller can answer. By default, none.
    pub fn supporting(mut self, support: InputSupport) -> Self {
        if support != InputSupport::default() || self.dialogue.is_some() {
            self.dialogue().support = support;
        }
        self
    }

    /// Scripts the answer to one question, for [`render`](Self::render).
    /// [`Question::response`] says what an accepted value looks like.
    pub fn answer(mut self, key: impl Into<String>, answer: Answer<Value>) -> Self {
        let dialogue = self.dialogue();
        dialogue.support = InputSupport::ALL;
        dialogue.script.insert(key.into(), answer);
        self
    }

    /// Continues after [`Outcome::InputRequired`], for [`send`](Self::send): the client's
    /// `inputResponses` and `requestState`.
    pub fn resume(mut self, responses: Map<String, Value>, state: Option<String>) -> Self {
        let dialogue = self.dialogue();
        (dialogue.responses, dialogue.memory) = (responses, Memory::Sealed(state));
        self
    }

    /// Renders the prompt to its end, giving `ask` each round of questions. It returns the
    /// response to each, by key; one that is missing or invalid is asked again.
    ///
    /// # Errors
    ///
    /// Whatever a remote caller would be told, or what `ask` returns.
    pub async fn converse<F>(
        mut self,
        mut ask: impl FnMut(Vec<Question>) -> F,
    ) -> Result<Rendered, CallError>
    where
        F: Future<Output = Result<Map<String, Value>, CallError>>,
    {
        if let Some(dialogue) = &mut self.dialogue {
            (dialogue.responses, dialogue.memory) = (Map::new(), Memory::Kept(History::default()));
        }
        let (span, limit) = (self.span.clone(), self.server.limits().answer_time);
        let unanswered =
            |_| CallError::invalid(format!("No answer came within the limit of {limit:?}."));
        let conversation = async {
            loop {
                let questions = match self.round().await? {
                    Outcome::Rendered(rendered) => return Ok(rendered),
                    Outcome::InputRequired { questions, .. } => questions,
                };
                let asked = contain::within(limit, ask(questions)).await;
                self.dialogue().responses = asked.map_err(unanswered)??;
            }
        };
        trace::traced(span, conversation).await
    }

    fn dialogue(&mut self) -> &mut Dialogue {
        self.dialogue.get_or_insert_default()
    }

    pub(super) async fn render_scripted(mut self) -> Result<Rendered, CallError> {
        let mut script = mem::take(&mut self.dialogue().script);
        // Each answer is given once, so that an invalid one ends in an error that names it.
        let mut respond = |question: Question| match script.remove(question.key()) {
            Some(answer) => Ok((question.key().to_owned(), question.response(answer))),
            None => Err(CallError::invalid(format!(
                "The question `{}` has no valid answer.",
                question.key()
            ))),
        };
        self.converse(|questions| {
            std::future::ready(questions.into_iter().map(&mut respond).collect())
        })
        .await
    }

    /// Runs the prompt until it ends or waits on a question, at which its future is dropped.
    pub(super) async fn asking_round(&mut self) -> Result<Outcome, CallError> {
        let prompt = self.prompt.clone()?;
        let (earlier, is_kept) = match mem::take(&mut self.dialogue().memory) {
            Memory::Kept(history) => (history, true),
            Memory::Sealed(Some(state)) => (self.open(&prompt, &state)?, false),
            Memory::Sealed(None) => (History::default(), false),
        };
        let responses = mem::take(&mut self.dialogue().responses);
        let round = Round::new(self.dialogue().support, earlier.answers, responses);
        let extras = Arc::new(Extras {
            round: Some(round),
            ..self.extras()
        });
        let context = self.server.context(Some(extras.clone()));
        let round = extras.round.as_ref().expect("set above");
        let _running = round.running();
        tokio::select! {
            biased;
            result = self.run(&context) => return result.map(Outcome::Rendered),
            () = round.asked() => {}
        }

        let limit = context.limits().question_rounds;
        if earlier.rounds >= limit {
            let message = format!("The request is over the limit of {limit} rounds of questions.");
            return Err(CallError::invalid(message));
        }
        let (questions, answers) = round.end();
        let rounds = earlier.rounds + 1;
        let (history, mut state) = (History { rounds, answers }, String::new());
        match is_kept {
            true => self.dialogue().memory = Memory::Kept(history),
            false => state = self.seal(&prompt, &history)?,
        }
        Ok(Outcome::InputRequired { questions, state })
    }
}

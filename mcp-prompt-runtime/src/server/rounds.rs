//! Requests whose prompt asks questions: it runs again, from the top, with each round of answers.

use std::{collections::HashMap, mem, sync::Arc};

use serde_json::{Map, Value};

use super::{CallError, GetRequest, Outcome, contain, request_state::History, trace};
use crate::{Answer, InputSupport, Question, Rendered, context::Extras, input::Round};

#[derive(Default)]
pub(super) struct Dialogue {
    support: InputSupport,
    responses: Map<String, Value>,
    state: Option<String>,
    script: HashMap<String, Answer<Value>>,
}

enum Step {
    Done(Rendered),
    Asked(Vec<Question>),
}

impl GetRequest {
    /// Says which kinds of question the caller can answer. By default, none.
    pub fn supporting(mut self, support: InputSupport) -> Self {
        if support != InputSupport::default() || self.dialogue.is_some() {
            self.dialogue.get_or_insert_default().support = support;
        }
        self
    }

    /// Scripts the answer to one question, for [`render`](Self::render).
    /// [`Question::response`] says what an accepted value looks like.
    pub fn answer(mut self, key: impl Into<String>, answer: Answer<Value>) -> Self {
        let dialogue = self.dialogue.get_or_insert_default();
        dialogue.support = InputSupport::ALL;
        dialogue.script.insert(key.into(), answer);
        self
    }

    /// Continues after [`Outcome::InputRequired`], for [`send`](Self::send): the client's
    /// `inputResponses` and `requestState`.
    pub fn resume(mut self, responses: Map<String, Value>, state: Option<String>) -> Self {
        let dialogue = self.dialogue.get_or_insert_default();
        (dialogue.responses, dialogue.state) = (responses, state);
        self
    }

    /// Renders the prompt to its end, giving `ask` each round of questions. It returns the
    /// response to each, by key; one that is missing or invalid is asked again.
    ///
    /// # Errors
    ///
    /// Whatever a remote caller would be told, or what `ask` returns.
    pub async fn converse<F>(
        self,
        mut ask: impl FnMut(Vec<Question>) -> F,
    ) -> Result<Rendered, CallError>
    where
        F: Future<Output = Result<Map<String, Value>, CallError>>,
    {
        let support = self
            .dialogue
            .as_ref()
            .map(|d| d.support)
            .unwrap_or_default();
        let limit = self.server.limits().answer_time;
        let conversation = async {
            let (mut history, mut responses) = (History::default(), Map::new());
            loop {
                #[cfg(feature = "audit")]
                let audit = self.begin_audit();
                let step = self.step(support, &mut history, responses).await;
                #[cfg(feature = "audit")]
                if let Some(audit) = audit {
                    audit.end(step.as_ref().map(|step| match step {
                        Step::Done(rendered) => Some(rendered),
                        Step::Asked(_) => None,
                    }));
                }
                let questions = match step? {
                    Step::Done(rendered) => return Ok(rendered),
                    Step::Asked(questions) => questions,
                };
                responses = contain::within(limit, ask(questions)).await.map_err(|_| {
                    CallError::invalid(format!("No answer came within the limit of {limit:?}."))
                })??;
            }
        };
        trace::traced(self.span.clone(), conversation).await
    }

    pub(super) async fn render_scripted(mut self) -> Result<Rendered, CallError> {
        let mut script = mem::take(&mut self.dialogue.get_or_insert_default().script);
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

    pub(super) async fn sealed_round(&mut self) -> Result<Outcome, CallError> {
        let Dialogue {
            support,
            responses,
            state,
            ..
        } = *self.dialogue.take().unwrap_or_default();
        #[cfg(feature = "audit")]
        let audit = self.begin_audit();
        let round = async {
            let prompt = self.prompt.as_ref().map_err(CallError::clone)?;
            let history = state.map(|state| self.open(prompt, &state)).transpose()?;
            let mut history = history.unwrap_or_default();
            Ok(match self.step(support, &mut history, responses).await? {
                Step::Done(rendered) => Outcome::Rendered(rendered),
                Step::Asked(questions) => Outcome::InputRequired {
                    questions,
                    state: self.seal(prompt, &history)?,
                },
            })
        };
        let outcome = round.await;
        #[cfg(feature = "audit")]
        if let Some(audit) = audit {
            audit.end(outcome.as_ref().map(|outcome| match outcome {
                Outcome::Rendered(rendered) => Some(rendered),
                Outcome::InputRequired { .. } => None,
            }));
        }
        outcome
    }

    /// Runs the prompt until it ends or waits on a question, at which its future is dropped.
    async fn step(
        &self,
        support: InputSupport,
        history: &mut History,
        responses: Map<String, Value>,
    ) -> Result<Step, CallError> {
        let round = Round::new(support, mem::take(&mut history.answers), responses);
        let extras = Arc::new(Extras {
            round: Some(round),
            ..self.extras()
        });
        let context = self.server.context(Some(extras.clone()));
        let round = extras.round.as_ref().expect("set above");
        let _running = round.running();
        tokio::select! {
            biased;
            result = self.run(&context) => return result.map(Step::Done),
            () = round.asked() => {}
        }
        let limit = context.limits().question_rounds;
        if history.rounds >= limit {
            let message = format!("The request is over the limit of {limit} rounds of questions.");
            return Err(CallError::invalid(message));
        }
        let (questions, answers) = round.end();
        *history = History {
            rounds: history.rounds + 1,
            answers,
        };
        Ok(Step::Asked(questions))
    }
}

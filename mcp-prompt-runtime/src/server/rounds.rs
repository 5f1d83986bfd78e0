//! Requests whose prompt asks questions: it runs again, from the top, with each round of answers.

use std::{collections::HashMap, error::Error, future, iter, mem, pin::pin, sync::Arc};

use serde_json::{Map, Value};

use super::{CallError, ErrorKind, GetRequest, Outcome, contain, trace};
use crate::{
    model::{
        content::Rendered,
        input::{Answer, Answers, History, InputSupport, Question, Round, Unanswered},
    },
    wire::{Client, questions},
};

/// What a request knows of its questions between two rounds.
#[derive(Default)]
pub(super) struct Dialogue {
    support: InputSupport,
    history: History,
    /// The client's `requestState`, until it is opened into `history`.
    sealed: Option<String>,
    /// For the next round.
    answers: Answers,
    /// From [`GetRequest::answer`]. Each is given once, so that an invalid one ends in an error.
    script: HashMap<String, Answer<Value>>,
    /// Whether the request stays open while the client answers, and so needs no `requestState`.
    stays_open: bool,
}

impl Dialogue {
    fn add_responses(&mut self, responses: impl IntoIterator<Item = (String, Value)>) {
        let read = |(key, json)| Some((key, questions::read_response(json)?));
        self.answers.extend(responses.into_iter().filter_map(read));
    }

    /// Takes the scripted answers to these questions, and says whether there were any.
    fn follow_script(&mut self, questions: &[Question]) -> bool {
        let scripted = |question: &Question| {
            let (key, answer) = self.script.remove_entry(question.key())?;
            Some((key, question.response(answer)))
        };
        let responses: Vec<_> = questions.iter().filter_map(scripted).collect();
        let has_any = !responses.is_empty();
        self.add_responses(responses);
        has_any
    }
}

#[cfg(feature = "input")]
impl GetRequest {
    /// Says which kinds of question the caller can answer. By default, none.
    pub fn supporting(mut self, support: InputSupport) -> Self {
        self.set_support(support);
        self
    }

    /// Scripts the answer to one question, for a test.
    /// [`Question::response`] says what an accepted value looks like.
    ///
    /// ```
    /// # use mcp_prompt::{Answer, Prompt, PromptError, Server};
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let greet = Prompt::builder("greet").render_async(|call| Box::pin(async move {
    /// #     let language = call.context().ask::<String>("language", "Which language?").await?;
    /// #     Ok::<_, PromptError>(format!("Greet me in {}.", language.accepted()?))
    /// # }));
    /// # let server = Server::builder("hello", "1.0.0").without_registered().prompt(greet).build()?;
    /// let request = server.request("greet").answer("language", Answer::Accepted("Welsh".into()));
    /// assert_eq!(request.render().await?.text(), "Greet me in Welsh.");
    /// # Ok(()) }
    /// ```
    pub fn answer(mut self, key: impl Into<String>, answer: Answer<Value>) -> Self {
        let dialogue = self.dialogue();
        dialogue.support = InputSupport::ALL;
        dialogue.script.insert(key.into(), answer);
        self
    }

    /// Continues after [`Outcome::InputRequired`], with the client's `inputResponses` and
    /// `requestState`.
    pub fn resume(mut self, responses: Map<String, Value>, state: Option<String>) -> Self {
        let dialogue = self.dialogue();
        dialogue.add_responses(responses);
        dialogue.sealed = state;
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
        ask: impl FnMut(Vec<Question>) -> F,
    ) -> Result<Rendered, CallError>
    where
        F: Future<Output = Result<Map<String, Value>, CallError>>,
    {
        trace::traced(self.span.clone(), pin!(self.run_asking(ask))).await
    }
}

impl GetRequest {
    pub(super) fn allow_questions_to(&mut self, client: &Client) {
        self.set_support(InputSupport::of(client));
    }

    fn set_support(&mut self, support: InputSupport) {
        // Most callers can answer nothing, and then need no dialogue.
        if support != InputSupport::default() || self.dialogue.is_some() {
            self.dialogue().support = support;
        }
    }

    fn dialogue(&mut self) -> &mut Dialogue {
        self.dialogue.get_or_insert_default()
    }

    /// Runs rounds for as long as the script has answers.
    pub(crate) async fn run_until_asked(&mut self) -> Result<Outcome, CallError> {
        loop {
            match self.round().await? {
                Outcome::InputRequired { questions, .. }
                    if self.dialogue().follow_script(&questions) => {}
                outcome => return Ok(outcome),
            }
        }
    }

    /// Runs rounds to the end. A question that the script does not answer is an error.
    pub(super) async fn run_to_end(&mut self) -> Result<Rendered, CallError> {
        let refuse = |questions: Vec<Question>| {
            let key = questions.first().map_or("", Question::key);
            let message = format!("The question `{key}` has no valid answer.");
            future::ready(Err(CallError::invalid(message)))
        };
        self.run_asking(refuse).await
    }

    /// Runs rounds to the end, with `ask` for what the script does not answer.
    pub(crate) async fn run_asking<F>(
        &mut self,
        mut ask: impl FnMut(Vec<Question>) -> F,
    ) -> Result<Rendered, CallError>
    where
        F: Future<Output = Result<Map<String, Value>, CallError>>,
    {
        if let Some(dialogue) = &mut self.dialogue {
            dialogue.stays_open = true;
        }
        let limit = self.server.limits().answer_time;
        let late = |_| CallError::invalid(format!("No answer came within the limit of {limit:?}."));
        loop {
            let questions = match self.run_until_asked().await? {
                Outcome::Rendered(rendered) => return Ok(rendered),
                Outcome::InputRequired { questions, .. } => questions,
            };
            let responses = Box::pin(contain::within(limit, ask(questions))).await;
            self.dialogue().add_responses(responses.map_err(late)??);
        }
    }

    /// Runs the prompt until it ends or waits on a question, at which its future is dropped.
    pub(super) async fn asking_round(&mut self) -> Result<Outcome, CallError> {
        let prompt = self.prompt.clone()?;
        if let Some(state) = self.dialogue().sealed.take() {
            self.dialogue().history = self.open(&prompt, &state)?;
        }
        let Dialogue {
            support,
            history,
            answers,
            ..
        } = self.dialogue();
        let round = Arc::new(Round::new(*support, mem::take(history), mem::take(answers)));
        let (context, _guard) = (self.context(Some(round.clone())), round.guard());
        tokio::select! {
            biased;
            result = self.run(&context) => return result.map(Outcome::Rendered),
            () = round.asked() => {}
        }

        let (questions, history) = round.end();
        let limit = context.limits().question_rounds;
        if history.rounds > limit {
            let message = format!("The request is over the limit of {limit} rounds of questions.");
            return Err(CallError::invalid(message));
        }
        let state = match self.dialogue().stays_open {
            true => String::new(),
            false => self.seal(&prompt, &history)?,
        };
        self.dialogue().history = history;
        Ok(Outcome::InputRequired { questions, state })
    }
}

/// What the caller is told if a prompt's error comes from a question that they left unanswered.
pub(super) fn unanswered(error: &(dyn Error + 'static)) -> Option<CallError> {
    let mut causes = iter::successors(Some(error), |&cause| cause.source());
    let cause = causes.find_map(|cause| cause.downcast_ref::<Unanswered>())?;
    match cause {
        Unanswered::Unsupported(kind) => {
            let error = CallError::new(ErrorKind::MissingCapability, cause.to_string());
            Some(error.requiring(questions::capability(*kind)))
        }
        Unanswered::Declined | Unanswered::Cancelled => Some(CallError::invalid(cause.to_string())),
        Unanswered::Misuse(_) => None,
    }
}

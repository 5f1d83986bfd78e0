//! Answering a prompt's questions for `get`: from `--answer`, or else at the terminal.

mod field;
mod terminal;

use std::collections::HashSet;

use clap::{Arg, ArgAction, ArgMatches};
use field::Field;
use serde_json::{Map, Value};
use tokio::sync::Mutex;

use super::{
    command,
    screen::{BAD, DOUBTFUL, remark},
    values::{self, Pair},
};
use crate::{
    model::{
        content::Rendered,
        input::{Answer, InputSupport, Question, QuestionKind},
    },
    server::{CallError, ErrorKind, GetRequest},
};

pub(super) fn options() -> [Arg; 2] {
    let help = "Answer a question, or one field of it as KEY.FIELD=VALUE";
    [
        values::repeated_pair(command::option("answer", "KEY=VALUE", help)),
        command::option("decline", "KEY", "Decline a question").action(ArgAction::Append),
    ]
}

pub(super) fn params(question: &Question) -> Value {
    serde_json::from_str(&question.params()).unwrap_or_default()
}

pub(super) async fn render(
    request: impl Fn() -> GetRequest,
    options: &ArgMatches,
) -> Result<Rendered, CallError> {
    let respondent = Respondent {
        answers: command::all(options, "answer").collect(),
        declined: command::all(options, "decline").collect(),
        has_terminal: terminal::is_present(),
        asked: HashSet::new(),
    };
    if !respondent.has_terminal && respondent.answers.is_empty() && respondent.declined.is_empty() {
        // A prompt that can do without answers does. One that cannot runs again, to name them.
        match request().render().await {
            Err(error) if error.kind() == ErrorKind::MissingCapability => {}
            result => return result,
        }
    }
    let respondent = &Mutex::new(respondent);
    let round = |questions: Vec<Question>| async move {
        let mut responses = Map::new();
        for question in questions {
            let answer = respondent.lock().await.answer(&question).await;
            let response = question.response(answer.map_err(CallError::invalid)?);
            responses.insert(question.key().to_owned(), response);
        }
        Ok(responses)
    };
    let result = request()
        .supporting(InputSupport::ALL)
        .converse(round)
        .await;
    let left = respondent.lock().await;
    let unused = left.answers.iter().map(|(key, _)| key);
    for key in unused.chain(left.declined.iter().copied()) {
        remark(
            DOUBTFUL,
            format!("warning: the answer for `{key}` was not used"),
        );
    }
    result
}

struct Respondent<'a> {
    /// Each is taken out when it is used.
    answers: Vec<&'a Pair>,
    declined: Vec<&'a String>,
    has_terminal: bool,
    asked: HashSet<String>,
}

impl<'a> Respondent<'a> {
    async fn answer(&mut self, question: &Question) -> Result<Answer<Value>, String> {
        let (key, params) = (question.key(), params(question));
        if !self.asked.insert(key.to_owned()) {
            let refusal = format!("The prompt did not accept the answer to `{key}`.");
            match self.has_terminal {
                true => remark(BAD, refusal),
                false => return Err(refusal),
            }
        }
        if let Some(at) = self.declined.iter().position(|declined| *declined == key) {
            self.declined.remove(at);
            return Ok(Answer::Declined);
        }
        let fields = Field::all_of(question, &params);
        let option = |field: &Field| match fields.len() {
            1 => key.to_owned(),
            _ => format!("{key}.{}", field.name),
        };
        let take = |field: &Field| {
            let in_full = self.take(&format!("{key}.{}", field.name));
            in_full.or_else(|| self.take(&option(field)))
        };
        let texts: Vec<_> = fields.iter().map(take).collect();
        let is_scripted = texts.iter().any(Option::is_some);
        if !is_scripted && !self.has_terminal {
            let ways = fields.iter().map(|field| {
                format!("  --answer {}=VALUE  {}", option(field), field.help())
                    .trim_end()
                    .to_owned()
            });
            return Err(format!(
                "The prompt asks: {}\nRun it at a terminal, or give `--decline {key}`, or:\n{}",
                wording(question, &params),
                ways.collect::<Vec<_>>().join("\n")
            ));
        }
        if !is_scripted {
            terminal::introduce(&wording(question, &params));
        }
        let mut values = Map::new();
        for (field, text) in fields.iter().zip(texts) {
            let value = if is_scripted {
                let read = field.read(text.unwrap_or_default());
                read.map_err(|problem| format!("The answer `{}` {problem}.", option(field)))?
            } else {
                match terminal::ask(field)
                    .await
                    .map_err(|error| error.to_string())?
                {
                    Answer::Accepted(value) => value,
                    refusal => return Ok(refusal),
                }
            };
            values.insert(field.name.clone(), value);
        }
        Ok(match (question.kind(), values.get(key)) {
            (QuestionKind::Url, Some(Value::Bool(false))) => Answer::Declined,
            (QuestionKind::Form, _) | (_, None) => Answer::Accepted(values.into()),
            (_, Some(only)) => Answer::Accepted(only.clone()),
        })
    }

    fn take(&mut self, key: &str) -> Option<&'a str> {
        let at = self.answers.iter().position(|(given, _)| given == key)?;
        Some(&self.answers.remove(at).1)
    }
}

fn wording(question: &Question, params: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    match question.kind() {
        QuestionKind::Form => text(&params["message"]),
        QuestionKind::Url => format!("{}\n{}", text(&params["message"]), text(&params["url"])),
        QuestionKind::Roots => "Which folders may it work in?".to_owned(),
        QuestionKind::Sampling => {
            let request = text(&params["messages"][0]["content"]["text"]);
            format!("What would a model reply to this?\n{request}")
        }
    }
}

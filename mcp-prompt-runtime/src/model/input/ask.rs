//! The methods of [`Context`] that ask, and how each reads its response.

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    Answer, AskError, Question, QuestionKind, Root, Round, Sample, Unanswered, form::Form,
};
use crate::model::{
    content::{encoded_uri, is_uri},
    context::Context,
};

/// **Code before a question runs again.** A question with no answer yet ends the round: the
/// prompt's future is dropped, the client is asked, and the function runs again from the top, when
/// the same call returns the answer. Questions awaited together go out in one round. Each needs its
/// own `key`. Ask from the prompt's own future: a task that it spawned gets an error instead when
/// the round ends.
#[cfg(feature = "input")]
impl Context {
    /// Whether the client can answer this kind of question.
    pub fn can_ask(&self, kind: QuestionKind) -> bool {
        self.round().is_some_and(|round| round.support.allows(kind))
    }

    /// Asks the user to fill in a form, which comes from `T`: a struct of text, numbers, booleans,
    /// unit enums and lists of those enums, or one such value. Never ask for secrets this way; use
    /// [`ask_url`](Self::ask_url).
    ///
    /// # Errors
    ///
    /// The client has no forms, `T` does not fit a form, or `key` was used before.
    pub async fn ask<T: JsonSchema + DeserializeOwned>(
        &self,
        key: &str,
        message: &str,
    ) -> Result<Answer<T>, AskError> {
        let form = Form::of::<T>(key).map_err(misuse)?;
        if form.has_list() && !self.round().is_some_and(|round| round.support.form_lists) {
            return Err(AskError(Unanswered::Unsupported(QuestionKind::Form)));
        }
        let read = |response: &Value| {
            let content = (response["action"] == "accept").then(|| &response["content"])?;
            T::deserialize(form.read(content)?).ok()
        };
        let request = || (form.params(message), form.field_names());
        self.question(key, QuestionKind::Form, request, read).await
    }

    /// Asks the user to visit a URL, for what must not pass through the client, such as signing in.
    /// Accepting means only that they agreed to go: check for yourself that they finished.
    ///
    /// # Errors
    ///
    /// The client cannot open URLs, `url` is not one, or `key` was used before.
    pub async fn ask_url(
        &self,
        key: &str,
        message: &str,
        url: &str,
    ) -> Result<Answer<()>, AskError> {
        let url = encoded_uri(url.to_owned());
        if !is_uri(&url) {
            return Err(misuse(format!(
                "the URL of the question `{key}` is not valid"
            )));
        }
        let params = || json!({"mode": "url", "message": message, "url": url});
        let read = |response: &Value| (response["action"] == "accept").then_some(());
        self.question(key, QuestionKind::Url, || formless(&params()), read)
            .await
    }

    /// Asks the client for its roots. The protocol has deprecated roots since 2026-07-28.
    ///
    /// # Errors
    ///
    /// The client has no roots, or `key` was used before.
    pub async fn ask_roots(&self, key: &str) -> Result<Answer<Vec<Root>>, AskError> {
        let read = |response: &Value| Vec::deserialize(&response["roots"]).ok();
        self.question(key, QuestionKind::Roots, || formless(&json!({})), read)
            .await
    }

    /// Has the client put `text` to its model. The protocol has deprecated sampling since
    /// 2026-07-28.
    ///
    /// # Errors
    ///
    /// The client has no sampling, or `key` was used before.
    pub async fn ask_model(
        &self,
        key: &str,
        text: &str,
        max_tokens: u32,
    ) -> Result<Answer<Sample>, AskError> {
        let params = || {
            let message = json!({"role": "user", "content": {"type": "text", "text": text}});
            json!({"messages": [message], "maxTokens": max_tokens})
        };
        self.question(
            key,
            QuestionKind::Sampling,
            || formless(&params()),
            read_sample,
        )
        .await
    }

    fn round(&self) -> Option<&Round> {
        self.extras.as_ref()?.round.as_ref()
    }

    async fn question<T>(
        &self,
        key: &str,
        kind: QuestionKind,
        request: impl FnOnce() -> (String, Vec<String>),
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Answer<T>, AskError> {
        let round = self
            .round()
            .ok_or(AskError(Unanswered::Unsupported(kind)))?;
        if !round.claim(key) {
            // A loop that asks until it likes the answer would otherwise spin on the first one.
            return Err(misuse(format!(
                "the key `{key}` is used for two questions; number them"
            )));
        }
        let read = |response: &Value| match response["action"].as_str() {
            Some("decline") => Some(Answer::Declined),
            Some("cancel") => Some(Answer::Cancelled),
            _ => read(response).map(Answer::Accepted),
        };
        if let Some(answer) = round.answer(key, read) {
            return Ok(answer);
        }
        if !round.support.allows(kind) {
            return Err(AskError(Unanswered::Unsupported(kind)));
        }
        let (params, fields) = request();
        round.leave_open(Question {
            key: key.to_owned(),
            kind,
            params,
            fields,
        });
        // Staying pending, where an error could be caught, means that no code swallows the question.
        // Only a task or thread that the prompt started outlives the round, and must not hang.
        round.over().await;
        Err(misuse(format!(
            "the round ended while a task waited for `{key}`"
        )))
    }
}

fn formless(params: &Value) -> (String, Vec<String>) {
    (params.to_string(), Vec::new())
}

fn misuse(problem: String) -> AskError {
    AskError(Unanswered::Misuse(problem))
}

fn read_sample(response: &Value) -> Option<Sample> {
    let blocks = match &response["content"] {
        Value::Array(blocks) => blocks.as_slice(),
        block => std::slice::from_ref(block),
    };
    let texts: Vec<_> = blocks
        .iter()
        .filter_map(|block| block["text"].as_str())
        .collect();
    let model = response["model"].as_str().filter(|_| !texts.is_empty())?;
    Some(Sample {
        text: texts.concat(),
        model: model.to_owned(),
    })
}

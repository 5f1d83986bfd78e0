//! The methods of [`Context`] that ask, and how each reads its response.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{
    Answer, AskError, Question, QuestionKind, Request, Response, Root, Round, Sample, Unanswered,
    form::Form,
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
    /// Until there is an answer this does not return: the prompt runs again, from the top, once the
    /// user has given one.
    ///
    /// ```
    /// use mcp_prompt::{Answer, Prompt, PromptError, Server};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let notes = Prompt::builder("notes").render_async(|call| Box::pin(async move {
    ///     let is_public: bool = call.context().ask("public", "Are they public?").await?.accepted()?;
    ///     Ok::<_, PromptError>(if is_public { "Write for customers." } else { "Write for the team." })
    /// }));
    ///
    /// let server = Server::builder("releases", "1.0.0").without_registered().prompt(notes).build()?;
    /// let request = server.request("notes").answer("public", Answer::Accepted(true.into()));
    /// assert_eq!(request.render().await?.text(), "Write for customers.");
    /// # Ok(()) }
    /// ```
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
        let read = |response: &Response| match response {
            Response::Agreed(content) => T::deserialize(form.read(content)?).ok(),
            _ => None,
        };
        let request = Request::Form {
            message: message.to_owned(),
            schema: form.schema(),
            fields: form.field_names(),
        };
        self.question(key, request, read).await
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
        let request = Request::Url {
            message: message.to_owned(),
            url: url.to_owned(),
        };
        let read = |response: &Response| matches!(response, Response::Agreed(_)).then_some(());
        self.question(key, request, read).await
    }

    /// Asks the client for its roots. The protocol has deprecated roots since 2026-07-28.
    ///
    /// # Errors
    ///
    /// The client has no roots, or `key` was used before.
    pub async fn ask_roots(&self, key: &str) -> Result<Answer<Vec<Root>>, AskError> {
        let read = |response: &Response| match response {
            Response::Roots(roots) => Some(roots.clone()),
            _ => None,
        };
        self.question(key, Request::Roots, read).await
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
        let read = |response: &Response| match response {
            Response::Sample(sample) => Some(sample.clone()),
            _ => None,
        };
        let text = text.to_owned();
        self.question(key, Request::Sampling { text, max_tokens }, read)
            .await
    }

    fn round(&self) -> Option<&Round> {
        self.extras.as_ref()?.round.as_ref()?.downcast_ref()
    }

    async fn question<T>(
        &self,
        key: &str,
        request: Request,
        read: impl FnOnce(&Response) -> Option<T>,
    ) -> Result<Answer<T>, AskError> {
        let question = Question {
            key: key.to_owned(),
            request,
        };
        let kind = question.kind();
        let round = self
            .round()
            .ok_or(AskError(Unanswered::Unsupported(kind)))?;
        if !round.claim(key) {
            // A loop that asks until it likes the answer would otherwise spin on the first one.
            return Err(misuse(format!(
                "the key `{key}` is used for two questions; number them"
            )));
        }
        if let Some(answer) = round.answer(&question, read) {
            return Ok(answer);
        }
        if !round.support.allows(kind) {
            return Err(AskError(Unanswered::Unsupported(kind)));
        }
        round.leave_open(question);
        // Staying pending, where an error could be caught, means that no code swallows the question.
        // Only a task or thread that the prompt started outlives the round, and must not hang.
        round.over().await;
        Err(misuse(format!(
            "the round ended while a task waited for `{key}`"
        )))
    }
}

fn misuse(problem: String) -> AskError {
    AskError(Unanswered::Misuse(problem))
}

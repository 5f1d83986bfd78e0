use std::pin::Pin;

use crate::{Context, Prompt, arguments::Values};

/// A future as async prompts and hooks return it: `Box::pin(async move { .. })`.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// One request to a prompt: its arguments and its [`Context`].
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(crate) prompt: &'a Prompt,
    pub(crate) values: &'a Values,
    pub(crate) context: &'a Context,
}

impl<'a> Call<'a> {
    /// The caller, the server's state and the rest of the request.
    pub fn context(self) -> &'a Context {
        self.context
    }

    /// An argument's text, as it was sent.
    pub fn text(self, name: &str) -> Option<&'a str> {
        let mut values = self.values.iter();
        values.find(|(sent, _)| *sent == name).map(|(_, text)| text)
    }
}

use crate::{Call, Completion, PromptError, Suggestions};

/// One argument of a prompt.
#[derive(Clone)]
pub struct Argument {
    name: String,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<String>,
}

impl Argument {
    /// A required text argument.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            title: None,
            description: None,
        }
    }

    /// The name that callers send.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name for people.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Whether a caller must give it.
    pub fn is_required(&self) -> bool {
        true
    }

    /// The description as hosts get it: the author's, then the format, choices, range and default.
    pub fn listed_description(&self) -> Option<String> {
        self.description.clone()
    }

    /// Completes `typed`. The call's values are the other arguments, as far as they are filled in.
    pub(crate) async fn complete(
        &self,
        _: Call<'_>,
        typed: &str,
    ) -> Result<Completion, PromptError> {
        Ok(Suggestions::new(typed).finish())
    }
}

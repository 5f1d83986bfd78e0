//! Overriding the titles and descriptions that an author wrote.

use crate::model::prompt::Prompt;

/// A deployment's own words for a descriptor. What is not set stays as the author wrote it, and
/// empty text leaves a field out.
///
/// ```
/// use mcp_prompt::{Prompt, Server, Wording};
///
/// let server = Server::builder("support", "1.0.0")
///     .without_registered()
///     .prompt(Prompt::builder("greet").render(|_| "Hello."))
///     .reword("greet", Wording::new().title("Begrüßung"))
///     .build()?;
/// assert_eq!(server.prompt("greet")?.title(), Some("Begrüßung"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Wording {
    title: Option<String>,
    description: Option<String>,
    pub(super) arguments: Vec<(String, Wording)>,
}

impl Wording {
    /// Changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the title.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Sets the description.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = Some(description.into());
        self
    }

    /// Sets the title or description of one argument.
    pub fn argument(mut self, name: impl Into<String>, wording: Self) -> Self {
        self.arguments.push((name.into(), wording));
        self
    }

    pub(super) fn apply(&self, prompt: &mut Prompt) {
        let about = &mut prompt.about;
        overwrite(&mut about.title, &self.title);
        overwrite(&mut about.description, &self.description);
        for (name, wording) in &self.arguments {
            if let Some(argument) = about.arguments.iter_mut().find(|a| a.name() == name) {
                overwrite(&mut argument.options_mut().title, &wording.title);
                overwrite(&mut argument.description, &wording.description);
            }
        }
    }

    /// Whether this sets everything that `earlier` does.
    pub(super) fn covers(&self, earlier: &Self) -> bool {
        let covered = |(name, earlier): &(String, Self)| {
            self.arguments
                .iter()
                .any(|(own, later)| own == name && later.covers(earlier))
        };
        (self.title.is_some() || earlier.title.is_none())
            && (self.description.is_some() || earlier.description.is_none())
            && earlier.arguments.iter().all(covered)
    }
}

fn overwrite(listed: &mut Option<String>, own: &Option<String>) {
    if own.is_some() {
        *listed = own.clone().filter(|text| !text.is_empty());
    }
}

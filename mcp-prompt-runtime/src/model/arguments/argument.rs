use std::{fmt, sync::Arc};

use super::{Hook, declare::Dynamic, format::Format, number::Range};

/// One argument of a prompt.
///
/// `#[prompt]` makes one for each parameter. For [`Prompt::builder`](crate::Prompt::builder), start
/// from [`Argument::new`] or [`Argument::of`].
#[derive(Clone)]
#[must_use]
pub struct Argument {
    name: String,
    pub(crate) description: Option<String>,
    /// Of the value, or of each item of a list.
    pub(crate) format: Format,
    pub(crate) is_list: bool,
    pub(crate) optional: bool,
    pub(crate) allow_empty: bool,
    /// Absent under `#[prompt]`, whose code holds its own typed parsers.
    pub(crate) dynamic: Option<Arc<Dynamic>>,
    options: Option<Box<Options>>,
}

/// What most arguments lack. It is kept apart because a large catalog's start-up time goes into
/// fresh memory.
#[derive(Clone)]
pub(crate) struct Options {
    pub(crate) title: Option<String>,
    pub(crate) default: Option<Fallback>,
    pub(super) bounds: Option<Range>,
    pub(super) max_len: Option<usize>,
    pub(crate) hook: Option<Hook>,
    /// Mistakes that were noticed while it was declared, worded to follow its name.
    pub(crate) flaws: Vec<String>,
}

static NO_OPTIONS: Options = Options {
    title: None,
    default: None,
    bounds: None,
    max_len: None,
    hook: None,
    flaws: Vec::new(),
};

/// What stands in for a value that was not given.
#[derive(Clone)]
pub(crate) enum Fallback {
    /// Read as if the caller had sent it.
    Text(String),
    /// An expression in generated code, with its text if the type can be shown.
    Value(Option<String>),
}

impl Argument {
    pub(crate) fn with_format(name: String, format: Format, is_list: bool) -> Self {
        Self {
            name,
            description: None,
            format,
            is_list,
            optional: false,
            allow_empty: false,
            dynamic: None,
            options: None,
        }
    }

    #[inline]
    pub(crate) fn options(&self) -> &Options {
        self.options.as_deref().unwrap_or(&NO_OPTIONS)
    }

    pub(crate) fn options_mut(&mut self) -> &mut Options {
        self.options
            .get_or_insert_with(|| Box::new(NO_OPTIONS.clone()))
    }

    pub(crate) fn allowed(&self) -> Option<Range> {
        self.options().bounds
    }

    /// The name that callers send.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name for people.
    pub fn title(&self) -> Option<&str> {
        self.options().title.as_deref()
    }

    /// The description as the author wrote it.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// Whether a caller must give it.
    pub fn is_required(&self) -> bool {
        !self.optional && self.options().default.is_none()
    }

    /// Whether it takes several items. Its choices and range then apply to each.
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// Its type in words, without its limits: `text`, `whole number`, `list of Uuid`.
    pub fn type_name(&self) -> String {
        let lead = if self.is_list { "list of " } else { "" };
        format!("{lead}{}", self.format.name())
    }

    /// Its default as a caller would type it, if it has one that can be shown.
    pub fn default_text(&self) -> Option<&str> {
        match self.options().default.as_ref()? {
            Fallback::Text(text) => Some(text),
            Fallback::Value(text) => text.as_deref(),
        }
    }

    /// The names that it accepts, in declaration order; none unless it is a choice.
    pub fn choices(&self) -> impl ExactSizeIterator<Item = &str> {
        self.format.variants().iter().map(|variant| &*variant.name)
    }

    /// Its declared range in words: `from 1 to 50`.
    pub fn range(&self) -> Option<String> {
        self.allowed().map(|range| range.to_string())
    }

    /// The most characters that it takes, or for a list the most items.
    pub fn max_len(&self) -> Option<usize> {
        self.options().max_len
    }

    /// Whether a host can get suggestions for it.
    pub fn has_completion(&self) -> bool {
        self.options().hook.is_some()
            || matches!(self.format, Format::Bool)
            || !self.format.variants().is_empty()
    }

    /// The description as hosts get it: the author's, then the format, choices, range and default.
    pub fn listed_description(&self) -> Option<String> {
        let item = self.format.hint(self.allowed());
        let format = match (self.is_list, item) {
            (true, Some(item)) => Some(format!("a comma-separated list, each item {item}")),
            (true, None) => Some("a comma-separated list".to_owned()),
            (false, item) => item,
        };
        let length = self
            .max_len()
            .map(|most| format!("at most {}", self.length(most)));
        let default = self.default_text().filter(|text| !text.is_empty());
        let default = default.map(|text| format!("default: {text}"));

        let mut listed = self.description().unwrap_or_default().trim().to_owned();
        for mut hint in [format, length, default].into_iter().flatten() {
            if listed.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ')' | '`')) {
                listed.push('.');
            }
            if let Some(initial) = hint.get_mut(..1) {
                initial.make_ascii_uppercase();
            }
            let space = if listed.is_empty() { "" } else { " " };
            let stop = if hint.ends_with(['.', '!', '?']) {
                ""
            } else {
                "."
            };
            listed.extend([space, &hint, stop]);
        }
        (!listed.is_empty()).then_some(listed)
    }

    /// A count in the unit of `max_len`.
    pub(crate) fn length(&self, count: usize) -> String {
        let unit = if self.is_list { "item" } else { "character" };
        format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
    }

    /// Whether this text counts as a value. Hosts send `""` for a field that was left alone.
    #[inline]
    pub(crate) fn is_given(&self, text: &str) -> bool {
        let is_text = matches!(self.format, Format::Text) && !self.is_list;
        self.allow_empty
            || !if is_text {
                text
            } else {
                super::tidy::trimmed(text)
            }
            .is_empty()
    }
}

impl fmt::Debug for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Argument")
            .field("name", &self.name)
            .field("type", &self.type_name())
            .field("required", &self.is_required())
            .finish_non_exhaustive()
    }
}

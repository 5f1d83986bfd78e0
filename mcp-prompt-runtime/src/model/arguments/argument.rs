//! One declared argument of a prompt.

use std::{any::Any, fmt, sync::Arc};

use super::{Format, Hook, input::AnyParser, range::Range};

/// One argument of a prompt: its type, its limits and its wording.
///
/// `#[prompt]` makes one for each parameter. For [`Prompt::builder`](crate::Prompt::builder), start
/// from [`Argument::new`] or [`Argument::of`].
///
/// ```
/// use mcp_prompt::Argument;
///
/// let days = Argument::of::<u32>("days")
///     .with_description("How long to stay.")
///     .with_range(1..=30)
///     .with_default(3);
/// assert_eq!(
///     days.listed_description().unwrap(),
///     "How long to stay. A whole number from 1 to 30. Default: 3.",
/// );
/// ```
#[derive(Clone)]
#[must_use]
pub struct Argument {
    pub(super) name: String,
    pub(crate) description: Option<String>,
    /// Of the value, or of each item of a list.
    pub(crate) format: Format,
    pub(crate) is_list: bool,
    pub(crate) optional: bool,
    pub(crate) allow_empty: bool,
    pub(super) parser: Arc<dyn AnyParser>,
    pub(super) options: Option<Box<Options>>,
}

/// The settings that most arguments lack. Boxing them makes a large catalog start sooner.
#[derive(Clone)]
pub(crate) struct Options {
    pub(crate) title: Option<String>,
    pub(crate) default: Option<DefaultValue>,
    pub(super) range: Option<Range>,
    pub(super) max_len: Option<usize>,
    /// Each is a [`Check`] of the value's type.
    pub(super) checks: Vec<Arc<dyn Any + Send + Sync>>,
    pub(crate) hook: Option<Hook>,
    /// Mistakes in the declaration, for `build()` to report. Each follows the argument's name.
    pub(super) problems: Vec<String>,
}

static NO_OPTIONS: Options = Options {
    title: None,
    default: None,
    range: None,
    max_len: None,
    checks: Vec::new(),
    hook: None,
    problems: Vec::new(),
};

pub(super) type Check<T> = Box<dyn Fn(&T) -> Result<(), String> + Send + Sync>;
pub(super) type MakeDefault<T> = Box<dyn Fn() -> T + Send + Sync>;

/// What stands in for a value that was not given.
#[derive(Clone)]
pub(crate) enum DefaultValue {
    /// Read as if the caller had sent it.
    Text(String),
    /// An expression under `#[prompt]`.
    Computed {
        /// A [`MakeDefault`] of the value's type.
        make: Arc<dyn Any + Send + Sync>,
        /// The value as a caller would type it, if its type can be shown.
        text: Option<String>,
    },
}

impl Argument {
    #[inline]
    pub(crate) fn options(&self) -> &Options {
        self.options.as_deref().unwrap_or(&NO_OPTIONS)
    }

    pub(crate) fn options_mut(&mut self) -> &mut Options {
        self.options
            .get_or_insert_with(|| Box::new(NO_OPTIONS.clone()))
    }

    /// Whether it is a single text, which is taken byte for byte.
    #[inline]
    pub(super) fn is_text(&self) -> bool {
        matches!(self.format, Format::Text) && !self.is_list
    }

    /// Its declared range, cut to the limits of its type.
    pub(super) fn range_within(&self, limits: Range) -> Range {
        let declared = self.options().range;
        declared.map_or(limits, |range| range.intersection(limits))
    }

    /// Runs the author's checks that take a `T`.
    #[inline]
    pub(crate) fn run_checks<T: ?Sized + 'static>(&self, value: &T) -> Result<(), String> {
        let checks = self.options().checks.iter();
        let mut checks = checks.filter_map(|check| check.downcast_ref::<Check<T>>());
        checks.try_for_each(|check| check(value))
    }

    /// Evaluates its default, if that is an expression of type `T`.
    pub(crate) fn computed_default<T: 'static>(&self) -> Option<T> {
        match self.options().default.as_ref()? {
            DefaultValue::Computed { make, .. } => Some(make.downcast_ref::<MakeDefault<T>>()?()),
            DefaultValue::Text(_) => None,
        }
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
            DefaultValue::Text(text) => Some(text),
            DefaultValue::Computed { text, .. } => text.as_deref(),
        }
    }

    /// The names that it accepts, in declaration order; none unless it is a choice.
    pub fn choices(&self) -> impl ExactSizeIterator<Item = &str> {
        self.format.variants().iter().map(|variant| &*variant.name)
    }

    /// Its declared range in words: `from 1 to 50`.
    pub fn range(&self) -> Option<String> {
        self.options().range.map(|range| range.to_string())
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
        let item = self.format.hint(self.options().range);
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

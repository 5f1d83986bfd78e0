//! The values that a template reads.

use std::{fmt, sync::Arc};

use mcp_prompt_checks::template::Kind;
use minijinja::{
    Value,
    value::{Enumerator, Object},
};

use super::{engine, text};
use crate::model::error::PromptError;

/// What the function of a `#[prompt(template = "..")]` supplies beside its parameters. Make it with
/// [`values!`](crate::values).
///
/// ```
/// use mcp_prompt::{TemplateValues, values};
///
/// // As `#[prompt(template = "..")]`, this would give its template `team`, `open` and `count`.
/// fn standup(team: &str) -> TemplateValues {
///     let open = vec![format!("{team}-1"), format!("{team}-2")];
///     values! { count = open.len(), open }
/// }
///
/// assert_eq!(standup("pay").get("count").unwrap(), 2);
/// ```
#[derive(Clone, Default)]
#[cfg(feature = "templates")]
pub struct TemplateValues(pub(super) Vec<Named>);

/// A value for a template, with its name.
#[derive(Clone)]
pub struct Named {
    /// Empty for a struct whose fields stand for themselves.
    pub(crate) name: &'static str,
    pub(crate) value: Value,
    pub(crate) kind: &'static Kind<'static>,
}

impl Named {
    pub(super) fn untyped(name: &'static str, value: Value) -> Self {
        let kind = &Kind::Unknown;
        Self { name, value, kind }
    }
}

impl TemplateValues {
    #[doc(hidden)]
    pub fn from_array<const N: usize>(values: [Named; N]) -> Self {
        Self(values.into()).flattened()
    }

    /// Replaces each struct that has no name with its fields, which any other value hides.
    fn flattened(self) -> Self {
        if self.0.iter().all(|named| !named.name.is_empty()) {
            return self;
        }
        let (structs, named): (Vec<_>, _) = self.0.into_iter().partition(|it| it.name.is_empty());
        let records = structs
            .iter()
            .filter_map(|it| it.value.downcast_object_ref::<Record>());
        let fields = records.flat_map(|record| record.0.0.iter().cloned());
        Self(fields.chain(named).collect())
    }

    /// A value as JSON, for a unit test of the function.
    pub fn get(&self, name: &str) -> Option<serde_json::Value> {
        let json = text::json(&engine::environment().empty_state(), self.find(name)?, None);
        serde_json::from_str(&json.ok()?).ok()
    }

    fn find(&self, name: &str) -> Option<&Value> {
        let named = self.0.iter().rfind(|named| named.name == name);
        named.map(|named| &named.value)
    }

    /// Each name with what is known of its type. A value comes before any that it hides.
    pub(super) fn kinds(&self) -> impl Iterator<Item = (&'static str, Kind<'static>)> {
        self.0.iter().rev().map(|named| (named.name, *named.kind))
    }

    pub(super) fn append(&mut self, mut later: Self) {
        self.0.append(&mut later.0);
    }
}

/// Only the names, since the values may come from arguments.
impl fmt::Debug for TemplateValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set()
            .entries(self.0.iter().map(|named| named.name))
            .finish()
    }
}

/// Named values as minijinja looks them up: a template's variables, or a struct's fields.
#[derive(Debug)]
pub(crate) struct Record(pub TemplateValues);

impl Object for Record {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        self.0.find(name).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.0.iter().map(|named| named.name.into()).collect())
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.0.0.len())
    }
}

/// What the function of a template prompt may return.
#[diagnostic::on_unimplemented(
    message = "a prompt with a template cannot return `{Self}`",
    label = "the template makes the messages",
    note = "return nothing, `TemplateValues` from `values!`, or a `Result` of one of these"
)]
pub trait IntoValues {
    /// The values, or the function's error.
    fn into_values(self) -> Result<TemplateValues, PromptError>;
}

#[diagnostic::do_not_recommend]
impl IntoValues for () {
    fn into_values(self) -> Result<TemplateValues, PromptError> {
        Ok(TemplateValues::default())
    }
}

#[diagnostic::do_not_recommend]
impl IntoValues for TemplateValues {
    fn into_values(self) -> Result<TemplateValues, PromptError> {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: IntoValues, E: Into<PromptError>> IntoValues for Result<T, E> {
    fn into_values(self) -> Result<TemplateValues, PromptError> {
        self.map_err(Into::into)?.into_values()
    }
}

/// Supplies values to the template of a `#[prompt(template = "..")]`.
///
/// Write it in the prompt's own body, where `#[prompt]` reads the names. The page of `template!`
/// says what a value can be.
///
/// ```
/// let rows = vec![1, 2];
/// let values = mcp_prompt::values! { today = "Monday", rows };
/// assert_eq!(values.get("rows").unwrap()[1], 2);
/// ```
#[cfg(feature = "templates")]
#[macro_export]
macro_rules! values {
    ($($name:ident $(= $value:expr)?),* $(,)?) => {
        $crate::TemplateValues::from_array([$(
            match &$crate::values!(@value $name $($value)?) {
                value => $crate::__private::conversion(value).convert(value).named(::core::stringify!($name)),
            }
        ),*])
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

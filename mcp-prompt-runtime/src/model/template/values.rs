//! The values that a template reads.

use std::{fmt, sync::Arc};

use minijinja::{
    Value,
    value::{Enumerator, Object},
};

use crate::model::error::PromptError;

/// What the function of a template prompt supplies beside its parameters. Make it with
/// [`values!`](crate::values).
#[derive(Clone, Default)]
#[cfg(feature = "templates")]
pub struct TemplateValues(Vec<(&'static str, Value)>);

/// A value, converted for a template.
pub struct Converted(pub(crate) Value);

impl TemplateValues {
    #[doc(hidden)]
    pub fn from_array<const N: usize>(values: [(&'static str, Converted); N]) -> Self {
        // `stringify!` keeps the prefix of a raw identifier.
        let entry =
            |(name, value): (&'static str, Converted)| (name.trim_start_matches("r#"), value.0);
        Self(values.map(entry).into())
    }

    /// A value as JSON, for a unit test of the function.
    pub fn get(&self, name: &str) -> Option<serde_json::Value> {
        match self.find(name)? {
            value if super::absent::is_none(value) => Some(serde_json::Value::Null),
            value => serde_json::to_value(value).ok(),
        }
    }

    fn find(&self, name: &str) -> Option<&Value> {
        self.0
            .iter()
            .rfind(|(own, _)| *own == name)
            .map(|(_, value)| value)
    }

    pub(super) fn append(&mut self, mut later: Self) {
        self.0.append(&mut later.0);
    }
}

/// Only the names, since the values may come from arguments.
impl fmt::Debug for TemplateValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set()
            .entries(self.0.iter().map(|(name, _)| name))
            .finish()
    }
}

/// The values as minijinja looks them up.
#[derive(Debug)]
pub(super) struct Scope(pub(super) TemplateValues);

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0.find(key.as_str()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.0.iter().map(|&(name, _)| name.into()).collect())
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

/// Supplies values to a prompt's template: `values! { today = date(), rows }`.
///
/// A value is anything that implements `Serialize` or `Display`, or an `Option` or `Vec` of such.
/// Write the macro in the prompt's own body, where `#[prompt]` reads the names.
#[cfg(feature = "templates")]
#[macro_export]
macro_rules! values {
    ($($name:ident $(= $value:expr)?),* $(,)?) => {
        $crate::TemplateValues::from_array([$((
            ::core::stringify!($name),
            match &$crate::values!(@value $name $($value)?) {
                value => $crate::__private::probe_of(value).option().list().for_template(value),
            },
        )),*])
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

//! A template that a macro has checked and put in the program.

use std::sync::{Mutex, OnceLock};

use mcp_prompt_checks::template::{Checked, Input, Kind, Problem, check};
use minijinja::Value;

use super::{
    budget,
    compiled::Compiled,
    values::{IntoValues, Named, Record, TemplateValues},
    watch::Edited,
};
use crate::model::{arguments::Call, content::Rendered, error::PromptError};

/// A template with its partials. It is compiled when it is first rendered.
pub struct Template {
    /// The folder of the crate's Cargo.toml, and the main template's path from there.
    pub(super) root: &'static str,
    pub(super) path: &'static str,
    /// Each file's name and text, the main one first.
    pub(super) files: &'static [(&'static str, &'static str)],
    /// The values that nothing but the template uses, so that it must, with spaces between them.
    pub(super) must_use: &'static str,
    compiled: OnceLock<Result<Compiled, Vec<Problem>>>,
    pub(super) edited: Mutex<Edited>,
}

impl Template {
    /// From the fields of the same names.
    pub const fn new(
        root: &'static str,
        path: &'static str,
        files: &'static [(&'static str, &'static str)],
        must_use: &'static str,
    ) -> Self {
        Self {
            root,
            path,
            files,
            must_use,
            compiled: OnceLock::new(),
            edited: Mutex::new(Edited::NONE),
        }
    }

    /// Renders for `template!`.
    pub fn render_values<const N: usize>(
        &self,
        values: [Named; N],
    ) -> Result<Rendered, PromptError> {
        self.render_within(TemplateValues::from_array(values), budget::result_bytes())
    }

    /// Renders for `template = ".."`: the parameters' values, then the function's, which win.
    pub fn render(
        &self,
        call: Call<'_>,
        mut values: TemplateValues,
        returned: impl IntoValues,
    ) -> Result<Rendered, PromptError> {
        values.append(returned.into_values()?);
        self.render_within(values, call.context.limits().result_bytes)
    }

    fn render_within(
        &self,
        values: TemplateValues,
        result_bytes: usize,
    ) -> Result<Rendered, PromptError> {
        let edited = self.edited(&values);
        let compiled = match &edited {
            Some(edited) => edited,
            None => self.compiled()?,
        };
        compiled.render(Value::from_object(Record(values)), result_bytes)
    }

    fn compiled(&self) -> Result<&Compiled, PromptError> {
        let compiled = self.compiled.get_or_init(|| {
            let mut checked = self.walk();
            checked.problems.clear();
            Compiled::new(checked, Kind::Unknown)
        });
        compiled
            .as_ref()
            .map_err(|problems| PromptError::internal(problems[0].to_string()))
    }

    /// Follows the embedded files. No values are named, so each variable is a problem.
    pub(super) fn walk(&self) -> Checked {
        check(Input {
            path: self.path,
            read: &mut |wanted| {
                let file = self.files.iter().find(|(name, _)| *name == wanted);
                file.map(|&(_, text)| text.to_owned())
                    .ok_or_else(String::new)
            },
            supplied: &[],
            how_to_supply: |_| String::new(),
        })
    }
}

/// A use of `template!`, registered so that `lock` finds it even in a function that is no prompt.
pub struct Linked(pub &'static Template);

inventory::collect!(Linked);

/// For each `template!` in the program, a label and the text of each of its files. The label is the
/// path, or the start of the source, so that moving the code changes nothing.
#[cfg(feature = "cli")]
pub(crate) fn linked() -> impl Iterator<Item = (String, Vec<String>)> {
    inventory::iter::<Linked>().map(|Linked(template)| {
        let texts: Vec<_> = template
            .walk()
            .files
            .into_iter()
            .map(|file| file.text)
            .collect();
        let label = match template.path {
            mcp_prompt_checks::template::INLINE => {
                let first_line = texts[0].trim_start().lines().next().unwrap_or_default();
                format!("source: {first_line:.40}")
            }
            path => path.to_owned(),
        };
        (label, texts)
    })
}

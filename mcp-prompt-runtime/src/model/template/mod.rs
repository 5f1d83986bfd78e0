//! Rendering a prompt from a minijinja template that the macro has checked and embedded.

pub(crate) mod absent;
mod sheet;
pub(crate) mod values;

use std::sync::OnceLock;

use minijinja::{
    AutoEscape, Environment, Error, Output, State, UndefinedBehavior, Value, syntax::SyntaxConfig,
    value::ValueKind,
};
pub use values::TemplateValues;

use self::values::IntoValues;
use crate::model::{
    content::{Rendered, Role},
    error::PromptError,
    prompt::Call,
};

/// A template with its partials. It is compiled when it is first rendered.
pub struct Template {
    /// Each file's name and text, the main one first.
    files: &'static [(&'static str, &'static str)],
    compiled: OnceLock<Result<Environment<'static>, Error>>,
}

impl Template {
    /// From each file's name and text, the main one first.
    pub const fn new(files: &'static [(&'static str, &'static str)]) -> Self {
        let compiled = OnceLock::new();
        Self { files, compiled }
    }

    /// Renders with the parameters' values, and then those of the function, which win.
    pub fn render(
        &self,
        call: Call<'_>,
        mut values: TemplateValues,
        returned: impl IntoValues,
    ) -> Result<Rendered, PromptError> {
        values.append(returned.into_values()?);
        self.render_values(values, call.context.limits().result_bytes)
    }

    fn render_values(
        &self,
        values: TemplateValues,
        most_bytes: usize,
    ) -> Result<Rendered, PromptError> {
        let environment = self.compiled.get_or_init(|| compile(self.files));
        let environment = environment.as_ref().map_err(without_values)?;
        let main = self.files.first().map_or("", |&(name, _)| name);
        let written = sheet::write(most_bytes, |sheet| {
            let template = environment.get_template(main)?;
            template
                .render_captured_to(Value::from_object(values::Scope(values)), sheet)
                .map(drop)
        });
        written.map_err(|error| without_values(&error))
    }
}

fn compile(files: &[(&'static str, &'static str)]) -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    // A line that holds only a tag leaves nothing behind, and a partial keeps its last line end.
    let mut syntax = SyntaxConfig::builder();
    syntax
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true);
    environment.set_syntax(syntax.build()?);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    // Variables were checked at compile time, so what is undefined is a field that a value lacks.
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    absent::teach(&mut environment);
    environment.set_formatter(print);
    environment.add_filter("untrusted", untrusted);
    environment.add_function("new_message", |role: &str| {
        sheet::start_message(if role == "assistant" {
            Role::Assistant
        } else {
            Role::User
        });
    });
    for (name, text) in files {
        environment.add_template(name, text)?;
    }
    Ok(environment)
}

fn print(output: &mut Output<'_>, _: &mut State<'_, '_>, value: &Value) -> Result<(), Error> {
    sheet::keep_whole(|| match (value.as_str(), value.kind()) {
        (Some(text), _) => output.write_str(text),
        (_, ValueKind::None | ValueKind::Undefined) => Ok(()),
        // As callers write them; minijinja follows Python.
        (_, ValueKind::Bool) => write!(output, "{}", value.is_true()),
        _ => write!(output, "{value}"),
    })
    .map_err(Error::from)
}

fn untrusted(value: &Value, label: Option<&str>) -> Result<String, Error> {
    let label = label.unwrap_or("text");
    Ok(match value.as_str() {
        Some(text) => crate::model::content::untrusted(label, text),
        None if value.is_undefined() => return Err(minijinja::ErrorKind::UndefinedError.into()),
        None if absent::is_none(value) => String::new(),
        None => crate::model::content::untrusted(label, value.to_string()),
    })
}

/// minijinja's details can quote a value, so only the place and the kind are logged.
fn without_values(error: &Error) -> PromptError {
    let causes = std::iter::successors(Some(error), |&error| {
        std::error::Error::source(error)?.downcast_ref::<Error>()
    });
    let error = causes.last().unwrap_or(error);
    let (name, line) = (
        error.name().unwrap_or("template"),
        error.line().unwrap_or(1),
    );
    PromptError::internal(match error.kind() {
        minijinja::ErrorKind::WriteFailure => {
            format!("{name}: the result is over the `result_bytes` limit")
        }
        kind => format!("{name}:{line}: {kind}"),
    })
}

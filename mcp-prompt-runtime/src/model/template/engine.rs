//! Setting up minijinja for prompts, and printing a value.

use std::sync::LazyLock;

use mcp_prompt_checks::template::{END_LINE, NEW_MESSAGE};
use minijinja::{
    AutoEscape, Environment, Error, Output, State, UndefinedBehavior, Value, syntax::SyntaxConfig,
    value::Object,
};

use super::{
    absent,
    attachment::{Attachment, is_attached},
    budget,
    compiled::explained,
    filters, guards, output,
    text::text,
};
use crate::model::content::Role;

/// The value of the global [`END_LINE`].
#[derive(Debug)]
struct EndLine;

impl Object for EndLine {}

/// An environment with no templates yet. Its copies share their filters.
pub(super) fn environment() -> Environment<'static> {
    static SHARED: LazyLock<Environment<'static>> = LazyLock::new(configured);
    SHARED.clone()
}

fn configured() -> Environment<'static> {
    let mut environment = Environment::new();
    // A partial keeps its last line end.
    let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build();
    environment.set_syntax(syntax.unwrap_or_default());
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    // Variables were checked beforehand, so what is undefined is a field that a value lacks.
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    // Errors then name that field.
    environment.set_debug(true);
    environment.set_fuel(Some(budget::fuel(0)));
    environment.set_formatter(print);
    environment.add_global(END_LINE, Value::from_object(EndLine));
    environment.add_function(NEW_MESSAGE, |role: &str| match role {
        "assistant" => output::start_message(Role::Assistant),
        _ => output::start_message(Role::User),
    });
    absent::add_to(&mut environment);
    filters::add_to(&mut environment);
    guards::add_to(&mut environment);
    environment
}

fn print(output: &mut Output<'_>, state: &mut State<'_, '_>, value: &Value) -> Result<(), Error> {
    if let Some(text) = value.as_str() {
        return match output::write_value(output, text)? {
            true => Ok(()),
            false => guards::charge_for_capture(state, text.len()),
        };
    }
    if let Some(attachment) = value.downcast_object_ref::<Attachment>() {
        return match output::write_value(output, "")? {
            true => output::attach(attachment),
            false => Err(explained(
                "content cannot be printed inside a macro, or a `set`, `filter` or `call` block",
            )),
        };
    }
    if value.downcast_object_ref::<EndLine>().is_some() {
        return output::end_line(output);
    }
    if is_attached(value) {
        return value.try_iter()?.try_for_each(|item| {
            budget::charge(state, 1)?;
            print(output, state, &item)
        });
    }
    print(output, state, &text(state, value)?)
}

//! `None` in a template. It is not minijinja's undefined, so that a misspelt field can be an error.

use std::{fmt, sync::Arc};

use minijinja::{
    Environment, State, Value, filters,
    value::{Object, ObjectRepr, Rest},
};

/// Empty text, an empty list and false, as are all its fields.
#[derive(Debug)]
struct Absent;

impl Object for Absent {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Iterable
    }

    fn get_value(self: &Arc<Self>, _: &Value) -> Option<Value> {
        Some(Value::from_dyn_object(self.clone()))
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

pub(crate) fn absent() -> Value {
    Value::from_object(Absent)
}

/// Whether the value is absent, or the template's own `none`.
pub(super) fn is_none(value: &Value) -> bool {
    value.is_none() || value.downcast_object_ref::<Absent>().is_some()
}

/// The value, with the engine's `none` in place of an absent one, as comparisons need it.
pub(super) fn as_none(value: &Value) -> Value {
    match is_none(value) {
        true => Value::from(()),
        false => value.clone(),
    }
}

/// Makes the built-ins that look for a missing value find this one.
pub(super) fn add_to(environment: &mut Environment<'_>) {
    let default = |state: &State<'_, '_>, value: &Value, rest: Rest<Value>| match is_none(value) {
        true => filters::default(state, &Value::UNDEFINED, rest),
        false => filters::default(state, value, rest),
    };
    environment.add_filter("default", default);
    environment.add_filter("d", default);
    let is_undefined = |value: &Value| value.is_undefined() || is_none(value);
    environment.add_test("none", is_none);
    environment.add_test("undefined", is_undefined);
    environment.add_test("defined", move |value: &Value| !is_undefined(value));
}

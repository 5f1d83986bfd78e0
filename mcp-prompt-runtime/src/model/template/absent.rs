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

/// An `Option` inside a `Serialize` value arrives as none.
pub(super) fn is_none(value: &Value) -> bool {
    value.is_none() || value.downcast_object_ref::<Absent>().is_some()
}

/// Makes the built-ins that look for a missing value find this one.
pub(super) fn teach(environment: &mut Environment<'_>) {
    let is_undefined = |value: &Value| value.is_undefined() || is_none(value);
    for name in ["default", "d"] {
        environment.add_filter(
            name,
            |state: &State<'_, '_>, value: &Value, rest: Rest<Value>| {
                filters::default(
                    state,
                    if is_none(value) {
                        &Value::UNDEFINED
                    } else {
                        value
                    },
                    rest,
                )
            },
        );
    }
    environment.add_test("none", is_none);
    environment.add_test("undefined", is_undefined);
    environment.add_test("defined", move |value: &Value| !is_undefined(value));
}

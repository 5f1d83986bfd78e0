//! Comparing with a lock file whose JSON schemas were written without their limits.

use serde_json::{Value, json};

use super::contents::{Json, LockedPrompt};
use crate::model::arguments::json_schema::{for_each_schema, with_single_types};

const LIMITS: [&str; 11] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "uniqueItems",
    "minItems",
    "maxItems",
];

/// Gives `new` each schema of `old` that differs only in limits and in `null`.
pub(super) fn ignore_limits(new: &mut LockedPrompt, old: &LockedPrompt) {
    let arguments = new.arguments.iter_mut();
    for argument in arguments.filter(|argument| argument.value_type.is_json()) {
        let before = old.arguments.iter().find(|old| old.name == argument.name);
        if let Some(before) = before
            && unlimited(before.schema.value()) == unlimited(argument.schema.value())
        {
            argument.schema = Json::of(before.schema.value());
        }
    }
    let as_schema = |definitions: &Json| unlimited(json!({"$defs": definitions.value()}));
    if let (Some(before), Some(after)) = (&old.definitions, &mut new.definitions)
        && as_schema(before) == as_schema(after)
    {
        *after = Json::of(before.value());
    }
}

fn unlimited(schema: Value) -> Value {
    let mut schema = with_single_types(schema);
    for_each_schema(&mut schema, |schema| {
        for keyword in LIMITS {
            schema.remove(keyword);
        }
    });
    schema
}

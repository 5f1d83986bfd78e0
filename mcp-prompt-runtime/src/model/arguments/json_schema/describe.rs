//! The JSON Schema of a prompt's arguments. It promises only what reading them enforces.

use std::ops::Bound;

use serde_json::{Map, Value, json};

use crate::model::arguments::{Argument, Format, Input, list, range::Range};

pub(crate) fn input_schema(arguments: &[Argument]) -> Value {
    let property = |argument: &Argument| (argument.name().to_owned(), property(argument));
    let properties: Map<_, _> = arguments.iter().map(property).collect();
    let mut schema =
        json!({"type": "object", "properties": properties, "additionalProperties": false});
    let required = arguments.iter().filter(|argument| argument.is_required());
    let required: Vec<_> = required.map(Argument::name).collect();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    for argument in arguments {
        if let Format::Json(json) = &argument.format {
            for (name, definition) in json.schema["$defs"].as_object().into_iter().flatten() {
                schema["$defs"][name] = definition.clone();
            }
        }
    }
    schema
}

fn property(argument: &Argument) -> Value {
    let mut schema = item(argument);
    if argument.is_list {
        schema = json!({"type": "array", "items": schema});
    }
    let lengths = match argument.format {
        _ if argument.is_list => Some(["minItems", "maxItems"]),
        Format::Text | Format::Named(_) | Format::Custom => Some(["minLength", "maxLength"]),
        _ => None,
    };
    if let Some([least, most]) = lengths {
        if argument.is_required() && !argument.allow_empty {
            schema[least] = 1.into();
        }
        if let Some(max_len) = argument.max_len() {
            schema[most] = max_len.into();
        }
    }
    let described = match (&argument.format, argument.description()) {
        // The schema has no other place for the type's name.
        (Format::Named(_), _) if !argument.is_list => argument.listed_description(),
        (_, description) => description.map(str::to_owned),
    };
    let annotations = [
        ("title", argument.title().map(Value::from)),
        ("description", described.map(Value::from)),
        ("default", default(argument)),
    ];
    for (keyword, value) in annotations {
        if let Some(value) = value {
            schema[keyword] = value;
        }
    }
    schema
}

fn item(argument: &Argument) -> Value {
    match &argument.format {
        Format::Text | Format::Named(_) | Format::Custom => json!({"type": "string"}),
        Format::Bool => json!({"type": "boolean"}),
        Format::Choice(_) => {
            json!({"type": "string", "enum": argument.choices().collect::<Vec<_>>()})
        }
        Format::Integer(limits) => bounded("integer", Some(argument.range_within(limits()))),
        Format::Float => bounded("number", argument.options().range),
        Format::Json(json) => {
            let keywords = json.schema.as_object().cloned().into_iter().flatten();
            keywords.filter(|(keyword, _)| keyword != "$defs").collect()
        }
    }
}

/// The schema of a number of this `type`.
pub(crate) fn bounded(kind: &str, range: Option<Range>) -> Value {
    /// JavaScript rounds larger integers, and they differ between platforms for `usize`.
    const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

    let mut schema = json!({"type": kind});
    let ends = range.into_iter().flat_map(|range| {
        [
            (range.start, "minimum", "exclusiveMinimum"),
            (range.end, "maximum", "exclusiveMaximum"),
        ]
    });
    for (bound, inclusive, exclusive) in ends {
        let (keyword, number) = match bound {
            Bound::Included(number) => (inclusive, number),
            Bound::Excluded(number) => (exclusive, number),
            Bound::Unbounded => continue,
        };
        if number.as_f64().abs() <= LARGEST_EXACT {
            schema[keyword] = number.to_string().parse().unwrap_or_default();
        }
    }
    schema
}

fn default(argument: &Argument) -> Option<Value> {
    let typed = |text: &str| match &argument.format {
        Format::Integer(_) | Format::Float | Format::Bool => serde_json::from_str(text).ok(),
        Format::Json(json) if !json.is_string() => {
            Some(serde_json::from_str(text).unwrap_or_else(|_| text.into()))
        }
        _ => Some(Value::from(text)),
    };
    let text = argument.default_text()?;
    if !argument.is_list {
        return typed(text);
    }
    let items = list::items(Input::new(argument, text)).ok()?;
    items.iter().map(|item| typed(item)).collect()
}

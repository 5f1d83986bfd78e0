//! The JSON Schema of a prompt's arguments. It promises only what reading them enforces.

use std::ops::Bound;

use serde_json::{Map, Value, json};

use super::{Argument, Values, format::Format, list, number::Range, parser::Site};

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
            for (name, definition) in &json.definitions {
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
        Format::Integer(limits) => {
            let range = argument
                .allowed()
                .map_or(limits(), |own| own.within(limits()));
            bounded("integer", Some(range))
        }
        Format::Float => bounded("number", argument.allowed()),
        Format::Json(json) if json.schema.is_object() => json.schema.clone(),
        Format::Json(_) => json!({}),
    }
}

fn bounded(kind: &str, range: Option<Range>) -> Value {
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
        let is_exact = |json: &Value| json.as_f64().is_some_and(|n| n.abs() <= LARGEST_EXACT);
        if let Some(number) = number.to_json().filter(is_exact) {
            schema[keyword] = number;
        }
    }
    schema
}

fn default(argument: &Argument) -> Option<Value> {
    let typed = |text: &str| match &argument.format {
        Format::Integer(_) | Format::Float | Format::Bool => serde_json::from_str(text).ok(),
        Format::Json(json) if json.schema["type"] != "string" => {
            Some(serde_json::from_str(text).unwrap_or_else(|_| text.into()))
        }
        _ => Some(Value::from(text)),
    };
    let text = argument.default_text()?;
    if !argument.is_list {
        return typed(text);
    }
    let values = Values::default();
    let items = list::items(text, Site::of_default(argument, &values)).ok()?;
    items.into_iter().map(typed).collect()
}

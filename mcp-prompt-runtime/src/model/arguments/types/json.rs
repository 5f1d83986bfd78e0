//! Types that serde reads from JSON.

use std::sync::Arc;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::choice::{self, Variant};
use crate::{
    json::{self, Unparsed},
    model::arguments::{
        Argument, Format, Input,
        json_schema::{
            Aliases, Constraints, SerdeNames, is_required, string_choices, with_single_types,
        },
        tidy::trimmed,
    },
};

/// What is known about a `Deserialize` type.
pub struct JsonFormat {
    /// With `$defs`, if the type is recursive.
    pub(crate) schema: Value,
    pub(crate) variants: Vec<Variant>,
    /// `null` is one of its values, so a list keeps it.
    pub(crate) takes_null: bool,
}

impl Argument {
    /// A required argument that serde reads from JSON, or from bare text for a string-like type.
    /// The limits in its schema are enforced.
    pub fn json<T: DeserializeOwned + JsonSchema + 'static>(name: impl Into<String>) -> Self {
        let settings = SchemaSettings::draft2020_12().with(|set| set.inline_subschemas = true);
        let mut generator = settings.into_generator();
        let mut schema = generator.subschema_for::<T>().to_value();
        for (name, definition) in generator.take_definitions(true) {
            schema["$defs"][name] = definition;
        }
        Self::json_with_schema::<T>(name.into(), schema)
    }

    /// For a type that has no `JsonSchema`.
    pub(crate) fn json_without_schema<T: DeserializeOwned + 'static>(name: &str) -> Self {
        let schema = match SerdeNames::of::<T>().is_string {
            true => json!({"type": "string"}),
            false => json!({}),
        };
        Self::json_with_schema::<T>(name.to_owned(), schema)
    }

    fn json_with_schema<T: DeserializeOwned + 'static>(name: String, schema: Value) -> Self {
        let format = JsonFormat::of::<T>(schema.clone());
        let format = Format::Json(Arc::new(format));
        match Constraints::new(schema) {
            Ok(limits) => Self::with_parser(name, format, move |input| read::<T>(input, &limits)),
            Err(limit) => Self::with_parser::<T>(name, format, |input| Err(input.unexpected()))
                .with_problem(format!(
                    "has {limit} in its schema, which cannot be enforced; use `validate` instead"
                )),
        }
    }
}

fn read<T: DeserializeOwned>(input: Input<'_>, limits: &Constraints) -> Result<T, String> {
    let check = |json: &Value| limits.check(json, Some(&Aliases::of::<T>(json, input.text.len())));
    let from_string = |text: &str| {
        let json = Value::from(text);
        let value = T::deserialize(&json).ok()?;
        Some(check(&json).map(|()| value))
    };
    // A string in a tool call stays one if the type takes one. If not, it may hold JSON.
    if input.is_json_string
        && let Some(result) = from_string(input.text)
    {
        return result;
    }
    let (text, format) = (trimmed(input.text), &input.argument.format);
    let mended = json::mend_surrogates(text);
    let source = mended.as_deref().unwrap_or(text);
    let parsed = json::parse::<T>(source, input.json_depth)
        .and_then(|value| Ok((value, json::parse(source, input.json_depth)?)));
    let is_string = matches!(format, Format::Json(json) if json.is_string());
    match parsed {
        Ok((value, json)) => check(&json).map(|()| value),
        // PHP sends an empty map as an empty list.
        Err(_) if text == "[]" && !is_string => {
            let value = T::deserialize(json!({})).map_err(|_| input.unexpected())?;
            check(&json!({})).map(|()| value)
        }
        Err(unparsed) if text.starts_with(['{', '[']) && !is_string => Err(match unparsed {
            Unparsed::TooDeep => input.too_deep(),
            Unparsed::NotJson => "is not well-formed JSON".to_owned(),
            Unparsed::WrongShape => input.unexpected(),
        }),
        Err(_) if format.variants().is_empty() => {
            from_string(text).unwrap_or_else(|| Err(input.unexpected()))
        }
        // What is no listed name may still be a serde alias.
        Err(_) => match choice::listed_name(format.variants(), text) {
            Ok(name) => from_string(name).unwrap_or_else(|| Err(input.unexpected())),
            Err(refusal) => from_string(text).unwrap_or(Err(refusal)),
        },
    }
}

impl JsonFormat {
    fn of<T: DeserializeOwned>(schema: Value) -> Self {
        let schema = with_single_types(schema);
        let names = string_choices(&schema, SerdeNames::of::<T>().variants);
        Self {
            variants: names.iter().flatten().copied().map(Variant::new).collect(),
            schema: match names {
                Some(names) => json!({"type": "string", "enum": names}),
                None => schema,
            },
            takes_null: T::deserialize(Value::Null).is_ok(),
        }
    }

    pub(crate) fn is_string(&self) -> bool {
        self.schema["type"] == "string"
    }

    /// What a value must be, worded to follow "must be".
    pub(crate) fn hint(&self) -> Option<String> {
        let schema = &self.schema;
        let field = |(name, property): (&String, &Value)| {
            let kind = property["type"].as_str().unwrap_or("JSON");
            match is_required(schema, name) {
                true => format!("{name} ({kind})"),
                false => format!("{name} ({kind}, optional)"),
            }
        };
        Some(
            match (schema["type"].as_str(), schema["properties"].as_object()) {
                (None, _) => "JSON of the right shape".to_owned(),
                (Some("string"), _) => format!("a valid {}", schema["format"].as_str()?),
                (Some("object"), Some(properties)) if !properties.is_empty() => {
                    let mut fields: Vec<_> = properties.iter().map(field).collect();
                    // The map's own order depends on serde_json's features.
                    fields.sort();
                    format!("a JSON object with {}", fields.join(", "))
                }
                (Some(kind), _) => format!("a JSON {kind}"),
            },
        )
    }
}

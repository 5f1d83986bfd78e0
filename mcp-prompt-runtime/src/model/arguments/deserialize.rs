//! Arguments that serde reads, and what schemars can say about them.

use std::sync::Arc;

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{
    choice::{self, Variant},
    expected::Expected,
    format::Format,
    list,
    parser::{Owned, Site},
    tidy::trimmed,
};
use crate::json::{self, Unparsed};

/// What is known about a `Deserialize` type.
pub struct JsonFormat {
    pub(super) schema: Value,
    /// What a recursive type's schema refers to.
    pub(super) definitions: Map<String, Value>,
    pub(super) variants: Vec<Variant>,
    pub(super) hint: Option<String>,
}

impl<T: DeserializeOwned> Owned<T> {
    /// For a type that has no schema.
    pub(crate) fn through_serde() -> (Self, Format) {
        let schema = if Expected::by::<T>().is_string {
            json!({"type": "string"})
        } else {
            json!({})
        };
        (Self::new(parse), format(schema, Map::new(), &[]))
    }

    pub(crate) fn through_serde_with_schema() -> (Self, Format)
    where
        T: JsonSchema,
    {
        let settings = SchemaSettings::draft2020_12().with(|set| set.inline_subschemas = true);
        let mut generator = settings.into_generator();
        let schema = generator.subschema_for::<T>().to_value();
        let declared = Expected::by::<T>().variants;
        (
            Self::new(parse),
            format(schema, generator.take_definitions(true), declared),
        )
    }
}

fn parse<T: DeserializeOwned>(text: &str, site: Site<'_>) -> Result<T, String> {
    let text = trimmed(text);
    let unparsed = match json::parse(text, site.json_depth) {
        Ok(value) => return Ok(value),
        Err(unparsed) => unparsed,
    };
    let format = &site.argument.format;
    let is_textual = matches!(format, Format::Json(json) if json.schema["type"] == "string");
    if text.starts_with(['{', '[']) && !is_textual {
        return Err(match unparsed {
            Unparsed::TooDeep => list::too_deep(site),
            Unparsed::NotJson => "is not well-formed JSON".to_owned(),
            Unparsed::WrongShape => site.unexpected(),
        });
    }
    let variants = format.variants();
    let bare = choice::find(variants, text).unwrap_or(text);
    T::deserialize(Value::from(bare)).map_err(|_| match variants {
        [] => site.unexpected(),
        _ => choice::refusal(variants.iter().map(|variant| &*variant.name), text),
    })
}

fn format(mut schema: Value, mut definitions: Map<String, Value>, declared: &[&str]) -> Format {
    for schema in definitions.values_mut().chain([&mut schema]) {
        if let Ok(schema) = <&mut Schema>::try_from(schema) {
            use schemars::transform::Transform;
            RecursiveTransform(drop_unenforced).transform(schema);
        }
    }
    let mut names = string_constants(&schema).unwrap_or_default();
    // schemars moves documented variants to the end; serde knows the order.
    names.sort_by_key(|name| declared.iter().position(|known| known == name));
    let variants: Vec<_> = names.iter().copied().map(Variant::new).collect();
    if !names.is_empty() {
        schema = json!({"type": "string", "enum": names});
    }
    let hint = hint(&schema);
    Format::Json(Arc::new(JsonFormat {
        schema,
        definitions,
        variants,
        hint,
    }))
}

/// serde checks none of the limits that `#[schemars(..)]` can add.
fn drop_unenforced(schema: &mut Schema) {
    const UNENFORCED: [&str; 11] = [
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "minLength",
        "maxLength",
        "pattern",
        "uniqueItems",
        "contains",
        "minContains",
    ];
    for keyword in UNENFORCED {
        schema.remove(keyword);
    }
    if schema.get("prefixItems").is_none() {
        schema.remove("minItems");
        schema.remove("maxItems");
    }
    let format = schema.get("format").and_then(Value::as_str);
    if format.is_some_and(|format| format.starts_with("uint")) {
        schema.insert("minimum".to_owned(), 0.into());
    }
}

/// The strings that the schema allows, if it allows nothing else.
fn string_constants(schema: &Value) -> Option<Vec<&str>> {
    if let Some(constant) = schema.get("const") {
        return Some(vec![constant.as_str()?]);
    }
    if let Some(constants) = schema["enum"].as_array() {
        return constants.iter().map(Value::as_str).collect();
    }
    let alternatives = schema["oneOf"].as_array()?.iter().map(string_constants);
    Some(alternatives.collect::<Option<Vec<_>>>()?.concat())
}

fn hint(schema: &Value) -> Option<String> {
    let Some(kind) = schema["type"].as_str() else {
        return Some("JSON of the right shape".to_owned());
    };
    Some(match (kind, schema["properties"].as_object()) {
        ("string", _) => format!("a valid {}", schema["format"].as_str()?),
        ("object", Some(properties)) if !properties.is_empty() => {
            let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
            let field = |(name, property): (&String, &Value)| {
                let kind = &property["type"];
                let kind = kind.as_str().or(kind[0].as_str()).unwrap_or("JSON");
                let is_required = required.iter().any(|required| required == name);
                format!(
                    "{name} ({kind}{})",
                    if is_required { "" } else { ", optional" }
                )
            };
            let mut fields: Vec<_> = properties.iter().map(field).collect();
            // The map's own order depends on serde_json's features.
            fields.sort();
            format!("a JSON object with {}", fields.join(", "))
        }
        _ => format!("a JSON {kind}"),
    })
}

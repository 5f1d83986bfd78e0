//! A type's JSON Schema, reduced to the flat forms that elicitation allows, and checking answers.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::text_rules::{format_check, pattern};
use crate::{
    json::{self, WriteJson},
    model::arguments::expected::Expected,
};

pub(super) struct Form {
    fields: Vec<Field>,
    /// The type is one value, not a struct, and the form has one field for it.
    is_bare: bool,
}

struct Field {
    name: String,
    schema: Value,
    pattern: Option<regex_lite::Regex>,
    is_required: bool,
}

impl Form {
    pub(super) fn of<T: JsonSchema + DeserializeOwned>(key: &str) -> Result<Self, String> {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = T::json_schema(&mut settings.into_generator()).to_value();
        let mut form = Self::from_schema(key, &schema).map_err(|problem| {
            format!(
                "`{}` does not fit a form: {problem}",
                std::any::type_name::<T>()
            )
        })?;
        // schemars sorts properties and moves documented variants to the end; serde knows the order.
        let declared = Expected::by::<T>().fields;
        form.fields
            .sort_by_key(|field| declared.iter().position(|name| *name == field.name));
        for Field { name, schema, .. } in &mut form.fields {
            let at = if schema["type"] == "array" {
                "/items/enum"
            } else {
                "/enum"
            };
            if let Some(Value::Array(choices)) = schema.pointer_mut(at) {
                let declared = Expected::inside::<T>(name).variants;
                choices.sort_by_key(|choice| declared.iter().position(|name| choice == name));
            }
        }
        Ok(form)
    }

    fn from_schema(key: &str, schema: &Value) -> Result<Self, String> {
        let field = |name: &str, schema, is_required| {
            let pattern = pattern(without_null(schema)).map_err(|_| {
                format!("the `regex` of `{name}` is not one that regex-lite supports")
            })?;
            let schema = flat(schema).ok_or_else(|| {
                format!(
                    "`{name}` is not text, a number, a boolean, an enum of unit variants, \
                     or a list of such an enum"
                )
            })?;
            Ok::<_, String>(Field {
                name: name.to_owned(),
                schema,
                pattern,
                is_required,
            })
        };
        let is_plain_struct = schema["type"] == "object"
            && ["oneOf", "anyOf", "allOf"]
                .iter()
                .all(|key| schema.get(key).is_none())
            && schema
                .get("additionalProperties")
                .is_none_or(|extra| extra == false);
        if !is_plain_struct {
            let is_required =
                std::ptr::eq(without_null(schema), schema) && !schema["type"].is_array();
            return Ok(Self {
                fields: vec![field(key, schema, is_required)?],
                is_bare: true,
            });
        }
        let is_required =
            |name: &String| items(&schema["required"]).any(|required| required == name);
        let properties = schema["properties"].as_object().into_iter().flatten();
        let fields = properties.map(|(name, schema)| field(name, schema, is_required(name)));
        Ok(Self {
            fields: fields.collect::<Result<_, _>>()?,
            is_bare: false,
        })
    }

    pub(super) fn has_list(&self) -> bool {
        self.fields
            .iter()
            .any(|field| field.schema["type"] == "array")
    }

    pub(super) fn field_names(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.name.clone()).collect()
    }

    /// Its JSON Schema, as text, so that the fields keep their order.
    pub(super) fn schema(&self) -> String {
        let required = self.fields.iter().filter(|field| field.is_required);
        json::to_string(|out| {
            out.raw(r#"{"type":"object","properties":"#).object(|out| {
                for field in &self.fields {
                    out.raw(",")
                        .string(&field.name)
                        .raw(":")
                        .value(&field.schema);
                }
            });
            out.raw(r#","required":"#)
                .value(&required.map(|f| &f.name).collect::<Vec<_>>());
            out.raw("}");
        })
    }

    /// The value to deserialise, if `content` meets everything that the form showed.
    pub(super) fn read(&self, content: &Value) -> Option<Value> {
        let mut values = Map::new();
        for Field {
            name,
            schema,
            pattern,
            is_required,
        } in &self.fields
        {
            let value = &content[name];
            // Hosts send an empty string for an optional field that was left alone.
            if value.is_null() || (!is_required && value == "") {
                if *is_required {
                    return None;
                }
            } else {
                if let (Some(pattern), Some(text)) = (pattern, value.as_str())
                    && !pattern.is_match(text)
                {
                    return None;
                }
                values.insert(name.clone(), checked(value, schema)?);
            }
        }
        match self.is_bare {
            true => Some(values.into_values().next().unwrap_or_default()),
            false => (content.is_object() || content.is_null()).then_some(Value::Object(values)),
        }
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// The schema inside an `Option`, where schemars writes one as `anyOf`.
fn without_null(schema: &Value) -> &Value {
    match schema["anyOf"].as_array().map(Vec::as_slice) {
        Some([some, none]) if none["type"] == "null" => some,
        _ => schema,
    }
}

fn choices(schema: &Value) -> Option<Vec<Value>> {
    let mut choices: Vec<_> = items(&schema["enum"])
        .chain(schema.get("const"))
        .cloned()
        .collect();
    for variant in items(&schema["oneOf"]) {
        choices.extend(self::choices(variant)?);
    }
    choices.retain(|choice| !choice.is_null());
    (!choices.is_empty() && choices.iter().all(Value::is_string)).then_some(choices)
}

fn flat(outer: &Value) -> Option<Value> {
    let schema = without_null(outer);
    let named = items(&schema["type"])
        .chain([&schema["type"]])
        .filter_map(Value::as_str);
    let types: Vec<_> = named.filter(|name| *name != "null").collect();
    let (mut flat, keywords): (_, &[_]) = match (choices(schema), types.as_slice()) {
        (Some(choices), _) => (json!({"type": "string", "enum": choices}), &[]),
        (None, ["string"]) => (json!({"type": "string"}), &["minLength", "maxLength"]),
        (None, [kind @ ("integer" | "number")]) => (json!({"type": kind}), &["minimum", "maximum"]),
        (None, ["boolean"]) => (json!({"type": "boolean"}), &[]),
        (None, ["array"]) => {
            let items = json!({"type": "string", "enum": choices(&schema["items"])?});
            (
                json!({"type": "array", "items": items}),
                &["minItems", "maxItems"],
            )
        }
        _ => return None,
    };
    for keyword in keywords.iter().chain(&["title", "description", "default"]) {
        let value = outer.get(keyword).or(schema.get(keyword));
        if let Some(value) = value.filter(|value| !value.is_null()) {
            flat[keyword] = value.clone();
        }
    }
    if format_check(schema).is_some() {
        flat["format"] = schema["format"].clone();
    }
    Some(flat)
}

fn checked(value: &Value, schema: &Value) -> Option<Value> {
    let within = |size: f64, least: &str, most: &str| {
        schema[least].as_f64().is_none_or(|least| size >= least)
            && schema[most].as_f64().is_none_or(|most| size <= most)
    };
    let fits = match (schema["type"].as_str()?, value) {
        ("string", Value::String(text)) => {
            within(text.chars().count() as f64, "minLength", "maxLength")
                && format_check(schema).is_none_or(|is_valid| is_valid(text))
                && schema["enum"]
                    .as_array()
                    .is_none_or(|choices| choices.contains(value))
        }
        ("integer", Value::Number(number)) if number.is_f64() => {
            // JSON Schema counts `5.0` as an integer, and serde does not.
            let whole = number
                .as_f64()
                .filter(|n| n.fract() == 0.0 && n.abs() < 2f64.powi(53))?;
            return checked(&json!(whole as i64), schema);
        }
        ("integer" | "number", Value::Number(number)) => {
            within(number.as_f64()?, "minimum", "maximum")
        }
        ("boolean", Value::Bool(_)) => true,
        ("array", Value::Array(list)) => {
            within(list.len() as f64, "minItems", "maxItems")
                && list
                    .iter()
                    .all(|item| checked(item, &schema["items"]).is_some())
        }
        _ => false,
    };
    fits.then(|| value.clone())
}

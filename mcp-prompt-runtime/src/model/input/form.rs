//! A type's JSON Schema, reduced to the flat forms that elicitation allows, and checking answers.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{
    json::{self, WriteJson},
    model::arguments::{
        json_schema::{
            Constraints, SerdeNames, bounded, elements, properties, string_choices,
            with_single_types,
        },
        range::Range,
    },
};

pub(super) struct Form {
    fields: Vec<Field>,
    /// The type is one value, not a struct, and the form has one field for it.
    is_bare: bool,
}

struct Field {
    name: String,
    /// What the form shows.
    schema: Value,
    /// Every declared limit, with those that a form cannot show.
    constraints: Constraints,
    is_required: bool,
}

impl Form {
    pub(super) fn of<T: JsonSchema + DeserializeOwned>(key: &str) -> Result<Self, String> {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = T::json_schema(&mut settings.into_generator()).to_value();
        Self::from_schema::<T>(key, schema).map_err(|problem| {
            let name = std::any::type_name::<T>();
            format!("`{name}` does not fit a form: {problem}")
        })
    }

    fn from_schema<T: DeserializeOwned>(key: &str, declared: Value) -> Result<Self, String> {
        let schema = with_single_types(declared);
        let is_plain_struct = schema["type"] == "object"
            && ["oneOf", "anyOf", "allOf"]
                .iter()
                .all(|key| schema.get(key).is_none())
            && schema
                .get("additionalProperties")
                .is_none_or(|extra| extra == false);
        if !is_plain_struct {
            let is_required = T::deserialize(Value::Null).is_err();
            return Ok(Self {
                fields: vec![Field::new::<T>(key, &schema, is_required)?],
                is_bare: true,
            });
        }
        let mut fields = Vec::new();
        for (name, property) in properties(&schema) {
            let is_required = elements(&schema["required"]).any(|required| required == name);
            fields.push(Field::new::<T>(name, property, is_required)?);
        }
        // schemars sorts the properties; serde knows their order.
        let declared = SerdeNames::of::<T>().fields;
        fields.sort_by_key(|field| declared.iter().position(|name| *name == field.name));
        let is_bare = false;
        Ok(Self { fields, is_bare })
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

    /// The value to deserialise, if `content` meets every declared limit.
    pub(super) fn read(&self, content: &Value) -> Option<Value> {
        let mut values = Map::new();
        for field in &self.fields {
            let value = &content[&field.name];
            // Hosts send an empty string for an optional field that was left alone.
            if !field.is_required && (value.is_null() || value == "") {
                continue;
            }
            let value = typed(value, &field.schema)?;
            field.constraints.check(&value, None).ok()?;
            values.insert(field.name.clone(), value);
        }
        match self.is_bare {
            true => Some(values.into_values().next().unwrap_or_default()),
            false => (content.is_object() || content.is_null()).then_some(Value::Object(values)),
        }
    }
}

impl Field {
    /// The field of the form for a `T`.
    fn new<T: DeserializeOwned>(
        name: &str,
        schema: &Value,
        is_required: bool,
    ) -> Result<Self, String> {
        let constraints = Constraints::new(schema.clone())
            .map_err(|limit| format!("`{name}` has {limit}, which cannot be enforced"))?;
        let schema = flat(schema, SerdeNames::of_field::<T>(name).variants).ok_or_else(|| {
            format!(
                "`{name}` is not text, a number, a boolean, an enum of unit variants, \
                 or a list of such an enum"
            )
        })?;
        Ok(Self {
            name: name.to_owned(),
            schema,
            constraints,
            is_required,
        })
    }
}

/// As much of a schema as a form can show, if it can show the type.
fn flat(schema: &Value, variants: &[&str]) -> Option<Value> {
    let choice =
        |schema| Some(json!({"type": "string", "enum": string_choices(schema, variants)?}));
    let (mut flat, counts): (_, &[_]) = match (choice(schema), schema["type"].as_str()) {
        (Some(choice), _) => (choice, &[]),
        (_, Some("string")) => (json!({"type": "string"}), &["minLength", "maxLength"]),
        (_, Some(kind @ ("integer" | "number"))) => (flat_number(kind, schema), &[]),
        (_, Some("boolean")) => (json!({"type": "boolean"}), &[]),
        (_, Some("array")) => {
            let list = json!({"type": "array", "items": choice(&schema["items"])?});
            (list, &["minItems", "maxItems"])
        }
        _ => return None,
    };
    // Clients read a count as 32 bits, and no answer reaches a larger one.
    let is_small = |count: u64| count <= u32::MAX.into();
    let counts = counts
        .iter()
        .filter(|&key| schema[key].as_u64().is_some_and(is_small));
    for keyword in counts.chain(&["title", "description", "default"]) {
        if let Some(value) = schema.get(keyword) {
            flat[keyword] = value.clone();
        }
    }
    if let Some(format @ ("email" | "uri" | "date" | "date-time")) = schema["format"].as_str() {
        flat["format"] = format.into();
    }
    Some(flat)
}

/// A form has only inclusive bounds, so each bound is shown as the nearest such one.
fn flat_number(kind: &str, schema: &Value) -> Value {
    let (exact, mut flat) = (
        bounded(kind, Range::of_schema(schema)),
        json!({"type": kind}),
    );
    let ends = [
        ("minimum", "exclusiveMinimum", 1.0),
        ("maximum", "exclusiveMaximum", -1.0),
    ];
    for (inclusive, exclusive, inward) in ends {
        let Some(bound) = exact.get(inclusive).or(exact.get(exclusive)) else {
            continue;
        };
        flat[inclusive] = match bound.as_f64().map(|bound| bound * inward) {
            Some(bound) if kind == "integer" => {
                let is_excluded = exact.get(exclusive).is_some();
                let nearest = if is_excluded {
                    bound.floor() + 1.0
                } else {
                    bound.ceil()
                };
                json!((nearest * inward) as i64)
            }
            _ => bound.clone(),
        };
    }
    flat
}

/// The value, if it has the type that the form showed.
fn typed(value: &Value, schema: &Value) -> Option<Value> {
    let fits = match (schema["type"].as_str()?, value) {
        ("string", Value::String(_)) => {
            let choices = schema["enum"].as_array();
            choices.is_none_or(|choices| choices.contains(value))
        }
        ("integer", Value::Number(number)) if number.is_f64() => {
            // JSON Schema counts `5.0` as an integer, and serde does not.
            let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 2f64.powi(53);
            return Some(json!(number.as_f64().filter(is_whole)? as i64));
        }
        ("integer" | "number", Value::Number(_)) | ("boolean", Value::Bool(_)) => true,
        ("array", Value::Array(list)) => {
            let mut items = list.iter();
            items.all(|item| typed(item, &schema["items"]).is_some())
        }
        _ => false,
    };
    fits.then(|| value.clone())
}

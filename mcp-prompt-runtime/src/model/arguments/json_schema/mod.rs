//! JSON Schema: describing arguments with it, and enforcing the limits that authors declare in it.

mod aliases;
mod constraints;
mod describe;
mod rereading;
mod serde_names;
mod string_formats;
mod tags;
mod variants;

pub(crate) use aliases::Aliases;
pub(crate) use constraints::Constraints;
#[cfg(feature = "input")]
pub(crate) use describe::bounded;
pub(crate) use describe::input_schema;
use schemars::{
    Schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Map, Value, json};
pub(crate) use serde_names::SerdeNames;

/// The elements of an array; none for any other value.
pub(crate) fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// The only values that a schema allows, if it names any.
fn listed(schema: &Value) -> impl Iterator<Item = &Value> {
    elements(&schema["enum"]).chain(schema.get("const"))
}

/// The name and schema of each field of an object.
pub(crate) fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

pub(crate) fn is_required(schema: &Value, field: &str) -> bool {
    elements(&schema["required"]).any(|required| required == field)
}

/// The schema of each item of an array, in order.
fn item_schemas(schema: &Value) -> impl Iterator<Item = &Value> {
    elements(&schema["prefixItems"]).chain(schema.get("items").into_iter().cycle())
}

/// The schemas of a map's values.
fn entry_schemas(schema: &Value) -> impl Iterator<Item = &Value> {
    let by_pattern = schema["patternProperties"].as_object().into_iter();
    (by_pattern.flat_map(Map::values)).chain(schema.get("additionalProperties"))
}

/// The part of `root` that a schema's `$ref` points to.
fn referred_to<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
}

/// Calls `visit` on a schema and on each schema inside it.
pub(crate) fn for_each_schema(root: &mut Value, visit: impl FnMut(&mut Schema)) {
    if let Ok(root) = <&mut Schema>::try_from(root) {
        RecursiveTransform(visit).transform(root);
    }
}

/// Gives each schema one `type`, and drops the `null` that schemars adds for an `Option`. Gemini's
/// API refuses a whole request over a list of types, and forms have none.
pub(crate) fn with_single_types(mut root: Value) -> Value {
    for_each_schema(&mut root, |schema| {
        let Some(schema) = schema.as_object_mut() else {
            return;
        };
        for keyword in ["anyOf", "oneOf"] {
            let Some(Value::Array(branches)) = schema.get_mut(keyword) else {
                continue;
            };
            let had_null = branches.len() > 1 && branches.iter().any(|one| one["type"] == "null");
            branches.retain(|branch| !had_null || branch["type"] != "null");
            if let (true, [Value::Object(only)]) = (had_null, branches.as_mut_slice()) {
                let mut merged = std::mem::take(only);
                schema.remove(keyword);
                merged.append(schema);
                *schema = merged;
            }
        }
        if let Some(Value::Array(names)) = schema.get_mut("enum") {
            names.retain(|name| !name.is_null());
        }
        schema.retain(|keyword, value| keyword != "default" || !value.is_null());
        if let Some(Value::Array(mut types)) = schema.get("type").cloned() {
            types.retain(|name| name != "null");
            schema.remove("type");
            let branches = types.iter().map(|name| json!({"type": name}));
            match types.as_slice() {
                [only] => schema.insert("type".to_owned(), only.clone()),
                _ => schema.insert("anyOf".to_owned(), branches.collect()),
            };
        }
    });
    root
}

/// The strings that a schema allows, in the order of `declared`, if it allows nothing else.
///
/// schemars moves documented variants to the end, so the order has to come from serde.
pub(crate) fn string_choices<'a>(schema: &'a Value, declared: &[&str]) -> Option<Vec<&'a str>> {
    let mut names: Vec<_> = listed(schema).map(Value::as_str).collect::<Option<_>>()?;
    for branch in elements(&schema["oneOf"]) {
        names.extend(string_choices(branch, &[])?);
    }
    names.sort_by_key(|name| declared.iter().position(|known| known == name));
    (!names.is_empty()).then_some(names)
}

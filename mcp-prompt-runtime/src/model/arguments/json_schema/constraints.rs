//! Enforcing the limits that `#[schemars(..)]` declares. serde checks only a value's shape.

use std::collections::{HashMap, HashSet};

use regex_lite::Regex;
use serde_json::{Map, Value};

use super::{
    Aliases, elements, for_each_schema, listed, string_formats::check_of, with_single_types,
};
use crate::model::arguments::range::{Number, Range};

/// Keywords that limit a value, and that nothing here checks.
const UNSUPPORTED: [&str; 7] = [
    "contains",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "not",
    "propertyNames",
    "unevaluatedItems",
];

/// A type's schema, ready for checking values.
pub(crate) struct Constraints {
    root: Value,
    patterns: HashMap<String, Regex>,
}

/// Whether a schema is known to be the one for a value. A serde alias is in no schema, so its value
/// is tried against each that it may stand for. A guess follows no `$ref`, which bounds the work.
#[derive(Clone, Copy, PartialEq)]
enum Match {
    Known,
    Guessed,
}

/// Whether a value that an `enum` keyword does not list can still have a schema's shape.
#[derive(Clone, Copy, PartialEq)]
enum Lists {
    Heeded,
    Ignored,
}

impl Constraints {
    /// Fails with the limit that cannot be enforced.
    pub(crate) fn new(schema: Value) -> Result<Self, String> {
        let mut root = with_single_types(schema);
        let (mut patterns, mut unsupported) = (HashMap::new(), None);
        for_each_schema(&mut root, |schema| {
            // serde enforces these two itself: an unsigned number, and a `NonZero`.
            let format = schema.get("format").and_then(Value::as_str);
            let is_unsigned = format.is_some_and(|format| format.starts_with("uint"));
            let is_signed = format.is_some_and(|format| format.starts_with("int"));
            if is_unsigned && schema.get("minimum").is_some_and(|least| least == 0) {
                schema.remove("minimum");
            }
            if is_signed && schema.get("not").is_some_and(|not| not["const"] == 0) {
                schema.remove("not");
            }
            if let Some(keyword) = UNSUPPORTED.iter().find(|&&key| schema.get(key).is_some()) {
                unsupported = Some(format!("the keyword `{keyword}`"));
            }
            if let Some(pattern) = schema.get("pattern").and_then(Value::as_str) {
                match Regex::new(pattern) {
                    Ok(regex) => drop(patterns.insert(pattern.to_owned(), regex)),
                    Err(error) => unsupported = Some(format!("the regex `{pattern}` ({error})")),
                }
            }
        });
        unsupported.map_or(Ok(Self { root, patterns }), Err)
    }

    /// Checks a value that has the right shape. The error follows the value's name. A form's
    /// answer has no `aliases`.
    pub(crate) fn check(&self, value: &Value, aliases: Option<&Aliases<'_>>) -> Result<(), String> {
        let check = Check {
            limits: self,
            aliases,
        };
        check.check_against(&self.root, value, Match::Known)
    }
}

/// The check of one value.
struct Check<'a> {
    limits: &'a Constraints,
    aliases: Option<&'a Aliases<'a>>,
}

impl Check<'_> {
    fn check_against(&self, schema: &Value, value: &Value, how: Match) -> Result<(), String> {
        if how == Match::Known && !value.is_null() {
            self.check_listed(schema, value)?;
        }
        match value {
            Value::Number(number) => check_number(schema, number)?,
            Value::String(text) => self.check_text(schema, text)?,
            Value::Array(items) => self.check_array(schema, items, how)?,
            Value::Object(fields) => self.check_object(schema, fields, how)?,
            Value::Null | Value::Bool(_) => return Ok(()),
        }
        let referred = self.referred_to(schema).filter(|_| how == Match::Known);
        for part in elements(&schema["allOf"]).chain(referred) {
            self.check_against(part, value, how)?;
        }
        for keyword in ["anyOf", "oneOf"] {
            let branches = || elements(&schema[keyword]);
            // serde takes the first variant that fits.
            let fitting = |lists| branches().find(|branch| self.has_shape(branch, value, lists));
            match fitting(Lists::Heeded)
                .or_else(|| branches().find(|branch| has_tag(branch, value)))
            {
                Some(branch) => self.check_against(branch, value, how)?,
                None => {
                    branches()
                        .try_for_each(|one| self.check_against(one, value, Match::Guessed))?;
                    // serde does not know the list of a `String`, and may have taken that variant.
                    if how == Match::Known
                        && let Some(branch) = fitting(Lists::Ignored)
                    {
                        self.check_against(branch, value, how)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn check_listed(&self, schema: &Value, value: &Value) -> Result<(), String> {
        // JSON Schema counts `1` and `1.0` as the same.
        let is_same = |one: &Value| {
            one == value || (one.is_f64() != value.is_f64() && one.as_f64() == value.as_f64())
        };
        let is_variant =
            |aliases: &Aliases<'_>| value.is_string() && aliases.is_variant(schema, value);
        if listed(schema).next().is_none()
            || listed(schema).any(is_same)
            || self.aliases.is_some_and(is_variant)
        {
            return Ok(());
        }
        let all: Vec<_> = listed(schema).map(Value::to_string).collect();
        Err(format!("must be one of {}", all.join(", ")))
    }

    fn referred_to(&self, schema: &Value) -> Option<&Value> {
        let pointer = schema["$ref"].as_str()?.strip_prefix('#')?;
        self.limits.root.pointer(pointer)
    }

    /// Whether a value has the type, tag and required fields of one variant of an enum.
    fn has_shape(&self, schema: &Value, value: &Value, lists: Lists) -> bool {
        let schema = self.referred_to(schema).unwrap_or(schema);
        let is_type = |name: &Value| match value {
            Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
            Value::String(_) => name == "string",
            Value::Array(_) => name == "array",
            Value::Object(_) => name == "object",
            Value::Bool(_) => name == "boolean",
            Value::Null => name == "null",
        };
        let is_listed = |names: &Value| elements(names).any(|name| name == value);
        let has_field = |name: &str| {
            let field = value.get(name);
            field.is_some_and(|field| self.has_shape(&schema["properties"][name], field, lists))
        };
        let mut required = elements(&schema["required"]).filter_map(Value::as_str);
        schema.get("type").is_none_or(is_type)
            && schema.get("const").is_none_or(|tag| tag == value)
            && (lists == Lists::Ignored || schema.get("enum").is_none_or(is_listed))
            && required.all(has_field)
    }

    fn check_text(&self, schema: &Value, text: &str) -> Result<(), String> {
        let length = text.chars().count();
        check_count(schema, ["minLength", "maxLength"], length, "characters")?;
        let format = schema["format"].as_str().unwrap_or_default();
        if check_of(format).is_some_and(|is_valid| !is_valid(text)) {
            return Err(format!("must be a valid {format}"));
        }
        let pattern = schema["pattern"].as_str();
        match pattern.and_then(|pattern| self.limits.patterns.get(pattern)) {
            Some(regex) if !regex.is_match(text) => Err(format!("must match `{regex}`")),
            _ => Ok(()),
        }
    }

    fn check_array(&self, schema: &Value, items: &[Value], how: Match) -> Result<(), String> {
        // serde also reads a struct from an array, which must not get around its fields' limits.
        for field in schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(Map::values)
        {
            let is_over = |item| self.check_against(field, item, Match::Guessed).is_err();
            if items.iter().any(is_over) {
                return Err("must be a JSON object".to_owned());
            }
        }
        check_count(schema, ["minItems", "maxItems"], items.len(), "items")?;
        if schema["uniqueItems"] == true && HashSet::<_>::from_iter(items).len() < items.len() {
            return Err("must not have an item twice".to_owned());
        }
        let schemas =
            elements(&schema["prefixItems"]).chain(schema.get("items").into_iter().cycle());
        let mut pairs = schemas.zip(items);
        let checked = pairs.try_for_each(|(schema, item)| self.check_against(schema, item, how));
        checked.map_err(|problem| format!("has an item that {problem}"))
    }

    fn check_object(
        &self,
        schema: &Value,
        fields: &Map<String, Value>,
        how: Match,
    ) -> Result<(), String> {
        let limits = ["minProperties", "maxProperties"];
        check_count(schema, limits, fields.len(), "entries")?;
        let is_unlisted = |&(name, _): &(&String, _)| schema["properties"].get(name).is_none();
        let unlisted = || fields.iter().filter(is_unlisted);
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = elements(&schema["required"]).any(|required| required == name);
            let is_alias = |(key, value): (&String, &Value)| {
                (self.aliases).is_none_or(|aliases| aliases.may_name(key, value, name))
            };
            match fields.get(name) {
                Some(value) => self.check_against(property, value, how),
                None if is_required && how == Match::Known && !unlisted().any(is_alias) => {
                    Err("is required".to_owned())
                }
                None if listed(property).next().is_some() => (unlisted()
                    .filter(|&entry| is_alias(entry)))
                .try_for_each(|(_, value)| self.check_against(property, value, how)),
                // Finding an alias costs more than checking a value, so it comes second.
                None => unlisted().try_for_each(|(key, value)| {
                    match self.check_against(property, value, Match::Guessed) {
                        Err(problem) if is_alias((key, value)) => Err(problem),
                        _ => Ok(()),
                    }
                }),
            }
            .map_err(|problem| format!("has a field `{name}` that {problem}"))?;
        }
        // The values of a map. Its keys are the caller's text, so the error leaves them out.
        let by_pattern = schema["patternProperties"].as_object().into_iter();
        let entries = by_pattern.flat_map(Map::values);
        for entry in entries.chain(schema.get("additionalProperties")) {
            let checked =
                unlisted().try_for_each(|(_, value)| self.check_against(entry, value, how));
            checked.map_err(|problem| format!("has an entry that {problem}"))?;
        }
        Ok(())
    }
}

/// Whether a value has the tag of this variant of an enum, whatever its other fields are called.
fn has_tag(variant: &Value, value: &Value) -> bool {
    let mut fields = variant["properties"].as_object().into_iter().flatten();
    fields.any(|(name, field)| field.get("const").is_some_and(|tag| value[name] == *tag))
}

fn check_number(schema: &Value, number: &serde_json::Number) -> Result<(), String> {
    if let Some(range) = Range::of_schema(schema)
        && !range.contains(Number::from_json(number))
    {
        return Err(format!("must be a number {range}"));
    }
    let Some(step) = schema["multipleOf"].as_number() else {
        return Ok(());
    };
    let is_multiple = match (number.as_i128(), step.as_i128()) {
        (Some(number), Some(step)) => number.checked_rem(step) == Some(0),
        // With a tolerance, since 0.3 is no exact multiple of 0.1 in binary.
        _ => number.as_f64().zip(step.as_f64()).is_some_and(|(n, step)| {
            let steps = n / step;
            (steps - steps.round()).abs() <= steps.abs() * 4.0 * f64::EPSILON
        }),
    };
    match is_multiple {
        true => Ok(()),
        false => Err(format!("must be a multiple of {step}")),
    }
}

fn check_count(schema: &Value, limits: [&str; 2], count: usize, unit: &str) -> Result<(), String> {
    match limits.map(|keyword| schema[keyword].as_u64()) {
        [Some(least), _] if least > count as u64 => Err(format!("needs {least} or more {unit}")),
        [_, Some(most)] if most < count as u64 => Err(format!("takes {most} or fewer {unit}")),
        _ => Ok(()),
    }
}

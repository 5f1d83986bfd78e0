//! Enforcing the limits that `#[schemars(..)]` declares. serde checks only a value's shape.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    ptr,
};

use regex_lite::Regex;
use serde_json::{Map, Value};

use super::{
    Aliases, elements, entry_schemas, for_each_schema, is_required, item_schemas, listed,
    properties, referred_to,
    string_formats::check_of,
    tags,
    variants::{NULLABLE, Survey, Variants},
    with_single_types,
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

/// Ends the error for a value that serde may have read as any of several variants.
const AMBIGUOUS: &str = ", as it may be any of several variants and must keep the limits of each";

/// A type's schema, ready for checking values.
pub(crate) struct Constraints {
    root: Value,
    patterns: HashMap<String, Regex>,
    survey: Survey,
}

/// Whether a schema is known to be the one for a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Match {
    Known,
    /// A variant whose type may have turned the value down for its format, which is then no error.
    ButForFormat,
    /// A serde alias is in no schema, so its value is tried against each that it may stand for.
    Guessed,
}

impl Constraints {
    /// Fails with the limit that cannot be enforced.
    pub(crate) fn new(mut schema: Value) -> Result<Self, String> {
        for_each_schema(&mut schema, |schema| {
            let own = schema.as_value();
            let branches = elements(&own["anyOf"]).map(|branch| &branch["type"]);
            if elements(&own["type"])
                .chain(branches)
                .any(|it| it == "null")
            {
                schema.insert(NULLABLE.to_owned(), true.into());
            }
        });
        let mut root = with_single_types(schema);
        let (mut patterns, mut unsupported) = (HashMap::new(), None);
        let mut survey = Survey::default();
        for_each_schema(&mut root, |schema| {
            survey.add(schema.as_value());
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
        unsupported.map_or(
            Ok(Self {
                root,
                patterns,
                survey,
            }),
            Err,
        )
    }

    /// Checks a value that has the right shape. The error follows the value's name. A form's
    /// answer has no `aliases`.
    pub(crate) fn check(&self, value: &Value, aliases: Option<&Aliases<'_>>) -> Result<(), String> {
        let check = Check {
            limits: self,
            aliases,
            variants: Variants::new(&self.root, &self.survey, aliases),
            verdicts: RefCell::default(),
        };
        check.check_against(&self.root, value, Match::Known)
    }
}

/// The addresses of a schema and of a value.
type Pair = [*const Value; 2];

/// The check of one value.
struct Check<'a> {
    limits: &'a Constraints,
    aliases: Option<&'a Aliases<'a>>,
    variants: Variants<'a>,
    /// The verdicts at each `$ref`. Without them, a recursive type would take exponential time.
    verdicts: RefCell<HashMap<(Pair, Match), Result<(), String>>>,
}

impl Check<'_> {
    fn check_against(&self, schema: &Value, value: &Value, how: Match) -> Result<(), String> {
        if how != Match::Guessed && !value.is_null() {
            self.check_listed(schema, value)?;
        }
        match value {
            Value::Number(number) => check_number(schema, number)?,
            Value::String(text) => self.check_text(schema, text, how)?,
            Value::Array(items) => self.check_array(schema, items, how)?,
            Value::Object(fields) => self.check_object(schema, fields, how)?,
            Value::Null | Value::Bool(_) => return Ok(()),
        }
        for part in elements(&schema["allOf"]) {
            self.check_against(part, value, how)?;
        }
        if let Some(referred) = referred_to(&self.limits.root, schema) {
            let key = ([referred, value].map(ptr::from_ref), how);
            let known = self.verdicts.borrow().get(&key).cloned();
            let verdict = known.unwrap_or_else(|| self.check_against(referred, value, how));
            self.verdicts.borrow_mut().insert(key, verdict.clone());
            verdict?;
        }
        if let Some(branches) = schema.get("oneOf") {
            let taken = tags::named(branches, value);
            self.check_variants(branches, &taken, value, how)?;
        }
        if let Some(branches) = schema.get("anyOf") {
            let taken = self.variants.taken(branches, value);
            self.check_variants(branches, &taken, value, how)?;
        }
        Ok(())
    }

    /// Holds a value to each variant that serde may have `taken`, or to all if none is known.
    fn check_variants(
        &self,
        branches: &Value,
        taken: &[&Value],
        value: &Value,
        how: Match,
    ) -> Result<(), String> {
        let checked = match taken {
            [one] => return self.check_against(one, value, how),
            [] => elements(branches)
                .try_for_each(|one| self.check_against(one, value, Match::Guessed)),
            [earlier @ .., last] => {
                let lenient = match self.variants.has_failed_own_check() {
                    true => how.max(Match::ButForFormat),
                    false => how,
                };
                let mut all = earlier
                    .iter()
                    .map(|one| (one, lenient))
                    .chain([(last, how)]);
                all.try_for_each(|(one, how)| self.check_against(one, value, how))
            }
        };
        checked.map_err(|problem| format!("{}{AMBIGUOUS}", problem.trim_end_matches(AMBIGUOUS)))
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

    fn check_text(&self, schema: &Value, text: &str, how: Match) -> Result<(), String> {
        let length = text.chars().count();
        check_count(schema, ["minLength", "maxLength"], length, "characters")?;
        let format = schema["format"].as_str().unwrap_or_default();
        if how != Match::ButForFormat && check_of(format).is_some_and(|is_valid| !is_valid(text)) {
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
        for (_, field) in properties(schema) {
            let is_over = |item| self.check_against(field, item, Match::Guessed).is_err();
            if items.iter().any(is_over) {
                return Err("must be a JSON object".to_owned());
            }
        }
        check_count(schema, ["minItems", "maxItems"], items.len(), "items")?;
        if schema["uniqueItems"] == true && HashSet::<_>::from_iter(items).len() < items.len() {
            return Err("must not have an item twice".to_owned());
        }
        let mut pairs = item_schemas(schema).zip(items);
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
        // As in `{"alias": ..}`, which serde never reports as a duplicate.
        let may_be_variant =
            how == Match::Guessed && fields.len() == 1 && tags::outer_tag(schema).is_some();
        for (name, property) in properties(schema) {
            let is_required = is_required(schema, name);
            let is_alias = |(key, value): (&String, &Value)| {
                // In doubt, the field's limits apply.
                may_be_variant
                    || self.aliases.and_then(|it| it.names(key, value, name)) != Some(false)
            };
            match fields.get(name) {
                Some(value) => self.check_against(property, value, how),
                None if is_required && how != Match::Guessed && !unlisted().any(is_alias) => {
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
        for entry in entry_schemas(schema) {
            let checked =
                unlisted().try_for_each(|(_, value)| self.check_against(entry, value, how));
            checked.map_err(|problem| format!("has an entry that {problem}"))?;
        }
        Ok(())
    }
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

//! Finding the variant of an enum that serde took, since each may have limits of its own.
//!
//! An untagged enum takes the first variant that serde can read. So this follows serde, which
//! heeds types and required fields but no declared limit.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    ptr,
};

use serde_json::{Map, Number, Value};

use super::{Aliases, elements, entry_schemas, item_schemas, listed, referred_to};

/// The keyword that marks a schema whose type also takes `null`.
pub(super) const NULLABLE: &str = "nullable";

/// Finds the variants in one argument's JSON.
pub(super) struct Variants<'a> {
    root: &'a Value,
    aliases: Option<&'a Aliases<'a>>,
    /// Whether something was taken to fit that serde may have turned down.
    has_guessed: Cell<bool>,
    /// By schema and value. Without it, a recursive enum would take exponential time.
    known: RefCell<HashMap<[*const Value; 2], bool>>,
}

impl<'a> Variants<'a> {
    pub(super) fn new(root: &'a Value, aliases: Option<&'a Aliases<'a>>) -> Self {
        Self {
            root,
            aliases,
            has_guessed: Cell::new(false),
            known: RefCell::default(),
        }
    }

    /// The branches of an `anyOf` that serde may have taken. It is just one, unless something that
    /// the schema does not show has decided.
    pub(super) fn untagged<'s>(&self, branches: &'s Value, value: &Value) -> Vec<&'s Value> {
        let mut fitting = Vec::from_iter(elements(branches).filter(|one| self.fits(one, value)));
        let has_hidden_refusal = |aliases: &Aliases<'_>| aliases.as_sent().has_hidden_refusal;
        if fitting.len() > 1
            && !self.has_guessed.get()
            && !self.aliases.is_some_and(has_hidden_refusal)
        {
            fitting.truncate(1);
        }
        fitting
    }

    /// Whether serde can read the value as the type that has this schema.
    fn fits(&self, schema: &Value, value: &Value) -> bool {
        if value.is_null() && schema[NULLABLE] == true {
            return true;
        }
        let has_own_shape = match value {
            Value::Array(items) if schema["properties"].is_object() => {
                return self.may_be_struct(schema, items);
            }
            _ if !has_type(schema, value) => false,
            Value::String(text) => self.fits_text(schema, value, text),
            Value::Array(items) => self.fits_array(schema, items),
            Value::Object(fields) => self.fits_object(schema, fields),
            _ => true,
        };
        let fits = |part| self.fits(part, value);
        has_own_shape
            && elements(&schema["allOf"]).all(fits)
            && (schema.get("anyOf")).is_none_or(|branches| elements(branches).any(fits))
            && (schema.get("oneOf")).is_none_or(|branches| self.fits_tagged(branches, value))
            && referred_to(self.root, schema).is_none_or(|part| self.fits_once(part, value))
    }

    fn fits_once(&self, schema: &Value, value: &Value) -> bool {
        let key = [schema, value].map(ptr::from_ref);
        let known = self.known.borrow().get(&key).copied();
        let fits = known.unwrap_or_else(|| self.fits(schema, value));
        self.known.borrow_mut().insert(key, fits);
        fits
    }

    fn fits_tagged(&self, branches: &Value, value: &Value) -> bool {
        if let Some(branch) = tagged(branches, value) {
            return self.fits(branch, value);
        }
        // An alias of the variant's name, as in `{"alias": ..}`.
        let keys = value.as_object().filter(|fields| fields.len() == 1);
        let may_be_alias = |key: &String| {
            let name = elements(branches).find_map(outer_tag);
            name.is_some() && !self.is_refused(key, name) && self.guess()
        };
        elements(branches).any(|branch| self.fits(branch, value))
            || keys.is_some_and(|fields| fields.keys().all(may_be_alias))
    }

    /// A list of names binds serde only for an enum, which may have aliases too.
    fn fits_text(&self, schema: &Value, value: &Value, text: &str) -> bool {
        match listed(schema).find_map(Value::as_str) {
            Some(_) if listed(schema).any(|name| name == value) => true,
            Some(name) => !self.is_refused(text, Some(name)),
            None => schema["maxLength"] != 1 || !self.is_refused(text, None),
        }
    }

    fn fits_array(&self, schema: &Value, items: &[Value]) -> bool {
        let length = &schema["maxItems"];
        let is_wrong_length = length.is_u64()
            && *length == schema["minItems"]
            && *length != items.len()
            && (self.aliases).is_none_or(|aliases| aliases.as_sent().has_refused_length);
        let mut pairs = item_schemas(schema).zip(items);
        !is_wrong_length && pairs.all(|(schema, item)| self.fits(schema, item))
    }

    /// serde also reads a struct from an array, in an order of fields that the schema lacks.
    fn may_be_struct(&self, schema: &Value, items: &[Value]) -> bool {
        let fields = || schema["properties"].as_object().into_iter().flatten();
        let fits_a_field = |item| fields().any(|(_, field)| self.fits(field, item));
        (elements(&schema["required"]).count()..=fields().count()).contains(&items.len())
            && items.iter().all(fits_a_field)
            && self.guess()
    }

    fn fits_object(&self, schema: &Value, fields: &Map<String, Value>) -> bool {
        let properties = &schema["properties"];
        let unlisted = || {
            fields
                .iter()
                .filter(|(key, _)| properties.get(key).is_none())
        };
        // The alias may be that of another struct's field of this name.
        let may_name = |(key, value): (&String, &Value), name: &str| {
            !fields.contains_key(name)
                && (self.aliases).is_some_and(|aliases| aliases.may_name(key, value, name))
                && self.guess()
        };
        let is_given = |name| fields.contains_key(name) || unlisted().any(|it| may_name(it, name));
        let names = || properties.as_object().into_iter().flat_map(Map::keys);
        let fits_entry = |entry @ (key, value): (&String, &Value)| match properties.get(key) {
            Some(property) => self.fits(property, value),
            None if names().any(|name| may_name(entry, name)) => true,
            // Whether serde can read the key as the map's type of key is not known.
            None if schema.get("patternProperties").is_some() => self.guess(),
            None => entry_schemas(schema).all(|it| *it != false && self.fits(it, value)),
        };
        let mut required = elements(&schema["required"]).filter_map(Value::as_str);
        required.all(is_given) && fields.iter().all(fits_entry)
    }

    /// Whether the text was turned down by an enum that has this `variant`, or else by a `char`.
    fn is_refused(&self, text: &str, variant: Option<&str>) -> bool {
        let is_that_type = |all: &[&str]| variant.map_or(all.is_empty(), |it| all.contains(&it));
        self.aliases.is_none_or(|aliases| {
            let mut refused = aliases.as_sent().refused_texts.iter();
            refused.any(|(variants, texts)| is_that_type(variants) && texts.contains(text))
        })
    }

    fn guess(&self) -> bool {
        self.has_guessed.set(true);
        true
    }
}

/// The branch of a `oneOf` that the value names, whatever its other fields are called.
pub(super) fn tagged<'s>(branches: &'s Value, value: &Value) -> Option<&'s Value> {
    elements(branches).find(|branch| {
        let mut fields = branch["properties"].as_object().into_iter().flatten();
        listed(branch).any(|name| name == value)
            || outer_tag(branch).is_some_and(|name| value.get(name).is_some())
            || fields.any(|(name, field)| field.get("const").is_some_and(|it| value[name] == *it))
    })
}

/// The name of a variant that is written as `{"Name": ..}`.
fn outer_tag(variant: &Value) -> Option<&str> {
    let fields = variant["properties"].as_object()?;
    let (name, field) = fields.iter().next().filter(|_| fields.len() == 1)?;
    (variant["required"][0] == *name && field.get("const").is_none()).then_some(name)
}

fn has_type(schema: &Value, value: &Value) -> bool {
    schema.get("type").is_none_or(|name| match value {
        Value::Number(number) => name == "number" || (name == "integer" && holds(schema, number)),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
        Value::Bool(_) => name == "boolean",
        Value::Null => name == "null",
    })
}

/// Whether the integer type of a format such as `uint8` can hold the number.
fn holds(schema: &Value, number: &Number) -> bool {
    let format = schema["format"].as_str().unwrap_or("int128");
    let bits = format.trim_start_matches(char::is_alphabetic).parse();
    let bits = bits.unwrap_or(usize::BITS).clamp(1, 126);
    let range = match format.starts_with("uint") {
        true => 0..1 << bits,
        false => -1 << (bits - 1)..1 << (bits - 1),
    };
    number.as_i128().is_some_and(|it| range.contains(&it))
}

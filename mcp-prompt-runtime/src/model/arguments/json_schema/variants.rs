//! Finding the variant of an untagged enum that serde took, since each may have limits of its own.
//!
//! serde takes the first variant that it can read. It heeds types and required fields, but no
//! declared limit. Where a schema could mean either, the errors that serde made decide.

use std::{
    cell::{OnceCell, RefCell},
    collections::{HashMap, HashSet},
    ptr,
};

use serde_json::{Map, Number, Value};

use super::{
    Aliases, elements, entry_schemas, is_required, item_schemas, listed, properties, referred_to,
    rereading::Reading, tags,
};

/// The keyword that marks a schema whose type also takes `null`.
pub(super) const NULLABLE: &str = "nullable";

/// Whether serde can read a value as some type, leaving aside that type's own checks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    Maybe,
    Yes,
}

impl Fit {
    /// The worst of them. It stops at a `No`.
    fn of_all(fits: impl IntoIterator<Item = Self>) -> Self {
        let worse = |worst: Self, fit: Self| (fit != Self::No).then(|| worst.min(fit));
        let worst = fits.into_iter().try_fold(Self::Yes, worse);
        worst.unwrap_or(Self::No)
    }

    fn of_any(fits: impl Iterator<Item = Self>) -> Self {
        fits.max().unwrap_or(Self::No)
    }

    fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::No }
    }
}

/// What is known of a whole schema.
#[derive(Default)]
pub(super) struct Survey {
    /// The name of every field.
    fields: HashSet<String>,
    /// How many untagged enums have a struct among their variants.
    enums_of_structs: usize,
}

impl Survey {
    pub(super) fn add(&mut self, part: &Value) {
        (self.fields).extend(properties(part).map(|(name, _)| name.clone()));
        self.enums_of_structs += usize::from(elements(&part["anyOf"]).any(is_struct));
    }
}

/// Finds the variants in one argument's JSON.
pub(super) struct Variants<'a> {
    root: &'a Value,
    survey: &'a Survey,
    /// A form's answer has none, and no untagged enum.
    aliases: Option<&'a Aliases<'a>>,
    /// By schema and value. Without it, a recursive enum would take exponential time.
    known_fits: RefCell<HashMap<[*const Value; 2], Fit>>,
    /// By a field's schema and a key. Without it, each item of a list would cost a rereading.
    known_aliases: RefCell<HashMap<(*const Value, String), bool>>,
    /// Whether any key that is in no schema may be an alias.
    has_aliases: OnceCell<bool>,
}

impl<'a> Variants<'a> {
    pub(super) fn new(
        root: &'a Value,
        survey: &'a Survey,
        aliases: Option<&'a Aliases<'a>>,
    ) -> Self {
        Self {
            root,
            survey,
            aliases,
            known_fits: RefCell::default(),
            known_aliases: RefCell::default(),
            has_aliases: OnceCell::new(),
        }
    }

    /// The branches of an `anyOf` that serde may have taken. It is just one, unless something that
    /// the schema does not show has decided.
    pub(super) fn taken<'s>(&self, branches: &'s Value, value: &Value) -> Vec<&'s Value> {
        // With no error, serde took the first, even if its type reads more than its schema says.
        if !tags::may_be_tagged(&branches[0]) && self.serde(|reading| reading.errors == 0) {
            return vec![&branches[0]];
        }
        let mut taken = Vec::new();
        for (branch, fit) in self.fitting(branches, value) {
            taken.push(branch);
            if fit == Fit::Yes && !self.has_failed_own_check() {
                break;
            }
        }
        taken
    }

    /// Whether any type, such as `IpAddr`, turned down a value that fits its schema's type.
    pub(super) fn has_failed_own_check(&self) -> bool {
        self.serde(|reading| reading.has_failed_own_check)
    }

    fn serde(&self, did: impl FnOnce(&Reading) -> bool) -> bool {
        self.aliases.is_some_and(|aliases| did(aliases.as_sent()))
    }

    fn fitting<'s>(
        &self,
        branches: &'s Value,
        value: &Value,
    ) -> impl Iterator<Item = (&'s Value, Fit)> {
        tags::not_ruled_out(branches, value)
            .map(|branch| (branch, self.fit(branch, value)))
            .filter(|&(_, fit)| fit != Fit::No)
            .filter(|(branch, _)| !(is_struct(branch) && self.is_no_struct(branches, value)))
    }

    /// Whether a list was read as none of these structs. serde reads a struct from a list, but not
    /// a variant with fields of its own, and their schemas are alike.
    fn is_no_struct(&self, branches: &Value, value: &Value) -> bool {
        let before_lists = elements(branches).take_while(|branch| branch["type"] != "array");
        let structs = before_lists.filter(|branch| is_struct(branch));
        value.is_array()
            && self.serde(|it| it.variants_that_refused_arrays.len() >= structs.count())
            // With several enums, those refusals may be another's.
            && (self.survey.enums_of_structs == 1 || self.aliases.is_some_and(|it| it.is_list(value)))
    }

    fn fit(&self, schema: &Value, value: &Value) -> Fit {
        let own = match value {
            Value::Null if schema[NULLABLE] == true => return Fit::Yes,
            Value::Array(items) if is_struct(schema) => {
                return self.array_as_struct(schema, items);
            }
            // serde also reads a variant without fields from `{"Name": null}`.
            Value::Object(fields) if listed(schema).any(Value::is_string) => {
                let is_name = |(name, it): (&String, &Value)| {
                    it.is_null() && self.fit(schema, &name.as_str().into()) != Fit::No
                };
                return Fit::Maybe.only_if(fields.len() == 1 && fields.iter().all(is_name));
            }
            _ if !has_type(schema, value) => Fit::No,
            Value::String(text) => Fit::Yes.only_if(self.takes_text(schema, text)),
            Value::Array(items) => self.array_fit(schema, items),
            Value::Object(fields) => self.object_fit(schema, fields),
            _ => Fit::Yes,
        };
        if own == Fit::No {
            return own;
        }
        let untagged = schema
            .get("anyOf")
            .map(|branches| Fit::of_any(self.fitting(branches, value).map(|(_, fit)| fit)));
        let tagged = (schema.get("oneOf")).map(|branches| self.tagged_fit(branches, value));
        let referred = referred_to(self.root, schema).map(|it| self.remembered_fit(it, value));
        let parts = elements(&schema["allOf"]).map(|part| self.fit(part, value));
        Fit::of_all(
            parts.chain(
                [Some(own), untagged, tagged, referred]
                    .into_iter()
                    .flatten(),
            ),
        )
    }

    fn remembered_fit(&self, schema: &Value, value: &Value) -> Fit {
        let key = [schema, value].map(ptr::from_ref);
        let known = self.known_fits.borrow().get(&key).copied();
        let fit = known.unwrap_or_else(|| self.fit(schema, value));
        self.known_fits.borrow_mut().insert(key, fit);
        fit
    }

    fn tagged_fit(&self, branches: &Value, value: &Value) -> Fit {
        let fit = |branch| self.fit(branch, value);
        // Any other spelling of a tag is an alias, if serde took it.
        let has_outer_alias = || {
            let name = elements(branches).find_map(tags::outer_tag);
            let fields = value
                .as_object()
                .filter(|it| it.len() == 1 && name.is_some());
            fields.is_some_and(|it| !it.keys().any(|key| self.has_refused(key, name)))
        };
        match tags::named(branches, value).as_slice() {
            [branch] => fit(branch),
            [] if value.is_string() => Fit::of_any(elements(branches).map(fit)),
            [] if has_outer_alias() => Fit::Maybe,
            [] => Fit::of_any(elements(branches).map(fit)).min(Fit::Maybe),
            several => Fit::of_any(several.iter().copied().map(fit)).min(Fit::Maybe),
        }
    }

    /// A list of names binds serde only for an enum, which may have aliases too.
    fn takes_text(&self, schema: &Value, text: &str) -> bool {
        match listed(schema).find_map(Value::as_str) {
            Some(_) if listed(schema).any(|name| name == text) => true,
            Some(name) => !self.has_refused(text, Some(name)),
            None => schema["maxLength"] != 1 || !self.has_refused(text, None),
        }
    }

    /// Whether the text was turned down by an enum that has this `variant`, or else by a `char`.
    fn has_refused(&self, text: &str, variant: Option<&str>) -> bool {
        let is_that_type = |all: &[&str]| variant.map_or(all.is_empty(), |it| all.contains(&it));
        self.serde(|reading| {
            let mut refused = reading.refused_texts.iter();
            refused.any(|(variants, texts)| is_that_type(variants) && texts.contains(text))
        })
    }

    fn array_fit(&self, schema: &Value, items: &[Value]) -> Fit {
        if let Some(length) = schema["maxItems"].as_u64()
            && schema["minItems"] == length
            && items.len() as u64 != length
            && self.serde(|reading| reading.missed_lengths.contains(&length))
        {
            return Fit::No;
        }
        let pairs = item_schemas(schema).zip(items);
        Fit::of_all(pairs.map(|(schema, item)| self.fit(schema, item)))
    }

    /// The schema lacks the order of the fields.
    fn array_as_struct(&self, schema: &Value, items: &[Value]) -> Fit {
        let fields = || properties(schema).map(|(_, field)| field);
        let fits = |field, item| self.fit(field, item) != Fit::No;
        Fit::Maybe.only_if(
            items.len() == fields().count()
                && items
                    .iter()
                    .all(|item| fields().any(|field| fits(field, item)))
                && fields().all(|field| items.iter().any(|item| fits(field, item))),
        )
    }

    fn object_fit(&self, schema: &Value, fields: &Map<String, Value>) -> Fit {
        let listed = &schema["properties"];
        let unlisted = || fields.iter().filter(|(key, _)| listed.get(key).is_none());
        let absent = || properties(schema).filter(|(name, _)| !fields.contains_key(*name));
        let is_required = |name: &str| is_required(schema, name);

        let required = absent().filter(|(name, _)| is_required(name)).map(|field| {
            let is_missed = self.serde(|it| it.missed_fields.contains(field.0.as_str()));
            Fit::Maybe.only_if(!is_missed || unlisted().any(|it| self.is_alias(it, field)))
        });
        let given = fields.iter().filter_map(|(key, value)| {
            let property = listed.get(key)?;
            // serde takes a variant's position as its tag. And a wrong field of a flattened
            // `Option` only makes that `None`.
            let is_position = value.is_u64() && property["const"].is_string();
            let least = Fit::Maybe.only_if(is_position || !is_required(key));
            Some(self.fit(property, value).max(least))
        });
        let others = unlisted().map(|entry @ (_, value)| {
            let as_entry = Fit::of_all(entry_schemas(schema).map(|schema| match schema {
                Value::Bool(is_allowed) => Fit::Yes.only_if(*is_allowed),
                _ => self.fit(schema, value),
            }));
            let would_differ = |field: &(_, &Value)| self.fit(field.1, value) != as_entry;
            let is_alias = || {
                absent()
                    .filter(would_differ)
                    .any(|it| self.is_alias(entry, it))
            };
            // A map's keys may be of a type that serde cannot read here.
            match schema.get("patternProperties").is_some() || is_alias() {
                true => Fit::Maybe,
                false => as_entry,
            }
        });
        Fit::of_all(required.chain(given).chain(others))
    }

    /// Where it cannot be found out, only a key that is no field's own name counts as an alias.
    fn is_alias(&self, (key, value): (&String, &Value), field: (&String, &Value)) -> bool {
        let is_unknown = |key: &str| !self.survey.fields.contains(key);
        let has_aliases = || self.aliases.is_some_and(|it| it.may_be_among(is_unknown));
        if is_unknown(key) && !self.has_aliases.get_or_init(has_aliases) {
            return false;
        }
        let mut known = self.known_aliases.borrow_mut();
        *known.entry((field.1, key.clone())).or_insert_with(|| {
            let found = self.aliases.and_then(|it| it.names(key, value, field.0));
            found.unwrap_or(is_unknown(key))
        })
    }
}

fn is_struct(schema: &Value) -> bool {
    schema["properties"].is_object()
}

fn has_type(schema: &Value, value: &Value) -> bool {
    schema.get("type").is_none_or(|name| match value {
        Value::Number(number) => {
            name == "number" || (name == "integer" && is_in_integer_range(schema, number))
        }
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
        Value::Bool(_) => name == "boolean",
        Value::Null => name == "null",
    })
}

/// Whether the integer type of a format such as `uint8` can hold the number.
fn is_in_integer_range(schema: &Value, number: &Number) -> bool {
    let format = schema["format"].as_str().unwrap_or("int128");
    let bits = format.trim_start_matches(char::is_alphabetic).parse();
    let bits = bits.unwrap_or(usize::BITS).clamp(1, 126);
    let range = match format.starts_with("uint") {
        true => 0..1 << bits,
        false => -1 << (bits - 1)..1 << (bits - 1),
    };
    number.as_i128().is_some_and(|it| range.contains(&it))
}

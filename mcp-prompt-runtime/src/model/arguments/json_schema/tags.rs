//! Telling the variants of an enum apart by the names that their values carry.

use serde_json::Value;

use super::{elements, listed, properties};

/// The branches of a `oneOf` that the value names, whatever its other fields are called. A
/// flattened enum's value may name several.
pub(super) fn named<'s>(branches: &'s Value, value: &Value) -> Vec<&'s Value> {
    let is_key = |name| value.get(name).is_some();
    match elements(branches).find(|branch| has_own_tag(branch, value)) {
        Some(branch) => vec![branch],
        None => Vec::from_iter(elements(branches).filter(|it| outer_tag(it).is_some_and(is_key))),
    }
}

/// The branches of an `anyOf`, less those whose tag is wrong where another's is right. An enum with
/// only some untagged variants has such branches.
pub(super) fn not_ruled_out<'s>(
    branches: &'s Value,
    value: &Value,
) -> impl Iterator<Item = &'s Value> {
    let is_named = elements(branches).any(|branch| has_own_tag(branch, value));
    elements(branches).filter(move |it| !is_named || !is_tagged(it) || has_own_tag(it, value))
}

/// One that is written as `{"Name": ..}` looks like a struct that allows only that field.
pub(super) fn may_be_tagged(variant: &Value) -> bool {
    is_tagged(variant) || (outer_tag(variant).is_some() && variant["additionalProperties"] == false)
}

fn is_tagged(variant: &Value) -> bool {
    listed(variant).next().is_some() || inner_tags(variant).next().is_some()
}

/// The name of a variant that is written as `{"Name": ..}`.
pub(super) fn outer_tag(variant: &Value) -> Option<&str> {
    let mut fields = properties(variant);
    let (name, field) = fields.next().filter(|_| fields.next().is_none())?;
    (variant["required"][0] == *name && field.get("const").is_none()).then_some(name)
}

/// Whether the value is the variant's name, or has it in a field.
fn has_own_tag(variant: &Value, value: &Value) -> bool {
    listed(variant).any(|name| name == value)
        || inner_tags(variant).any(|(field, name)| value[field] == *name)
}

fn inner_tags(variant: &Value) -> impl Iterator<Item = (&String, &Value)> {
    properties(variant).filter_map(|(field, schema)| Some((field, schema.get("const")?)))
}

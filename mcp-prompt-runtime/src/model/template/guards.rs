//! The filters that `mcp_prompt_checks::template::guards` puts around the operands of operators.

use std::{ops::Range, sync::Arc};

use mcp_prompt_checks::template::guards::{
    CAPTURED, COMPARED, COMPUTED, INDEXED, INDEXED_AT, SEARCHED, SEARCHED_IN_CHAIN, SLICED, SOUGHT,
    STORED, TEXT,
};
use minijinja::{
    Environment, Error, State, Value,
    value::{Enumerator, Object, ObjectRepr, Tuple, ValueKind},
};

use super::{
    absent::{as_none, is_none},
    budget::{self, CLASSIFIED_PER_STEP, MADE_PER_STEP, READ_PER_STEP},
    text::text,
};

type Guard = fn(&State<'_, '_>, &Value) -> Result<Value, Error>;

/// Each filter takes and gives its value in a tuple of one.
pub(super) fn add_to(environment: &mut Environment<'_>) {
    let guards: [(_, Guard); 9] = [
        (TEXT, text),
        (COMPARED, compared),
        (SOUGHT, sought),
        (SEARCHED, searched),
        (SEARCHED_IN_CHAIN, searched_list),
        (INDEXED, indexed),
        (SLICED, sliced),
        (COMPUTED, computed),
        (STORED, stored),
    ];
    for (name, guard) in guards {
        environment.add_filter(name, move |state: &State<'_, '_>, operand: &Tuple| {
            guard(state, &operand[0]).map(|value| Value::from(Tuple::from([value])))
        });
    }
    environment.add_filter(INDEXED_AT, indexed_at);
    environment.add_filter(CAPTURED, captured);
}

pub(super) fn compared(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    budget::read(state, value).map(|_| as_none(value))
}

/// To look for a list or a map in text, the engine first prints it, with escapes.
pub(super) fn sought(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    let printed = budget::read(state, value)? - budget::text_len(value);
    budget::charge(state, printed / CLASSIFIED_PER_STEP).map(|()| as_none(value))
}

pub(super) fn searched(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    let Some(text) = value.as_str() else {
        return searched_list(state, value);
    };
    budget::charge(state, text.len() / MADE_PER_STEP)?;
    Ok(Value::from_object(SearchedText(value.clone())))
}

/// Text that poses as a map, so that `in` asks it for a key. The engine's own search of text would
/// look for `None` and `True`.
#[derive(Debug)]
struct SearchedText(Value);

impl Object for SearchedText {
    fn get_value(self: &Arc<Self>, sought: &Value) -> Option<Value> {
        let text = self.0.as_str()?;
        let is_found = match sought.as_str() {
            Some(part) => text.contains(part),
            None if is_none(sought) => false,
            None if sought.kind() == ValueKind::Bool => {
                text.contains(&sought.is_true().to_string())
            }
            None => text.contains(&sought.to_string()),
        };
        is_found.then(Value::default)
    }
}

/// The engine charges for searching text, and a map is looked up rather than searched.
fn searched_list(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    if value.kind() != ValueKind::Seq {
        return Ok(value.clone());
    }
    budget::read(state, value)?;
    Ok(match value.try_iter()?.any(|item| is_none(&item)) {
        true => value.try_iter()?.map(|item| as_none(&item)).collect(),
        false => value.clone(),
    })
}

/// Finding a character means decoding the text up to it.
fn indexed(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    budget::charge(state, budget::text_len(value) / MADE_PER_STEP).map(|()| value.clone())
}

fn indexed_at(state: &State<'_, '_>, operand: Value, index: usize) -> Result<Value, Error> {
    let bytes = budget::text_len(&operand.get_item_by_index(0)?);
    budget::charge(state, bytes.min(index.saturating_mul(4)) / MADE_PER_STEP).map(|()| operand)
}

fn sliced(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    let steps = match value.as_str() {
        // Its slice would otherwise print as `[]`.
        None if is_none(value) => return Ok(Value::from("")),
        None if value.kind() == ValueKind::Seq && !value.is_tuple() => {
            return Ok(Value::from_object(Skipping(
                value.clone(),
                0..value.len().unwrap_or(0),
            )));
        }
        None => value.len().unwrap_or(0) / 4,
        Some(text) if text.is_ascii() => text.len() / READ_PER_STEP,
        Some(_) => return indexed(state, value),
    };
    budget::charge(state, steps).map(|()| value.clone())
}

/// A list and the positions that are left of it. The engine would copy each item that a slice
/// passes over, and this jumps them.
#[derive(Debug, Clone)]
struct Skipping(Value, Range<usize>);

impl Object for Skipping {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, index: &Value) -> Option<Value> {
        self.0.get_item(index).ok()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Iter(Box::new(Self::clone(self)))
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.1.len())
    }
}

impl Iterator for Skipping {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        self.0.get_item_by_index(self.1.next()?).ok()
    }

    fn nth(&mut self, skipped: usize) -> Option<Value> {
        self.0.get_item_by_index(self.1.nth(skipped)?).ok()
    }
}

fn computed(state: &State<'_, '_>, result: &Value) -> Result<Value, Error> {
    let settled = budget::settle(state, result.clone())?;
    if result.kind() == ValueKind::Iterable {
        budget::charge(state, settled.len().unwrap_or(0) / 4)?;
    }
    Ok(settled)
}

fn stored(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    budget::check_depth(state, value).map(|()| value.clone())
}

fn captured(state: &State<'_, '_>, operand: Value, bytes_each: usize) -> Result<Value, Error> {
    let items = operand.get_item_by_index(0)?;
    charge_for_capture(state, items.len().unwrap_or(0).saturating_mul(bytes_each))?;
    indexed(state, &items).map(|_| operand)
}

/// Captured output is not held to `result_bytes`, only to the fuel. It costs four times what the
/// engine charges, so that it runs out at twice the largest value.
pub(super) fn charge_for_capture(state: &State<'_, '_>, bytes: usize) -> Result<(), Error> {
    budget::charge(state, bytes / MADE_PER_STEP * 3)
}

//! The filters that `mcp_prompt_checks::template::guards` puts around the operands of operators.

use mcp_prompt_checks::template::guards::{
    CAPTURED, COMPARED, COMPUTED, INDEXED, INDEXED_AT, SEARCHED, SLICED, STORED, TEXT,
};
use minijinja::{
    Environment, Error, State, Value,
    value::{Tuple, ValueKind},
};

use super::{
    absent::{as_none, is_none},
    budget::{self, MADE_PER_STEP, READ_PER_STEP},
    text::text,
};

type Guard = fn(&State<'_, '_>, &Value) -> Result<Value, Error>;

/// Each filter takes and gives its value in a tuple of one.
pub(super) fn add_to(environment: &mut Environment<'_>) {
    let guards: [(_, Guard); 7] = [
        (TEXT, text),
        (COMPARED, compared),
        (SEARCHED, searched),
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

/// The engine charges for searching text, and a map is looked up rather than searched.
pub(super) fn searched(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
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

/// A slice of an absent value would otherwise print as `[]`.
fn sliced(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    match is_none(value) {
        true => Ok(Value::from("")),
        false => {
            budget::charge(state, budget::text_len(value) / READ_PER_STEP).map(|()| value.clone())
        }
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

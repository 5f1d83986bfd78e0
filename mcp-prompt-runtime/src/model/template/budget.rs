//! Bounding the work and the memory of one render, whatever values a caller sends.
//!
//! The engine's fuel counts steps: an instruction, or 64 bytes made or read. It misses what is done
//! inside one step, so filters and guards charge for that here, before they do it.

use minijinja::{Error, ErrorKind, State, Value, value::ValueKind};

use super::values::Record;
use crate::limits::{Limits, RESULT_BYTES};

/// The bytes that the engine charges one step for making.
pub(super) const MADE_PER_STEP: usize = 64;
/// The bytes that we charge one step for only reading.
pub(super) const READ_PER_STEP: usize = 512;
/// The bytes that we charge one step for looking up in Unicode's tables, a character at a time.
pub(super) const CLASSIFIED_PER_STEP: usize = 16;
/// What an item adds to the size of a list, beside its own text.
pub(super) const ITEM_BYTES: usize = 8;
/// A render may make and read this many times its largest value.
const TURNOVER: usize = 8;
/// Deeper values could overflow the stack when they are compared, printed or dropped.
pub(super) const MOST_DEPTH: usize = 256;

/// The running server's limit, or else the default.
pub(super) fn result_bytes() -> usize {
    RESULT_BYTES
        .try_with(|limit| *limit)
        .unwrap_or(Limits::default().result_bytes)
}

/// The fuel of a render. A low limit takes none away: a short result may be cut from long values.
pub(super) fn fuel(result_bytes: usize) -> u64 {
    let largest = result_bytes.max(Limits::default().result_bytes);
    (largest / MADE_PER_STEP * TURNOVER) as u64
}

/// The size of the largest text or list that this render may work on.
pub(super) fn largest(state: &State<'_, '_>) -> usize {
    state.env().fuel().unwrap_or_default() as usize / TURNOVER * MADE_PER_STEP
}

pub(super) fn exceeded() -> Error {
    ErrorKind::OutOfFuel.into()
}

/// Refuses to work on or make a value of this size, if it is too large.
pub(super) fn allow(state: &State<'_, '_>, bytes: usize) -> Result<(), Error> {
    match bytes <= largest(state) {
        true => Ok(()),
        false => Err(exceeded()),
    }
}

pub(super) fn charge(state: &State<'_, '_>, steps: usize) -> Result<(), Error> {
    state.consume_fuel(steps as u64)
}

/// The bytes of a text, and none for any other value.
pub(super) fn text_len(value: &Value) -> usize {
    value.as_str().map_or(0, str::len)
}

/// Charges for reading all of a value, and returns its size. Lists share their items, so that can
/// be far more than the memory that it takes.
pub(super) fn read(state: &State<'_, '_>, value: &Value) -> Result<usize, Error> {
    let mut bytes = text_len(value);
    if value.as_object().is_some() {
        visit(state, value, 0, &mut |item| {
            bytes += ITEM_BYTES + text_len(item);
            allow(state, bytes).map(|()| true)
        })?;
    }
    charge(state, bytes / READ_PER_STEP).map(|()| bytes)
}

/// Refuses a value that is nested too deeply. A struct came from Rust, so no loop has deepened it.
pub(super) fn check_depth(state: &State<'_, '_>, value: &Value) -> Result<(), Error> {
    visit(state, value, 0, &mut |item| {
        Ok(item.downcast_object_ref::<Record>().is_none())
    })
}

/// Shows `enter` each key and item inside the value, and goes into those for which it says so.
fn visit(
    state: &State<'_, '_>,
    value: &Value,
    depth: usize,
    enter: &mut impl FnMut(&Value) -> Result<bool, Error>,
) -> Result<(), Error> {
    let Some(object) = value.as_object() else {
        return Ok(());
    };
    if depth > MOST_DEPTH {
        return Err(exceeded());
    }
    charge(state, 1 + object.enumerator_len().unwrap_or(0) / 4)?;
    let mut show = |item: Value| match enter(&item)? {
        true => visit(state, &item, depth + 1, enter),
        false => Ok(()),
    };
    match value.kind() {
        ValueKind::Map => (object.try_iter_pairs().into_iter().flatten())
            .try_for_each(|(key, item)| show(key).and_then(|()| show(item))),
        _ => object.try_iter().into_iter().flatten().try_for_each(show),
    }
}

/// A result, checked for size. A lazy list is made real: the engine charges nothing for those, so
/// they could be stacked to any length and depth.
pub(super) fn settle(state: &State<'_, '_>, result: Value) -> Result<Value, Error> {
    allow(state, text_len(&result))?;
    if result.kind() != ValueKind::Iterable || super::absent::is_none(&result) {
        return Ok(result);
    }
    let mut items = Vec::new();
    for item in result.try_iter()?.checked() {
        let item = item?;
        // `zip` makes a tuple for each item.
        charge(state, if item.is_tuple() { 2 } else { 0 })?;
        allow(state, items.len() * size_of::<Value>())?;
        items.push(item);
    }
    Ok(items.into())
}

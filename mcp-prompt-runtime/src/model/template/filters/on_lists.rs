//! Charging for the filters that go through a list, before they do.

use minijinja::{Error, State, Value};

use super::{argument, count};
use crate::model::template::{
    absent::is_none,
    budget::{self, ITEM_BYTES, MADE_PER_STEP, READ_PER_STEP},
    text::require_defined,
};

/// The memory that a short list takes.
const LIST_BYTES: usize = 128;

pub(super) fn prepare(state: &State<'_, '_>, name: &str, args: &mut [Value]) -> Result<(), Error> {
    let Some(list) = args.first().cloned() else {
        return Ok(());
    };
    require_defined(state, &list)?;
    let items = list.len().unwrap_or(0);
    budget::allow(state, items.saturating_mul(ITEM_BYTES))?;
    match name {
        "batch" if args.len() > 2 => {
            let filled = count(args, 1, "count").unwrap_or(0);
            budget::allow(state, filled.saturating_mul(size_of::<Value>()))
        }
        "batch" => make_lists(state, items / count(args, 1, "count").unwrap_or(1).max(1)),
        "slice" => make_lists(state, count(args, 1, "count").unwrap_or(0)),
        // The engine would chain lists lazily, where nothing counts their length.
        "chain" => {
            let all = args
                .iter()
                .map(|part| part.len().unwrap_or(0))
                .sum::<usize>();
            budget::allow(state, all.saturating_mul(size_of::<Value>()))?;
            budget::charge(state, all)
        }
        "dictsort" if is_none(&list) => {
            args[0] = Value::from_pairs::<_, Value, Value>([]);
            Ok(())
        }
        "dictsort" | "groupby" | "max" | "min" | "sort" | "unique" => {
            charge_for_path(state, items, argument(args, 1, "attribute"))?;
            compare(state, name, &list, args)
        }
        // Adding up text or lists copies the sum so far for each item.
        "sum" if argument(args, 2, "start").is_some_and(|start| !start.is_number()) => {
            let size = args.iter().map(|arg| budget::read(state, arg));
            let size = size.sum::<Result<usize, Error>>()?;
            budget::allow(state, size)?;
            budget::charge(state, items.saturating_mul(size) / READ_PER_STEP)
        }
        "map" | "rejectattr" | "selectattr" | "sum" => {
            charge_for_path(state, items, argument(args, 1, "attribute"))
        }
        _ => Ok(()),
    }
}

fn make_lists(state: &State<'_, '_>, lists: usize) -> Result<(), Error> {
    let bytes = lists.saturating_mul(LIST_BYTES);
    budget::allow(state, bytes)?;
    budget::charge(state, bytes / MADE_PER_STEP)
}

/// A path such as `owner.name` is read again for each item.
fn charge_for_path(state: &State<'_, '_>, items: usize, path: Option<Value>) -> Result<(), Error> {
    let length = path.map_or(Ok(0), |path| budget::read(state, &path))?;
    budget::charge(state, items.saturating_mul(length) / MADE_PER_STEP)
}

/// Each comparison copies both sides in lower case, and the longest item may be in every one.
fn compare(state: &State<'_, '_>, name: &str, list: &Value, args: &[Value]) -> Result<(), Error> {
    let (mut items, mut total) = (0usize, 0usize);
    let default = argument(args, usize::MAX, "default");
    let mut longest = default.map_or(Ok(0), |default| budget::read(state, &default))?;
    for item in list.try_iter()? {
        let value = if name == "dictsort" {
            list.get_item(&item)?
        } else {
            Value::UNDEFINED
        };
        let size = budget::read(state, &item)? + budget::read(state, &value)?;
        (items, total, longest) = (items + 1, total + ITEM_BYTES + size, longest.max(size));
        budget::allow(state, total)?;
    }
    // Sorting by `"a,b"` keeps a copy of each key for each item.
    let path = argument(args, 1, "attribute");
    let commas = path
        .as_ref()
        .and_then(Value::as_str)
        .map_or(0, |path| path.matches(',').count());
    budget::allow(state, commas.saturating_mul(total))?;
    let rounds = match name {
        "max" | "min" | "unique" => 1,
        _ => (items + 1).ilog2() as usize,
    };
    // The engine counts the comparisons of `sort`, but not their length.
    let comparisons = if name == "sort" {
        items
    } else {
        items * rounds
    };
    let copied = total * rounds / MADE_PER_STEP + items.saturating_mul(longest) / READ_PER_STEP;
    budget::charge(state, comparisons + copied)
}

//! The engine's filters, tests and functions, and Python's methods, each behind a step that makes
//! text of its arguments in our way and refuses work that the render cannot pay for.
//!
//! Those that are not named here take constant time, or the engine charges enough for them.

mod on_lists;
mod on_text;
mod text_methods;

use minijinja::{
    Environment, Error, ErrorKind, State, Value, filters, functions, tests,
    value::{Kwargs, Rest, ValueKind, ValueOrKwargs, from_args},
};
use minijinja_contrib::pycompat::unknown_method_callback;

use super::{
    absent::{absent, as_none, is_none},
    budget,
    guards::{compared, searched, sought},
    text::{self, require_defined},
};

/// Checks the arguments of the built-in of this name, and may replace them.
type Prepare = fn(&State<'_, '_>, &str, &mut [Value]) -> Result<(), Error>;

/// Each name with the function of that name in a module.
macro_rules! builtins {
    ($module:ident: $($name:ident)*) => {
        [$((stringify!($name), Value::from_function($module::$name))),*]
    };
}

pub(super) fn add_to(environment: &mut Environment<'_>) {
    let mut add = |prepare: Prepare, builtins: &[(&'static str, Value)]| {
        for (name, builtin) in builtins.iter().cloned() {
            environment.add_filter(name, prepared(prepare, name, builtin));
        }
    };
    add(
        on_text::prepare,
        &builtins!(filters: capitalize escape format indent lines lower safe split string title trim upper),
    );
    add(on_text::prepare, &builtins!(on_text: replace));
    add(
        on_text::prepare,
        &[("e", Value::from_function(filters::escape))],
    );
    add(
        on_lists::prepare,
        &builtins!(filters: batch chain dictsort groupby list map max min reject rejectattr
            select selectattr slice sort sum unique zip),
    );
    add(none_if_absent, &builtins!(filters: float int));
    add(read_key, &builtins!(filters: attr));
    for (name, builtin) in builtins!(filters: first items last reverse) {
        environment.add_filter(name, move |state: &mut State<'_, '_>, value: Value| {
            require_defined(state, &value)?;
            // The end of a range or a map is found by going through it.
            if name == "last" && matches!(value.kind(), ValueKind::Iterable | ValueKind::Map) {
                budget::charge(state, value.len().unwrap_or(0) / 4)?;
            }
            match is_none(&value) {
                true => Ok(absent()),
                false => builtin
                    .call(state, &[value])
                    .and_then(|it| budget::settle(state, it)),
            }
        });
    }
    environment.add_filter("join", join);
    environment.add_filter("tojson", tojson);
    environment.add_filter("pprint", |state: &State<'_, '_>, value: &Value| {
        text::json(state, value, Some(4))
    });
    environment.add_filter(mcp_prompt_checks::template::UNTRUSTED, on_text::untrusted);

    for (name, builtin) in builtins!(functions: dict namespace) {
        environment.add_function(name, prepared(charge_for_copy, name, builtin));
    }
    add_tests(environment);
    environment.set_unknown_method_callback(method);
}

fn add_tests(environment: &mut Environment<'_>) {
    let mut add = |prepare: Prepare, names: &[&'static str], builtin: Value| {
        for &name in names {
            let test = prepared(prepare, name, builtin.clone());
            environment.add_test(
                name,
                move |state: &mut State<'_, '_>, args: Rest<ValueOrKwargs>| {
                    test(state, args).map(|passed| passed.is_true())
                },
            );
        }
    };
    add(
        read_all,
        &["eq", "equalto", "=="],
        Value::from_function(tests::is_eq),
    );
    add(read_all, &["ne", "!="], Value::from_function(tests::is_ne));
    add(
        read_all,
        &["lt", "lessthan", "<"],
        Value::from_function(tests::is_lt),
    );
    add(read_all, &["le", "<="], Value::from_function(tests::is_le));
    add(
        read_all,
        &["gt", "greaterthan", ">"],
        Value::from_function(tests::is_gt),
    );
    add(read_all, &["ge", ">="], Value::from_function(tests::is_ge));
    add(
        read_all,
        &["sameas"],
        Value::from_function(tests::is_sameas),
    );
    add(
        as_letters,
        &["lower"],
        Value::from_function(tests::is_lower),
    );
    add(
        as_letters,
        &["upper"],
        Value::from_function(tests::is_upper),
    );
    add(
        as_text,
        &["startingwith"],
        Value::from_function(tests::is_startingwith),
    );
    add(
        as_text,
        &["endingwith"],
        Value::from_function(tests::is_endingwith),
    );
    // The engine's own would first count the characters of a text.
    environment.add_test("iterable", |value: &Value| {
        value.as_str().is_some() || tests::is_iterable(value)
    });
    environment.add_test("in", |state: &State<'_, '_>, item: &Value, list: &Value| {
        tests::is_in(state, &sought(state, item)?, &searched(state, list)?)
    });
}

/// The built-in, with its arguments prepared and its result settled.
fn prepared(
    prepare: Prepare,
    name: &'static str,
    builtin: Value,
) -> impl Fn(&mut State<'_, '_>, Rest<ValueOrKwargs>) -> Result<Value, Error> + Send + Sync {
    move |state, args| {
        let mut args = args.into_values();
        prepare(state, name, &mut args)?;
        let result = builtin.call(state, &args)?;
        budget::settle(state, result)
    }
}

fn none_if_absent(_: &State<'_, '_>, _: &str, args: &mut [Value]) -> Result<(), Error> {
    args.iter_mut().for_each(|arg| *arg = as_none(arg));
    Ok(())
}

fn read_all(state: &State<'_, '_>, _: &str, args: &mut [Value]) -> Result<(), Error> {
    for arg in args {
        *arg = compared(state, arg)?;
    }
    Ok(())
}

fn read_key(state: &State<'_, '_>, _: &str, args: &mut [Value]) -> Result<(), Error> {
    let mut keys = args.iter().skip(1);
    keys.try_for_each(|key| budget::read(state, key).map(drop))
}

fn charge_for_copy(state: &State<'_, '_>, _: &str, maps: &mut [Value]) -> Result<(), Error> {
    maps.iter().try_for_each(|map| {
        budget::read(state, map)?;
        budget::charge(state, map.len().unwrap_or(0) * 4)
    })
}

fn as_text(state: &State<'_, '_>, _: &str, args: &mut [Value]) -> Result<(), Error> {
    for arg in args {
        *arg = text::text(state, arg)?;
        budget::charge(state, budget::text_len(arg) / budget::MADE_PER_STEP)?;
    }
    Ok(())
}

fn as_letters(state: &State<'_, '_>, name: &str, args: &mut [Value]) -> Result<(), Error> {
    as_text(state, name, args)?;
    let bytes = args.first().map_or(0, budget::text_len);
    budget::charge(state, bytes / budget::CLASSIFIED_PER_STEP)
}

/// Python's methods of text, lists and maps.
fn method(
    state: &mut State<'_, '_>,
    value: &Value,
    name: &str,
    args: &[Value],
) -> Result<Value, Error> {
    let mut all = [std::slice::from_ref(value), args].concat();
    let is_text = value.kind() == ValueKind::String || is_none(value);
    match name {
        "get" if is_none(value) => return Ok(args.get(1).cloned().unwrap_or_else(absent)),
        "items" | "keys" | "values" if is_none(value) => return Ok(absent()),
        "join" if is_text => {
            let (items,) = from_args(args)?;
            return join(
                state,
                items,
                Some(value.clone()),
                None,
                Kwargs::from_iter(NO_KEYWORDS),
            );
        }
        _ if is_text => on_text::prepare(state, name, &mut all)?,
        "count" => all
            .iter()
            .try_for_each(|arg| budget::read(state, arg).map(drop))?,
        "get" => args
            .iter()
            .take(1)
            .try_for_each(|key| budget::read(state, key).map(drop))?,
        _ => {}
    }
    let result = match is_text {
        true => text_methods::call(state, name, &all)?,
        false => unknown_method_callback(state, value, name, args)?,
    };
    if name == "count" {
        budget::charge(state, result.as_usize().unwrap_or(0) / 8)?;
    }
    match result.is_none() {
        true => Ok(absent()),
        false => budget::settle(state, result),
    }
}

const NO_KEYWORDS: [(&str, Value); 0] = [];

fn join(
    state: &State<'_, '_>,
    items: &Value,
    glue: Option<Value>,
    attribute: Option<&str>,
    keywords: Kwargs,
) -> Result<Value, Error> {
    let glue = glue.or(keywords.get("d")?).unwrap_or_else(absent);
    let attribute = attribute.or(keywords.get("attribute")?);
    keywords.assert_all_used()?;
    require_defined(state, items)?;
    let field = |item: Value, name: &str| {
        budget::charge(state, 1 + name.len() / budget::MADE_PER_STEP)?;
        item.get_item(
            &name
                .parse::<usize>()
                .map_or_else(|_| name.into(), Value::from),
        )
    };
    let path = attribute.into_iter().flat_map(|path| path.split('.'));
    let items = items.try_iter()?.checked();
    let items = items.map(|item| path.clone().try_fold(item?, field));
    text::join(
        state,
        items,
        text::text(state, &glue)?.as_str().unwrap_or_default(),
    )
}

/// Plain JSON. The engine's own escapes `<`, `&` and `'` for HTML.
fn tojson(
    state: &State<'_, '_>,
    value: &Value,
    indent: Option<Value>,
    keywords: Kwargs,
) -> Result<Value, Error> {
    let indent = indent.or(keywords.get("indent")?);
    keywords.assert_all_used()?;
    let width = match indent.filter(|indent| !is_none(indent)) {
        Some(flag) if flag.kind() == ValueKind::Bool => flag.is_true().then_some(2),
        Some(width) => Some(width.as_usize().ok_or(ErrorKind::InvalidOperation)?),
        None => None,
    };
    text::json(state, value, width).map(Value::from)
}

/// The argument at this position, or else the keyword argument of this name.
fn argument(args: &[Value], position: usize, keyword: &str) -> Option<Value> {
    let positional = args.get(position).filter(|arg| !arg.is_kwargs()).cloned();
    let given = positional.or_else(|| {
        args.last()
            .filter(|last| last.is_kwargs())?
            .get_attr(keyword)
            .ok()
    });
    given.filter(|arg| !arg.is_undefined() && !is_none(arg))
}

/// An argument that counts something. The built-in refuses any that is not a count.
fn count(args: &[Value], position: usize, keyword: &str) -> Option<usize> {
    usize::try_from(argument(args, position, keyword)?).ok()
}

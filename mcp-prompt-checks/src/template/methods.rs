//! Refusing a call such as `name.stirp()`, which would fail in every render.

use std::collections::HashSet;

use minijinja::machinery::ast::{Expr, GetAttr};

use super::{
    MOST_SHOWN, Problem,
    expressions::{is_filter, quoted},
    walk::Walk,
};
use crate::spelling::nearest;

/// The methods of text, lists and maps: minijinja-contrib's, and those that the runtime adds.
const OF_VALUES: &str = "capitalize, count, endswith, find, format, get, isalnum, isalpha, \
    isascii, isdigit, islower, isnumeric, isspace, isupper, items, join, keys, lower, lstrip, \
    partition, removeprefix, removesuffix, replace, rfind, rpartition, rsplit, rstrip, split, \
    splitlines, startswith, strip, title, upper, values, zfill";
const OF_LOOPS: [&str; 2] = ["changed", "cycle"];

/// The calls that are judged after the whole template is read, since `parts.row()` may call a macro
/// that is defined further on.
#[derive(Default)]
pub(super) struct Methods {
    calls: Vec<UnknownCall>,
    /// The names of the template's macros and blocks, and of whatever may hold a macro.
    pub defined: HashSet<String>,
}

struct UnknownCall {
    name: String,
    /// A supplied value holds only data, so no macro can be meant.
    is_on_supplied: bool,
    problem: Problem,
}

impl Methods {
    /// Notes a variable, field or key that is given this value, which may be a macro.
    pub fn assign(&mut self, target: &Expr<'_>, value: &Expr<'_>) {
        let name = match target {
            Expr::Var(variable) => Some(variable.id),
            Expr::GetAttr(field) => Some(field.name),
            key => quoted(key),
        };
        if !matches!(value, Expr::Const(_)) {
            self.defined.extend(name.map(str::to_owned));
        }
    }
}

impl Walk<'_> {
    pub fn method(&mut self, method: &GetAttr<'_>, line: u16) {
        let name = method.name;
        if OF_VALUES.split(", ").any(|known| known == name) {
            return;
        }
        let problem = self.at(line, format!("there is no method `{name}`"));
        let is_on_supplied = self.path(&method.expr).is_some();
        if self.seen.insert(problem.clone()) {
            self.methods.calls.push(UnknownCall {
                name: name.to_owned(),
                is_on_supplied,
                problem,
            });
        }
    }

    pub fn report_unknown_methods(&mut self) {
        let Methods { calls, defined } = std::mem::take(&mut self.methods);
        let mut own: Vec<_> = defined.iter().map(String::as_str).chain(OF_LOOPS).collect();
        own.sort_unstable();
        let own_for = |call: &UnknownCall| if call.is_on_supplied { &[] } else { &own[..] };
        let is_unknown = |call: &UnknownCall| own_for(call).binary_search(&&*call.name).is_err();
        for call in calls.into_iter().filter(is_unknown).take(MOST_SHOWN) {
            let known = OF_VALUES.split(", ").chain(own_for(&call).iter().copied());
            let advice = match nearest(&call.name, known) {
                _ if is_filter(&call.name) => {
                    format!("did you mean the filter, `| {}`?", call.name)
                }
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("the methods are {OF_VALUES}"),
            };
            let text = format!("{}; {advice}", call.problem.text);
            self.report(Problem {
                text,
                ..call.problem
            });
        }
    }
}

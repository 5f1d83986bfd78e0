//! Checking the names in a template's expressions, and noting its comparisons with quoted text.

use std::sync::LazyLock;

use minijinja::{
    Environment, ErrorKind,
    machinery::{
        Span,
        ast::{BinOpKind, Call, CallArg, Expr},
    },
};

use super::{
    Comparison, MOST_SHOWN, NEW_MESSAGE, UNTRUSTED, USE_RAW, guards, kinds::ITEM, walk::Walk,
};
use crate::spelling::nearest;

/// Knows the engine's filters, tests and functions.
static ENGINE: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut engine = Environment::new();
    // It prints every value, in Rust's syntax and at any length.
    engine.remove_global("debug");
    engine
});

impl Walk<'_> {
    pub fn expressions<'t, 's: 't>(&mut self, expressions: impl IntoIterator<Item = &'t Expr<'s>>) {
        for expression in expressions {
            self.expression(expression);
        }
    }

    pub fn expression(&mut self, expression: &Expr<'_>) {
        self.unguarded(expression);
        guards::guard(expression, &mut self.guards);
    }

    fn unguarded(&mut self, expression: &Expr<'_>) {
        let line = expression.span().start_line;
        match expression {
            Expr::Var(variable) => self.variable(variable.id, variable.span()),
            Expr::Const(_) => {}
            Expr::Slice(slice) => {
                self.expression(&slice.expr);
                let bounds = [&slice.start, &slice.stop, &slice.step];
                self.expressions(bounds.into_iter().flatten());
            }
            Expr::UnaryOp(operation) => self.expression(&operation.expr),
            Expr::BinOp(operation) => {
                let (left, right) = (&operation.left, &operation.right);
                // One guard serves a whole sum. One for each `+` would nest too deeply to parse.
                match is_sum(expression) && is_sum(left) {
                    true => self.unguarded(left),
                    false => self.expression(left),
                }
                self.expression(right);
                match operation.op {
                    BinOpKind::Eq | BinOpKind::Ne => self.equality(left, right),
                    BinOpKind::In => self.membership(left, right),
                    _ => {}
                }
            }
            Expr::Compare(chain) => {
                self.expression(&chain.expr);
                self.expressions(chain.ops.iter().map(|link| &link.expr));
            }
            Expr::IfExpr(choice) => {
                self.expressions([&choice.test_expr, &choice.true_expr]);
                self.expressions(&choice.false_expr);
            }
            Expr::Filter(filter) => {
                self.expressions(&filter.expr);
                self.arguments(&filter.args);
                self.filter_name(filter.name, line);
                // These take the name of another filter or of a test, in quotes.
                match (filter.name, &filter.args[..]) {
                    ("map", [CallArg::Pos(name), ..]) => {
                        quoted(name).inspect(|name| self.filter_name(name, line));
                    }
                    ("select" | "reject", [CallArg::Pos(name), ..])
                    | ("selectattr" | "rejectattr", [_, CallArg::Pos(name), ..]) => {
                        quoted(name).inspect(|name| self.test_name(name, line));
                    }
                    _ => {}
                }
            }
            Expr::Test(test) => {
                self.expression(&test.expr);
                self.arguments(&test.args);
                self.test_name(test.name, line);
                match (test.name, &test.args[..]) {
                    ("eq" | "equalto" | "ne", [CallArg::Pos(other)]) => {
                        self.equality(&test.expr, other);
                    }
                    ("in", [CallArg::Pos(list)]) => self.membership(&test.expr, list),
                    _ => {}
                }
            }
            Expr::GetAttr(field) => self.expression(&field.expr),
            Expr::GetItem(item) => self.expressions([&item.expr, &item.subscript_expr]),
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.expressions(&list.items),
            Expr::Tuple(tuple) => self.expressions(&tuple.items),
            Expr::Map(map) => self.expressions(map.keys.iter().chain(&map.values)),
        }
    }

    fn filter_name(&mut self, name: &str, line: u16) {
        let tried = ENGINE.empty_state().apply_filter(name, &[]);
        if name != UNTRUSTED && tried.is_err_and(|error| error.kind() == ErrorKind::UnknownFilter) {
            self.problem(line, format!("there is no filter `{name}`"));
        }
    }

    fn test_name(&mut self, name: &str, line: u16) {
        let tried = ENGINE.empty_state().perform_test(name, &[]);
        if tried.is_err_and(|error| error.kind() == ErrorKind::UnknownTest) {
            self.problem(line, format!("there is no test `{name}`"));
        }
    }

    pub fn call(&mut self, call: &Call<'_>) {
        self.expression(&call.expr);
        self.arguments(&call.args);
    }

    fn arguments(&mut self, arguments: &[CallArg<'_>]) {
        for argument in arguments {
            let (CallArg::Pos(value)
            | CallArg::Kwarg(_, value)
            | CallArg::PosSplat(value)
            | CallArg::KwargSplat(value)) = argument;
            self.expression(value);
        }
    }

    fn variable(&mut self, name: &str, at: Span) {
        let supplied = self.input.supplied;
        if supplied.contains(&name) {
            // Even where a local hides it: a `set` under an `if` may not have run.
            if !self.found.uses(name) {
                self.found.used.push(name.to_owned());
            }
            return;
        }
        let locals = || self.locals.iter().map(|local| local.name.as_str());
        let mut globals = ENGINE.globals();
        if locals().any(|local| local == name) || globals.any(|(global, _)| global == name) {
            return;
        }
        if name == NEW_MESSAGE {
            let text = "write `{{ new_message(\"user\") }}` with nothing else in the braces";
            return self.problem(at.start_line, text);
        }
        // As in a GitHub workflow's `${{ secrets.TOKEN }}`.
        let is_foreign = self.before(at.start_offset).trim_end().ends_with("${{");
        let known = supplied.iter().copied().chain(locals());
        let is_worth_guessing = !is_foreign && self.found.problems.len() < MOST_SHOWN;
        let guess = is_worth_guessing.then(|| nearest(name, known.chain([NEW_MESSAGE])));
        let advice = match guess.flatten() {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("{}; {USE_RAW}", (self.input.how_to_supply)(name)),
        };
        let mut problem = self.at(
            at.start_line,
            format!("nothing supplies `{name}`; {advice}"),
        );
        problem.unsupplied = Some(name.to_owned());
        self.report(problem);
    }

    /// The supplied value that the expression names, if it does no more than that.
    pub fn path(&self, expression: &Expr<'_>) -> Option<Vec<String>> {
        let (parent, step) = match expression {
            Expr::Var(variable) => {
                return match self.locals.iter().rfind(|local| local.name == variable.id) {
                    Some(local) => local.path.clone(),
                    None => Some(vec![variable.id.to_owned()]),
                };
            }
            Expr::GetAttr(field) => (&field.expr, field.name),
            Expr::GetItem(item) => (&item.expr, quoted(&item.subscript_expr).unwrap_or(ITEM)),
            _ => return None,
        };
        Some([self.path(parent)?, vec![step.to_owned()]].concat())
    }

    fn equality(&mut self, left: &Expr<'_>, right: &Expr<'_>) {
        self.comparison(self.path(left), right);
        self.comparison(self.path(right), left);
    }

    fn membership(&mut self, item: &Expr<'_>, list: &Expr<'_>) {
        let listed = match list {
            Expr::List(list) => &list.items[..],
            Expr::Tuple(tuple) => &tuple.items,
            _ => &[],
        };
        for other in listed {
            self.equality(item, other);
        }
        let items = self.path(list);
        self.comparison(
            items.map(|path| [path, vec![ITEM.to_owned()]].concat()),
            item,
        );
    }

    fn comparison(&mut self, path: Option<Vec<String>>, other: &Expr<'_>) {
        let (Some(path), Some(text)) = (path, quoted(other)) else {
            return;
        };
        let value = path.join(".").replace(&format!(".{ITEM}"), ITEM);
        let complaint = format!("`{value}` is never {text:?}; its choices are ");
        let problem = self.at(other.span().start_line, complaint);
        if self.seen.insert(problem.clone()) {
            let text = text.to_owned();
            self.found.comparisons.push(Comparison {
                path,
                text,
                problem,
            });
        }
    }
}

fn is_sum(expression: &Expr<'_>) -> bool {
    matches!(expression, Expr::BinOp(operation) if matches!(operation.op, BinOpKind::Add))
}

/// The text of an expression that is only quoted text.
pub(super) fn quoted<'e>(expression: &'e Expr<'_>) -> Option<&'e str> {
    match expression {
        Expr::Const(constant) => constant.value.as_str(),
        _ => None,
    }
}

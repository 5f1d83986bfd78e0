//! Following a template and its partials to find the variables that they read.
//!
//! minijinja's own `undeclared_variables` gives no lines and does not follow `include`.

use std::{collections::HashSet, fmt::Display};

use minijinja::{
    Environment, ErrorKind,
    machinery::{
        Span,
        ast::{Call, CallArg, Expr, Macro, Stmt},
        parse,
    },
};

use super::files::Files;
use crate::{keys::NO_SYSTEM_ROLE, mistakes::nearest};

/// The function that starts a message, and the filter, both of which the runtime adds.
const NEW_MESSAGE: &str = "new_message";
const UNTRUSTED: &str = "untrusted";

pub struct Walk<'f> {
    files: &'f mut Files,
    builtins: Environment<'static>,
    /// What the function provides.
    supplied: Vec<String>,
    /// The template's own variables that are in scope.
    locals: Vec<String>,
    /// The files that are being walked, the innermost last.
    open: Vec<String>,
    /// Whether output goes to a string here, rather than to the messages.
    is_captured: bool,
    findings: Findings,
}

#[derive(Default)]
pub struct Findings {
    pub used: HashSet<String>,
    pub problems: Vec<String>,
}

impl<'f> Walk<'f> {
    pub fn run(files: &'f mut Files, main: &str, supplied: Vec<String>) -> Findings {
        let mut walk = Self {
            files,
            builtins: Environment::new(),
            supplied,
            locals: vec!["self".to_owned()],
            open: Vec::new(),
            is_captured: false,
            findings: Findings::default(),
        };
        if let Err(problem) = walk.file(main) {
            walk.findings.problems.push(problem);
        }
        walk.findings
    }

    fn problem(&mut self, line: impl Display, text: impl Display) {
        let file = self
            .files
            .shown(self.open.last().map_or("", String::as_str));
        let problem = format!("{file}:{line}: {text}");
        if !self.findings.problems.contains(&problem) {
            self.findings.problems.push(problem);
        }
    }

    fn file(&mut self, name: &str) -> Result<(), String> {
        if self.open.iter().any(|open| open == name) {
            return Ok(());
        }
        let text = self.files.read(name)?;
        self.open.push(name.to_owned());
        match parse(&text, name, Default::default()) {
            Ok(template) => self.statement(&template),
            Err(error) => {
                let detail = error.detail().unwrap_or("cannot be read");
                self.problem(error.line().unwrap_or(1), format!("syntax error: {detail}"));
            }
        }
        self.open.pop();
        Ok(())
    }

    fn partial(&mut self, name: &Expr<'_>, at: Span) {
        let walked = match constant(name) {
            Some(name) => self.file(name),
            None => {
                Err("name the file in quotes, so that it can be checked and embedded".to_owned())
            }
        };
        if let Err(problem) = walked {
            self.problem(at.start_line, problem);
        }
    }

    fn scope(&mut self, names: &[&str], walk: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        self.locals
            .extend(names.iter().map(|&name| name.to_owned()));
        walk(self);
        self.locals.truncate(outer);
    }

    fn captured(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_captured, true);
        self.scope(&[], walk);
        self.is_captured = outer;
    }

    fn assign(&mut self, target: &Expr<'_>) {
        match target {
            Expr::Var(variable) => self.locals.push(variable.id.to_owned()),
            Expr::List(list) => list.items.iter().for_each(|item| self.assign(item)),
            Expr::Tuple(tuple) => tuple.items.iter().for_each(|item| self.assign(item)),
            field => self.expression(field),
        }
    }

    fn statements<'a, 's: 'a>(&mut self, statements: impl IntoIterator<Item = &'a Stmt<'s>>) {
        statements
            .into_iter()
            .for_each(|statement| self.statement(statement));
    }

    fn template(&mut self, children: &[Stmt<'_>]) {
        // A macro may call one that is defined further down.
        for child in children {
            if let Stmt::Macro(definition) = child {
                self.locals.push(definition.name.to_owned());
            }
        }
        // A parent runs after the child's own statements, and before the child's blocks.
        let extends = children
            .iter()
            .any(|child| matches!(child, Stmt::Extends(_)));
        let mut ordered: Vec<_> = children.iter().collect();
        ordered.sort_by_key(|child| match child {
            Stmt::Extends(_) => 1,
            Stmt::Block(_) if extends => 2,
            _ => 0,
        });
        self.statements(ordered);
    }

    fn statement(&mut self, statement: &Stmt<'_>) {
        match statement {
            Stmt::Template(template) => self.template(&template.children),
            Stmt::EmitExpr(emit) => match &emit.expr {
                Expr::Call(call) if matches!(&call.expr, Expr::Var(name) if name.id == NEW_MESSAGE) =>
                {
                    self.new_message(call, call.span());
                }
                other => self.expression(other),
            },
            Stmt::ForLoop(each) => {
                self.expression(&each.iter);
                self.scope(&["loop"], |walk| {
                    walk.assign(&each.target);
                    walk.expressions(&each.filter_expr);
                    walk.statements(&each.body);
                });
                self.statements(&each.else_body);
            }
            // An `if` has no scope of its own.
            Stmt::IfCond(condition) => {
                self.expression(&condition.expr);
                self.statements(condition.true_body.iter().chain(&condition.false_body));
            }
            Stmt::WithBlock(with) => self.scope(&[], |walk| {
                for (target, value) in &with.assignments {
                    walk.expression(value);
                    walk.assign(target);
                }
                walk.statements(&with.body);
            }),
            Stmt::Set(set) => {
                self.expression(&set.expr);
                self.assign(&set.target);
            }
            Stmt::SetBlock(set) => {
                self.captured(|walk| walk.statements(&set.body));
                self.expressions(&set.filter);
                self.assign(&set.target);
            }
            Stmt::AutoEscape(block) => {
                self.problem(
                    block.span().start_line,
                    "a prompt is never escaped; remove `autoescape`",
                );
            }
            Stmt::FilterBlock(block) => {
                self.expression(&block.filter);
                self.captured(|walk| walk.statements(&block.body));
            }
            Stmt::Block(block) => self.scope(&["super"], |walk| walk.statements(&block.body)),
            Stmt::Import(import) => {
                self.captured(|walk| walk.partial(&import.expr, import.span()));
                self.assign(&import.name);
            }
            Stmt::FromImport(import) => {
                self.captured(|walk| walk.partial(&import.expr, import.span()));
                for (name, alias) in &import.names {
                    self.assign(alias.as_ref().unwrap_or(name));
                }
            }
            Stmt::Extends(parent) => self.partial(&parent.name, parent.span()),
            Stmt::Include(include) => {
                self.scope(&[], |walk| walk.partial(&include.name, include.span()))
            }
            Stmt::Macro(definition) => {
                self.locals.push(definition.name.to_owned());
                self.definition(definition);
            }
            Stmt::CallBlock(block) => {
                self.call(&block.call);
                self.definition(&block.macro_decl);
            }
            Stmt::Do(statement) => self.call(&statement.call),
            Stmt::EmitRaw(_) | Stmt::Continue(_) | Stmt::Break(_) => {}
        }
    }

    fn definition(&mut self, definition: &Macro<'_>) {
        self.captured(|walk| {
            walk.locals.push("caller".to_owned());
            definition
                .args
                .iter()
                .for_each(|parameter| walk.assign(parameter));
            walk.expressions(&definition.defaults);
            walk.statements(&definition.body);
        });
    }

    /// The role must be written out, so that no value has a say in it.
    fn new_message(&mut self, call: &Call<'_>, at: Span) {
        let role = match &call.args[..] {
            [CallArg::Pos(role)] => constant(role),
            _ => None,
        };
        let problem = match role {
            _ if self.is_captured => {
                "a message cannot start inside a macro, or a `set`, `filter` or `call` block"
            }
            Some("user" | "assistant") => return,
            Some("system") => NO_SYSTEM_ROLE,
            _ => "write `new_message(\"user\")` or `new_message(\"assistant\")`",
        };
        self.problem(at.start_line, problem);
    }

    fn expressions<'a, 's: 'a>(&mut self, expressions: impl IntoIterator<Item = &'a Expr<'s>>) {
        expressions
            .into_iter()
            .for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &Expr<'_>) {
        match expression {
            Expr::Var(variable) => self.variable(variable.id, variable.span()),
            Expr::Const(_) => {}
            Expr::Slice(slice) => {
                self.expression(&slice.expr);
                self.expressions(
                    [&slice.start, &slice.stop, &slice.step]
                        .into_iter()
                        .flatten(),
                );
            }
            Expr::UnaryOp(operation) => self.expression(&operation.expr),
            Expr::BinOp(operation) => self.expressions([&operation.left, &operation.right]),
            Expr::Compare(comparison) => {
                self.expression(&comparison.expr);
                self.expressions(comparison.ops.iter().map(|operand| &operand.expr));
            }
            Expr::IfExpr(choice) => {
                self.expressions([&choice.test_expr, &choice.true_expr]);
                self.expressions(&choice.false_expr);
            }
            Expr::Filter(filter) => {
                self.expressions(&filter.expr);
                self.arguments(&filter.args);
                let tried = self.builtins.empty_state().apply_filter(filter.name, &[]);
                if filter.name != UNTRUSTED
                    && tried.is_err_and(|error| error.kind() == ErrorKind::UnknownFilter)
                {
                    self.problem(
                        filter.span().start_line,
                        format!("there is no filter `{}`", filter.name),
                    );
                }
            }
            Expr::Test(test) => {
                self.expression(&test.expr);
                self.arguments(&test.args);
                let tried = self.builtins.empty_state().perform_test(test.name, &[]);
                if tried.is_err_and(|error| error.kind() == ErrorKind::UnknownTest) {
                    self.problem(
                        test.span().start_line,
                        format!("there is no test `{}`", test.name),
                    );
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

    fn call(&mut self, call: &Call<'_>) {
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
        let is_supplied = self.supplied.iter().any(|supplied| supplied == name);
        if is_supplied {
            // Even where a local hides it: a `set` under an `if` may not have run.
            self.findings.used.insert(name.to_owned());
        }
        let is_local = self.locals.iter().any(|local| local == name);
        if is_supplied || is_local || self.builtins.globals().any(|(global, _)| global == name) {
            return;
        }
        let known = self.supplied.iter().chain(&self.locals).map(String::as_str);
        let problem = match nearest(name, known.chain([NEW_MESSAGE])) {
            _ if name == NEW_MESSAGE => {
                "write `{{ new_message(\"user\") }}` with nothing else in the braces".to_owned()
            }
            Some(nearest) => format!("nothing supplies `{name}`; did you mean `{nearest}`?"),
            None => format!(
                "nothing supplies `{name}`; add a parameter, or return `values! {{ {name} = .. }}`"
            ),
        };
        self.problem(at.start_line, problem);
    }
}

fn constant<'e>(expression: &'e Expr<'_>) -> Option<&'e str> {
    match expression {
        Expr::Const(constant) => constant.value.as_str(),
        _ => None,
    }
}

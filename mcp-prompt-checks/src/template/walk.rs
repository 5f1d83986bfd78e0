//! Following the statements of a template and its partials, with the variables in scope.
//!
//! minijinja's own `undeclared_variables` gives no lines and does not follow `include`.

use std::{collections::HashSet, fmt::Display, mem};

use minijinja::machinery::{
    ast::{Call, CallArg, Expr, ForLoop, Macro, Stmt},
    parse,
};

use super::{
    Checked, File, Input, NEW_MESSAGE, Problem, USE_RAW, edits::Edits, expressions::quoted, guards,
    kinds::ITEM, split_path,
};
use crate::NO_SYSTEM_ROLE;

/// A partial is walked at each use, so a few that include each other twice would never end.
const MOST_USES: usize = 10_000;
const MOST_OPEN: usize = 64;

pub(super) struct Walk<'a> {
    pub input: Input<'a>,
    pub found: Checked,
    /// The problems in `found`, with those of its comparisons.
    pub seen: HashSet<Problem>,
    /// The template's own variables that are in scope, the innermost last.
    pub locals: Vec<Local>,
    /// The guards of the file that is being walked.
    pub guards: Edits,
    /// The files that are being walked, as positions in `found.files`, the innermost last.
    open: Vec<usize>,
    /// How many uses of files have been walked.
    uses: usize,
    /// Whether output goes to a string here, rather than to the messages.
    is_captured: bool,
    /// The bytes of plain text that have been passed so far.
    text_bytes: usize,
}

/// A variable that the template defines.
pub(super) struct Local {
    pub name: String,
    /// For a loop's variable, the supplied value that it stands for.
    pub path: Option<Vec<String>>,
}

impl<'a> Walk<'a> {
    pub fn run(input: Input<'a>) -> Checked {
        let path = input.path;
        let mut walk = Self {
            input,
            found: Checked::default(),
            seen: HashSet::new(),
            locals: Vec::new(),
            guards: Edits::default(),
            open: Vec::new(),
            uses: 0,
            is_captured: false,
            text_bytes: 0,
        };
        walk.define("self");
        if let Err(text) = walk.file(split_path(path).1) {
            walk.report(Problem {
                file: path.to_owned(),
                line: None,
                text,
                unsupplied: None,
            });
        }
        walk.found
    }

    /// The file that is being walked.
    fn current(&self) -> &File {
        &self.found.files[self.open[self.open.len() - 1]]
    }

    /// The text of the current file before this offset.
    pub fn before(&self, offset: u32) -> &str {
        &self.current().body[..offset as usize]
    }

    /// A problem on this line of the current file.
    pub fn at(&self, line: impl Into<usize>, text: impl Display) -> Problem {
        Problem {
            file: format!("{}{}", split_path(self.input.path).0, self.current().name),
            line: Some(line.into()),
            text: text.to_string(),
            unsupplied: None,
        }
    }

    /// A partial is walked once for each use, but its problems are reported once.
    pub fn report(&mut self, problem: Problem) {
        if self.seen.insert(problem.clone()) {
            self.found.problems.push(problem);
        }
    }

    pub fn problem(&mut self, line: impl Into<usize>, text: impl Display) {
        self.report(self.at(line, text));
    }

    fn file(&mut self, name: &str) -> Result<(), String> {
        self.uses += 1;
        if self.uses > MOST_USES || self.open.len() > MOST_OPEN {
            return Err(format!(
                "partials are used over {MOST_USES} times, or nested over {MOST_OPEN} deep"
            ));
        }
        let known = self.found.files.iter().position(|file| file.name == name);
        let index = match known {
            Some(index) if self.open.contains(&index) => return Ok(()),
            Some(index) => index,
            None => self.read(name)?,
        };
        self.open.push(index);
        let outer_guards = mem::take(&mut self.guards);
        let body = self.current().body.clone();
        match parse(&body, name, Default::default()) {
            Ok(template) => self.statement(&template),
            Err(error) => {
                let detail = error.detail().unwrap_or("cannot be read");
                let text = format!("syntax error: {detail}; {USE_RAW}");
                self.problem(error.line().unwrap_or(1), text);
            }
        }
        let guards = mem::replace(&mut self.guards, outer_guards);
        // A use in a loop needs more guards than a plain one, and a captured use more still.
        let (need, file) = (
            (self.is_captured, self.is_in_loop()),
            &mut self.found.files[index],
        );
        if need >= file.guarded_for {
            (file.guards, file.guarded_for) = (guards, need);
        }
        self.open.pop();
        Ok(())
    }

    /// Adds a file, and returns its position.
    fn read(&mut self, name: &str) -> Result<usize, String> {
        let (file, mistake) = File::new(name, &(self.input.read)(name)?);
        let index = self.found.files.len();
        if index == 0 && file.is_blank {
            return Err(format!("{} is empty", self.input.path));
        }
        self.found.files.push(file);
        if let Some((line, text)) = mistake {
            self.open.push(index);
            self.problem(line, text);
            self.open.pop();
        }
        Ok(index)
    }

    fn partial(&mut self, name: &Expr<'_>, line: u16) {
        let walked = match quoted(name) {
            Some(name) => self.file(name),
            None => {
                Err("name the file in quotes, so that it can be checked and embedded".to_owned())
            }
        };
        if let Err(problem) = walked {
            self.problem(line, problem);
        }
    }

    fn define(&mut self, name: &str) {
        let (name, path) = (name.to_owned(), None);
        self.locals.push(Local { name, path });
    }

    fn scope(&mut self, names: &[&str], walk: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        names.iter().for_each(|name| self.define(name));
        walk(self);
        self.locals.truncate(outer);
    }

    fn captured(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.is_captured, true);
        self.scope(&[], walk);
        self.is_captured = outer;
    }

    fn assign(&mut self, target: &Expr<'_>) {
        match target {
            Expr::Var(variable) => self.define(variable.id),
            Expr::List(list) => list.items.iter().for_each(|item| self.assign(item)),
            Expr::Tuple(tuple) => tuple.items.iter().for_each(|item| self.assign(item)),
            field => self.expression(field),
        }
    }

    fn statements<'t, 's: 't>(&mut self, statements: impl IntoIterator<Item = &'t Stmt<'s>>) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn template(&mut self, children: &[Stmt<'_>]) {
        // A macro may call one that is defined further down.
        for child in children {
            if let Stmt::Macro(definition) = child {
                self.define(definition.name);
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
            Stmt::EmitRaw(text) => self.text_bytes += text.raw.len(),
            Stmt::EmitExpr(emit) => match &emit.expr {
                Expr::Call(call) if matches!(&call.expr, Expr::Var(name) if name.id == NEW_MESSAGE) =>
                {
                    self.new_message(call, call.span().start_line);
                }
                other => self.expression(other),
            },
            Stmt::ForLoop(each) => self.for_loop(each),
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
                if !matches!(set.target, Expr::Var(_)) {
                    guards::wrap(&set.expr, guards::STORED, &mut self.guards);
                }
                self.assign(&set.target);
            }
            Stmt::SetBlock(set) => {
                self.captured(|walk| walk.statements(&set.body));
                self.expressions(&set.filter);
                self.assign(&set.target);
            }
            Stmt::AutoEscape(block) => {
                let text = "a prompt is never escaped; remove `autoescape`";
                self.problem(block.span().start_line, text);
            }
            Stmt::FilterBlock(block) => {
                self.expression(&block.filter);
                self.captured(|walk| walk.statements(&block.body));
            }
            Stmt::Block(block) => self.scope(&["super"], |walk| walk.statements(&block.body)),
            Stmt::Import(import) => {
                self.captured(|walk| walk.partial(&import.expr, import.span().start_line));
                self.assign(&import.name);
            }
            Stmt::FromImport(import) => {
                self.captured(|walk| walk.partial(&import.expr, import.span().start_line));
                for (name, alias) in &import.names {
                    self.assign(alias.as_ref().unwrap_or(name));
                }
            }
            Stmt::Extends(parent) => self.partial(&parent.name, parent.span().start_line),
            Stmt::Include(include) => self.scope(&[], |walk| {
                walk.partial(&include.name, include.span().start_line);
            }),
            Stmt::Macro(definition) => {
                self.define(definition.name);
                self.definition(definition);
            }
            Stmt::CallBlock(block) => {
                self.call(&block.call);
                self.definition(&block.macro_decl);
            }
            Stmt::Do(statement) => self.call(&statement.call),
            Stmt::Continue(_) | Stmt::Break(_) => {}
        }
    }

    fn is_in_loop(&self) -> bool {
        self.locals.iter().any(|local| local.name == "loop")
    }

    fn for_loop(&mut self, each: &ForLoop<'_>) {
        self.expression(&each.iter);
        let (items, bytes_before) = (self.path(&each.iter), self.text_bytes);
        self.scope(&["loop"], |walk| {
            walk.assign(&each.target);
            if let (Expr::Var(_), Some(variable)) = (&each.target, walk.locals.last_mut()) {
                variable.path = items.map(|path| [path, vec![ITEM.to_owned()]].concat());
            }
            walk.expressions(&each.filter_expr);
            walk.statements(&each.body);
        });
        if self.is_captured {
            let guard = format!("{}({})", guards::CAPTURED, self.text_bytes - bytes_before);
            guards::wrap(&each.iter, &guard, &mut self.guards);
        } else if self.is_in_loop() {
            guards::wrap(&each.iter, guards::INDEXED, &mut self.guards);
        }
        self.statements(&each.else_body);
    }

    fn definition(&mut self, definition: &Macro<'_>) {
        self.captured(|walk| {
            walk.define("caller");
            for parameter in &definition.args {
                walk.assign(parameter);
            }
            walk.expressions(&definition.defaults);
            walk.statements(&definition.body);
        });
    }

    /// The role must be written out, so that no value has a say in it.
    fn new_message(&mut self, call: &Call<'_>, line: u16) {
        let role = match &call.args[..] {
            [CallArg::Pos(role)] => quoted(role),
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
        self.problem(line, problem);
    }
}

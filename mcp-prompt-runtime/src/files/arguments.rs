//! The `arguments` of a file's front matter, as ordinary [`Argument`]s.

use std::{borrow::Cow, ops::Bound, str::FromStr};

use mcp_prompt_checks::{
    front_matter::{Mistake, Node, Value},
    spelling,
};
use serde_json::Value as Json;

use super::header::{self, Table};
use crate::model::{
    arguments::{Argument, Call},
    error::PromptError,
};

const KEYS: [&str; 8] = [
    "name",
    "description",
    "required",
    "type",
    "choices",
    "default",
    "min",
    "max",
];

/// The Rust type that an argument's value is read as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Type {
    Text,
    Choice,
    /// A choice that a template gets as a number.
    NumberChoice,
    Integer,
    Number,
    Boolean,
    List,
}

/// What a body needs to know of an argument to get its value.
pub(super) struct Variable {
    pub(super) name: String,
    value_type: Type,
}

impl Variable {
    pub(super) fn text(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            value_type: Type::Text,
        }
    }

    /// Its value for a template, which is null if it was not given.
    pub(super) fn value(&self, call: Call<'_>) -> Result<Json, PromptError> {
        let name = &self.name;
        Ok(match self.value_type {
            Type::Text => call.text(name).into(),
            Type::Choice => call.optional::<String>(name)?.into(),
            Type::NumberChoice => (call.optional::<String>(name)?)
                .map(|listed| listed.parse().map_or_else(|_| listed.into(), Json::Number))
                .into(),
            Type::Integer => call.optional::<i64>(name)?.into(),
            Type::Number => call.optional::<f64>(name)?.into(),
            Type::Boolean => call.optional::<bool>(name)?.into(),
            Type::List => call.optional::<Vec<String>>(name)?.into(),
        })
    }

    /// Its value for a placeholder, which is empty if it was not given.
    pub(super) fn shown<'a>(&self, call: Call<'a>) -> Result<Cow<'a, str>, PromptError> {
        let name = &self.name;
        let shown = match self.value_type {
            Type::Text => return Ok(call.text(name).unwrap_or_default().into()),
            Type::Choice | Type::NumberChoice => call.optional::<String>(name)?,
            Type::Integer => call.optional::<i64>(name)?.map(|value| value.to_string()),
            Type::Number => call.optional::<f64>(name)?.map(|value| value.to_string()),
            Type::Boolean => call.optional::<bool>(name)?.map(|value| value.to_string()),
            Type::List => (call.optional::<Vec<String>>(name)?).map(|items| items.join(", ")),
        };
        Ok(shown.unwrap_or_default().into())
    }
}

/// A prompt's arguments so far.
#[derive(Default)]
pub(super) struct Arguments {
    pub(super) declarations: Vec<Argument>,
    /// One for each declaration.
    pub(super) variables: Vec<Variable>,
    /// The line of each that the front matter declares. Those come first.
    pub(super) lines: Vec<u32>,
}

impl Arguments {
    /// Each takes time to check at every request, and no host could show this many.
    pub(super) const MOST: usize = 256;

    pub(super) fn declared_in(node: Option<&Node<'_>>) -> Result<Self, Mistake> {
        let mut arguments = Self::default();
        let Some(node) = node else {
            return Ok(arguments);
        };
        let named = |name: &str| (Argument::new(name), Type::Text);
        if let Some(names) = node.scalar() {
            for name in header::parts(names, &[',', ' ']) {
                arguments.declare(named(name), node.line)?;
            }
            return Ok(arguments);
        }
        let malformed = |line| {
            let message = "`arguments` is a list of names, or of tables that have a `name`";
            Mistake::new(line, message)
        };
        let Value::List(items) = &node.value else {
            return Err(malformed(node.line));
        };
        for item in items {
            let argument = match &item.value {
                Value::Table(entries) => from_table(Table(entries), item.line)?,
                _ => named(item.scalar().ok_or_else(|| malformed(item.line))?),
            };
            arguments.declare(argument, item.line)?;
        }
        Ok(arguments)
    }

    fn declare(&mut self, typed: (Argument, Type), line: u32) -> Result<(), Mistake> {
        let (argument, value_type) = typed;
        let name = argument.name().to_owned();
        let problem = match self.position(&name) {
            Some(_) => Some("is declared twice".to_owned()),
            None if self.lines.len() == Self::MOST => {
                Some(format!("is over the limit of {} arguments", Self::MOST))
            }
            None => argument.problems().into_iter().next(),
        };
        if let Some(problem) = problem {
            let message = format!("the argument `{name}` {problem}");
            return Err(Mistake::new(line, message));
        }
        self.declarations.push(argument);
        self.variables.push(Variable { name, value_type });
        self.lines.push(line);
        Ok(())
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|own| own.name == name)
    }

    /// Adds a text argument that the body calls for, and returns its position.
    pub(super) fn add(&mut self, argument: Argument) -> usize {
        self.variables.push(Variable::text(argument.name()));
        self.declarations.push(argument);
        self.variables.len() - 1
    }
}

fn from_table(table: Table<'_>, line: u32) -> Result<(Argument, Type), Mistake> {
    let is_known = |written: &str| KEYS.iter().any(|key| header::is_same(written, key));
    if let Some((written, node)) = table.0.iter().find(|(written, _)| !is_known(written)) {
        let advice = match spelling::nearest(written, KEYS) {
            Some(key) => format!("did you mean `{key}`?"),
            None => format!("it may have {}", KEYS.join(", ")),
        };
        let message = format!("an argument has no key `{written}`; {advice}");
        return Err(Mistake::new(node.line, message));
    }
    let name = table.text("name")?;
    let name = name.ok_or_else(|| Mistake::new(line, "the argument has no `name`"))?;
    let (mut argument, value_type) = typed(table, name, line)?;

    argument = argument.with_description(table.text("description")?.unwrap_or_default());
    if table.flag("required")? == Some(false) {
        argument = argument.optional();
    }
    if let Some(node) = table.get("default") {
        let unreadable = || Mistake::new(node.line, "`default` must be a value or a list");
        argument = match header::as_typed(node).ok_or_else(unreadable)? {
            text if text.is_empty() => argument.optional(),
            text => argument.with_default(text),
        };
    }
    if table.get("min").or(table.get("max")).is_some() {
        argument = match value_type {
            Type::Integer => argument.with_range(bounds::<i64>(table, "a whole number")?),
            _ => argument.with_range(bounds::<f64>(table, "a number")?),
        };
    }
    Ok((argument, value_type))
}

/// A required argument with the table's `type` and `choices`.
fn typed(table: Table<'_>, name: &str, line: u32) -> Result<(Argument, Type), Mistake> {
    let line = table.get("type").map_or(line, |node| node.line);
    let type_name = spelling::folded(table.text("type")?.unwrap_or("text"));
    let choices = table.list("choices", &[','])?;
    Ok(match (type_name.as_str(), table.get("choices").is_some()) {
        ("text" | "string", false) => (Argument::new(name), Type::Text),
        ("integer", false) => (Argument::of::<i64>(name), Type::Integer),
        ("number", false) => (Argument::of::<f64>(name), Type::Number),
        ("boolean", _) => (Argument::of::<bool>(name), Type::Boolean),
        ("list", false) => (Argument::of::<Vec<String>>(name), Type::List),
        ("list", true) => (Argument::one_of(name, choices).list::<String>(), Type::List),
        ("text" | "string", true) => (Argument::one_of(name, choices), Type::Choice),
        ("integer" | "number", true) => (Argument::one_of(name, choices), Type::NumberChoice),
        _ => {
            let message = "`type` must be text, integer, number, boolean or list";
            return Err(Mistake::new(line, message));
        }
    })
}

fn bounds<N: FromStr>(table: Table<'_>, kind: &str) -> Result<(Bound<N>, Bound<N>), Mistake> {
    let bound = |key| match table.get(key) {
        None => Ok(Bound::Unbounded),
        Some(node) => (node.scalar().and_then(|text| text.parse().ok()))
            .map(Bound::Included)
            .ok_or_else(|| Mistake::new(node.line, format!("`{key}` must be {kind}"))),
    };
    Ok((bound("min")?, bound("max")?))
}

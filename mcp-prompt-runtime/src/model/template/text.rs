//! How a value becomes text. Printing, `~`, filters and methods all come here, so that they agree.

use minijinja::{
    Error, ErrorKind, State, Value,
    value::{StringInput, ValueKind},
};

use super::{
    absent::is_none,
    attachment::Attachment,
    budget::{self, MOST_DEPTH},
    compiled::explained,
};

/// The value as text: nothing if it is absent, and `true` rather than the engine's `True`.
pub(super) fn text(state: &State<'_, '_>, value: &Value) -> Result<Value, Error> {
    if let Some(text) = value.as_str() {
        return budget::allow(state, text.len()).map(|()| value.clone());
    }
    let mut writer = TextWriter::new(state, Style::Plain);
    writer.plain(value)?;
    writer.finish().map(Value::from)
}

/// The items as text, with the glue between them.
pub(super) fn join(
    state: &State<'_, '_>,
    items: impl Iterator<Item = Result<Value, Error>>,
    glue: &str,
) -> Result<Value, Error> {
    let mut writer = TextWriter::new(state, Style::Plain);
    for (index, item) in items.enumerate() {
        writer.push(if index > 0 { glue } else { "" })?;
        writer.items += 1;
        writer.plain(&item?)?;
    }
    writer.finish().map(Value::from)
}

/// The value as JSON, on one line or indented by so many spaces.
pub(super) fn json(
    state: &State<'_, '_>,
    value: &Value,
    indent: Option<usize>,
) -> Result<String, Error> {
    let mut writer = TextWriter::new(state, Style::Json { indent });
    writer.nested(value, 0)?;
    writer.finish()
}

/// Fails, naming the field, if the value is one that does not exist.
pub(super) fn require_defined(state: &State<'_, '_>, value: &Value) -> Result<(), Error> {
    match value.is_undefined() {
        true => StringInput::new(state, value).map(drop),
        false => Ok(()),
    }
}

#[derive(Clone, Copy)]
enum Style {
    Plain,
    Json { indent: Option<usize> },
}

/// Text that refuses to grow past the render's largest value.
struct TextWriter<'a, 'render, 'env> {
    state: &'a State<'render, 'env>,
    style: Style,
    text: String,
    /// How many items of lists and maps have been written.
    items: usize,
}

impl<'a, 'render, 'env> TextWriter<'a, 'render, 'env> {
    fn new(state: &'a State<'render, 'env>, style: Style) -> Self {
        Self {
            state,
            style,
            text: String::new(),
            items: 0,
        }
    }

    fn finish(self) -> Result<String, Error> {
        budget::charge(self.state, self.items / 2).map(|()| self.text)
    }

    fn reserve(&self, bytes: usize) -> Result<(), Error> {
        budget::allow(self.state, self.text.len().saturating_add(bytes))
    }

    fn push(&mut self, text: &str) -> Result<(), Error> {
        self.reserve(text.len())?;
        self.text.push_str(text);
        Ok(())
    }

    /// Writes a value that stands alone.
    fn plain(&mut self, value: &Value) -> Result<(), Error> {
        match value.as_str() {
            Some(text) => self.push(text),
            None if value.is_undefined() => require_defined(self.state, value),
            None if is_none(value) => Ok(()),
            None => self.nested(value, 0),
        }
    }

    /// Writes a value as it appears inside a list, where text has quotes.
    fn nested(&mut self, value: &Value, depth: usize) -> Result<(), Error> {
        require_defined(self.state, value)?;
        self.reserve(budget::text_len(value))?;
        if value.downcast_object_ref::<Attachment>().is_some() {
            let reason = "content is a message of its own, and cannot be made into text";
            return Err(explained(reason));
        }
        match (value.kind(), self.style) {
            _ if value.is_undefined() || is_none(value) => self.push("null"),
            (ValueKind::Bool, _) => self.push(if value.is_true() { "true" } else { "false" }),
            (ValueKind::Seq | ValueKind::Iterable | ValueKind::Map, _) => {
                self.collection(value, depth)
            }
            (ValueKind::Invalid, _) => Err(ErrorKind::BadSerialization.into()),
            (_, Style::Json { .. }) => {
                let json = serde_json::to_string(value);
                self.push(&json.map_err(|_| ErrorKind::BadSerialization)?)
            }
            (ValueKind::String, Style::Plain) => self.push(&format!("{value:?}")),
            (_, Style::Plain) => self.push(&value.to_string()),
        }
    }

    fn collection(&mut self, value: &Value, depth: usize) -> Result<(), Error> {
        let is_map = value.kind() == ValueKind::Map;
        let (open, close) = match self.style {
            _ if depth > MOST_DEPTH => return Err(budget::exceeded()),
            _ if is_map => ("{", "}"),
            Style::Plain if value.is_tuple() => ("(", ")"),
            _ => ("[", "]"),
        };
        self.push(open)?;
        let items_before = self.items;
        for item in value.try_iter()?.checked() {
            let mut item = item?;
            match self.items == items_before {
                true => self.line_break(depth + 1, "")?,
                false => self
                    .push(",")
                    .and_then(|()| self.line_break(depth + 1, " "))?,
            }
            self.items += 2;
            if is_map {
                // JSON's keys are always text.
                self.nested(&text(self.state, &item)?, depth + 1)?;
                self.push(": ")?;
                item = value.get_item(&item)?;
            }
            self.nested(&item, depth + 1)?;
        }
        if self.items > items_before {
            self.line_break(depth, "")?;
        }
        self.push(close)
    }

    /// Starts a line of indented JSON. Any other style gets `instead`.
    fn line_break(&mut self, depth: usize, instead: &str) -> Result<(), Error> {
        let Style::Json {
            indent: Some(width),
        } = self.style
        else {
            return self.push(instead);
        };
        let spaces = width.saturating_mul(depth);
        self.reserve(spaces)?;
        self.push("\n")?;
        self.push(&" ".repeat(spaces))
    }
}

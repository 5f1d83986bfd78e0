//! Reads front matter as a tree whose values know their lines.

use super::{Split, misplaced, repair, tree};

const MOST_BYTES: usize = 64 << 10;

/// Something wrong in a file, and the line from 1 where it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    /// From 1.
    pub line: u32,
    /// What is wrong, and what to do about it.
    pub message: String,
}

impl Mistake {
    /// A mistake on this line.
    pub fn new(line: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { line, message }
    }
}

/// The keys of a file's front matter, with their values.
#[derive(Debug, Default)]
pub struct FrontMatter<'a> {
    /// In the order written.
    pub entries: Vec<(String, Node<'a>)>,
    /// What YAML refused, if some lines had to be taken as plain text.
    pub repaired: Option<Mistake>,
}

/// One value.
#[derive(Debug, Clone)]
pub struct Node<'a> {
    /// The line of the file on which it starts, or on which its key stands.
    pub line: u32,
    /// What it is.
    pub value: Value<'a>,
    /// That line's text.
    pub(super) source: &'a str,
}

/// A value as YAML 1.2 types it. A scalar keeps its spelling, so that `1.10` can stay text.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "the names are YAML's")]
pub enum Value<'a> {
    Null,
    Text(String),
    Boolean(bool, String),
    Integer(i64, String),
    Float(f64, String),
    List(Vec<Node<'a>>),
    Table(Vec<(String, Node<'a>)>),
}

impl<'a> Node<'a> {
    /// Its spelling, if it is a single value.
    pub fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text)
            | Value::Boolean(_, text)
            | Value::Integer(_, text)
            | Value::Float(_, text) => Some(text),
            Value::Null | Value::List(_) | Value::Table(_) => None,
        }
    }

    /// The value of a key that takes text, even where YAML sees a list in it, as in `[file]`.
    pub fn text(&self) -> Option<&str> {
        let rest_of_line = || Some(self.source.split_once(':')?.1.trim());
        match self.value {
            Value::List(_) | Value::Table(_) => rest_of_line().filter(|rest| !rest.is_empty()),
            _ => self.scalar(),
        }
    }
}

impl<'a> FrontMatter<'a> {
    /// Reads the front matter of a file. A file without any has no entries.
    pub fn read(file: &Split<'a>) -> Result<Self, Mistake> {
        misplaced::check(file)?;
        let (yaml, first_line) = (file.yaml.unwrap_or_default(), file.yaml_line);
        if yaml.len() > MOST_BYTES {
            let message = format!("the front matter is over the limit of {MOST_BYTES} bytes");
            return Err(Mistake::new(first_line, message));
        }
        let lines: Vec<_> = yaml.lines().collect();
        let read = |yaml: &str| match tree::read(yaml, &lines, first_line)? {
            Value::Null => Ok(Vec::new()),
            Value::Table(entries) => Ok(entries),
            _ => {
                let message = "the front matter must be lines of `key: value`";
                Err(Mistake::new(first_line, message))
            }
        };
        let (entries, repaired) = match read(yaml) {
            Ok(entries) => (entries, None),
            Err(refused) => (read(&repair::quote_loose_text(yaml))?, Some(refused)),
        };
        Ok(Self { entries, repaired })
    }

    /// The value of the key with exactly this name.
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        let (_, node) = self.entries.iter().find(|(name, _)| name == key)?;
        Some(node)
    }
}

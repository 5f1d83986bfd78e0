//! Reads front matter as a tree whose values know their lines.

use saphyr::{MarkedYaml, ParseOptions, Scalar, ScanError, YamlData, YamlLoader};
use saphyr_parser::Parser;

use super::{Split, repair};

/// Together these bound the memory and the stack that a file can take.
const MOST_BYTES: usize = 64 << 10;
const MOST_ALIASED_VALUES: usize = 256;
const MOST_DEPTH: usize = 32;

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
#[derive(Debug)]
pub struct Node<'a> {
    /// The line of the file on which it starts, or on which its key stands.
    pub line: u32,
    /// What it is.
    pub value: Value<'a>,
    /// That line's text.
    source: &'a str,
}

/// A value as YAML 1.2 types it. A scalar keeps its spelling, so that `1.10` can stay text.
#[derive(Debug)]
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
        let (yaml, first_line) = (file.yaml.unwrap_or_default(), file.yaml_line);
        if yaml.len() > MOST_BYTES {
            let message = format!("the front matter is over the limit of {MOST_BYTES} bytes");
            return Err(Mistake::new(first_line, message));
        }
        let lines = Lines {
            texts: yaml.lines().collect(),
            first_line,
        };
        lines.front_matter(yaml).or_else(|refused| {
            let repaired = lines.front_matter(&repair::quote_loose_text(yaml))?;
            Ok(Self {
                repaired: Some(refused),
                ..repaired
            })
        })
    }

    /// The value of the key with exactly this name.
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        let (_, node) = self.entries.iter().find(|(name, _)| name == key)?;
        Some(node)
    }
}

pub(super) fn parse(yaml: &str) -> Result<Vec<MarkedYaml<'_>>, ScanError> {
    let mut options = ParseOptions::default();
    options.max_block_depth = MOST_DEPTH;
    let mut loader = YamlLoader::default();
    loader.early_parse(false);
    loader.alias_limit(MOST_ALIASED_VALUES);
    Parser::new_from_str_with_options(yaml, options).load(&mut loader, true)?;
    match loader.error() {
        Some(error) => Err(error.clone()),
        None => Ok(loader.into_documents()),
    }
}

/// The lines of the front matter, and where in the file they start.
struct Lines<'a> {
    texts: Vec<&'a str>,
    first_line: u32,
}

impl<'a> Lines<'a> {
    /// The index of one of the parser's lines. It puts some errors after the last.
    fn index(&self, line: usize) -> usize {
        line.min(self.texts.len()).saturating_sub(1)
    }

    fn mistake(&self, error: &ScanError) -> Mistake {
        let line = self.first_line + self.index(error.marker().line()) as u32;
        let message = format!("the front matter is not valid YAML: {}", error.info());
        Mistake::new(line, message)
    }

    fn front_matter(&self, yaml: &str) -> Result<FrontMatter<'a>, Mistake> {
        let mut documents = parse(yaml).map_err(|error| self.mistake(&error))?;
        let root = documents.pop().map(|root| self.node(root, None).value);
        let entries = match root.unwrap_or(Value::Null) {
            Value::Null if documents.is_empty() => Vec::new(),
            Value::Table(entries) if documents.is_empty() => entries,
            _ => {
                let message = "the front matter must be lines of `key: value`";
                return Err(Mistake::new(self.first_line, message));
            }
        };
        Ok(FrontMatter {
            entries,
            repaired: None,
        })
    }

    fn node(&self, yaml: MarkedYaml<'_>, key_line: Option<usize>) -> Node<'a> {
        let index = self.index(key_line.unwrap_or(yaml.span.start.line()));
        let value = match yaml.data {
            YamlData::Representation(text, style, tag) => {
                let typed =
                    Scalar::parse_from_cow_and_metadata(text.as_ref().into(), style, tag.as_ref());
                match typed {
                    Some(Scalar::Null) => Value::Null,
                    Some(Scalar::Boolean(truth)) => Value::Boolean(truth, text.into()),
                    Some(Scalar::Integer(number)) => Value::Integer(number, text.into()),
                    Some(Scalar::FloatingPoint(number)) => Value::Float(*number, text.into()),
                    Some(Scalar::String(_)) | None => Value::Text(text.into()),
                }
            }
            YamlData::Sequence(items) => {
                let items = items.into_iter().map(|item| self.node(item, None));
                Value::List(items.collect())
            }
            YamlData::Mapping(entries) => {
                let entries = entries.into_iter().map(|(key, value)| {
                    let value = self.node(value, Some(key.span.start.line()));
                    match key.data {
                        YamlData::Representation(key, ..) => (key.into_owned(), value),
                        _ => (String::new(), value),
                    }
                });
                Value::Table(entries.collect())
            }
            YamlData::Tagged(_, inner) => self.node(*inner, key_line).value,
            YamlData::Value(_) | YamlData::Alias(_) | YamlData::BadValue => Value::Null,
        };
        Node {
            line: self.first_line + index as u32,
            value,
            source: self.texts.get(index).copied().unwrap_or_default(),
        }
    }
}

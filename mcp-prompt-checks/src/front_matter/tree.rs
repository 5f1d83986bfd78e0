//! Builds a tree from the YAML parser's events.

use std::collections::{HashMap, HashSet};

use granit_parser::{Event, Options, Parser, ScalarStyle, StrInput};

use super::{Mistake, Node, Value};

/// Together these bound the stack and the memory that a file can take.
const MOST_DEPTH: usize = 32;
const MOST_ALIASED_BYTES: usize = 128 << 10;

/// The value of a YAML document. `lines` are what its nodes quote, and start on `first_line`.
pub(super) fn read<'a>(
    yaml: &str,
    lines: &[&'a str],
    first_line: u32,
) -> Result<Value<'a>, Mistake> {
    let mut options = Options::default();
    // Otherwise a quote that is never closed could swallow the keys below it.
    options.strict_indentation = true;
    (options.block_nesting_limit, options.flow_nesting_limit) = (MOST_DEPTH, MOST_DEPTH);
    let mut builder = Builder {
        events: Parser::new_from_str_with_options(yaml, options),
        lines,
        first_line,
        anchors: HashMap::new(),
        bytes: 0,
        aliased_bytes: 0,
    };
    let root = builder.next_node()?;
    match builder.next_node()? {
        Some(second) => Err(invalid(second.line, "it has a second document")),
        None => Ok(root.map_or(Value::Null, |root| root.value)),
    }
}

struct Builder<'y, 'l, 'a> {
    events: Parser<'y, StrInput<'y>>,
    lines: &'l [&'a str],
    first_line: u32,
    /// Each value that has an anchor, with its share of `bytes`.
    anchors: HashMap<usize, (Value<'a>, usize)>,
    /// About how much memory the tree takes, and how much of that aliases added.
    bytes: usize,
    aliased_bytes: usize,
}

impl<'a> Builder<'_, '_, 'a> {
    /// The next value, or `None` at the end of a list, a table or the text.
    fn next_node(&mut self) -> Result<Option<Node<'a>>, Mistake> {
        while let Some(next) = self.events.next() {
            let (event, span) =
                next.map_err(|error| invalid(self.at(error.marker().line()).line, &error.info()))?;
            let (mut node, bytes_before) = (self.at(span.start.line()), self.bytes);
            self.bytes += size_of::<Node<'_>>();
            let anchor = event.anchor_id();
            node.value = match event {
                Event::Scalar {
                    value, style, tag, ..
                } => {
                    self.bytes += value.len();
                    let is_text = tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                    match style {
                        ScalarStyle::Plain { .. } if !is_text => typed(value.into_owned()),
                        _ => Value::Text(value.into_owned()),
                    }
                }
                Event::SequenceStart { .. } => self.list()?,
                Event::MappingStart { .. } => self.table()?,
                Event::Alias { anchor_id, .. } => self.aliased(anchor_id, node.line)?,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ => continue,
            };
            let anchored = |id| (id, (node.value.clone(), self.bytes - bytes_before));
            self.anchors.extend(anchor.map(anchored));
            return Ok(Some(node));
        }
        Ok(None)
    }

    fn list(&mut self) -> Result<Value<'a>, Mistake> {
        let items = std::iter::from_fn(|| self.next_node().transpose());
        Ok(Value::List(items.collect::<Result<_, _>>()?))
    }

    fn table(&mut self) -> Result<Value<'a>, Mistake> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        while let Some(key) = self.next_node()? {
            let name = key.scalar().unwrap_or_default().to_owned();
            if !seen.insert(name.clone()) {
                return Err(invalid(key.line, &format!("`{name}` is given twice")));
            }
            let value = self.next_node()?.map_or(Value::Null, |node| node.value);
            entries.push((name, Node { value, ..key }));
        }
        // A merge key adds the entries of other tables. The first to give a key wins.
        if let Some(at) = entries.iter().position(|(name, _)| name == "<<") {
            let (_, merge) = entries.remove(at);
            let tables = match merge.value {
                Value::List(tables) => tables,
                _ => vec![merge],
            };
            for table in tables {
                let Value::Table(more) = table.value else {
                    return Err(invalid(
                        table.line,
                        "`<<` takes a table or a list of tables",
                    ));
                };
                entries.extend(
                    more.into_iter()
                        .filter(|(name, _)| seen.insert(name.clone())),
                );
            }
        }
        Ok(Value::Table(entries))
    }

    fn aliased(&mut self, anchor: usize, line: u32) -> Result<Value<'a>, Mistake> {
        match self.anchors.get(&anchor) {
            Some((value, bytes)) if self.aliased_bytes + bytes <= MOST_ALIASED_BYTES => {
                self.aliased_bytes += bytes;
                self.bytes += bytes;
                Ok(value.clone())
            }
            _ => Err(invalid(line, "its aliases make it too large")),
        }
    }

    /// An empty node on one of the parser's lines, which may be after the last.
    fn at(&self, line: usize) -> Node<'a> {
        let index = line.min(self.lines.len()).saturating_sub(1);
        Node {
            line: self.first_line + index as u32,
            value: Value::Null,
            source: self.lines.get(index).copied().unwrap_or_default(),
        }
    }
}

fn invalid(line: u32, cause: &str) -> Mistake {
    Mistake::new(line, format!("the front matter is not valid YAML: {cause}"))
}

/// Types a value that has no quotes, by the core schema of YAML 1.2.
fn typed<'a>(text: String) -> Value<'a> {
    let integer = match text.split_at_checked(2) {
        Some(("0x", digits)) if !digits.starts_with(['+', '-']) => i64::from_str_radix(digits, 16),
        Some(("0o", digits)) if !digits.starts_with(['+', '-']) => i64::from_str_radix(digits, 8),
        _ => text.parse(),
    };
    // Rust would also take `inf` and `nan` for numbers.
    let has_digit = || text.contains(|c: char| c.is_ascii_digit());
    let float = text.parse().ok().filter(|_| has_digit());
    match (text.as_str(), integer, float) {
        ("" | "~" | "null" | "Null" | "NULL", ..) => Value::Null,
        ("true" | "True" | "TRUE", ..) => Value::Boolean(true, text),
        ("false" | "False" | "FALSE", ..) => Value::Boolean(false, text),
        (_, Ok(number), _) => Value::Integer(number, text),
        (_, _, Some(number)) => Value::Float(number, text),
        _ => Value::Text(text),
    }
}

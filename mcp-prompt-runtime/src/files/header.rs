//! What a file's front matter says about its prompt.

use mcp_prompt_checks::{
    front_matter::{Mistake, Node, Value},
    spelling,
};

/// A table whose keys are found in any case and with any separator.
#[derive(Clone, Copy)]
pub(super) struct Table<'a>(pub(super) &'a [(String, Node<'a>)]);

impl<'a> Table<'a> {
    /// The key's value, unless it is absent or left empty.
    pub(super) fn get(self, key: &str) -> Option<&'a Node<'a>> {
        let (_, node) = self.0.iter().find(|(written, _)| is_same(written, key))?;
        Some(node).filter(|node| !matches!(node.value, Value::Null))
    }

    pub(super) fn text(self, key: &str) -> Result<Option<&'a str>, Mistake> {
        let read = |node: &'a Node<'a>| {
            let text = node.text().map(str::trim);
            text.ok_or_else(|| Mistake::new(node.line, format!("`{key}` must be text")))
        };
        let text = self.get(key).map(read).transpose()?;
        Ok(text.filter(|text| !text.is_empty()))
    }

    pub(super) fn flag(self, key: &str) -> Result<Option<bool>, Mistake> {
        let read = |node: &Node<'_>| match node.scalar().map(spelling::folded).as_deref() {
            Some("true" | "yes" | "on") => Ok(true),
            Some("false" | "no" | "off") => Ok(false),
            _ => {
                let message = format!("`{key}` must be `true` or `false`");
                Err(Mistake::new(node.line, message))
            }
        };
        self.get(key).map(read).transpose()
    }

    /// The items of a list, or the parts of a text between `separators`.
    pub(super) fn list(self, key: &str, separators: &[char]) -> Result<Vec<&'a str>, Mistake> {
        let Some(node) = self.get(key) else {
            return Ok(Vec::new());
        };
        let items = match &node.value {
            Value::List(items) => items.iter().map(Node::scalar).collect(),
            _ => node.scalar().map(|text| parts(text, separators).collect()),
        };
        items.ok_or_else(|| Mistake::new(node.line, format!("`{key}` must be a list of texts")))
    }
}

pub(super) fn parts<'a>(text: &'a str, separators: &[char]) -> impl Iterator<Item = &'a str> {
    let parts = text.split(separators).map(str::trim);
    parts.filter(|part| !part.is_empty())
}

pub(super) fn is_same(written: &str, key: &str) -> bool {
    written == key || spelling::folded_letters(written).eq(spelling::folded_letters(key))
}

/// The names and texts of each example. Bare text is for the prompt's only argument.
pub(super) fn examples(
    node: &Node<'_>,
    only_argument: Option<&str>,
) -> Result<Vec<Vec<(String, String)>>, Mistake> {
    let example = |example: &Node<'_>| {
        let pairs = match &example.value {
            Value::Table(entries) => (entries.iter())
                .map(|(name, value)| Some((name.clone(), as_typed(value)?)))
                .collect(),
            _ => (only_argument.zip(example.scalar()))
                .map(|(name, text)| vec![(name.to_owned(), text.to_owned())]),
        };
        let message = "an example is a table of arguments, such as `{ file: main.rs }`";
        pairs.ok_or_else(|| Mistake::new(example.line, message))
    };
    match &node.value {
        Value::List(examples) => examples.iter().map(example).collect(),
        _ => Ok(vec![example(node)?]),
    }
}

/// A default or an example's value, as a caller would type it.
pub(super) fn as_typed(node: &Node<'_>) -> Option<String> {
    match &node.value {
        Value::Null => Some(String::new()),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(Node::scalar).collect::<Option<_>>()?;
            let survives_splitting = |item: &&str| {
                !item.is_empty() && item.trim() == *item && !item.contains([',', '\n', '[', '"'])
            };
            Some(match items.iter().all(survives_splitting) {
                true => items.join(", "),
                false => serde_json::json!(items).to_string(),
            })
        }
        _ => node.scalar().map(str::to_owned),
    }
}

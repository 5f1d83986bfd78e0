//! A prompt's result, and the types that a prompt may return.

use std::{borrow::Cow, slice, vec};

use serde_json::{Map, Value};

use super::{Body, Content, Message};
use crate::model::error::PromptError;

/// A prompt's result: its messages, with an optional description and `_meta`.
///
/// It iterates over its messages and collects from them, so one prompt can build on another.
/// Like [`Message`] and [`Content`], it is `Serialize` and `Deserialize` in the protocol's shape.
///
/// ```
/// use mcp_prompt::{Message, Rendered};
///
/// let style = Rendered::new([Message::user("Write plainly.")]);
/// let whole: Rendered = style.into_iter().chain([Message::user("Explain DNS.")]).collect();
/// assert_eq!(whole.text(), "Write plainly.\n\nExplain DNS.");
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Rendered {
    /// The conversation, in order.
    pub messages: Vec<Message>,
    /// What this particular rendering is about.
    pub description: Option<String>,
    /// Extra data for the client.
    pub meta: Map<String, Value>,
}

impl Rendered {
    /// A result with these messages.
    pub fn new(messages: impl IntoIterator<Item = Message>) -> Self {
        Self {
            messages: messages.into_iter().collect(),
            description: None,
            meta: Map::new(),
        }
    }

    /// Says what this particular rendering is about.
    #[must_use]
    pub fn with_description(mut self, description: impl Into<String>) -> Self {
        self.description = Some(description.into());
        self
    }

    /// Adds an entry to `_meta`. The key is checked before the result is sent.
    #[must_use]
    pub fn with_meta(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.meta.insert(key.into(), value.into());
        self
    }

    /// The text of its messages and embedded resources, joined by blank lines. Images, sounds,
    /// links and binary resources are left out.
    pub fn text(&self) -> String {
        let texts = self
            .iter()
            .filter_map(|message| match message.content.body() {
                Body::Text(text) | Body::EmbeddedText { text, .. } => Some(text.as_str()),
                _ => None,
            });
        texts.collect::<Vec<_>>().join("\n\n")
    }

    /// Its messages, in order.
    pub fn iter(&self) -> slice::Iter<'_, Message> {
        self.messages.iter()
    }
}

impl IntoIterator for Rendered {
    type Item = Message;
    type IntoIter = vec::IntoIter<Message>;

    fn into_iter(self) -> Self::IntoIter {
        self.messages.into_iter()
    }
}

impl<'a> IntoIterator for &'a Rendered {
    type Item = &'a Message;
    type IntoIter = slice::Iter<'a, Message>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl FromIterator<Message> for Rendered {
    fn from_iter<I: IntoIterator<Item = Message>>(messages: I) -> Self {
        Self::new(messages)
    }
}

impl Extend<Message> for Rendered {
    fn extend<I: IntoIterator<Item = Message>>(&mut self, messages: I) {
        self.messages.extend(messages);
    }
}

/// What a prompt may return: text, [`Content`] or a [`Message`], an array or `Vec` of one of those,
/// a [`Rendered`], or a `Result` of any of them. Implement it to return a type of your own.
///
/// ```
/// use mcp_prompt::{IntoRendered, Message, PromptError, Rendered};
///
/// struct Exchange { question: &'static str, answer: &'static str }
///
/// impl IntoRendered for Exchange {
///     fn into_rendered(self) -> Result<Rendered, PromptError> {
///         [Message::user(self.question), Message::assistant(self.answer)].into_rendered()
///     }
/// }
///
/// let rendered = Exchange { question: "2 + 2?", answer: "4" }.into_rendered().unwrap();
/// assert_eq!(rendered.messages[1], Message::assistant("4"));
/// ```
#[diagnostic::on_unimplemented(
    message = "a prompt cannot return `{Self}`",
    label = "not a prompt's result",
    note = "return text, a `Message`, an array or `Vec` of them, a `Rendered`, or a `Result` of one of these whose error converts into `PromptError`"
)]
pub trait IntoRendered {
    /// Turns the value into messages. Text becomes a message from the user.
    fn into_rendered(self) -> Result<Rendered, PromptError>;
}

#[diagnostic::do_not_recommend]
impl IntoRendered for Rendered {
    fn into_rendered(self) -> Result<Rendered, PromptError> {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: IntoRendered, E: Into<PromptError>> IntoRendered for Result<T, E> {
    fn into_rendered(self) -> Result<Rendered, PromptError> {
        self.map_err(Into::into)?.into_rendered()
    }
}

macro_rules! rendered_from {
    ($($item:ty => $to_message:expr),*) => {$(
        #[diagnostic::do_not_recommend]
        impl IntoRendered for $item {
            fn into_rendered(self) -> Result<Rendered, PromptError> {
                [self].into_rendered()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<const N: usize> IntoRendered for [$item; N] {
            fn into_rendered(self) -> Result<Rendered, PromptError> {
                Ok(Rendered::new(self.map($to_message)))
            }
        }

        #[diagnostic::do_not_recommend]
        impl IntoRendered for Vec<$item> {
            fn into_rendered(self) -> Result<Rendered, PromptError> {
                Ok(Rendered::new(self.into_iter().map($to_message)))
            }
        }
    )*};
}
rendered_from!(
    Message => std::convert::identity,
    Content => Message::user,
    String => Message::user,
    &str => Message::user,
    Box<str> => Message::user,
    Cow<'_, str> => Message::user
);

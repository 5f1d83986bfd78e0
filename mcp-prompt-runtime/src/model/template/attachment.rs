//! Content and messages as a template's values. Printing one makes it a message of its own.

use std::sync::Arc;

use minijinja::{
    Value,
    value::{Object, ObjectRepr, ValueKind},
};

use crate::model::content::{Body, Content, Role};

/// One message. Without a role, it takes that of the text around it.
#[derive(Debug)]
pub(crate) struct Attachment {
    pub role: Option<Role>,
    pub content: Content,
}

impl Attachment {
    /// The least that it adds to a result.
    pub(super) fn bytes(&self) -> usize {
        match self.content.body() {
            Body::Text(text) | Body::EmbeddedText { text, .. } => text.len(),
            Body::Image { data, .. } | Body::Audio { data, .. } => data.len(),
            Body::EmbeddedBlob { data, .. } => data.len(),
            Body::Link(link) => {
                let optional = [&link.title, &link.description].into_iter().flatten();
                optional
                    .chain([&link.uri, &link.name])
                    .map(String::len)
                    .sum()
            }
        }
    }
}

impl Object for Attachment {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }
}

/// Whether the value is an attachment, or a list with one among its items.
pub(super) fn is_attached(value: &Value) -> bool {
    let is_one = |value: &Value| value.downcast_object_ref::<Attachment>().is_some();
    match value.kind() {
        ValueKind::Seq => value
            .try_iter()
            .is_ok_and(|mut items| items.any(|item| is_one(&item))),
        _ => is_one(value),
    }
}

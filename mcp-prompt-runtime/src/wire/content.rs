//! Writing messages and their content.
//!
//! Each shape is written once, against [`Fields`], and serves both replies and `Serialize`.

use serde::{Serialize, Serializer};
use serde_json::Map;

use super::fields::Fields;
use crate::{
    json::{self, WriteJson},
    model::content::{Annotations, Body, Content, Message, Rendered},
};

impl Rendered {
    /// The result as the protocol carries it: `messages`, `description` and `_meta`.
    pub fn to_json(&self) -> String {
        json::to_string(|out| self.write_json(out))
    }

    pub(crate) fn write_json(&self, out: &mut Vec<u8>) {
        out.object(|out| result_fields(out, self));
    }

    /// Writes every field but `_meta`, which an envelope adds to.
    pub(super) fn write_fields(&self, out: &mut impl Fields) {
        out.nested_list("messages", &self.messages, message_fields);
        out.optional_text("description", self.description.as_deref());
    }
}

pub(crate) fn write_content(out: &mut Vec<u8>, content: &Content) {
    out.object(|out| content_fields(out, content));
}

fn result_fields(out: &mut impl Fields, rendered: &Rendered) {
    rendered.write_fields(out);
    out.optional_value(
        "_meta",
        Some(&rendered.meta).filter(|meta| !meta.is_empty()),
    );
}

fn message_fields(out: &mut impl Fields, message: &Message) {
    out.word("role", message.role.as_str());
    out.nested("content", |out| content_fields(out, &message.content));
}

fn content_fields<F: Fields>(out: &mut F, content: &Content) {
    let relayed = content.relayed();
    let resource = |out: &mut F, contents: &dyn Fn(&mut F)| {
        out.word("type", "resource");
        out.nested("resource", |out| {
            out.optional_text("uri", content.uri());
            out.optional_text("mimeType", content.mime_type());
            contents(out);
            out.optional_value("_meta", relayed.and_then(|r| r.resource_meta.as_ref()));
        });
    };
    match content.body() {
        Body::Text(text) => {
            out.word("type", "text");
            out.text("text", text);
        }
        Body::Image { data, mime_type } => media_fields(out, "image", data, mime_type),
        Body::Audio { data, mime_type } => media_fields(out, "audio", data, mime_type),
        Body::Link(link) => {
            out.word("type", "resource_link");
            out.text("uri", &link.uri);
            out.text("name", &link.name);
            out.optional_value("size", link.size.as_ref());
            out.optional_text("title", link.title.as_deref());
            out.optional_text("description", link.description.as_deref());
            out.optional_text("mimeType", link.mime_type.as_deref());
        }
        Body::EmbeddedText { text, .. } => resource(out, &|out| out.text("text", text)),
        Body::EmbeddedBlob { data, .. } => resource(out, &|out| out.bytes("blob", data)),
    }
    if let Some(annotations) = content.annotations() {
        out.nested("annotations", |out| annotation_fields(out, annotations));
    }
    if let Some(relayed) = relayed {
        out.optional_value("icons", relayed.icons.as_ref());
        out.optional_value("_meta", relayed.meta.as_ref());
    }
}

fn media_fields(out: &mut impl Fields, kind: &'static str, data: &[u8], mime_type: &str) {
    out.word("type", kind);
    out.bytes("data", data);
    out.text("mimeType", mime_type);
}

fn annotation_fields(out: &mut impl Fields, annotations: &Annotations) {
    let audience: Vec<_> = annotations
        .audience
        .iter()
        .map(|role| role.as_str())
        .collect();
    out.optional_value(
        "audience",
        Some(&audience).filter(|roles| !roles.is_empty()),
    );
    out.optional_value("priority", annotations.priority.as_ref());
    out.optional_text("lastModified", annotations.last_modified.as_deref());
}

macro_rules! serialize_with {
    ($($type:ty: $fields:ident),*) => {$(
        /// In the protocol's shape.
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut object = Map::new();
                $fields(&mut object, self);
                object.serialize(serializer)
            }
        }
    )*};
}
serialize_with!(Rendered: result_fields, Message: message_fields, Content: content_fields);

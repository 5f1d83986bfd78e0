//! Messages and their content.

use crate::{
    json::{self, WriteJson},
    model::content::{Annotations, Body, Content, Rendered},
};

const MIME_TYPE: &str = r#","mimeType":"#;

impl Rendered {
    /// The result as the protocol carries it: `messages`, `description` and `_meta`.
    pub fn to_json(&self) -> String {
        json::to_string(|out| self.write_json(out))
    }

    pub(crate) fn write_json(&self, out: &mut Vec<u8>) {
        out.object(|out| {
            self.write_fields(out);
            if !self.meta.is_empty() {
                out.raw(r#","_meta":"#).value(&self.meta);
            }
        });
    }

    /// Writes every field but `_meta`, which an envelope adds to.
    pub(super) fn write_fields(&self, out: &mut Vec<u8>) {
        out.raw(r#","messages":"#)
            .array(&self.messages, |out, message| {
                out.raw(r#"{"role":""#).raw(message.role.as_str());
                write_content(out.raw(r#"","content":"#), &message.content);
                out.raw("}");
            });
        out.optional(r#","description":"#, self.description.as_deref());
    }
}

pub(crate) fn write_content(out: &mut Vec<u8>, content: &Content) {
    match content.body() {
        Body::Text(text) => out.raw(r#"{"type":"text","text":"#).string(text),
        Body::Image { data, mime_type } => {
            out.raw(r#"{"type":"image","data":"#).base64(data);
            out.raw(MIME_TYPE).string(mime_type)
        }
        Body::Audio { data, mime_type } => {
            out.raw(r#"{"type":"audio","data":"#).base64(data);
            out.raw(MIME_TYPE).string(mime_type)
        }
        Body::Link(link) => {
            out.raw(r#"{"type":"resource_link","uri":"#)
                .string(&link.uri);
            out.raw(r#","name":"#).string(&link.name);
            if let Some(size) = link.size {
                out.raw(r#","size":"#).value(&size);
            }
            out.optional(r#","title":"#, link.title.as_deref());
            out.optional(r#","description":"#, link.description.as_deref());
            out.optional(MIME_TYPE, link.mime_type.as_deref())
        }
        Body::EmbeddedText {
            uri,
            mime_type,
            text,
        } => {
            open_resource(out, uri, mime_type);
            out.raw(r#","text":"#).string(text).raw("}")
        }
        Body::EmbeddedBlob {
            uri,
            mime_type,
            data,
        } => {
            open_resource(out, uri, mime_type);
            out.raw(r#","blob":"#).base64(data).raw("}")
        }
    };
    if let Some(annotations) = content.annotations() {
        write_annotations(out.raw(r#","annotations":"#), annotations);
    }
    out.raw("}");
}

fn open_resource(out: &mut Vec<u8>, uri: &str, mime_type: &str) {
    out.raw(r#"{"type":"resource","resource":{"uri":"#)
        .string(uri);
    out.raw(MIME_TYPE).string(mime_type);
}

fn write_annotations(out: &mut Vec<u8>, annotations: &Annotations) {
    out.object(|out| {
        if !annotations.audience.is_empty() {
            out.raw(r#","audience":"#);
            out.array(&annotations.audience, |out, role| {
                _ = out.string(role.as_str())
            });
        }
        if let Some(priority) = annotations.priority {
            out.raw(r#","priority":"#).value(&priority);
        }
        out.optional(r#","lastModified":"#, annotations.last_modified.as_deref());
    });
}

//! Results in the shape of the newest revision.

use super::{Annotations, Body, Content, Rendered};
use crate::json::{self, Verbatim, WriteJson};

impl Rendered {
    /// The result as the protocol carries it: `messages`, `description` and `_meta`.
    pub fn to_json(&self) -> String {
        json::to_string(|out| self.write_json(out))
    }

    pub(crate) fn write_json(&self, out: &mut Vec<u8>) {
        out.object(|out| {
            self.write_fields(out, None);
            if !self.meta.is_empty() {
                out.raw(r#","_meta":"#).value(&self.meta);
            }
        });
    }

    /// Writes every field but `_meta`, which the protocol adds to.
    pub(crate) fn write_fields(&self, out: &mut Vec<u8>, verbatim: Option<&Verbatim<'_>>) {
        out.raw(r#","messages":"#)
            .array(&self.messages, |out, message| {
                out.raw(r#"{"role":""#).raw(message.role.as_str());
                message
                    .content
                    .write_json(out.raw(r#"","content":"#), verbatim);
                out.raw("}");
            });
        out.optional(r#","description":"#, self.description.as_deref());
    }
}

impl Content {
    pub(crate) fn write_json(&self, out: &mut Vec<u8>, verbatim: Option<&Verbatim<'_>>) {
        const EMBEDDED: &str = r#"{"type":"resource","resource":{"uri":"#;
        const MIME_TYPE: &str = r#","mimeType":"#;
        match self.body() {
            Body::Text(text) => out
                .raw(r#"{"type":"text","text":"#)
                .string_holding(text, verbatim),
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
                out.raw(EMBEDDED)
                    .string(uri)
                    .raw(MIME_TYPE)
                    .string(mime_type);
                out.raw(r#","text":"#)
                    .string_holding(text, verbatim)
                    .raw("}")
            }
            Body::EmbeddedBlob {
                uri,
                mime_type,
                data,
            } => {
                out.raw(EMBEDDED)
                    .string(uri)
                    .raw(MIME_TYPE)
                    .string(mime_type);
                out.raw(r#","blob":"#).base64(data).raw("}")
            }
        };
        if let Some(annotations) = self.annotations() {
            annotations.write_json(out.raw(r#","annotations":"#));
        }
        out.raw("}");
    }
}

impl Annotations {
    fn write_json(&self, out: &mut Vec<u8>) {
        out.object(|out| {
            if !self.audience.is_empty() {
                out.raw(r#","audience":"#)
                    .array(&self.audience, |out, role| {
                        out.string(role.as_str());
                    });
            }
            if let Some(priority) = self.priority {
                out.raw(r#","priority":"#).value(&priority);
            }
            out.optional(r#","lastModified":"#, self.last_modified.as_deref());
        });
    }
}

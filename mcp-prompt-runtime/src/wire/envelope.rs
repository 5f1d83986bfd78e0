//! The JSON-RPC envelopes of outgoing messages.
//!
//! A closure that writes fields puts a comma before each one, the first included.

use serde_json::{Value, json};

use super::Revision;
use crate::{buffer::Buffer, json::WriteJson, model::error::ArgumentProblem};

/// What goes around the result of one request.
#[derive(Clone, Copy)]
pub(crate) struct Envelope<'a> {
    /// The request's id, as JSON.
    pub(crate) id: &'a str,
    pub(crate) revision: Revision,
    /// From [`server_info`].
    pub(crate) server_info: &'a str,
}

impl Envelope<'_> {
    /// Writes a complete result with these fields.
    pub(crate) fn result(self, out: &mut Vec<u8>, fields: impl FnOnce(&mut Vec<u8>)) {
        self.result_with(out, "complete", fields, |_| {});
    }

    /// Writes a result of this `resultType`, with these fields and these of `_meta`.
    #[inline]
    pub(super) fn result_with(
        self,
        out: &mut Vec<u8>,
        result_type: &str,
        fields: impl FnOnce(&mut Vec<u8>),
        meta_fields: impl FnOnce(&mut Vec<u8>),
    ) {
        const META: &str = r#","_meta":"#;
        let is_stateless = self.revision.is_stateless();
        out.raw(r#"{"jsonrpc":"2.0","id":"#).raw(self.id);
        out.raw(r#","result":"#).object(|out| {
            if is_stateless {
                out.raw(r#","resultType":""#).raw(result_type).raw("\"");
            }
            fields(out);
            let before_meta = out.len();
            out.raw(META).object(|out| {
                if is_stateless {
                    out.raw(r#","io.modelcontextprotocol/serverInfo":"#);
                    out.raw(self.server_info);
                }
                meta_fields(out);
            });
            if out.len() == before_meta + META.len() + "{}".len() {
                out.truncate(before_meta);
            }
        });
        out.raw("}");
    }
}

/// A server's name and version as JSON, made once, since most results carry it.
pub(crate) fn server_info(name: &str, version: &str) -> String {
    json!({"name": name, "version": version}).to_string()
}

/// Writes an error. Without an id the field is left out, as the newer revisions ask.
pub(crate) fn error(
    out: &mut Vec<u8>,
    id: Option<&str>,
    code: i32,
    message: &str,
    data: Option<&Value>,
) {
    out.raw(r#"{"jsonrpc":"2.0""#);
    if let Some(id) = id {
        out.raw(r#","id":"#).raw(id);
    }
    out.raw(r#","error":{"code":"#).value(&code);
    out.raw(r#","message":"#).string(message);
    if let Some(data) = data {
        out.raw(r#","data":"#).value(data);
    }
    out.raw("}}");
}

/// The `data` of a failed call.
pub(crate) fn error_data(
    class: &str,
    problems: &[ArgumentProblem],
    lacking: Option<&Value>,
) -> Value {
    let mut data = json!({"class": class});
    if !problems.is_empty() {
        let entry = |p: &ArgumentProblem| json!({"argument": p.argument, "problem": p.problem});
        data["problems"] = problems.iter().map(entry).collect();
    }
    if let Some(capabilities) = lacking {
        data["requiredCapabilities"] = capabilities.clone();
    }
    data
}

/// The `data` of the error for a version that is not supported.
pub(crate) fn version_data(supported: &[Revision], requested: &str) -> Value {
    let supported: Vec<_> = supported.iter().map(|revision| revision.as_str()).collect();
    json!({"supported": supported, "requested": requested})
}

/// A notification whose method is `notifications/` and this name.
pub(super) fn notification(name: &str, params: impl FnOnce(&mut Vec<u8>)) -> Buffer {
    let mut out = Buffer::small();
    out.raw(r#"{"jsonrpc":"2.0","method":"notifications/"#)
        .raw(name);
    out.raw(r#"","params":"#).object(params).raw("}");
    out
}

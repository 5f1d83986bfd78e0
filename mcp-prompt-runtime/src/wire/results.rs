//! The result of each method.

use std::{mem, time::Duration};

use super::{Revision, content::write_content, descriptor::Listing, envelope::Envelope};
use crate::{
    json::{self, WriteJson},
    model::{
        completion::Completion,
        content::{Content, Rendered, Role},
    },
};

/// What a server says that it can do.
pub(crate) struct Offer<'a> {
    pub(crate) has_tools: bool,
    pub(crate) has_skills: bool,
    /// Whether this client can be told when a list changes.
    pub(crate) notifies: bool,
    pub(crate) instructions: Option<&'a str>,
}

/// How clients may cache a result.
#[derive(Clone, Copy)]
pub(crate) struct Caching {
    pub(crate) ttl: Duration,
    pub(crate) is_public: bool,
}

impl Envelope<'_> {
    pub(crate) fn discovered(self, out: &mut Vec<u8>, offer: &Offer<'_>, caching: Caching) {
        self.result(out, |out| {
            let versions = Revision::NEWEST_FIRST.map(Revision::as_str);
            out.raw(r#","supportedVersions":"#).value(&versions);
            write_offer(out, offer, self.revision);
            self.write_caching(out, caching);
        });
    }

    pub(crate) fn initialized(self, out: &mut Vec<u8>, offer: &Offer<'_>) {
        self.result(out, |out| {
            out.raw(r#","protocolVersion":"#)
                .string(self.revision.as_str());
            out.raw(r#","serverInfo":"#).raw(self.server_info);
            write_offer(out, offer, self.revision);
        });
    }

    /// One page of a list. `descriptors` writes their array.
    pub(crate) fn page(
        self,
        out: &mut Vec<u8>,
        listing: Listing,
        descriptors: impl FnOnce(&mut Vec<u8>),
        next_cursor: Option<&str>,
        caching: Caching,
    ) {
        self.result(out, |out| {
            descriptors(out.raw(match listing {
                Listing::Prompts => r#","prompts":"#,
                Listing::Tools => r#","tools":"#,
                Listing::Skills => r#","skills":"#,
                Listing::Resources => r#","resources":"#,
            }));
            out.optional(r#","nextCursor":"#, next_cursor);
            self.write_caching(out, caching);
        });
    }

    /// A list, under this field, of things that the server does not have.
    pub(crate) fn empty_list(self, out: &mut Vec<u8>, field: &str) {
        self.result(out, |out| _ = out.raw(",").string(field).raw(":[]"));
    }

    pub(crate) fn completion(self, out: &mut Vec<u8>, completion: &Completion) {
        self.result(out, |out| {
            out.raw(r#","completion":{"values":"#);
            // For short values, starting the escaper costs more than copying them.
            let (text, gaps) = completion.with_gaps();
            if !gaps.is_empty() && json::needs_no_escapes(text) {
                let start = out.raw(r#"[""#).len();
                let copy = &mut out.raw(text)[start..];
                for &gap in gaps {
                    copy[gap..][..Completion::GAP.len()].copy_from_slice(br#"",""#);
                }
                out.truncate(out.len() - r#",""#.len());
                out.raw("]");
            } else {
                out.array(completion.values(), |out, value| _ = out.string(value));
            }
            out.raw(r#","total":"#).value(&completion.total());
            out.raw(r#","hasMore":"#).value(&completion.has_more());
            out.raw("}");
        });
    }

    /// The result of `prompts/get` or of `tools/call`.
    pub(crate) fn rendered(self, out: &mut Vec<u8>, listing: Listing, rendered: &Rendered) {
        let fields = |out: &mut _| match listing {
            Listing::Tools => write_tool_content(out, rendered),
            _ => rendered.write_fields(out),
        };
        self.result_with(out, "complete", fields, |out| {
            for (key, value) in &rendered.meta {
                out.raw(",").string(key).raw(":").value(value);
            }
        });
    }

    /// A tool's failure, as a result that the model can read.
    pub(crate) fn tool_failed(self, out: &mut Vec<u8>, message: &str) {
        self.result(out, |out| {
            write_content(
                out.raw(r#","isError":true,"content":["#),
                &Content::text(message),
            );
            out.raw("]");
        });
    }

    pub(super) fn write_caching(self, out: &mut Vec<u8>, caching: Caching) {
        if self.revision.is_stateless() {
            out.raw(r#","ttlMs":"#).value(&caching.ttl.as_millis());
            out.raw(match caching.is_public {
                true => r#","cacheScope":"public""#,
                false => r#","cacheScope":"private""#,
            });
        }
    }
}

fn write_offer(out: &mut Vec<u8>, offer: &Offer<'_>, revision: Revision) {
    let list = match offer.notifies {
        true => r#"{"listChanged":true}"#,
        false => "{}",
    };
    out.raw(r#","capabilities":{"completions":{},"prompts":"#)
        .raw(list);
    if offer.has_tools {
        out.raw(r#","tools":"#).raw(list);
    }
    if offer.has_skills {
        out.raw(r#","resources":"#).raw(list);
    }
    if offer.has_skills && revision.has_skills() {
        out.raw(r#","extensions":{"io.modelcontextprotocol/skills":{"directoryRead":true}}"#);
    }
    out.raw("}")
        .optional(r#","instructions":"#, offer.instructions);
}

/// A tool's result has no roles, so a conversation gets a label wherever the speaker changes.
fn write_tool_content(out: &mut Vec<u8>, rendered: &Rendered) {
    let mut speaker = Role::User;
    out.raw(r#","content":"#)
        .array(&rendered.messages, |out, message| {
            if mem::replace(&mut speaker, message.role) != message.role {
                write_content(out, &Content::text(format!("[{}]", message.role.as_str())));
                out.raw(",");
            }
            write_content(out, &message.content);
        });
}

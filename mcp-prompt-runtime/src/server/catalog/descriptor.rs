//! A prompt's descriptor as JSON, listed as a prompt or as a tool.

use crate::{
    json::{self, WriteJson},
    model::{
        arguments::Argument,
        prompt::{Icon, Prompt},
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    Prompts,
    Tools,
}

/// Which fields a client knows; each level adds to the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Basic,
    TitlesAndMeta,
    Icons,
}

impl Prompt {
    /// The descriptor, as `prompts/list` gives it in the newest revision.
    pub fn to_json(&self) -> String {
        json::to_string(|out| self.write_descriptor(out, Listing::Prompts, Detail::Icons))
    }

    pub(super) fn write_descriptor(&self, out: &mut Vec<u8>, listing: Listing, detail: Detail) {
        write_names(out, detail, self.name(), self.title(), self.description());
        match listing {
            Listing::Tools => {
                out.raw(r#","inputSchema":"#).value(&self.input_schema());
            }
            Listing::Prompts if self.arguments().is_empty() => {}
            Listing::Prompts => {
                let write = |out: &mut _, argument| write_argument(out, argument, detail);
                out.raw(r#","arguments":"#).array(self.arguments(), write);
            }
        }
        if detail >= Detail::Icons && !self.icons().is_empty() {
            out.raw(r#","icons":"#).array(self.icons(), write_icon);
        }
        if detail >= Detail::TitlesAndMeta && !self.meta().is_empty() {
            out.raw(r#","_meta":"#).value(self.meta());
        }
        out.raw("}");
    }
}

fn write_names(
    out: &mut Vec<u8>,
    detail: Detail,
    name: &str,
    title: Option<&str>,
    description: Option<&str>,
) {
    out.raw(r#"{"name":"#).string(name);
    out.optional(
        r#","title":"#,
        title.filter(|_| detail >= Detail::TitlesAndMeta),
    );
    out.optional(r#","description":"#, description);
}

fn write_argument(out: &mut Vec<u8>, argument: &Argument, detail: Detail) {
    let description = argument.listed_description();
    write_names(
        out,
        detail,
        argument.name(),
        argument.title(),
        description.as_deref(),
    );
    out.raw(r#","required":"#)
        .value(&argument.is_required())
        .raw("}");
}

fn write_icon(out: &mut Vec<u8>, icon: &Icon) {
    out.raw(r#"{"src":"#).string(&icon.src);
    out.optional(r#","mimeType":"#, icon.mime_type.as_deref());
    if !icon.sizes.is_empty() {
        out.raw(r#","sizes":"#).value(&icon.sizes);
    }
    out.optional(r#","theme":"#, icon.theme.as_deref()).raw("}");
}

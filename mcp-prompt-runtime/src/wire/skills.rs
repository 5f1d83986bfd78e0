//! The shapes of the skills extension, and of as much of resources as it needs.

use percent_encoding::percent_decode_str;

use super::{envelope::Envelope, fields::Fields, results::Caching};
use crate::{
    digest,
    json::WriteJson,
    model::{
        content::{Body, Content, ResourceLink},
        prompt::{
            Prompt,
            skill::{MAIN_FILE, Skill, SkillFile},
        },
    },
};

pub(crate) const MARKDOWN: &str = "text/markdown";

/// Writes a skill's entry, without the files whose paths start with any of `hidden`.
pub(crate) fn write_entry(out: &mut Vec<u8>, prompt: &Prompt, hidden: &[&str]) {
    let Some(skill) = prompt.as_skill() else {
        return;
    };
    out.raw(r#"{"uri":"#).string(&skill.uri(MAIN_FILE));
    out.raw(r#","frontmatter":"#);
    let Some(manifest) = &skill.manifest else {
        out.raw(r#"{"name":"#).string(skill.name());
        out.optional(r#","description":"#, prompt.description());
        out.raw(r#"},"resources":"dynamic"}"#);
        return;
    };
    out.raw(&manifest.front_matter).raw(r#","resources":"#);
    let files = manifest.files.iter().filter(|file| !file.is_under(hidden));
    out.array(files, |out, file| {
        out.raw(r#"{"uri":"#).string(&skill.uri(&file.path));
        out.raw(r#","digest":"sha256:"#)
            .raw(&digest::hex(&file.digest));
        out.raw(r#"","size":"#).value(&file.size).raw("}");
    });
    out.raw("}");
}

/// Writes what `resources/list` says of a skill.
pub(super) fn write_main_link(out: &mut Vec<u8>, prompt: &Prompt) {
    if let Some(skill) = prompt.as_skill() {
        write_link(out, &main_link(prompt, skill));
    }
}

fn write_link(out: &mut Vec<u8>, link: &ResourceLink) {
    out.raw(r#"{"uri":"#).string(&link.uri);
    out.raw(r#","name":"#).string(&link.name);
    out.optional(r#","description":"#, link.description.as_deref());
    out.optional(r#","mimeType":"#, link.mime_type.as_deref());
    if let Some(size) = link.size {
        out.raw(r#","size":"#).value(&size);
    }
    out.raw("}");
}

/// A skill's `SKILL.md` as a resource.
pub(crate) fn main_link(prompt: &Prompt, skill: &Skill) -> ResourceLink {
    let mut link = ResourceLink::new(skill.uri(MAIN_FILE), skill.name());
    link.description = prompt.description().map(str::to_owned);
    link.mime_type = Some(MARKDOWN.to_owned());
    let main = skill.files().iter().find(|file| file.path == MAIN_FILE);
    link.size = main.map(|file| file.size);
    link
}

pub(crate) fn file_link(uri: String, file: &SkillFile) -> ResourceLink {
    let mut link = named_link(uri);
    link.mime_type = mime_type(&file.path).map(str::to_owned);
    link.size = Some(file.size);
    link
}

pub(crate) fn folder_link(uri: String) -> ResourceLink {
    let mut link = named_link(uri);
    link.mime_type = Some("inode/directory".to_owned());
    link
}

fn named_link(uri: String) -> ResourceLink {
    let name = percent_decode_str(uri.rsplit('/').next().unwrap_or_default());
    let name = name.decode_utf8_lossy().into_owned();
    ResourceLink::new(uri, name)
}

/// The type that a path's extension stands for.
pub(crate) fn mime_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        // In a skill this is a script, and not the video format.
        "ts" | "mts" => Some("text/typescript"),
        extension => mime_guess::from_ext(extension).first_raw(),
    }
}

impl Envelope<'_> {
    /// The result of `skills/get`. `entry` is JSON.
    pub(crate) fn skill(self, out: &mut Vec<u8>, entry: &str, caching: Caching) {
        self.result(out, |out| {
            out.raw(r#","skill":"#).raw(entry);
            self.write_caching(out, caching);
        });
    }

    /// The result of `resources/read`.
    pub(crate) fn resource(self, out: &mut Vec<u8>, content: &Content, caching: Caching) {
        self.result(out, |out| {
            out.nested_list("contents", &[content], |out, content| {
                out.optional_text("uri", content.uri());
                out.optional_text("mimeType", content.mime_type());
                match content.body() {
                    Body::EmbeddedText { text, .. } => out.text("text", text),
                    Body::EmbeddedBlob { data, .. } => out.bytes("blob", data),
                    _ => {}
                }
            });
            self.write_caching(out, caching);
        });
    }

    /// The result of `resources/directory/read`.
    pub(crate) fn directory(
        self,
        out: &mut Vec<u8>,
        children: &[ResourceLink],
        next_cursor: Option<&str>,
        caching: Caching,
    ) {
        self.result(out, |out| {
            out.raw(r#","resources":"#).array(children, write_link);
            out.optional(r#","nextCursor":"#, next_cursor);
            self.write_caching(out, caching);
        });
    }

    /// The result of `resources/templates/list`.
    pub(crate) fn no_resource_templates(self, out: &mut Vec<u8>, caching: Caching) {
        self.result(out, |out| {
            self.write_caching(out.raw(r#","resourceTemplates":[]"#), caching);
        });
    }
}

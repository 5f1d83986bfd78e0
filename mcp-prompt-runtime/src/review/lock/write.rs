//! A lock as TOML, laid out for diffs: one line of text to a line, and nothing invisible.

use std::fmt::Write;

use super::contents::{Json, Lock, LockedArgument, LockedExample, LockedPrompt, Text};
use crate::review::text::is_deceptive;

const HEADER: &str = "# Written by the server's `lock` command. Review it; do not edit it.\n";

pub(super) fn to_toml(lock: &Lock) -> String {
    let mut out = Writer(format!("{HEADER}format = {}\n", lock.format));
    for (name, prompt) in &lock.prompts {
        out.prompt(&format!("prompts.{}", key(name)), prompt);
    }
    if !lock.templates.is_empty() {
        out.0.push_str("\n[templates]\n");
    }
    for (label, hash) in &lock.templates {
        out.string(&key(label), Some(hash));
    }
    out.0
}

struct Writer(String);

impl Writer {
    fn prompt(&mut self, table: &str, prompt: &LockedPrompt) {
        self.0.extend(["\n[", table, "]\n"]);
        self.text("title", prompt.title.as_ref());
        self.text("description", prompt.description.as_ref());
        self.names("aliases", &prompt.aliases);
        self.names("tags", &prompt.tags);
        self.names("scopes", &prompt.scopes);
        self.flag("has_visibility_rule", prompt.has_visibility_rule);
        self.flag("is_tool", prompt.is_tool);
        self.flag("has_json_limits", prompt.has_json_limits);
        self.json("tool_annotations", prompt.tool_annotations.as_ref());
        self.json("icons", prompt.icons.as_ref());
        self.json("meta", prompt.meta.as_ref());
        self.json("definitions", prompt.definitions.as_ref());
        self.string("descriptor_hash", Some(&prompt.descriptor_hash));
        self.string("revision", prompt.revision.as_ref());
        self.string("included_hash", prompt.included_hash.as_ref());
        self.string("skill", prompt.skill.as_ref());
        self.flag("is_only_skill", prompt.is_only_skill);
        for (path, hash) in &prompt.files {
            self.string(&format!("files.{}", key(path)), Some(hash));
        }
        for argument in &prompt.arguments {
            self.argument(table, argument);
        }
        for example in &prompt.examples {
            self.example(table, example);
        }
    }

    fn argument(&mut self, table: &str, argument: &LockedArgument) {
        self.0.extend(["\n[[", table, ".arguments]]\n"]);
        self.string("name", Some(&argument.name));
        self.text("title", argument.title.as_ref());
        self.text("description", argument.description.as_ref());
        self.string("type", Some(&argument.value_type.to_string()));
        self.flag("required", argument.required);
        self.flag("allow_empty", argument.allow_empty);
        self.names("choices", &argument.choices);
        self.names("choice_aliases", &argument.choice_aliases);
        self.json("schema", Some(&argument.schema));
    }

    fn example(&mut self, table: &str, example: &LockedExample) {
        self.0.extend(["\n[[", table, ".examples]]\n"]);
        for (name, value) in &example.given {
            self.text(&format!("given.{}", key(name)), Some(value));
        }
        self.flag("stand_in_caller", example.stand_in_caller);
        for (name, question) in &example.asks {
            self.json(&format!("asks.{}", key(name)), Some(question));
        }
        self.text("description", example.description.as_ref());
        self.json("meta", example.meta.as_ref());
        self.string("hash", example.hash.as_ref());
        for message in &example.messages {
            self.0.extend(["\n[[", table, ".examples.messages]]\n"]);
            self.string("role", Some(&message.role));
            self.json("content", message.content.as_ref());
            if let Some(bytes) = message.bytes {
                self.field("bytes", &bytes.to_string());
            }
            self.string("hash", message.hash.as_ref());
            self.text("text", message.text.as_ref());
        }
    }

    fn field(&mut self, key: &str, value: &str) {
        self.0.extend([key, " = ", value, "\n"]);
    }

    fn string(&mut self, key: &str, value: Option<&String>) {
        if let Some(value) = value {
            self.field(key, &quoted(value));
        }
    }

    fn json(&mut self, key: &str, value: Option<&Json>) {
        self.string(key, value.map(|json| &json.0));
    }

    fn flag(&mut self, key: &str, is_set: bool) {
        if is_set {
            self.field(key, "true");
        }
    }

    fn names(&mut self, key: &str, names: &[String]) {
        if !names.is_empty() {
            let names: Vec<_> = names.iter().map(|name| quoted(name)).collect();
            self.field(key, &format!("[{}]", names.join(", ")));
        }
    }

    fn text(&mut self, key: &str, text: Option<&Text>) {
        let Some(Text(text)) = text else { return };
        if !text.contains('\n') {
            return self.string(key, Some(text));
        }
        self.field(key, "[");
        for line in text.split('\n') {
            self.0.extend(["  ", &quoted(line), ",\n"]);
        }
        self.0.push_str("]\n");
    }
}

fn key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    match !name.is_empty() && name.chars().all(is_bare) {
        true => name.to_owned(),
        false => quoted(name),
    }
}

/// Whether a reviewer of the file could miss the character, or an editor change it.
fn is_invisible(c: char) -> bool {
    let is_blank = matches!(
        c,
        '\u{a0}' | '\u{ad}' | '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{2060}'..='\u{2064}'
            | '\u{feff}' | '\u{e0000}'..='\u{e01ef}'
    );
    is_blank || c.is_control() || is_deceptive(c)
}

fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains(|c| c == '\'' || is_invisible(c)) {
        return format!("'{text}'");
    }
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            _ => push_visible(&mut out, c),
        }
    }
    out + "\""
}

/// Adds the character, or its TOML escape if it would not be seen.
pub(super) fn push_visible(out: &mut String, c: char) {
    match c {
        '\t' | '\r' | '\n' => out.extend(c.escape_default()),
        _ if !is_invisible(c) => out.push(c),
        '\0'..='\u{ffff}' => _ = write!(out, "\\u{:04x}", u32::from(c)),
        _ => _ = write!(out, "\\U{:08x}", u32::from(c)),
    }
}

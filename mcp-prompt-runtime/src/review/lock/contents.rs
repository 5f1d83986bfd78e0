//! What a lock file holds, and how it is taken from a server's prompts.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::value_type::ValueType;
use crate::{
    model::{
        arguments::Argument,
        content::{Body, Message, Rendered},
        prompt::{Example, Prompt, ToolHints},
    },
    review::examples::{ExampleRun, PromptRuns},
    wire::descriptor::tool_annotations,
};

pub(super) const FORMAT: u64 = 1;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lock {
    pub(super) format: u64,
    #[serde(default)]
    pub(super) prompts: BTreeMap<String, LockedPrompt>,
    /// The hash of each `template!`, which any function may hold, by its label.
    #[serde(default)]
    pub(super) templates: BTreeMap<String, String>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LockedPrompt {
    pub(super) title: Option<Text>,
    pub(super) description: Option<Text>,
    pub(super) aliases: Vec<String>,
    pub(super) tags: Vec<String>,
    pub(super) scopes: Vec<String>,
    pub(super) has_visibility_rule: bool,
    pub(super) is_tool: bool,
    pub(super) tool_annotations: Option<Json>,
    pub(super) icons: Option<Json>,
    pub(super) meta: Option<Json>,
    pub(super) definitions: Option<Json>,
    /// It has JSON arguments, whose schemas here hold their limits.
    pub(super) has_json_limits: bool,
    pub(super) descriptor_hash: String,
    pub(super) revision: Option<String>,
    pub(super) included_hash: Option<String>,
    /// The URI of its `SKILL.md`.
    pub(super) skill: Option<String>,
    pub(super) is_only_skill: bool,
    /// The hash of each file of the skill, by its path.
    pub(super) files: BTreeMap<String, String>,
    pub(super) arguments: Vec<LockedArgument>,
    pub(super) examples: Vec<LockedExample>,
}

#[derive(Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LockedArgument {
    pub(super) name: String,
    pub(super) title: Option<Text>,
    pub(super) description: Option<Text>,
    #[serde(rename = "type")]
    pub(super) value_type: ValueType,
    #[serde(default)]
    pub(super) required: bool,
    #[serde(default)]
    pub(super) allow_empty: bool,
    #[serde(default)]
    pub(super) choices: Vec<String>,
    #[serde(default)]
    pub(super) choice_aliases: Vec<String>,
    pub(super) schema: Json,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LockedExample {
    pub(super) given: BTreeMap<String, Text>,
    pub(super) stand_in_caller: bool,
    pub(super) asks: BTreeMap<String, Json>,
    pub(super) description: Option<Text>,
    pub(super) meta: Option<Json>,
    pub(super) hash: Option<String>,
    pub(super) messages: Vec<LockedMessage>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LockedMessage {
    pub(super) role: String,
    /// The content as the protocol has it, less its text and data. Absent for bare text.
    pub(super) content: Option<Json>,
    pub(super) bytes: Option<u64>,
    pub(super) hash: Option<String>,
    pub(super) text: Option<Text>,
}

/// In the file, a string or an array of lines.
#[derive(Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "Lines")]
pub(super) struct Text(pub(super) String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or an array of strings")]
enum Lines {
    One(String),
    Many(Vec<String>),
}

impl From<Lines> for Text {
    fn from(lines: Lines) -> Self {
        match lines {
            Lines::One(line) => Self(line),
            Lines::Many(lines) => Self(lines.join("\n")),
        }
    }
}

/// In the file, a string of JSON, since TOML has no `null`. It is compared as text, because a float
/// may not read back to the same bits.
#[derive(Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Json(pub(super) String);

impl TryFrom<String> for Json {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match serde_json::from_str::<serde::de::IgnoredAny>(&text) {
            Ok(_) => Ok(Self(text)),
            Err(_) => Err("expected JSON in this string"),
        }
    }
}

impl Json {
    /// With sorted keys, whether or not some crate turns on serde_json's `preserve_order`.
    pub(super) fn of(mut value: Value) -> Self {
        value.sort_all_objects();
        Self(value.to_string())
    }

    fn unless_empty(map: &Map<String, Value>) -> Option<Self> {
        (!map.is_empty()).then(|| Self::of(map.clone().into()))
    }

    pub(super) fn value(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

impl Lock {
    /// Leaves out what `old` was written too early to record, so that it does not show as a change.
    /// Gives a note for each prompt that this leaves unchecked.
    pub(super) fn narrow_to(&mut self, old: &Self) -> Vec<String> {
        let mut notes = Vec::new();
        for (name, prompt) in &mut self.prompts {
            if let Some(old) = old.prompts.get(name).filter(|old| !old.has_json_limits) {
                prompt.has_json_limits = false;
                super::unlimited::ignore_limits(prompt, old);
            }
            let is_unrecorded = old
                .prompts
                .get(name)
                .is_some_and(|old| old.included_hash.is_none());
            if is_unrecorded && prompt.included_hash.take().is_some() {
                notes.push(format!(
                    "{name}: its included files are not locked until `lock` is run"
                ));
            }
        }
        notes
    }

    /// The lock of these prompts, whose examples have all run without failing.
    pub(super) fn of(prompts: &[PromptRuns]) -> Self {
        let entry = |runs: &PromptRuns| (runs.prompt.name().to_owned(), prompt(runs));
        Self {
            format: FORMAT,
            prompts: prompts.iter().map(entry).collect(),
            templates: templates(),
        }
    }
}

fn templates() -> BTreeMap<String, String> {
    // Several may share a label, and the order of linking changes between builds.
    #[allow(unused_mut, reason = "only the feature `templates` adds any")]
    let mut by_label = BTreeMap::<_, BTreeSet<Vec<String>>>::new();
    #[cfg(feature = "templates")]
    for (label, texts) in crate::model::template::linked() {
        by_label.entry(label).or_default().insert(texts);
    }
    let hashed = |(label, texts)| (label, hash(serde_json::json!(texts).to_string().as_bytes()));
    by_label.into_iter().map(hashed).collect()
}

fn hash(bytes: &[u8]) -> String {
    let digest: [u8; 32] = Sha256::digest(bytes).into();
    crate::digest::hex(&digest)
}

/// Git may check a text file out with either kind of line end, which is no edit.
fn file_hash(contents: &[u8]) -> String {
    match str::from_utf8(contents) {
        Ok(text) => hash(text.replace("\r\n", "\n").as_bytes()),
        Err(_) => hash(contents),
    }
}

fn text(text: Option<impl Into<String>>) -> Option<Text> {
    text.map(|text| Text(text.into()))
}

fn sorted(names: &[String]) -> Vec<String> {
    let mut names = names.to_vec();
    names.sort();
    names
}

fn sort_keys(map: &mut Map<String, Value>) {
    map.sort_keys();
    map.values_mut().for_each(Value::sort_all_objects);
}

fn prompt(runs: &PromptRuns) -> LockedPrompt {
    let prompt = &*runs.prompt;
    let (descriptor, hints) = (descriptor(prompt), prompt.tool_hints());
    let icons = (!prompt.icons().is_empty()).then(|| {
        let mut whole: Value = serde_json::from_str(&descriptor).unwrap_or_default();
        Json::of(whole["icons"].take())
    });
    let included: String = prompt
        .about
        .included
        .iter()
        .map(|file| file_hash(file))
        .collect();
    let mut schema = prompt.input_schema();
    let definitions = schema["$defs"].as_object().and_then(Json::unless_empty);
    let argument = |one: &Argument| argument(one, schema["properties"][one.name()].take());
    let examples = prompt.examples().iter().zip(runs.examples.iter().flatten());
    LockedPrompt {
        title: text(prompt.title()),
        description: text(prompt.description()),
        aliases: sorted(prompt.aliases()),
        tags: sorted(prompt.tags()),
        scopes: sorted(prompt.scopes()),
        has_visibility_rule: prompt.about.visible.is_some(),
        is_tool: runs.is_tool,
        tool_annotations: (hints != ToolHints::default())
            .then(|| Json::of(tool_annotations(hints).into())),
        icons,
        meta: Json::unless_empty(prompt.meta()),
        definitions,
        has_json_limits: prompt
            .arguments()
            .iter()
            .any(|one| ValueType::of(one).is_json()),
        descriptor_hash: hash(descriptor.as_bytes()),
        revision: prompt.revision().map(str::to_owned),
        included_hash: (!included.is_empty()).then(|| hash(included.as_bytes())),
        skill: prompt.skill_uri(),
        is_only_skill: prompt.is_only_skill(),
        files: (prompt.as_skill().iter().flat_map(|skill| skill.files()))
            .map(|file| (file.path.clone(), crate::digest::hex(&file.digest)))
            .collect(),
        arguments: prompt.arguments().iter().map(argument).collect(),
        examples: examples.map(example).collect(),
    }
}

fn descriptor(prompt: &Prompt) -> String {
    let mut prompt = prompt.clone();
    sort_keys(&mut prompt.about.meta);
    prompt.to_json()
}

fn argument(argument: &Argument, mut schema: Value) -> LockedArgument {
    if let Some(keywords) = schema.as_object_mut() {
        keywords.retain(|keyword, _| keyword != "title" && keyword != "description");
    }
    let variants = argument.format.variants().iter();
    let aliases = variants.flat_map(|variant| variant.aliases);
    LockedArgument {
        name: argument.name().to_owned(),
        title: text(argument.title()),
        description: text(argument.description()),
        value_type: ValueType::of(argument),
        required: argument.is_required(),
        allow_empty: argument.allow_empty,
        choices: argument.choices().map(str::to_owned).collect(),
        choice_aliases: aliases.map(|&alias| alias.to_owned()).collect(),
        schema: Json::of(schema),
    }
}

fn example((example, run): (&Example, &ExampleRun)) -> LockedExample {
    let given = example.arguments.iter().cloned();
    let asks = run.questions.iter().cloned().map(|(key, mut params)| {
        // A question's URL usually holds a token that is new each time.
        params.as_object_mut().map(|params| params.remove("url"));
        (key, Json::of(params))
    });
    let mut locked = LockedExample {
        given: given.map(|(name, value)| (name, Text(value))).collect(),
        stand_in_caller: run.has_stand_in,
        asks: asks.collect(),
        ..LockedExample::default()
    };
    if let Some(rendered) = &run.rendered {
        locked.description = text(rendered.description.as_ref());
        locked.meta = Json::unless_empty(&rendered.meta);
        locked.hash = Some(result_hash(rendered.clone()));
        locked.messages = rendered.messages.iter().map(message).collect();
    }
    locked
}

fn result_hash(mut rendered: Rendered) -> String {
    sort_keys(&mut rendered.meta);
    hash(rendered.to_json().as_bytes())
}

fn message(message: &Message) -> LockedMessage {
    let content = &message.content;
    let (words, data) = match content.body() {
        Body::Text(text) | Body::EmbeddedText { text, .. } => (Some(text), None),
        Body::Image { data, .. } | Body::Audio { data, .. } | Body::EmbeddedBlob { data, .. } => {
            (None, Some(data))
        }
        Body::Link(_) => (None, None),
    };
    let is_bare = content.as_text().is_some() && content.annotations().is_none();
    let envelope = (!is_bare).then(|| {
        let mut json = Vec::new();
        crate::wire::content::write_content(&mut json, content);
        let mut envelope: Value = serde_json::from_slice(&json).unwrap_or_default();
        for holder in ["", "/resource"] {
            if let Some(Value::Object(fields)) = envelope.pointer_mut(holder) {
                fields.retain(|key, _| !matches!(&**key, "text" | "data" | "blob"));
            }
        }
        Json::of(envelope)
    });
    LockedMessage {
        role: message.role.as_str().to_owned(),
        content: envelope,
        bytes: data.map(|data| data.len() as u64),
        hash: data.map(|data| hash(data)),
        text: text(words),
    }
}

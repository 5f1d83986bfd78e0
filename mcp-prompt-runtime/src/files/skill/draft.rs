//! Makes a skill and its prompt from a `SKILL.md`, wherever the other files are.

use std::{fmt::Write, sync::Arc};

use mcp_prompt_checks::{
    front_matter::{Mistake, Node, Value},
    skill as checks,
};
use sha2::{Digest, Sha256};

use crate::{
    files::{
        document::{Additions, Document},
        finding::{Notes, Refused},
        jinja::ReadPartial,
        layout::Name,
        text,
    },
    json,
    json::WriteJson,
    model::{
        content::Blob,
        prompt::{
            Prompt,
            skill::{MAIN_FILE, Manifest, Nested, Skill, SkillFile},
        },
    },
};

/// The skill's prompt names at most this many of its files.
const MOST_NAMED_FILES: usize = 40;

/// A folder that may be a skill.
pub(super) struct Folder<'a> {
    pub(super) name: Name<'a>,
    /// The text of its `SKILL.md`, as it is stored.
    pub(super) text: &'a Arc<String>,
    /// Every file, `SKILL.md` included.
    pub(super) sizes: &'a checks::Files<'a>,
    /// Those of the skills that enclose it.
    pub(super) scopes: &'a [String],
    /// Whether it was a valid skill with this text before, so that its links need no check.
    pub(super) was_valid: bool,
}

/// A prompt, and the skill that it is to be.
pub(super) struct Draft {
    pub(super) prompt: Prompt,
    /// Or else why it is no valid skill.
    pub(super) skill: Result<Skill, Vec<Mistake>>,
}

impl Folder<'_> {
    /// `other_files` is called only if the folder is a valid skill.
    pub(super) fn draft(
        &self,
        other_files: impl FnOnce() -> Result<Vec<Arc<SkillFile>>, Mistake>,
        read_partial: &mut ReadPartial<'_>,
        notes: &mut Notes<'_>,
    ) -> Result<Draft, Refused> {
        let plain = text::with_plain_line_ends(self.text);
        let document = Document::read(&plain, notes)?;
        let is_prompt = document.is_user_invocable(notes)?;
        let mut mistakes = checks::mistakes(&document.split, &document.front, self.sizes);
        if !self.was_valid {
            mistakes.extend(checks::broken_links(&document.split, self.sizes));
        }
        let files = match mistakes.is_empty() {
            true => other_files().map_err(|mistake| vec![mistake]),
            false => Err(mistakes),
        };
        let skill = files.map(|files| self.skill(&document, files, is_prompt));

        let mut additions = Additions {
            scopes: self.scopes,
            ..Additions::default()
        };
        match &skill {
            Ok(skill) => {
                additions.ending = where_files_are(skill);
                additions.content_hash = Some(content_hash(skill));
            }
            Err(mistakes) if !is_prompt => {
                for mistake in mistakes {
                    notes.refuse(mistake.clone());
                }
                return Err(Refused);
            }
            Err(_) => {}
        }
        let prompt = document.prompt(self.name, additions, read_partial, notes)?;
        Ok(Draft { prompt, skill })
    }

    fn skill(
        &self,
        document: &Document<'_>,
        mut files: Vec<Arc<SkillFile>>,
        is_prompt: bool,
    ) -> Skill {
        files.push(held_file(
            MAIN_FILE,
            Blob::new(SharedText(self.text.clone())),
        ));
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let name = document.front.get("name").and_then(Node::scalar);
        Skill {
            root: Skill::root_of(self.name.folders, name.unwrap_or_default()),
            is_prompt,
            manifest: Some(Manifest {
                front_matter: json::to_string(|out| write_table(out, &document.front.entries)),
                files,
                empty_folders: Vec::new(),
                nested: Vec::new(),
            }),
        }
    }
}

impl Draft {
    pub(super) fn finish<'a>(
        mut self,
        nested: Vec<Nested>,
        empty_folders: impl Iterator<Item = &'a str>,
    ) -> Prompt {
        if let Ok(mut skill) = self.skill {
            if let Some(manifest) = &mut skill.manifest {
                manifest.nested = nested;
                manifest.empty_folders = empty_folders.map(Skill::encoded).collect();
            }
            self.prompt.about.skill = Some(Arc::new(skill));
        }
        self.prompt
    }
}

pub(super) fn held_file(path: &str, bytes: Blob) -> Arc<SkillFile> {
    Arc::new(SkillFile {
        path: Skill::encoded(path),
        size: bytes.len() as u64,
        digest: Sha256::digest(&*bytes).into(),
        store: Box::new(bytes),
    })
}

/// The text that the prompt holds too, as bytes.
struct SharedText(Arc<String>);

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

/// The end of a skill's prompt. It leaves out nested skills, which the caller may not see.
fn where_files_are(skill: &Skill) -> String {
    let paths = skill.files().iter().map(|file| file.path.as_str());
    let nested = paths
        .clone()
        .filter_map(|path| path.strip_suffix(MAIN_FILE));
    let nested: Vec<_> = nested.filter(|folder| folder.ends_with('/')).collect();
    let is_own = |path: &&str| !nested.iter().any(|folder| path.starts_with(folder));
    let mut others = paths.filter(|path| *path != MAIN_FILE).filter(is_own);
    let mut list = String::new();
    for path in others.by_ref().take(MOST_NAMED_FILES) {
        list.extend(["\n- ", &skill.root, "/", path]);
    }
    if let more @ 1.. = others.count() {
        let _ = write!(list, "\n- and {more} more under {}", skill.root);
    }
    match list.is_empty() {
        true => list,
        false => "\n\nThis skill's other files can be read as MCP resources:".to_owned() + &list,
    }
}

fn content_hash(skill: &Skill) -> Sha256 {
    let mut content_hash = Sha256::new();
    for file in skill.files() {
        content_hash.update(&file.path);
        content_hash.update([0]);
        content_hash.update(file.digest);
    }
    content_hash
}

fn write_table(out: &mut Vec<u8>, entries: &[(String, Node<'_>)]) {
    out.object(|out| {
        for (key, node) in entries {
            write_node(out.raw(",").string(key).raw(":"), node);
        }
    });
}

fn write_node(out: &mut Vec<u8>, node: &Node<'_>) {
    match &node.value {
        Value::Null => _ = out.raw("null"),
        Value::Text(text) => _ = out.string(text),
        Value::Boolean(truth, _) => _ = out.value(truth),
        Value::Integer(number, _) => _ = out.value(number),
        Value::Float(number, _) => _ = out.value(number),
        Value::List(items) => _ = out.array(items, write_node),
        Value::Table(entries) => write_table(out, entries),
    }
}

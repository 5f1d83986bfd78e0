//! The part of a prompt that makes it a skill: its URI and its manifest.

use std::{io, sync::Arc};

use iri_string::percent_encode::PercentEncodedForUri;

use super::Prompt;
use crate::model::content::Blob;

pub(crate) const MAIN_FILE: &str = "SKILL.md";

pub(crate) struct Skill {
    /// The URI of its folder, such as `skill://billing/refunds`.
    pub(crate) root: String,
    /// Whether it is offered as a prompt too.
    pub(crate) is_prompt: bool,
    /// Absent for a function, whose text is made at each read.
    pub(crate) manifest: Option<Manifest>,
}

pub(crate) struct Manifest {
    /// As a JSON object.
    pub(crate) front_matter: String,
    /// Sorted by path.
    pub(crate) files: Vec<Arc<SkillFile>>,
    /// Spelled as the paths of files are, with a `/` at the end.
    pub(crate) empty_folders: Vec<String>,
    pub(crate) nested: Vec<Nested>,
}

/// A skill inside another. Its files are the outer one's too, for callers who may see it.
#[derive(Clone)]
pub(crate) struct Nested {
    /// What the paths of its files start with.
    pub(crate) prefix: String,
    /// Absent if it could not be read, and so may be meant for nobody.
    pub(crate) prompt: Option<Arc<Prompt>>,
}

pub(crate) struct SkillFile {
    /// From the skill's folder, as a URI spells it.
    pub(crate) path: String,
    pub(crate) size: u64,
    /// The SHA-256 of its bytes.
    pub(crate) digest: [u8; 32],
    pub(crate) store: Box<dyn Store>,
}

/// Where the bytes of a skill's file are kept.
pub(crate) trait Store: Send + Sync {
    /// The bytes, if they are in memory.
    fn held(&self) -> Option<Blob>;

    /// Waits for the bytes. `None` means that they are no longer those of the manifest.
    fn load(&self, _file: &SkillFile) -> io::Result<Option<Blob>> {
        Ok(self.held())
    }
}

impl Store for Blob {
    fn held(&self) -> Option<Blob> {
        Some(self.clone())
    }
}

impl SkillFile {
    /// Whether its path starts with any of these.
    pub(crate) fn is_under(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.path.starts_with(prefix))
    }
}

impl Skill {
    /// The root of a skill with this name, under these folders.
    pub(crate) fn root_of(folders: &str, name: &str) -> String {
        let mut parts = folders.split_terminator('/').chain([name]);
        let first = PercentEncodedForUri::from_reg_name(parts.next().unwrap_or_default());
        let rest = parts.map(|part| format!("/{}", Self::encoded(part)));
        format!("skill://{first}{}", rest.collect::<String>())
    }

    /// A path as a URI spells it.
    pub(crate) fn encoded(path: &str) -> String {
        PercentEncodedForUri::from_path(path).to_string()
    }

    /// The URI of a file of this skill.
    pub(crate) fn uri(&self, path: &str) -> String {
        [&self.root, "/", path].concat()
    }

    /// The skill's name, which ends its root.
    pub(crate) fn name(&self) -> &str {
        self.root.rsplit('/').next().unwrap_or_default()
    }

    pub(crate) fn files(&self) -> &[Arc<SkillFile>] {
        (self.manifest.as_ref()).map_or(&[], |manifest| &manifest.files)
    }
}

impl Prompt {
    pub(crate) fn as_skill(&self) -> Option<&Skill> {
        self.about.skill.as_deref()
    }

    /// Empty if it is no skill.
    pub(crate) fn skill_root(&self) -> &str {
        self.as_skill().map_or("", |skill| &skill.root)
    }

    /// Whether it is a skill that is not offered as a prompt.
    pub(crate) fn is_only_skill(&self) -> bool {
        self.as_skill().is_some_and(|skill| !skill.is_prompt)
    }

    /// The URI of its `SKILL.md`, if it is a skill.
    pub fn skill_uri(&self) -> Option<String> {
        Some(self.as_skill()?.uri(MAIN_FILE))
    }
}

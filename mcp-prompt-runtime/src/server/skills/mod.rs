//! The skills that a caller may see, and the files and folders in them.
//!
//! A URI is only ever compared with the manifests. It is never turned into a path.

mod read;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use crate::{
    json,
    json::WriteJson,
    model::{
        content::ResourceLink,
        prompt::{
            Prompt,
            skill::{MAIN_FILE, Skill, SkillFile},
        },
    },
    server::{
        CallError, Page, Server,
        catalog::{Snapshot, cursor_after, name_in_cursor},
    },
    wire,
    wire::Revision,
};

/// A longer URI is in no manifest, and is not searched for.
const LONGEST_URI: usize = 16 << 10;

/// Kept by a server that has a directory, in which a skill may appear at any time.
#[derive(Default)]
struct MayGetSkills(OnceLock<()>);

impl Server {
    /// Whether it has a skill, or a directory that may get one. Only then does it declare the
    /// skills extension and `resources`.
    #[doc(hidden)]
    pub fn offers_skills(&self) -> bool {
        !self.shared.catalog.peek().skills_by_root.is_empty()
            || self.transport_state::<MayGetSkills>().0.get().is_some()
    }

    /// Says that it has a directory.
    pub(crate) fn expect_skills(&self) {
        self.transport_state::<MayGetSkills>().0.get_or_init(|| ());
    }

    /// The entry that `skills/get` gives for the URI of a `SKILL.md`, as JSON.
    pub(crate) fn skill_entry(&self, uri: &str) -> Result<String, CallError> {
        let snapshot = self.shared.catalog.snapshot();
        let root = uri
            .strip_suffix(MAIN_FILE)
            .and_then(|rest| rest.strip_suffix('/'));
        let prompt = root.and_then(|root| self.skill_at(&snapshot, root));
        let (prompt, skill) = prompt.ok_or_else(|| absent("skill"))?;
        let hidden = self.hidden_in(skill);
        Ok(json::to_string(|out| {
            wire::skills::write_entry(out, prompt, &hidden)
        }))
    }

    /// One page of what is directly in a folder of the skills, and the cursor for the next.
    pub(crate) fn read_directory(
        &self,
        uri: &str,
        cursor: Option<&str>,
    ) -> Result<(Vec<ResourceLink>, Option<String>), CallError> {
        let mut children = self.children_of(uri).ok_or_else(|| absent("directory"))?;
        if let Some(cursor) = cursor {
            let last = name_in_cursor(cursor).ok_or_else(CallError::bad_cursor)?;
            children.retain(|name, _| *name > last);
        }
        let size = self.limits().page_size;
        let last = children
            .keys()
            .nth(size - 1)
            .filter(|_| children.len() > size);
        let next = last.map(|name| cursor_after(name));
        Ok((children.into_values().take(size).collect(), next))
    }

    /// Appends the entries of a page of skills as a JSON array.
    pub(crate) fn write_skill_entries(&self, out: &mut Vec<u8>, page: &Page, revision: Revision) {
        let hidden = |prompt: &'_ Prompt| {
            prompt
                .as_skill()
                .is_some_and(|skill| !self.hidden_in(skill).is_empty())
        };
        if !page.prompts().any(|prompt| hidden(prompt)) {
            return page.write_descriptors(out, revision);
        }
        out.array(page.prompts(), |out, prompt| {
            let hidden = prompt.as_skill().map(|skill| self.hidden_in(skill));
            wire::skills::write_entry(out, prompt, &hidden.unwrap_or_default());
        });
    }

    fn skill_at<'a>(
        &self,
        snapshot: &'a Snapshot,
        root: &str,
    ) -> Option<(&'a Arc<Prompt>, &'a Skill)> {
        let prompt = from_root(snapshot, root).first()?;
        let skill = prompt.as_skill().filter(|skill| skill.root == root)?;
        self.may_see(prompt).then_some((prompt, skill))
    }

    /// Each visible skill that this URI is in, innermost first, with the rest of the URI.
    fn skills_around<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        uri: &'a str,
    ) -> impl Iterator<Item = (&'a Arc<Prompt>, &'a Skill, &'a str)> {
        let uri = if uri.len() > LONGEST_URI { "" } else { uri };
        uri.rmatch_indices('/').filter_map(move |(at, _)| {
            let (prompt, skill) = self.skill_at(snapshot, &uri[..at])?;
            Some((prompt, skill, &uri[at + 1..]))
        })
    }

    /// What the paths start with of the skills inside this one that the caller may not see.
    pub(crate) fn hidden_in<'a>(&self, skill: &'a Skill) -> Vec<&'a str> {
        let nested = skill.manifest.iter().flat_map(|manifest| &manifest.nested);
        let hidden =
            nested.filter(|inner| !inner.prompt.as_ref().is_some_and(|it| self.may_see(it)));
        hidden.map(|inner| inner.prefix.as_str()).collect()
    }

    /// The skill with a file at this URI, and that file unless it is made at each read.
    fn file_at(&self, uri: &str) -> Option<(Arc<Prompt>, Option<Arc<SkillFile>>)> {
        let snapshot = self.shared.catalog.snapshot();
        let mut skills = self.skills_around(&snapshot, uri);
        skills.find_map(|(prompt, skill, path)| {
            if skill.manifest.is_none() {
                return (path == MAIN_FILE).then(|| (prompt.clone(), None));
            }
            let at = skill
                .files()
                .binary_search_by(|file| file.path.as_str().cmp(path));
            let file = &skill.files()[at.ok()?];
            let is_shown = !file.is_under(&self.hidden_in(skill));
            is_shown.then(|| (prompt.clone(), Some(file.clone())))
        })
    }

    /// What is directly in a folder, by the last part of its URI. `None` if there is no such folder.
    fn children_of(&self, uri: &str) -> Option<BTreeMap<String, ResourceLink>> {
        let (snapshot, inside) = (self.shared.catalog.snapshot(), format!("{uri}/"));
        let (mut children, mut is_empty_folder) = (BTreeMap::new(), false);
        let mut add = |name: &str, link: &dyn Fn(String) -> ResourceLink| {
            if !children.contains_key(name) {
                children.insert(name.to_owned(), link(format!("{inside}{name}")));
            }
        };
        for (prompt, skill, folder) in self.skills_around(&snapshot, &inside) {
            if folder.is_empty() {
                add(MAIN_FILE, &|_| wire::skills::main_link(prompt, skill));
            }
            let hidden = self.hidden_in(skill);
            for file in skill.files().iter().filter(|file| !file.is_under(&hidden)) {
                match file
                    .path
                    .strip_prefix(folder)
                    .map(|rest| (rest, rest.split_once('/')))
                {
                    Some((_, Some((name, _)))) => add(name, &wire::skills::folder_link),
                    Some((name, None)) => add(name, &|uri| wire::skills::file_link(uri, file)),
                    None => {}
                }
            }
            let empty = skill.manifest.iter().flat_map(|all| &all.empty_folders);
            let shown = empty.filter(|path| !hidden.iter().any(|prefix| path.starts_with(prefix)));
            for rest in shown.filter_map(|path| path.strip_prefix(folder)) {
                match rest.split_once('/') {
                    Some((name, _)) => add(name, &wire::skills::folder_link),
                    None => is_empty_folder = true,
                }
            }
        }
        // The folders above a skill are folders too.
        for prompt in from_root(&snapshot, &inside) {
            let Some(rest) = prompt.skill_root().strip_prefix(&inside) else {
                break;
            };
            if !uri.ends_with('/') && !rest.starts_with('/') && self.may_see(prompt) {
                add(
                    rest.split('/').next().unwrap_or(rest),
                    &wire::skills::folder_link,
                );
            }
        }
        (is_empty_folder || !children.is_empty()).then_some(children)
    }
}

/// The skills whose root is this one or sorts after it.
fn from_root<'a>(snapshot: &'a Snapshot, root: &str) -> &'a [Arc<Prompt>] {
    let skills = &snapshot.skills_by_root;
    &skills[skills.partition_point(|prompt| prompt.skill_root() < root)..]
}

/// The same for what is hidden as for what does not exist.
fn absent(noun: &str) -> CallError {
    CallError::invalid(format!("There is no {noun} at that URI."))
}

//! Reads a skill's folder from the disk, with any skills inside it.

use std::{io, sync::Arc};

use mcp_prompt_checks::front_matter::Mistake;

use super::{
    draft::{Draft, Folder},
    on_disk,
};
use crate::{
    files::{
        finding::{FileFinding, Notes, Refused},
        layout::{Kind, Source, split},
        load::{Loaded, Offer, Root, may_pass},
        text,
        walk::Found,
    },
    model::prompt::skill::{MAIN_FILE, Nested, Skill, SkillFile},
    server::polling::Stamp,
};

/// What a valid skill was made from, so that only the files that change are read again.
pub(in crate::files) struct Kept {
    text: Arc<String>,
    stamp: Stamp,
    others: Vec<(Stamp, Arc<SkillFile>)>,
}

/// Adds the skill's offers to `loaded`. `previous` are the last good ones.
pub(in crate::files) fn load(
    loaded: &mut Loaded,
    source: &Source,
    previous: &[Offer],
    root: Root<'_>,
) {
    let others: Vec<_> = source
        .others
        .iter()
        .filter(|file| !file.is_hidden)
        .collect();
    let mut loader = Loader {
        loaded,
        empty_folders: &source.empty_folders,
        previous,
        root,
    };
    loader.load(&source.main, &others, &[]);
}

struct Loader<'a> {
    loaded: &'a mut Loaded,
    empty_folders: &'a [String],
    previous: &'a [Offer],
    root: Root<'a>,
}

/// One folder's files.
#[derive(Clone, Copy)]
struct Files<'a> {
    main: &'a Found,
    others: &'a [&'a Found],
    /// Those of the skills that enclose it.
    scopes: &'a [String],
    last: Option<&'a Kept>,
}

impl Loader<'_> {
    /// Returns the skill and all that are inside it, with paths from the directory.
    fn load(&mut self, main: &Found, others: &[&Found], scopes: &[String]) -> Vec<Nested> {
        let file = self.root.show(&main.path);
        let last = (self.previous.iter()).find(|offer| offer.prompt.location().file == file);
        let files = Files {
            main,
            others,
            scopes,
            last: last.and_then(|offer| offer.kept.as_deref()),
        };
        let drafted = self.newest_good(files);
        let prompt = drafted.as_ref().ok().map(|(draft, _)| &draft.prompt);
        let prompt = prompt.or(last.map(|offer| &*offer.prompt));
        // Without the outer skill's scopes, it is not known who may see those inside it.
        let mut inside =
            prompt.map_or_else(Vec::new, |outer| self.load_inside(others, outer.scopes()));

        let prefix = Skill::encoded(folder_of(main));
        let offer = match drafted {
            Ok((draft, kept)) => {
                let relative = |inner: &Nested| Nested {
                    prefix: inner.prefix[prefix.len()..].to_owned(),
                    prompt: inner.prompt.clone(),
                };
                let on_disk = self.root.name(Kind::Skill, &main.path).joined();
                let empty = self.empty_folders.iter();
                let empty = empty.filter_map(|path| path.strip_prefix(folder_of(main)));
                let offer = Offer::new(
                    draft.finish(inside.iter().map(relative).collect(), empty),
                    &on_disk,
                );
                let kept = offer.prompt.as_skill().map(|_| Arc::new(kept));
                Some(Offer { kept, ..offer })
            }
            Err(Refused) => last.cloned(),
        };
        let prompt = offer.as_ref().map(|offer| offer.prompt.clone());
        self.loaded.offers.extend(offer);
        inside.push(Nested { prefix, prompt });
        inside
    }

    /// Loads each skill that is directly inside a folder with these files.
    fn load_inside(&mut self, files: &[&Found], scopes: &[String]) -> Vec<Nested> {
        let mut mains: Vec<_> = (files.iter())
            .filter(|file| split(&file.path).1 == MAIN_FILE)
            .collect();
        mains.sort_by_key(|main| folder_of(main));
        mains.dedup_by(|inner, outer| inner.path.starts_with(folder_of(outer)));
        let load = |main: &&Found| {
            let is_its = |file: &&Found| file.path.starts_with(folder_of(main)) && file != main;
            let others: Vec<_> = files.iter().copied().filter(is_its).collect();
            self.load(main, &others, scopes)
        };
        mains.into_iter().flat_map(load).collect()
    }

    /// The folder as it is. If that is no valid skill and an earlier `SKILL.md` made one, that text
    /// with the other files as they are now.
    fn newest_good(&mut self, files: Files<'_>) -> Result<(Draft, Kept), Refused> {
        let Files { main, last, .. } = files;
        let name = self.root.name(Kind::Skill, &main.path).joined();
        let file = self.root.show(&main.path);
        let text = match last.filter(|last| last.stamp == main.stamp) {
            Some(last) => Ok(last.text.clone()),
            None => (self.loaded.read(main, self.root, &name, text::decoded)).map(Arc::new),
        };
        let mut findings = Vec::new();
        let notes = &mut Notes {
            file: &file,
            prompt: &name,
            findings: &mut findings,
        };
        let drafted = text.and_then(|text| self.draft(files, text, None, notes));
        let mistakes = drafted
            .as_ref()
            .map(|(draft, _)| draft.skill.as_ref().err());
        for Mistake { line, message } in mistakes.ok().flatten().into_iter().flatten() {
            let result = match last {
                Some(_) => "its last good version stays",
                None => "it is served only as a prompt",
            };
            let mistake = Mistake::new(*line, format!("{result}: {message}"));
            notes.findings.push(FileFinding {
                is_error: last.is_some(),
                ..FileFinding::error(&file, &name, FileFinding::NOT_A_SKILL, mistake)
            });
        }
        self.loaded.findings.append(notes.findings);

        let is_skill = |(draft, _): &(Draft, Kept)| draft.skill.is_ok();
        match last {
            Some(last) if !drafted.as_ref().is_ok_and(is_skill) => {
                let drafted = self.draft(files, last.text.clone(), Some(last.stamp), notes);
                drafted.ok().filter(is_skill).ok_or(Refused)
            }
            _ => drafted,
        }
    }

    /// `earlier` is the stamp of `text`, if that is not what the disk has now.
    fn draft(
        &mut self,
        files: Files<'_>,
        text: Arc<String>,
        earlier: Option<Stamp>,
        notes: &mut Notes<'_>,
    ) -> Result<(Draft, Kept), Refused> {
        let (root, main) = (self.root, files.main);
        let stamp = earlier.unwrap_or(main.stamp);
        let start = folder_of(main).len();
        let sizes = (files.others.iter()).map(|file| (&file.path[start..], file.stamp.size));
        let sizes: Vec<_> = sizes.chain([(MAIN_FILE, text.len() as u64)]).collect();
        let folder = Folder {
            name: root.name(Kind::Skill, &main.path),
            text: &text,
            sizes: &sizes,
            scopes: files.scopes,
            was_valid: earlier.is_some(),
        };

        let mut others = Vec::new();
        let other_files = || {
            if text.len() as u64 != stamp.size {
                return Err(Mistake::new(1, "a skill's file must be saved as UTF-8"));
            }
            for found in files.others {
                let file = describe(found, &found.path[start..], files.last, root);
                let file = file.map_err(|error| {
                    self.loaded.needs_retry |= may_pass(&error);
                    let path = &found.path[start..];
                    Mistake::new(1, format!("`{path}` cannot be read: {error}"))
                });
                others.push((found.stamp, file?));
            }
            Ok(others.iter().map(|(_, file)| file.clone()).collect())
        };
        let partial = &mut |name: &str| root.partial(&main.path, name, &mut self.loaded.watched);
        let draft = folder.draft(other_files, partial, notes)?;
        Ok((
            draft,
            Kept {
                text,
                stamp,
                others,
            },
        ))
    }
}

/// The manifest's entry for a file, which is read only if it has changed.
fn describe(
    found: &Found,
    path: &str,
    last: Option<&Kept>,
    root: Root<'_>,
) -> io::Result<Arc<SkillFile>> {
    let mut known = last.iter().flat_map(|last| &last.others);
    match known.find(|(stamp, file)| *stamp == found.stamp && file.path == Skill::encoded(path)) {
        Some((_, file)) => Ok(file.clone()),
        None => on_disk::describe(found, path, root).map(Arc::new),
    }
}

/// What the paths of a skill's files start with.
fn folder_of(main: &Found) -> &str {
    main.path.strip_suffix(MAIN_FILE).unwrap_or_default()
}

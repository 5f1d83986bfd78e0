//! Groups a directory's files into the sources of prompts, and names them.

use std::{
    collections::{BTreeMap, HashSet},
    mem,
};

use super::walk::{Found, Listing};
use crate::model::prompt::skill::MAIN_FILE as SKILL_FILE;

const PATTERN_FILE: &str = "system.md";
const PATTERN_END_FILE: &str = "user.md";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    /// A folder with `system.md`, as Fabric lays it out.
    Pattern,
    Skill,
}

/// The files that one prompt is made from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Source {
    pub(super) kind: Kind,
    pub(super) main: Found,
    /// A pattern's `user.md`, or all other files of a skill, sorted by path.
    pub(super) others: Vec<Found>,
    /// Those of a skill.
    pub(super) empty_folders: Vec<String>,
}

/// Takes the sources from a listing, by the path of the main file of each.
pub(super) fn sources(listing: &mut Listing) -> BTreeMap<String, Source> {
    let mut files = mem::take(&mut listing.files);
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    // A folder whose main file was skipped still owns its other files, which are no prompts.
    let paths = files.iter().map(|file| &file.path);
    let main_files: HashSet<String> = paths
        .chain(listing.skipped.iter().map(|skipped| &skipped.path))
        .filter(|path| matches!(split(path).1, SKILL_FILE | PATTERN_FILE))
        .cloned()
        .collect();

    let mut sources = BTreeMap::new();
    let mut others = BTreeMap::<&str, Vec<Found>>::new();
    for file in files {
        let kind = match owner(&file.path, &main_files) {
            Some((main, kind)) if main == file.path => kind,
            Some((main, kind)) => {
                if kind == Kind::Skill || split(&file.path) == (split(main).0, PATTERN_END_FILE) {
                    others.entry(main).or_default().push(file);
                }
                continue;
            }
            None if is_prompt(&file.path) => Kind::File,
            None => continue,
        };
        let source = Source {
            kind,
            main: file,
            others: Vec::new(),
            empty_folders: Vec::new(),
        };
        sources.insert(source.main.path.clone(), source);
    }
    for (main, files) in others {
        if let Some(source) = sources.get_mut(main) {
            source.others = files;
        }
    }
    listing.empty_folders.sort_unstable();
    for folder in listing.empty_folders.drain(..) {
        if let Some((main, Kind::Skill)) = owner(&folder, &main_files)
            && let Some(source) = sources.get_mut(main)
        {
            source.empty_folders.push(folder);
        }
    }
    sources
}

/// The main file of the outermost skill or pattern that holds this path.
fn owner<'a>(path: &str, main_files: &'a HashSet<String>) -> Option<(&'a str, Kind)> {
    let folder_ends = path.match_indices('/').map(|(at, _)| at + 1);
    [0].into_iter().chain(folder_ends).find_map(|end| {
        let main = |name, kind| Some((main_files.get(&[&path[..end], name].concat())?, kind));
        // A `system.md` at the top must not hide every other prompt of the directory.
        let may_be_pattern = end > 0 || matches!(path, PATTERN_FILE | PATTERN_END_FILE);
        let pattern = || main(PATTERN_FILE, Kind::Pattern).filter(|_| may_be_pattern);
        let (main, kind) = main(SKILL_FILE, Kind::Skill).or_else(pattern)?;
        Some((main.as_str(), kind))
    })
}

pub(super) fn is_prompt(path: &str) -> bool {
    let stem = without_suffix(split(path).1, ".md");
    stem.is_some_and(|stem| !stem.eq_ignore_ascii_case("readme"))
}

/// A prompt's name on disk, in two parts, since its front matter may replace the second.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    /// The folders above it, with `/` between them.
    pub(super) folders: &'a str,
    pub(super) last: &'a str,
}

impl<'a> Name<'a> {
    /// `directory` is the name of the directory, for a skill or pattern that is all of it.
    pub(super) fn of(kind: Kind, main_path: &'a str, directory: &'a str) -> Self {
        let (folders, last) = match (kind, split(main_path)) {
            (Kind::File, (folders, file)) => {
                let stem = without_suffix(file, ".md").unwrap_or(file);
                (folders, without_suffix(stem, ".prompt").unwrap_or(stem))
            }
            (_, ("", _)) => ("", directory),
            (_, (folder, _)) => split(folder),
        };
        Self { folders, last }
    }

    pub(super) fn joined(self) -> String {
        match self.folders {
            "" => self.last.to_owned(),
            folders => folders.replace('/', ".") + "." + self.last,
        }
    }
}

/// A path's folder, which is empty at the top, and its last part.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn without_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}

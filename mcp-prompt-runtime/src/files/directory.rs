//! One directory: what was last read from it, and reading again what has changed.

use std::{
    collections::BTreeMap,
    io, mem,
    num::NonZero,
    path::{self, Path, PathBuf},
    sync::{Mutex, PoisonError},
    thread,
};

use mcp_prompt_checks::front_matter::Mistake;

use super::{
    finding::FileFinding,
    layout::{self, Kind, Source},
    load::{Loaded, Offer, Root},
    walk::{Listing, Skipped},
};
use crate::server::polling::Stamp;

/// Reading this many sources pays for starting a thread.
const SOURCES_PER_THREAD: usize = 64;
const MOST_THREADS: usize = 8;

pub(super) struct Directory {
    /// As the user gave it.
    shown: PathBuf,
    /// Absolute, so that it outlasts a change of the working directory.
    path: PathBuf,
    /// By the path of the main file.
    sources: BTreeMap<String, (Source, Loaded)>,
    watched: Vec<(PathBuf, Option<Stamp>)>,
    /// About the directory itself, and the entries that were skipped.
    findings: Vec<FileFinding>,
    /// Whether the last refresh left something to try again.
    is_unfinished: bool,
}

/// The sources of a directory at one moment.
pub(super) struct Survey {
    listing: Listing,
    sources: BTreeMap<String, Source>,
}

impl Directory {
    pub(super) fn open(shown: &Path) -> io::Result<Self> {
        let mut directory = Self {
            shown: shown.to_owned(),
            path: path::absolute(shown)?,
            sources: BTreeMap::new(),
            watched: Vec::new(),
            findings: Vec::new(),
            is_unfinished: false,
        };
        directory.load(directory.survey()?, None);
        Ok(directory)
    }

    pub(super) fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.sources.values().flat_map(|(_, loaded)| &loaded.offers)
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = &FileFinding> {
        let in_files = self.sources.values().flat_map(|(_, read)| &read.findings);
        self.findings.iter().chain(in_files)
    }

    /// Whether anything may have changed. This runs every second, so it lists no folder.
    pub(super) fn has_changed(&self) -> bool {
        let has_changed = |(source, loaded): &(Source, Loaded)| {
            let mut files = source.others.iter().chain([&source.main]);
            is_outdated(loaded)
                || files.any(|file| Stamp::at(&self.path.join(&file.path)) != Some(file.stamp))
        };
        self.is_unfinished || any_differs(&self.watched) || self.sources.values().any(has_changed)
    }

    pub(super) fn survey(&self) -> io::Result<Survey> {
        let mut listing = Listing::of(&self.path)?;
        // The directory may be a link that is later pointed elsewhere.
        if let Some((root, _)) = listing.watched.first_mut() {
            root.clone_from(&self.path);
        }
        let sources = layout::sources(&mut listing);
        Ok(Survey { listing, sources })
    }

    /// Reads each source that has changed, and has stayed the same since `earlier`.
    pub(super) fn refresh(&mut self, earlier: io::Result<Survey>) {
        match earlier.and_then(|earlier| Ok((self.survey()?, earlier))) {
            Ok((survey, earlier)) => self.load(survey, Some(&earlier)),
            Err(error) => {
                let message = format!("the directory keeps its prompts, but is not read: {error}");
                self.findings = vec![entry_finding(&self.shown, message)];
                self.is_unfinished = true;
            }
        }
    }

    fn load(&mut self, survey: Survey, earlier: Option<&Survey>) {
        let Survey { listing, sources } = survey;
        let unreadable = listing.skipped.iter().filter(|entry| entry.is_unreadable);
        let unreadable: Vec<_> = unreadable.map(|entry| Path::new(&entry.path)).collect();
        self.is_unfinished = !unreadable.is_empty();

        let mut before = mem::take(&mut self.sources);
        let mut changed = Vec::new();
        for (path, source) in sources {
            let previous = before.remove(&path);
            let is_current = (previous.as_ref())
                .is_some_and(|(known, loaded)| *known == source && !is_outdated(loaded));
            if !is_current && earlier.is_none_or(|earlier| earlier.has_settled(&source)) {
                changed.push((source, previous.map(|(_, loaded)| loaded)));
                continue;
            }
            self.is_unfinished |= !is_current;
            self.sources.extend(previous.map(|kept| (path, kept)));
        }
        for (path, gone) in before {
            let was_just_there = earlier.is_some_and(|then| then.sources.contains_key(&path));
            if was_just_there || unreadable.iter().any(|up| Path::new(&path).starts_with(up)) {
                self.is_unfinished = true;
                self.sources.insert(path, gone);
            }
        }

        let root = Root {
            shown: &self.shown,
            absolute: &self.path,
            real: &listing.root,
        };
        let loaded = in_parallel(changed, |(source, previous)| {
            let loaded = Loaded::of(&source, previous.as_ref(), root);
            (source.main.path.clone(), (source, loaded))
        });
        self.sources.extend(loaded);
        let skipped = |entry: &Skipped| {
            let message = format!("it is left out, since {}", entry.reason);
            let may_be_prompts =
                layout::is_prompt(&entry.path) || self.path.join(&entry.path).is_dir();
            FileFinding {
                is_error: may_be_prompts || entry.is_unreadable,
                ..entry_finding(&self.shown.join(&entry.path), message)
            }
        };
        self.findings = listing.skipped.iter().map(skipped).collect();
        self.watched = listing.watched;
    }
}

impl Survey {
    /// Whether the source was the same then. A skill does not wait for its supporting files, so
    /// that one which is always being written cannot hold back the rest.
    fn has_settled(&self, source: &Source) -> bool {
        (self.sources.get(&source.main.path)).is_some_and(|then| match source.kind {
            Kind::Skill => then.main == source.main,
            Kind::File | Kind::Pattern => then == source,
        })
    }
}

fn is_outdated(loaded: &Loaded) -> bool {
    loaded.needs_retry || any_differs(&loaded.watched)
}

fn any_differs(watched: &[(PathBuf, Option<Stamp>)]) -> bool {
    (watched.iter()).any(|(path, stamp)| Stamp::at(path) != *stamp)
}

fn entry_finding(path: &Path, message: String) -> FileFinding {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mistake = Mistake::new(1, message);
    FileFinding::error(&path.to_string_lossy(), &name, "unreadable", mistake)
}

/// Maps the items in any order, on several threads if there are many.
fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let wanted = (items.len() / SOURCES_PER_THREAD).min(MOST_THREADS);
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let queue = Mutex::new(items.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).map(&work).collect::<Vec<_>>();
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
        let others: Vec<_> = (1..wanted.min(threads)).filter_map(start).collect();
        let mut results = drain();
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
}

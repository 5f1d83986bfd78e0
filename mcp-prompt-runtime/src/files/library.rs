//! All the directories of a server, and keeping its catalog in step with them.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use mcp_prompt_checks::front_matter::Mistake;

use super::{
    directory::Directory,
    finding::FileFinding,
    names::{Choice, Served, is_served},
};
use crate::{
    error::{Error, Problem, ProblemKind},
    log,
    server::{
        Server,
        catalog::{Snapshot, Update},
        polling::SETTLING,
    },
};

#[derive(Default)]
struct Library {
    directories: Vec<Directory>,
    served: Served,
    /// Why prompts that were read are not in the catalog.
    conflicts: Vec<FileFinding>,
    /// The findings that are in the log, so that each is written once.
    logged: HashSet<FileFinding>,
    /// Whether a command prints the findings, so that stderr need not.
    are_findings_printed: bool,
    /// Whether the program changed the catalog at the same moment as the last attempt.
    needs_publishing: bool,
}

impl Server {
    /// Serves these directories too, after any others.
    pub(crate) fn add_directories(&self, paths: &[PathBuf]) -> Result<(), Error> {
        let (mut opened, mut problems) = (Vec::new(), Vec::new());
        for path in paths {
            match Directory::open(path) {
                Ok(directory) => opened.push(directory),
                Err(error) => {
                    let message = format!("cannot read the directory {}: {error}", path.display());
                    problems.push(Problem::new(ProblemKind::Setting, message));
                }
            }
        }
        Error::unless_empty(problems)?;

        let shared = self.transport_state::<Mutex<Library>>();
        let mut library = lock(&shared);
        if library.directories.is_empty() {
            let shared = shared.clone();
            self.poll_files(move |server| lock(&shared).follow(server))?;
        }
        #[cfg(feature = "skills")]
        self.expect_skills();
        library.directories.extend(opened);
        library.publish(self);
        Ok(())
    }

    /// Keeps findings off stderr, for a command that prints [`Self::file_findings`].
    #[cfg(all(feature = "cli", feature = "files"))]
    pub(crate) fn expect_findings_printed(&self) {
        lock(&self.transport_state::<Mutex<Library>>()).are_findings_printed = true;
    }

    /// What is wrong with the files of the server's directories, in order of file and line.
    #[cfg(feature = "cli")]
    pub(crate) fn file_findings(&self) -> Vec<FileFinding> {
        let shared = self.transport_state::<Mutex<Library>>();
        let mut findings: Vec<_> = lock(&shared).findings().cloned().collect();
        #[cfg(feature = "skills")]
        for skill in &self.catalog().snapshot().skills_by_root {
            findings.extend(super::skill::findings_of_embedded(skill));
        }
        findings.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        findings
    }
}

fn lock(library: &Mutex<Library>) -> MutexGuard<'_, Library> {
    library.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Library {
    fn findings(&self) -> impl Iterator<Item = &FileFinding> {
        let in_directories = self.directories.iter().flat_map(Directory::findings);
        in_directories.chain(&self.conflicts)
    }

    /// Takes in what has changed on the disk. A change is looked at twice, a moment apart, so that
    /// a file is not read while it is being written. Returns how long that moment was.
    fn follow(&mut self, server: &Server) -> Duration {
        let changed = self.directories.iter_mut().filter(|one| one.has_changed());
        let surveyed: Vec<_> = changed.map(|one| (one.survey(), one)).collect();
        if surveyed.is_empty() && !self.needs_publishing {
            return Duration::ZERO;
        }
        thread::sleep(SETTLING);
        for (earlier, directory) in surveyed {
            directory.refresh(earlier);
        }
        self.publish(server);
        SETTLING
    }

    /// Updates the catalog. Prompts that it refuses are left out, and the rest offered again.
    fn publish(&mut self, server: &Server) {
        let (mut refused, mut refusals) = (Vec::new(), Vec::new());
        self.needs_publishing = loop {
            let catalog = server.catalog().snapshot();
            let choice = Choice::among(&self.directories, &refused, &catalog, &self.served);
            let update = difference(&catalog, &self.served, &choice.served);
            let Err(Error::Invalid(problems)) = update.map_or(Ok(()), |one| server.update(one))
            else {
                refusals.extend(choice.findings);
                (self.served, self.conflicts) = (choice.served, refusals);
                break false;
            };
            let refused_before = refused.len();
            for problem in problems {
                let (file, line) = problem.place.unwrap_or_default();
                let prompt = problem.prompt.and_then(|name| choice.served.get(&name));
                if let Some(prompt) = prompt.filter(|prompt| prompt.location().file == file) {
                    let mistake = Mistake::new(line, problem.message);
                    refusals.push(FileFinding::error(
                        &file,
                        prompt.name(),
                        "bad-file",
                        mistake,
                    ));
                    refused.push(prompt.clone());
                }
            }
            if refused.len() == refused_before {
                break true;
            }
        };

        if self.are_findings_printed && !log::has_subscriber() {
            return;
        }
        let for_log = || self.findings().filter(|finding| finding.is_logged());
        let new = for_log().filter(|finding| !self.logged.contains(finding));
        new.for_each(FileFinding::log);
        self.logged = for_log().cloned().collect();
    }
}

/// The update that leads from `before` to `after`, unless nothing differs. It never replaces a
/// prompt, since the program may have taken the name a moment ago.
fn difference(catalog: &Snapshot, before: &Served, after: &Served) -> Option<Update> {
    let is_in_catalog = |name| (catalog.named(name)).is_some_and(|held| is_served(before, held));
    let is_same =
        |name| (before.get(name).zip(after.get(name))).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
    let mut update = None::<Update>;
    for name in before.keys() {
        if !is_same(name) && is_in_catalog(name) {
            update = Some(update.unwrap_or_default().remove(name));
        }
    }
    for (name, prompt) in after {
        if !is_same(name) || !is_in_catalog(name) {
            update = Some(update.unwrap_or_default().add_shared(prompt.clone()));
        }
    }
    update
}

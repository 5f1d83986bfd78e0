//! `lock`: a file of everything that callers can see of the prompts, and how they differ from it.

mod contents;
mod drift;
mod file;
mod report;
mod signature;
mod unlimited;
mod value_type;
mod write;

use std::path::Path;

use contents::Lock;
pub(crate) use drift::Drift;
pub(crate) use report::Highlight;

use super::{
    examples::{self, PromptRuns},
    text::counted,
};
use crate::{
    error::{Error, Problem, ProblemKind},
    server::Server,
};

/// How a server's prompts compare with a lock file.
pub(crate) struct Comparison {
    pub(crate) drift: Drift,
    /// A sentence for each part of the prompts that the lock cannot vouch for.
    pub(crate) notes: Vec<String>,
    /// Set when the file was written: how many prompts and examples it now holds.
    pub(crate) written: Option<(usize, usize)>,
}

/// Compares the prompts with the file, and writes nothing.
pub(crate) async fn compare(server: &Server, path: &Path) -> Result<Comparison, Error> {
    let name = path.display();
    let old = match file::read(path).map_err(problem)? {
        Some(Ok(old)) => old,
        Some(Err(damage)) => {
            return Err(problem(format!(
                "{damage}\nThe `lock` command writes it anew."
            )));
        }
        None => {
            return Err(problem(format!(
                "{name} does not exist; the `lock` command writes it"
            )));
        }
    };
    let (mut new, mut notes) = current(server).await?;
    notes.extend(new.narrow_to(&old));
    Ok(Comparison {
        drift: Drift::between(&old, &new),
        notes,
        written: None,
    })
}

/// Brings the file up to date. One that is up to date already is left as it was saved.
pub(crate) async fn update(server: &Server, path: &Path) -> Result<Comparison, Error> {
    let refuse = |why| problem(format!("{why}\nThe file was left as it is."));
    let old = file::read(path).map_err(refuse)?;
    let (mut new, mut notes) = current(server).await?;
    file::remove_leftovers(path);
    let mut written = None;
    if !matches!(&old, Some(Ok(old)) if *old == new) {
        file::replace(path, &write::to_toml(&new)).map_err(problem)?;
        let examples = new.prompts.values().map(|one| one.examples.len()).sum();
        written = Some((new.prompts.len(), examples));
    }
    let mut drift = Drift::default();
    match old {
        Some(Ok(old)) => {
            new.narrow_to(&old);
            drift = Drift::between(&old, &new);
        }
        Some(Err(damage)) => notes.push(format!("replaced a damaged file: {damage}")),
        None => {}
    }
    Ok(Comparison {
        drift,
        notes,
        written,
    })
}

fn problem(sentence: String) -> Error {
    Error::Invalid(vec![Problem::new(ProblemKind::Lock, sentence)])
}

/// The lock of the prompts as they are now, with notes on what it leaves out.
async fn current(server: &Server) -> Result<(Lock, Vec<String>), Error> {
    let prompts = examples::run_all(server).await;
    let failures = prompts
        .iter()
        .flat_map(|runs| runs.failures().map(|why| runs.problem(why)));
    Error::unless_empty(failures.collect())?;
    Ok((Lock::of(&prompts), coverage_notes(&prompts)))
}

fn coverage_notes(prompts: &[PromptRuns]) -> Vec<String> {
    let (mut notes, mut without_example) = (Vec::new(), 0);
    for runs in prompts {
        let name = runs.prompt.name();
        notes.extend(runs.caveats().iter().map(|note| format!("{name}: {note}")));
        if runs.examples.is_empty() && !runs.prompt.about.version_covers_text {
            without_example += 1;
            let unseen = match runs.prompt.revision() {
                Some(_) => "text from outside its own source, such as a constant's,",
                None => "its text",
            };
            notes.push(format!(
                "{name}: it has no example, so {unseen} is not locked"
            ));
        }
    }
    if without_example > 0 {
        let prompts = counted(without_example, "prompt");
        notes.push(format!(
            "no result is locked for {prompts} without an example"
        ));
    }
    notes
}

#[cfg(feature = "cli")]
impl Server {
    /// Does what `lock --check` does: renders every example of every prompt, and compares with the
    /// lock file. Under `cargo test`, a relative path starts at the package's folder.
    ///
    /// # Errors
    ///
    /// The changes with their diffs, the examples that fail, or why the file cannot be read.
    pub async fn check_lock(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let comparison = compare(self, path).await?;
        if comparison.drift.is_empty() {
            return Ok(());
        }
        let pieces = comparison.report(path).into_iter();
        Err(problem(pieces.map(|(_, text)| text).collect()))
    }

    /// [`check_lock`](Self::check_lock) for a plain `#[test]`, on a runtime of its own. Where state
    /// belongs to the test's runtime, as a database pool does, await that instead.
    ///
    /// # Panics
    ///
    /// With the error that `check_lock` returns.
    #[track_caller]
    pub fn assert_locked(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let check = || {
            let mut runtime = tokio::runtime::Builder::new_current_thread();
            runtime
                .enable_all()
                .build()?
                .block_on(self.check_lock(path))
        };
        // A thread that is already in a runtime cannot start another.
        match std::thread::scope(|scope| scope.spawn(check).join()) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => panic!("{error}"),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}

/// For fuzzing: reads a lock file's bytes, compares it with `other`'s, and writes it again.
///
/// # Errors
///
/// The line of the first flaw, and what it is.
pub fn parse_lock(bytes: &[u8], other: &[u8]) -> Result<String, (usize, String)> {
    let lock = file::parse(bytes).map_err(|error| (error.line, error.problem))?;
    if let Ok(other) = file::parse(other) {
        assert_eq!(Drift::between(&other, &lock).is_empty(), other == lock);
    }
    Ok(write::to_toml(&lock))
}

//! `lock`: a file of everything that callers can see of the prompts, for review.

mod drift;
mod file;
mod model;
mod signature;
mod write;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use clap::{ArgMatches, Command};
use drift::Changes;
use model::Lock;
use serde_json::{Value, json};

use super::{
    Failure, command,
    screen::{
        ADDED, BAD, DOUBTFUL, FAINT, PLAIN, REMOVED, STRONG, Screen, counted, one_line, remark,
    },
    trial::{self, Trial},
};
use crate::{
    error::{Error, Problem, ProblemKind},
    server::Server,
};

type Drift = BTreeMap<String, Changes>;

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
        let old = read_existing(path).map_err(|problem| invalid(vec![problem]))?;
        let new = Lock::of(&trial::of_every_prompt(self).await).map_err(invalid)?;
        let drift = drift::between(&old, &new);
        let report = || Screen::captured(|screen| show_verdict(path, &drift, screen));
        match drift.is_empty() {
            true => Ok(()),
            false => Err(invalid(vec![report()])),
        }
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
    let lock = file::parse(bytes).map_err(|flaw| (flaw.line, flaw.problem))?;
    if let Ok(other) = file::parse(other) {
        assert_eq!(drift::between(&other, &lock).is_empty(), other == lock);
    }
    Ok(write::to_toml(&lock))
}

pub(super) fn command() -> Command {
    let path = command::option("path", "FILE", "The lock file").default_value("prompts.lock");
    Command::new("lock")
        .about("Record every prompt and its rendered examples in a lock file")
        .args([
            command::flag(
                "check",
                "Write nothing, and fail if the prompts differ from the file",
            ),
            path.value_parser(clap::value_parser!(PathBuf)),
            command::json().requires("check"),
        ])
}

pub(super) async fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let path: &PathBuf = options.get_one("path").expect("it has a default");
    if !options.get_flag("check") {
        return update(server, path).await;
    }
    let old = read_existing(path)?;
    let drift = drift::between(&old, &current(server).await?);
    let mut screen = Screen::stdout();
    match options.get_flag("json") {
        true => _ = screen.line(to_json(&drift).to_string()),
        false => show_verdict(path, &drift, &mut screen),
    }
    screen.print()?;
    drift.is_empty().then_some(()).ok_or(Failure::Reported)
}

async fn update(server: &Server, path: &Path) -> Result<(), Failure> {
    let old = match file::read(path)?.map(|bytes| file::parse(&bytes)) {
        Some(Err(flaw)) if !flaw.is_ours => {
            return Err(format!("{}\nThe file was left as it is.", flaw.in_file(path)).into());
        }
        old => old,
    };
    let new = current(server).await?;
    let mut screen = Screen::stdout();
    if matches!(&old, Some(Ok(old)) if *old == new) {
        show_verdict(path, &Drift::new(), &mut screen);
        return Ok(screen.print()?);
    }
    file::replace(path, &write::to_toml(&new))?;
    match old {
        Some(Ok(old)) => show_changes(&drift::between(&old, &new), &mut screen),
        Some(Err(flaw)) => remark(
            DOUBTFUL,
            format!("Replaced a damaged file: {}", flaw.in_file(path)),
        ),
        None => {}
    }
    let examples = new.prompts.values().map(|one| one.examples.len()).sum();
    screen.line(format!(
        "Wrote {}: {} and {}.",
        path.display(),
        counted(new.prompts.len(), "prompt"),
        counted(examples, "example"),
    ));
    Ok(screen.print()?)
}

fn read_existing(path: &Path) -> Result<Lock, String> {
    let missing = || {
        format!(
            "{} does not exist; the `lock` command writes it",
            path.display()
        )
    };
    let bytes = file::read(path)?.ok_or_else(missing)?;
    file::parse(&bytes).map_err(|flaw| match flaw.is_ours {
        true => format!("{}\nThe `lock` command writes it anew.", flaw.in_file(path)),
        false => flaw.in_file(path),
    })
}

async fn current(server: &Server) -> Result<Lock, Error> {
    let trials = trial::of_every_prompt(server).await;
    note_gaps(&trials);
    Lock::of(&trials).map_err(invalid)
}

fn note_gaps(trials: &[Trial]) {
    for trial in trials {
        for caveat in trial.caveats() {
            remark(
                FAINT,
                one_line(&format!("note: {}: {caveat}", trial.prompt.name())),
            );
        }
    }
    let bare = trials.iter().filter(|trial| trial.runs.is_empty()).count();
    if bare > 0 {
        let bare = counted(bare, "prompt");
        remark(
            FAINT,
            format!("note: no text is locked for {bare} without an example"),
        );
    }
}

fn show_verdict(path: &Path, drift: &Drift, screen: &mut Screen) {
    let path = path.display();
    if drift.is_empty() {
        screen.line(format!("{path} is up to date."));
        return;
    }
    show_changes(drift, screen);
    let changes = || drift.values().flat_map(|changes| &changes.0);
    screen.line(format!(
        "{path} is out of date: {}, {} breaking. The `lock` command accepts them.",
        counted(changes().count(), "change"),
        changes().filter(|change| change.is_breaking).count(),
    ));
}

fn show_changes(drift: &Drift, screen: &mut Screen) {
    for (name, changes) in drift {
        screen.styled(STRONG, one_line(name)).line("");
        for change in &changes.0 {
            match change.is_breaking {
                true => screen.text("  ").styled(BAD, "breaking:").text("   "),
                false => screen.text("  ").styled(FAINT, "compatible:").text(" "),
            };
            screen.line(one_line(&change.what));
            for line in &change.diff {
                let style = match line.as_bytes() {
                    [b'+', ..] => ADDED,
                    [b'-', ..] => REMOVED,
                    _ => PLAIN,
                };
                screen.text("    ").styled(style, line).line("");
            }
        }
        screen.line("");
    }
}

fn to_json(drift: &Drift) -> Value {
    let changes = drift.iter().flat_map(|(name, changes)| {
        changes.0.iter().map(move |one| {
            json!({"breaking": one.is_breaking, "change": one.what, "diff": one.diff, "prompt": name})
        })
    });
    json!({"changes": changes.collect::<Value>()})
}

fn invalid(messages: Vec<String>) -> Error {
    let problem = |message| Problem::new(ProblemKind::Lock, message);
    Error::Invalid(messages.into_iter().map(problem).collect())
}

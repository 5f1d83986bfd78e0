//! `lock`: writes the lock file, or compares the prompts with it.

use std::path::PathBuf;

use clap::{ArgMatches, Command};
use serde_json::{Value, json};

use super::{
    Failure, command,
    screen::{ADDED, BAD, FAINT, PLAIN, REMOVED, STRONG, Screen, remark},
};
use crate::{
    review::{
        lock::{self, Drift, Highlight},
        text::one_line,
    },
    server::Server,
};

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
    let is_check = options.get_flag("check");
    let comparison = match is_check {
        true => lock::compare(server, path).await?,
        false => lock::update(server, path).await?,
    };
    for note in &comparison.notes {
        remark(FAINT, one_line(&format!("note: {note}")));
    }
    let mut screen = Screen::stdout();
    if options.get_flag("json") {
        screen.line(to_json(&comparison.drift).to_string());
    } else {
        for (highlight, text) in comparison.report(path) {
            let style = match highlight {
                Highlight::None => PLAIN,
                Highlight::Prompt => STRONG,
                Highlight::Breaking => BAD,
                Highlight::Compatible => FAINT,
                Highlight::Added => ADDED,
                Highlight::Removed => REMOVED,
            };
            screen.styled(style, text);
        }
    }
    screen.print()?;
    match is_check && !comparison.drift.is_empty() {
        true => Err(Failure::Reported),
        false => Ok(()),
    }
}

fn to_json(drift: &Drift) -> Value {
    let changes = drift.changes().map(|(prompt, change)| {
        let diff: Vec<_> = change.diff.iter().map(|(_, line)| line).collect();
        json!({"breaking": change.is_breaking, "change": change.what, "diff": diff, "prompt": prompt})
    });
    json!({"changes": changes.collect::<Value>()})
}

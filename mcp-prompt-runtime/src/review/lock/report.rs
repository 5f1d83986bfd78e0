//! A comparison with the lock file in words, for the command line and for a failing test alike.

use std::path::Path;

use super::Comparison;
use crate::review::text::{counted, one_line};

/// What a piece of the report is, so that a terminal can colour it.
#[derive(Clone, Copy)]
pub(crate) enum Highlight {
    None,
    Prompt,
    Breaking,
    Compatible,
    Added,
    Removed,
}

impl Comparison {
    /// Each prompt's changes and then the verdict, as pieces to be written one after another.
    pub(crate) fn report(&self, path: &Path) -> Vec<(Highlight, String)> {
        let mut pieces = Vec::new();
        for (name, changes) in &self.drift.prompts {
            pieces.push((Highlight::Prompt, one_line(name)));
            for change in &changes.0 {
                pieces.push(match change.is_breaking {
                    true => (Highlight::Breaking, "\n  breaking:   ".to_owned()),
                    false => (Highlight::Compatible, "\n  compatible: ".to_owned()),
                });
                pieces.push((Highlight::None, one_line(&change.what)));
                let diff = change.diff.iter();
                pieces.extend(diff.map(|(highlight, line)| (*highlight, format!("\n    {line}"))));
            }
            pieces.push((Highlight::None, "\n\n".to_owned()));
        }
        pieces.push((Highlight::None, self.verdict(path)));
        pieces
    }

    fn verdict(&self, path: &Path) -> String {
        let path = path.display();
        let changes = || self.drift.changes().map(|(_, change)| change);
        match self.written {
            Some((prompts, examples)) => format!(
                "Wrote {path}: {} and {}.\n",
                counted(prompts, "prompt"),
                counted(examples, "example"),
            ),
            None if self.drift.is_empty() => format!("{path} is up to date.\n"),
            None => format!(
                "{path} is out of date: {}, {} breaking. The `lock` command accepts them.\n",
                counted(changes().count(), "change"),
                changes().filter(|change| change.is_breaking).count(),
            ),
        }
    }
}

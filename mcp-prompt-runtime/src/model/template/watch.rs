//! Following edits to the files of embedded templates, for authors who ask.
//!
//! The files are read at each render. That is slower than a watcher, but the very next get shows an
//! edit, on any file system.

use std::{
    path::Path,
    sync::{
        Arc, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use mcp_prompt_checks::template::{INLINE, Input, Kind, check, read_from_disk, split_path};

use super::{compiled::Compiled, embedded::Template, values::TemplateValues};
use crate::log;

static IS_WATCHING: AtomicBool = AtomicBool::new(false);

/// Turns watching on. Templates belong to functions, not to a server, so this is for the process.
pub(crate) fn watch() {
    IS_WATCHING.store(true, Ordering::Relaxed);
}

/// What has been seen of one template's files.
pub(super) struct Edited {
    /// The name of each file that the last check asked for, and what it got.
    seen: Vec<(String, Result<String, String>)>,
    last_good: Option<Arc<Compiled>>,
}

impl Edited {
    pub(super) const NONE: Self = Self {
        seen: Vec::new(),
        last_good: None,
    };
}

impl Template {
    /// While watching, the last version on disk that passed the checks.
    pub(super) fn edited(&self, values: &TemplateValues) -> Option<Arc<Compiled>> {
        if !IS_WATCHING.load(Ordering::Relaxed) {
            return None;
        }
        let mut edited = self.edited.lock().unwrap_or_else(PoisonError::into_inner);
        let has_changed = |(name, text): &(String, _)| self.read(name) != *text;
        if edited.seen.is_empty() || edited.seen.iter().any(has_changed) {
            edited.seen.clear();
            match self.reload(values, &mut edited.seen) {
                Ok(compiled) => edited.last_good = Some(Arc::new(compiled)),
                Err(problems) => {
                    for problem in problems {
                        let detail = format!("kept the last good version: {problem}");
                        log::warning("template", None, &detail);
                    }
                }
            }
        }
        edited.last_good.clone()
    }

    fn read(&self, name: &str) -> Result<String, String> {
        match name {
            INLINE => Ok(self.files[0].1.to_owned()),
            _ => read_from_disk(
                Path::new(self.root),
                &[split_path(self.path).0, name].concat(),
            ),
        }
    }

    /// Makes the compiler's checks on the files as they are now.
    fn reload(
        &self,
        values: &TemplateValues,
        seen: &mut Vec<(String, Result<String, String>)>,
    ) -> Result<Compiled, Vec<String>> {
        // A function may leave a value out of one render, so add those that the compiler accepted.
        let embedded = self.walk().problems;
        let accepted = embedded
            .iter()
            .filter_map(|problem| problem.unsupplied.as_deref());
        let kinds: Vec<_> = values.kinds().collect();
        let supplied: Vec<_> = kinds
            .iter()
            .map(|&(name, _)| name)
            .chain(accepted)
            .collect();
        let checked = check(Input {
            path: self.path,
            read: &mut |name| {
                let text = self.read(name);
                seen.push((name.to_owned(), text.clone()));
                text
            },
            supplied: &supplied,
            how_to_supply: |_| "a new value needs a rebuild".to_owned(),
        });
        let unused = self
            .must_use
            .split_whitespace()
            .find(|name| !checked.uses(name));
        match (Compiled::new(checked, Kind::Fields(&kinds)), unused) {
            (Err(problems), _) => Err(problems.iter().map(ToString::to_string).collect()),
            (_, Some(name)) => Err(vec![format!("{} no longer uses `{name}`", self.path)]),
            (Ok(compiled), None) => Ok(compiled),
        }
    }
}

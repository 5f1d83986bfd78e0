//! A skill whose files `skill!` put in the program.

use std::{
    collections::BTreeMap,
    io::{self, ErrorKind},
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use mcp_prompt_checks::front_matter::Mistake;

use super::draft::{Folder, held_file};
use crate::{
    files::{
        finding::{FileFinding, Notes},
        layout,
        layout::Name,
        location,
        walk::Listing,
    },
    model::{
        content::Blob,
        prompt::{Prompt, skill::MAIN_FILE},
    },
};

/// What `check` has to say of each embedded skill, by the path of its `SKILL.md`.
static FINDINGS: Mutex<BTreeMap<&str, Vec<FileFinding>>> = Mutex::new(BTreeMap::new());

/// Makes the skill of a folder that was checked at compile time. `shown` is its path as written,
/// and `source` is where it was on the machine that compiled it.
pub fn embedded_skill(
    shown: &str,
    source: &str,
    module: &'static str,
    files: &[(&'static str, &'static [u8])],
    empty_folders: &[&str],
) -> Prompt {
    let text_of = |path: &str| {
        let found = files
            .iter()
            .find(|(own, _)| *own == path.trim_start_matches("./"));
        let (_, bytes) = found.ok_or(io::Error::from(ErrorKind::NotFound))?;
        String::from_utf8(bytes.to_vec()).map_err(io::Error::other)
    };
    let sizes: Vec<_> = (files.iter())
        .map(|(path, bytes)| (*path, bytes.len() as u64))
        .collect();
    let name = layout::split(shown).1;
    let folder = Folder {
        name: Name {
            folders: "",
            last: name,
        },
        text: &Arc::new(text_of(MAIN_FILE).unwrap_or_default()),
        sizes: &sizes,
        scopes: &[],
        was_valid: true,
    };
    let others = files.iter().filter(|(path, _)| *path != MAIN_FILE);
    let other_files = || {
        Ok(others
            .map(|(path, bytes)| held_file(path, Blob::new(*bytes)))
            .collect())
    };

    let mut location = location::of_file(&format!("{shown}/{MAIN_FILE}"));
    let mut findings = Vec::new();
    let notes = &mut Notes {
        file: location.file,
        prompt: name,
        findings: &mut findings,
    };
    let mut prompt = match folder.draft(other_files, &mut { text_of }, notes) {
        Ok(draft) => draft.finish(Vec::new(), empty_folders.iter().copied()),
        Err(_) => failing(name, notes.findings),
    };
    location.module = module;
    prompt.about.location = location;

    for path in files_added_to(Path::new(source), files) {
        let message = format!(
            "`{path}` was added after the program was compiled, so it is not in the skill; \
             touch this file and build again"
        );
        let finding =
            FileFinding::error(location.file, name, "stale-skill", Mistake::new(1, message));
        finding.log();
        findings.push(finding);
    }
    let mut all = FINDINGS.lock().unwrap_or_else(PoisonError::into_inner);
    all.insert(location.file, findings);
    prompt
}

/// What `check` has to say of this prompt, if it is an embedded skill.
#[cfg(feature = "cli")]
pub(in crate::files) fn findings_of_embedded(prompt: &Prompt) -> Vec<FileFinding> {
    let all = FINDINGS.lock().unwrap_or_else(PoisonError::into_inner);
    let own = all.get(prompt.location().file);
    let is_embedded = !prompt.location().module.is_empty();
    own.filter(|_| is_embedded).cloned().unwrap_or_default()
}

/// Cargo rebuilds when an embedded file changes, but a macro cannot have it watch a folder. So
/// wherever the folder still exists, the program looks for files that it lacks.
fn files_added_to(source: &Path, embedded: &[(&str, &[u8])]) -> Vec<String> {
    let on_disk = Listing::of(source).unwrap_or_default().files.into_iter();
    let paths = on_disk.filter(|file| !file.is_hidden).map(|file| file.path);
    paths
        .filter(|path| embedded.iter().all(|(own, _)| own != path))
        .collect()
}

/// A prompt that makes `build()` fail with these errors, such as an argument's bad default.
fn failing(name: &str, findings: &[FileFinding]) -> Prompt {
    let errors = findings.iter().filter(|finding| finding.is_error);
    let errors: Vec<_> = errors.map(ToString::to_string).collect();
    let mut builder = Prompt::builder(name);
    builder.0.more_problems = Some(Arc::new(move |_| errors.clone()));
    builder.render(|_| "")
}

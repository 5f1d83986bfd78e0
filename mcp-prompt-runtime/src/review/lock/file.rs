//! Reading and replacing a lock file.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use super::contents::{FORMAT, Lock};
use crate::review::text::decode;

const LARGEST: u64 = 64 << 20;
/// Ends the name of the temporary file that takes a lock file's place once it is whole.
const TEMPORARY_SUFFIX: &str = ".mcp-prompt-tmp";

/// Why a file's bytes are not a lock.
pub(super) struct ParseError {
    pub(super) line: usize,
    pub(super) problem: String,
    /// Whether it is a damaged lock file of this format, which is safe to replace.
    is_replaceable: bool,
}

/// Reads the lock, or says where it is damaged; `None` if there is no such file.
///
/// The outer error is for a file that must not be replaced: one that cannot be read, one of a newer
/// format, or one that is no lock file.
pub(super) fn read(path: &Path) -> Result<Option<Result<Lock, String>>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes)) {
        Ok(size) => check_size(path, size)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(format!("cannot read {}: {error}", path.display())),
    }
    let located =
        |error: ParseError| format!("{}:{}: {}", path.display(), error.line, error.problem);
    match parse(&bytes) {
        Err(error) if !error.is_replaceable => Err(located(error)),
        parsed => Ok(Some(parsed.map_err(located))),
    }
}

/// Replaces the file in one step, so that it is never seen half written.
pub(super) fn replace(path: &Path, text: &str) -> Result<(), String> {
    check_size(path, text.len())?;
    let (target, folder, prefix) = locate(path);
    let write = || loop {
        let mut builder = tempfile::Builder::new();
        let builder = builder.prefix(&prefix).suffix(TEMPORARY_SUFFIX);
        let mut file = builder.make_in(&folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        match file.persist(&target) {
            // Another `lock`, running at the same time, took it for a leftover.
            Err(failed) if !failed.file.path().exists() => {}
            result => return result.map(drop).map_err(io::Error::from),
        }
    };
    write().map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// Removes the temporary files that a killed `lock` left beside the lock file.
pub(super) fn remove_leftovers(path: &Path) {
    let (_, folder, prefix) = locate(path);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(&prefix) && name.ends_with(TEMPORARY_SUFFIX) {
            // One that cannot be removed does no harm to the lock file.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The file behind any symbolic link, its folder, and how its temporary files' names start.
fn locate(path: &Path) -> (PathBuf, PathBuf, String) {
    let target = fs::canonicalize(path).unwrap_or_else(|_| Path::new(".").join(path));
    let folder = target.parent().unwrap_or(&target).to_owned();
    let prefix = format!(".{}.", target.file_name().unwrap_or_default().display());
    (target, folder, prefix)
}

fn check_size(path: &Path, size: usize) -> Result<(), String> {
    match size as u64 > LARGEST {
        true => Err(format!(
            "{} is over the limit of {LARGEST} bytes for a lock file",
            path.display()
        )),
        false => Ok(()),
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Lock, ParseError> {
    let error_at = |line, problem: &str, is_replaceable| ParseError {
        line,
        problem: problem.to_owned(),
        is_replaceable,
    };
    let text =
        decode(bytes).map_err(|(line, why)| error_at(line, &format!("this line {why}"), false))?;
    let lines = || (1..).zip(text.lines());
    // The format is found without the TOML parser, which may fail on a newer one or on a merge conflict.
    let formats = lines().filter_map(|(number, line)| Some((declared_format(line)?, number)));
    let format = formats.max();
    if let Some((format, line)) = format.filter(|&(format, _)| format > FORMAT) {
        let problem = format!(
            "format {format} is newer than this program's {FORMAT}; update mcp-prompt to use it"
        );
        return Err(error_at(line, &problem, false));
    }
    let is_replaceable = format.is_some() || text.trim().is_empty();
    if let Some((line, _)) = lines().find(|(_, line)| line.starts_with("<<<<<<<")) {
        return Err(error_at(
            line,
            "a merge conflict starts here",
            is_replaceable,
        ));
    }
    match toml::from_str::<Lock>(text) {
        Ok(lock) if lock.format == FORMAT => Ok(lock),
        Ok(_) => Err(error_at(
            format.map_or(1, |(_, line)| line),
            "no such format",
            false,
        )),
        Err(error) => {
            let at = error.span().map_or(0, |span| span.start);
            let before = text.bytes().take(at).filter(|&byte| byte == b'\n');
            Err(error_at(
                before.count() + 1,
                error.message(),
                is_replaceable,
            ))
        }
    }
}

fn declared_format(line: &str) -> Option<u64> {
    let value = line
        .trim()
        .strip_prefix("format")?
        .trim()
        .strip_prefix('=')?;
    value.split('#').next()?.trim().parse().ok()
}

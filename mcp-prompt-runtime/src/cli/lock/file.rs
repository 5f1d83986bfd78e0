//! Reading and replacing a lock file.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

use super::model::{FORMAT, Lock};
use crate::cli::values::decode;

const LARGEST: u64 = 64 << 20;

/// Why a file's bytes are not a lock.
pub(super) struct Flaw {
    pub(super) line: usize,
    pub(super) problem: String,
    /// It says that it is of our format, so replacing it loses nothing.
    pub(super) is_ours: bool,
}

impl Flaw {
    pub(super) fn in_file(&self, path: &Path) -> String {
        format!("{}:{}: {}", path.display(), self.line, self.problem)
    }
}

/// Nothing if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes)) {
        Ok(size) => check_size(path, size).map(|()| Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read {}: {error}", path.display())),
    }
}

pub(super) fn replace(path: &Path, text: &str) -> Result<(), String> {
    check_size(path, text.len())?;
    // Through a symbolic link, not over it.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = AtomicWriteFile::open(target).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        file.commit()
    });
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))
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

pub(super) fn parse(bytes: &[u8]) -> Result<Lock, Flaw> {
    let flaw = |line, problem: &str, is_ours| Flaw {
        line,
        problem: problem.to_owned(),
        is_ours,
    };
    let text =
        decode(bytes).map_err(|(line, why)| flaw(line, &format!("this line {why}"), false))?;
    let lines = || (1..).zip(text.lines());
    // Found without the parser, which a later format or a merge conflict would stop.
    let formats = lines().filter_map(|(number, line)| Some((declared_format(line)?, number)));
    let format = formats.max();
    if let Some((format, line)) = format.filter(|&(format, _)| format > FORMAT) {
        let problem = format!(
            "format {format} is newer than this program's {FORMAT}; update mcp-prompt to use it"
        );
        return Err(flaw(line, &problem, false));
    }
    let is_ours = format.is_some() || text.trim().is_empty();
    if let Some((line, _)) = lines().find(|(_, line)| line.starts_with("<<<<<<<")) {
        return Err(flaw(line, "a merge conflict starts here", is_ours));
    }
    match toml::from_str::<Lock>(text) {
        Ok(lock) if lock.format == FORMAT => Ok(lock),
        Ok(_) => Err(flaw(
            format.map_or(1, |(_, line)| line),
            "no such format",
            false,
        )),
        Err(error) => {
            let at = error.span().map_or(0, |span| span.start);
            let before = text.bytes().take(at).filter(|&byte| byte == b'\n');
            Err(flaw(before.count() + 1, error.message(), is_ours))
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

//! Lists the files under a directory, without reading any.

use std::{
    ffi::OsStr,
    fs::File,
    io,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::server::polling::Stamp;

const MOST_ENTRIES: usize = 100_000;
const MOST_DEPTH: usize = 32;

/// A directory as it was at one moment.
#[derive(Default)]
pub(super) struct Listing {
    /// The directory's own path, without links.
    pub(super) root: PathBuf,
    pub(super) files: Vec<Found>,
    /// The folders that hold nothing, or only what is hidden. Each ends in `/`.
    pub(super) empty_folders: Vec<String>,
    /// Each folder and refused link. A file that is added or removed changes one of these stamps.
    pub(super) watched: Vec<(PathBuf, Option<Stamp>)>,
    pub(super) skipped: Vec<Skipped>,
}

/// A regular file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Found {
    /// From the directory, with `/` between its parts.
    pub(super) path: String,
    pub(super) stamp: Stamp,
    /// Whether it is reached through a link to something hidden.
    pub(super) is_hidden: bool,
}

/// A file or folder that is left out, though it is not hidden.
pub(super) struct Skipped {
    pub(super) path: String,
    pub(super) reason: String,
    /// Whether reading it failed, so that what was served from it should stay.
    pub(super) is_unreadable: bool,
}

impl Found {
    /// Opens the file, unless it has been changed or replaced since it was listed.
    pub(super) fn open(&self, root: &Path) -> io::Result<File> {
        let file = File::open(root.join(&self.path))?;
        match Stamp::of(&file.metadata()?) == self.stamp {
            true => Ok(file),
            false => Err(io::Error::other("it is being changed")),
        }
    }
}

impl Listing {
    pub(super) fn of(directory: &Path) -> io::Result<Self> {
        let mut listing = Self {
            root: directory.canonicalize()?,
            ..Self::default()
        };
        // Fails for a file too, which the walk would take as its only entry.
        listing.root.read_dir()?;
        let mut entries = WalkDir::new(&listing.root).follow_links(true).into_iter();
        // The depth of the link to something hidden that the walk is in.
        let mut hidden_from = None;
        let mut count = 0;
        while let Some(entry) = entries.next() {
            count += 1;
            if count > MOST_ENTRIES {
                let message = format!("it has more than {MOST_ENTRIES} files and folders");
                return Err(io::Error::other(message));
            }
            match entry {
                Ok(entry) => {
                    hidden_from = hidden_from.filter(|&depth| depth < entry.depth());
                    if !listing.take(&entry, &mut hidden_from) && entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                }
                Err(error) => listing.take_error(&error),
            }
        }
        match listing.skipped.iter().find(|entry| entry.path.is_empty()) {
            Some(root) => Err(io::Error::other(root.reason.clone())),
            None => Ok(listing),
        }
    }

    /// Returns whether the entry is part of the directory.
    fn take(&mut self, entry: &DirEntry, hidden_from: &mut Option<usize>) -> bool {
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        if entry.depth() > 0 && is_hidden(entry.file_name()) {
            return false;
        }
        if entry.depth() > MOST_DEPTH && is_folder {
            self.skip(path, format!("it is over {MOST_DEPTH} folders deep"), false);
            return false;
        }
        if self.relative(path).to_str().is_none() {
            self.skip(path, "its name is not UTF-8".to_owned(), false);
            return false;
        }
        // Taken before the link is checked, so that no file outside can ever match it.
        let stamp = match path.metadata() {
            Ok(metadata) => Stamp::of(&metadata),
            Err(cause) => {
                self.skip(path, format!("it cannot be read: {cause}"), true);
                return false;
            }
        };
        if entry.path_is_symlink() {
            let target = path.canonicalize().unwrap_or_default();
            let Ok(inside) = target.strip_prefix(&self.root) else {
                self.skip(path, "it links to outside the directory".to_owned(), false);
                return false;
            };
            // A ConfigMap keeps all its files in a folder whose name starts with two dots.
            let is_plumbing = |part: &OsStr| part.as_encoded_bytes().starts_with(b"..");
            if (inside.iter()).any(|part| is_hidden(part) && !is_plumbing(part)) {
                hidden_from.get_or_insert(entry.depth());
            }
        }
        self.fill_folder_of(path);
        if is_folder {
            self.watched.push((path.to_owned(), Some(stamp)));
            if entry.depth() > 0 && hidden_from.is_none() {
                self.empty_folders.push(self.name_of(path) + "/");
            }
        } else if entry.file_type().is_file() {
            self.files.push(Found {
                path: self.name_of(path),
                stamp,
                is_hidden: hidden_from.is_some(),
            });
        }
        true
    }

    fn take_error(&mut self, error: &walkdir::Error) {
        let path = &error.path().unwrap_or(&self.root).to_owned();
        if self.relative(path).iter().any(is_hidden) {
            return;
        }
        match error.io_error() {
            None => self.skip(path, "it links to a folder above it".to_owned(), false),
            Some(_) if path.is_symlink() && !path.exists() => {
                self.watched.push((path.to_owned(), None));
                self.skip(path, "it links to nothing".to_owned(), false);
            }
            Some(cause) => self.skip(path, format!("it cannot be read: {cause}"), true),
        }
    }

    /// Notes that the folder around this entry is not empty. The walk has just entered that folder,
    /// unless this was noted before.
    fn fill_folder_of(&mut self, path: &Path) {
        let path = self.relative(path);
        self.empty_folders.pop_if(|last| path.starts_with(last));
    }

    fn skip(&mut self, path: &Path, reason: String, is_unreadable: bool) {
        self.fill_folder_of(path);
        self.skipped.push(Skipped {
            path: self.name_of(path),
            reason,
            is_unreadable,
        });
    }

    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    fn name_of(&self, path: &Path) -> String {
        let relative = self.relative(path).to_string_lossy();
        relative.replace(MAIN_SEPARATOR, "/")
    }
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
